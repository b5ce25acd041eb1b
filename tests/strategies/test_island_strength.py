import re

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance.scenarios.registry import game_named, registered_games
from balance_strategies.core.weights import meanings
from balance_strategies.dinosaur_island.balanced.weights import Weights
from tests.playing import play, scenario

pytestmark = pytest.mark.slow

# Against two `balanced`, as docs/strategies.md gives them.
STYLE_SHARES = {
    "herbivores": 0.198,
    "carnivores": 0.280,
    "attractions": 0.267,
    "workforce": 0.279,
    "objective_rush": 0.213,
    "reckless": 0.230,
    "safe": 0.247,
}
LUCK = 0.02  # three standard errors of 4,500 games
LEANING = re.compile(
    r"^(and|or|but|also|of|its?|the same)\b"
    r"|\b(those|these|such|them|likewise|ditto)\b"
    r"|\b(of|to|against|below|above|beyond|than|with|for) (that|this(?! round))\b",
    re.IGNORECASE,
)


def share_against_balanced(name, seeds, **weights):
    """Each seed is played from every seat, so `balanced` itself wins a third."""
    table = scenario(objectives="long")
    player, shares = table.strategy(name).with_weights(weights), []
    for seat in range(3):
        seats = list(table.seats)
        seats[seat] = player
        shares.append(Engine(table.seated(seats)).play(1, 1, seeds)["seats"]["win_share"][:, seat])
    return np.mean(shares)


def test_untuned_weights_clearly_lose_to_balanced():
    midpoints = {name: (each.low + each.high) / 2 for name, each in meanings(Weights).items() if each.tuned}
    assert share_against_balanced("balanced", 500, **midpoints) < 0.05


def test_novice_clearly_loses_to_balanced_but_wins_some_registered_games():
    assert 0.06 < share_against_balanced("novice", 1000) < 0.11


@pytest.mark.parametrize("style", scenario().game.roster.styles)
def test_a_style_keeps_its_share_against_balanced(style):
    assert share_against_balanced(style, 1500) > STYLE_SHARES[style] - LUCK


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


@pytest.mark.parametrize("game", registered_games())
def test_no_description_of_a_weight_leans_on_its_neighbour(game):
    """Reports show a few weights, in any order."""
    texts = [each.text for each in meanings(game_named(game).roster.weights).values()]
    assert [text for text in texts if LEANING.search(text)] == []


@pytest.mark.parametrize(
    ("game", "players"), [("dinosaur-island", 1), ("dinosaur-island", 3), ("rhino-hero", 3)]
)
def test_no_description_of_a_weight_is_belied_by_its_shipped_value(game, players):
    roster = game_named(game).roster
    values = roster.for_players(players).strategy("balanced").weights
    for name, meaning in meanings(roster.weights).items():
        if values[name] < 0:
            assert "below 0" in meaning.text, name
        if values[name] > 1:
            assert "share" not in meaning.unit, name
            assert "part of" not in meaning.text, name
