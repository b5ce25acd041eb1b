"""The figures by which set-ups of Rhino Hero are compared."""

import polars as pl

from balance_reports.evidence.figures import Figure, GameMeasures
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.sums import Sums, Tally

COLLAPSE = Figure("Collapses", pl.col("ending") == "collapse", is_share=True)
_WON = pl.col("win_share")


def _sums(rows: Rows, players: int) -> Sums:
    samples = {}
    if "started" in rows.scan("seats").collect_schema():
        started = pl.col("started")
        cases = {
            "when_starting": pl.when(started).then(_WON),
            "when_not_starting": pl.when(~started).then(_WON),
        }
        samples["by_lot"] = rows.samples("seats", ["seat"], **cases)
    return Sums(
        tallies=[Tally.of(rows, "games", "ending", "storeys", "toppled_by", "failed")], samples=samples
    )


MEASURES = GameMeasures(
    figures={"collapse": COLLAPSE, "storeys": Figure("Storeys", pl.col("storeys"))},
    tolerance=0.25,
    sums=_sums,
    profile={
        "wins_by_last_roof": 100 * _WON * (pl.col("roofs_left") == 0),
        "other_wins": 100 * _WON * (pl.col("roofs_left") > 0),
        "collapses_caused": 100 * pl.col("toppled"),
    },
)
