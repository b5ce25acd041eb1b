"""Heat maps: grids of estimates, each written in a coloured cell."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from balance_reports.page.charts import (
    GREY,
    INK,
    PAPER,
    RULE,
    Cell,
    Chart,
    Grid,
    Place,
    Series,
    colour,
    rows_height,
    wrapped,
)
from balance_reports.page.numbers import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SLANTED_HEIGHT = 0.8  # Slanted labels need this many inches.
_UPRIGHT_ROOM = 36  # The columns' labels stay upright if they fit in this many characters.
_MAX_OPACITY = 0.6  # Text can still be read on a colour of this opacity.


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
    reach = float(np.quantile(np.abs([0, *values.values()]), 0.95)) or 1.0
    reach = 100 if all(estimate.kind == "share" for estimate in known.values()) else reach
    form = f"{'+' if is_signed else ''}z.{0 if reach >= 8 else 1 if reach >= 0.5 else 2}f"
    found = {place: Cell(mark) for place, mark in marks.items()}
    for place, value in values.items():
        found[place] = Cell(
            f"{value:{form}}".replace("-", "−") + marks.get(place, ""),
            f"{subjects.get(place) or ', '.join(map(str, place))}: {shown(known[place])}".replace("\n", " "),
            None if place in greyed else max(-1.0, min(1.0, value / reach)),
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
