"""Draws a chart with Matplotlib, the same whatever its caller's own settings."""

import io
import logging
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from balance_reports.page.charts import GREY, INK, PAPER, RULE, Chart

_BACKEND = "MPLBACKEND"
_WIDTH = 5.0  # The width is in inches.
_SVG_DPI, _PNG_DPI = 72, 200
_KOREAN_FONTS = (
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "NanumGothic",
)
_NO_METADATA = {"Date": None, "Creator": None, "Format": None, "Type": None}
_settings = threading.Lock()  # Matplotlib's settings are shared by all threads.


@dataclass(frozen=True)
class Spot:
    """The area of a tooltip, in fractions of the image from its top left corner."""

    text: str
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Drawing:
    image: bytes
    spots: Sequence[Spot] = ()


def draw(chart: Chart, name: str, form: str) -> Drawing:
    with _own_settings(name), warnings.catch_warnings(record=True) as caught:
        from matplotlib.figure import Figure  # slow to import

        warnings.simplefilter("always")
        figure = Figure(figsize=(_WIDTH, chart.height), dpi=_SVG_DPI, layout="constrained")
        axes = figure.subplots()
        chart.draw(axes)
        image = _svg_of(figure) if form == "svg" else _png_of(figure)
    # Text in an SVG stays text, so the reader's browser supplies any missing glyph.
    if form != "svg" and any("missing from" in str(warning.message) for warning in caught):
        logging.getLogger("balance").warning(
            "No installed font has all the letters of %s.%s, so some are boxes.", name, form
        )
    return Drawing(image, list(_spots(chart, axes)))


def _svg_of(figure: Any) -> bytes:
    """Draw with one renderer, which measures each text once. `savefig` would use three, and draw twice."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG  # slow to import

    text = io.StringIO()
    width, height = figure.bbox.size
    renderer: Any = RendererSVG(width, height, text, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    canvas: Any = FigureCanvasSVG(figure)
    canvas.get_renderer = lambda: renderer
    figure.draw(renderer)
    renderer.finalize()
    return text.getvalue().encode()


def _png_of(figure: Any) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=_PNG_DPI)
    return image.getvalue()


def _spots(chart: Chart, axes: Any) -> Iterator[Spot]:
    to_image = axes.transData + axes.figure.transFigure.inverted()
    for tip in chart.tips:
        limits = {"x": sorted(axes.get_xlim()), "y": sorted(axes.get_ylim())}
        limits[tip.axis] = np.clip([tip.low, tip.high], *limits[tip.axis]).tolist()
        (left, right), (bottom, top) = np.sort(to_image.transform(list(zip(*limits.values(), strict=True))).T)
        left = 0 if tip.axis == "y" else left  # A row's tooltip covers its label too.
        yield Spot(tip.text, left, 1 - top, right - left, top - bottom)


@contextmanager
def _own_settings(salt: str) -> Iterator[None]:
    with _settings, _matplotlib().rc_context({**_style(), "svg.hashsalt": salt}):
        yield


@cache
def _matplotlib() -> Any:
    """Import Matplotlib without a backend.

    One that a notebook names for another Python would fail the import.
    """
    backend = os.environ.pop(_BACKEND, None)
    try:
        import matplotlib  # slow to import
    finally:
        if backend is not None:
            os.environ[_BACKEND] = backend
    if backend and not matplotlib.get_backend(auto_select=False):
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend
    return matplotlib


@cache
def _style() -> dict[Any, Any]:
    from matplotlib.font_manager import fontManager  # slow to import

    installed = {font.name for font in fontManager.ttflist}
    defaults = _matplotlib().rcParamsDefault
    return {
        **{key: defaults[key] for key in defaults if not key.startswith(("backend", "interactive"))},
        "font.family": ["DejaVu Sans", *(name for name in _KOREAN_FONTS if name in installed), "sans-serif"],
        "font.size": 9.5,
        "svg.fonttype": "none",
        "text.parse_math": False,
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), GREY),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), PAPER),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "grid.color": RULE,
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "lines.markersize": 4,
    }
