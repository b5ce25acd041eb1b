"""The jobs that an executor does for a batch."""

from __future__ import annotations

import io
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance.runs.engine.games import Engine, OnCompile
from balance.runs.engine.trials import TrialEngine
from balance.scenarios.batch import SUMS, TAKINGS, Batch, Chunk, Key, Task
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.adding import Reduced, added
from balance_reports.evidence.checks import stalled_games
from balance_reports.evidence.rows import HeldRows, Rows
from balance_sim.ruleset import Columns, Labels

# Turns the engine's results into polars tables.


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


# The jobs that an executor does for a batch.


Found = TypeVar("Found")

_GAMES_HELD = 200_000  # by a job at once


@dataclass(frozen=True)
class Reduction(Generic[Key, Found]):
    """What a study wants of some batches. Its results for separate games must add up.

    So they hold no average, and a count is a `Sample` or a float: `adding.added` takes an int for a label.
    """

    sums: Callable[[Mapping[Key, Rows], Mapping[Key, Scenario]], Found]  # it can be pickled
    kind: Any  # the type that it returns


@dataclass(frozen=True)
class Checksum:
    """Compiles what the batch needs, and gives the checksum of its first games."""

    batch: Batch

    def __call__(self, on_compile: OnCompile) -> str:
        return _engine(self.batch, on_compile).checksum(self.batch.seed, self.batch.checked_games)


@dataclass(frozen=True)
class PlayChunk:
    """Gives each table of a chunk's rows, as Parquet."""

    chunk: Chunk
    tables: tuple[str, ...]

    def __call__(self, on_compile: OnCompile) -> dict[str, bytes]:
        batch, first = self.chunk.batch, self.chunk.first_game
        engine = _engine(batch, on_compile)
        if isinstance(engine, TrialEngine):
            play = engine.trials if batch.on_trial else engine.takings
            tables = to_frames(play(batch.seed, first, self.chunk.games), self.tables)
        else:
            tables = frames(
                batch.scenario, engine.play(batch.seed, first, self.chunk.games), first, self.tables
            )
        files = {table: io.BytesIO() for table in tables}
        for table, frame in tables.items():
            frame.write_parquet(files[table], compression="lz4")  # a third quicker than the default
        return {table: file.getvalue() for table, file in files.items()}


@dataclass(frozen=True)
class PlayChunks:
    """Several at once, since a scheduler can hand out only so many jobs a second."""

    jobs: tuple[PlayChunk, ...]

    def __call__(self, on_compile: OnCompile) -> list[dict[str, bytes]]:
        return [job(on_compile) for job in self.jobs]


@dataclass(frozen=True)
class SumGames:
    """Gives the sums of a task's games, packed."""

    task: Task
    keys: tuple[Any, ...]  # of its batches
    reduction: Reduction[Any, Any]

    def __call__(self, on_compile: OnCompile) -> bytes:
        batches, end = self.task.batches, self.task.first_game + self.task.games
        size = min(*(batch.chunk_games for batch in batches), max(1, _GAMES_HELD // len(batches)))
        pieces = (
            self._reduced(first, min(size, end - first), on_compile)
            for first in range(self.task.first_game, end, size)
        )
        return reduce(added, pieces).packed()

    def _reduced(self, first: int, games: int, on_compile: OnCompile) -> Reduced[Any]:
        rows, scenarios = {}, {}
        for key, batch in zip(self.keys, self.task.batches, strict=True):
            scenario = scenarios[key] = batch.scenario
            wanted = [table for table in batch.tables if table != SUMS] or scenario.game.rules.tables
            tables = frames(
                scenario, Engine(scenario, on_compile).play(batch.seed, first, games), first, wanted
            )
            rows[key] = HeldRows({}, games, games, tables)
        return Reduced(
            found=self.reduction.sums(rows, scenarios),
            stalled=[stalled_games(rows[key], each.game.measures) for key, each in scenarios.items()],
        )


def _engine(batch: Batch, on_compile: OnCompile) -> Engine:
    if batch.on_trial or TAKINGS in batch.tables:
        return TrialEngine(batch.scenario, batch.on_trial, on_compile, batch.trials_a_game)
    return Engine(batch.scenario, on_compile)
