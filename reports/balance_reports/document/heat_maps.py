"""A grid of estimates, each written in its cell."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from balance_reports.document.charts import COLOURS, GREY, INK, Chart, Series, shortened

_ROW_HEIGHT, _FRAME_HEIGHT, _SLANTED_HEIGHT = 0.27, 0.8, 0.8  # inches
_DARK = 0.6  # of the colour scale, past which text is white
_UPRIGHT_ROOM = 36  # characters across all the columns' labels
_UNDECIDED = "#eeeeee"

Place = tuple[str, Any]  # a row and a column


def heat_map(
    cells: Series,
    x_label: str,
    *,
    columns: Sequence[Any] = (),
    outlined: Collection[Place] = (),
    greyed: Collection[Place] = (),
    marks: Mapping[Place, str] | None = None,
) -> Chart:
    """Estimates by row and then column. A missing cell is blank, but for its mark."""
    names = list(cells)
    columns = list(columns or dict.fromkeys(column for row in cells.values() for column in row))
    shown = {(name, c): each.value * each.scale for name, row in cells.items() for c, each in row.items()}
    shown = {place: value for place, value in shown.items() if np.isfinite(value)}
    shares = all(each.kind == "share" for row in cells.values() for each in row.values())
    signed = any(each.kind.endswith("change") for row in cells.values() for each in row.values())
    # One wild cell must not wash out the rest.
    reach = 100 if shares else float(np.quantile(np.abs([0, *shown.values()]), 0.95)) or 1.0
    decimals = 0 if reach >= 8 else 1 if reach >= 0.5 else 2
    form = f"{'+' if signed else ''}z.{decimals}f"
    slanted = max(len(str(column)) for column in columns) * len(columns) > _UPRIGHT_ROOM

    def draw(axes: Axes) -> None:
        for y, name in enumerate(names):
            for x, column in enumerate(columns):
                place = (name, column)
                text, face, ink = "", "white", INK
                if place in shown:
                    text = f"{shown[place]:{form}}".replace("-", "−")
                    face, ink = (_UNDECIDED, GREY) if place in greyed else _colours(shown[place] / reach)
                axes.add_artist(
                    Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=face, edgecolor="white", in_layout=False)
                )
                text += (marks or {}).get(place, "")
                size = 8 if len(columns) <= 10 else 7
                axes.text(x, y, text, ha="center", va="center", color=ink, fontsize=size, in_layout=False)
        for name, column in outlined:
            corner = (columns.index(column) - 0.5, names.index(name) - 0.5)
            axes.add_artist(
                Rectangle(
                    corner, 1, 1, fill=False, color=INK if signed else COLOURS[1], linewidth=2, clip_on=False
                )
            )
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        axes.set_xticks(range(len(columns)), [shortened(column) for column in columns], **slant)
        axes.set_yticks(range(len(names)), [shortened(name) for name in names])
        axes.set(xlabel=x_label, xlim=(-0.5, len(columns) - 0.5), ylim=(len(names) - 0.5, -0.5))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    frame = _FRAME_HEIGHT + (_SLANTED_HEIGHT if slanted else 0)
    row_height = _ROW_HEIGHT * len(names) * (1.3 if any("\n" in name for name in names) else 1)
    return Chart(draw, max(2.3, frame + row_height))


def _colours(part: float) -> tuple[Any, str]:
    """The cell's and its text's. Colour-blind readers can tell blue, above zero, from orange."""
    strength = min(1.0, abs(part))
    return colormaps["Blues" if part >= 0 else "Oranges"](
        0.9 * strength
    ), "white" if strength > _DARK else INK
