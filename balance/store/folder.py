"""A run's folder: what was asked for, what was played, and what came of it."""

import hashlib
import json
import math
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.base.files import empty_folder, json_bytes, remove_partial_files, write_whole
from balance.base.inputs import INPUTS
from balance.base.options import command_line
from balance.scenarios.batch import Batch, Chunk
from balance.scenarios.scenario import Scenario
from balance.store.checksummed import ChecksummedFiles, Place
from balance_sim.errors import InputError, require, unknown

if TYPE_CHECKING:
    from balance_reports.measure.evidence import Evidence
    from balance_reports.measure.rows import Rows

RUN_FORMAT = 1
RUNS_FOLDER = "balance-runs"
_RECORD, _EVIDENCE, DOUBT, _LOCK = "run.json", "evidence.json", "doubt.json", ".lock"
_RECORD_KEYS = (
    *("build", "study", "game", "seed", "command", "request", "options"),
    *("packs", "strategies", "scenarios"),
)


class DamageError(InputError):
    """Part of a finished run is missing or damaged, and can be played again."""


class RunFolder:
    def __init__(self, path: Path, record: dict[str, Any]) -> None:
        self.path, self.record = path, record
        self._numbers = {stored["name"]: number for number, stored in enumerate(record["scenarios"])}
        self._tables: dict[str, ChecksummedFiles] = {}
        self.generations = ChecksummedFiles(path / "tuning", ".json")

    @staticmethod
    def at(path: Path, **record: Any) -> "RunFolder":
        """With a new record, which is not yet saved."""
        return RunFolder(
            path, {"format": RUN_FORMAT, **record, "packs": [], "strategies": [], "scenarios": []}
        )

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

    @property
    def resume_command(self) -> str:
        return command_line("resume", self.path.as_posix())

    @property
    def is_finished(self) -> bool:
        return "timing" in self.record

    def finished(self) -> "RunFolder":
        require(self.is_finished, f"{self.path} is not finished. To go on: {self.resume_command}")
        return self

    def damaged(self, what: str) -> DamageError:
        return DamageError(f"{what} is missing or damaged. To play it again: {self.resume_command}")

    def save(self) -> None:
        write_whole(self.path / _RECORD, json_bytes(self.record), durable=True)

    def write(self, name: str, content: bytes) -> None:
        write_whole(self.path / name, content)

    def abandon(self) -> None:
        """Give back a folder in which nothing was played."""
        if {each.name for each in self.path.iterdir()} <= {_RECORD, INPUTS, _LOCK}:
            (self.path / _RECORD).unlink()
            shutil.rmtree(self.path / INPUTS, ignore_errors=True)

    def keep_evidence(self, evidence: "Evidence", name: str = _EVIDENCE) -> None:
        from balance_reports.measure.evidence import dumps

        content = dumps(evidence)
        self.write(name, content)
        self.record.setdefault("evidence", {})[name] = _digest(content)

    def evidence(self, name: str = _EVIDENCE) -> "Evidence":
        from balance_reports.measure.evidence import loads

        with suppress(OSError, KeyError):
            content = (self.path / name).read_bytes()
            if _digest(content) == self.record["evidence"][name]:
                return loads(content)
        raise self.damaged(str(self.path / name))

    # Scenarios.

    def add(self, batch: Batch, tables: Sequence[str], check: str) -> None:
        stored = batch.scenario.to_json(self._listed)
        key = _digest(f"{self.record['build']} {batch.scenario.text} {batch.seed} {batch.on_trial}".encode())
        played = {"seed": batch.seed, "games": 0, "chunk_games": 1, "tables": tables, "key": key}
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

    def forget(self, names: Sequence[str]) -> None:
        """Take back the scenarios that were added last, with the packs that only they used."""
        for name in reversed(names):
            del self.record["scenarios"][self._numbers.pop(name)]
        del self.record["packs"][max(stored["pack"] for stored in self.record["scenarios"]) + 1 :]

    # Rows.

    def _files(self, table: str) -> ChecksummedFiles:
        if table not in self._tables:
            self._tables[table] = ChecksummedFiles(self.path / table)
        return self._tables[table]

    def _address(self, name: str, index: int, first_game: int, games: int) -> tuple[Place, str]:
        return (self._numbers[name], index), f"{self.stored(name)['key']} {first_game} {games}"

    def write_chunk(self, chunk: Chunk, tables: Mapping[str, bytes]) -> None:
        address = self._address(chunk.batch.name, chunk.index, chunk.first_game, chunk.games)
        for table, content in tables.items():
            self._files(table).write(*address, content)

    def holds(self, chunk: Chunk) -> bool:
        address = self._address(chunk.batch.name, chunk.index, chunk.first_game, chunk.games)
        return all(self._files(table).read(*address) for table in self.stored(chunk.batch.name)["tables"])

    def rows(self, name: str | None = None, *, fresh: bool = False) -> "Rows":
        """Each file is checked first, unless it is `fresh`: written or checked by this very run."""
        from balance_reports.measure.rows import Rows

        stored = self.stored(name)
        require(
            bool(stored.get("tables")), f"{self.path} kept no rows. Run the study again with --keep-rows."
        )
        games, size = stored["games"], stored["chunk_games"]
        files: dict[str, list[Path]] = {table: [] for table in stored["tables"]}
        for before in range(0, games, size):
            last = min(games, before + size)
            place, purpose = self._address(stored["name"], before // size, before + 1, last - before)
            for table, paths in files.items():
                if not fresh and not self._files(table).read(place, purpose):
                    raise self.damaged(
                        f"In {self.path / table}, the file of games {before + 1:,} to {last:,}"
                    )
                paths.append(self._files(table).path(place))
        return Rows(files, games, size)

    def game_rows(self, name: str | None = None) -> "Rows":
        rows = self.rows(name)
        require(
            "games" in rows.files, f"{self.path} has rows of trials, and not of whole games. Use simulate."
        )
        return rows

    def finish(self, *, keep_rows: bool, **facts: Any) -> None:
        """Rows go only after the record says that it is finished without them."""
        if not keep_rows:
            for stored in self.record["scenarios"]:
                stored.pop("tables", None)
        self.record |= facts
        self.save()
        self.tidy()

    def tidy(self) -> None:
        """Remove the work that a finished run has no more use for."""
        wanted: dict[str, set[Place]] = defaultdict(set)
        for number, stored in enumerate(self.record["scenarios"]):
            chunks = range(math.ceil(stored["games"] / stored["chunk_games"]))
            for table in stored.get("tables", ()):
                wanted[table] |= {(number, index) for index in chunks}
        remove_partial_files(self.path)
        for folder in {path.parent for path in self.path.glob("*/*.parquet")}:
            self._files(folder.name).keep_only(wanted[folder.name])
        self.generations.keep_only(())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def new_folder(out: str | Path | None, name: str) -> Path:
    """A new or empty folder. Without `out`, one is named after the run."""
    if out is not None:
        path = Path(out).expanduser()
        require(
            not (path / _RECORD).exists(),
            f"{path} already holds a run, which will not be overwritten. Give --out a new folder, "
            f"or go on with: {command_line('resume', path.as_posix())}",
        )
        return empty_folder(path, "Give --out a new folder.", but_for=_LOCK)
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{name}"
    Path(RUNS_FOLDER).mkdir(exist_ok=True)
    for attempt in count(1):
        path = Path(RUNS_FOLDER, stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path


def remove_if_unused(path: Path) -> None:
    if [each.name for each in path.glob("*")] == [_LOCK]:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One process at a time plays in a folder. The system lets go of the lock if that process is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(path / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another process is playing in {path}. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()  # the file stays: were it removed, two later processes could each lock their own
