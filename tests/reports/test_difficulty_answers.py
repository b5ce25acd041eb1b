"""When a hard game is blamed on its rules, and when on its players."""

import re

import pytest

from balance_reports.evidence.sums import Sums, Tally
from balance_reports.stats.estimates import Sample
from balance_reports.studies.difficulty.answers import counts_answer, rate_answer
from balance_reports.studies.difficulty.evidence import Cell, DifficultyEvidence

GAMES = 4000


def wins(rate, networks=()):
    parts = [Sample.of_events(own * GAMES / len(networks), GAMES // len(networks)) for own in networks]
    return Sample.of_events(round(rate * GAMES), GAMES).split_into(parts)


def cell(players, rate, novices=None, networks=(), **strategies):
    tally = Tally(table="games", columns=("is won", "rounds"), cells=[((False, 1), 1, 1)])
    return Cell(
        players=players,
        options={},
        batch="",
        strategy="learned",
        wins=wins(rate, networks),
        novices=wins(rate / 2 if novices is None else novices),
        experts=wins(rate),
        strategies={name: wins(own) for name, own in strategies.items()},
        endings=Sums(tallies=[tally]),
    )


def evidence(*cells, trained_on=None):
    hardest = min(cells, key=lambda own: own.wins.average).players
    return DifficultyEvidence(
        cells=cells,
        causes=[],
        strategy="",
        is_trained=True,
        has_progress=False,
        trained_on={} if trained_on is None else {hardest: wins(trained_on)},
    )


@pytest.mark.parametrize(
    ("found", "verdict", "said"),
    [
        (evidence(cell(2, 0.9), cell(4, 0.4), trained_on=0.45), "problem", "gets much harder with more"),
        (evidence(cell(2, 0.5), cell(4, 0.7), trained_on=0.5), "problem", "gets easier with more"),
        (
            evidence(cell(2, 0.8), cell(3, 0.4), cell(4, 0.7), trained_on=0.4),
            "problem",
            "much harder with 3 players than with 2",
        ),
        (evidence(cell(2, 0.9), cell(4, 0.4), trained_on=0.7), "undecided", "training may be the cause"),
        (evidence(cell(2, 0.9), cell(4, 0.4)), "undecided", "training may be the cause"),
        (evidence(cell(2, 0.9, mine=0.6), cell(4, 0.4, mine=0.2)), "problem", "harder"),
        (evidence(cell(2, 0.9), cell(4, 0), trained_on=0), "undecided", "training may be the cause"),
        (evidence(cell(2, 0.9), cell(3, 0.3), cell(4, 0), trained_on=0), "problem", "harder"),
        (evidence(cell(2, 0.99, 0.8), cell(4, 0.95, 0.3)), "problem", "For novices, the game gets much"),
        (evidence(cell(2, 0.6), cell(4, 0.55)), "fine", "about as hard with 2 or 4 players"),
        (evidence(cell(2, 0.6), cell(4, 0.45)), "undecided", "cannot tell"),
        (
            evidence(cell(2, 0.7), cell(4, 0.45, networks=(0.2, 0.7, 0.3, 0.6)), trained_on=0.45),
            "undecided",
            "cannot tell.*Train the players for longer",
        ),
        (evidence(cell(2, 0), cell(4, 0), trained_on=0), "undecided", "Nobody won"),
    ],
)
def test_a_gap_between_player_counts_must_outlast_more_training(found, verdict, said):
    answer = counts_answer(found)
    assert answer.verdict == verdict
    assert re.search(said, f"{answer.statement} {answer.advice}")
    assert verdict != "problem" or answer.gauges["gap"].sure_severity > 0


@pytest.mark.parametrize(
    ("found", "verdict", "said"),
    [
        (evidence(cell(2, 0.6)), "fine", "Practised players win 60% of 2-player games. Novices win 30%"),
        (evidence(cell(1, 0.99, 0.9)), "problem", "very easy: even novices win 90% of solo games"),
        (evidence(cell(1, 0.99, 0.5)), "fine", "win 99%"),
        (evidence(cell(2, 0.05), trained_on=0.05), "problem", "very hard: even experts win only 5%"),
        (evidence(cell(2, 0.05), trained_on=0.15), "undecided", "too hard, or these players too weak"),
        (evidence(cell(2, 0), trained_on=0), "undecided", "may be impossible.*'progress'"),
        (evidence(cell(2, 0), cell(1, 0.3), trained_on=0), "undecided", "They do win 30% of solo games"),
    ],
)
def test_a_rate_is_judged_by_the_weakest_players_and_the_strongest(found, verdict, said):
    answer = rate_answer(found)
    assert answer.verdict == verdict
    assert re.search(said, f"{answer.statement} {answer.advice}")
