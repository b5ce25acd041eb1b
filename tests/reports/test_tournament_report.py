import numpy as np

from balance_reports.evidence.matches import Duel, Entrant, MatchEvidence
from balance_reports.rhino_hero.game import REPORT
from balance_reports.stats.estimates import Sample
from balance_reports.studies.tournament.report import tournament_report
from tests.playing import scenario


def summary(*edges):
    """Of rock over paper, rock over scissors, and paper over scissors."""
    noise = np.tile([-0.3, 0.3], 500)
    level = Sample.of_values(1 / 3 + noise)
    match = MatchEvidence(
        entrants=[
            Entrant(name=name, win_share=level, profile={"points": level})
            for name in ("rock", "paper", "scissors")
        ],
        duels=[
            Duel(one=one, other=other, edge=Sample.of_values(edge + noise))
            for (one, other), edge in zip([(0, 1), (0, 2), (1, 2)], edges, strict=True)
        ],
        lineups=[],
        orders=6,
    )
    return tournament_report(match, REPORT, scenario(game="rhino-hero").info(), 0.02).summary


def test_a_planted_cycle_is_found_the_right_way_round():
    found = summary(-0.1, 0.1, -0.1)
    assert "rock scissors paper" in " ".join(found["cycle"] * 2)
    assert found["dominant"] is None


def test_a_ranking_or_an_undecided_link_is_no_cycle():
    assert summary(0.1, 0.1, 0.1)["cycle"] == []
    assert summary(-0.1, 0.1, -0.005)["cycle"] == []
