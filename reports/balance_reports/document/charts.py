"""The kinds of chart, and how one becomes SVG or PNG. They are small, to stay legible on a phone."""

import io
import math
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

from balance_reports.document.numbers import rounded
from balance_reports.stats.estimates import Estimate

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
INK, GREY = "#222222", "#767676"
_UNDECIDED = "#b0b0b0"
MARKERS = "osD^vPX"
_WIDTH, _HEIGHT = 5.0, 3.3  # inches
_ROW_HEIGHT, _FRAME_HEIGHT = 0.25, 1.0
_MOST_TICKS = 10
_LONGEST_LABEL = 34
_KOREAN_FONTS = (
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "NanumGothic",
)
_NO_METADATA = {"Date": None, "Creator": None, "Format": None, "Type": None}

Series = Mapping[str, Mapping[Any, Estimate]]  # by name, then by position on the axis


@dataclass(frozen=True)
class Chart:
    draw: Callable[[Axes], None]
    height: float = _HEIGHT

    def render(self, name: str, form: str) -> bytes:
        with matplotlib.rc_context({**_style(), "svg.hashsalt": name}), warnings.catch_warnings():
            # SVG text stays text, and the reader's browser has the glyph.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            figure = Figure(figsize=(_WIDTH, self.height), layout="constrained")
            self.draw(figure.subplots())
            image = io.BytesIO()
            figure.savefig(image, format=form, dpi=200, metadata=_NO_METADATA if form == "svg" else None)
        return image.getvalue()


@cache
def _style() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": ["DejaVu Sans", *(name for name in _KOREAN_FONTS if name in installed), "sans-serif"],
        "font.size": 9.5,
        "svg.fonttype": "none",
        "text.parse_math": False,
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "lines.markersize": 4,
    }


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def figures(estimates: Sequence[Estimate]) -> tuple[Any, Any, Any]:
    """Values, lows and highs as they are shown. An interval that the games cannot give is not drawn."""
    shown = np.array([[each.scale * x for x in (each.value, each.low, each.high)] for each in estimates])
    value, low, high = shown.reshape(-1, 3).T
    return value, np.where(np.isfinite(low), low, value), np.where(np.isfinite(high), high, value)


def legend(axes: Axes) -> None:
    """Above the plot, where it hides nothing."""
    handles, labels = axes.get_legend_handles_labels()
    if labels:
        widest = max(map(len, labels)) + 7
        columns = max(1, min(len(labels), 62 // widest))
        axes.figure.legend(handles, labels, loc="outside upper center", ncols=columns)


def label_axes(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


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
            label="Margin" if name else "",
            zorder=2,
        )


def bars(series: Series, x_label: str, *, level: tuple[float, str] | None = None, margin: float = 0) -> Chart:
    """Horizontal bars with intervals, a row for each label and a bar in it for each series."""
    labels = list(dict.fromkeys(label for each in series.values() for label in each))
    thickness = 0.76 / len(series)

    def draw(axes: Axes) -> None:
        for index, (name, estimates) in enumerate(series.items()):
            value, low, high = figures(list(estimates.values()))
            places = [labels.index(each) + (index - (len(series) - 1) / 2) * thickness for each in estimates]
            axes.barh(places, value, thickness, color=colour(index), label=name)
            axes.errorbar(value, places, xerr=[value - low, high - value], fmt="none", color=INK, capsize=2)
            for place, end, each in zip(places, np.fmax(high, 0), estimates.values(), strict=True):
                _write_beside(axes, rounded(each) if np.isfinite(each.value) else "", end, place)
        label_rows(axes, labels, x_label)
        axes.margins(x=0.18)
        if level:
            mark_level(axes, *level, margin, across=False)
        legend(axes)

    return Chart(draw, rows_height(labels, 1 + 0.6 * (len(series) - 1)))


def _write_beside(axes: Axes, text: str, x: float, y: float) -> None:
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
    placing = {"textcoords": "offset points", "va": "center", "fontsize": 8.5, "zorder": 4}
    axes.annotate(text, (x, y), (4, 0), bbox=backing, **placing)  # type: ignore[arg-type]


def shortened(label: Any) -> str:
    text = str(label)
    if "\n" in text:
        return "\n".join(map(shortened, text.split("\n")))
    if len(text) <= _LONGEST_LABEL:
        return text
    return text[: _LONGEST_LABEL - 2] + "…" + ("*" if text.endswith("*") else "")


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
            axes.bar(places, value, 0.86 * width / shared, color=colour(index), label=name)
            axes.vlines(places, low, high, color=INK, linewidth=1)
        label_axes(axes, x_label, y_label)
        legend(axes)

    return Chart(draw)


def draw_lines(axes: Axes, series: Series) -> None:
    for index, (name, estimates) in enumerate(series.items()):
        value, low, high = figures(list(estimates.values()))
        marker = MARKERS[index % len(MARKERS)]
        axes.plot(list(estimates), value, color=colour(index), marker=marker, label=name)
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
            axes.xaxis.set_major_locator(MaxNLocator(6))
        if level:
            mark_level(axes, *level)
        lowest = min(
            (each.value * each.scale for curve in series.values() for each in curve.values()), default=0
        )
        if from_zero and lowest >= 0:
            axes.set_ylim(bottom=0)
        if remaining:
            ticks = list(remaining)[:: math.ceil(len(remaining) / _MOST_TICKS)]
            axes.set_xticks(ticks, [f"{tick}\n{remaining[tick]:.0%}" for tick in ticks], fontsize=8.5)
        legend(axes)

    return Chart(draw)


def dots(
    series: Series,
    x_label: str,
    *,
    level: tuple[float, str] | None = (0, ""),
    greyed: Collection[Any] = (),
    margin: float = 0,
) -> Chart:
    """Points with their intervals, a row for each label. Undecided rows are grey."""
    labels = list(dict.fromkeys(label for each in series.values() for label in each))

    def draw(axes: Axes) -> None:
        for index, (name, estimates) in enumerate(series.items()):
            value, low, high = figures(list(estimates.values()))
            offset = (index - (len(series) - 1) / 2) * 0.7 / len(series)
            places = np.array([labels.index(each) for each in estimates]) + offset
            inks = [_UNDECIDED if label in greyed else colour(index) for label in estimates]
            axes.hlines(places, low, high, colors=inks, linewidth=1.5)
            axes.scatter(value, places, s=22, c=inks, marker=MARKERS[index % len(MARKERS)], zorder=4)
            axes.plot([], [], color=colour(index), marker=MARKERS[index % len(MARKERS)], label=name)
        label_rows(axes, labels, x_label)
        if level:
            mark_level(axes, *level, margin, across=False)
        legend(axes)

    return Chart(draw, rows_height(labels, 1 + 0.35 * (len(series) - 1)))


def label_rows(axes: Axes, labels: Sequence[Any], x_label: str) -> None:
    axes.set_yticks(range(len(labels)), [shortened(label) for label in labels])
    axes.set(xlabel=x_label, ylim=(len(labels) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def rows_height(labels: Sequence[Any], thickness: float = 1) -> float:
    text_lines = max((str(label).count("\n") + 1 for label in labels), default=1)
    return max(2.3, _FRAME_HEIGHT + _ROW_HEIGHT * len(labels) * max(thickness, 0.8 * text_lines))
