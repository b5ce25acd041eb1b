"""Every twist and pair: one matrix with a switch between figures, and the table behind it."""

import math
from collections.abc import Collection, Mapping

from balance_reports.document.charts import Grid
from balance_reports.document.heat_maps import chart_of, grid_of
from balance_reports.document.prose import change_axis, counted
from balance_reports.document.report import Row, Section
from balance_reports.measure.dinosaur_island.twist_advice import Advice, Combination
from balance_reports.measure.dinosaur_island.twists import SHOWN
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import clear_changes, is_noticeable
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations


def pairs_section(found: Combinations, advice: Advice | None, *, as_matrix: bool) -> Section:
    table = _table(found, advice)
    headings = {"twists": "Twists"} | {name: each.label for name, each in SHOWN.items()}
    headings |= {
        name: f"Seat {name.removeprefix('seat_')}'s wins" for name in table[0] if name.startswith("seat_")
    }
    if not as_matrix:
        return Section(
            "pairs",
            "The game with each twist and combination",
            f"{found.first_note} * is a stand-in.",
            table,
            headings=headings,
        )
    views = {}
    for name, figure in SHOWN.items():
        changes = {each.ids: each.change.of[name] for each in found.screened}
        clear = [each.ids for each in found.screened if name in each.change.clear]
        views[figure.label] = _grid(found, changes, clear, change_axis(figure))
    if advice:
        changes = {each.ids: each.seats.changes[0] for each in advice.ranked}
        views["Seat 1's wins"] = _grid(
            found, changes, clear_changes(changes), "Change in seat 1's wins (percentage points)"
        )
    noticed = sum(
        "rounds" in each.change.clear and is_noticeable(each.change.of["rounds"], found.usual["rounds"])
        for each in found.pairs
    )
    title = (
        f"Of {counted(len(found.pairs), 'pair')}, {noticed or 'none'} {'is' if noticed < 2 else 'are'} seen "
        "to change the length of a game noticeably"
    )
    note = (
        f"{found.first_note} Each cell is the change from a game with no twist. An outlined one is a twist "
        "alone, × is a pair that is not allowed, and grey is undecided."
    )
    return Section("pairs", title, note, table, chart_of(next(iter(views.values()))), headings, views=views)


def _table(found: Combinations, advice: Advice | None) -> list[Row]:
    """Absolute figures, with the game that has no twist first."""
    usual = {name: SHOWN[name].estimate(each) for name, each in found.usual.items()}
    seats: dict[Combination, list[Estimate]] = {}
    if advice:
        level = 1 / len(advice.usual.gaps)
        seats = {(): [gap.shifted(level, "share") for gap in advice.usual.gaps]}
        seats |= {each.ids: each.seats.shares for each in advice.ranked}

    def seat_cells(ids: Combination) -> Row:
        return {f"seat_{seat}": share for seat, share in enumerate(seats.get(ids, ()), start=1)}

    own = {each.ids: each.reading.figures for each in advice.ranked} if advice else {}
    rows = [{"twists": "No twist", **usual, **seat_cells(())}]
    for each in found.screened:
        # A change has a narrower interval than either side, so a run that kept only the changes gives none.
        absolute = {
            name: SHOWN[name].estimate(own[each.ids][name])
            if own
            else Estimate(usual[name].value + change.value, -math.inf, math.inf, usual[name].kind)
            for name, change in each.change.of.items()
        }
        rows.append(
            {
                "twists": each.name,
                **absolute,
                **seat_cells(each.ids),
                **each.columns("change", "against_average"),
            }
        )
    return rows


def _grid(
    found: Combinations, changes: Mapping[Combination, Estimate], clear: Collection[Combination], label: str
) -> Grid:
    """Each pair once, under the diagonal, on which the singles lie."""
    singles, played = found.singles, {frozenset(ids): ids for ids in changes}
    places = {
        (row.name, column.name): played.get(frozenset(row.ids + column.ids))
        for count, row in enumerate(singles, start=1)
        for column in singles[:count]
    }
    cells: dict[str, dict[str, Estimate]] = {each.name: {} for each in singles}
    for (row, column), ids in places.items():
        if ids:
            cells[row][column] = changes[ids]
    return grid_of(
        cells,
        label,
        columns=list(cells),
        greyed=[place for place, ids in places.items() if ids not in clear],
        marks={place: "×" for place, ids in places.items() if not ids},
        outlined=[(name, name) for name in cells],
        subjects={place: found.name(ids) for place, ids in places.items() if ids},
    )
