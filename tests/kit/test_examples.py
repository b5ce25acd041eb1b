"""Each example, against a truth from outside."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import hypergeom

import balance
from balance.runs.engine.games import Engine
from tests.kit.games import CONNECT_FOUR, HARBOUR, PIG, QUICK_SEARCH, play, table, with_players
from tests.kit.training import share_among

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

# 300,000 games of OpenSpiel's `connect_four` between its uniform random bots.
OPEN_SPIEL_GAMES = 300_000
OPEN_SPIEL_OUTCOMES = 166_082, 728, 133_190  # won by the first player, drawn, and won by the second
OPEN_SPIEL_LENGTHS = (
    29_801,
    53_030,
    75_057,
    68_066,
    45_351,
    21_176,
    7_519,
)  # from 7, 12, 17, 22, 27, 32 and 37 moves on
# These tallies are of OpenSpiel's games of the same names, between random players. A length counts only the
# choices with more than one option. A tally is the lower edges of its bins, and then their counts.
OPEN_SPIEL_TALLIES = {
    "kuhn_poker": {
        "length": ((2, 3), (150020, 49980)),
        "first score": ((-2, -1, 1, 2), (37656, 50220, 74962, 37162)),
    },
    "goofspiel": {
        "length": ((0, 24, 25), (0, 100000, 0)),
        "first share": ((0, 0.5, 1), (49462, 1450, 49088)),
        "first score": (
            (0, 25, 30, 35, 40, 45, 50, 55, 60),
            (4349, 7038, 12381, 17153, 18788, 16696, 12255, 6953, 4387),
        ),
    },
    "oh_hell": {
        "length": ((2, 3, 5, 10, 20, 30, 40, 46), (2697, 1337, 8378, 14042, 12393, 12055, 7222, 1876)),
        "first score": ((0, 1, 2, 4, 6, 10, 11, 13), (6387, 8106, 16355, 11935, 8053, 2756, 3653, 2755)),
        "best score": ((0, 3, 5, 7, 10, 11, 13, 16), (4824, 9974, 12612, 10965, 4047, 9701, 5982, 1895)),
    },
}


def assert_near(shares, truth, games):
    truth = np.asarray(truth)
    assert (np.abs(shares - truth) < 4 * np.sqrt(truth * (1 - truth) / games)).all()


def test_pig_between_two_who_hold_at_20_goes_as_the_exact_solution_says():
    games = 400_000
    assert_near(play(PIG, games, strategy="hold_at_20")["seats"]["win_share"][:, 0].mean(), 0.5347, games)


def test_a_trained_network_beats_holding_at_20_in_pig(tmp_path):
    result = balance.train(game=PIG, games=60_000, seed=1, out=tmp_path / "run", quiet=True)
    assert result.summary["verdict"] == "stronger"
    seats = [result.folder / "trained.npz", "hold_at_20"]
    wins = [
        play(PIG, 10_000, strategy=seats[::step])["seats"]["win_share"][:, seat].mean()
        for seat, step in ((0, 1), (1, -1))
    ]
    assert 0.51 < np.mean(wins) < 0.5549 + 0.01  # The best possible reply wins 55.49%.


def test_random_connect_four_goes_as_it_does_in_open_spiel():
    results = play(CONNECT_FOUR, OPEN_SPIEL_GAMES)
    outcomes = [(results["seats"]["win_share"][:, 0] == share).mean() for share in (1, 0.5, 0)]
    lengths = np.histogram(results["moves"], [7, 12, 17, 22, 27, 32, 37, 43])[0] / len(results)
    for ours, theirs in ((outcomes, OPEN_SPIEL_OUTCOMES), (lengths, OPEN_SPIEL_LENGTHS)):
        assert_near(ours, np.divide(theirs, OPEN_SPIEL_GAMES), OPEN_SPIEL_GAMES / 2)


@pytest.mark.parametrize("name", OPEN_SPIEL_TALLIES)
def test_a_random_card_game_goes_as_it_does_in_open_spiel(name):
    results = play(PIG.parent / name / f"{name}.py", OPEN_SPIEL_GAMES)
    values = {
        "length": results["decisions"],
        "first share": results["seats"]["win_share"][:, 0],
        "first score": results["scores"][:, 0],
        "best score": results["scores"].max(axis=1),
    }
    for figure, (edges, counts) in OPEN_SPIEL_TALLIES[name].items():
        ours, theirs = (
            np.histogram(values[figure], [*edges, 999])[0] / len(results),
            np.divide(counts, sum(counts)),
        )
        error = np.sqrt(theirs * (1 - theirs) * (1 / sum(counts) + 1 / len(results)))
        assert (np.abs(ours - theirs) <= 4 * error).all(), figure


def test_the_first_random_move_of_harbour_is_as_the_hypergeometric_law_says():
    """Seat 1 picks evenly among work and each card that it can afford, of the six in its hand and on show."""
    scenario, games = table(HARBOUR, changes=["rounds=1"]), 200_000
    deck = scenario.pack.deck("cards")
    affordable = [card for card in deck if card.cost <= 4]
    builds = hypergeom(len(deck), len(affordable), 6).expect(lambda count: count / (count + 1))
    truth = builds * np.mean([card.income for card in affordable])
    assert_near(Engine(scenario).play(1, 1, games)["figures"][:, 0].mean(), truth, games)


@pytest.mark.parametrize("game", [PIG, CONNECT_FOUR])
def test_with_no_code_a_search_beats_chance_and_more_search_beats_less(game, tmp_path):
    def wins(strategy, rival, games):
        first = play(game, games, strategy=[strategy, rival])["seats"]["win_share"][:, 0]
        return (
            first.mean() + play(game, games, strategy=[rival, strategy])["seats"]["win_share"][:, 1].mean()
        ) / 2

    (lapsing := tmp_path / "lapsing.toml").write_text('base = "search"\nrollouts = 40\nlapses = 0.33')
    assert wins(QUICK_SEARCH, "random", 60) > 0.85
    assert wins(QUICK_SEARCH, str(lapsing), 100) > 0.55
    assert game == PIG or wins("search", QUICK_SEARCH, 40) > 0.65


def test_with_no_code_the_default_beats_a_novice_who_beats_chance():
    pig = with_players(table(PIG, "balanced,novice"), seconds=4)
    default, novice = pig.seats
    assert share_among(pig, default, novice, 2000) > 0.55
    assert share_among(pig, novice, pig.strategy("random"), 500) > 0.75


def test_the_tutorial_turns_a_new_game_into_harbour(cli):
    assert cli("game", "new", "harbour").code == 0
    code = Path("harbour/harbour.py").read_text("utf-8")
    tutorial = (Path(__file__).parents[2] / "docs/first-game.md").read_text("utf-8")
    for hunk in "\n".join(re.findall(r"(?s)```diff\n(.*?)```", tutorial)).split("\n\n"):
        old, new = (
            "".join(line[1:] + "\n" for line in hunk.splitlines() if line[0] != gone) for gone in "+-"
        )
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    (strategy,) = re.findall(r"(?s)```python\n(.*?)```", tutorial)
    assert code.partition("\n")[2] + "\n\n" + strategy == HARBOUR.read_text("utf-8").partition("\n")[2]


def test_components_finds_the_overpriced_card_of_harbour_and_its_price_mends_it(cli):
    def study(*more):
        found = cli("components", "--game", HARBOUR, "--games", "40k", "--seed", 1, "--json", *more).json
        return found, next(each for each in found["components"] if each["id"] == "lighthouse")

    found, before = study("--price", "lighthouse")
    assert (found["components"][-1], before["tier"]) == (before, "never worth taking")
    price = round(found["prices"][0]["break_even"]["value"])
    assert study("--set", f"cards.lighthouse.cost={price}")[1]["tier"] == "sound"
