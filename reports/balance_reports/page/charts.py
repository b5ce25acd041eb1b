"""The kinds of chart: bars, histograms, lines, dots and heat maps. All are small, to suit a phone."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from balance_reports.page.numbers import rounded, shown
from balance_reports.stats.estimates import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#222222")
INK, GREY, UNDECIDED, RULE, PAPER = "#222222", "#767676", "#b0b0b0", "#e6e6e6", "#ffffff"
MARKERS = "osD^vPX"
_HEIGHT, _ROW_HEIGHT, _LINE_HEIGHT, _FRAME_HEIGHT = 3.1, 0.26, 0.17, 0.75  # These heights are in inches.
_MAX_TICKS = 10
_LABEL_WIDTH, _LABEL_LINES, _AXIS_WIDTH, _LEGEND_WIDTH = 28, 3, 36, 58  # These widths are in characters.

# The estimates are keyed by name, and then by position on the axis.
Series = Mapping[str, Mapping[Any, Estimate]]
Place = tuple[str, Any]  # A place is a row and a column.

_SLANTED_HEIGHT = 0.8  # Slanted labels need this many inches.
_UPRIGHT_ROOM = 36  # The columns' labels stay upright if they fit in this many characters.
_MAX_OPACITY = 0.6  # Text can still be read on a colour of this opacity.


@dataclass(frozen=True)
class Tip:
    """A tooltip with the exact values in one band of a chart."""

    text: str
    axis: str  # The band runs from `low` to `high` along this axis, "x" or "y".
    low: float
    high: float


@dataclass(frozen=True)
class Cell:
    text: str
    tip: str = ""
    # The colour's strength runs from -1 to 1, and is None for an undecided cell.
    strength: float | None = None
    is_outlined: bool = False
    subject: str = ""  # This is the first cell of the matching row in the section's table.


@dataclass(frozen=True)
class Grid:
    label: str
    rows: Sequence[str]
    columns: Sequence[Any]
    cells: Mapping[Place, Cell]
    is_slanted: bool  # The columns' labels are too long to stand side by side.


@dataclass(frozen=True)
class Chart:
    draw: Callable[[Axes], None]
    height: float = _HEIGHT
    tips: Sequence[Tip] = ()
    grid: Grid | None = None  # A page shows a grid as a table, in place of the drawing.
    # A chart with one dot, or with none that is decided, says no more than its title.
    is_telling: bool = True


def _tip_text(heading: str, series: Series, place: Any) -> str:
    values = (
        f"{name}{': ' if name else ''}{shown(estimates[place])}"
        for name, estimates in series.items()
        if place in estimates
    )
    return "\n".join([heading.replace("\n", " "), *values])


def row_tips(series: Series, labels: Sequence[Any]) -> list[Tip]:
    return [
        Tip(_tip_text(str(label), series, label), "y", row - 0.5, row + 0.5)
        for row, label in enumerate(labels)
    ]


def column_tips(series: Series, x_label: str) -> list[Tip]:
    places = sorted({place for estimates in series.values() for place in estimates})
    edges = [-math.inf, *((one + other) / 2 for one, other in pairwise(places)), math.inf]
    name = x_label.partition(",")[0]
    return [
        Tip(_tip_text(f"{name}: {_format_number(place)}", series, place), "x", *band)
        for place, band in zip(places, pairwise(edges), strict=False)
    ]


def _bin_tips(series: Series, x_label: str, width: float) -> list[Tip]:
    """The tooltips of a histogram whose bins hold `width` whole numbers.

    An empty bin has none, and widens no other.
    """
    tips, half_width = [], (width - 1) / 2
    for middle in sorted({place for shares in series.values() for place in shares}):
        ends = " to ".join(dict.fromkeys(map(_format_number, (middle - half_width, middle + half_width))))
        text = _tip_text(f"{x_label.partition(',')[0]}: {ends}", series, middle)
        tips.append(Tip(text, "x", middle - width / 2, middle + width / 2))
    return tips


def _format_number(number: float) -> str:
    return f"{number:z,.{6 if number % 1 else 15}g}".replace("-", "−")


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def figures(estimates: Sequence[Estimate]) -> tuple[Any, Any, Any]:
    """The values, lows and highs in display units.

    An infinite interval collapses to its value, so it is not drawn.
    """
    shown = np.array(
        [
            [estimate.scale * x for x in (estimate.value, estimate.low, estimate.high)]
            for estimate in estimates
        ]
    )
    value, low, high = shown.reshape(-1, 3).T
    return value, np.where(np.isfinite(low), low, value), np.where(np.isfinite(high), high, value)


def legend(axes: Axes) -> None:
    """Put the legend above the plot, where it hides nothing."""
    handles, labels = axes.get_legend_handles_labels()
    if labels:
        labels = [textwrap.fill(label, _LEGEND_WIDTH - 6) for label in labels]
        columns = max(1, min(len(labels), _LEGEND_WIDTH // (max(map(len, labels)) + 6)))
        axes.figure.legend(handles, labels, loc="outside upper center", ncols=columns)


def _in_legend(name: str) -> str:
    """Guard a name that starts with an underscore, which Matplotlib would leave out of the legend."""
    return f"\N{ZERO WIDTH SPACE}{name}" if name.startswith("_") else name


def label_axes(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=textwrap.fill(x_label, _LEGEND_WIDTH), ylabel=textwrap.fill(y_label, _AXIS_WIDTH))
    axes.grid(axis="y")
    axes.locator_params("x", integer=True, min_n_ticks=1)


def mark_level(axes: Axes, level: float, name: str, margin: float = 0, *, across: bool = True) -> None:
    line, band = (axes.axhline, axes.axhspan) if across else (axes.axvline, axes.axvspan)
    line(level, color=INK, linestyle="--", linewidth=1, label=name, zorder=3)
    if margin:
        band(
            level - margin,
            level + margin,
            color=GREY,
            alpha=0.2,
            linewidth=0,
            label="Fair" if name else "",
            zorder=2,
        )


def bars(series: Series, x_label: str, *, level: tuple[float, str] | None = None, margin: float = 0) -> Chart:
    """Horizontal bars with intervals, a row for each label and a bar in it for each series."""
    labels = list(dict.fromkeys(label for estimates in series.values() for label in estimates))
    thickness = 0.76 / len(series)

    def draw(axes: Axes) -> None:
        for index, (name, estimates) in enumerate(series.items()):
            value, low, high = figures(list(estimates.values()))
            places = [
                labels.index(estimate) + (index - (len(series) - 1) / 2) * thickness for estimate in estimates
            ]
            axes.barh(places, value, thickness, color=colour(index), label=_in_legend(name))
            axes.errorbar(value, places, xerr=[value - low, high - value], fmt="none", color=INK, capsize=2)
            for place, estimate in zip(places, estimates.values(), strict=True):
                _write_beside(axes, rounded(estimate), place)
        label_rows(axes, labels, x_label)
        if level:
            mark_level(axes, *level, margin, across=False)
        legend(axes)

    return Chart(
        draw,
        rows_height(labels, 1 + 0.7 * (len(series) - 1)) + _legend_height(series, level),
        row_tips(series, labels),
    )


def _write_beside(axes: Axes, text: str, y: float) -> None:
    """Write text in a column at the right of the plot, where no line can cross it."""
    axes.text(1.02, y, text, transform=axes.get_yaxis_transform(), va="center", fontsize=9)


def wrapped(label: Any) -> str:
    """Wrap a label onto a few short lines. Only a very long one is cut, and its tooltip has it whole."""
    parts = str(label).split("\n")
    return "\n".join(
        textwrap.fill(part, _LABEL_WIDTH, max_lines=_LABEL_LINES, placeholder="…") for part in parts
    )


def _legend_height(series: Series, level: tuple[float, str] | None) -> float:
    names = [name for name in (*series, level[1] if level else "") if name]
    return _LINE_HEIGHT * (1 + sum(len(name) + 6 for name in names) // _LEGEND_WIDTH) if names else 0


def histogram(
    series: Series, x_label: str, y_label: str, *, width: float = 1, side_by_side: bool = False
) -> Chart:
    """Upright bars with intervals, centred on numbers that lie `width` apart."""
    shared = len(series) if side_by_side else 1

    def draw(axes: Axes) -> None:
        for index, (name, estimates) in enumerate(series.items()):
            value, low, high = figures(list(estimates.values()))
            offset = (index - (shared - 1) / 2) * 0.86 * width / shared if side_by_side else 0
            places = np.array(list(estimates), float) + offset
            axes.bar(places, value, 0.86 * width / shared, color=colour(index), label=_in_legend(name))
            axes.vlines(places, low, high, color=INK, linewidth=1)
        label_axes(axes, x_label, y_label)
        legend(axes)

    return Chart(draw, tips=_bin_tips(series, x_label, width))


def draw_lines(axes: Axes, series: Series) -> None:
    for index, (name, estimates) in enumerate(series.items()):
        value, low, high = figures(list(estimates.values()))
        marker = MARKERS[index % len(MARKERS)]
        axes.plot(list(estimates), value, color=colour(index), marker=marker, label=_in_legend(name))
        axes.fill_between(list(estimates), low, high, color=colour(index), alpha=0.2, linewidth=0)


def lines(
    series: Series,
    x_label: str,
    y_label: str,
    *,
    level: tuple[float, str] | None = None,
    remaining: Mapping[int, float] | None = None,
    from_zero: bool = True,
) -> Chart:
    """Curves with their intervals as bands. `remaining` is the share of games behind each point."""

    def draw(axes: Axes) -> None:
        draw_lines(axes, series)
        label_axes(axes, x_label, y_label)
        if any(x % 1 for curve in series.values() for x in curve):
            axes.locator_params("x", integer=False, nbins=6)
        if level:
            mark_level(axes, *level)
        lowest = min(
            (estimate.value * estimate.scale for curve in series.values() for estimate in curve.values()),
            default=0,
        )
        if from_zero and lowest >= 0:
            axes.set_ylim(bottom=0)
        if remaining:
            ticks = list(remaining)[:: math.ceil(len(remaining) / _MAX_TICKS)]
            axes.set_xticks(ticks, [f"{tick}\n{remaining[tick]:.0%}" for tick in ticks], fontsize=8.5)
        legend(axes)

    return Chart(draw, tips=column_tips(series, x_label))


def dots(
    series: Series,
    x_label: str,
    *,
    level: tuple[float, str] | None = (0, ""),
    greyed: Collection[Any] = (),
    margin: float = 0,
) -> Chart:
    """Points with their intervals, a row for each label. Undecided rows are grey."""
    labels = list(dict.fromkeys(label for estimates in series.values() for label in estimates))

    def draw(axes: Axes) -> None:
        for index, (name, estimates) in enumerate(series.items()):
            value, low, high = figures(list(estimates.values()))
            offset = (index - (len(series) - 1) / 2) * 0.7 / len(series)
            places = np.array([labels.index(estimate) for estimate in estimates]) + offset
            inks = [UNDECIDED if label in greyed else colour(index) for label in estimates]
            axes.hlines(places, low, high, colors=inks, linewidth=1.5)
            axes.scatter(value, places, s=22, c=inks, marker=MARKERS[index % len(MARKERS)], zorder=4)
            axes.plot(
                [], [], color=colour(index), marker=MARKERS[index % len(MARKERS)], label=_in_legend(name)
            )
        label_rows(axes, labels, x_label)
        if level:
            mark_level(axes, *level, margin, across=False)
        legend(axes)

    height = rows_height(labels, 1 + 0.35 * (len(series) - 1)) + _legend_height(series, level)
    is_telling = sum(map(len, series.values())) > 1 and any(label not in greyed for label in labels)
    return Chart(draw, height, row_tips(series, labels), is_telling=is_telling)


def label_rows(axes: Axes, labels: Sequence[Any], x_label: str) -> None:
    axes.set_yticks(range(len(labels)), [wrapped(label) for label in labels])
    axes.set(xlabel=textwrap.fill(x_label, _AXIS_WIDTH), ylim=(len(labels) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def rows_height(labels: Sequence[Any], thickness: float = 1) -> float:
    text_lines = max((wrapped(label).count("\n") + 1 for label in labels), default=1)
    return _FRAME_HEIGHT + len(labels) * max(_ROW_HEIGHT * thickness, _LINE_HEIGHT * text_lines + 0.03)


def grid_of(
    cells: Series,
    label: str,
    *,
    columns: Sequence[Any] = (),
    outlined: Collection[Place] = (),
    greyed: Collection[Place] = (),
    marks: Mapping[Place, str] | None = None,
    subjects: Mapping[Place, str] | None = None,
) -> Grid:
    """Build a grid from estimates by row and then column. A missing cell shows only its mark."""
    marks, subjects = marks or {}, subjects or {}
    columns = list(columns or dict.fromkeys(column for row in cells.values() for column in row))
    known = {
        (name, column): estimate
        for name, row in cells.items()
        for column, estimate in row.items()
        if np.isfinite(estimate.value)
    }
    values = {place: estimate.value * estimate.scale for place, estimate in known.items()}
    is_signed = any(estimate.kind.endswith("change") for estimate in known.values())
    # The colour scale ends at a quantile, so that one extreme cell does not wash out the rest.
    scale_end = float(np.quantile(np.abs([0, *values.values()]), 0.95)) or 1.0
    scale_end = 100 if all(estimate.kind == "share" for estimate in known.values()) else scale_end
    form = f"{'+' if is_signed else ''}z.{0 if scale_end >= 8 else 1 if scale_end >= 0.5 else 2}f"
    found = {place: Cell(mark) for place, mark in marks.items()}
    for place, value in values.items():
        found[place] = Cell(
            f"{value:{form}}".replace("-", "−") + marks.get(place, ""),
            f"{subjects.get(place) or ', '.join(map(str, place))}: {shown(known[place])}".replace("\n", " "),
            None if place in greyed else max(-1.0, min(1.0, value / scale_end)),
            place in outlined,
            subjects.get(place, ""),
        )
    is_slanted = max((len(str(column)) for column in columns), default=0) * len(columns) > _UPRIGHT_ROOM
    return Grid(label, list(cells), columns, found, is_slanted)


def heat_map(cells: Series, label: str, **options: Any) -> Chart:
    """A chart of a grid of estimates. It takes the options of `grid_of`."""
    return chart_of(grid_of(cells, label, **options))


def chart_of(grid: Grid) -> Chart:
    def draw(axes: Axes) -> None:
        for (row, column), cell in grid.cells.items():
            _draw_cell(axes, cell, grid.columns.index(column), grid.rows.index(row), len(grid.columns))
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(
            range(len(grid.columns)), map(wrapped, grid.columns), **(slant if grid.is_slanted else {})
        )
        axes.set_yticks(range(len(grid.rows)), map(wrapped, grid.rows))
        axes.set(
            xlabel=wrapped(grid.label),
            xlim=(-0.5, len(grid.columns) - 0.5),
            ylim=(len(grid.rows) - 0.5, -0.5),
        )
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    height = rows_height(grid.rows) + (_SLANTED_HEIGHT if grid.is_slanted else 0.2)
    return Chart(
        draw, height, grid=grid, is_telling=any(cell.strength is not None for cell in grid.cells.values())
    )


def _draw_cell(axes: Axes, cell: Cell, x: int, y: int, columns: int) -> None:
    """Draw a cell in blue above zero and in orange below, which colour-blind readers can tell apart."""
    corners = [x - 0.5, x + 0.5, x + 0.5, x - 0.5], [y - 0.5, y - 0.5, y + 0.5, y + 0.5]
    face = (
        (RULE, 0.6)
        if cell.strength is None
        else (colour(cell.strength < 0), _MAX_OPACITY * abs(cell.strength))
    )
    edge = INK if cell.is_outlined else PAPER
    axes.fill(*corners, facecolor=face, edgecolor=edge, zorder=1 + cell.is_outlined, in_layout=False)
    ink = GREY if cell.strength is None else INK
    axes.text(
        x,
        y,
        cell.text,
        ha="center",
        va="center",
        color=ink,
        fontsize=8 if columns <= 10 else 7,
        in_layout=False,
    )
