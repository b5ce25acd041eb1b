"""The Dinosaur Island pack: what it ships, what it refuses, and what reaches the kernels."""

import csv
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance_sim.core.errors import InputError
from balance_sim.dinosaur_island.pack.abilities import parse_column
from balance_sim.dinosaur_island.pack.schema import TABLES, parse_face
from balance_sim.dinosaur_island.rules import vocabulary as limits
from balance_sim.dinosaur_island.rules.vocabulary import AttractionKind, Deck, Dna, Effect, Face
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.packs.loading import change_pack, load_pack, pack_from_json
from balance_sim.ruleset import Setup

SCHEMA = RULESET.schema
SHIPPED = load_pack(SCHEMA)


def changed(*changes):
    return change_pack(SCHEMA, SHIPPED, changes)


def resolved(pack=SHIPPED, players=3, **options):
    return RULESET.resolve(Setup(players, pack, {"objectives": None, "twists": None, **options}))


def packed(*changes, **options):
    return RULESET.pack_record(resolved(changed(*changes), **options))


def laid_over(folder, table, text):
    (folder / f"{table}.csv").write_text(text, encoding="utf-8")
    return load_pack(SCHEMA, folder)


@pytest.mark.parametrize(
    ("table", "published", "stand_ins"),
    [
        ("dice", 10, 0),
        ("recipes", 6, 12),
        ("attractions", 10, 20),
        ("lab_upgrades", 7, 18),
        ("lab_board", 12, 0),
        ("specialists", 10, 12),
        ("twists", 8, 3),
        ("objectives", 15, 24),
    ],
)
def test_how_much_of_each_table_is_published(table, published, stand_ins):
    assert Counter(row.source for row in SHIPPED.deck(table)) == Counter(
        published=published, estimated=stand_ins
    )


def test_every_shipped_setting_has_a_source_and_a_description():
    assert all(entry.source != "user" and entry.about for entry in SHIPPED.entries.values())


def test_the_shipped_files_laid_over_themselves_keep_every_grade():
    assert load_pack(SCHEMA, SCHEMA.shipped) == SHIPPED


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp949"), ("\t", "utf-16"), (",", "utf-8-sig")])
def test_every_table_survives_a_spreadsheet(tmp_path, delimiter, encoding):
    for table in TABLES:
        header, *rows = csv.reader((SCHEMA.shipped / f"{table}.csv").read_text("utf-8").splitlines())
        lines = [["공룡 섬"], [], [name.replace("_", " ").title() for name in header] + ["메모"]]
        for row in rows:
            cells = (
                cell if name == "name" else f"{cell}.0" if cell.isdigit() else f" {cell.upper()} "
                for name, cell in zip(header, row, strict=True)
            )
            lines.append([*cells, "확인, 필요"])
        with (tmp_path / f"{table.title()}.CSV").open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(lines)
    assert load_pack(SCHEMA, tmp_path) == SHIPPED


def test_a_changed_pack_is_stored_and_read_back():
    pack = changed("start_money=[15,15,17]", "lab_board.tool_bench.slots=1 2", "twists.extra_die.copies=0")
    assert pack_from_json(SCHEMA, json.loads(json.dumps(pack.to_json()))) == pack


@pytest.mark.parametrize(
    ("change", "money"),
    [
        ("start_money_step=2", [15, 17, 19]),
        ("start_money_step=-1", [15, 14, 13]),
        ("start_money=20.0", [20, 21, 22]),
        ("start_money=[15,15,17]", [15, 15, 17]),
        ("start_money=$15, $ 15, $17, $18", [15, 15, 17]),
    ],
)
def test_start_money_is_a_step_or_a_list(change, money):
    assert list(packed(change).starts["money"][:3]) == money


@pytest.mark.parametrize(
    "change",
    [
        "start_money=15",
        "refine_green=Blue, Purple",
        "attractions.safari_ride.min_players=4+",
        "dice.die_1.face_1=Blue/1",
        "specialists.pr_guy.ongoing=Visitors +3, send-back: 2",
        "specialists.intern.once=None",
        "specialists.accountant.each_round=money $2",
        "twists.stale_market.ongoing=discard rows − 1",
        'twists.stale_market.conflicts=["fast_market"]',
        "lab_board.venture_capital.amounts=$3/$2/$1",
    ],
)
def test_another_spelling_of_the_shipped_value_keeps_its_grade(change):
    assert changed(change) == SHIPPED


def test_effects_and_faces_are_read_into_the_vocabulary():
    effects = parse_column("seats + guards 2", "ongoing").effects
    assert [(effect.effect, effect.amount) for effect in effects] == [(Effect.SEATS, 1), (Effect.GUARDS, 2)]
    assert parse_face("2 pink / 1") == (2, Dna.PINK, 1)
    assert parse_face("Worker/0") == (1, Face.WORKER, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("start_money=1,000", "could be one number or two"),
        ("refine_red=blue,green", "'green' is not known. Choose from blue, pink, purple."),
        ("attractions.diner.kind=fod", "Did you mean 'food'?"),
        ("objectives.dna_long.family=ride", "Did you mean 'rides'?"),
        ("objectives.dna_long.copies=2", "the most is 1"),
        ("dice.die_1.face_1=2 pink", "is not a face"),
        ("dice.die_1.face_1=2 pnk/1", "Did you mean 'pink'?"),
        ("specialists.chef.ongoing=seets 1", "Did you mean 'seats'?"),
        ("specialists.chef.ongoing=2 seats", "Write each word, then its amount"),
        ("specialists.chef.ongoing=seats -101", "an amount from -100 to 100"),
        ("specialists.chef.ongoing=money 2", "it belongs under once or each_round"),
        ("specialists.chef.ongoing=dice 1", "it belongs under a plot twist's ongoing"),
        ("specialists.chef.once=create", "it belongs under a lab tile's effect"),
        ("lab_upgrades.freezer.effect=die_money", "it belongs in an ability"),
        ("lab_upgrades.freezer.slots=0", "the least is 1"),
        ("lab_upgrades.freezer.amounts=1 2", "amounts lists 2 and slots 1"),
        ("lab_board.dna_refinement_1.amounts=2", "so its amount is 1"),
        ("lab_board.dino_research_2.covers=dino_research", "Did you mean 'dino_research_1'?"),
        ("twists.extra_die.conflicts=fast_markt", "Did you mean 'fast_market'?"),
        ("recipes.starting_exhibit.copies=0", "exactly one recipe of kind 'starting', and has 0"),
        ("recipes.troodon.kind=starting", "exactly one recipe of kind 'starting', and has 2"),
        ("row_prices=[1,2]", "each need 2 entries"),
        ("start_basic_dna=5", "start_basic_dna (5) cannot be above start_basic_storage (4)"),
        ("max_workers=3", "start_workers (4) cannot be above max_workers (3)"),
    ],
)
def test_a_value_that_makes_no_sense_is_refused(change, message):
    with pytest.raises(InputError) as refusal:
        changed(change)
    assert message in str(refusal.value)


def ones(count):
    return " ".join(["1"] * count)


AT_THE_LIMIT = {
    "rounds": (limits.MAX_ROUNDS, "round_limit={}".format),
    "market turns": (limits.MAX_MARKET_TURNS, "market_turns={}".format),
    "park": (limits.MAX_PARK_SPACES, "park_spaces={}".format),
    "exhibits": (limits.MAX_EXHIBITS - 1, "recipe_spaces=1;park_spaces={}".format),
    "storage": (limits.MAX_STORAGE, "max_storage={}".format),
    "specialists": (limits.MAX_SPECIALISTS, "specialist_limit={}".format),
    "objectives": (limits.MAX_OBJECTIVES - limits.MAX_PLAYERS, "extra_objectives={}".format),
    "twists": (limits.MAX_TWISTS, "twists_dealt={}".format),
    "lab spaces": (limits.MAX_LAB_SPACES - 4, "empty_lab_spaces={}".format),
    "grade": (limits.MAX_GRADE, "scientist_grades={}".format),
    "worker's grade": (limits.MAX_GRADE, "worker_scientist_grade={}".format),
    "patrons": (limits.MAX_AMOUNT, "patrons={}".format),
    "dice": (limits.MAX_DICE - 9, "dice.die_1.copies={}".format),
    "attractions": (limits.MAX_CARDS - 29, "attractions.photos.copies={}".format),
    "amount": (limits.MAX_EFFECT_AMOUNT, "specialists.chef.once=money {}".format),
    "effects": (limits.MAX_EFFECTS, lambda n: "specialists.chef.once=" + "+".join(["money"] * n)),
    "slots": (limits.MAX_SLOTS, lambda n: f"lab_upgrades.freezer.slots={ones(n)}"),
    "scientists": (limits.MAX_SCIENTISTS, lambda n: f"scientist_grades={ones(n)}"),
    "seats": (limits.MAX_PLAYERS, lambda n: f"start_money={ones(n)}"),
    "paddocks": (limits.MAX_PRICES, lambda n: f"paddock_prices={ones(n)}"),
    "security": (limits.MAX_PRICES, lambda n: f"security_prices={ones(n)}"),
    "rows": (
        limits.MAX_ROWS,
        lambda n: f"row_prices={ones(n)};row_basic_dna={ones(n)};row_advanced_dna={ones(n)}",
    ),
}


@pytest.mark.parametrize("limit", AT_THE_LIMIT)
def test_a_pack_may_reach_each_limit_and_not_pass_it(limit):
    most, changes = AT_THE_LIMIT[limit]
    assert packed(*changes(most).split(";"), players=4) != packed(players=4)
    with pytest.raises(InputError, match=r"most|holds|amount from"):
        changed(*changes(most + 1).split(";"))


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        ("specialists", "id,workers\ndiner,1\n", "attractions.csv and specialists.csv both use the id diner"),
        ("twists", "id\nrandom\n", "'random' is a word of --twists"),
        (
            "lab_board",
            "id,slots,effect,amounts,copies\n" + "".join(f"t{n},1,money,1,0\n" for n in range(17)),
            "17 rows",
        ),
    ],
    ids=["shared id", "reserved id", "board tiles"],
)
def test_a_table_that_does_not_fit_the_rest_is_refused(tmp_path, table, text, message):
    with pytest.raises(InputError, match=message):
        laid_over(tmp_path, table, text)


@pytest.mark.parametrize(
    ("table", "piece"),
    [("twists", "stale_market"), ("attractions", "diner"), ("lab_board", "dino_research_2")],
)
def test_no_copies_plays_like_a_deleted_row(tmp_path, table, piece):
    lines = (SCHEMA.shipped / f"{table}.csv").read_text("utf-8").splitlines()
    pack = laid_over(tmp_path, table, "\n".join(line for line in lines if not line.startswith(f"{piece},")))
    deleted, emptied = RULESET.pack_record(resolved(pack)), packed(f"{table}.{piece}.copies=0")
    # A board tile with no copies is still described and numbered, though nothing points to it.
    differing = {name for name in deleted.dtype.names if (deleted[name] != emptied[name]).any()}
    assert differing <= ({"tiles", "decks"} if table == "lab_board" else set())
    assert deleted != packed()


def test_a_changed_card_reaches_the_record_once_for_each_copy():
    record = packed("attractions.diner.cost=17")
    diners = [(card.kind, card.seats) for card in record.attractions if card.cost == 17]
    assert diners == [(AttractionKind.FOOD, 2)] * 2


@pytest.mark.parametrize(("players", "tiles"), [(2, 18), (3, 24), (4, 30)])
def test_tiles_for_more_players_stay_in_the_box(players, tiles):
    assert sum(packed(players=players).decks[Deck.ATTRACTIONS].in_play) == tiles


@pytest.mark.parametrize(
    ("asked", "twists"),
    [
        ("Random", "random"),
        ("NONE", []),
        ([], []),
        ("Rich Start, paid-dice,", ["paid_dice", "rich_start"]),
        (("rich_start",), ["rich_start"]),
    ],
)
def test_options_are_put_in_one_form(asked, twists):
    assert resolved(objectives=" Long", twists=asked).options == {"objectives": "long", "twists": twists}


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, {"players": 5}, "takes 1 to 4 players, not 5"),
        (None, {"players": 0}, "takes 1 to 4 players, not 0"),
        (None, {"objectives": "lnog"}, "Did you mean 'long'?"),
        (None, {"twists": "paid_die"}, "Did you mean 'paid_dice'?"),
        (None, {"twists": 2}, "Unknown plot twist '2'"),
        (None, {"twists": "paid_dice,paid_dice"}, "named twice"),
        (None, {"twists": "fast_market,stale_market"}, "conflict"),
        ("twists.paid_dice.copies=0", {"twists": "paid_dice"}, "Unknown plot twist 'paid_dice'"),
        ("start_money=[15,15]", {}, "start_money lists 2 seats, but 3 play"),
        ("start_money_step=-10", {}, "leaves seat 3 with"),
    ],
)
def test_options_that_do_not_fit_the_pack_are_refused(change, options, message):
    pack = changed(change) if change else SHIPPED
    with pytest.raises(InputError) as refusal:
        resolved(pack, **options)
    assert message in str(refusal.value)


def test_there_must_be_objectives_enough_to_deal(tmp_path):
    pack = laid_over(tmp_path, "objectives", "id,length,family,threshold,points\nonly,medium,dna,9,7\n")
    with pytest.raises(InputError, match="3 players need 4 medium objectives; the pack has 1"):
        resolved(pack)


def test_more_twists_than_a_game_holds_cannot_be_named(tmp_path):
    ids = [f"twist_{n}" for n in range(limits.MAX_TWISTS + 1)]
    pack = laid_over(tmp_path, "twists", "\n".join(["id", *ids]))
    assert RULESET.pack_record(resolved(pack, twists=ids[1:])).twists_wanted == limits.MAX_TWISTS
    with pytest.raises(InputError, match="At most 12 plot twists"):
        resolved(pack, twists=ids)


KEYS = [
    *SHIPPED.entries,
    *(
        f"{table}.{SHIPPED.tables[table][-1].id}.{name}"
        for table in TABLES
        for name in TABLES[table].model_fields
    ),
]
WORDS = [
    "money",
    "dice",
    "blue",
    "yes",
    "-",
    "+",
    "$",
    "/",
    ",",
    "[",
    "]",
    '"',
    " ",
    ".",
    "0",
    "1",
    "40",
    "²",
]
VALUES = st.integers(-2, 130).map(str) | st.lists(st.sampled_from(WORDS), max_size=5).map("".join) | st.text()


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.sampled_from(KEYS), VALUES)
def test_any_change_fits_the_record_or_is_refused_in_one_line(key, value):
    try:
        pack = changed(f"{key}={value}")
        record = RULESET.pack_record(resolved(pack, players=4))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert record.die_count == len(pack.deck("dice"))
        assert pack_from_json(SCHEMA, json.loads(json.dumps(pack.to_json()))) == pack
