"""The report on how likely the tower is to fall."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import listed, span
from balance_reports.document.report import Report, Row, ScenarioInfo, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.rhino_hero.model import TERMS, is_calibrated, ranges_of
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import seat_verdicts
from balance_reports.studies.rhino_hero import heights
from balance_reports.studies.rhino_hero.basis import caveat
from balance_reports.studies.rhino_hero.game import REPORT
from balance_reports.studies.sections.seats import seat_columns
from balance_reports.studies.simulate import basis

_HAND_AXIS, _ODDS_AXIS = "Starting hand (roofs)", "Games in which the tower falls (%)"
_VERDICT_MARKS = {"fair": "", "undecided": "?", "unfair": "!"}


def collapse_report(
    evidence: Evidence, facts: ScenarioInfo, hand: int, target: float, margin: float
) -> Report:
    report = Report(
        "Rhino Hero: how likely is the tower to fall?", f"{facts.setting('foundation')} foundation"
    )
    report.basis = basis(REPORT, facts) | {"The model's band": _band_text(facts)}
    cells = [_cell(row) for row in evidence["cells"]]
    focus = next(cell for cell in cells if (cell["players"], cell["hand"]) == (facts.players, hand))
    report.summary |= {"calibrated": is_calibrated(facts), "cells": cells}
    _add_odds(report, cells, focus)
    _add_targets(report, evidence["targets"], target)
    heights.add_turns(report, evidence["turns"], focus)
    heights.add_survival(report, evidence["ends"], focus)
    _add_foundations(report, evidence["foundations"], focus)
    _add_fairness(report, evidence["cells"], facts, margin)
    report.findings += caveat(facts)
    names = {"typical": "A typical game", "lowest": "The lowest tower", "highest": "The highest"}
    report.games_to_replay = {label: evidence[key] for key, label in names.items()}
    return report


def _band_text(facts: ScenarioInfo) -> str:
    source = "the fit to your log" if is_calibrated(facts) else "their plausible ranges"
    fixed = [term for term, low, high in zip(TERMS, *ranges_of(facts), strict=True) if low == high]
    text = (
        f"The band is the middle 95% of the odds when the model's settings are redrawn from {source}, with "
        "the players' choices held as they are. It does not cover the shape of the model itself."
    )
    return text + (
        f" Your own {listed(fixed)} came with no range, and adds no doubt."
        if fixed and not is_calibrated(facts)
        else ""
    )


def _cell(row: Row) -> Row:
    odds = row["collapse"].share()
    doubted = Estimate(odds.value, min(odds.low, row["band"][0]), max(odds.high, row["band"][1]), "share")
    return {
        "players": row["players"],
        "hand": row["hand"],
        "marked": row["marked"],
        "collapse": odds,
        "model_band": doubted,
    }


def _range(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.0f}% to {100 * estimate.high:.0f}%"


def _add_odds(report: Report, cells: list[Row], focus: Row) -> None:
    own = [cell for cell in cells if cell["players"] == focus["players"]]
    marked = [cell for cell in cells if cell["marked"]]
    others = listed(
        f"{cell['collapse'].value:.0%} for {cell['players']} players" for cell in marked if cell is not focus
    )
    report.findings.append(
        f"With {focus['players']} players and hands of {focus['hand']}, the tower falls in "
        f"{focus['collapse']} of "
        f"games, but anywhere from {_range(focus['model_band'])} given the doubt over the model"
        + (f". At the other official hands, the model's best guess is {others}." if others else ".")
    )
    series: dict[str, dict[int, Estimate]] = {}
    for cell in cells:
        series.setdefault(f"{cell['players']} players", {})[cell["hand"]] = cell["collapse"]
    rise = (
        f"{own[0]['collapse'].value:.0%} at a hand of {own[0]['hand']} to {own[-1]['collapse'].value:.0%} "
        f"at a hand of {own[-1]['hand']}"
    )
    outlined = [(f"{cell['players']} players", cell["hand"]) for cell in marked]
    rates = [cell["collapse"].value for cell in marked]
    hands = sorted({cell["hand"] for cell in cells})
    widest = max(cell["collapse"].half_width for cell in cells)
    report.sections += [
        Section(
            "odds",
            f"With {focus['players']} players the odds run from {rise}",
            "Rings mark the official hands, or the one that you gave. Sampling error is drawn, and is "
            f"at most ±{100 * widest:.1f} points.",
            cells,
            _curves(series, marked),
        ),
        Section(
            "doubt",
            f"The doubt over the model spans {_range(focus['model_band'])} at a hand of {focus['hand']}",
            f"For {focus['players']} players; the first table has the band for every cell. More games would "
            "not narrow it.",
            own,
            _curves({"The model as it stands": series[f"{focus['players']} players"]}, [focus], own),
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


def _curves(series: charts.Series, marked: Sequence[Row], banded: Sequence[Row] = ()) -> charts.Chart:
    def draw(axes: Axes) -> None:
        charts.draw_lines(axes, series)
        if banded:
            _, low, high = charts.figures([cell["model_band"] for cell in banded])
            hands = [cell["hand"] for cell in banded]
            axes.fill_between(
                hands, low, high, color=charts.GREY, alpha=0.25, linewidth=0, label="Doubt over the model"
            )
        points = [cell["hand"] for cell in marked], [100 * cell["collapse"].value for cell in marked]
        axes.scatter(*points, s=130, facecolors="none", edgecolors=charts.INK, zorder=3, clip_on=False)
        charts.label_axes(axes, _HAND_AXIS, _ODDS_AXIS)
        axes.set_ylim(-2, 102)
        charts.legend(axes)

    return charts.Chart(draw)


def _add_targets(report: Report, targets: list[Row], target: float) -> None:
    table = [
        {
            "players": row["players"],
            "smallest_hand": row["low"],
            "largest_hand": row["high"],
            "hand": row["hand"],
            "collapse": row["collapse"].share(),
            "out_of_reach": row["out_of_reach"],
        }
        for row in targets
    ]
    report.summary |= {"target": target, "targets": table}
    hands = listed(f"{span(row['low'], row['high'])} for {row['players']} players" for row in targets)
    unreachable = [row["players"] for row in targets if row["out_of_reach"] > 0.5]
    caveat = f"; for {listed(unreachable)} players probably no hand gets there" if unreachable else ""
    report.findings.append(
        f"The hand that comes nearest to a {100 * target:g}% collapse rate is {hands}{caveat}."
    )

    def draw(axes: Axes) -> None:
        places = [f"{row['players']} players" for row in targets]
        low, high = ([row[end] for row in targets] for end in ("low", "high"))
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
            [row["hand"] for row in targets],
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
        f"{span(min(r['low'] for r in targets), max(r['high'] for r in targets))}"
    )
    note = (
        "'Out of reach' is the share of plausible models under which the target lies beyond every hand tried."
    )
    report.sections.append(Section("target", title, note, table, charts.Chart(draw, 2.5)))


def _add_foundations(report: Report, rows: list[Row], focus: Row) -> None:
    table = [
        {
            **row,
            "easy": row["easy"].share(),
            "expert": row["expert"].share(),
            "change": row["change"].mean("share_change"),
        }
        for row in rows
    ]
    report.summary["foundations"] = table
    change = next(row["change"] for row in table if row["players"] == focus["players"])
    series = {
        side.capitalize(): {f"{row['players']} players, hand {row['hand']}": row[side] for row in table}
        for side in ("easy", "expert")
    }
    title = f"The expert foundation changes the odds by {change} points for {focus['players']} players"
    note = (
        "Both sides met the same deals and the same luck. The model counts the expert side as one more "
        "one-wall storey."
    )
    report.sections.append(Section("foundation", title, note, table, charts.bars(series, _ODDS_AXIS)))


def _add_fairness(report: Report, cells: list[Row], facts: ScenarioInfo, margin: float) -> None:
    verdicts = seat_verdicts([cell["seats"] for cell in cells], margin)
    most = max(cell["players"] for cell in cells)
    table, gaps, marks = [], dict[str, dict[int, Estimate]](), {}
    for cell, verdict in zip(cells, verdicts, strict=True):
        seats = seat_columns(cell["seats"], most)
        table.append({"players": cell["players"], "hand": cell["hand"], "verdict": verdict.word, **seats})
        name = f"{cell['players']} players"
        gaps.setdefault(name, {})[cell["hand"]] = seats["seat_1"].shifted(
            -1 / cell["players"], "share_change"
        )
        marks[name, cell["hand"]] = _VERDICT_MARKS[verdict.word]
    report.summary["fairness"] = table
    unfair = sum(verdict.word == "unfair" for verdict in verdicts)
    edges = [gaps[f"{cell['players']} players"][cell["hand"]] for cell in cells if cell["marked"]]
    ends = (min(edges, key=lambda edge: edge.value), max(edges, key=lambda edge: edge.value))
    title = f"The seats are unfair in {unfair} of the {len(cells)} set-ups"
    if not facts.equal_players:
        title = f"Seat and player together are uneven in {unfair} of the {len(cells)} set-ups"
    if undecided := sum(verdict.word == "undecided" for verdict in verdicts):
        title += f", with {undecided} undecided"
    report.findings.append(
        f"{title}; at the hands in use, seat 1's edge over an equal share is {span(*ends)} points."
    )
    note = (
        "Seat 1's win share less an equal share, in points. ! marks a set-up in which some seat is surely "
        f"more than {100 * margin:g} points from level, and ? one that is undecided."
    )
    report.sections.append(Section("fairness", title, note, table, heat_map(gaps, _HAND_AXIS, marks=marks)))
