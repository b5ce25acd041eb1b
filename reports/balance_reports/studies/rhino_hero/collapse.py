"""The report on how likely the tower is to fall."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import brief, from_to
from balance_reports.document.prose import counted, listed, span
from balance_reports.document.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.measure.rhino_hero.collapse import CellEvidence, CollapseEvidence, Foundations, Target
from balance_reports.measure.rhino_hero.model import TERMS, is_calibrated, ranges_of
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import seat_gaps
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import seat_verdicts
from balance_reports.studies.rhino_hero import heights
from balance_reports.studies.rhino_hero.game import REPORT
from balance_reports.studies.sections.basis import new_report
from balance_reports.studies.sections.robustness import add_checks
from balance_reports.studies.sections.seats import seat_columns

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HAND_AXIS, _ODDS_AXIS = "Starting hand (roofs)", "Games in which the tower falls (%)"
_VERDICT_MARKS = {"fair": "", "undecided": "?", "unfair": "!"}


def collapse_report(
    evidence: CollapseEvidence, info: ScenarioInfo, hand: int, target: float, margin: float
) -> Report:
    subtitle = f"{info.setting('foundation')} foundation"
    report = new_report(
        "how likely is the tower to fall?", REPORT, info, subtitle, checked=bool(evidence.checks)
    )
    report.basis["The model's band"] = _band_text(info)
    cells = evidence.cells
    focus = next(cell for cell in cells if (cell.players, cell.hand) == (info.players, hand))
    report.summary |= {"calibrated": is_calibrated(info), "cells": list(map(_row, cells))}
    _add_odds(report, cells, focus)
    _add_targets(report, evidence.targets, target, focus.players)
    heights.add_turns(report, evidence.turns, focus)
    heights.add_survival(report, evidence.ends, focus)
    _add_foundations(report, evidence.foundations, focus)
    _add_fairness(report, evidence.cells, info, margin)
    if evidence.checks:
        rates = {lineup: each.share() for lineup, each in evidence.checks.items()}
        checked = add_checks(
            report,
            "The collapse rate at the marked hand",
            "%",
            rates,
            claim="The collapse rate",
            written=brief,
        )
        report.trust = report.trust.plus(str(checked))
    report.games = {
        "A typical game": GameLink(evidence.typical),
        "The lowest tower": GameLink(evidence.lowest),
        "The highest": GameLink(evidence.highest),
    }
    return report


def _band_text(info: ScenarioInfo) -> str:
    source = "the fit to your log" if is_calibrated(info) else "their plausible ranges"
    fixed = [term for term, low, high in zip(TERMS, *ranges_of(info), strict=True) if low == high]
    text = (
        f"The band is the middle 95% of the odds when the model's settings are redrawn from {source}, with "
        "the players' choices held as they are. It does not cover the shape of the model itself."
    )
    return text + (
        f" Your own {listed(fixed)} came with no range, and adds no doubt."
        if fixed and not is_calibrated(info)
        else ""
    )


def _model_band(cell: CellEvidence) -> Estimate:
    odds, (low, high) = cell.collapse.share(), cell.band
    return Estimate(odds.value, min(odds.low, low), max(odds.high, high), "share")


def _row(cell: CellEvidence) -> Row:
    return {
        "players": cell.players,
        "hand": cell.hand,
        "marked": cell.marked,
        "collapse": cell.collapse.share(),
        "model_band": _model_band(cell),
    }


def _range(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.0f}% to {100 * estimate.high:.0f}%"


def _add_odds(report: Report, cells: Sequence[CellEvidence], focus: CellEvidence) -> None:
    own = [cell for cell in cells if cell.players == focus.players]
    marked = [cell for cell in cells if cell.marked]
    report.answer = Statement(
        f"With {focus.players} players and hands of {focus.hand}, the tower falls in about "
        f"{brief(focus.collapse.share())} of games."
    )
    report.trust = Statement(
        f"The true figure could be anywhere from {_range(_model_band(focus))}, given the doubt over the "
        "model.",
        "More games would not narrow that, but a log of real ones would: see 'balance calibrate'.",
    )
    report.key_figures += [
        KeyFigure(brief(cell.collapse.share()), f"fall with {cell.players} players, hands of {cell.hand}")
        for cell in marked
    ]
    series: dict[str, dict[int, Estimate]] = {}
    for cell in sorted(cells, key=lambda cell: (cell.players, cell.hand)):
        series.setdefault(f"{cell.players} players", {})[cell.hand] = cell.collapse.share()
    rise = (
        f"{own[0].collapse.share().value:.0%} at a hand of {own[0].hand} to "
        f"{own[-1].collapse.share().value:.0%} at a hand of {own[-1].hand}"
    )
    outlined = [(f"{cell.players} players", cell.hand) for cell in marked]
    rates = [cell.collapse.share().value for cell in marked]
    hands = sorted({cell.hand for cell in cells})
    report.sections += [
        Section(
            "odds",
            f"With {focus.players} players the odds run from {rise}",
            "Rings mark the official hands, or the one that you gave.",
            list(map(_row, cells)),
            _curves(series, marked),
        ),
        Section(
            "doubt",
            f"The doubt over the model spans {_range(_model_band(focus))} at a hand of {focus.hand}",
            f"For {focus.players} players; the first table has the band for every cell. More games would "
            "not narrow it.",
            list(map(_row, own)),
            _curves({"The model as it stands": series[f"{focus.players} players"]}, [focus], own),
        ),
        Section(
            "odds_map",
            f"At the outlined hands, {span(f'{min(rates):.0%}', f'{max(rates):.0%}')} of towers fall",
            "Per cent of games, under the model as it stands. A blank needs more roofs than the deck has.",
            [
                {"players": name, **{f"hand_{hand}": odds.get(hand) for hand in hands}}
                for name, odds in series.items()
            ],
            heat_map(series, _HAND_AXIS, outlined=outlined),
        ),
    ]


def _curves(
    series: charts.Series, marked: Sequence[CellEvidence], banded: Sequence[CellEvidence] = ()
) -> charts.Chart:
    def draw(axes: Axes) -> None:
        charts.draw_lines(axes, series)
        if banded:
            _, low, high = charts.figures([_model_band(cell) for cell in banded])
            hands = [cell.hand for cell in banded]
            axes.fill_between(
                hands, low, high, color=charts.GREY, alpha=0.25, linewidth=0, label="Doubt over the model"
            )
        points = [cell.hand for cell in marked], [100 * cell.collapse.share().value for cell in marked]
        axes.scatter(*points, s=130, facecolors="none", edgecolors=charts.INK, zorder=3, clip_on=False)
        charts.label_axes(axes, _HAND_AXIS, _ODDS_AXIS)
        axes.set_ylim(-2, 102)
        charts.legend(axes)

    band = {"Doubt over the model": {cell.hand: _model_band(cell) for cell in banded}}
    return charts.Chart(draw, tips=charts.column_tips({**series, **band}, _HAND_AXIS))


def _add_targets(report: Report, targets: Sequence[Target], target: float, players: int) -> None:
    table = [
        {
            "players": each.players,
            "smallest_hand": each.low,
            "largest_hand": each.high,
            "hand": each.hand,
            "collapse": each.collapse.share(),
            "out_of_reach": each.out_of_reach,
        }
        for each in targets
    ]
    report.summary |= {"target": target, "targets": table}
    own = next(each for each in targets if each.players == players)
    doubt = (
        f"Real towers may be steadier or shakier, so the best number may be from {own.low} to {own.high}."
        if own.low < own.high
        else ""
    )
    report.advice = Statement(
        f"To come nearest to a {100 * target:g}% collapse rate with {players} players, deal "
        f"{counted(own.hand, 'roof')} each.",
        doubt,
    )
    if unreachable := [each.players for each in targets if each.out_of_reach > 0.5]:
        report.advice = report.advice.plus(f"For {listed(unreachable)} players probably no hand gets there.")

    def draw(axes: Axes) -> None:
        places = [f"{each.players} players" for each in targets]
        low, high = [each.low for each in targets], [each.high for each in targets]
        axes.hlines(
            places,
            low,
            high,
            color=charts.GREY,
            alpha=0.5,
            linewidth=9,
            capstyle="round",
            label="Doubt over the model",
        )
        axes.plot(
            [each.hand for each in targets],
            places,
            "o",
            markersize=7,
            color=charts.colour(0),
            label="The model as it stands",
        )
        charts.label_axes(axes, _HAND_AXIS, "")
        axes.set(xlim=(0.5, max(high) + 1), ylim=(len(places) - 0.5, -0.5))
        charts.legend(axes)

    title = (
        f"A {100 * target:g}% collapse rate takes a hand of "
        f"{span(min(each.low for each in targets), max(each.high for each in targets))}"
    )
    note = (
        "'Out of reach' is the share of plausible models under which the target lies beyond every hand tried."
    )
    tips = [
        charts.Tip(
            f"{each.players} players: a hand of {each.hand}, or {span(each.low, each.high)}",
            "y",
            row - 0.5,
            row + 0.5,
        )
        for row, each in enumerate(targets)
    ]
    report.sections.append(Section("target", title, note, table, charts.Chart(draw, 2.5, tips)))


def _add_foundations(report: Report, foundations: Sequence[Foundations], focus: CellEvidence) -> None:
    table: list[Row] = [
        {
            "players": each.players,
            "hand": each.hand,
            "easy": each.easy.share(),
            "expert": each.expert.share(),
            "change": each.change.mean("share_change"),
        }
        for each in foundations
    ]
    report.summary["foundations"] = table
    own = next(row for row in table if row["players"] == focus.players)
    series = {
        side.capitalize(): {f"{row['players']} players, hand {row['hand']}": row[side] for row in table}
        for side in ("easy", "expert")
    }
    title = (
        f"The expert foundation takes collapses {from_to(own['easy'], own['expert'])} for {focus.players} "
        "players"
    )
    note = (
        "Both sides met the same deals and the same luck. The model counts the expert side as one more "
        "one-wall storey."
    )
    report.sections.append(Section("foundation", title, note, table, charts.bars(series, _ODDS_AXIS)))


def _add_fairness(report: Report, cells: Sequence[CellEvidence], info: ScenarioInfo, margin: float) -> None:
    verdicts = seat_verdicts([cell.seats for cell in cells], margin)
    most = max(cell.players for cell in cells)
    table, gaps, marks = [], dict[str, dict[int, Estimate]](), {}
    for cell, verdict in zip(cells, verdicts, strict=True):
        seats = seat_columns(cell.seats, most)
        table.append({"players": cell.players, "hand": cell.hand, "verdict": verdict.word, **seats})
        name = f"{cell.players} players"
        gaps.setdefault(name, {})[cell.hand] = seat_gaps(cell.seats)[0]
        marks[name, cell.hand] = _VERDICT_MARKS[verdict.word]
    report.summary["fairness"] = table
    unfair = sum(verdict.word == "unfair" for verdict in verdicts)
    title = f"The seats are unfair in {unfair} of the {len(cells)} set-ups"
    if not info.equal_players:
        title = f"Seat and player together are uneven in {unfair} of the {len(cells)} set-ups"
    if undecided := sum(verdict.word == "undecided" for verdict in verdicts):
        title += f", with {undecided} undecided"
    report.findings.append(f"{title}.")
    note = (
        "Seat 1's wins less an equal share, in percentage points. ! marks a set-up that is surely unfair, "
        "and ? "
        "one that is undecided."
    )
    report.sections.append(Section("fairness", title, note, table, heat_map(gaps, _HAND_AXIS, marks=marks)))
