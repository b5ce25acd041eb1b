import json
import shutil

import numpy as np
import polars as pl
import pytest

import balance
from balance_reports.studies.train.evidence import count_takings, taking_tallies
from balance_strategies import roster
from balance_strategies.network.files import networks_file
from balance_strategies.rhino_hero.roster import ROSTER
from balance_strategies.training.temporal_difference import untaught as untaught_network
from tests.rows import rows_of
from tests.studies import RHINO, outcome, writes

pytestmark = pytest.mark.slow

UNTAUGHT = networks_file(ROSTER.game, [untaught_network(ROSTER.observer, np.random.default_rng(5))], "Random")


@pytest.fixture(scope="module")
def untaught(tmp_path_factory):
    path = tmp_path_factory.mktemp("start") / "untaught.npz"
    path.write_bytes(UNTAUGHT)
    return path


@pytest.fixture(scope="module")
def trained(untaught, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    return balance.train(**RHINO, strategy=untaught, games=30_000, seed=1, out=out, quiet=True)


def test_a_network_that_knows_nothing_learns_to_beat_itself(trained, read_report):
    summary = trained.summary
    assert summary["verdict"] == "stronger"
    assert summary["win_share"]["low"] > summary["start_win_share"]["value"] == pytest.approx(1 / 3)
    assert trained.tables["progress"]["games"].is_monotonic_increasing
    assert len(trained.tables["progress"]) == 5
    assert "Alone at a table of untaught" in read_report(trained.folder)
    assert sorted(each.name for each in trained.folder.iterdir() if each.is_dir()) == [
        *("charts", "inputs", "networks", "sums", "tables")
    ]


def test_page_of_a_training(trained, open_report):
    assert "Games of training" in open_report(trained.folder).inner_text("body")


def test_its_file_plays_alone_or_with_the_look_ahead(trained, cli, undrawn):
    file = trained.folder / trained.summary["network_file"]
    seats = f"{file},expert:{file},learned"
    found = cli("simulate", "--game", "rhino-hero", "--strategy", seats, "--games", 50, "--json").json
    assert [seat["strategy"] for seat in found["seats"]] == ["trained", "expert:trained", "learned"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["train", "--strategy", "balanced"], "Training starts from 'learned'"),
        (["train", "--strategy", "learned,learned,learned"], "Training starts from 'learned'"),
        (["simulate", "--strategy", "expert:balanced"], "give a file that train wrote"),
        (["tune", "--strategy", "learned"], "can be tuned, and not learned"),
    ],
)
def test_a_strategy_that_does_not_fit_is_refused(cli, arguments, said):
    refusal = cli(*arguments, "--game", "rhino-hero")
    assert (refusal.code, said in refusal.err) == (2, True)


def test_a_training_goes_on_from_its_checkpoint_to_the_same_network(tmp_path, undrawn):
    options = {**RHINO, "games": 6000, "seed": 2, "quiet": True}
    whole = balance.train(**options, threads=1, out=tmp_path / "whole")
    with writes(stop_after=3), pytest.raises(KeyboardInterrupt):
        balance.train(**options, threads=2, out=tmp_path / "stopped")
    assert len(list((tmp_path / "stopped/checkpoints").iterdir())) == 3
    resumed = balance.resume(tmp_path / "stopped", threads=3, quiet=True)
    assert (resumed.folder / "trained.npz").read_bytes() == (whole.folder / "trained.npz").read_bytes()
    assert outcome(resumed) == outcome(whole)
    assert resumed.summary["timing"]["games_played"] < whole.summary["timing"]["games_played"] - 2000


@pytest.fixture
def played_by_experts(tmp_path, undrawn):
    return balance.simulate(**RHINO, strategy="expert", games=200, seed=1, out=tmp_path / "run", quiet=True)


def test_a_run_replays_after_another_network_ships(played_by_experts, monkeypatch, tmp_path):
    run = played_by_experts.folder
    told = balance.replay(run, 7).text
    longer = balance.simulate(
        **RHINO, strategy="expert", games=300, seed=1, out=tmp_path / "longer", quiet=True
    )
    monkeypatch.setattr(roster, "_shipped_network", lambda _: UNTAUGHT)
    assert balance.replay(run, 7).text == told
    other = balance.simulate(
        **RHINO, strategy="expert", games=300, seed=1, out=tmp_path / "other", quiet=True
    )
    assert other.summary["seats"] != longer.summary["seats"]


def test_a_lost_network_is_named_unless_it_is_still_the_shipped_one(played_by_experts, monkeypatch, cli):
    run = played_by_experts.folder
    shutil.rmtree(run / "networks")
    assert cli("replay", run, 1).code == 0
    monkeypatch.setattr(roster, "_shipped_network", lambda _: UNTAUGHT)
    refusal = cli("replay", run, 1)
    digest = json.loads((run / "run.json").read_bytes())["strategies"][0]["network"]
    assert (refusal.code, f"{digest}.npz, a network that this run played by, is missing" in refusal.err) == (
        2,
        True,
    )


def taken(rows):
    return rows_of(2000, takings=pl.DataFrame(rows, schema=["game", "seat", "piece"], orient="row"))


def test_a_pair_stands_out_by_being_together_and_not_by_being_popular():
    games = range(1, 2001)
    apart = [
        (game, seat, name) for game in games if game % 5 == 0 for seat, name in ((1, "left"), (2, "right"))
    ]
    together = [(game, 1, name) for game, _, name in apart]
    popular = [(game, seat, name) for game in games for seat in (1, 2) for name in ("salt", "pepper")]
    found = count_takings(taking_tallies(taken(apart), taken(together + popular)))
    assert (found.pairs[0].ids, found.pairs[0].before.average, found.pairs[0].after.average) == (
        *(("left", "right"), 0, 0.2),
    )
    assert [(piece.ids, piece.change.average) for piece in found.pieces[1:3]] == [
        (("salt",), 1),
        (("left",), 0),
    ]
