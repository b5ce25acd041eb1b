"""Random abilities and settings, in their normal spelling. What may stand where is taken from the manual."""

from tests.sim.dinosaur_island.table import SHIPPED

COLOURS = ("blue", "pink", "purple", "green", "red", "orange")
GAINS = (
    *("money", "basic_dna", "advanced_dna", "points", "threat", "storage", "security", "paddock"),
    *("excitement", "workers", "free_hire", "bonus", *COLOURS),
)
LATE_PERKS = (
    *("seats", "patron_seats", "chef_seats", "visitors", "send_back", "redraws", "doubling", "guards"),
    *(
        "rescues",
        "hooligan_fee",
        "security_discount",
        "paddock_discount",
        "basic_discount",
        "advanced_discount",
    ),
)
MARKET_PERKS = (*LATE_PERKS, "attraction_discount", "stack_purchases")
PERKS = (*MARKET_PERKS, "die_money", "storage_excitement", "die_copies", "worker_scientists")
TABLE_RULES = ("specialist_limit", "dice", "discard_rows", "late_hooligans")
COUNTS = (
    *(
        "excitement",
        "dinosaurs",
        "dna",
        "gate_money",
        "patron_points",
        "lab_upgrades",
        "attractions",
        "species",
    ),
    *("rides", "food", "merchandise", "large_carnivores", "full_paddocks", "specialists", "security"),
    *("safe_round", "herbivores", "small_carnivores", "carnivores", "exhibits", "workers", "money", "threat"),
    "round",
)
ATTRACTIONS = ("ride", "food", "merchandise")
DINOSAURS = ("herbivore", "small_carnivore", "large_carnivore", "carnivore")
RESEARCH_EVENTS = ("die", "recipe", *(f"recipe {dinosaur}" for dinosaur in DINOSAURS))
MARKET_EVENTS = ("build", *(f"build {attraction}" for attraction in ATTRACTIONS), "hire", "upgrade", "pass")
WORK_EVENTS = ("create", *(f"create {dinosaur}" for dinosaur in DINOSAURS), "refine", "secure", "enlarge")
MOMENTS = {"once": GAINS, "each_round": GAINS + PERKS, "ongoing": PERKS, "at_end": ("points",)}
WORDS_BY_WHEN = {
    **MOMENTS,
    **{f"{on} {event}": GAINS + PERKS for event in RESEARCH_EVENTS for on in ("on", "on rival")},
    **{f"{on} {event}": GAINS + MARKET_PERKS for event in MARKET_EVENTS for on in ("on", "on rival")},
    **{f"on {event}": GAINS + LATE_PERKS for event in WORK_EVENTS},
    "on eaten": GAINS,
    "on objective": GAINS,
}
CLASSES_BY_WORD = {
    "attraction_discount": ("rides", "food", "merchandise"),
    **{f"{each}_discount": [f"{kind}s" for kind in DINOSAURS] for each in ("paddock", "basic", "advanced")},
}
CARDS = tuple(
    dict.fromkeys(
        f"{table}.{row.id}"
        for table in ("specialists", "attractions", "lab_upgrades", "lab_board", "recipes", "twists")
        for row in SHIPPED.deck(table)
    )
)
SEATS = 4


def _numbers(rng, count, least, most):
    return str([rng.randint(least, most) for _ in range(count)])


def changeable_settings(rng):
    orders = ("forward", "reverse", "snake")
    return {
        "patrons": rng.randint(0, 90),
        "hooligans": rng.randint(0, 30),
        **{
            name: rng.randint(0, 5)
            for name in ("gate_price", "food_price", "pass_money", "stack_purchase_price")
        },
        "row_prices": _numbers(rng, 4, 0, 5),
        "paddock_prices": _numbers(rng, 3, 0, 5),
        "security_prices": _numbers(rng, rng.randint(1, 9), 0, 5),
        "turn_order": rng.choice(("score", "fixed", "rotate")),
        "research_order": rng.choice(orders),
        "market_order": rng.choice(orders),
        "order_rounds": rng.choice(("all", 0, 1, 3)),
    }


def settings(rng):
    ranges = {
        "start_money": (0, 30),
        "start_points": (0, 20),
        "start_workers": (0, 8),
        "start_security": (1, 9),
        "start_basic_dna": (0, 2),
        "start_advanced_dna": (0, 1),
        "start_basic_storage": (2, 10),
        "start_advanced_storage": (1, 10),
        "start_excitement": (0, 20),
        "final_points": (-9, 9),
    }
    values = changeable_settings(rng) | {name: _numbers(rng, SEATS, *ends) for name, ends in ranges.items()}
    values["start_recipe"] = ",".join(rng.choice(("none", *DINOSAURS[:3])) for _ in range(SEATS))
    values["face_up_recipes"] = rng.randint(1, 8)
    return tuple(f"{name}={value}" for name, value in values.items())


def _effect(rng, word, most):
    text = f"{word} {rng.randint(-most, most)}"
    # Each bonus is a move, and thousands of them would only make the games slow.
    if rng.random() < 0.3 and word != "bonus":
        text += f" per {rng.choice(('', '2 ', '7 '))}{rng.choice(COUNTS)}"
    if word in CLASSES_BY_WORD and rng.random() < 0.5:
        text += f" for {rng.choice(CLASSES_BY_WORD[word])}"
    return text


def _test(rng):
    comparison = f" if {rng.choice(COUNTS)} {rng.choice(('>=', '<='))} {rng.randint(0, 6)}"
    return rng.choice(("", "", "", " if first", " if last", comparison, comparison))


def _twists_clause(rng):
    if rng.random() < 0.5:
        rule = rng.choice(TABLE_RULES)
        return f"ongoing: {rule} {rng.randint(0 if rule == 'late_hooligans' else -3, 3)}"
    name, value = rng.choice(list(changeable_settings(rng).items()))
    return f"{rng.choice(('once', 'each_round'))}{_test(rng)}: set {name} {value}"


def _clause(rng, on_twist, most):
    if on_twist and rng.random() < 0.4:
        return _twists_clause(rng)
    when = rng.choice(list(MOMENTS if rng.random() < 0.4 else WORDS_BY_WHEN))
    effects = (_effect(rng, rng.choice(WORDS_BY_WHEN[when]), most) for _ in range(rng.randint(1, 4)))
    return f"{when}{_test(rng)}: {' + '.join(effects)}"


def ability(rng, on_twist, clauses, most=3):
    return "; ".join(_clause(rng, on_twist, most) for _ in range(clauses))


def abilities(rng, clauses, cards=CARDS):
    return tuple(f"{card}.ability={ability(rng, card.startswith('twists'), clauses)}" for card in cards)


def pack(rng):
    return (*settings(rng), *abilities(rng, 2, rng.sample(CARDS, len(CARDS) // 2)), "round_limit=8")
