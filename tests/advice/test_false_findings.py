"""Particular things that a report must not say, or must say in one way."""

import re

import pytest

import balance
from balance_reports.dinosaur_island.twists.evidence import Advice, Pick, Ranked
from balance_reports.dinosaur_island.twists.pooling import Pooled
from balance_reports.dinosaur_island.twists.report import _pick
from balance_reports.evidence.checks import SkillEvidence
from balance_reports.evidence.figures import seat_gaps
from balance_reports.evidence.goals import Goal, Reading
from balance_reports.page.report import Report
from balance_reports.sections.skill import add_skill
from balance_reports.stats.estimates import Sample, share_of
from balance_reports.studies.fairness.evidence import FixEvidence
from balance_reports.studies.fairness.fixes import add_advice
from balance_reports.studies.fairness.setups import Standard, ranked
from tests.advice.reading import RACE, claims, passages
from tests.kit.games import table
from tests.kit.training import trained

pytestmark = pytest.mark.usefixtures("undrawn")

QUIET = {"seed": 1, "threads": 1, "quiet": True}
OWN = {"game": RACE, "players": 2, **QUIET}


def seats(first, games):
    return [Sample.of_events(share * games, games) for share in (first, 1 - first)]


@pytest.mark.parametrize(
    ("wins", "games", "warning", "is_weak"),
    [(0.67, 400, None, False), (0.22, 400, "barely better", True), (0.67, 3, "not shown", None)],
)
def test_a_random_seat_is_not_held_against_the_other_players(wins, games, warning, is_weak):
    report = Report("", "", basis={"Players": ""})
    results = {"mine": share_of(wins * games, games), "random": share_of(0.2 * games, games)}
    add_skill(report, SkillEvidence(players=5, results=results))
    assert report.summary["skill"][0]["barely_better"] is is_weak
    assert [warning in text and "'random'" not in text for text in report.warnings] == [True] * bool(warning)


def fix(rule, **tables):
    changes = [rule] if rule else []
    return FixEvidence(
        changes=changes, levers=[], house_rule=rule, amounts={}, words=len(changes), tables=tables, figures={}
    )


@pytest.mark.parametrize(
    ("now", "fixed", "advice"),
    [
        ((0.5, 10**5), (0.5, 10**5), "Keep the rules as they are"),
        ((0.6, 10**5), (0.5, 10**5), "Use this rule"),
        ((0.7, 10**5), (0.6, 10**5), "The fairest rule found"),
        ((0.6, 30), (0.5, 10**5), "Play more games before you decide"),
        ((0.5, 30), (0.9, 30), "Play more games before you decide"),
        ((0.6, 10**5), (0.5, 30), "Play more games before you pick a fix"),
        ((0.6, 10**5), (0.7, 10**5), "Look for another way"),
    ],
)
def test_fairness_advises_only_what_the_games_show(now, fixed, advice):
    report, tables = Report("", ""), {"balanced": seats(*now)}
    fixes = [fix("", **tables), fix("Swap.", balanced=seats(*fixed))]
    add_advice(report, ranked(fixes, Standard(tables, 0.02, True)), {}, "balanced")
    assert report.advice.sentence.startswith(advice)


def test_a_fix_that_helps_experts_and_wrecks_the_game_for_novices_is_not_confirmed():
    now = {"novice": seats(0.5, 10**5), "expert": seats(0.6, 10**5)}
    fixes = [fix("Swap.", novice=seats(0.3, 10**5), expert=seats(0.5, 10**5))]
    assert not ranked(fixes, Standard(now, 0.02, True))[0].is_confirmed


def test_a_fairer_result_is_no_reason_to_avoid_a_pair():
    def reading(first, rounds):
        return Reading(gaps=seat_gaps(seats(first, 1000)), figures={"rounds": Sample.of_equal(rounds, 1000)})

    goals = [
        Goal(text="seats", name="seats", is_share=True, high=0.02, direction=-1),
        Goal(text="rounds=4..5", name="rounds", label="Rounds", low=4, high=5),
    ]
    pair = Ranked(ids=("a", "b"), seats=Pooled([], []), reading=reading(0.6, 3))
    # By luck, the first games without a twist were level, and the fresh ones were not.
    advice = Advice(
        goals=goals, is_default=True, usual=reading(0.5, 4.5), ranked=[pair], fresh_usual=reading(0.7, 4.5)
    )
    (reason,) = _pick(advice, Pick(ids=pair.ids, fresh=reading(0.6, 3)), -1)["reasons"]
    assert "rounds is 3, against 4.5" in reason


def test_twists_gives_each_figure_its_own_interval_and_names_its_games(tmp_path):
    setup = {"players": 2, "objectives": "short", "games": 80, **QUIET}
    found = balance.twists(twists="paid_dice", out=tmp_path / "twists", **setup)
    alone = balance.simulate(twists="paid_dice", out=tmp_path / "alone", **setup).summary["rounds"]
    row = found.tables["pairs"].iloc[1]
    assert (row["rounds"], row["rounds_low"], row["rounds_high"]) == pytest.approx(tuple(alone.values()))
    usual = float(re.search(r"against (\S+) with no twist", found.summary["key_figures"][0]["label"])[1])
    assert usual == pytest.approx(found.summary["no_twist_fresh"]["rounds"]["value"], abs=0.051)
    assert "In 40 fresh games" in " ".join(found.findings)
    assert any(text.startswith("From the first games, 80") for text in passages(found))


def test_the_threat_in_a_title_is_the_threat_in_its_table(island_run):
    title = next(claim for claim in claims(island_run) if claim.startswith("Security is"))
    number, threat, with_die = re.search(
        r"round (\d+).*threat of (\S+) from dinosaurs, or (\S+)", title
    ).groups()
    row = island_run.tables["threat"].set_index("round").loc[int(number)]
    assert (float(threat), float(with_die)) == pytest.approx((row["threat"], row["danger"]), abs=0.051)
    assert {"Threat from dinosaurs", "Threat with the held die"} <= set(passages(island_run))


def test_one_trained_network_gives_no_verdict_on_the_seats(tmp_path):
    network = tmp_path / "trained.npz"
    network.write_bytes(trained(table(OWN["game"]), 2000).network_file)
    setup = {"strategy": network, "set": "head_start=[9,0]", "games": 300, **OWN}
    simulated = balance.simulate(out=tmp_path / "simulate", **setup).summary
    assert (simulated["verdict"], simulated["seats"][0]["win_share"]["low"] > 0.8) == ("undecided", True)
    searched = balance.fairness(out=tmp_path / "fairness", **setup).summary
    assert (searched["setups"][0]["verdict"], searched["setups"][0]["advised"]) == ("undecided", None)
    compared = balance.compare(with_="head_start=0", out=tmp_path / "compare", **setup).summary
    for summary in (simulated, searched, compared):
        assert summary["advice"].startswith("Train a second network")
    assert "advantage" not in simulated["answer"] + searched["answer"]
