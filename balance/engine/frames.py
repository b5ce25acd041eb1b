"""Turns the engine's results into polars tables."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from balance.scenarios.scenario import Scenario
from balance_sim.ruleset import Columns, Labels

if TYPE_CHECKING:
    import polars as pl


def frames(
    scenario: Scenario, results: NDArray[Any], first_game: int, wanted: Collection[str]
) -> dict[str, pl.DataFrame]:
    tables = scenario.game.rules.rows(scenario.setup, results, first_game, wanted)
    if "seats" in tables and scenario.is_mixed:
        entrants = results["entrants"][:, : scenario.players].ravel()
        tables["seats"]["strategy"] = Labels(entrants, [seat.name for seat in scenario.seats])
    return to_frames(tables, wanted)


def to_frames(tables: Mapping[str, Columns], wanted: Collection[str]) -> dict[str, pl.DataFrame]:
    import polars as pl  # slow to import

    return {
        table: pl.DataFrame({name: _series(column) for name, column in columns.items()})
        for table, columns in tables.items()
        if table in wanted
    }


def _series(column: NDArray[Any] | Labels) -> pl.Series:
    import polars as pl  # slow to import

    if not isinstance(column, Labels):
        # Wide integers, so that a user's sums and differences cannot wrap. Parquet packs them anyway.
        return pl.Series(np.ascontiguousarray(column, np.int64 if column.dtype.kind in "iu" else None))
    names = pl.Series(column.names, dtype=pl.String).gather(column.codes.ravel().astype(np.uint32))
    if column.lengths is None:
        return names
    lists = names.reshape(column.codes.shape).arr.to_list()
    padded = pl.DataFrame({"names": lists, "length": np.ascontiguousarray(column.lengths)})
    return padded.select(pl.col("names").list.head(pl.col("length"))).to_series()
