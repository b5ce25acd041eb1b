"""The figures by which set-ups of Rhino Hero are compared."""

import polars as pl

from balance_reports.measure.figures import Figure
from balance_reports.measure.game import GameMeasures

COLLAPSE = Figure("Collapses", pl.col("ending") == "collapse", is_share=True)
_WON = pl.col("win_share")

MEASURES = GameMeasures(
    figures={"collapse": COLLAPSE, "storeys": Figure("Storeys", pl.col("storeys"))},
    tolerance=0.25,
    profile={
        "wins_by_last_roof": 100 * _WON * (pl.col("roofs_left") == 0),
        "other_wins": 100 * _WON * (pl.col("roofs_left") > 0),
        "collapses_caused": 100 * pl.col("toppled"),
    },
)
