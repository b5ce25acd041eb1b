"""General evidence that merges: tallies of values, and samples by group."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import not_
from typing import Any, Self

import polars as pl
from pydantic import Field

from balance_reports.evidence.course import Course, merged_courses
from balance_reports.evidence.model import Mergeable, merge
from balance_reports.evidence.rows import NETWORK, Query, Rows, sample_of
from balance_reports.stats.estimates import Sample

Samples = dict[str, Sample]  # The keys name figures.
_ALL = 0  # Samples that are not grouped are in this group.


class Tally(Mergeable):
    """Each combination of some columns' values: how many rows have it, and the first game that does."""

    table: str
    columns: tuple[str, ...]
    cells: list[tuple[tuple[Any, ...], int, int]]

    @staticmethod
    def of(rows: Rows, table: str, *columns: str, query: Query | None = None) -> "Tally":
        """Tally a table's columns. With a `query`, `table` only names the tally."""
        frame = rows.scan(table if query is None else query)
        if rows.networks > 1:
            frame, columns = frame.with_columns(rows.network), (*columns, NETWORK)
        found = frame.group_by(*columns).agg(pl.len().alias(" rows"), pl.col("game").min())
        cells = sorted((row[:-2], row[-2], row[-1]) for row in found.collect().iter_rows())
        return Tally(table=table, columns=columns, cells=cells)

    def merge(self, later: Self) -> Self:
        cells = {values: (count, first_game) for values, count, first_game in self.cells}
        for values, count, first_game in later.cells:
            earlier_count, earliest_game = cells.get(values, (0, first_game))
            cells[values] = earlier_count + count, earliest_game
        return self.merge_fields(later, cells=[(values, *cells[values]) for values in sorted(cells)])


class Sums(Mergeable):
    games: int = 0
    tallies: list[Tally] = Field(default_factory=list)
    # Samples are keyed by name, and then by seat or round.
    samples: dict[str, dict[int, Samples]] = Field(default_factory=dict)
    course: Course | None = Field(default=None, exclude_if=not_)  # This is of the games that were traced.
    untraced: str = Field(default="", exclude_if=not_)  # If the rules failed in a trace, this says how.

    def merge(self, later: Self) -> Self:
        samples = {
            name: dict(sorted(groups.items())) for name, groups in merge(self.samples, later.samples).items()
        }
        games, course = self.games + later.games, merged_courses(self.course, later.course)
        untraced = self.untraced or later.untraced
        return self.merge_fields(
            later, "tallies", games=games, samples=samples, course=course, untraced=untraced
        )

    def overall(self, name: str) -> Samples:
        return self.samples[name][_ALL]

    def counts(self, table: str, *columns: str) -> Counter[Any]:
        """How many rows have each value of those columns, in sorted order."""
        tally, counts = self._tally(table, columns), Counter[Any]()
        places = [tally.columns.index(column) for column in columns]
        for values, count, _ in tally.cells:
            counts[tuple(values[place] for place in places) if places[1:] else values[places[0]]] += count
        return Counter(dict(sorted(counts.items())))

    def sample(self, table: str, column: str) -> Sample:
        """The sample of a column of whole numbers."""
        parts = self._counts_by_network(table, column)
        return sample_of(self.counts(table, column)).split_into(list(map(sample_of, parts)))

    def shares(self, table: str, column: str, where: tuple[str, Any] | None = None) -> dict[Any, Sample]:
        """How often a column has each of its values, in the rows `where` another has some value."""
        columns = (column, where[0]) if where else (column,)
        whole, *parts = (
            Counter({key[0]: count for key, count in own.items() if key[1] == where[1]}) if where else own
            for own in (self.counts(table, *columns), *self._counts_by_network(table, *columns))
        )
        totals = [own.total() for own in (whole, *parts)]
        found = {
            value: [
                Sample.of_events(own[value], total)
                for own, total in zip((whole, *parts), totals, strict=True)
            ]
            for value in whole
        }
        return {value: samples[0].split_into(samples[1:]) for value, samples in found.items()}

    def _counts_by_network(self, table: str, *columns: str) -> list[Counter[Any]]:
        """`counts` for each network that played, or nothing unless there were several."""
        if NETWORK not in self._tally(table, columns).columns:
            return []
        found = defaultdict[int, Counter[Any]](Counter)
        for (network, *values), count in self.counts(table, NETWORK, *columns).items():
            found[network][tuple(values) if values[1:] else values[0]] = count
        return list(found.values())

    def first_game(self, *order: pl.Expr) -> int:
        """The game that sorts first."""
        tally = self._tally("games", [name for key in order for name in key.meta.root_names()])
        rows = [(*values, first) for values, _, first in tally.cells]
        return int(pl.DataFrame(rows, [*tally.columns, "game"], orient="row").sort(*order, "game")["game"][0])

    def _tally(self, table: str, columns: Iterable[str]) -> Tally:
        return next(
            tally for tally in self.tallies if tally.table == table and set(columns) <= set(tally.columns)
        )


def ungrouped(samples: Samples) -> dict[int, Samples]:
    return {_ALL: samples}
