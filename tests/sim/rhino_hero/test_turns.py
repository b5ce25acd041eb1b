"""The deal, a turn and the symbols."""

from collections import Counter

import numpy as np
import pytest

from balance_sim.core.errors import InputError
from balance_sim.core.records import new_record
from balance_sim.rhino_hero.pack.packing import pack_record
from balance_sim.rhino_hero.rules import game as verbs
from balance_sim.rhino_hero.rules.state import Action, Chance, State
from tests.playing import scenario
from tests.sim.rhino_hero.table import SPARE, Table


def dealt(players, stream=1, **options):
    pack, state = pack_record(scenario(players, game="rhino-hero", **options).setup), new_record(State)
    verbs.deal(state, pack, new_record(Chance), np.uint64(stream))
    return state


def test_the_box_has_28_walls_and_the_31_estimated_roofs():
    pack = scenario(game="rhino-hero").pack
    rare = {(symbol, walls): walls for symbol in ("reverse", "skip", "draw", "double") for walls in (1, 2)}
    common = {("none", 1): 3, ("none", 2): 7, ("rhino", 1): 3, ("rhino", 2): 6}
    assert Counter((roof.symbol, roof.walls) for roof in pack.deck("roofs")) == common | rare
    assert {roof.source for roof in pack.deck("roofs")} == {"estimated"}
    assert pack.settings.walls == 28


@pytest.mark.parametrize(("players", "hand", "pile"), [(2, 7, 17), (3, 5, 16), (4, 5, 11), (5, 5, 6)])
def test_each_gets_five_roofs_or_seven_with_two_players(players, hand, pile):
    state = dealt(players)
    assert state.hands["roofs"].sum(axis=1).tolist() == [hand] * players + [0] * (5 - players)
    assert (state.game.pile, state.game.seat, state.game.direction) == (pile, 0, 1)


def test_the_roofs_are_shuffled():
    assert len({dealt(3, stream).hands["roofs"].tobytes() for stream in range(1, 7)}) == 6


def test_hands_may_differ_by_seat():
    assert dealt(3, hand="6,5,1").hands["roofs"].sum(axis=1).tolist() == [6, 5, 1, 0, 0]


def test_a_larger_hand_on_the_same_seed_holds_the_smaller_one():
    assert (dealt(3, hand=6).hands["roofs"] >= dealt(3, hand=5).hands["roofs"]).all()


def test_a_deal_may_use_the_whole_deck_and_no_more():
    assert dealt(2, hand="16,15").game.pile == 0
    with pytest.raises(InputError, match="needs 32 roofs, and the deck has 31"):
        dealt(2, hand=16)


@pytest.mark.parametrize(("changes", "left"), [([], 26), (["foundation=expert"], 27)])
def test_the_foundation_asks_for_two_walls_or_one_on_its_expert_side(changes, left):
    assert Table(SPARE, SPARE, changes=changes).start().game.walls_left == left


@pytest.mark.parametrize(("roof", "left"), [("plain/1", 25), ("plain/2", 24)])
def test_the_top_roof_sets_the_next_storeys_walls(roof, left):
    assert Table("plain/1 plain/2", SPARE).lay(roof).game.walls_left == left


def order(table, *roofs):
    return [table.lay(roof).to_move for roof in roofs]


def test_play_runs_towards_higher_seats_and_wraps_round():
    assert order(Table(*[SPARE] * 3), *["plain/2"] * 4) == [2, 3, 1, 2]


def test_equal_roofs_are_one_move():
    table = Table("plain/2 plain/2 plain/1 double/1 double/1", SPARE).start()
    assert table.moves() == ["plain/1", "plain/2", "double/1"]


def test_reverse_turns_play_round_until_the_next_reverse():
    table = Table(*[f"reverse/1 {SPARE}"] * 4)
    assert order(table, "reverse/1", "plain/2", "reverse/1", "plain/2") == [4, 3, 4, 1]


def test_reverse_does_nothing_with_two_players():
    assert order(Table(f"reverse/1 {SPARE}", SPARE), "reverse/1", "plain/2", "plain/2") == [2, 1, 2]


@pytest.mark.parametrize(("direction", "seats"), [(1, [3, 4]), (-1, [4, 3])])
def test_skip_passes_over_the_next_player_in_the_direction_of_play(direction, seats):
    assert order(Table(*[f"skip/1 {SPARE}"] * 5, direction=direction), "skip/1", "plain/2") == seats


def test_skip_with_two_players_gives_the_same_player_another_storey():
    table = Table(f"skip/1 {SPARE}", SPARE).lay("skip/1")
    assert (table.to_move, table.game.round_number) == (1, 2)


def test_draw_makes_the_next_player_take_a_roof_that_they_may_lay_at_once():
    table = Table("draw/1 plain/1", "plain/2", SPARE, pile="skip/2 rhino/1").lay("draw/1")
    assert (table.to_move, table.moves(), table.game.pile) == (2, ["plain/2", "skip/2"], 1)
    assert table.lay("skip/2").game.hand_sizes[:3].tolist() == [1, 1, 3]


@pytest.mark.parametrize("built", [1, 2, 9])
def test_draw_acts_on_any_storey(built):
    assert (
        Table("plain/2", SPARE, top="draw/1", pile="skip/2", built=built).start().hand(1) == "plain/2 skip/2"
    )


def test_an_empty_pile_gives_nothing():
    table = Table("plain/2", SPARE, top="draw/1").start()
    assert (table.hand(1), table.game.pile) == ("plain/2", 0)


def test_the_draw_comes_before_the_walls():
    table = Table("plain/2", SPARE, top="draw/1", pile="skip/2").doom().start()
    assert (table.hand(1), table.result.last_action) == ("plain/2 skip/2", Action.WALLS)


def test_the_rhino_is_moved_by_the_next_player_before_any_wall():
    table = Table(SPARE, SPARE, top="rhino/2", built=3).doom().start()
    assert (table.result.last_action, table.game.walls_left) == (Action.RHINO, 28)


def test_the_rhino_stays_where_he_is_until_he_is_moved_again():
    table = Table(*["rhino/2 plain/2 plain/2"] * 2, built=3)
    heights = [table.lay(roof).game.under_rhino for roof in ("plain/2", "rhino/2", "rhino/2", "plain/2")]
    assert heights == [0, 5, 6, 6]


def test_a_double_demands_a_second_roof_that_is_no_double():
    table = Table("double/1 double/2 plain/1 skip/2", SPARE).lay("double/1")
    assert (table.to_move, table.moves()) == (1, ["plain/1", "skip/2"])


def test_a_second_roof_adds_no_storey_and_gives_the_symbol_and_the_walls():
    table = Table("double/2 skip/1 plain/1", SPARE, SPARE).lay("double/2", "skip/1")
    assert (table.to_move, table.game.round_number, table.game.walls_left) == (3, 2, 25)


@pytest.mark.parametrize(("direction", "following"), [(1, 2), (-1, 3)])
def test_with_only_doubles_the_left_neighbour_chooses_a_roof_whichever_way_play_runs(direction, following):
    table = Table("double/1 double/2", "plain/1 rhino/2 double/2", SPARE, direction=direction).lay("double/1")
    assert (table.to_move, table.moves()) == (2, ["plain/1", "rhino/2"])
    table.lay("plain/1")
    assert (table.hand(1), table.hand(2), table.to_move) == ("double/2", "rhino/2 double/2", following)


def test_the_last_seats_left_neighbour_is_seat_1():
    assert Table(SPARE, SPARE, "double/1 double/2", builder=2, seat=2).lay("double/1").to_move == 1


def test_a_given_roofs_symbol_counts_from_the_builder():
    assert Table("double/1 double/2", "skip/1 plain/1", SPARE, SPARE).lay("double/1", "skip/1").to_move == 3


def test_if_the_neighbour_holds_only_doubles_too_no_second_roof_is_laid():
    table = Table("double/1 double/2", "double/2", SPARE).lay("double/1")
    assert (table.to_move, table.game.round_number, table.game.walls_left) == (2, 2, 25)
    assert table.game.hand_sizes[:3].tolist() == [1, 1, 3]
