"""The rule that the fairness study recommends, and how far the others got."""

from collections.abc import Sequence

from balance_reports.document.report import Report, Row, Section
from balance_reports.studies.fairness.setups import Study, gap_map, widest
from balance_reports.studies.sections.seats import seat_columns


def add_rule(report: Report, study: Study) -> None:
    counts = dict.fromkeys(setup["players"] for setup in study.setups)
    told = (_advice(study, [each for each in study.setups if each["players"] == count]) for count in counts)
    report.findings.append(f"{' '.join(told)} These figures are from fresh seeds.")
    focus = study.focus
    now, rule = study.amounts(focus["amounts"]), study.amounts(focus["rule"])
    chart = study.bars({f"Now: {now}": focus["seats"], f"Best: {rule}": focus["rule_seats"]})
    title = f"With {rule} on fresh seeds, the verdict is {focus['rule_verdict'].word}"
    note = f"{study.lever['searched']} The simplest rule inside the margin wins."
    report.sections.append(Section("rule", title, note, study.rows(focus["rule_seats"]), chart))
    if len(study.setups) > 1:
        fair = sum(setup["rule_verdict"].word == "fair" for setup in study.setups)
        title = f"One rule for each player count makes {fair} of the {len(study.setups)} set-ups fair"
        report.sections.append(study.grid("rules", title, "rule", "rule_seats", "rule_verdict"))
    report.sections.append(_tried(study))


def _advice(study: Study, setups: Sequence[Row]) -> str:
    """For the set-ups of one player count."""
    first, verdicts = setups[0], {setup["rule_verdict"].word for setup in setups}
    seat, gap = widest(setup["rule_seats"] for setup in setups)
    rule, noun = study.amounts(first["rule"]), study.lever["noun"]
    unchanged = first["rule"] == first["amounts"]
    if verdicts == {"fair"}:
        advice = f"keep the {noun} at {rule}" if unchanged else f"make the {noun} {rule}"
    elif "unfair" in verdicts:
        best = "none betters the present" if unchanged else "the best is"
        advice = f"no rule tried for the {noun} levels the seats, and {best} {rule}"
    else:
        best = "still the present" if unchanged else ""
        advice = f"the best rule found for the {noun} is {f'{best} {rule}'.strip()}, not yet shown to be fair"
    return (
        f"For {first['players']} players, {advice}: the widest gap is then {gap} points, at {seat.lower()}."
    )


def _tried(study: Study) -> Section:
    tried = {study.amounts(amounts): seats for amounts, seats in study.focus["tried"]}
    table = [
        {study.lever["key"]: name, "games": seats[0].count, **seat_columns(seats, len(seats))}
        for name, seats in tried.items()
    ]
    title = f"How far {len(tried)} rules got" if len(tried) > 1 else "No other rule was tried"
    note = f"For {study.focus['name']}. These guided the search, so the best of them looks better than it is."
    return Section("tried", title, note, table, gap_map(tried))
