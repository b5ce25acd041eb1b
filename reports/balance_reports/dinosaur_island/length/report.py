"""The report on how long games of Dinosaur Island run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from balance_reports.dinosaur_island.game import REPORT
from balance_reports.dinosaur_island.length.evidence import LENGTHS, CellEvidence, LengthEvidence, pace_of
from balance_reports.dinosaur_island.length.sections import (
    add_character,
    add_objectives,
    add_playtests,
    cell_name,
    estimate_of,
)
from balance_reports.evidence.rows import quantile
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.prose import counted, heading, listed, span
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.sections.basis import MORE_GAMES, keep_only_tables, new_report, too_few
from balance_reports.sections.checks import add_checks
from balance_reports.stats.estimates import FEW_GAMES, MIN_GAMES, Estimate, share_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# This many minutes per player per round puts a three-player medium game near the box's 90 minutes.
ASSUMED_PACE = 6.0
_LINEUPS = ("patient", "hurried", "novice")
_SHARE_DRAWN = 0.998  # The chart shows this share of the games, and leaves out the longest.
_ROUNDS_COLUMNS = (
    *("players", "objectives", "rounds", "rounds_10th", "rounds_median", "rounds_90th"),
    *("minutes", "round_limit"),
)


def length_report(evidence: LengthEvidence, info: ScenarioInfo, pace: float | None) -> Report:
    every_length = replace(info, options={**info.options, "objectives": None})
    report = new_report(
        "how long does a game run?", REPORT, every_length, info.phrases["twists"], checked=True
    )
    cells, measured = evidence.cells, pace_of(evidence.playtests)
    minutes, source = ASSUMED_PACE, "which is an assumption"
    if pace:
        minutes, source = pace, "as you set it"
    elif measured:
        minutes, source = measured.value, "as in your playtests"
    lengths = [_summary(cell, minutes) for cell in cells]
    report.summary |= {"lengths": lengths, "pace": minutes, "pace_assumed": pace is not None or not measured}
    report.basis["Pace"] = (
        f"Minutes are rounds times players times {minutes:.3g} minutes, {source}. --pace sets it."
    )
    focus = [cell for cell in cells if cell.players == info.players]
    _add_answer(report, focus, minutes, source, is_assumed=not (pace or measured))
    _add_rounds(report, evidence, lengths)
    _add_lineups(report, cells, focus[-1])
    add_objectives(report, evidence, info)
    add_character(report, evidence, focus)
    what = "A long game's excess over a short one"
    report.trust = add_checks(report, what, "rounds", evidence.checks, claim="The gap between short and long")
    if (played := focus[0].figures["rounds"].count) < FEW_GAMES:
        keep_only_tables(report)
        report.answer, report.advice = too_few(played, "how long a game runs"), MORE_GAMES
    if evidence.playtests:
        add_playtests(report, evidence.playtests, cells)
    games = {
        "A typical long game": evidence.typical,
        "The longest": evidence.longest,
        "The shortest": evidence.shortest,
    }
    report.games = {why: GameLink(game.number, game.scenario) for why, game in games.items()}
    return report


def _minutes(cell: CellEvidence, pace: float) -> Estimate:
    return estimate_of(cell, "rounds").times(pace * cell.players)


def _summary(cell: CellEvidence, pace: float) -> Row:
    return {
        "players": cell.players,
        "objectives": cell.objectives,
        **{name: estimate_of(cell, name) for name in cell.figures},
        "rounds_10th": quantile(cell.rounds, 0.1),
        "rounds_median": quantile(cell.rounds, 0.5),
        "rounds_90th": quantile(cell.rounds, 0.9),
        "minutes": _minutes(cell, pace),
        **{f"rounds_{lineup}": sample.mean() for lineup, sample in cell.lineups.items()},
    }


def _add_answer(
    report: Report, focus: Sequence[CellEvidence], pace: float, source: str, *, is_assumed: bool
) -> None:
    averages = listed(brief(estimate_of(cell, "rounds")) for cell in focus)
    minutes = listed(5 * max(1, round(_minutes(cell, pace).value / 5)) for cell in focus)
    report.answer = Statement(
        f"With {focus[0].players} players, short, medium and long games average {averages} rounds."
    )
    report.advice = Statement(
        f"Tell players to allow about {minutes} minutes.",
        f"That is at {pace:.3g} minutes a player a round, {source}.",
    )
    if is_assumed:
        report.advice = Statement(
            "Time a few real games before you print a playing time.",
            f"At an assumed {pace:.3g} minutes a player a round, they would take about {minutes} minutes.",
        )
    for cell in focus:
        typical_range = span(quantile(cell.rounds, 0.1), quantile(cell.rounds, 0.9))
        report.key_figures.append(
            KeyFigure(counted(typical_range, "round"), f"in four of five {cell.objectives} games")
        )


def _add_rounds(report: Report, evidence: LengthEvidence, lengths: Sequence[Row]) -> None:
    averages = sorted((estimate_of(cell, "rounds") for cell in evidence.cells), key=lambda mean: mean.value)
    title = f"Games run for {counted(span(brief(averages[0]), brief(averages[-1])), 'round')} on average"
    note = "How many games take each number of rounds, leaving out the rarest and longest."
    table = [{key: row[key] for key in _ROUNDS_COLUMNS} for row in lengths]
    report.sections.append(Section("rounds", title, note, table, _rounds_chart(evidence)))
    report.summary["spread"] = [
        {"set_up": cell_name(cell), "rounds": rounds, "share": share_of(games, sum(cell.rounds.values()))}
        for cell in evidence.cells
        for rounds, games in cell.rounds.items()
    ]


def _rounds_chart(evidence: LengthEvidence) -> charts.Chart:
    places = {(cell.players, cell.objectives): place for place, cell in enumerate(evidence.cells)}
    real = Counter((game.rounds, places[game.players, game.objectives]) for game in evidence.playtests)

    def draw(axes: Axes) -> None:
        for place, cell in enumerate(evidence.cells):
            games, longest = sum(cell.rounds.values()), quantile(cell.rounds, _SHARE_DRAWN)
            shares = {rounds: count / games for rounds, count in cell.rounds.items() if rounds <= longest}
            ink = charts.colour(LENGTHS.index(cell.objectives))
            axes.bar(list(shares), [-1.3 * share for share in shares.values()], 0.8, place + 0.42, color=ink)
        if real:
            axes.scatter(
                [rounds for rounds, _ in real],
                [place for _, place in real],
                s=[min(200, 22 * count) for count in real.values()],
                c=charts.PAPER,
                edgecolors=charts.INK,
                zorder=4,
                label="Your playtests",
            )
        charts.label_axes(axes, "", "")
        charts.label_rows(
            axes, list(map(cell_name, evidence.cells)), "Rounds played; a taller bar is more games"
        )
        charts.legend(axes)

    names = list(map(cell_name, evidence.cells))
    shares: dict[str, dict[str, Estimate]] = {}
    for cell in evidence.cells:
        for rounds, count in cell.rounds.items():
            if rounds <= quantile(cell.rounds, _SHARE_DRAWN):
                shares.setdefault(counted(rounds, "round"), {})[cell_name(cell)] = share_of(
                    count, sum(cell.rounds.values())
                )
    return charts.Chart(draw, charts.rows_height(names, 1.6), charts.row_tips(shares, names))


def _add_lineups(report: Report, cells: Sequence[CellEvidence], long_game: CellEvidence) -> None:
    rounds = {
        cell_name(cell): {
            "these_players": cell.figures["rounds"].mean(),
            **{lineup: cell.lineups[lineup].mean() for lineup in _LINEUPS},
        }
        for cell in cells
    }
    long = {lineup: long_game.lineups[lineup].mean() for lineup in _LINEUPS}
    if long["patient"].exceeds(long["hurried"]) and long_game.lineups["patient"].count >= MIN_GAMES:
        report.findings.append(
            f"Players choose when it ends: a long game takes {counted(brief(long['hurried']), 'round')} at a "
            f"hurried table, and {brief(long['patient'])} at a patient one."
        )
    least, *_, most = sorted(long.values(), key=lambda rounds: rounds.value)
    title = "A long game does not clearly vary with who is playing"
    if most.low > least.high:
        title = f"A long game varies by {most.value - least.value:.1f} rounds with who is playing"
    note = (
        "A hurried table races for the objectives, a patient one makes no detour for them, and novices "
        "misjudge their moves."
    )
    table = [{"set_up": name, **by_lineup} for name, by_lineup in rounds.items()]
    series = {
        heading(lineup): {name: by_lineup[lineup] for name, by_lineup in rounds.items()}
        for lineup in ("these_players", *_LINEUPS)
    }
    report.sections.append(
        Section("tables", title, note, table, charts.dots(series, "Average rounds", level=None))
    )
