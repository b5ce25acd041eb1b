"""The usual handicap alone, for the study's own players: the best rule, and how far the others got."""

from collections.abc import Sequence

from balance_reports.document.numbers import shown
from balance_reports.document.report import Report, Section
from balance_reports.measure.seats import furthest_seat, widest_gap
from balance_reports.studies.fairness.setups import Judged, Setups, gap_map
from balance_reports.studies.sections.seats import seat_columns

_MOST_DRAWN = 20  # of the rules tried


def add_rule(report: Report, setups: Setups) -> str:
    """Returns the advice."""
    counts = dict.fromkeys(setup.players for setup in setups.each)
    groups = ([each for each in setups.advised if each.setup.players == count] for count in counts)
    advice = " ".join(_advice(setups, group) for group in groups)
    focus = setups.focus
    now, rule = setups.amounts(focus.amounts), setups.amounts(focus.rule)
    chart = setups.bars({f"Now: {now}": focus.seats, f"Best: {rule}": focus.rule_seats})
    title = (
        f"By the {setups.handicap.noun} alone, {rule} suits these players best: on fresh seeds the verdict "
        f"is {setups.focus_advised.verdict.word}"
    )
    note = f"{setups.handicap.searched} The simplest rule inside the margin wins."
    report.sections.append(Section("rule", title, note, setups.rows(focus.rule_seats), chart))
    if len(setups.each) > 1:
        fair = sum(each.verdict.word == "fair" for each in setups.advised)
        title = f"One rule for each player count makes {fair} of the {len(setups.each)} set-ups fair"
        report.sections.append(setups.grid("rules", title, setups.advised))
    report.sections.append(_tried(setups))
    return f"{advice} These figures are from fresh seeds."


def _advice(setups: Setups, group: Sequence[Judged]) -> str:
    """The advice for the set-ups of one player count."""
    first, verdicts = group[0].setup, {each.verdict.word for each in group}
    seat, gap = furthest_seat(each.seats for each in group)
    rule, noun = setups.amounts(first.rule), setups.handicap.noun
    unchanged = first.rule == first.amounts
    if verdicts == {"fair"}:
        advice = f"keep the {noun} at {rule}" if unchanged else f"make the {noun} {rule}"
    elif "unfair" in verdicts:
        best = "none betters the present" if unchanged else "the best is"
        advice = f"no rule tried for the {noun} levels the seats, and {best} {rule}"
    else:
        best = f"still the present {rule}" if unchanged else rule
        advice = f"the best rule found for the {noun} is {best}, not yet shown to be fair"
    return (
        f"For {first.players} players, {advice}: the widest gap is then {shown(gap)} points, at seat {seat}."
    )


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
