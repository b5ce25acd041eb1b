"""`train` and `compare --retune` for a user's game."""

import shlex
from contextlib import closing
from functools import partial

import numpy as np
import pytest

import balance
from balance.runs import self_play
from balance.runs.commands import command_again
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.games import Engine
from balance.runs.self_play import SelfPlay
from balance.runs.store.folder import RunFolder
from balance_strategies.network.files import values_moves
from balance_strategies.network.layers import Matrices, Network
from balance_strategies.training.averaging import averaged
from balance_strategies.training.recipe import Recipe
from tests.formats.test_networks import FORMAT_1, VILLAGE
from tests.kit.climbs import write_climb
from tests.kit.games import table
from tests.studies import EXAMPLES, outcome, writes

pytestmark = pytest.mark.usefixtures("undrawn", "cli")
slow = pytest.mark.slow
QUIET = {"seed": 1, "quiet": True}


@pytest.fixture
def teams(tmp_path):
    return write_climb(tmp_path, "teams")


def file_of(result):
    return (result.folder / "trained.npz").read_bytes()


def learned(game):
    run = balance.simulate(game=game, strategy="learned", games=10, **QUIET).folder
    return RunFolder.open(run).scenario().seats[0].network_file


def test_replicas_are_averaged_by_the_names_of_their_inputs():
    def replica(inputs, first, sees_seat):
        rows, dense = np.array(first, np.int16)[:, None], np.full((1, 1), first[0], np.int16)
        weights = Matrices(rows, dense, dense, dense, rows[:-1], dense)
        return Network(inputs, inputs, weights, {"sees_seat": sees_seat, "spread": first[0]})

    mean = averaged([replica(("a", "b"), [2, 4, 10], 0), replica(("c", "a"), [8, 6, 20], 1)])
    assert (mean.inputs, mean.move_inputs) == (("a", "b", "c"),) * 2
    assert (mean.weights.first.ravel().tolist(), mean.weights.hidden.item()) == ([4, 2, 4, 15], 5)
    assert mean.weights.moves.ravel().tolist() == [4, 2, 4]
    assert mean.traits == {"sees_seat": 1, "spread": 5}


def test_a_longer_training_has_more_replicas_and_more_rounds(teams):
    trainings = [SelfPlay(table(teams), seconds, 1) for seconds in (20, 130, 3600)]
    assert [(training.replicas, training.rounds) for training in trainings] == [(1, 5), (2, 16), (10, 90)]


@slow
def test_averaged_replicas_learn_to_take_the_rocket(teams, monkeypatch):
    scenario = table(teams)
    recipe = Recipe(lesson_seconds=self_play.seconds_to_train_on(scenario, 12_000))
    monkeypatch.setattr(self_play, "_ROUNDS_PER_REPLICA", 1)
    training = SelfPlay(scenario, self_play.seconds_to_train_on(scenario, 120_000), 1, count=1, recipe=recipe)
    with closing(ThreadExecutor(2, lambda: None)) as executor:
        *_, networks = training.run(executor, lambda *_: None)
    seats = [training.player(networks), scenario.strategy("balanced")] * 2
    wins = Engine(scenario.seated(seats)).play(1, 1, 4000)["seats"]["win_share"][:, 0].mean()
    assert (training.replicas, wins) == (3, pytest.approx(0.9, abs=0.03))


@slow
def test_replicas_resume_to_the_same_networks_on_any_threads(teams, tmp_path, monkeypatch):
    recipe = Recipe(lesson_seconds=self_play.seconds_to_train_on(table(teams), 1000))
    monkeypatch.setattr("balance.studies.shared.training.SelfPlay", partial(SelfPlay, recipe=recipe))
    monkeypatch.setattr(self_play, "_ROUNDS_PER_REPLICA", 1)
    options = {"game": teams, "games": 40_000, **QUIET}
    whole = balance.train(**options, threads=1, out=tmp_path / "whole")
    with writes(stop_after=2), pytest.raises(KeyboardInterrupt):
        balance.train(**options, threads=2, out=tmp_path / "stopped")
    resumed = balance.resume(tmp_path / "stopped", threads=3, quiet=True)
    assert (file_of(resumed), outcome(resumed)) == (file_of(whole), outcome(whole))
    assert resumed.summary["timing"]["games_played"] < whole.summary["timing"]["games_played"] - 10_000


@slow
def test_a_stronger_result_becomes_the_kept_players(teams, player_cache, cli, tmp_path):
    short = balance.train(game=teams, games=40, **QUIET)
    assert not short.summary["kept"]  # A study would train for longer than that.
    weak = balance.simulate(game=teams, strategy="learned", games=10, **QUIET)
    assert RunFolder.open(weak.folder).scenario().seats[0].network_file != file_of(short)
    longer = balance.train(game=teams, games=60_000, **QUIET)
    assert longer.summary["answer"] == "The trained player is stronger than learned."
    assert (longer.summary["kept"], longer.summary["players_check"]["level"]) == (True, 0.5)
    assert learned(teams) == file_of(longer)
    for options in ({"afresh": True}, {"strategy": short.folder / "trained.npz"}):
        assert not balance.train(game=teams, games=40, **options, **QUIET).summary["kept"]
    assert learned(teams) == file_of(longer)
    for result in (short, longer):
        command = shlex.split(command_again(RunFolder.open(result.folder)))[1:]
        assert cli(*command, "--out", tmp_path / f"again-{result.folder.name}").code == 0
        assert (tmp_path / f"again-{result.folder.name}/trained.npz").read_bytes() == file_of(result)


@slow
def test_a_game_for_stakes_is_judged_by_its_scores():
    found = balance.train(game=EXAMPLES / "games/kuhn_poker/kuhn_poker.py", games=20_000, **QUIET).summary
    assert found["gain"]["value"] == pytest.approx(found["score"]["value"] - found["start_score"]["value"])
    assert 0 < found["win_share"]["value"] < 1
    assert found["players_check"]["challenger_win_share"] is None


@slow
def test_retuning_trains_a_file_of_networks_for_each_side(teams):
    file = balance.train(game=teams, games=20_000, **QUIET).folder / "trained.npz"
    options = {"with_": "cards.rocket.lift=1;cards.twig.lift=9", "games": 2000, "tune_games": 300_000}
    (change,) = balance.compare(game=teams, strategy=file, retune=True, **options, **QUIET).summary["changes"]
    assert "retrained" in change and not change.get("retuned")
    assert change["retraining_gains"]["high"] > 0


def test_afresh_is_refused_where_it_would_mean_nothing(cli):
    refusal = cli("train", "--game", "rhino-hero", "--afresh")
    assert (refusal.code, "--afresh is for a game of your own" in refusal.err) == (2, True)


@slow
def test_a_file_of_format_1_is_only_what_new_networks_are_measured_against():
    options = {"game": VILLAGE, "strategy": FORMAT_1, "players": 2, **QUIET}
    result = balance.train(**options, games=400)
    assert result.summary["answer"].endswith(" format1.")
    assert result.summary["start_win_share"]["value"] == pytest.approx(0.5)
    assert not values_moves(file_of(result))
    found = balance.compare(**options, with_="cards.mill.cost=5", retune=True, tune_games=2000, games=50)
    assert "retrained" in found.summary["changes"][0]
