import polars as pl
import pytest

import balance
from tests.playing import play, scenario


@pytest.fixture(scope="module")
def solo_run(tmp_path_factory):
    return balance.simulate(players=1, games=1500, seed=1, out=tmp_path_factory.mktemp("solo"), quiet=True)


def test_the_report_gives_percentiles_the_bonus_and_each_cards_difficulty(solo_run, read_report):
    summary, games = solo_run.summary, solo_run.rows().collect()
    assert summary["percentiles"]["90"]["value"] == games["winning_score"].sort()[1349]
    assert summary["bonus"]["value"] == pytest.approx(games["bonus"].mean())
    assert sum(card["kept"]["value"] for card in summary["solo_cards"]) == pytest.approx(7)
    assert len(summary["solo_cards"]) + len(summary["never_kept"]) == 16
    earned = sum(card["kept"]["value"] * card["points"]["value"] for card in summary["solo_cards"])
    objectives = solo_run.rows("seats").select(pl.col("objective_points").mean()).collect().item()
    assert earned + 10 * summary["bonus"]["value"] == pytest.approx(objectives)
    assert "hardest card" in read_report(solo_run.folder)


def test_page_names_the_hardest_card(solo_run, open_report):
    assert "hardest card" in open_report(solo_run.folder).inner_text("#solo_cards")


def test_a_replay_tells_the_automaton_and_the_objectives(solo_run):
    text = balance.replay(solo_run.folder, 3).text
    assert (text.count("The automaton removes"), text.count("sets aside")) == (7, 3)
    assert f"Seat 1 scores {solo_run.rows().collect()['winning_score'][2]} VP:" in text


def test_better_players_score_more():
    scores = [
        play(200, players=1, strategy=name)["seats"]["score"][:, 0].mean()
        for name in ("random", "greedy", "novice", "balanced")
    ]
    assert scores == sorted(scores)


def test_search_plays_for_the_score(tmp_path):
    (tmp_path / "quick.toml").write_text('base = "search"\nrollouts = 24')
    searching, usual = (
        play(12, players=1, strategy=name)["seats"]["score"][:, 0]
        for name in (str(tmp_path / "quick.toml"), "balanced")
    )
    assert searching.mean() > usual.mean()


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    out = tmp_path_factory.mktemp("compared")
    return balance.compare(players=1, with_="solo_points=[20,20,14,10,6,4,2]", games=300, seed=1, out=out)


def test_compare_works_on_the_score(compared, read_report):
    (change,) = compared.summary["changes"]
    assert change["seats"] == []
    assert change["score_change"]["low"] > 30
    read_report(compared.folder)


def test_page_of_a_solo_comparison_is_sound(compared, open_report):
    open_report(compared.folder)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    (folder / "spoilt.toml").write_text("dollar_now = 1.5\neaten = 0")
    keep = [name for name in scenario(1).seats[0].weights if name not in ("dollar_now", "eaten")]
    return balance.tune(
        players=1, strategy=str(folder / "spoilt.toml"), keep=keep, games=6000, seed=1, out=folder / "run"
    )


def test_tune_works_on_the_score(tuned, read_report):
    assert tuned.summary["score"]["low"] > tuned.summary["start_score"]["high"]
    read_report(tuned.folder)


def test_page_of_a_solo_tuning_is_sound(tuned, open_report):
    open_report(tuned.folder)


@pytest.mark.parametrize(
    "command",
    ["fairness", "length", "twists", "tournament", "simulate --objectives long", "compare --with players=2"],
)
def test_what_makes_no_sense_for_one_player_says_so(cli, command):
    done = cli(*command.split(), "--players", 1)
    assert done.code == 2
    assert "one player" in done.err or "solo" in done.err
