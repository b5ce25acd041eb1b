"""Which seats and styles gain from the twists that were played again."""

import math

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import hedged
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.dinosaur_island.twists import Closer, TwistsEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.stats.changes import paired_change
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.gaps import against_usual
from balance_reports.stats.verdicts import Verdict, clear_changes, seat_verdicts
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations, Measured, wrapped
from balance_reports.studies.sections.seats import verdict_on_game


def add_gains(
    report: Report, found: Combinations, evidence: TwistsEvidence, info: ScenarioInfo, margin: float
) -> None:
    tables = [evidence.usual_seats, *(each.seats for each in evidence.closer)]
    usual, *verdicts = (verdict_on_game(verdict, info) for verdict in seat_verdicts(tables, margin))
    report.summary["standouts"] = [
        _summary(each, found.fresh[each.ids], verdict, margin)
        for each, verdict in zip(evidence.closer, verdicts, strict=True)
    ]
    closer = {found.name(each.ids): each for each in evidence.closer}
    by_seat = {
        name: {f"Seat {seat}": change for seat, change in enumerate(_seat_changes(each), start=1)}
        for name, each in closer.items()
    }
    seats = _section("seat", by_seat, f"With no twist, their verdict on the seats is {usual.word}.")
    for row, each in zip(seats.rows, report.summary["standouts"], strict=True):
        row["against_no_twist"] = each["against_no_twist"]
    by_style = {name: _style_changes(each) for name, each in closer.items()}
    styles = _section("style", by_style, "At tables drawn by lot from the styles.")
    report.sections += [seats, styles]
    report.findings += [f"{seats.title}.", f"{styles.title}."]


def _seat_changes(closer: Closer) -> list[Estimate]:
    return [paired_change(each, is_share=True) for each in closer.seat_changes]


def _style_changes(closer: Closer) -> dict[str, Estimate]:
    return {name: paired_change(each, is_share=True) for name, each in closer.styles.items()}


def _summary(closer: Closer, measured: Measured, verdict: Verdict, margin: float) -> Row:
    seats = enumerate(zip(closer.seats, _seat_changes(closer), strict=True), start=1)
    return {
        "ids": closer.ids,
        **{f"{name}_change": each for name, each in measured.change.of.items()},
        "verdict": verdict.word,
        "against_no_twist": against_usual(
            [each.share() for each in closer.seats], _seat_changes(closer), margin
        ),
        "seats": [
            {"seat": seat, "win_share": wins.share(), "win_share_change": change}
            for seat, (wins, change) in seats
        ],
        "styles": _style_changes(closer),
    }


def _section(noun: str, cells: charts.Series, note: str) -> Section:
    changes = {
        (row, column): change
        for row, each in cells.items()
        for column, change in each.items()
        if not math.isnan(change.value)  # a style may have sat in no game
    }
    title = f"No {noun}'s wins clearly move"
    if clear := clear_changes(changes):
        row, column = max(clear, key=lambda place: abs(changes[place].value))
        title = (
            f"The {noun} whose wins move most is {column.lower()}, by {hedged(changes[row, column])} with "
            f"{row}"
        )
    chart = heat_map(
        {wrapped(row): each for row, each in cells.items()},
        "Change in wins (percentage points)",
        greyed=[(wrapped(row), column) for row, column in changes.keys() - clear],
    )
    table = [{"twists": row, **each} for row, each in cells.items()]
    return Section(f"{noun}s", title, f"On fresh games; grey is undecided. {note}", table, chart)
