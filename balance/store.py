"""A run's folder: what was asked for, what was played, and what came of it."""

import json
import math
import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.batch import Batch, Chunk
from balance.scenario import Scenario
from balance_sim.errors import InputError, unknown

if TYPE_CHECKING:
    import polars as pl

    from balance_reports.evidence import Evidence
    from balance_reports.rows import Rows

RUN_FORMAT = 1
RUNS_FOLDER = "balance-runs"
_RECORD, _EVIDENCE, DOUBT = "run.json", "evidence.json", "doubt.json"
_RECORD_KEYS = ("study", "game", "seed", "command", "options", "packs", "strategies", "scenarios")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a name to write to, which takes the file's place only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def json_text(content: Any) -> str:
    return json.dumps(content, indent=1, allow_nan=False) + "\n"


class RunFolder:
    def __init__(self, path: Path, record: dict[str, Any]) -> None:
        self.path, self.record = path, record
        self._numbers = {stored["name"]: number for number, stored in enumerate(record["scenarios"])}

    @staticmethod
    def create(out: str | Path | None, name: str, **record: Any) -> "RunFolder":
        """Claim a new or empty folder. Without `out`, one is named after the run."""
        try:
            path = (
                _new_folder(name)
                if out is None
                else empty_folder(Path(out).expanduser(), "Give --out a new folder.")
            )
            (path / _RECORD).touch(exist_ok=False)
        except OSError as error:
            raise InputError(
                f"Cannot write to {out or RUNS_FOLDER}: {error.strerror}. Try another --out."
            ) from None
        folder = RunFolder(
            path, {"format": RUN_FORMAT, **record, "packs": [], "strategies": [], "scenarios": []}
        )
        folder.save()
        return folder

    @staticmethod
    def open(run: str | Path) -> "RunFolder":
        path = Path(run).expanduser()
        path = path.parent if path.is_file() and (path.parent / _RECORD).is_file() else path
        if not (path / _RECORD).is_file():
            cause = f"it has no {_RECORD}" if path.is_dir() else "there is no such folder"
            raise InputError(
                f"{path} is not a run: {cause}. Runs are kept under {RUNS_FOLDER}/ unless --out is given."
            )
        try:
            record = json.loads((path / _RECORD).read_bytes())
            version = record["format"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{path / _RECORD} is damaged and cannot be read.") from None
        if version != RUN_FORMAT:
            raise InputError(f"{path} is in run format {version}; this version reads format {RUN_FORMAT}.")
        if missing := [key for key in _RECORD_KEYS if key not in record]:
            raise InputError(f"{path / _RECORD} is damaged: it has no '{missing[0]}'.")
        return RunFolder(path, record)

    def finished(self) -> "RunFolder":
        if "timing" not in self.record:
            raise InputError(f"{self.path} was never finished. Play it again with: {self.record['command']}")
        return self

    def save(self) -> None:
        self.write(_RECORD, json_text(self.record).encode())

    def write(self, name: str, content: bytes) -> None:
        with whole_file(self.path / name) as partial:
            partial.write_bytes(content)

    def abandon(self) -> None:
        """Give back a folder in which nothing was played."""
        if [each.name for each in self.path.iterdir()] == [_RECORD]:
            (self.path / _RECORD).unlink()

    def keep_evidence(self, evidence: "Evidence", name: str = _EVIDENCE) -> None:
        from balance_reports.evidence import dumps

        self.write(name, dumps(evidence))

    def evidence(self, name: str = _EVIDENCE) -> "Evidence":
        from balance_reports.evidence import loads

        try:
            return loads((self.path / name).read_bytes())
        except (OSError, ValueError, TypeError):
            raise InputError(
                f"{self.path / name} is missing or damaged. Play again with: {self.record['command']}"
            ) from None

    # Scenarios.

    def add(self, batch: Batch, tables: list[str], check: str) -> None:
        stored = batch.scenario.to_json(self._listed)
        played = {"seed": batch.seed, "games": 0, "chunk_games": 1, "tables": tables}
        self._numbers[batch.name] = len(self.record["scenarios"])
        self.record["scenarios"].append(
            {"name": batch.name, **played, "checked_games": batch.checked_games, "check": check, **stored}
        )

    def adopt(self, name: str, other: "RunFolder") -> None:
        """Record another run's first scenario here, so that its games replay from this folder too."""
        stored = {key: value for key, value in other.stored().items() if key != "tables"}
        self._numbers[name] = len(self.record["scenarios"])
        self.record["scenarios"].append({**stored, **other.scenario().to_json(self._listed), "name": name})

    def _listed(self, key: str, part: Any) -> int:
        """Scenarios share their packs and strategies, so each is stored once."""
        if part not in self.record[key]:
            self.record[key].append(part)
        return int(self.record[key].index(part))

    def note_played(self, chunk: Chunk, size: int) -> None:
        self.stored(chunk.batch.name).update(games=chunk.first_game + chunk.games - 1, chunk_games=size)

    def stored(self, name: str | None = None) -> dict[str, Any]:
        """What the run records of a scenario; the first, unless one is named."""
        if not self._numbers:
            raise InputError(f"{self.path} holds no games.")
        if name is not None and name not in self._numbers:
            raise unknown("scenario", name, self._numbers)
        stored: dict[str, Any] = self.record["scenarios"][0 if name is None else self._numbers[name]]
        return stored

    def scenario(self, name: str | None = None) -> Scenario:
        return Scenario.from_json(self.stored(name), self.record)

    # Rows.

    def _chunk_path(self, table: str, name: str, index: int) -> Path:
        return self.path / table / f"{self._numbers[name]:04}-{index:07}.parquet"

    def write_chunk(self, chunk: Chunk, tables: Mapping[str, "pl.DataFrame"]) -> None:
        for table, frame in tables.items():
            with whole_file(self._chunk_path(table, chunk.batch.name, chunk.index)) as partial:
                frame.write_parquet(partial, compression="lz4")  # a third quicker than the default

    def rows(self, name: str | None = None) -> "Rows":
        from balance_reports.rows import Rows

        stored = self.stored(name)
        if not stored.get("tables"):
            raise InputError(f"{self.path} kept no rows. Run the study again with --keep-rows.")
        chunks = math.ceil(stored["games"] / stored["chunk_games"])
        files = {
            table: [self._chunk_path(table, stored["name"], index) for index in range(chunks)]
            for table in stored["tables"]
        }
        for path in (path for paths in files.values() for path in paths if not path.is_file()):
            raise InputError(
                f"{path} is missing, so the run is not whole. Play it again with: {self.record['command']}"
            )
        return Rows(files, stored["games"], stored["chunk_games"])

    def forget(self, names: Sequence[str]) -> None:
        """Take back the scenarios that were added last, with their rows and the packs that only they used."""
        for name in reversed(names):
            for path in (path for paths in self.rows(name).files.values() for path in paths):
                path.unlink()
            del self.record["scenarios"][self._numbers.pop(name)]
        del self.record["packs"][max(stored["pack"] for stored in self.record["scenarios"]) + 1 :]

    def drop_rows(self) -> None:
        for table in {table for stored in self.record["scenarios"] for table in stored.pop("tables", ())}:
            shutil.rmtree(self.path / table)


def _new_folder(name: str) -> Path:
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{name}"
    Path(RUNS_FOLDER).mkdir(exist_ok=True)
    for attempt in count(1):
        path = Path(RUNS_FOLDER, stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir()
        except FileExistsError:
            continue
        break
    return path


def empty_folder(path: Path, advice: str) -> Path:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. {advice}")
    if path.is_dir() and any(path.iterdir()):
        held = "a run" if (path / _RECORD).exists() else "other files"
        raise InputError(f"{path} already holds {held}, which will not be overwritten. {advice}")
    path.mkdir(parents=True, exist_ok=True)
    return path
