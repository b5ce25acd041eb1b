"""How a checkup ranks answers and compares them with the last, on answers that are made by hand."""

import numpy as np
import polars as pl
import pytest

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.figures import Figure, GameMeasures, ScenarioRows
from balance_reports.evidence.gauge import Gauge
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import PLAIN_REPORT
from balance_reports.page.report import Statement
from balance_reports.sections.answers import Answer
from balance_reports.stats.estimates import Estimate, share_of
from balance_reports.studies.checkup.answers import outcome_answers
from balance_reports.studies.checkup.changes import changes_since
from balance_reports.studies.checkup.evidence import (
    AgainstRandom,
    LuckEvidence,
    Outcomes,
    Readings,
    outcome_sums,
)
from balance_reports.studies.checkup.luck import luck_answer
from balance_reports.studies.checkup.ranking import by_cause, corrected
from balance_reports.studies.checkup.report import checkup_report, readings_of

INFO = ScenarioInfo("Race", {"players": "2 players"}, ["learned"] * 2, False, {}, {}, {})


def wins(share, games=10_000):
    return Gauge.of_share("The wins", share_of(share * games, games), 1 / 2, 0.02)


def answer(name, *gauges, blames=()):
    is_problem = any(gauge.sure_severity for gauge in gauges)
    verdict = "problem" if is_problem else "fine" if all(g.is_surely_fine for g in gauges) else "undecided"
    keyed = {str(place): gauge for place, gauge in enumerate(gauges)}
    return Answer(name, verdict, Statement(f"About {name}."), Statement("Mend it."), keyed, blames=blames)


def report_on(*answers):
    return checkup_report(answers, {own.id: f"{own.id}?" for own in answers}, None, PLAIN_REPORT, INFO)


def ranked(*answers):
    return [[own.id for own in group] for group in by_cause(answers)]


def earlier(*answers):
    return Readings(name="", started="", players=2, strategy="learned", answers=readings_of(answers))


def test_severity_runs_from_the_limit_to_a_foregone_game():
    assert [round(wins(share).severity, 3) for share in (0.51, 0.7, 0.3, 1)] == [0, 0.375, 0.375, 1]


def test_a_bare_verdict_does_not_settle_a_first_look():
    assert (wins(0.535).sure_severity > 0, wins(0.535).is_settled, wins(0.56).is_settled) == (
        True,
        False,
        True,
    )
    assert (wins(0.505).is_surely_fine, wins(0.505).is_settled) == (True, False)


def test_a_problem_that_is_barely_sure_does_not_stand_among_a_dozen_questions():
    barely, others = answer("seats", wins(0.531)), [answer(str(number), wins(0.5)) for number in range(11)]
    assert corrected([barely])[0].verdict == "problem"
    assert corrected([barely, *others])[0].verdict == corrected([barely], 12)[0].verdict == "undecided"


def test_a_sure_but_tiny_flaw_is_no_top_problem():
    report = report_on(answer("seats", wins(0.525, 10**7)), answer("ties", wins(0.5)))
    assert (report.answer.sentence, report.checklist.problems) == ("No serious problem was found.", [])
    assert "Slight problem: About seats." in report.findings


def test_only_the_worst_three_are_shown_whole_and_the_summary_has_the_worst_first():
    shares = {"fine": 0.5, "c": 0.7, "unsure": 0.52, "a": 0.9, "d": 0.6, "b": 0.8}
    report = report_on(*(answer(name, wins(share)) for name, share in shares.items()))
    assert [item.question for item in report.checklist.problems] == ["a?", "b?", "c?"]
    assert [row["id"] for row in report.summary["questions"]] == [*"abcd", "unsure", "fine"]


def test_a_cause_comes_before_its_larger_symptom_unless_it_is_far_too_small():
    seats = answer("seats", wins(0.99))
    assert ranked(seats, answer("runaway_leader", wins(0.85))) == [["runaway_leader", "seats"]]
    assert ranked(seats, answer("runaway_leader", wins(0.62))) == [["seats"], ["runaway_leader"]]


def test_answers_that_blame_the_same_card_are_one_problem():
    card, plan = (
        answer("broken_cards", wins(0.9), blames=["crown"]),
        answer("dominant_plan", wins(0.8), blames=["crown"]),
    )
    pair = answer("combinations", wins(0.7), blames=["abbey", "library"])
    assert ranked(card, pair, plan) == [["dominant_plan", "broken_cards"], ["combinations"]]


def test_the_same_game_on_other_seeds_is_seldom_said_to_have_changed():
    rng, truths = np.random.default_rng(1), np.linspace(0.45, 0.7, 12)

    def checkup():
        return [
            answer(str(n), wins(rng.binomial(1000, truth) / 1000, 1000)) for n, truth in enumerate(truths)
        ]

    alarms = sum(bool(changes_since(earlier(*checkup()), readings_of(checkup()))) for _ in range(200))
    assert alarms <= 16


def test_one_edit_can_mend_a_card_and_break_another():
    before, after = answer("cards", wins(0.8), wins(0.5)), answer("cards", wins(0.5), wins(0.7))
    changes = changes_since(earlier(before), readings_of([after]))
    assert [(change.way, change.text) for change in changes] == [
        ("better", "The wins went from 80% to 50%. That question still has a problem."),
        ("worse", "The wins went from 50% to 70%."),
    ]


def test_taking_out_the_card_at_fault_is_better_and_losing_sight_of_it_is_not():
    before = earlier(answer("cards", wins(0.5), wins(0.8)))
    assert [change.way for change in changes_since(before, readings_of([answer("cards", wins(0.5))]))] == [
        "better"
    ]
    assert changes_since(before, readings_of([answer("cards", wins(0.5), wins(0.6, 10))])) == []


def of_lengths(lengths):
    games = np.arange(1, len(lengths) + 1)
    seats = {"game": games.repeat(2), "seat": np.tile([1, 2], len(games))}
    tables = {
        "games": pl.DataFrame({"game": games, "rounds": lengths, "decisions": lengths}),
        "seats": pl.DataFrame(seats).with_columns(win_share=(pl.col("game") + pl.col("seat")) % 2 * 1.0),
    }
    rows = ScenarioRows(
        tables, len(games), GameMeasures({"rounds": Figure("Rounds", pl.col("rounds"))}), lambda: INFO
    )
    found = Outcomes(
        batch="", contest=Contest(), unit="round", has_round_limit=False, sums=outcome_sums(rows, "rounds")
    )
    return {own.id: own for own in outcome_answers(found, PLAIN_REPORT, INFO, 0.02)}


def test_games_that_pile_up_at_a_far_limit_have_stalled():
    found = of_lengths([9, 10, 11] * 300 + [50] * 100)["stalls"]
    assert found.statement.sentence == "10% of games stall, and run on until a limit stops them."
    assert found.games["A game that stalls"].number == 901


def test_a_last_round_that_is_part_of_the_design_is_no_stall():
    found = of_lengths([8, 9] * 400 + [12] * 300)
    assert (found["stalls"].verdict, found["length"].verdict) == ("fine", "fine")


def test_a_long_tail_drags_and_does_not_stall():
    found = of_lengths(np.random.default_rng(1).geometric(0.1, 2000))
    assert (found["stalls"].verdict, found["length"].verdict) == ("fine", "problem")


@pytest.mark.parametrize(
    ("chance", "gains", "verdict", "start"),
    [
        (0.5, [0.4], "fine", "Skill counts for a lot"),
        (0.5, [0.15], "fine", "Skill counts, and so does luck"),
        (0.5, [0.0, 0.01], "problem", "The game is luck"),
        (0.5, [0.0], "undecided", "These games cannot tell"),
        (0.5, [0.0, 0.3], "fine", "Skill counts."),
        (0.5, [0.0, -0.3], "undecided", "Choices matter"),
        (0.0, [0.0, 0.0], "undecided", "Nearly every game is lost"),
    ],
)
def test_it_is_luck_only_if_no_player_of_any_kind_departs_from_chance(chance, gains, verdict, start):
    players = [
        AgainstRandom(
            name=name,
            batch="",
            result=share_of(10_000 * (chance + gain), 10_000),
            gain=Estimate.normal(gain, 0.005, "share_change"),
        )
        for name, gain in zip(("learned", "search"), gains, strict=False)
    ]
    found = LuckEvidence(chance=share_of(10_000 * chance, 10_000), least_gain=0.075, players=players)
    said = luck_answer(found, INFO)
    assert (said.verdict, said.statement.sentence[: len(start)]) == (verdict, start)
