"""How games of Rhino Hero end: the endings, the height, and who and what brought the tower down."""

import polars as pl

from balance_reports.document import charts
from balance_reports.document.numbers import brief, hedged
from balance_reports.document.prose import counted, plural, span
from balance_reports.document.report import GameLink, KeyFigure, Report, Row, Section
from balance_reports.measure.rows import quantile, sample_of
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.sums import Sums
from balance_reports.stats.estimates import MIN_GAMES, share_of
from balance_reports.stats.verdicts import is_largest

ENDINGS = {
    "collapse": "The tower falls",
    "last_roof": "A last roof is laid",
    "walls_used": "The walls run out",
}
_ACTIONS = {
    "rhino": "Moving the rhino",
    "walls": "Standing the walls",
    "roof": "Laying a roof",
    "second_roof": "Laying a second roof",
}


def add_endings(report: Report, sums: Sums) -> None:
    counts = sums.counts("games", "ending")
    shares = {ending: share_of(counts[ending], counts.total()) for ending in ENDINGS}
    report.summary |= {
        "endings": {name: each.value for name, each in shares.items()},
        "collapse": shares["collapse"],
    }
    report.key_figures.append(KeyFigure(brief(shares["collapse"]), "of towers fall"))
    report.findings.append(
        f"The tower falls in {brief(shares['collapse'])} of games. That rests on a model, and the collapse "
        "study shows how wide the doubt over it is."
    )
    if counts["walls_used"]:
        report.findings.append(f"In {brief(shares['walls_used'])} of games the walls run out.")
    table = [{"ending": ending, "games": counts[ending], "share": share} for ending, share in shares.items()]
    chart = charts.bars({"": {ENDINGS[name]: each for name, each in shares.items()}}, "Share of games (%)")
    title = f"The tower falls in {brief(shares['collapse'])} of games"
    note = "When the walls run out, everyone shares the win."
    report.sections.append(Section("endings", title, note, table, chart))


def add_height(report: Report, sums: Sums) -> None:
    heights = sums.counts("games", "storeys")
    mean, games = sample_of(heights).mean(), heights.total()
    report.summary["storeys"] = mean
    usual = counted(span(quantile(heights, 0.1), quantile(heights, 0.9)), "storey")
    report.key_figures.append(KeyFigure(brief(mean), f"{plural('storey', brief(mean))} in an average tower"))
    report.findings.append(f"At least four towers in five reach {usual}.")
    ends = sums.counts("games", "storeys", "ending")
    table: list[Row] = [
        {
            "storeys": n,
            "fell": share_of(ends[n, "collapse"], games),
            "stood": share_of(heights[n] - ends[n, "collapse"], games),
        }
        for n in heights
    ]
    series = {
        label: {row["storeys"]: row[column] for row in table}
        for column, label in (("stood", "Still standing at the end"), ("fell", "Fell on the next storey"))
    }
    chart = charts.histogram(series, "Storeys completed", "Share of games (%)", side_by_side=True)
    note = "A tower that still stands when the game ends might have gone higher."
    report.sections.append(Section("storeys", f"Most towers reach {usual}", note, table, chart))
    report.games |= {
        "A typical game": GameLink(sums.first_game((pl.col("storeys") - quantile(heights, 0.5)).abs())),
        "The lowest tower": GameLink(sums.first_game(pl.col("storeys"))),
        "The highest": GameLink(sums.first_game(-pl.col("storeys"))),
    }


def add_collapses(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    by_seat, by_action = sums.counts("games", "toppled_by"), sums.counts("games", "failed")
    falls = by_seat.total() - by_seat[0]
    seats = {seat: share_of(by_seat[seat], falls) for seat in range(1, info.players + 1)}
    actions = {action: share_of(by_action[action], falls) for action in _ACTIONS}
    report.summary["seats"] = [
        {**row, "collapse_share": seats[row["seat"]]} for row in report.summary["seats"]
    ]
    report.summary["failed_actions"] = actions
    if not falls:
        return
    seat, action = max(seats, key=lambda n: seats[n].value), max(actions, key=lambda n: actions[n].value)
    clumsiest, cause = "No one seat clearly causes the most collapses", "No one action is the clear cause"
    if falls >= MIN_GAMES and is_largest(seats, seat):
        clumsiest = f"Seat {seat} causes the most collapses, {hedged(seats[seat])} of them"
    if falls >= MIN_GAMES and is_largest(actions, action):
        cause = (
            f"The most common cause of a collapse is {_ACTIONS[action].lower()}, at {hedged(actions[action])}"
        )
    report.findings += [f"{clumsiest}.", f"{cause}."]
    note, axis = f"Out of the {counted(falls, 'game')} in which the tower fell.", "Share of collapses (%)"
    level = (100 / info.players, "Equal share")
    report.sections += [
        Section(
            "collapses_by_seat",
            clumsiest,
            note,
            [{"seat": number, "collapse_share": share} for number, share in seats.items()],
            charts.bars(
                {"": {f"Seat {number}": share for number, share in seats.items()}}, axis, level=level
            ),
        ),
        Section(
            "collapses_by_action",
            f"{_ACTIONS[action]} caused {hedged(actions[action])} of the collapses",
            f"{note} The model makes walls and roofs equally risky, and the walls come first.",
            [{"action": name, "collapse_share": share} for name, share in actions.items()],
            charts.bars({"": {_ACTIONS[name]: share for name, share in actions.items()}}, axis),
        ),
    ]
