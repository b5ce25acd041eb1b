"""Final scoring."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import START, Table

AT_THE_START = 10 + 1 + 3  # the track, the first dinosaur and $15


def score(table):
    return table.result().seats[0].score


def shares(*standings):
    table = Table(len(standings))
    for player, (points, money) in zip(table.players, standings, strict=True):
        player.points, player.money = points, money
    return list(table.result().seats["win_share"][: len(standings)])


def test_each_attraction_scores_its_points():
    assert score(Table().give("photos", "hyper_coaster", "ice_cream")) == AT_THE_START + 6 + 1 + 0


@pytest.mark.parametrize(
    ("recipe", "each"), [(START, 1), ("ankylosaurus", 2), ("velociraptor", 4), ("saurophaganax", 7)]
)
def test_an_exhibit_scores_its_points_for_each_dinosaur(recipe, each):
    assert score(Table().breed(recipe, 2, paddock=4)) == AT_THE_START + 2 * each


def test_each_exhibit_with_no_dinosaur_loses_10():
    assert score(Table().give("troodon", "allosaurus")) == AT_THE_START - 20


@pytest.mark.parametrize(("length", "points"), [("short", 6), ("medium", 7), ("long", 8)])
def test_an_objective_scores_in_full_for_everyone_who_claimed_it(length, points):
    table = Table(3, goals=[f"excitement_{length}"])
    table.me.excitement = table.rival.excitement = 20
    table.begin(Phase.MARKET).finish()
    assert list(table.result().seats["objective_points"][:3]) == [points, points, 0]


@pytest.mark.parametrize(("money", "points"), [(0, 0), (4, 0), (5, 1), (29, 5)])
def test_each_full_5_dollars_scores_1(money, points):
    table = Table()
    table.me.money = money
    assert score(table) == 10 + 1 + points


def test_the_result_breaks_a_score_down_by_source():
    table = Table(goals=["merchandise_short"]).give("balloons", "troodon").breed("allosaurus", 2)
    row = table.park(patrons=7, threat=2).result().seats[0]
    assert (row.start_points, row.visitor_points, row.eaten_points) == (10, 3, -2)
    assert (row.exhibit_points, row.empty_exhibit_points, row.attraction_points) == (15, -10, 4)
    assert (row.objective_points, row.money_points, row.score) == (6, 4, 30)


def test_the_highest_score_wins():
    assert shares((10, 4), (11, 0), (-5, 4)) == [0, 1, 0]


def test_the_highest_score_wins_even_below_0():
    assert shares((-9, 0), (-7, 0)) == [0, 1]


def test_most_money_breaks_a_tie():
    assert shares((12, 1), (11, 5), (12, 4)) == [0, 1, 0]


def test_ruling_a_tie_in_score_and_money_shares_the_win():
    assert shares((12, 3), (12, 2), (12, 3), (9, 3)) == [0.5, 0, 0.5, 0]
