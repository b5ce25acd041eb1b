"""When a clause acts, what it counts, and whose card it is on."""

import pytest

from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, CardClass, Condition, Count, When
from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island import random_packs
from tests.sim.dinosaur_island.abilities.cards import HELD, gained, hiring, holding, twisted
from tests.sim.dinosaur_island.table import START, Table

GOALS = ("merchandise_short", "species_long", "rides_long")


def market(table):
    return table.begin(Phase.MARKET)


def lose_a_hooligan(table):
    table.park(hooligans=1, threat=1).me.points += 1  # makes up for the penalty


# Seat 0 does each of these once.
DEEDS = {
    "die": lambda t: t.roll().play("die 0 by 1"),
    "recipe": lambda t: t.show("troodon").play("recipe troodon by 3"),
    "build": lambda t: market(t).buy("ice_cream"),
    "hire": lambda t: market(t).buy("chef"),
    "upgrade": lambda t: market(t).buy("advertising"),
    "pass": lambda t: market(t).play("pass"),
    "create": lambda t: t.give("ankylosaurus").store("BUG").work("create ankylosaurus"),
    "refine": lambda t: t.work("refine G"),
    "secure": lambda t: t.work("secure at tool_bench"),
    "enlarge": lambda t: t.work(f"enlarge {START} at tool_bench"),
    "eaten": lose_a_hooligan,
    "objective": lambda t: t.give("balloons").play("pass by 1"),
}
RIVAL_DEEDS = list(DEEDS)[:6]


def test_every_event_has_a_deed():
    assert set(DEEDS) == {when.name.lower() for when in When if when >= FIRST_EVENT}


@pytest.mark.parametrize("deed", DEEDS)
def test_a_deed_is_its_own_event_and_no_other(deed):
    clauses = [f"on {event}: points {place}" for place, event in enumerate(DEEDS, 1)]
    halves = "; ".join(clauses[:6]), "; ".join(clauses[6:])
    table = holding(halves[0], f"lab_board.tool_bench.ability={halves[1]}", goals=GOALS)
    DEEDS[deed](table)
    assert (gained(table), gained(table, 1)) == (list(DEEDS).index(deed) + 1, 0)


@pytest.mark.parametrize("deed", DEEDS)
def test_a_rival_reacts_only_to_research_and_the_market(deed):
    clauses = "; ".join(f"on rival {event}: points {place}" for place, event in enumerate(RIVAL_DEEDS, 1))
    table = twisted(clauses, goals=GOALS)
    DEEDS[deed](table)
    assert (gained(table), gained(table, 1)) == (0, RIVAL_DEEDS.index(deed) + 1 if deed in RIVAL_DEEDS else 0)


CARD_OF_CLASS = {
    "ride": "small_ride",
    "food": "ice_cream",
    "merchandise": "balloons",
    "herbivore": "ankylosaurus",
    "small_carnivore": "troodon",
    "large_carnivore": "allosaurus",
}
# A power of 2 for each class that a clause may name.
CLASS_POINTS = {"ride": 1, "food": 2, "merchandise": 4}
CLASS_POINTS |= {"herbivore": 1, "small_carnivore": 2, "large_carnivore": 4, "carnivore": 8}


def by_class(when, classes):
    return "; ".join(f"{when} {name}: points {CLASS_POINTS[name]}" for name in classes)


def test_every_class_has_a_card():
    assert set(CARD_OF_CLASS) == {each.name.lower() for each in CardClass}


@pytest.mark.parametrize(("on", "seat"), [("on", 0), ("on rival", 1)])
@pytest.mark.parametrize("kind", random_packs.ATTRACTIONS)
def test_building_may_name_a_class(on, seat, kind):
    table = holding(by_class(f"{on} build", random_packs.ATTRACTIONS), seat=seat)
    assert gained(market(table).buy(CARD_OF_CLASS[kind]), seat) == CLASS_POINTS[kind]


DINOSAUR_CASES = [("herbivore", 1), ("small_carnivore", 10), ("large_carnivore", 12)]


@pytest.mark.parametrize(("on", "seat"), [("on", 0), ("on rival", 1)])
@pytest.mark.parametrize(("kind", "points"), DINOSAUR_CASES)
def test_taking_a_recipe_may_name_a_class(on, seat, kind, points):
    table, card = holding(by_class(f"{on} recipe", random_packs.DINOSAURS), seat=seat), CARD_OF_CLASS[kind]
    assert gained(table.show(card).play(f"recipe {card} by 3"), seat) == points


@pytest.mark.parametrize(("kind", "points"), DINOSAUR_CASES)
def test_creating_may_name_a_class(kind, points):
    table, card = holding(by_class("on create", random_packs.DINOSAURS)), CARD_OF_CLASS[kind]
    assert gained(table.give(card).store("BPPUGRO").work(f"create {card}")) == points


def test_the_starting_exhibit_is_of_no_class():
    table = holding(by_class("on create", random_packs.DINOSAURS) + "; on create: points 16")
    assert gained(table.breed(START, 0, paddock=2).work(f"create {START}", "spend B", "spend P")) == 16


def test_copying_a_die_is_not_claiming_one():
    table = holding("ongoing: die_copies 1; on die: points 1", seat=1).roll().play("die 0 by 1", "copy")
    assert (table.dna(1), gained(table, 1)) == ("BBPU", 0)


def test_a_level_two_tile_is_an_upgrade():
    assert gained(market(holding("on upgrade: points 1")).play("level dino_research_2")) == 1


def test_each_visitor_eaten_is_an_event_once_the_patrons_have_scored():
    table = holding("on eaten: money 2").give("ice_cream").park(4, threat=2)
    assert table.me.money == 15 + 4
    assert table.play("serve 0").me.money == 15 + 4 + 2 * 2


def test_a_solo_card_is_reacted_to_before_the_next_is_scored():
    table = holding("on objective: excitement 5", players=1, goals=()).begin(Phase.RESEARCH)
    for index, threshold in enumerate((1, 6)):
        objective = table.game.goals[index].objective
        objective.family, objective.threshold = Count.EXCITEMENT, threshold
    table.game.goal_count = 2
    table.begin(Phase.CLEAN_UP).play("score 0", "score 1")
    assert (table.me.excitement, table.moves()) == (11, {"stop scoring"})


# The moments.


def once():
    table = hiring("once: points 1").buy(HELD)
    return [gained(table), gained(table.next_round())] == [1, 1]


def each_round():
    table = holding("each_round: points 1")
    seen = [gained(table), gained(table.begin(Phase.CLEAN_UP)), gained(table.begin(Phase.RESEARCH))]
    return seen == [0, 0, 1]


def round_end():
    table = twisted("each_round: points 1")
    seen = [gained(table), gained(table.begin(Phase.CLEAN_UP)), gained(table.begin(Phase.RESEARCH))]
    return seen == [0, 1, 1]


def ongoing():
    return holding("ongoing: seats 1").next_round().park(5).me.visitors.seated_patrons == 3


def at_end():
    table = holding("at_end: points 7").begin(Phase.CLEAN_UP)
    row, plain = table.result().seats[0], Table().result().seats[0]
    return (table.game.order[0], gained(table), row.ability_points, row.score) == (0, 0, 7, plain.score + 7)


MOMENTS = {check.__name__: check for check in (once, each_round, round_end, ongoing, at_end)}


@pytest.mark.parametrize("when", [when.name.lower() for when in When if when < FIRST_EVENT])
def test_each_moment_acts_when_the_manual_says(when):
    assert MOMENTS[when]()


@pytest.mark.parametrize("discount", ["attraction_discount 2", "attraction_discount 2 for rides"])
def test_a_perk_from_an_event_lasts_until_clean_up(discount):
    table = market(holding(f"on die: {discount}").roll().play("die 0 by 1"))
    assert table.buy("small_ride").me.money == 15 - 1
    assert market(table.next_round()).buy("teacup_ride").me.money == 15 - 1 - 3


def test_a_twists_perk_for_the_round_lasts_through_the_next():
    table = twisted("each_round if round <= 1: seats 1")
    seated = []
    for _ in range(3):
        seated.append(table.park(9).me.visitors.seated_patrons)
        table.next_round().game.order[:2] = 0, 1
    assert seated == [2, 3, 2]


# The counts and tests.

COUNTED = {
    "excitement": 11,
    "dinosaurs": 8,
    "dna": 5,
    "gate_money": 6,
    "patron_points": 6,
    "safe_round": 1,
    "lab_upgrades": 1,
    "attractions": 6,
    "species": 3,
    "rides": 3,
    "food": 2,
    "merchandise": 1,
    "large_carnivores": 1,
    "full_paddocks": 3,
    "specialists": 2,
    "security": 9,
    "herbivores": 4,
    "small_carnivores": 2,
    "carnivores": 3,
    "exhibits": 5,
    "workers": 7,
    "money": 23,
    "threat": 10,
    "round": 2,
}


def test_every_count_has_a_case():
    assert set(COUNTED) == {count.name.lower() for count in Count} == set(random_packs.COUNTS)


@pytest.mark.parametrize("count", COUNTED)
def test_each_count_is_read_from_the_park(count):
    n = COUNTED[count]
    tests = {f">= {n}": 100, f">= {n + 1}": -1, f"<= {n}": 100, f"<= {n - 1}": -1}
    clauses = [f"at_end if {count} {test}: points {points}" for test, points in tests.items()]
    table = holding("; ".join([f"at_end: points 1 per {count}", *clauses]), "park_spaces=20")
    table.give("chef", "advertising", "small_ride", "teacup_ride", "medium_ride", "balloons", "brontosaurus")
    table.breed("ankylosaurus", 4).breed("troodon", 2, paddock=3).breed("allosaurus")
    table.park(6).next_round().give("ice_cream", "rex_mex").store("BBPGO")
    table.me.excitement, table.me.security, table.me.money, table.me.threat = 11, 9, 23, 10
    assert table.result().seats[0].ability_points == n + 200


@pytest.mark.parametrize(("count", "before"), [("gate_money", 3), ("patron_points", 2), ("safe_round", 1)])
def test_a_park_phase_is_counted_once_it_is_finished(count, before):
    table = holding(f"on eaten: security 1 per {count}").park(3).next_round()
    assert table.park(7, threat=1).me.security == 1 + before


@pytest.mark.parametrize(
    ("effect", "points"),
    [
        ("2 per 4 money", 6),
        ("-2 per 4 money", -6),
        ("1 per 14 money", 0),
        ("per money", 13),
        ("100 per money", 1000),
        ("-100 per money", -1000),
    ],
)
def test_per_rounds_down_and_has_a_limit(effect, points):
    assert gained(hiring(f"once: points {effect}").buy(HELD)) == points


PLACES = {"first": [1, 0, 0], "last": [0, 0, 1]}


def test_every_kind_of_test_has_a_case():
    assert {each.name.lower() for each in Condition} == {"always", "at_least", "at_most", *PLACES}


@pytest.mark.parametrize("place", PLACES)
def test_a_place_in_the_order_holds_until_the_next_round_begins(place):
    table = twisted(f"each_round if {place}: points 1", "turn_order=rotate", players=3).begin(Phase.CLEAN_UP)
    assert [gained(table, seat) for seat in range(3)] == PLACES[place]
    table.begin(Phase.RESEARCH).begin(Phase.CLEAN_UP)
    assert [gained(table, seat) for seat in range(3)] == {"first": [1, 1, 0], "last": [1, 0, 1]}[place]


def test_a_lone_player_is_both_first_and_last():
    table = holding("at_end if first: points 1; at_end if last: points 2", players=1, goals=())
    assert table.result().seats[0].ability_points == 3


# The holders.

ABILITY = "once: points 1; on pass: points 10; at_end: points 100"
HOLDERS = {
    "specialists.chef": lambda t: t.give("chef"),
    "attractions.small_ride": lambda t: t.give("small_ride"),
    "lab_upgrades.advertising": lambda t: t.give("advertising"),
    "lab_board.dino_research_2": lambda t: market(t).play("level dino_research_2"),
    "lab_board.tool_bench": lambda t: t,
    "recipes.troodon": lambda t: t.breed("troodon", 2),
    f"recipes.{START}": lambda t: t,
    "twists.paid_dice": lambda t: t,
}


def with_ability(card, *changes):
    table = Table(twists="paid_dice", changes=[f"{card}.ability={ABILITY}", *changes])
    return HOLDERS[card](table)


def after_a_pass(table):
    return market(table).play("pass").result().seats[0].ability_points


@pytest.mark.parametrize("card", HOLDERS)
def test_any_card_may_hold_an_ability(card):
    table = with_ability(card)
    assert after_a_pass(table) == 111
    everyones = card in ("lab_board.tool_bench", f"recipes.{START}", "twists.paid_dice")
    assert table.result().seats[1].ability_points == (101 if everyones else 0)


def test_a_recipe_with_no_dinosaur_does_nothing():
    assert after_a_pass(Table(changes=[f"recipes.troodon.ability={ABILITY}"]).give("troodon")) == 0


def test_a_fired_specialist_keeps_only_what_it_gave():
    table = market(with_ability("specialists.chef", "specialist_limit=1"))
    assert after_a_pass(table.buy("mascot").play("fire chef")) == 1


def test_a_covered_upgrade_keeps_only_what_it_gave():
    table = market(with_ability("lab_upgrades.advertising", "empty_lab_spaces=1"))
    assert after_a_pass(table.buy("guard_post").play("cover advertising")) == 1


def test_a_covered_printed_tile_keeps_only_what_it_gave():
    table = market(Table(changes=[f"lab_board.dino_research_1.ability={ABILITY}"]))
    assert after_a_pass(table.play("level dino_research_2")) == 1


def test_two_copies_act_twice_and_firing_one_leaves_the_other():
    table = holding("on pass: points 1", f"specialists.{HELD}.copies=2", "specialist_limit=2").give(HELD)
    assert after_a_pass(table) == 2
    assert after_a_pass(market(table).buy("chef").play(f"fire {HELD}")) == 3
