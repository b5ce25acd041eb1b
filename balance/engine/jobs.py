"""The jobs that an executor does for a batch."""

import io
from dataclasses import dataclass

from balance.engine.frames import frames, to_frames
from balance.engine.games import Engine, OnCompile
from balance.engine.trials import TrialEngine
from balance.scenarios.batch import TAKINGS, Batch, Chunk
from balance_reports import measure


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
class SumGames:
    """Gives the sums of some games, packed."""

    task: Chunk

    def __call__(self, on_compile: OnCompile) -> bytes:
        batch, before = self.task.batch, self.task.first_game - 1
        scenario, engine, sums = batch.scenario, _engine(batch, on_compile), measure.sums.Sums()
        for chunk in batch.chunks(scenario.chunk_games, before, before + self.task.games):
            results = engine.play(batch.seed, chunk.first_game, chunk.games)
            tables = frames(scenario, results, chunk.first_game, scenario.game.rules.tables)
            rows = measure.rows.HeldRows({}, chunk.games, chunk.games, tables)
            sums += measure.simulate.sums_of(scenario.game.measures, rows, scenario.players)
        return sums.packed()


def _engine(batch: Batch, on_compile: OnCompile) -> Engine:
    if batch.on_trial or TAKINGS in batch.tables:
        return TrialEngine(batch.scenario, batch.on_trial, on_compile, batch.trials_a_game)
    return Engine(batch.scenario, on_compile)
