"""The manual's rulings, by their numbers, and its example cards."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.abilities.cards import HELD, gained, hiring, holding, twisted
from tests.sim.dinosaur_island.table import START, Table, packed


def test_1_abilities_wait_for_the_moves_own_choices():
    table = holding("on die: points 1 per dna").roll("2b/0").play("die 0 by 1", "gain B")
    assert gained(table) == 0
    assert gained(table.play("gain B")) == 5


def test_1_and_3_the_mover_chooses_first_then_the_rivals_in_turn_order():
    table = twisted("on die: basic_dna 1; on rival die: basic_dna 1 + points 1", players=3)
    table.game.order[:3] = 2, 1, 0
    table.begin(Phase.RESEARCH).roll().play("pass by 1", "die 0 by 1")
    assert [gained(table, seat) for seat in range(3)] == [1, 0, 1]
    asked = []
    for _ in range(3):
        asked.append(table.game.seat)
        table.play("gain P")
    assert (asked, table.game.seat, table.moves("gain")) == ([1, 2, 0], 0, set())


@pytest.mark.parametrize(("cards", "money"), [(("chef", "mascot"), 5), (("mascot", "chef"), 0)])
def test_2_cards_act_in_the_order_in_which_they_came(cards, money):
    cells = ["specialists.chef.ability=on pass: money -100", "specialists.mascot.ability=on pass: money 5"]
    assert Table(changes=cells).give(*cards).begin(Phase.MARKET).play("pass").me.money == money


def test_2_twists_act_before_the_printed_tiles():
    assert twisted("once: money -100", "lab_board.tool_bench.ability=once: money 5").me.money == 5


def test_2_the_short_columns_act_first_and_then_left_to_right():
    table = hiring(
        "once: money 5 + money -1; once: points 1 per money", f"specialists.{HELD}.once=money -100"
    )
    assert gained(table.buy(HELD)) == 4


def test_2_a_test_is_read_as_its_clause_begins_and_a_count_as_it_is_reached():
    ability = "once if money >= 13: money -10 + points 1 per money; once if money >= 13: points 50"
    assert gained(hiring(ability).buy(HELD)) == 3


def test_3_a_choice_is_made_after_all_have_acted():
    table = holding("on pass: basic_dna 2; on pass: points 1 per dna").begin(Phase.MARKET).play("pass")
    assert (gained(table), table.moves()) == (3, {"gain B", "gain P", "gain U"})


@pytest.mark.parametrize(
    ("card", "event", "next_card"),
    [
        ("specialists.chef", "hire", "mascot"),
        ("attractions.small_ride", "build", "teacup_ride"),
        ("lab_upgrades.advertising", "upgrade", "guard_post"),
    ],
)
def test_4_a_card_does_not_react_to_its_own_coming(card, event, next_card):
    table = Table(changes=[f"{card}.ability=on {event}: points 1"]).begin(Phase.MARKET)
    assert gained(table.buy(card.partition(".")[2])) == 0
    assert gained(table.play("pass").buy(next_card)) == 1


def test_4_a_recipe_reacts_from_its_second_dinosaur():
    table = Table(changes=["recipes.ankylosaurus.ability=on create: points 1"])
    table.breed("ankylosaurus", 0, paddock=2).store("BBUUGG").begin(Phase.WORKERS)
    assert [gained(table.play("create ankylosaurus")) for _ in range(2)] == [0, 1]


def test_4_nor_does_the_card_that_is_replaced():
    table = holding("on hire: points 1", "specialist_limit=1").begin(Phase.MARKET)
    assert gained(table.buy("chef").play(f"fire {HELD}")) == 0


def test_5_what_an_ability_gives_is_no_event():
    table = holding("on secure: security 1 + paddock 1; on enlarge: points 1")
    table.work("secure at tool_bench", f"paddock {START}")
    assert (table.me.security, gained(table)) == (3, 0)


def test_5_a_claim_may_lead_to_another_but_each_is_made_once():
    goals = ("excitement_short", "excitement_medium", "excitement_long")
    table = hiring("once: excitement 9; on objective: excitement 5 + points 1", goals=goals).buy(HELD)
    assert (gained(table), table.finish().result().seats[0].objectives) == (3, 3)


def test_5_a_rivals_move_may_win_an_objective():
    goals = ("excitement_short", "species_long", "rides_long")
    table = holding("on rival pass: excitement 9; on objective: points 1", seat=1, goals=goals)
    assert gained(table.begin(Phase.MARKET).play("pass"), 1) == 1


def test_6_an_ongoing_clause_follows_its_test_from_move_to_move():
    table = holding("ongoing if money >= 15: security_discount 1").begin(Phase.WORKERS)
    assert [table.play("secure at tool_bench").me.money for _ in range(3)] == [15, 14, 12]


def test_6_the_park_keeps_the_perks_that_it_opened_with():
    assert holding("ongoing if money <= 15: guards 2").park(3, threat=2).me.visitors.eaten == 0
    assert holding("ongoing if money >= 16: guards 2").park(3, threat=2).me.visitors.eaten == 2


@pytest.mark.parametrize(("test", "after"), [("", (0, 2)), (" if money >= 3", (2, 0))])
def test_7_the_rest_of_a_clause_acts_unless_a_test_asks_for_the_whole_price(test, after):
    table = holding(f"each_round{test}: money -3 + points 2")
    table.me.money = 2
    assert (table.next_round().me.money, gained(table)) == after


def test_7_a_change_of_workers_during_work_counts_from_the_next_round():
    table = holding("on refine: workers -4").begin(Phase.WORKERS).play("refine G")
    assert table.me.turns.workers_left == 5
    assert table.finish().next_round().workers() == 2


def test_7_a_paddock_shrinks_where_it_is_emptiest_and_never_below_its_dinosaurs():
    table = hiring("once: paddock -1; on pass: paddock -9").breed("troodon", 3, 4).breed("ankylosaurus", 0, 3)
    assert list(table.buy(HELD).exhibits().values()) == [(1, 1), (3, 4), (0, 2)]
    assert list(table.play("pass", "pass").exhibits().values()) == [(1, 1), (3, 3), (0, 1)]


def test_7_a_forfeit_bonus_waits_for_the_next_one():
    table = twisted("once: bonus -1; each_round: bonus 1")
    assert not table.begin(Phase.CLEAN_UP).asking
    assert "bonus security" in table.begin(Phase.RESEARCH).begin(Phase.CLEAN_UP).moves()


def test_a_dollar_for_each_ride_built():
    table = holding("on build ride: money 1").begin(Phase.MARKET)
    assert table.buy("small_ride").play("pass").buy("ice_cream").me.money == 15 - 3 + 1 - 5


def test_two_points_for_each_food_attraction():
    table = holding("at_end: points 2 per food").give("ice_cream", "rex_mex", "small_ride")
    assert table.result().seats[0].ability_points == 4


def test_carnivores_cost_one_advanced_dna_less():
    table = holding("ongoing: advanced_discount 1 for carnivores").give(
        "ankylosaurus", "troodon", "allosaurus"
    )
    table.store("BPPURO").begin(Phase.WORKERS)
    assert table.moves("create") == {"create troodon", "create allosaurus"}


@pytest.mark.parametrize(("order", "visitors"), [((0, 1), 1), ((1, 0), 3)])
def test_the_last_player_draws_two_more_visitors(order, visitors):
    table = holding("ongoing if last: visitors 2")
    table.game.order[:2] = order
    assert (
        table.begin(Phase.RESEARCH).fill_bag(9, 0, draw=1).begin(Phase.PARK).me.visitors.patrons == visitors
    )


def test_excitement_with_upkeep():
    table = hiring("once: excitement 2; each_round: money -2").buy(HELD).next_round().next_round()
    assert (table.me.excitement, table.me.money) == (3, 13 - 4)


@pytest.mark.parametrize(("dinosaurs", "money"), [(5, 0), (6, 3), (7, 3)])
def test_a_dollar_for_every_two_of_six_dinosaurs_or_more(dinosaurs, money):
    table = holding("each_round if dinosaurs >= 6: money 1 per 2 dinosaurs")
    assert table.breed(START, 3).breed("troodon", dinosaurs - 4).next_round().me.money == 15 + money


def test_green_dna_when_a_rival_hires():
    table = holding("on rival hire: green 1").begin(Phase.MARKET)
    assert [table.buy(card).dna() for card in ("chef", "mascot")] == ["BPU", "BPUG"]


def test_twice_the_hooligans():
    assert twisted("once: set hooligans 20").game.bag_hooligans == 20


@pytest.mark.parametrize(
    ("card", "column", "effects"),
    [
        *((card, "once", "money 2 + storage 1") for card in (f"specialists.{HELD}", "twists.paid_dice")),
        *((card, "each_round", "bonus 1") for card in (f"specialists.{HELD}", "twists.paid_dice")),
        (f"specialists.{HELD}", "ongoing", "visitors 3 + send_back 2"),
        ("twists.free_bonus", "ongoing", "dice 1"),
        ("lab_upgrades.guard_post", "once", "security 1"),
        ("lab_board.tool_bench", "once", "security 1"),
    ],
)
def test_a_short_column_is_the_same_as_its_clause(card, column, effects):
    bare = ("twists.paid_dice.ongoing=none", "twists.free_bonus.each_round=none")
    cells = (f"{card}.{column}={effects}",), (f"{card}.ability={column}: {effects}",), ()
    short, long, neither = (packed(2, changes=bare + cell)[1].tobytes() for cell in cells)
    assert short == long != neither
