"""The rows that a run keeps: a folder for each table, with a Parquet file for each chunk of games."""

from collections.abc import Mapping
from pathlib import Path

from balance.runs.store.checksummed import Place
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import Chunk
from balance_reports.evidence.rows import StoredRows
from balance_sim.core.errors import require


def _address(folder: RunFolder, name: str, index: int, first_game: int, games: int) -> tuple[Place, str]:
    return (folder.place_of(name), index), f"{folder.stored(name).key} {first_game} {games}"


def write_chunk(folder: RunFolder, chunk: Chunk, tables: Mapping[str, bytes]) -> None:
    address = _address(folder, chunk.batch.name, chunk.index, chunk.first_game, chunk.games)
    for table, content in tables.items():
        folder.table_files(table).write(*address, content)


def has_chunk(folder: RunFolder, chunk: Chunk) -> bool:
    address = _address(folder, chunk.batch.name, chunk.index, chunk.first_game, chunk.games)
    return all(folder.table_files(table).read(*address) for table in folder.stored(chunk.batch.name).tables)


def read_rows(folder: RunFolder, name: str | None = None, *, games: range | None = None) -> StoredRows:
    """A scenario's rows, once each file is verified. `games` limits it to the files that hold those."""
    stored = folder.stored(name)
    require(
        bool(stored.tables),
        f"{folder.path} kept no rows. Run it again with --keep-rows, and without --no-rows.",
    )
    size, games = stored.chunk_games, games or range(1, stored.games + 1)
    files: dict[str, list[Path]] = {table: [] for table in stored.tables}
    for before in range((games.start - 1) // size * size, games.stop - 1, size):
        last = min(stored.games, before + size)
        place, purpose = _address(folder, stored.name, before // size, before + 1, last - before)
        for table, paths in files.items():
            path = folder.table_files(table).verified_path(place, purpose)
            if not path:
                raise folder.damaged(
                    f"In {folder.path / table}, the file of games {before + 1:,} to {last:,}"
                )
            paths.append(path)
    return StoredRows(files, stored.games, size)


def read_game_rows(folder: RunFolder, name: str | None = None) -> StoredRows:
    rows = read_rows(folder, name)
    require("games" in rows.files, f"{folder.path} has rows of trials, and not of whole games. Use simulate.")
    return rows
