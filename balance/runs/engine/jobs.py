"""The jobs that an executor does for batches, and the tables that they make of the engine's results."""

import gzip
import io
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import ConfigDict, TypeAdapter

from balance.runs.engine.games import Engine, OnCompile
from balance.runs.engine.traces import TracingEngine
from balance.runs.engine.trials import TrialEngine
from balance.scenarios.batch import SAMPLED, Batch, Chunk
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import merge
from balance_sim.core.errors import GameStoppedError
from balance_sim.ruleset import Columns, Labels

_MAX_GAMES_HELD = 200_000  # A job reduces its rows before it has those of more games than this.

ChunkFiles = dict[str, bytes]  # Each table of a chunk's rows is one Parquet file.


def frames(
    scenario: Scenario, results: NDArray[Any], first_game: int, wanted: Collection[str]
) -> dict[str, pl.DataFrame]:
    tables = scenario.game.rules.rows(scenario.setup, results, first_game, wanted)
    if "seats" in tables and scenario.is_mixed:
        entrants = results["entrants"][:, : scenario.players].ravel()
        tables["seats"]["strategy"] = Labels(entrants, [seat.name for seat in scenario.seats])
    return to_frames(tables, wanted)


def to_frames(tables: Mapping[str, Columns], wanted: Collection[str]) -> dict[str, pl.DataFrame]:
    return {
        table: pl.DataFrame({name: _series(column) for name, column in columns.items()})
        for table, columns in tables.items()
        if table in wanted
    }


def _series(column: NDArray[Any] | Labels) -> pl.Series:
    if not isinstance(column, Labels):
        # Wide integers, so that a user's sums and differences cannot wrap. Parquet packs them anyway.
        return pl.Series(np.ascontiguousarray(column, np.int64 if column.dtype.kind in "iu" else None))
    names = pl.Series(column.names, dtype=pl.String).gather(column.codes.ravel().astype(np.uint32))
    if column.lengths is None:
        return names
    lists = names.reshape(column.codes.shape).arr.to_list()
    padded = pl.DataFrame({"names": lists, "length": np.ascontiguousarray(column.lengths)})
    return padded.select(pl.col("names").list.head(pl.col("length"))).to_series()


@dataclass(frozen=True)
class Checksum:
    """The job that compiles what a batch needs, and returns the checksum of its first games."""

    batch: Batch

    def __call__(self, on_compile: OnCompile) -> str:
        return _engine(self.batch, on_compile).checksum(self.batch.seed, self.batch.checked_games)


@dataclass(frozen=True)
class Task:
    """The job that plays the same games of several batches, and returns their evidence and any rows."""

    reductions: Sequence[tuple[Reduction[Any], int]]  # Each comes with the last game that it is to see.
    first_game: int
    chunk_games: int
    with_rows: Collection[Batch] = ()  # The rows of these batches are sent back too.

    @property
    def last_games(self) -> dict[Batch, int]:
        last_games: dict[Batch, int] = {}
        for reduction, last_game in self.reductions:
            for batch in reduction.batches:
                last_games[batch] = max(last_game, last_games.get(batch, 0))
        return last_games

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return sum(
            (last - self.first_game + 1) * batch.seconds_per_game for batch, last in self.last_games.items()
        )

    def kept_chunks(self) -> list[Chunk]:
        """The chunks whose rows are kept, in the order in which their files are sent back."""
        return [
            chunk
            for batch, last_game in self.last_games.items()
            if batch in self.with_rows
            for chunk in batch.chunks(self.chunk_games, self.first_game - 1, last_game)
        ]

    def __call__(self, on_compile: OnCompile) -> tuple[bytes, list[ChunkFiles]]:
        last_games, evidence, files = self.last_games, dict[int, Any](), dict[Chunk, ChunkFiles]()
        engines = {batch: _engine(batch, on_compile) for batch in last_games}
        most = min(_MAX_GAMES_HELD // len(engines), *(batch.chunk_games for batch in engines))
        step = self.chunk_games * max(1, most // self.chunk_games)
        for before in range(self.first_game - 1, max(last_games.values()), step):
            rows = {
                batch: self._rows(batch, engines[batch], before, min(before + step, last_game), files)
                for batch, last_game in last_games.items()
                if last_game > before
            }
            for place, (reduction, last_game) in enumerate(self.reductions):
                if last_game > before:
                    shared = {
                        batch: rows[batch].head(min(step, last_game - before)) for batch in reduction.batches
                    }
                    found = reduction.function(*reduction.arguments_with(shared))
                    evidence[place] = merge(evidence[place], found) if place in evidence else found
        lines = [
            _adapter(reduction.function).dump_json([evidence[place]])
            for place, (reduction, _) in enumerate(self.reductions)
        ]
        return gzip.compress(b"\n".join(lines), 1, mtime=0), [files[chunk] for chunk in self.kept_chunks()]

    def unpack(self, content: bytes) -> Iterator[tuple[Reduction[Any], Any]]:
        """Yield each reduction with its evidence, which travels as JSON so that a run can store it as is."""
        for (reduction, _), line in zip(self.reductions, gzip.decompress(content).split(b"\n"), strict=True):
            yield reduction, _adapter(reduction.function).validate_json(line)[0]

    def _rows(
        self, batch: Batch, engine: Engine, before: int, last_game: int, files: dict[Chunk, ChunkFiles]
    ) -> ScenarioRows:
        """Play the games after `before`. If their rows are kept, add each chunk's to `files`."""
        if batch in self.with_rows:
            parts = []
            for chunk in batch.chunks(self.chunk_games, before, last_game):
                parts.append(_play(batch, engine, chunk.first_game, chunk.games, keep_rows=True))
                kept = batch.tables_made(keep_rows=True)
                files[chunk] = {table: _parquet(frame) for table, frame in parts[-1].items() if table in kept}
            names = dict.fromkeys(table for part in parts for table in part)
            tables = {table: pl.concat(part[table] for part in parts if table in part) for table in names}
        else:
            tables = _play(batch, engine, before + 1, last_game - before, keep_rows=False)
        scenario = batch.scenario
        return ScenarioRows(
            tables, last_game - before, scenario.measures, scenario.info, networks=scenario.networks
        )


@cache
def _adapter(function: Callable[..., Any]) -> TypeAdapter[list[Any]]:
    """The JSON adapter for a function's result.

    That is put in a list, since a bare model would refuse this config.
    """
    result = get_type_hints(function)["return"]
    return TypeAdapter(list[result], config=ConfigDict(ser_json_inf_nan="strings"))  # type: ignore[valid-type]


def _play(
    batch: Batch, engine: Engine, first_game: int, games: int, *, keep_rows: bool
) -> dict[str, pl.DataFrame]:
    tables = batch.tables_made(keep_rows=keep_rows)
    if isinstance(engine, TrialEngine):
        return to_frames(engine.trials(batch.seed, first_game, games), tables)
    if isinstance(engine, TracingEngine) and first_game <= batch.sampled_games:
        return _play_with_sample(batch, engine, range(first_game, first_game + games), tables)
    if isinstance(engine, TracingEngine) and batch.is_traced:
        results, traced = engine.tables(batch.seed, range(first_game, first_game + games), tables)
        return frames(batch.scenario, results, first_game, tables) | to_frames(traced, tables)
    return frames(batch.scenario, engine.play(batch.seed, first_game, games), first_game, tables)


def _play_with_sample(
    batch: Batch, engine: TracingEngine, numbers: range, tables: Collection[str]
) -> dict[str, pl.DataFrame]:
    """Trace those of the games that are in the batch's sample, and play the rest plainly."""
    sampled = numbers[: batch.sampled_games + 1 - numbers[0]]
    try:
        results, traced = engine.tables(batch.seed, sampled, SAMPLED)
    except GameStoppedError as error:  # A user's `score` need not work until the game is over.
        results = engine.play(batch.seed, numbers[0], len(sampled))
        traced = {"untraced": {"game": np.array(numbers[:1]), "why": Labels(np.zeros(1), [str(error)])}}
    if rest := len(numbers) - len(sampled):
        results = np.concatenate([results, engine.play(batch.seed, sampled[-1] + 1, rest)])
    return frames(batch.scenario, results, numbers[0], tables) | to_frames(traced, traced)


def _parquet(frame: pl.DataFrame) -> bytes:
    file = io.BytesIO()
    frame.write_parquet(file, compression="lz4")  # This is a third quicker than the default.
    return file.getvalue()


def _engine(batch: Batch, on_compile: OnCompile) -> Engine:
    if batch.on_trial:
        return TrialEngine(batch.scenario, batch.on_trial, on_compile, batch.trials_a_game)
    return (TracingEngine if batch.is_traced or batch.sampled_games else Engine)(batch.scenario, on_compile)
