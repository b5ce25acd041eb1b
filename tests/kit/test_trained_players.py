"""Studies train the players of a user's game, keep them, and adapt them to edits."""

import os
import pickle
import shlex
import shutil

import pytest

import balance
from balance.base.progress import Progress
from balance.runs import trainer
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.games import Engine
from balance.runs.store import players as store
from balance.runs.store.folder import RunFolder
from balance.runs.trainer import Trainer
from balance_sim.core.errors import InputError
from balance_strategies.network.files import read_networks
from tests.conftest import TRAIN_SECONDS
from tests.kit.games import HARBOUR, PIG, table

pytestmark = pytest.mark.usefixtures("undrawn", "cli")
SMALL = {"strategy": "learned", "games": 200, "seed": 1, "quiet": True}
# The right move scores a point six times in ten, and the other twice.
ONE_CHOICE = """
PLAYERS = 1
class Settings:
    right: int = 0
    cards: Table[Card]
def make_move(game, pack, move):
    game.points[0] = game.roll(10) <= (6 if move == pack.right else 2)
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 1
"""


@pytest.fixture
def trainings(monkeypatch):
    """Every training that is done, in order."""
    done, real = [], trainer._trained
    monkeypatch.setattr(trainer, "_trained", lambda *given: done.append(given[0]) or real(*given))
    return done


def networks(result):
    folder = RunFolder.open(result.folder)
    return {stored.name: folder.scenario_of(stored).seats[0].network for stored in folder.manifest.scenarios}


def networks_of(result):
    scenario = RunFolder.open(result.folder).scenario()
    return read_networks(scenario.seats[0].network_file, scenario.game.name)


def figures(result):
    return {key: value for key, value in result.summary.items() if key != "timing"}


def test_the_first_study_trains_and_the_next_finds_the_players(player_cache, trainings):
    first, second = (balance.simulate(game=PIG, **SMALL) for _ in range(2))
    assert [(training.start, training.total_seconds) for training in trainings] == [((), TRAIN_SECONDS)]
    assert figures(first) == figures(second)
    assert first.summary["games"] == 200
    assert len(networks_of(first)) == 4


def test_training_depends_on_neither_the_seed_nor_the_threads():
    one, other = (balance.simulate(game=PIG, **SMALL | {"seed": n, "threads": n}) for n in (1, 2))
    assert networks(one) == networks(other)


def test_an_edit_adapts_the_players_and_a_comment_does_not(player_cache, trainings, game_file):
    first = balance.simulate(game=game_file(), **SMALL)
    assert networks(balance.simulate(game=game_file("# A note.\n"), **SMALL)) == networks(first)
    balance.simulate(game=game_file(), set="goal=8", **SMALL)
    balance.simulate(game=game_file("def is_over(game, pack):\n    return max(game.points) > 6\n"), **SMALL)
    assert [len(training.start) for training in trainings] == [0, 4, 4]
    assert trainings[1].seconds == trainings[2].seconds < trainings[0].seconds / 3


def test_another_game_of_the_same_name_starts_from_nothing(player_cache, trainings, game_file):
    path = game_file()
    balance.simulate(game=path, **SMALL)
    shutil.copy(PIG, path)
    balance.simulate(game=path, **SMALL)
    assert [training.start for training in trainings] == [(), ()]


def test_another_length_of_training_has_its_own_players(player_cache, trainings):
    for seconds in (0.1, 0.3, 0.1):
        balance.simulate(game=PIG, train_seconds=seconds, **SMALL)
    assert [(training.start, training.total_seconds) for training in trainings] == [((), 0.1), ((), 0.3)]


@pytest.mark.parametrize("suffix", ["json", "npz"])
def test_damaged_players_are_trained_again(player_cache, trainings, suffix):
    first = balance.simulate(game=PIG, **SMALL)
    (path,) = player_cache.glob(f"*/*.{suffix}")
    path.write_bytes(path.read_bytes()[:50])
    assert networks(balance.simulate(game=PIG, **SMALL)) == networks(first)
    balance.simulate(game=PIG, **SMALL)
    assert len(trainings) == 2


def test_a_study_needs_no_cache(player_cache):
    player_cache.write_text("A file is in the way.")
    assert balance.simulate(game=PIG, **SMALL).summary["games"] == 200


def test_the_cache_drops_the_oldest(player_cache, monkeypatch):
    monkeypatch.setattr(store, "_MAX_CACHED", 2)
    cache, keys = store.PlayerCache(player_cache), [digit * 16 for digit in "123"]
    for age, key in enumerate(keys):
        cache.write(key, store.Players(key.encode()))
        os.utime(player_cache / "networks" / f"{key}.json", (age, age))
    assert [cache.read(key) for key in keys] == [None, *(store.Players(key.encode()) for key in keys[1:])]
    assert len(list(player_cache.glob("*/*"))) == 4


def test_a_dry_run_counts_the_training_and_does_none(player_cache, trainings):
    def plan(**options):
        return balance.simulate(game=PIG, dry_run=True, threads=1, **SMALL | options).summary

    assert plan(train_seconds=600)["plan"]["seconds"] >= 600
    assert "trains the players" in plan()["findings"][3]
    assert not trainings
    balance.simulate(game=PIG, **SMALL)
    assert "the players that" not in (text := " ".join(plan()["findings"])) and "trains" not in text
    assert "adapts the players" in plan(set="goal=50")["findings"][3]


def test_bad_input_trains_nothing(trainings, tmp_path):
    (tmp_path / "file").touch()
    other = balance.simulate(game=PIG, **SMALL | {"strategy": "random"}).folder
    for options, message in [
        ({"game": PIG, "out": "file"}, "is a file"),
        ({"game": PIG, "train_seconds": 0}, "--train-seconds"),
        ({"game": PIG, "networks_of": other}, "trained no players"),
        ({"game": "rhino-hero", "train_seconds": 5}, "comes with its network"),
    ]:
        with pytest.raises(InputError, match=message):
            balance.simulate(**SMALL | options)
    assert not trainings


def test_a_run_resumes_repeats_and_replays_by_its_own_networks(trainings, cli, read_report):
    first = balance.simulate(game=PIG, out="first", **SMALL)
    (command,) = (line for line in read_report(first.folder).splitlines() if "--networks-of" in line)
    again = cli(*shlex.split(command)[1:], "--json").json
    assert again["findings"] == first.summary["findings"]
    assert networks(balance.resume("first", games=400, quiet=True)) == networks(first)
    assert "Seats: learned, learned" in balance.replay("first", 399).text
    assert len(trainings) == 1


def test_each_side_of_a_comparison_is_adapted_alike(trainings):
    result = balance.compare(game=PIG, with_=["goal=30", "goal=100"], **SMALL)
    base, *sides = trainings
    assert [side.scenario.pack.settings.goal for side in sides] == [100, 30]
    assert len({(side.seconds, side.seed, side.player(side.start).network) for side in sides}) == 1
    assert not base.start and sides[0].start
    found = networks(result)
    assert found["baseline"] == found["goal=100"] != found["goal=30"]
    assert found["baseline@expert"] == found["baseline"]
    assert "played by" not in " ".join(RunFolder.open(result.folder).differences("goal=30"))


@pytest.mark.slow
def test_players_give_up_a_habit_that_an_edit_has_made_bad(game_file):
    path, run = game_file(ONE_CHOICE), Trainer(8, Progress(quiet=True))
    before, after = (table(path, "learned", changes=[f"right={move}"]) for move in (0, 1))
    for side in before, after.adapted():
        games = Engine(run.with_players(side, ThreadExecutor(2, lambda: None))).play(1, 1, 5000)
        assert games["scores"][:, 0].mean() == pytest.approx(0.6, abs=0.025)


def test_a_further_player_count_adapts_the_players_of_the_first(trainings):
    balance.compare(game=HARBOUR, players=2, with_="players=4", **SMALL)
    first, further = (next(each for each in trainings if each.scenario.players == count) for count in (2, 4))
    assert not first.start and len(further.start) == 4
    assert further.seconds < first.seconds / 3


def test_two_versions_of_the_rules_are_compared_by_players_of_equal_training(
    player_cache, trainings, game_file
):
    before = balance.simulate(game=game_file(), out="before", **SMALL)
    longer = game_file("def is_over(game, pack):\n    return max(game.points) >= 2 * pack.goal\n")
    balance.simulate(game=longer, out="after", **SMALL | {"seed": 2})
    result = balance.compare("before", "after", quiet=True)
    sides = trainings[2:]
    assert [side.scenario.game.source.code == longer.read_text() for side in sides] == [False, True]
    assert {(side.seconds, side.seed, side.player(side.start).network) for side in sides} == {
        (sides[0].seconds, sides[0].seed, sides[0].player(networks_of(before)).network)
    }
    assert result.summary["paired"]
    assert result.summary["changes"][0]["rounds_change"]["value"] > 1
    assert figures(balance.resume(result.folder, quiet=True)) == figures(result)
    assert len(trainings) == 4


def test_jobs_that_travel_as_they_do_to_a_cluster_give_the_same_players(monkeypatch):
    here, submit = balance.simulate(game=PIG, **SMALL), ThreadExecutor._submit
    monkeypatch.setattr(
        ThreadExecutor, "_submit", lambda pool, job: submit(pool, pickle.loads(pickle.dumps(job)))
    )
    sent = balance.simulate(game=PIG, **SMALL)
    assert (networks(sent), figures(sent)) == (networks(here), figures(here))


def test_rebalance_confirms_its_edits_with_both_sides_adapted(trainings, game_file):
    result = balance.rebalance(game=game_file(), goal="rounds=5..6", vary="goal", **SMALL | {"games": 2000})
    found = networks(result)
    assert len({found["before"], found["before@adapted"], found["after@adapted"]}) == len(trainings) == 3
    assert "network" not in result.summary["trust"].partition(".")[0]


def test_another_player_count_adapts_the_players_of_the_first(trainings):
    balance.compare(game=HARBOUR, players=2, with_="players=3", **SMALL)
    assert [(training.scenario.players, len(training.start)) for training in trainings] == [(2, 0), (3, 4)]


def test_a_search_plays_its_candidates_with_the_base_players(trainings):
    found = networks(balance.fairness(game=PIG, set="goal=20", **SMALL | {"games": 2000}))
    searched = {network for name, network in found.items() if "@learned-screening" in name}
    confirmed = [network for name, network in found.items() if name.endswith("@learned-fresh")]
    assert len(searched) == 1
    assert len(set(confirmed) - searched) == len(confirmed) > 1


@pytest.mark.parametrize("study", ["simulate", "fairness", "components", "rebalance", "tournament"])
def test_a_file_with_its_own_default_is_not_trained_for_a_side_check(study):
    plan = getattr(balance, study)(game=HARBOUR, dry_run=True, train_seconds=1e6, games=100, threads=1)
    assert plan.summary["plan"]["seconds"] < 1e5


def test_start_asks_the_kept_players_or_trains_briefly(player_cache, trainings):
    state = balance.start(PIG, strategy="learned", seed=1)
    assert not trainings
    assert state.ask() in state.legal_moves()
    assert trainings[0].total_seconds == pytest.approx(TRAIN_SECONDS / 10)
    rows = balance.simulate(game=PIG, **SMALL).rows("seats").filter(game=1).collect()
    state = balance.start(PIG, strategy="learned", seed=1)
    while not state.is_over:
        state.apply(state.ask())
    assert list(state.scores.values()) == rows["score"].to_list()
    assert [training.start for training in trainings] == [(), ()]


def test_plain_python_plays_by_the_kept_players_or_trains_briefly(player_cache, trainings, game_file):
    options = SMALL | {"game": game_file(), "games": 20}
    assert "may be weak" in balance.simulate(**options, plain_python=True, dry_run=True).findings[3]
    brief, compiled = balance.simulate(**options, plain_python=True), balance.simulate(**options)
    assert networks(brief) != networks(compiled) == networks(balance.simulate(**options, plain_python=True))
    assert [training.total_seconds for training in trainings] == pytest.approx([0.02, TRAIN_SECONDS])


def test_the_default_is_learned_unless_the_file_has_its_own():
    pig, harbour = (table(game, "balanced") for game in (PIG, HARBOUR))
    assert pig.seats[0] == pig.strategy("learned").named("balanced")
    assert pig.strategy("novice").awaits_network and pig.strategy("novice").weights["slip"] > 0
    assert not (harbour.awaits_network or harbour.strategy("novice").awaits_network)


def test_a_weights_file_for_the_default_plays_by_what_it_names(tmp_path):
    for line, kernel in (("slip = 2", "learned"), ("rollouts = 10", "search")):
        (tmp_path / "mine.toml").write_text(line)
        assert table(PIG, "mine.toml").seats[0].kernel == kernel


def test_a_study_seats_a_strategy_that_beats_its_default_players(monkeypatch, checked_players, trainings):
    real = trainer.check_players

    def check_players(*given):
        networks, check = real(*given, may_train_on=False)
        assert check.stronger
        return networks, check

    monkeypatch.setattr(trainer, "check_players", check_players)
    options = {"game": PIG, "games": 200, "seed": 1, "quiet": True, "train_seconds": 0.001}
    result = balance.simulate(**options, out="run")
    stronger = RunFolder.open("run").scenario().seat_names[0]
    assert stronger in ("hold_at_20", "expert") and len(trainings) == 1
    assert "players_check" in result.summary
    assert "players_check" in balance.resume("run", games=300, quiet=True).summary
    asked = balance.simulate(**options, strategy="learned", networks_of="run")
    assert RunFolder.open(asked.folder).scenario().seat_names == ["learned"] * 2
