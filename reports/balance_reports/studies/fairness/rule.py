"""The usual handicap alone, for the study's own players: the best rule, and how far the others got."""

from balance_reports.document.report import Report, Section
from balance_reports.measure.seats import widest_gap
from balance_reports.studies.fairness.setups import Setups, gap_map
from balance_reports.studies.sections.seats import seat_columns

_MOST_DRAWN = 20  # of the rules tried


def add_rule(report: Report, setups: Setups) -> None:
    focus, noun = setups.focus, setups.handicap.noun
    now, rule = setups.amounts(focus.amounts), setups.amounts(focus.rule)
    chart = setups.bars({f"Now: {now}": focus.seats, f"Picked: {rule}": focus.rule_seats})
    title = f"By the {noun} alone, no rule is shown to be fairer than {now}"
    if setups.handicap_alone(focus).is_confirmed:
        title = f"By the {noun} alone, {rule} suits these players best"
    note = (
        f"{setups.handicap.searched} The simplest rule inside the margin wins. On fresh games its verdict "
        f"is: {setups.focus_advised.verdict.word}."
    )
    report.sections.append(Section("rule", title, note, setups.rows(focus.rule_seats), chart, is_pick=True))
    if len(setups.each) > 1:
        fair = sum(each.verdict.word == "fair" for each in setups.advised)
        title = f"One rule for each player count is shown to make {fair} of {len(setups.each)} set-ups fair"
        report.sections.append(setups.grid("rules", title, setups.advised))
        rules = {
            setup.players: setups.amounts(setup.rule)
            for setup in setups.each
            if setups.handicap_alone(setup).is_confirmed
        }
        told = "; ".join(f"{rule} for {players} players" for players, rule in rules.items())
        if told:
            report.findings.append(f"By the {noun} alone, the best is {told}. {title}.")
    report.sections.append(_tried(setups))


def _tried(setups: Setups) -> Section:
    tried = {setups.amounts(each.amounts): each.seats for each in setups.focus.tried}
    table = [
        {setups.handicap.key: name, "games": seats[0].count, **seat_columns(seats, len(seats))}
        for name, seats in tried.items()
    ]
    title = f"How far {len(tried)} rules got" if len(tried) > 1 else "No other rule was tried"
    note = f"For {setups.focus.name}. These guided the search, so the best of them looks better than it is."
    drawn = sorted(tried, key=lambda name: widest_gap(tried[name]).value)[:_MOST_DRAWN]
    if len(drawn) < len(tried):
        note += f" The chart has the {len(drawn)} most level."
    chart = gap_map({name: seats for name, seats in tried.items() if name in drawn})
    return Section("tried", title, note, table, chart)
