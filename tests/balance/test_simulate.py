import json
import shlex
import shutil

import pandas as pd
import polars as pl
import pytest

import balance


def test_the_folder_holds_what_the_interface_promises(island_run):
    folder = island_run.folder
    assert json.loads((folder / "summary.json").read_text()) == island_run.summary
    assert {path.stem for path in (folder / "tables").iterdir()} == set(island_run.tables)
    assert {path.stem for path in (folder / "charts").glob("*.svg")} == {
        *("seats", "rounds", "scores", "points", "money", "excitement", "threat"),
        *("objectives", "claims", "lead", "eaten"),
    }
    games, seats = pl.read_parquet(folder / "games"), pl.read_parquet(folder / "seats")
    assert games["game"].to_list() == list(range(1, 6001))
    assert (games["twists"].list.len() == 2).all()
    assert (games["objectives"].list.len() == 4).all()
    assert seats.height == 18_000
    assert "dino_research_2" in seats["bought"].explode()


def test_the_summary_agrees_with_a_plain_recount_of_the_rows(island_run):
    summary = island_run.summary
    games, seats = (island_run.rows(table).collect() for table in ("games", "seats"))
    assert (summary["format"], summary["study"], summary["seed"], summary["games"]) == (
        1,
        "simulate",
        7,
        6000,
    )
    assert summary["decisions"] == games["decisions"].sum()
    assert summary["rounds"]["value"] == pytest.approx(games["rounds"].mean())
    assert summary["rounds"]["high"] - summary["rounds"]["value"] == pytest.approx(
        1.96 * games["rounds"].std() / 6000**0.5, rel=1e-3
    )
    best = seats.group_by("game").agg(pl.col("score").max())["score"].mean()
    assert summary["winning_score"]["value"] == pytest.approx(best)
    assert sum(row["winners"]["value"] for row in summary["points"]) == pytest.approx(best)
    assert sum(summary["endings"].values()) == pytest.approx(1)
    assert summary["eaten"]["value"] == pytest.approx(seats["eaten"].sum() / 6000)
    for seat in summary["seats"]:
        assert seat["win_share"]["value"] == pytest.approx(
            seats.filter(seat=seat["seat"])["win_share"].mean()
        )
    claimed = sum(row["claimed"]["value"] * row["dealt"] for row in summary["objectives"])
    assert claimed == pytest.approx((island_run.rows("claims").collect()["claimers"] > 0).sum())


def test_the_findings_own_up_to_the_stand_ins(island_run, read_report):
    assert "67 of the 107 cards and tiles in play are our guesses" in island_run.findings[-1]
    assert "11 of the 13 long objectives" in read_report(island_run.folder)


def test_a_notebook_gets_pandas_tables_and_the_findings(island_run):
    assert isinstance(island_run.tables["seats"], pd.DataFrame)
    assert island_run.tables["seats"]["win_share"].sum() == pytest.approx(1)
    assert "Going first is a big advantage" in island_run._repr_html_()


def test_a_seat_given_30_dollars_more_wins_more(island_run, tmp_path):
    rich = balance.simulate(
        objectives="long", games=2000, seed=7, set={"start_money": [15, 16, 47]}, out=tmp_path
    )
    assert rich.summary["seats"][2]["win_share"]["low"] > island_run.summary["seats"][2]["win_share"]["high"]
    assert rich.summary["pack_hash"] != island_run.summary["pack_hash"]
    assert "start_money = [15, 16, 47]" in (tmp_path / "report.html").read_text("utf-8")


def test_json_is_all_that_goes_to_standard_output(cli, tmp_path, undrawn):
    done = cli("simulate", "--games", "1e2", "--json", "--strategy", "balanced,greedy,random")
    (folder,) = (tmp_path / "balance-runs").iterdir()
    assert done.json == json.loads((folder / "summary.json").read_text())
    assert [seat["strategy"] for seat in done.json["seats"]] == ["balanced", "greedy", "random"]
    assert "verdict" not in done.json
    assert f"seed {done.json['seed']}" in done.err


def test_the_command_in_the_report_reproduces_it(cli, tmp_path, undrawn):
    options = (
        "--games",
        50,
        "--twists",
        "paid_dice,rich_start",
        "--set",
        "row_prices=[1, 2, 3, 4]",
        "--margin",
        5,
    )
    first = cli("simulate", *options, "--out", "a", "--json").json
    command = json.loads((tmp_path / "a/run.json").read_text())["command"]
    again = cli(*shlex.split(command)[1:], "--json").json
    assert {**first, "timing": None} == {**again, "timing": None}


def test_a_dry_run_prints_the_plan_and_writes_nothing(cli, tmp_path):
    done = cli("simulate", "--games", "1,000,000", "--dry-run")
    assert "1,000,000 games" in done.out
    assert "±0.094 points" in done.out
    assert not any(tmp_path.iterdir())


def test_a_moved_run_builds_the_same_report_without_playing(island_run, cli, tmp_path, monkeypatch):
    moved = shutil.copytree(island_run.folder, tmp_path / "moved [1]")
    (moved / "report.html").unlink()
    monkeypatch.delattr("balance.runs.engine.games.Engine.play")
    assert cli("report", moved, "--json", "--png").json == island_run.summary
    assert (moved / "report.html").exists()
    assert (moved / "charts/seats.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture(
    scope="module",
    params=[
        {"games": 1},
        {"games": 30, "players": 4, "strategy": "random", "twists": "none"},
        {"games": 30, "players": 2, "set": "round_limit=1"},
    ],
)
def odd_run(request, tmp_path_factory):
    return balance.simulate(seed=1, out=tmp_path_factory.mktemp("odd"), **request.param)


def test_odd_runs_still_make_a_sound_report(odd_run, read_report):
    text = " ".join(read_report(odd_run.folder).split())
    assert [finding for finding in odd_run.findings if finding not in text] == []


def test_page_of_an_odd_run_lists_its_findings(odd_run, open_report):
    shown = open_report(odd_run.folder).locator(".finding").all_inner_texts()
    assert sorted(" ".join(each.split()) for each in shown) == sorted(odd_run.findings)


def test_a_notebook_shows_a_chart_and_no_warning(tmp_path, monkeypatch, recwarn):
    shown = []
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    monkeypatch.setattr("rich.jupyter.display", lambda segments, text: shown.append(text))
    card = balance.simulate(game="rhino-hero", games=50, out=tmp_path)._repr_html_()
    assert ("data:image/svg+xml" in card, "report.html" in card) == (True, True)
    assert (len(shown), [str(each.message) for each in recwarn if "rich" in each.filename]) == (2, [])
