import pytest

from balance_strategies.dinosaur_island.balanced.weights import Weights
from balance_strategies.weights import meanings
from tests.playing import play, scenario


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize(("rival", "least"), [("random", 0.99), ("greedy", 0.8)])
def test_balanced_beats_two_weak_rivals_from_any_seat(rival, least, seat):
    seats = ["balanced" if each == seat else rival for each in range(3)]
    assert play(600, strategy=seats, objectives="long")["seats"]["win_share"][:, seat].mean() >= least


def test_greedy_beats_random():
    assert play(600, strategy="random,random,greedy")["seats"]["win_share"][:, 2].mean() > 0.8


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("length", ["short", "medium", "long"])
def test_balanced_players_finish_their_games_and_fill_their_exhibits(players, length):
    games = play(4000, players=players, objectives=length)
    assert games["reached_limit"].mean() < 0.005
    assert (games["seats"]["empty_exhibits"][:, :players] > 0).mean() < 0.03


def test_balanced_judges_a_card_by_its_data():
    def built(*changes):
        return play(300, changes=changes)["seats"]["attraction_points"].sum()

    assert built("attractions.teacup_ride.points=40") > built() + 40 * 60


def test_the_shipped_weights_lie_in_their_ranges_and_have_units():
    weights = scenario().seats[0].weights
    assert Weights.model_validate(weights).model_dump() == weights
    assert all(each.unit and each.text for each in meanings(Weights).values())
