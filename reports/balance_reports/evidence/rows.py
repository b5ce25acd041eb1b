"""Rows of games: those that a job holds while it reduces them, and those that a run has stored."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.stats.estimates import Sample

_GAMES_PER_PART = 100_000

Query = str | pl.LazyFrame  # A query is a table's name, or something made of the tables.
NETWORK = " network"  # No figure can have this name.


def networks_among(counts: Iterable[int]) -> int:
    """How many networks take turns where players with these numbers of them meet, or are compared."""
    return min((count for count in counts if count > 1), default=1)


def _by_network(values: NDArray[np.float64], played_by: NDArray[np.int64], networks: int) -> Sample:
    """The sample of some games' values. `played_by` has the network of each, and NaN is no value."""
    known = ~np.isnan(values)
    parts = [Sample.of_values(values[known & (played_by == number)]) for number in range(networks)]
    return Sample.of_values(values[known]).split_into(parts)


def grouped_samples(
    keys: NDArray[Any], values: NDArray[np.float64], games: NDArray[Any], networks: int
) -> dict[int, Sample]:
    """The sample of the values that have each key, which is from 0 up. `games` has each value's game."""
    known = ~np.isnan(values)
    cells, values = keys[known] * networks + games[known] % networks, values[known]
    size = networks * (int(keys.max(initial=0)) + 1)
    counts, totals, squares = (
        np.bincount(cells, weights, size).reshape(-1, networks) for weights in (None, values, values**2)
    )
    return {
        key: Sample(
            int(counts[key].sum()),
            float(totals[key].sum()),
            float(squares[key].sum()),
            tuple(zip(counts[key].tolist(), totals[key].tolist(), strict=True)) if networks > 1 else (),
        )
        for key in np.flatnonzero(counts.sum(axis=1)).tolist()
    }


@dataclass(frozen=True)
class Rows:
    """The tables of some consecutive games of one scenario, in memory and in the games' order."""

    tables: Mapping[str, pl.DataFrame]
    games: int
    # Game number g was played by network g % networks.
    networks: int = field(default=1, kw_only=True)

    @property
    def players(self) -> int:
        return len(self.tables["seats"]) // self.games

    def scan(self, query: Query) -> pl.LazyFrame:
        return self.tables[query].lazy() if isinstance(query, str) else query

    @property
    def network(self) -> pl.Expr:
        """The network that played a row's game."""
        return (pl.col("game") % self.networks).alias(NETWORK)

    def head(self, games: int) -> Self:
        """The first games, for pairing with a scenario that has played fewer."""
        if games == self.games:
            return self
        first_game = self.tables["games"]["game"][0]
        tables = {
            name: rows.filter(pl.col("game") < first_game + games) for name, rows in self.tables.items()
        }
        return replace(self, tables=tables, games=games)

    def samples(self, query: Query, by: Sequence[str], **figures: pl.Expr) -> dict[Any, dict[str, Sample]]:
        """Each figure for each value of `by`. A game gives a group one row at most; nulls are left out."""
        columns = {name: figure.cast(pl.Float64) for name, figure in figures.items()}
        played_by = [self.network] if self.networks > 1 else []
        frame = self.scan(query).select(*by, *played_by, **columns).collect()
        groups = frame.partition_by(by, as_dict=True) if by else {(): frame}
        # NumPy does the adding. Polars adds in whatever order its threads finish, so its last bits vary,
        # and a study that decides as it goes would then play other games from the same seed.
        return {
            _key(list(key)): {name: self._sample(groups[key], name) for name in figures}
            for key in sorted(groups)
        }

    def _sample(self, group: pl.DataFrame, name: str) -> Sample:
        if self.networks == 1:
            return Sample.of_values(group[name].drop_nulls().to_numpy())
        return _by_network(group[name].to_numpy(), group[NETWORK].to_numpy(), self.networks)

    def overall(self, query: Query, **figures: pl.Expr) -> dict[str, Sample]:
        return self.samples(query, (), **figures)[()]


def by_game(values: NDArray[np.float64], played: Iterable[Rows]) -> Sample:
    """The sample of a value for each game, which comes from those scenarios' games of that number."""
    first, *others = played
    networks = networks_among(rows.networks for rows in (first, *others))
    if networks == 1:
        return Sample.of_values(values)
    numbers = first.tables["games"]["game"][0] + np.arange(len(values))
    return _by_network(values, numbers % networks, networks)


@dataclass(frozen=True)
class StoredRows:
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

    def parts(self, games: int | None = None) -> Iterator["StoredRows"]:
        """The first `games` games, in parts that fit in memory and are the same whatever the chunks."""
        last = self.games if games is None else games
        for before in range(0, last, _GAMES_PER_PART):
            end = min(last, before + _GAMES_PER_PART)
            chunks = slice(before // self.chunk_games, math.ceil(end / self.chunk_games))
            files = {table: paths[chunks] for table, paths in self.files.items()}
            yield _Part(files, end - before, self.chunk_games, before + 1)

    def read(self, tables: Sequence[str] = ()) -> dict[str, pl.DataFrame]:
        """Read those tables into memory, or by default all of them."""
        return {table: self.scan(table).collect() for table in tables or self.files}


@dataclass(frozen=True)
class _Part(StoredRows):
    first_game: int

    def scan(self, table: str) -> pl.LazyFrame:
        last_game = self.first_game + self.games - 1
        return super().scan(table).filter(pl.col("game").is_between(self.first_game, last_game))


def row_count(path: Path) -> int:
    """The number of rows in one Parquet file, or 0 if it cannot be read."""
    try:
        return int(pl.scan_parquet(path, glob=False).select(pl.len()).collect().item())
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return 0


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
