"""The one way to compare two scenarios: game by game, on the same seed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from balance_reports.estimates import Estimate, Sample
from balance_reports.rows import Rows


@dataclass(frozen=True)
class Figure:
    """Something that each game has one value of."""

    label: str
    value: pl.Expr  # over one game's rows of the table
    is_share: bool = False
    table: str = "games"

    def estimate(self, sample: Sample) -> Estimate:
        return sample.share() if self.is_share else sample.mean()

    def change(self, differences: Sample) -> Estimate:
        return differences.mean("share_change" if self.is_share else "change")


Figures = Mapping[str, Figure]


def per_game(figures: Figures, prefix: str = "") -> Callable[[Rows], pl.LazyFrame]:
    """A query with a row a game, in the games' order, and a column a figure."""

    def query(part: Rows) -> pl.LazyFrame:
        columns = []
        for table in dict.fromkeys(figure.table for figure in figures.values()):
            values = {prefix + name: each.value for name, each in figures.items() if each.table == table}
            rows = part.scan(prefix + table)
            grouped = rows if table == "games" else rows.group_by("game", maintain_order=True).agg(**values)
            columns.append(grouped.select(**values) if table == "games" else grouped.drop("game"))
        return pl.concat(columns, how="horizontal").cast(pl.Float64)

    return query


def measure(rows: Rows, figures: Figures) -> dict[str, Sample]:
    return rows.overall(per_game(figures), **{name: pl.col(name) for name in figures})


def differences(changed: Rows, baseline: Rows, figures: Figures) -> dict[str, Sample]:
    """Each figure's change in each game. Both were played in one call, so their chunks line up."""
    both = Rows({**baseline.files, **{f"changed {table}": files for table, files in changed.files.items()}})
    queries = per_game(figures), per_game(figures, "changed ")
    return both.overall(
        lambda part: pl.concat([query(part) for query in queries], how="horizontal"),
        **{name: pl.col(f"changed {name}") - pl.col(name) for name in figures},
    )
