"""What a report says of trained players."""

import pytest

from balance_reports.evidence.checks import CHALLENGER, LOOK_AHEAD, PlayersCheck, Rival
from balance_reports.evidence.contest import Contest
from balance_reports.page.report import Report
from balance_reports.sections.skill import add_players_check
from balance_reports.stats.estimates import Estimate, share_of

NAMES = ("greedy", LOOK_AHEAD, CHALLENGER)


def check_of(shares, games=2000, **changes):
    results = [share_of(share * games, games) for share in shares]
    rivals = [
        Rival(name=name, result=result, gain=result.shifted(-0.5, "share_change"))
        for name, result in zip(NAMES, results, strict=True)
    ]
    fields = {"players": 2, "contest": Contest(), "level": Estimate(0.5, 0.5, 0.5, "share"), "margin": 0.08}
    return PlayersCheck(**fields | changes, rivals=rivals)


def said(check, seated=""):
    report = Report("", "")
    add_players_check(report, check, "learned", seated)
    return " ".join(report.sentences)


@pytest.mark.parametrize(
    ("shares", "games", "verdict", "stronger"),
    [
        ((0.3, 0.54, 0.53), 2000, "unbeaten", ""),
        ((0.3, 0.54, 0.57), 2000, "undecided", ""),
        ((0.3, 0.5, 0.5), 60, "undecided", ""),
        ((0.3, 0.5, 0.64), 60, "undecided", ""),  # That would pass for sure if it were the only rival.
        ((0.3, 0.54, 0.7), 2000, "beaten", ""),
        ((0.6, 0.65, 0.7), 2000, "beaten", "expert"),
        ((0.7, 0.65, 0.5), 2000, "beaten", "greedy"),
    ],
)
def test_the_verdict_is_no_surer_than_the_games(shares, games, verdict, stronger):
    check = check_of(shares, games)
    assert (check.verdict, check.stronger) == (verdict, stronger)


def test_the_line_gives_every_rival_and_the_level():
    assert said(check_of((0.3, 0.54, 0.53))) == (
        "Alone at a table of 'learned', where 50% is level, 'greedy' wins 30% (±3), the same player with "
        "look-ahead 54% (±3) and a challenger trained to beat it 53% (±3). No rival is clearly stronger, "
        "and a gain of 8 percentage points is ruled out."
    )


def test_beaten_players_get_a_warning_unless_the_stronger_one_played():
    check = check_of((0.7, 0.5, 0.5))
    assert said(check).startswith("Warning: the computer players are not the best that was found.")
    assert said(check).endswith("or give --strategy greedy.")
    assert "Warning" not in said(check, "greedy")
    assert "'greedy' is clearly stronger, so it played these games." in said(check, "greedy")


def test_a_co_op_that_nobody_wins_says_nothing_of_its_players():
    never = share_of(0, 2000)
    rivals = [Rival(name=name, result=never, gain=Estimate(0, -0.002, 0.002)) for name in NAMES]
    contest = Contest(is_cooperative=True, names_winners=True)
    check = PlayersCheck(players=2, contest=contest, level=never, margin=0.02, rivals=rivals)
    assert check.verdict == "undecided"
    assert said(check).endswith("Nobody wins, so that does not show how good 'learned' is.")
