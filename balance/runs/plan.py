"""What a study is about to play, and what that will take."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from balance.base.progress import duration
from balance.runs.playing import MAX_TASK_SECONDS
from balance.scenarios.batch import Batch
from balance_sim.core.errors import require

_TRIAL_BYTES = 30
_SEAT_BYTES = 10  # A seat adds this much per game to a table, unless the game's costs say otherwise.
_SUMS_BYTES = 12_000  # This is what one task stores.
_SHORT_TASKS = 200  # A batch has about this many before its tasks have grown to their full length.
_LARGE_BYTES = 10**9  # A plan mentions the disk from this many bytes up.
_FILE_BYTES = 4096  # Even a tiny file takes this much of the disk.


class Work(Protocol):
    """A tuning or a training, which plays games that are in no batch."""

    @property
    def games_played(self) -> int: ...
    @property
    def seconds(self) -> float: ...


@dataclass(frozen=True)
class Plan:
    batches: Sequence[Batch]
    tunings: Sequence[Work]
    keep_rows: bool

    @property
    def games(self) -> int:
        return sum(batch.games for batch in self.batches) + sum(
            tuning.games_played for tuning in self.tunings
        )

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return sum(batch.seconds for batch in self.batches) + sum(tuning.seconds for tuning in self.tunings)

    @property
    def disk_bytes(self) -> int:
        """Roughly how much disk the run needs."""
        return sum(map(self._bytes, self.batches))

    def outline(self, scenarios: int, seed: int, threads: int) -> str:
        disk = f", and {_size(self.disk_bytes)} of disk" if self.disk_bytes >= _LARGE_BYTES else ""
        return (
            f"{_counted(self.games, 'game')} in {_counted(scenarios, 'scenario')} on seed {seed}: "
            f"about {duration(self.seconds / threads)} on {_counted(threads, 'thread')}{disk}"
        )

    def needs(self, scenarios: int, threads: int) -> dict[str, float]:
        """The plan's figures for a dry run's summary."""
        seconds = round(self.seconds / threads, 1)
        return {"scenarios": scenarios, "games": self.games, "seconds": seconds, "bytes": self.disk_bytes}

    def _bytes(self, batch: Batch) -> int:
        scenario, chunks = batch.scenario, math.ceil(batch.games / batch.chunk_games)
        if not self.keep_rows:
            return _SUMS_BYTES * min(chunks, _SHORT_TASKS + int(batch.seconds / MAX_TASK_SECONDS))
        tables = batch.tables_made(keep_rows=True)
        per_seat = sum(scenario.costs.bytes_per_seat.get(table, _SEAT_BYTES) for table in tables)
        per_game = _TRIAL_BYTES * batch.trials_a_game if batch.on_trial else scenario.players * per_seat
        return batch.games * per_game + chunks * (len(tables) + 1) * _FILE_BYTES

    def require_room(self, folder: Path, *, resumed: bool) -> None:
        path = folder.expanduser().resolve()
        room = shutil.disk_usage(next(parent for parent in (path, *path.parents) if parent.exists())).free
        if resumed and room < self.disk_bytes:
            room += sum(file.stat().st_size for file in path.glob("*/*.parquet"))
        require(
            self.disk_bytes <= room,
            f"This needs about {_size(self.disk_bytes)} of disk, and {folder} has room for "
            f"{_size(room)}. Ask for fewer --games, or use another disk.",
        )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else f'{noun}s'}"


def _size(count: float) -> str:
    for unit in ("kB", "MB", "GB", "TB"):
        count /= 1000
        if count < 1000 or unit == "TB":
            break
    return f"{count:,.{int(count < 10)}f} {unit}"
