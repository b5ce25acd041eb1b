"""Which seats and styles gain from the twists that were played again."""

import math

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.figures import paired_change
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import discoveries, seat_verdicts
from balance_reports.studies.dinosaur_island.twists.combinations import Study, wrapped


def add_gains(report: Report, study: Study, usual_seats: list[Sample], margin: float) -> None:
    usual, *verdicts = seat_verdicts([usual_seats, *(row["seats"] for row in study.closer)], margin)
    standouts = {
        study.name(row): _summary(row, verdict.word)
        for row, verdict in zip(study.closer, verdicts, strict=True)
    }
    report.summary["standouts"] = list(standouts.values())
    by_seat = {
        name: {f"Seat {seat['seat']}": seat["win_share_change"] for seat in row["seats"]}
        for name, row in standouts.items()
    }
    seats = _section("seat", by_seat, f"With no twist, the verdict on the seats is {usual.word}.")
    for row in seats.rows:
        row["verdict"] = standouts[row["twists"]]["verdict"]
    by_style = {name: row["styles"] for name, row in standouts.items()}
    styles = _section("style", by_style, "At tables drawn by lot from the styles.")
    report.sections += [seats, styles]
    report.findings.append(f"{seats.title}. {styles.title}.")


def _summary(row: Row, verdict: str) -> Row:
    seats = enumerate(zip(row["seats"], row["seat_changes"], strict=True), 1)
    return {
        "ids": row["ids"],
        **{f"{name}_change": each for name, each in row["change"].items()},
        "verdict": verdict,
        "seats": [
            {"seat": n, "win_share": wins.share(), "win_share_change": paired_change(change, is_share=True)}
            for n, (wins, change) in seats
        ],
        "styles": {name: paired_change(each, is_share=True) for name, each in row["styles"].items()},
    }


def _section(noun: str, cells: charts.Series, note: str) -> Section:
    changes = {
        (row, column): change
        for row, each in cells.items()
        for column, change in each.items()
        if not math.isnan(change.value)  # a style may have sat in no game
    }
    sure = dict(zip(changes, discoveries([each.p_value for each in changes.values()]), strict=True))
    title = f"No {noun}'s win share clearly moves"
    if any(sure.values()):
        row, column = max(filter(sure.get, changes), key=lambda place: abs(changes[place].value))
        title = (
            f"Among the {noun}s, the largest shift in win share is {changes[row, column]} points, for "
            f"{column.lower()} with {row}"
        )
    chart = heat_map(
        {wrapped(row): each for row, each in cells.items()},
        "Change in win share (points)",
        greyed=[(wrapped(row), column) for (row, column), clear in sure.items() if not clear],
    )
    table = [{"twists": row, **each} for row, each in cells.items()]
    return Section(f"{noun}s", title, f"On fresh seeds; grey is undecided. {note}", table, chart)
