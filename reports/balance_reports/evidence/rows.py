"""A scenario's stored rows, reduced lazily a part at a time so that memory does not grow with the run."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from balance_reports.stats.estimates import NO_GAMES, Sample

_GAMES_PER_PART = 100_000

Query = str | Callable[["Rows"], pl.LazyFrame]  # a table, or what to make of a part's tables


@dataclass(frozen=True)
class Rows:
    """Each table's Parquet files, a chunk of whole games to a file, in the games' order."""

    files: Mapping[str, Sequence[Path]]
    games: int
    chunk_games: int

    def scan(self, table: str) -> pl.LazyFrame:
        return pl.scan_parquet(list(self.files[table]), glob=False)

    def agree_with(self, table: str, played: pl.DataFrame, games: range) -> bool:
        """Whether these games' stored rows are the ones given, in the columns that both have."""
        stored = self.scan(table).filter(pl.col("game").is_between(games[0], games[-1])).collect()
        columns = [name for name in stored.columns if name in played.columns]
        return stored.select(columns).equals(played.select(columns))

    def parts(self, query: Query, games: int | None = None) -> Iterator[pl.LazyFrame]:
        """The first `games` games, in parts that are the same for every scenario whatever its chunks."""
        last = self.games if games is None else games
        for before in range(0, last, _GAMES_PER_PART):
            end = min(last, before + _GAMES_PER_PART)
            chunks = slice(before // self.chunk_games, math.ceil(end / self.chunk_games))
            part = _Part(
                {name: files[chunks] for name, files in self.files.items()}, end, self.chunk_games, before + 1
            )
            yield part.scan(query) if isinstance(query, str) else query(part)

    def counts(self, query: Query, *keys: str | pl.Expr) -> Counter[Any]:
        """How many rows have each value of the keys, in sorted order."""
        counts: Counter[Any] = Counter()
        for part in self.parts(query):
            for *key, count in part.group_by(*keys).len().collect().iter_rows():
                counts[_key(key)] += count
        return Counter(dict(sorted(counts.items())))

    def samples(self, query: Query, by: Sequence[str], **figures: pl.Expr) -> dict[Any, dict[str, Sample]]:
        """Each figure for each value of `by`. A game gives a group one row at most; nulls are left out."""
        found: dict[Any, dict[str, Sample]] = {}
        for part in self.parts(query):
            frame = part.select(*by, **figures).collect()
            for key, rows in (frame.partition_by(by, as_dict=True) if by else {(): frame}).items():
                group = found.setdefault(_key(list(key)), dict.fromkeys(figures, NO_GAMES))
                for name in figures:
                    # Polars adds in whatever order its threads finish, so its last bits differ from run to
                    # run. A study that decides as it goes would then play other games from the same seed.
                    group[name] += Sample.of_values(rows[name].drop_nulls().cast(pl.Float64).to_numpy())
        return dict(sorted(found.items(), key=lambda item: item[0]))

    def overall(self, query: Query, **figures: pl.Expr) -> dict[str, Sample]:
        return self.samples(query, (), **figures)[()]

    def first_game(self, *order: pl.Expr) -> int:
        """The game that sorts first."""
        best = [part.sort(*order, "game").head(1).collect() for part in self.parts("games")]
        return int(pl.concat(best).sort(*order, "game")["game"][0])


@dataclass(frozen=True)
class _Part(Rows):
    first: int

    def scan(self, table: str) -> pl.LazyFrame:
        return super().scan(table).filter(pl.col("game").is_between(self.first, self.games))


@dataclass(frozen=True)
class HeldRows(Rows):
    """One chunk's tables, which were never stored."""

    frames: Mapping[str, pl.DataFrame]

    def scan(self, table: str) -> pl.LazyFrame:
        return self.frames[table].lazy()

    def parts(self, query: Query, games: int | None = None) -> Iterator[pl.LazyFrame]:
        yield self.scan(query) if isinstance(query, str) else query(self)


def _key(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else tuple(values)


def sample_of(counts: Mapping[int, int]) -> Sample:
    """The sample that a histogram holds."""
    total = sum(value * count for value, count in counts.items())
    return Sample(sum(counts.values()), total, sum(value**2 * count for value, count in counts.items()))


def quantile(counts: Mapping[int, int], share: float) -> int:
    """The least value that at least this share of a histogram does not exceed."""
    left = share * sum(counts.values())
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            return value
    return max(counts)
