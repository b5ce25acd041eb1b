"""The report on a fit of the collapse model to a log of real games."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import brief, ends, hedged, percent
from balance_reports.page.prose import counted, listed
from balance_reports.page.report import KeyFigure, Report, Row, Section, Statement
from balance_reports.rhino_hero.calibrate.evidence import CalibrateEvidence, Parameter
from balance_reports.rhino_hero.game import basis
from balance_reports.rhino_hero.model import tower_survival
from balance_reports.stats.estimates import FEW_GAMES, MIN_GAMES, Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GAMES_TO_PIN = 100
_NEARLY_SURE, _MAX_ODDS = 0.99, 0.999999
# The log says something about a setting if it narrows the interval to this fraction of the default range.
_PINNED = 0.7


def calibrate_report(evidence: CalibrateEvidence, info: ScenarioInfo, log_name: str) -> Report:
    games = sum(end.games for end in evidence.ends)
    falls = sum(end.games for end in evidence.ends if end.fell)
    parameters = evidence.parameters
    by_turn = all(row.fitted for row in parameters)
    report = Report(
        "Rhino Hero: what do your games say about the collapse model?",
        log_name,
        played_by="From your log",
        offers_doubt=False,
    )
    before, after = evidence.odds_before, _short_of_certain(evidence.odds_after)
    report.summary = {
        "games": games,
        "log": "turns" if by_turn else "games",
        "collapses": falls,
        "parameters": {row.setting: row.estimate for row in parameters},
        "fitted": [row.setting for row in parameters if row.fitted],
        "collapse": after,
    }
    report.answer = Statement(
        _comparison(evidence),
        f"For {info.description}, your games make the chance of a collapse {hedged(after)}, where the "
        f"default model says {brief(before)}.",
    )
    report.advice = Statement(
        "Use the fitted model from now on.", "It is in the run's 'pack' folder: give that to --pack."
    )
    is_usable = report.summary["confirmed"] = games >= FEW_GAMES or _is_apart(evidence)
    if not is_usable:
        report.advice = Statement(
            "Log more games before you rely on the fit.", f"It takes {FEW_GAMES} at the very least."
        )
    open_end = {
        0: "With no collapse, the log cannot say how steady.",
        games: "Every tower fell, so check that no game was left out.",
    }
    report.trust = Statement(
        f"With {counted(games, 'game')} logged, the true chance is probably {_range(after)}.",
        open_end.get(falls, ""),
    )
    report.key_figures += [
        KeyFigure(f"{falls:,} of {games:,}", "of your towers fell"),
        KeyFigure(
            " to ".join(ends(after)) if after.is_vague else brief(after), "chance of a collapse, as fitted"
        ),
        KeyFigure(brief(before), "by the default model"),
    ]
    report.findings.append(_other_settings_finding(parameters[1:], games))
    _add_heights(report, evidence)
    _add_parameters(report, parameters)
    report.basis = {
        "The log": f"{counted(games, 'game')}, of which {falls:,} fell. "
        "Games that stood count as survivals; if some were left out, the fit is too gloomy. "
        "It describes the people who played them.",
        "The fit": "Each interval is a 95% one. Every setting is pulled towards its default, level only "
        "weakly, so that a short log gives a wide answer and not a wild one. The shape of the model is an "
        "assumption.",
        "Stand-ins": basis(info)["Stand-ins"],
    }
    if not by_turn:
        report.basis["Players"] = (
            f"A row a game does not say which roofs were laid, so the fit averages over those that "
            f"'{info.strategies[0]}' players lay."
        )
    return report


def _short_of_certain(odds: Estimate) -> Estimate:
    """Keep the odds below 1. The model is never certain, but its arithmetic may round up to certainty."""
    return replace(odds, value=min(odds.value, _MAX_ODDS), low=min(odds.low, _MAX_ODDS))


def _range(odds: Estimate) -> str:
    if odds.low > _NEARLY_SURE:  # Otherwise the range would round to a certainty.
        return f"over {percent(_NEARLY_SURE)}"
    return f"between {percent(odds.low)} and {percent(odds.high)}"


def _against_default(evidence: CalibrateEvidence) -> tuple[Estimate, float]:
    level, *others = evidence.parameters
    if others[0].fitted:  # The other settings may more than undo a change in the level.
        return evidence.odds_after, evidence.odds_before.value
    return level.estimate, level.default.value


def _is_apart(evidence: CalibrateEvidence) -> bool:
    judged, default = _against_default(evidence)
    return judged.excludes(default) and sum(end.games for end in evidence.ends) >= MIN_GAMES


def _comparison(evidence: CalibrateEvidence) -> str:
    judged, default = _against_default(evidence)
    side = "shakier than" if judged.value > default else "steadier than"
    return f"Your table is {side if _is_apart(evidence) else 'not clearly different from'} the default."


def _other_settings_finding(others: Sequence[Parameter], games: int) -> str:
    if not others[0].fitted:
        return (
            "A log with a row for each game fits only the setting 'level', and its interval assumes that the "
            "other five are right. A row for each turn would fit all six."
        )
    moved = [row.setting for row in others if row.estimate.excludes(row.default.value)]
    vague = [row.setting for row in others if row.estimate.half_width > _PINNED * row.default.half_width]
    parts = [
        f"The log moves {listed(moved)} clearly off the default"
        if moved
        else "No other setting clearly moves"
    ]
    if vague:
        more = f" (that takes {_GAMES_TO_PIN} games or more)" if games < _GAMES_TO_PIN else ""
        parts.append(
            f"it says little about {listed(vague)}, where the interval is mostly the default range{more}"
        )
    return "; ".join(parts) + "."


def _add_heights(report: Report, evidence: CalibrateEvidence) -> None:
    steps = tower_survival(evidence.ends)
    curves = zip(steps.items(), evidence.fitted_survival, evidence.default_survival, strict=True)
    table: list[Row] = [
        {
            "storey": storey,
            "games": step.at_risk,
            "observed": step.survival,
            "fitted": fitted,
            "default": default,
        }
        for (storey, step), fitted, default in curves
    ]
    inside = sum(not row["observed"].excludes(row["fitted"]) for row in table)
    title = f"The fitted curve is within your towers' interval at {inside} of {counted(len(table), 'storey')}"
    report.findings.append(f"{title}.")

    def draw(axes: Axes) -> None:
        charts.draw_lines(axes, {"Your towers": {row["storey"]: row["observed"] for row in table}})
        for column, ink, dashes in (("fitted", charts.colour(1), "-"), ("default", charts.GREY, "--")):
            curve = [100 * row[column] for row in table]
            axes.plot(list(steps), curve, dashes, color=ink, label=column.capitalize())
        charts.label_axes(axes, "Storey", "Would stand through it (%)")
        axes.set_ylim(0, 102)
        charts.legend(axes)

    note = (
        "Your curve allows for the games that ended with the tower up. A fitted curve outside its band at "
        "many storeys means that the model suits your games badly."
    )
    series = {
        "Your towers": {row["storey"]: row["observed"] for row in table},
        "Fitted": {
            row["storey"]: Estimate(row["fitted"], row["fitted"], row["fitted"], "share") for row in table
        },
    }
    report.sections.append(
        Section("heights", title, note, table, charts.Chart(draw, tips=charts.column_tips(series, "Storey")))
    )


def _add_parameters(report: Report, parameters: Sequence[Parameter]) -> None:
    def draw(axes: Axes) -> None:
        for index, (column, label) in enumerate((("estimate", "With your log"), ("default", "Default"))):
            value, low, high = charts.figures([getattr(row, column) for row in parameters])
            places = np.arange(len(parameters)) + 0.3 * index - 0.15
            ink = charts.GREY if index else charts.colour(0)
            axes.errorbar(
                value, places, xerr=[value - low, high - value], fmt="os"[index], color=ink, label=label
            )
        axes.set_yticks(
            range(len(parameters)),
            [row.setting if row.fitted else f"{row.setting} (not fitted)" for row in parameters],
        )
        axes.set(xlabel="Value, in natural logarithms of risk", ylim=(len(parameters) - 0.5, -0.5))
        axes.grid(axis="x")
        charts.legend(axes)

    factor = np.exp(parameters[0].estimate.value - parameters[0].default.value)
    title = f"A plain action is about {float(f'{factor:.2g}'):g} times as risky as the default says"
    if not parameters[0].estimate.excludes(parameters[0].default.value):
        title = "A plain action is not clearly riskier or safer than the default says"
    if parameters[1].fitted:
        title = "All six settings are fitted, so no one of them says how risky your table is"
    note = "The manual's page on Rhino Hero says what each setting means."
    series = {
        "With your log": {row.setting: row.estimate for row in parameters},
        "Default": {row.setting: row.default for row in parameters},
    }
    chart = charts.Chart(draw, tips=charts.row_tips(series, list(series["Default"])))
    report.sections.append(Section("parameters", title, note, list(map(dict, parameters)), chart))
