"""Random edits that a designer might try, for a network to train on. None is a published value."""

from collections.abc import Callable, Iterator
from random import Random

from balance_sim.dinosaur_island.pack.abilities import CLASSES_OF_EVENT, RIVAL_EVENTS
from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, Count, When
from balance_sim.packs.model import Pack

Edits = Iterator[str]  # Each edit is written as `--set` takes it.

_SEATS = 4
_ORDERS = ("forward", "reverse", "snake")
_RECIPES = ("herbivore", "small_carnivore", "large_carnivore")
# Each word has the largest amount that one clause may give.
_GAINS = {
    "money": 4, "points": 3, "basic_dna": 3, "advanced_dna": 1, "blue": 2, "green": 1, "storage": 2,
    "security": 1, "paddock": 1, "excitement": 2,
}  # fmt: skip
_RARE_GAINS = {"workers": 1, "threat": 2, "bonus": 1, "free_hire": 1}
_PERKS = {
    "seats": 3, "patron_seats": 3, "visitors": 4, "redraws": 3, "doubling": 1, "guards": 3, "rescues": 2,
    "hooligan_fee": 3, "security_discount": 2, "paddock_discount": 3,
}  # fmt: skip
_EARLY_PERKS = {
    "attraction_discount": 3, "die_money": 2, "die_copies": 1, "worker_scientists": 1, "send_back": 2,
    "basic_discount": 2, "advanced_discount": 1, "chef_seats": 2,
}  # fmt: skip
_LARGE_COUNTS = {
    Count.EXCITEMENT: 12, Count.DINOSAURS: 8, Count.DNA: 10, Count.GATE_MONEY: 12, Count.PATRON_POINTS: 8,
    Count.SECURITY: 10, Count.WORKERS: 6, Count.MONEY: 12, Count.THREAT: 10, Count.ROUND: 5,
}  # fmt: skip
_SMALL_COUNT = 3
_SETTINGS = {
    "start_workers": (3, 6), "start_security": (1, 4), "start_basic_dna": (0, 3),
    "start_advanced_dna": (0, 1), "start_basic_storage": (3, 6),
    "start_advanced_storage": (1, 4), "start_excitement": (0, 4),
    "start_money": (6, 28), "face_up_recipes": (1, 3), "park_spaces": (10, 17), "stall_seats": (0, 3),
    "empty_lab_spaces": (1, 4), "extra_dice": (0, 4), "hooligans": (0, 25), "patrons": (40, 90),
    "cold_storage_slots": (2, 8), "market_turns": (1, 3), "pass_money": (0, 4), "specialist_limit": (2, 5),
    "max_excitement": (20, 28), "max_workers": (6, 10), "gate_price": (1, 2), "food_price": (1, 4),
    "eaten_penalty": (0, 3), "discard_rows": (0, 3), "empty_exhibit_penalty": (0, 15),
    "dollars_per_point": (2, 8), "objectives_left": (0, 2), "twists_dealt": (0, 4), "patron_points": (1, 2),
    "special_face_grade": (1, 3), "extra_objectives": (1, 2), "new_paddock_size": (1, 2),
}  # fmt: skip
_BY_SEAT = {
    "start_money": (10, 30), "final_points": (0, 8), "start_basic_dna": (0, 3), "start_advanced_dna": (0, 1),
    "start_points": (7, 14),
}  # fmt: skip
_STEPS = {
    "attractions": {"cost": 3, "seats": 1, "points": 2},
    "specialists": {"workers": 1},
    "recipes": {"points": 2, "threat": 1, "excitement": 1},
    "objectives": {"points": 4},
}


def _amount(rng: Random, words: dict[str, int]) -> str:
    word = rng.choice([*words, *["money", "points"] * ("money" in words)])
    amount = rng.randint(1, words[word]) * rng.choices([1, 2, -1], [16, 1, 2])[0]
    has_class = word in ("basic_discount", "advanced_discount", "paddock_discount") and rng.random() < 0.5
    return f"{word} {amount}" + (f" for {rng.choice([*_RECIPES, 'carnivore'])}s" if has_class else "")


def _per(rng: Random, word: str, most: int) -> str:
    count = rng.choice(list(Count))
    every = rng.randint(2, 4) if count in _LARGE_COUNTS else 1
    return f"{word} {rng.randint(1, most)} per {every} {count.name.lower()}"


def _test(rng: Random) -> str:
    count = rng.choice(list(Count))
    threshold = rng.randint(1, _LARGE_COUNTS.get(count, _SMALL_COUNT))
    return rng.choices(
        [
            "",
            " if first",
            " if last",
            *(f" if {count.name.lower()} {sign} {threshold}" for sign in (">=", "<=")),
        ],
        [30, 1, 1, 6, 1],
    )[0]


def _event(rng: Random) -> str:
    event = When(rng.randrange(FIRST_EVENT, len(When)))
    whose = "on rival" if event in RIVAL_EVENTS and rng.random() < 0.3 else "on"
    classes = ("ride", "food", "merchandise") if event == When.BUILD else _RECIPES
    which = f" {rng.choice(classes)}" if event in CLASSES_OF_EVENT and rng.random() < 0.5 else ""
    return f"{whose} {event.name.lower()}{which}"


def _clause(rng: Random) -> str:
    test = _test(rng)
    forms = {
        f"once{test}: {_amount(rng, _GAINS | _RARE_GAINS)}": 2,
        f"each_round{test}: {_amount(rng, _GAINS)}": 3,
        f"each_round{test}: {_per(rng, rng.choice(['money', 'money', 'points', 'basic_dna']), 1)}": 1,
        f"ongoing{test}: {_amount(rng, _PERKS | _EARLY_PERKS)}": 4,
        f"ongoing{test}: {_per(rng, rng.choice(['seats', 'visitors', 'guards']), 1)}": 1,
        f"at_end{test}: {_per(rng, 'points', 3)}": 2,
        f"at_end{test}: points {rng.randint(2, 7)}": 1,
        f"{_event(rng)}{test}: {_amount(rng, _GAINS)}": 7,
    }
    return rng.choices(list(forms), list(forms.values()))[0]


def _ids(pack: Pack, table: str) -> list[str]:
    return list(dict.fromkeys(row.id for row in pack.tables[table]))


def _abilities(rng: Random, pack: Pack) -> Edits:
    share = rng.uniform(0.1, 0.6)
    for table, part in {
        "specialists": 1,
        "attractions": 0.6,
        "lab_upgrades": 0.5,
        "recipes": 0.3,
        "twists": 0.4,
    }.items():
        for name in _ids(pack, table):
            if rng.random() < share * part and name != "starting_exhibit":
                yield f"{table}.{name}.ability=" + "; ".join(
                    _clause(rng) for _ in range(rng.choice((1, 1, 2)))
                )


def _cards(rng: Random, pack: Pack) -> Edits:
    for table, columns in _STEPS.items():
        for row in {row.id: row for row in pack.tables[table]}.values():
            column = rng.choice(list(columns))
            if rng.random() < 0.4:
                value = getattr(row, column) + rng.randint(-columns[column], columns[column])
                yield f"{table}.{row.id}.{column}={max(0, value)}"
    for row in pack.tables["objectives"]:
        if rng.random() < 0.3:
            yield f"objectives.{row.id}.threshold={min(20, round(row.threshold * rng.uniform(0.7, 1.2)))}"
    for name in rng.sample(_ids(pack, "recipes"), 3):
        column = rng.choice(["blue", "pink", "purple", "green", "any_basic", "any_advanced"])
        yield f"recipes.{name}.{column}=1"
    for name in rng.sample(_ids(pack, "lab_upgrades"), 2):
        word = rng.choice(["points", "excitement", "security", "money", "advanced_dna", "patron_seats"])
        yield f"lab_upgrades.{name}.effect={word}"


def _prices(rng: Random, pack: Pack) -> Edits:
    for name in rng.sample(["row_prices", "paddock_prices", "security_prices"], rng.randint(1, 2)):
        scale = rng.uniform(0.4, 1.7)
        yield f"{name}={[round(price * scale) for price in getattr(pack.settings, name)]}"


def _settings(rng: Random, pack: Pack) -> Edits:
    for name in rng.sample(list(_SETTINGS), rng.randint(1, 5)):
        yield f"{name}={rng.randint(*_SETTINGS[name])}"
    if rng.random() < 0.15:
        grades = rng.choice([[1, 2], [2, 3], [1, 2, 2, 3], [1, 1, 2], [2, 2, 2], [1, 2, 4]])
        yield f"scientist_grades={grades}"
    if rng.random() < 0.1:
        yield "reroll_threat_die=true"


def _seats(rng: Random, pack: Pack) -> Edits:
    for name in rng.sample(list(_BY_SEAT), rng.randint(1, 2)):
        yield f"{name}={[rng.randint(*_BY_SEAT[name]) for _ in range(_SEATS)]}"
    if rng.random() < 0.3:
        yield "start_recipe=" + ",".join(rng.choice(["none", *_RECIPES]) for _ in range(_SEATS))


def _orders(rng: Random, pack: Pack) -> Edits:
    yield f"research_order={rng.choice(_ORDERS)}"
    yield f"market_order={rng.choice(_ORDERS)}"
    yield f"turn_order={rng.choice(['score', 'score', 'fixed', 'rotate'])}"
    yield f"order_rounds={rng.choice(['all', 'all', 1, 2])}"


_KINDS: dict[Callable[[Random, Pack], Edits], float] = {
    _abilities: 0.6, _cards: 0.4, _prices: 0.25, _settings: 0.45, _seats: 0.3, _orders: 0.3,
}  # fmt: skip


def dinosaur_island_edits(rng: Random, pack: Pack) -> list[str]:
    return [edit for edits, chance in _KINDS.items() if rng.random() < chance for edit in edits(rng, pack)]


def rhino_hero_edits(rng: Random, pack: Pack) -> list[str]:
    edits = [
        f"hand_sizes={[rng.randint(2, 6) for _ in range(_SEATS)]}",
        f"collapse.level={rng.uniform(-5, -2):.2f}",
        f"clumsiness={[rng.choice((-1, 0, 0, 1)) for _ in range(_SEATS + 1)]}",
        f"draw_roofs={rng.randint(1, 3)}",
        f"walls={rng.randint(16, 40)}",
        "foundation=expert",
        *(f"roofs.{name}.copies={rng.randint(1, 6)}" for name in rng.sample(_ids(pack, "roofs"), 4)),
    ]
    return [edit for edit in edits if rng.random() < 0.4] + ["towers_fall=false"] * (rng.random() < 0.1)
