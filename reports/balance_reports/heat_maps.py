"""A grid of estimates, each written in its cell."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from balance_reports.charts import COLOURS, INK, Chart, Series, shortened

_ROW_HEIGHT, _FRAME_HEIGHT = 0.27, 0.8  # inches
_DARK = 0.6  # of the colour scale, past which text is white
_LEAST_REACH = 1e-9

Place = tuple[str, Any]  # a row and a column


def heat_map(
    cells: Series,
    x_label: str,
    y_label: str = "",
    *,
    outlined: Collection[Place] = (),
    marks: Mapping[Place, str] | None = None,
) -> Chart:
    """Shares or changes, by row and then column. A missing cell is left blank."""
    names = list(cells)
    columns = list(dict.fromkeys(column for row in cells.values() for column in row))
    shown = np.array(
        [[row[c].value * row[c].scale if c in row else np.nan for c in columns] for row in cells.values()]
    )
    changes = any(each.kind.endswith("change") for row in cells.values() for each in row.values())
    # One wild cell must not wash out the rest.
    reach = max(_LEAST_REACH, float(np.nanquantile(np.abs(shown), 0.9))) if changes else 100
    form = "+z.0f" if changes else ".0f"

    def draw(axes: Axes) -> None:
        edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(names) + 1) - 0.5
        scale = {"cmap": "RdBu", "vmin": -reach} if changes else {"cmap": "Blues", "vmin": 0}
        axes.pcolormesh(*edges, shown, vmax=reach, edgecolors="white", linewidth=0.5, **scale)
        for (y, x), value in np.ndenumerate(shown):
            if np.isfinite(value):
                text = f"{value:{form}}".replace("-", "−") + (marks or {}).get((names[y], columns[x]), "")
                ink = "white" if abs(value) > _DARK * reach else INK
                axes.text(x, y, text, ha="center", va="center", color=ink, fontsize=8)
        for name, column in outlined:
            corner = (columns.index(column) - 0.5, names.index(name) - 0.5)
            axes.add_patch(
                Rectangle(corner, 1, 1, fill=False, color=COLOURS[1], linewidth=2.5, clip_on=False)
            )
        axes.set_xticks(range(len(columns)), [str(column) for column in columns])
        axes.set_yticks(range(len(names)), [shortened(name) for name in names])
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.invert_yaxis()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    return Chart(draw, max(2.3, _FRAME_HEIGHT + _ROW_HEIGHT * len(names)))
