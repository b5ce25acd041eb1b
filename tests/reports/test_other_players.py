"""What a report says when other players were asked too."""

from types import SimpleNamespace

import pytest

from balance_reports.page.report import Report
from balance_reports.sections.checks import add_checks
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.studies.components.prices import opinion_of


@pytest.mark.parametrize(
    ("expert", "reach", "depends"),
    [(24, 1, True), (12, 1, True), (24, 7, False), (18.5, 0.01, False)],
    ids=["larger", "smaller", "too few games to tell", "surely different, but slightly"],
)
def test_a_finding_that_holds_may_still_depend_on_skill(expert, reach, depends):
    report, own = Report("", ""), Estimate(18, 17.99, 18.01)
    trust = add_checks(
        report, "The gap", "points", {"own": own, "expert": Estimate(expert, expert - reach, expert + reach)}
    )
    assert report.summary["checks"]["depends_on_skill"] == depends
    assert ("depends on skill" in trust.detail) == depends


def effect(average, trials=400):
    return Sample(trials, average * trials, (average**2 + 25) * trials)


@pytest.mark.parametrize(
    ("taken", "offered", "forced", "chosen", "opinion"),
    [
        (300, 1000, -1, 1, "learned uses it"),
        (300, 1000, -3, -2, "undecided"),
        (5, 1000, -3, 0, "weak for learned too"),
        (5, 1000, 0.2, 0, "undecided"),
        (0, 10, -3, 0, "undecided"),
    ],
)
def test_a_second_opinion_is_given_only_where_it_is_sure(taken, offered, forced, chosen, opinion):
    trials = SimpleNamespace(
        taken=Sample.of_events(taken, offered), margin=effect(forced), chosen=effect(chosen)
    )
    assert opinion_of(trials, SimpleNamespace(taken=Sample.of_events(5, 1000))) == opinion


@pytest.mark.parametrize(("own", "learned"), [((0, 2), (2, 2)), ((0, 8), (3, 10))])
def test_a_piece_that_chance_made_look_unused_gets_no_second_opinion(own, learned):
    trials = SimpleNamespace(taken=Sample.of_events(*learned), margin=effect(1), chosen=effect(1))
    assert opinion_of(trials, SimpleNamespace(taken=Sample.of_events(*own))) == "undecided"
