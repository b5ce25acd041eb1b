"""The check of trained players, on games whose answers `climbs.py` gives."""

from contextlib import closing
from dataclasses import replace

import pytest

import balance
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.players_check import PlayersTrial, check_players, sound_networks
from balance.runs.self_play import SelfPlay
from balance_reports.evidence.checks import CHALLENGER, PlayersCheck, Rival
from balance_reports.stats.estimates import Estimate
from tests.kit.climbs import write_climb
from tests.kit.games import table
from tests.studies import EXAMPLES

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]


def ignore(*_):
    pass


@pytest.fixture(scope="module")
def executor():
    with closing(ThreadExecutor(2, ignore)) as executor:
        yield executor


def untaught(scenario, executor):
    """Networks that choose evenly among their moves."""
    *_, networks = SelfPlay(scenario, 0.001, seed=1).run(executor, ignore)
    return tuple(net._replace(weights=net.weights._replace(moves=0 * net.weights.moves)) for net in networks)


def near(estimate, truth):
    return abs(estimate.value - truth) <= 2 * estimate.half_width < max(0.12, abs(truth) / 2)


# One card in five is the rocket, so an untaught seat has 0.8 pips and a keen one 4.
@pytest.mark.parametrize(
    ("kind", "players", "level", "gain"),
    [("teams", 4, 0.5, 0.32), ("co_op", 2, 0.38, 0.32), ("lowest", 1, 29.7, 3.2), ("lowest", 2, 0.5, 0.16)],
)
def test_a_strategy_and_a_challenger_take_what_untaught_players_leave(
    tmp_path, executor, kind, players, level, gain
):
    scenario = table(write_climb(tmp_path, kind), players=players)
    check, _ = PlayersTrial(scenario, untaught(scenario, executor), 1.5, seed=1).play(executor, ignore)
    gains = {rival.name: rival.gain for rival in check.rivals}
    assert near(check.level, level)
    assert near(gains["keen"], gain) and near(gains["a challenger"], gain)
    assert gains["balanced"].value < 0
    assert check.verdict == "beaten"
    assert check.stronger in ("keen", "expert")


def test_with_dealt_sides_a_rival_is_set_against_the_players_own_wins(tmp_path, executor):
    scenario = table(write_climb(tmp_path, "traitor"), players=4)
    check, _ = PlayersTrial(scenario, untaught(scenario, executor), 1.5, seed=1).play(executor, ignore)
    assert near(check.level, 0.62) and near(check.rivals[0].gain, 0.08)


def test_beaten_players_train_on_until_nothing_is_left_to_take(tmp_path, executor):
    scenario = table(write_climb(tmp_path, "teams"))
    training, weak = SelfPlay(scenario, 1.5, seed=1), untaught(scenario, executor)
    same, first = check_players(replace(training, seconds=0.5), weak, executor, ignore, may_train_on=False)
    assert (same is weak, first.verdict, first.has_trained_on) == (True, "beaten", False)
    _, check = check_players(training, weak, executor, ignore)
    assert (check.verdict, check.has_trained_on, check.stronger) == ("unbeaten", True, "")


@pytest.mark.parametrize(("kind", "players"), [("teams", 4), ("co_op", 2), ("lowest", 1)])
def test_only_a_network_that_is_far_behind_the_others_is_dropped(tmp_path, executor, kind, players):
    scenario = table(write_climb(tmp_path, kind), players=players)
    *_, good = SelfPlay(scenario, 0.4, seed=1, count=3).run(executor, ignore)
    training, weak = SelfPlay(scenario, 5, seed=1), untaught(scenario, executor)

    def kept(*networks):
        sound = sound_networks(training, networks, executor, ignore)
        return [any(network is other for other in sound) for network in networks]

    assert kept(good[0], weak[0], *good[1:]) == [True, False, True, True]
    assert kept(*weak[:2], *good[:2]) == [False, False, True, True]
    assert kept(*weak) == [True] * 4
    assert kept(good[0], weak[0]) == [True, True]


@pytest.mark.parametrize(("from_sharp", "from_mixed", "sharpness"), [(0.2, 0.3, 4), (0.3, 0.2, 1)])
def test_players_who_stay_beaten_mix_their_moves_only_if_less_is_then_taken(
    tmp_path, executor, monkeypatch, from_sharp, from_mixed, sharpness
):
    def play(trial, *_):
        taken = from_mixed if trial.networks[0].traits["sharpness"] == 1 else from_sharp
        gain = Estimate(taken, taken - 0.01, taken + 0.01, "share_change")
        rival = Rival(name=CHALLENGER, result=gain.shifted(0.5, "share"), gain=gain)
        level = Estimate(0.5, 0.5, 0.5, "share")
        check = PlayersCheck(players=2, contest=scenario.contest, level=level, margin=0.08, rivals=[rival])
        return check, {CHALLENGER: scenario.strategy("keen")}

    scenario = table(write_climb(tmp_path, "lowest"), players=2)
    monkeypatch.setattr(PlayersTrial, "play", play)
    weak = untaught(scenario, executor)[:2]
    networks, check = check_players(SelfPlay(scenario, 0.01, seed=1), weak, executor, ignore)
    assert [network.traits["sharpness"] for network in networks] == [sharpness] * 2
    assert (check.rivals[0].gain.value, check.has_trained_on) == (0.2, True)


def test_a_game_for_stakes_is_judged_by_what_is_won(executor):
    scenario = table(EXAMPLES / "games/kuhn_poker/kuhn_poker.py")
    check, _ = PlayersTrial(scenario, untaught(scenario, executor), 1.5, seed=1).play(executor, ignore)
    assert (check.is_by_score, check.level.value, check.verdict) == (True, 0, "beaten")
    assert near(check.rivals[-1].gain, 11 / 24)  # This is what the best reply takes from random play.


def test_a_study_of_a_file_of_networks_says_how_good_they_are(tmp_path, executor):
    path = write_climb(tmp_path, "teams")
    scenario, file = table(path), tmp_path / "weak.npz"
    file.write_bytes(SelfPlay(scenario, 1, 1).player(untaught(scenario, executor)).network_file)
    found = balance.simulate(game=path, strategy=file, games=200, seed=1, out=tmp_path / "run", quiet=True)
    check = found.summary["players_check"]
    assert (check["verdict"], check["level"], check["seated"]) == ("beaten", 0.5, None)
    assert check["challenger_win_share"]["low"] > 0.5
    assert found.summary["findings"][0].startswith(
        "Warning: the computer players are not the best that was found. "
        "As one side against 'weak', where 50% is level, 'keen' wins"
    )
