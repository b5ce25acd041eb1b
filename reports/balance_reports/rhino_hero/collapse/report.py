"""The report on how likely the tower is to fall."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from balance_reports.evidence.figures import seat_gaps
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.numbers import brief, ends, from_to, hedged, percent
from balance_reports.page.prose import listed, span
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.rhino_hero.collapse.evidence import CellEvidence, CollapseEvidence, Foundations
from balance_reports.rhino_hero.collapse.sections import HAND_AXIS, add_survival, add_targets, add_turns
from balance_reports.rhino_hero.game import REPORT
from balance_reports.rhino_hero.model import TERMS, is_calibrated, ranges_of
from balance_reports.sections.basis import MORE_GAMES, keep_only_tables, new_report, too_few
from balance_reports.sections.checks import add_checks, checked_share
from balance_reports.sections.seats import seat_columns, verdict_on_game
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import seat_verdicts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ODDS_AXIS = "Games in which the tower falls (%)"
_MOSTLY_MODEL = 2  # A band this many times as wide as the luck of the games is mostly doubt over the model.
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
    add_targets(report, evidence, target, focus.players)
    add_turns(report, evidence.turns, focus)
    add_survival(report, evidence.ends, focus)
    _add_foundations(report, evidence.foundations, focus)
    _add_fairness(report, evidence.cells, info, margin)
    if evidence.checks:
        rates = {lineup: checked_share(check) for lineup, check in evidence.checks.items()}
        checked = add_checks(
            report,
            "The collapse rate at the marked hand",
            "%",
            rates,
            claim="The collapse rate",
            written=hedged,
        )
        report.trust = report.trust.plus(str(checked))
    if focus.collapse.count < FEW_GAMES:
        keep_only_tables(report)
        report.answer, report.advice = too_few(focus.collapse.count, "how often the tower falls"), MORE_GAMES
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
    return span(*ends(estimate))


def _add_odds(report: Report, cells: Sequence[CellEvidence], focus: CellEvidence) -> None:
    own = [cell for cell in cells if cell.players == focus.players]
    marked = [cell for cell in cells if cell.marked]
    band, odds = _model_band(focus), focus.collapse.share()
    about = "about " if 0 < odds.value < 1 else ""
    report.answer = Statement(
        f"With {focus.players} players and hands of {focus.hand}, the tower falls in {about}{brief(odds)} "
        "of games."
    )
    narrowing = "More games would narrow that."
    if band.half_width > _MOSTLY_MODEL * odds.half_width:
        narrowing = (
            "More games would hardly narrow that, but the calibrate study would, given a log of real ones."
        )
    report.trust = Statement(
        f"The true figure could be anywhere from {_range(band)}, given the luck of the games and the doubt "
        "over the model.",
        narrowing,
    )
    report.key_figures += [
        KeyFigure(brief(cell.collapse.share()), f"fall with {cell.players} players, hands of {cell.hand}")
        for cell in marked
    ]
    series: dict[str, dict[int, Estimate]] = {}
    for cell in sorted(cells, key=lambda cell: (cell.players, cell.hand)):
        series.setdefault(f"{cell.players} players", {})[cell.hand] = cell.collapse.share()
    rise = (
        f"{brief(own[0].collapse.share())} at a hand of {own[0].hand} to "
        f"{brief(own[-1].collapse.share())} at a hand of {own[-1].hand}"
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
            f"With the doubt over the model, the odds span {_range(band)} at a hand of {focus.hand}",
            f"For {focus.players} players; the first table has the band for every cell. {narrowing}",
            list(map(_row, own)),
            _curves({"The model as it stands": series[f"{focus.players} players"]}, [focus], own),
        ),
        Section(
            "odds_map",
            f"At the outlined hands, {span(percent(min(rates)), percent(max(rates)))} of towers fall",
            "Per cent of games, under the model as it stands. A blank needs more roofs than the deck has.",
            [
                {"players": name, **{f"hand_{hand}": odds.get(hand) for hand in hands}}
                for name, odds in series.items()
            ],
            heat_map(series, HAND_AXIS, outlined=outlined),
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
        charts.label_axes(axes, HAND_AXIS, _ODDS_AXIS)
        axes.set_ylim(-2, 102)
        charts.legend(axes)

    band = {"Doubt over the model": {cell.hand: _model_band(cell) for cell in banded}}
    return charts.Chart(draw, tips=charts.column_tips({**series, **band}, HAND_AXIS))


def _add_foundations(report: Report, foundations: Sequence[Foundations], focus: CellEvidence) -> None:
    table: list[Row] = [
        {
            "players": foundation.players,
            "hand": foundation.hand,
            "easy": foundation.easy.share(),
            "expert": foundation.expert.share(),
            "change": foundation.change.mean("share_change"),
        }
        for foundation in foundations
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
    if not own["change"].excludes(0):
        title = f"The expert foundation does not clearly change the collapses for {focus.players} players"
    note = (
        "Both sides met the same deals and the same luck. The model counts the expert side as one more "
        "one-wall storey."
    )
    report.sections.append(Section("foundation", title, note, table, charts.bars(series, _ODDS_AXIS)))


def _add_fairness(report: Report, cells: Sequence[CellEvidence], info: ScenarioInfo, margin: float) -> None:
    verdicts = [
        verdict_on_game(verdict, info) for verdict in seat_verdicts([cell.seats for cell in cells], margin)
    ]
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
    title = f"The seats are shown to be unfair in {unfair} of the {len(cells)} set-ups"
    if not info.equal_players:
        title = f"Seat and player together are shown to be uneven in {unfair} of the {len(cells)} set-ups"
    if undecided := sum(verdict.word == "undecided" for verdict in verdicts):
        title += f", with {undecided} undecided"
    report.findings.append(f"{title}.")
    note = (
        "Seat 1's wins less an equal share, in percentage points. ! marks a set-up that is surely unfair, "
        "and ? "
        "one that is undecided."
    )
    report.sections.append(Section("fairness", title, note, table, heat_map(gaps, HAND_AXIS, marks=marks)))
