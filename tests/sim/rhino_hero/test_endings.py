import pytest

from balance_sim.rhino_hero.rules.state import Action
from tests.sim.rhino_hero.table import ROOFS, SPARE, Table


@pytest.mark.parametrize("roof", ROOFS)
def test_a_last_roof_wins_whatever_its_symbol(roof):
    table = Table(roof, "plain/2", built=4).lay(roof)
    assert (table.outcome, table.hand(2), table.result.storeys) == (("last_roof", [1, 0]), "plain/2", 5)


def test_a_double_and_one_more_roof_win_in_one_turn():
    assert Table("double/1 draw/2", SPARE).lay("double/1", "draw/2").outcome == ("last_roof", [1, 0])


def test_a_neighbour_who_gives_away_their_last_roof_wins():
    table = Table("double/1 double/2", "plain/1", SPARE).lay("double/1", "plain/1")
    assert table.outcome == ("last_roof", [0, 1, 0])


def test_a_last_roof_that_topples_the_tower_loses():
    table = Table("plain/1", SPARE, built=4).start().doom().lay("plain/1")
    assert (table.outcome, table.result.last_action) == (("collapse", [0, 1]), Action.ROOF)


def test_the_storey_that_falls_is_not_counted():
    assert Table(SPARE, SPARE, built=4).start().doom().lay("plain/2").result.storeys == 4


def test_the_builder_and_not_the_giver_topples_a_given_roof():
    table = Table("double/1 double/2", "plain/1 plain/2", SPARE).lay("double/1").doom().lay("plain/1")
    assert (table.outcome, table.result.last_action) == (("collapse", [0, 1, 0]), Action.SECOND_ROOF)
    assert table.result.seats["toppled"][:3].tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("others", "shares"),
    [
        pytest.param(["skip/1 skip/2 rhino/1", "plain/1 plain/2"], [0, 1], id="fewest roofs before symbols"),
        pytest.param(["skip/1 draw/2", "plain/1 double/2"], [1, 0], id="then most symbols"),
        pytest.param(["plain/1 plain/2", "plain/1 rhino/2"], [0, 1], id="the rhino is a symbol"),
        pytest.param(["plain/1 rhino/1", SPARE, "plain/2 reverse/2"], [0.5, 0, 0.5], id="then they share"),
    ],
)
def test_after_a_collapse_the_toppler_loses_and_the_best_other_hand_wins(others, shares):
    assert Table("skip/1", *others).doom().start().outcome == ("collapse", [0, *shares])


@pytest.mark.parametrize(("walls", "roof"), [(2, "plain/1"), (2, "plain/2"), (3, "plain/2")])
def test_everyone_wins_when_fewer_walls_are_left_than_the_top_roof_asks_for(walls, roof):
    table = Table("plain/1 plain/2", SPARE, "skip/1", SPARE, walls_left=walls, built=13).lay(roof)
    assert (table.outcome, table.result.storeys) == (("walls_used", [0.25] * 4), 14)


def test_one_wall_is_enough_for_a_one_wall_roof():
    table = Table("plain/1 plain/2", SPARE, walls_left=3).lay("plain/1")
    assert (table.outcome[0], table.to_move, table.game.walls_left) == ("not_yet", 2, 0)


def test_the_walls_are_counted_against_the_second_roof():
    table = Table("double/2 plain/1 plain/2", SPARE, walls_left=3).lay("double/2", "plain/1")
    assert (table.outcome[0], table.to_move) == ("not_yet", 2)


def test_a_last_roof_on_the_last_walls_wins_alone():
    assert Table("plain/2", SPARE, walls_left=2).lay("plain/2").outcome == ("last_roof", [1, 0])
