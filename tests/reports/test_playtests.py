import numpy as np
import pytest

from balance_reports.dinosaur_island.length.evidence import CellEvidence, LoggedPlaytest
from balance_reports.dinosaur_island.length.sections import add_playtests
from balance_reports.page.report import Report
from balance_reports.stats.estimates import Sample

MANY = [4, 5, 6] * 1000


@pytest.mark.parametrize(
    ("real", "simulated", "word"),
    [
        ([4, 5, 6] * 5, MANY, "agree"),
        ([7, 8, 9], MANY, "disagree"),
        ([6], MANY, "cannot tell"),
        ([6, 6], [5], "cannot tell"),
    ],
)
def test_playtests_are_judged_within_their_evidence(real, simulated, word):
    setup, report = {"players": 3, "objectives": "long"}, Report("", "")
    figures = dict.fromkeys(["rounds", "winning_score"], Sample.of_values(np.array(simulated)))
    games = [LoggedPlaytest(**setup, rounds=rounds, winning_score=None, minutes=None) for rounds in real]
    add_playtests(report, games, [CellEvidence(**setup, rounds={}, figures=figures, sources={}, lineups={})])
    assert report.summary["playtests"]["rounds"]["verdict"] == word
