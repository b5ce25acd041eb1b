"""What `simulate` needs of its games, in a form that adds up. So it can be made wherever they are played."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl
from pydantic import Field

from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Query, Rows
from balance_reports.stats.estimates import NO_GAMES, Sample

Samples = dict[str, Sample]  # by figure
_ALL = 0  # the group of samples that are not grouped


class Tally(Evidence):
    """Each combination of some columns' values: how many rows have it, and the first game that does."""

    table: str
    columns: tuple[str, ...]
    cells: list[tuple[tuple[Any, ...], int, int]]

    @staticmethod
    def of(rows: Rows, table: str, *columns: str, query: Query | None = None) -> "Tally":
        found = (
            part.group_by(*columns).agg(pl.len().alias(" rows"), pl.col("game").min()).collect()
            for part in rows.parts(query or table)
        )
        cells = [(row[:-2], row[-2], row[-1]) for each in found for row in each.iter_rows()]
        return Tally(table=table, columns=columns, cells=_joined(cells))

    def __add__(self, other: "Tally") -> "Tally":
        return self.model_copy(update={"cells": _joined([*self.cells, *other.cells])})


def _joined(cells: Iterable[tuple[tuple[Any, ...], int, int]]) -> list[tuple[tuple[Any, ...], int, int]]:
    joined: dict[tuple[Any, ...], tuple[int, int]] = {}
    for values, count, first in cells:
        before, earliest = joined.get(values, (0, first))
        joined[values] = before + count, min(earliest, first)
    return [(values, *joined[values]) for values in sorted(joined)]


class Sums(Evidence):
    games: int = 0
    tallies: list[Tally] = Field(default_factory=list)
    samples: dict[str, dict[int, Samples]] = Field(default_factory=dict)  # by name, then by seat or round

    def __add__(self, later: "Sums") -> "Sums":
        """Those of more games of the same scenario."""
        if not self.games:
            return later
        tallies = [one + other for one, other in zip(self.tallies, later.tallies, strict=True)]
        samples = {name: _added(groups, later.samples[name]) for name, groups in self.samples.items()}
        return self.model_copy(
            update={"games": self.games + later.games, "tallies": tallies, "samples": samples}
        )

    def overall(self, name: str) -> Samples:
        return self.samples[name][_ALL]

    def counts(self, table: str, *columns: str) -> Counter[Any]:
        """As `Rows.counts`."""
        tally, counts = self._tally(table, columns), Counter[Any]()
        places = [tally.columns.index(column) for column in columns]
        for values, count, _ in tally.cells:
            counts[tuple(values[place] for place in places) if places[1:] else values[places[0]]] += count
        return Counter(dict(sorted(counts.items())))

    def first_game(self, *order: pl.Expr) -> int:
        """As `Rows.first_game`."""
        tally = self._tally("games", [name for each in order for name in each.meta.root_names()])
        rows = [(*values, first) for values, _, first in tally.cells]
        return int(pl.DataFrame(rows, [*tally.columns, "game"], orient="row").sort(*order, "game")["game"][0])

    def _tally(self, table: str, columns: Iterable[str]) -> Tally:
        return next(
            tally for tally in self.tallies if tally.table == table and set(columns) <= set(tally.columns)
        )


def ungrouped(samples: Samples) -> dict[int, Samples]:
    return {_ALL: samples}


def _added(one: Mapping[int, Samples], other: Mapping[int, Samples]) -> dict[int, Samples]:
    return {
        group: {
            name: one.get(group, {}).get(name, NO_GAMES) + other.get(group, {}).get(name, NO_GAMES)
            for name in one.get(group) or other[group]
        }
        for group in sorted({*one, *other})
    }
