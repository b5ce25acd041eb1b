"""How a user's game unfolds, and whether its leader runs away, in races whose truth is known."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import balance
from balance.runs.engine.jobs import frames, to_frames
from balance.runs.engine.traces import TracingEngine
from balance.scenarios.batch import GAMES_AND_SEATS, SAMPLED
from balance_reports.evidence.contest import Contest, Side
from balance_reports.evidence.course import CHANCES, SCORES, course_of, open_in_race
from balance_reports.evidence.rows import Rows
from balance_reports.sections.lead import is_calibrated, known_after, measure_of, runaway_answer
from balance_reports.stats.estimates import normal_tail
from tests.kit.games import HARBOUR, table
from tests.kit.snowballs import write_race

pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    return write_race(tmp_path_factory.mktemp("race"))


def answer(race, players, changes, seed=1, games=1500):
    scenario = table(race, "balanced", players, changes)
    results, traced = TracingEngine(scenario).tables(seed, range(1, games + 1), SAMPLED)
    rows = Rows(frames(scenario, results, 1, GAMES_AND_SEATS) | to_frames(traced, SAMPLED), games)
    return runaway_answer(course_of(rows, scenario.contest, scenario.measures.dealt), scenario.info())


@pytest.mark.parametrize("players", [2, 4])
def test_a_snowball_is_a_problem(race, players):
    found = answer(race, players, ["leader_bonus=1"])
    assert found.verdict == "problem"
    assert found.gauges["half_time"].severity > 0.3
    assert found.games


@pytest.mark.parametrize(
    "change",
    ["rounds=3", "rounds=70", "jackpot=50", "early_factor=5", "pips=[2,0,0]", "pips=[9,0,0]", "giant_pips=2"],
)
def test_what_only_looks_like_a_snowball_is_fine(race, change):
    assert answer(race, 3, [change]).verdict == "fine"


def test_a_race_of_pure_luck_is_never_a_problem(race):
    assert {answer(race, 2, [], seed, 100).verdict for seed in range(20)} <= {"fine", "undecided"}
    assert answer(race, 2, [], games=20).verdict == answer(race, 2, ["leader_bonus=3"], games=20).verdict


def test_a_game_of_a_few_moves_has_no_leader_to_run_away(race):
    assert answer(race, 2, ["rounds=2", "leader_bonus=9"], games=100).verdict == "not applicable"


def test_a_score_that_shows_only_at_the_end_decides_nothing(race):
    assert answer(race, 2, ["hides_score=true", "leader_bonus=3"]).verdict == "undecided"


@pytest.mark.parametrize("share", [0.33, 0.5])
def test_two_contenders_follow_the_arcsine_law(share):
    assert open_in_race(2, share) == pytest.approx(2 * np.arccos(share**0.5) / np.pi, abs=0.015)


def walks(distort=lambda chances: chances, *, shows_score=False, games=2000, drift=0.0):
    """Two seats walk ten normal steps apart, so the true chances are known."""
    lead = np.random.default_rng(1).normal(drift, 1, (games, 11)) * (np.arange(11) > 0)
    lead, left = lead.cumsum(axis=1), np.maximum(10 - np.arange(11), 1e-9)
    chance = distort(np.vectorize(normal_tail)(-(lead + drift * left) / np.sqrt(left))).ravel()
    stage, won = np.tile(np.arange(11), games), lead[:, -1] > 0
    standings = pl.DataFrame(
        {"game": np.repeat(np.arange(games) + 1, 11), "stage": stage, "moves": 2 * stage}
        | {"score_1": lead.ravel() * (shows_score | (stage == 10)), "score_2": 0.0}
        | {"chance_1": chance, "chance_2": 1 - chance}
    )
    seats = {"game": np.repeat(np.arange(games) + 1, 2), "seat": [1, 2] * games, "side": [0, 1] * games}
    tables = {
        "standings": pl.concat(standings.with_columns(is_round=kind) for kind in (True, False)),
        "seats": pl.DataFrame(seats | {"win_share": np.column_stack([won, ~won]).ravel() * 1.0}),
    }
    return Rows(tables, games)


@pytest.mark.parametrize("contest", [Contest(), Contest(sides=(Side(0, "", (1,)), Side(1, "", (2,))))])
def test_true_chances_are_calibrated_and_tell_the_lead(contest):
    stages = course_of(walks(), contest).by_round
    assert is_calibrated(stages)
    assert measure_of(stages) == CHANCES
    assert stages.leads[CHANCES].half_time.average == pytest.approx(3 / 4, abs=0.025)
    assert stages.leads[CHANCES].comeback.average == pytest.approx(1 / 4, abs=0.025)


def test_overconfident_chances_give_way_to_the_scores():
    stages = course_of(walks(lambda chances: 1.0 * (chances > 1 / 2), shows_score=True), Contest()).by_round
    assert not is_calibrated(stages)
    assert measure_of(stages) == SCORES


def test_noise_in_the_chances_is_no_change_of_lead():
    def changes(distort):
        return course_of(walks(distort), Contest()).by_round.leads[CHANCES].changes.average

    noise = np.random.default_rng(2).uniform(-0.05, 0.05, (2000, 11))
    assert changes(lambda chances: 1 / 2 + noise) == 0
    assert changes(lambda chances: chances + noise) == pytest.approx(
        changes(lambda chances: chances), rel=0.06
    )


def test_an_edge_that_is_known_from_the_start_is_no_runaway(race):
    course = course_of(walks(drift=0.45), Contest())
    assert known_after(course.by_round.leads[CHANCES]) == 0
    assert runaway_answer(course, table(race, players=2).info()).verdict == "fine"


def test_a_co_op_is_a_contest_with_the_game():
    rows = walks()
    seats = rows.tables["seats"].with_columns(pl.col("win_share").first().over("game"))
    course = course_of(replace(rows, tables=rows.tables | {"seats": seats}), Contest(is_cooperative=True))
    assert list(course.by_round.leads) == [CHANCES]
    assert course.by_round.leads[CHANCES].half_time.average == pytest.approx(3 / 4, abs=0.025)


def test_simulate_gives_the_scores_by_round_and_by_part(race, tmp_path):
    summary = balance.simulate(
        game=race, players=1, set=["leader_bonus=2"], games=500, seed=1, out=tmp_path / "run", quiet=True
    ).summary
    assert "comeback" not in summary
    for row, parts in zip(summary["scores_by_stage"], summary["parts_by_stage"], strict=True):
        assert row["all"]["value"] == pytest.approx(5.5 * row["round"], rel=0.05)
        assert parts["leading_points"]["value"] == 2 * row["round"]


def test_the_sample_is_bounded_and_changes_no_game(monkeypatch, tmp_path):
    def run(name):
        return balance.simulate(game=HARBOUR, players=3, games=700, seed=1, out=tmp_path / name, quiet=True)

    whole = run("whole").summary
    monkeypatch.setattr("balance.studies.simulate._MAX_TRACED", 200)
    some = run("some").summary
    assert (whole["traced_games"], some["traced_games"], some["games"]) == (700, 200, 700)
    assert some["seats"] == whole["seats"]
    assert not list((tmp_path / "some").glob("standings"))
    # Whoever builds for income is behind on points at half-time, and usually wins.
    assert whole["half_time_leader_wins"]["high"] < 1 / 3
    assert whole["runaway_leader"] == "undecided"
    assert any("a poor guide to who is ahead" in finding for finding in whole["findings"])
    # A seat's income is that of the cards that it built.
    incomes = {name: row.income for name, row in table(HARBOUR).pieces.rows.items()}
    taken = sum(row["all"]["value"] * incomes[row["id"]] for row in whole["taken"])
    assert taken == pytest.approx(whole["figures"]["income"]["value"])


def test_a_score_that_fails_before_the_end_does_not_stop_simulate(game_file, tmp_path):
    game = game_file("""
        def score(game, pack, seat):
            return game.points[seat] // int(is_over(game, pack))
        """)
    result = balance.simulate(
        game=game, strategy="random", games=100, seed=1, out=tmp_path / "run", quiet=True
    )
    assert any("could not be followed move by move" in finding for finding in result.summary["findings"])
    assert result.summary["games"] == 100
