"""Studies whose players have several networks, from the games to the report."""

import json

import polars as pl
import pytest

import balance
from balance.runs.engine.jobs import to_frames
from balance.runs.engine.trials import TrialEngine
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.trials import trial_sums
from balance_reports.sections.networks import TRAIN_LONGER
from tests.kit.games import table
from tests.kit.training import finished, player_of, self_play

# A seat takes one of two cards, and a die is rolled. What the cards are worth depends on the seat, so that
# players can be taught a habit. It shows only after a last, idle choice, so they cannot tell it by trying.
GAME = """\
from balance.kit.game import *
from typing import NamedTuple
PLAYERS = 2
HANDICAP = "start"
class Card:
    points: int
class Settings:
    start: PerSeat = 0
    sign: PerSeat = 1
    cards: Table[Card]
class Game(Position):
    points: Players[int]
    cards: Players[int]
    turns: int
class Move(NamedTuple):
    card: Card
    idle: int
def list_moves(game, pack):
    for card in range(len(pack.cards)):
        yield Move(card, 0) if game.turns < 2 else Move(NONE, card)
def make_move(game, pack, move):
    if game.turns < 2:
        game.cards[game.seat] = move.card
    else:
        for seat in range(2):
            game.points[seat] = pack.sign[seat] * pack.cards[game.cards[seat]].points + game.roll(6)
    game.turns += 1
    game.next_seat()
def is_over(game, pack):
    return game.turns == 3
def score(game, pack, seat):
    return pack.start[seat] + game.points[seat]
@takes(Card)
def taken(game, pack, move):
    return move.card
"""
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A symmetric game. Three networks play its second seat badly, and one its first."""
    folder = tmp_path_factory.mktemp("habits")
    (folder / "cards.csv").write_text("id,name,points\nant,Ant,0\nbee,Bee,1\ncat,Cat,2\n")
    (folder / "habits.py").write_text(GAME)
    scenario, networks = table(folder / "habits.py"), []
    for signs in ("[-1,1]", "[1,-1]"):
        networks += finished(self_play(scenario.replace(changes=[f"sign={signs}"]), 100_000))
    (folder / "four.npz").write_bytes(player_of(scenario, networks[0], *[networks[1]] * 3).network_file)
    (folder / "first.npz").write_bytes(player_of(scenario, networks[0]).network_file)
    return folder / "habits.py"


@pytest.fixture
def options(game, tmp_path):
    return {
        "game": game,
        "strategy": str(game.with_name("four.npz")),
        "seed": 1,
        "threads": 1,
        "out": tmp_path,
    }


def test_habits_are_not_taken_for_an_unfair_seat(options):
    result = balance.simulate(games=8000, **options)
    summary, first = result.summary, result.summary["seats"][0]["win_share"]
    assert first["low"] < 0.5 and first["value"] > 0.55
    assert (summary["verdict"], summary["games_needed"]) == ("undecided", None)
    assert summary["advice"] == TRAIN_LONGER.sentence
    text = (result.folder / "report.html").read_text("utf-8")
    assert "disagree on the wins of seat" in text and "4 networks" in text
    seats = result.rows("seats").lazy().filter(pl.col("seat") == 1).collect()
    by_network = seats.group_by(pl.col("game") % 4).agg(pl.len(), pl.sum("win_share")).sort("game")
    stored = json.loads((result.folder / "evidence.json").read_bytes())["samples"]["wins"]["1"]["win"]
    assert stored["by_network"] == [list(row[1:]) for row in by_network.rows()]
    assert [total / count > 0.5 for count, total in stored["by_network"]] == [False, True, True, True]


def test_one_network_still_decides_nothing(game, options):
    result = balance.simulate(games=2000, **options | {"strategy": str(game.with_name("first.npz"))})
    assert result.summary["answer"].startswith("One trained network cannot tell")
    assert b"network" not in (result.folder / "evidence.json").read_bytes()


def test_a_precision_that_games_cannot_reach_stops_early(options, capsys):
    result = balance.simulate(precision=2, games=100_000, **options)
    assert result.summary["games"] < 10_000
    assert "train them for longer" in capsys.readouterr().err


def test_a_paired_change_counts_the_habits(options):
    summary = balance.compare(with_=["cards.cat.points=0"], games=4000, **options).summary
    change = summary["changes"][0]["seats"][0]["win_share_change"]
    assert change["value"] < -0.03 and change["high"] > 0
    assert any("disagree on what" in finding for finding in summary["findings"])


def test_fairness_advises_no_fix_for_a_habit(options):
    summary = balance.fairness(games=2000, **options).summary
    assert (summary["setups"][0]["verdict"], summary["setups"][0]["advised"]) == ("undecided", None)
    assert summary["advice"] == TRAIN_LONGER.sentence


def test_rebalance_edits_nothing_for_a_habit(options):
    summary = balance.rebalance(goal="seats", vary="cards.*.points", games=2000, **options).summary
    assert not summary["ready_to_print"]
    assert any("disagree on the edge of seat" in finding for finding in summary["findings"])


def test_a_match_is_split_by_network(options):
    strategy = options.pop("strategy")
    result = balance.tournament(strategy, "random", games=400, **options)
    assert b'"by_network":[[' in (result.folder / "evidence.json").read_bytes()


def test_each_network_has_the_trials_and_offers_of_its_own_games(game):
    def sums(file, first_game, games):
        scenario = table(game).played_by(str(game.with_name(file)))
        tables = TrialEngine(scenario, ["ant", "bee", "cat"], lambda *_: None).trials(1, first_game, games)
        return trial_sums(Rows(to_frames(tables, tables), games, networks=scenario.networks))

    whole = sums("four.npz", 3, 2).merge(sums("four.npz", 5, 9))
    assert [own.games for own in whole.by_network] == [3, 3, 2, 3]
    alone = sums("first.npz", 4, 1).merge(sums("first.npz", 8, 1)).merge(sums("first.npz", 12, 1))
    assert whole.by_network[0] == alone


def test_a_card_that_is_strong_for_every_network_is_still_found(options):
    summary = balance.components(set=["cards.cat.points=9"], games=4000, **options).summary
    assert {row["id"]: row["tier"] for row in summary["components"]}["cat"] == "too good"
    assert "one trained network" not in " ".join(summary["findings"]).lower()
