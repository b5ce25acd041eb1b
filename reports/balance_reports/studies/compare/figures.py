"""A chart for each of the figures that the changes move most."""

from collections.abc import Sequence
from itertools import product

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import hedged
from balance_reports.document.prose import change_axis, listed, named
from balance_reports.document.report import Section
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.compare.changes import Changes, told

_MOST_CHARTS, _CHARTS_OF_ONE_CHANGE = 6, 4


def figure_sections(changes: Changes) -> list[Section]:
    shared = [name for name in changes.figures if all(name in each.figures for each in changes.each)]
    seats = changes.seats_among(shared)
    others = sorted(
        set(shared) - set(seats),
        key=lambda name: (-max(each.figures[name].size for each in changes.each), name),
    )
    most = _MOST_CHARTS if len(changes.each) > 1 else _CHARTS_OF_ONE_CHANGE
    groups = [[name] for name in seats] if len(changes.sweeps) == 2 or not seats else [seats]
    moving = [name for name in others if any(name in changes.noticed(each) for each in changes.each)]
    return [
        _section(changes, group) for group in [*groups, *([name] for name in moving[: most - 1])] if group
    ]


def _section(changes: Changes, group: Sequence[str]) -> Section:
    """For one figure, or for all the seats together."""
    figures, places = changes.figures, list(product(changes.each, group))
    title = f"No clear change in {'who wins' if len(group) > 1 else named(figures[group[0]])}"
    if clear := [place for place in places if changes.is_clear(*place)]:
        top, name = max(clear, key=lambda place: abs(place[0].figures[place[1]].change.value))
        title = f"{top.name} takes {told(figures[name], top.figures[name])}"
    before = listed(
        f"{named(figures[key])} {hedged(figures[key].estimate(changes.each[0].figures[key].before))}"
        for key in group
    )
    table = [changes.row(*place) for place in places]
    chart = _grid(changes, group[0]) if len(changes.sweeps) == 2 else _chart(changes, group)
    return Section(
        "seats" if len(group) > 1 else group[0], title, f"Before the change: {before}.", table, chart
    )


def _grid(changes: Changes, name: str) -> charts.Chart:
    """For a sweep of two values."""
    down, across = changes.sweeps
    cells: dict[str, dict[str, Estimate]] = {}
    unclear = set()
    for change in changes.each:
        row, column = f"{down} = {change.at[0]:g}", f"{change.at[1]:g}"
        cells.setdefault(row, {})[column] = change.figures[name].change
        if not changes.is_clear(change, name):
            unclear.add((row, column))
    return heat_map(
        cells,
        f"{change_axis(changes.figures[name])}, with {across} across. Grey is undecided.",
        greyed=unclear,
    )


def _chart(changes: Changes, group: Sequence[str]) -> charts.Chart:
    axis, labels = change_axis(changes.figures[group[0]]), {group[0]: ""}
    if len(group) > 1:
        axis = "Change in wins (percentage points)"
        labels = {name: f"Seat {changes.figures[name].seat}" for name in group}
    if changes.sweeps:
        curves = {
            labels[name]: {each.at[0]: each.figures[name].change for each in changes.each} for name in group
        }
        return charts.lines(curves, changes.sweeps[0], axis, level=(0, "No change"), from_zero=False)
    if len(changes.each) == 1:
        return _before_and_after(changes, group)
    rows = {each.name.replace(";", "\n"): each for each in changes.each}
    series = {labels[name]: {row: each.figures[name].change for row, each in rows.items()} for name in group}
    undecided = [row for row, each in rows.items() if not any(changes.is_clear(each, name) for name in group)]
    return charts.dots(series, axis, greyed=undecided)


def _before_and_after(changes: Changes, group: Sequence[str]) -> charts.Chart:
    figures, found = {name: changes.figures[name] for name in group}, changes.each[0].figures
    series = {
        "Before": {each.label: each.estimate(found[name].before) for name, each in figures.items()},
        "After": {each.label: each.estimate(found[name].after) for name, each in figures.items()},
    }
    first = figures[group[0]]
    return charts.bars(series, "Share of games (%)" if first.is_share else first.unit)
