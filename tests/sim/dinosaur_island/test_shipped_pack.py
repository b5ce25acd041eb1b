"""The shipped pack against a second transcription of the components. A star marks what is published."""

from itertools import combinations

from balance_sim.dinosaur_island.rules.vocabulary import Dna
from tests.sim.dinosaur_island.table import LETTERS, SHIPPED, face

DICE = """
1B/1 1P/3 2P/2 3P/2 1U/1 1O/0
1B/3 2B/2 1P/1 1R/0 1U/1 3U/2
1B/3 3B/1 1P/2 1U/1 2U/2 1O/0
1B/1 1P/2 2P/1 1R/0 1U/2 3b/2
1B/1 2B/2 1G/0 1P/1 1U/2 2b/2
1B/2 1P/3 1R/0 1U/1 2U/2 1b/1
1B/1 2B/2 1P/2 2P/2 1U/3 2U/1
1B/2 1G/0 1P/3 1U/1 2U/1 1a/0
paddock/2 1B/2 1G/0 1P/3 2P/1 1U/1
worker/1 1B/2 2B/2 1P/3 1U/1 1O/0
"""
# By class, grade, excitement, threat and points.
RECIPES = {
    ("starting", 0, 1, 1, 1): "*starting_exhibit bb",
    ("herbivore", 1, 2, 1, 2): "*ankylosaurus BUG, *brontosaurus BUR, triceratops BPO, stegosaurus PUG, "
    "parasaurolophus BPR, pachycephalosaurus PUO",
    ("small_carnivore", 2, 2, 2, 4): "*velociraptor BPUUO, *pteranodon BBPUR, dilophosaurus BPPUG, "
    "compsognathus BBPUG, troodon BPPUO, coelophysis BPUUR",
    ("large_carnivore", 3, 3, 2, 7): "*saurophaganax UUGRO, tyrannosaurus BBGRO, allosaurus PPGRO, "
    "spinosaurus BPGRO, giganotosaurus BUGRO",
}
# By kind, cost, seats and points: each copy's least number of players.
ATTRACTIONS = {
    ("ride", 1, 1, 0): "*teacup_ride 1, 1, 3",
    ("ride", 3, 2, 0): "*safari_ride 4, 1, 1, 3",
    ("ride", 7, 3, 1): "*hyper_coaster 1, 1, 4",
    ("food", 3, 1, 0): "*ice_cream 1, *rex_mex 1, 1, 4",
    ("food", 5, 2, 0): "*lemonadasarus 1, *genesplice_dogs 1, 3, 4",
    ("food", 7, 3, 0): "*dino_burgers 3, 1",
    ("merchandise", 5, 1, 2): "1, 3",
    ("merchandise", 7, 1, 3): "1, 4",
    ("merchandise", 9, 1, 4): "*balloons 1, 1, 3",
    ("merchandise", 11, 0, 6): "*photos 1, 1, 4",
}
LAB_UPGRADES = {
    "better_tool_bench": "*1, 3",
    "security_office": "*1, 4",
    "ride_improvement": "*1, *3",
    "renovation_committee": "1, *4",
    "duplication_chamber": "*1, 3",
    "groundskeeper_shack": "*1, 4",
    "freezer": "1, 3",
    "basic_synthesiser": "1, 4",
    "advanced_synthesiser": "1, 3",
    "better_investors": "1, 4",
    "advertising": "1, 1",
    "viewing_platform": "1, 1",
    "guard_post": "1",
}
SPECIALISTS = """
*intern *union_boss *computer_programmer *jack_of_all_trades *dino_hunter *senior_scientist *security_guard
*pr_guy *chef *insider recruiter junior_scientist mascot tour_guide ticket_taker security_chief park_ranger
foreman architect accountant lab_technician geneticist
"""
TWISTS = """
*late_hooligans *fast_market *paid_dice *free_bonus *fifth_worker *extra_specialist *growing_freezer
*exciting_freezer stale_market extra_die rich_start
"""
# The short, medium and long thresholds.
OBJECTIVES = {
    "excitement": "*10, *15, 20",
    "dinosaurs": "*6, *9, *12",
    "dna": "*12, *15, 18",
    "gate_money": "*9, *12, 15",
    "patron_points": "*6, *8, 10",
    "lab_upgrades": "*3, 4, 5",
    "attractions": "*4, 5, 6",
    "species": "*2, 3, 4",
    "rides": "2, 2, *3",
    "food": "2, 2, 3",
    "merchandise": "1, 2, 3",
    "large_carnivores": "2, 3, 4",
    "full_paddocks": "1, 2, 3",
}
# What the rulebook's text leaves to its pictures and the boards.
PUBLISHED_SETTINGS = """
solo_points
scientist_grades max_storage park_spaces stall_seats empty_lab_spaces patrons hooligans worker_scientist_grade
row_prices row_basic_dna row_advanced_dna specialist_limit stack_purchase_price refine_green refine_red
refine_orange security_prices bonus_dna
"""


def star(row):
    return {"published": "*", "estimated": ""}[row.source]


def listed(table, key, entry):
    groups = {}
    for row in SHIPPED.deck(table):
        groups.setdefault(key(row), []).append(star(row) + entry(row))
    return {name: ", ".join(entries) for name, entries in groups.items()}


def graded(source):
    return {name for name, setting in SHIPPED.entries.items() if setting.source == source}


def test_each_deck_has_the_size_that_the_rulebook_gives():
    assert {table: len(SHIPPED.deck(table)) for table in SHIPPED.tables} == {
        "dice": 10,
        "recipes": 17 + 1,  # and the printed one
        "attractions": 30,
        "lab_upgrades": 25,
        "lab_board": 4 + 2 * 4,
        "specialists": 22,
        "twists": 11,
        "objectives": 39,
        "solo_cards": 16,
    }


def test_dice():
    faces = [[(kind, amount, pips) for amount, kind, pips in row.faces] for row in SHIPPED.deck("dice")]
    assert faces == [[face(text) for text in line.split()] for line in DICE.strip().splitlines()]


def test_the_dice_and_the_lab_board_are_published_in_full():
    assert {row.source for table in ("dice", "lab_board") for row in SHIPPED.deck(table)} == {"published"}


def test_recipes():
    def figures(row):
        return row.kind, row.grade, row.excitement, row.threat, row.points

    def entry(row):
        named = "".join(LETTERS[kind] * getattr(row, kind.name.lower()) for kind in Dna)
        return f"{row.id} {named}{'b' * row.any_basic}{'a' * row.any_advanced}"

    assert listed("recipes", figures, entry) == RECIPES


def test_attractions():
    def entry(row):
        return f"{row.id} {row.min_players}" if star(row) else str(row.min_players)

    assert (
        listed("attractions", lambda row: (row.kind, row.cost, row.seats, row.points), entry) == ATTRACTIONS
    )


def test_lab_upgrades():
    assert listed("lab_upgrades", lambda row: row.id, lambda row: str(row.min_players)) == LAB_UPGRADES


def test_the_copies_of_a_lab_upgrade_work_alike():
    workings = {
        (row.id, row.slots, row.effect, row.amounts, row.once) for row in SHIPPED.deck("lab_upgrades")
    }
    assert len(workings) == len(LAB_UPGRADES)


def test_specialists():
    assert [star(row) + row.id for row in SHIPPED.deck("specialists")] == SPECIALISTS.split()


def test_the_workers_of_four_published_specialists_are_marked_as_guesses():
    guesses = {row.id: row.estimated_columns for row in SHIPPED.deck("specialists") if row.estimated_columns}
    assert guesses == dict.fromkeys(["security_guard", "pr_guy", "chef", "insider"], ("workers",))


def test_twists():
    assert [star(row) + row.id for row in SHIPPED.deck("twists")] == TWISTS.split()


def test_the_twists_make_54_pairs_of_which_28_are_published():
    pairs = [pair for pair in combinations(SHIPPED.deck("twists"), 2) if not pair[0].conflicts_with(pair[1])]
    assert (len(pairs), sum(star(one) + star(other) == "**" for one, other in pairs)) == (54, 28)


def test_objective_thresholds():
    assert listed("objectives", lambda row: row.family, lambda row: str(row.threshold)) == OBJECTIVES


def test_an_objective_is_named_by_family_and_length_and_is_worth_6_7_or_8():
    assert [(row.id, row.family, row.length, row.points) for row in SHIPPED.deck("objectives")] == [
        (f"{family}_{length}", family, length, points)
        for length, points in (("short", 6), ("medium", 7), ("long", 8))
        for family in OBJECTIVES
    ]


def test_full_paddocks_count_from_size_3():
    assert [row.paddock_size for row in SHIPPED.deck("objectives") if row.family == "full_paddocks"] == [
        3
    ] * 3


def test_settings_are_graded_by_where_they_come_from():
    assert graded("published") == set(PUBLISHED_SETTINGS.split())
    assert {name for name in graded("estimated") if not name.startswith("doubt.")} == {"round_limit"}
    assert graded("user") == set()


def test_every_setting_says_what_it_is():
    assert [name for name, setting in SHIPPED.entries.items() if not setting.about] == []


def test_the_box_holds_50_dinosaurs():
    # The other settings' values are pinned by the tests of the rules that use them.
    assert SHIPPED.settings.box_dinosaurs == 50
