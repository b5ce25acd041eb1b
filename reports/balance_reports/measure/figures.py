"""The one way to compare two scenarios: game by game, on the same seed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import polars as pl
from scipy.special import stdtrit

from balance_reports.measure.rows import Rows
from balance_reports.stats.estimates import ALPHA, NO_GAMES, Estimate, Kind, Sample

_FEW_GAMES = 30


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
        return paired_change(differences, is_share=self.is_share)


Figures = Mapping[str, Figure]
K = TypeVar("K")
C = TypeVar("C")


def per_game(figures: Figures) -> Callable[[Rows], pl.LazyFrame]:
    """A query with a row a game, in the games' order, and a column a figure."""

    def query(part: Rows) -> pl.LazyFrame:
        columns = []
        for table in dict.fromkeys(figure.table for figure in figures.values()):
            values = {name: each.value for name, each in figures.items() if each.table == table}
            rows = part.scan(table)
            grouped = rows if table == "games" else rows.group_by("game", maintain_order=True).agg(**values)
            columns.append(grouped.select(**values) if table == "games" else grouped.drop("game"))
        return pl.concat(columns, how="horizontal").cast(pl.Float64)

    return query


def measure(rows: Rows, figures: Figures) -> dict[str, Sample]:
    return rows.overall(per_game(figures), **{name: pl.col(name) for name in figures})


def differences(changed: Rows, baseline: Rows, figures: Figures) -> dict[str, Sample]:
    """Each figure's change in each game that both played. They must share a seed."""
    return contrasts({"after": changed, "before": baseline}, figures, {"": {"after": 1, "before": -1}})[""]


def contrasts(
    played: Mapping[K, Rows], figures: Figures, wanted: Mapping[C, Mapping[K, float]]
) -> dict[C, dict[str, Sample]]:
    """Each weighted sum of scenarios, taken game by game. A figure leaves out the games that lack it."""
    games = min(rows.games for rows in played.values())
    found = {name: dict.fromkeys(figures, NO_GAMES) for name in wanted}
    for part in zip(*(rows.parts(per_game(figures), games) for rows in played.values()), strict=True):
        values = {
            key: each.select(*figures).collect().to_numpy() for key, each in zip(played, part, strict=True)
        }
        for name, weights in wanted.items():
            total = np.asarray(sum(weight * values[key] for key, weight in weights.items()))
            for figure, column in zip(figures, total.T, strict=True):
                found[name][figure] += Sample.of_values(column[~np.isnan(column)])
    return found


def paired_change(differences: Sample, *, is_share: bool = False) -> Estimate:
    """Student's interval; but a few games that happen to agree on a change do not make it certain."""
    change = differences.mean("share_change" if is_share else "change")
    if change.value and not change.half_width and differences.count < _FEW_GAMES:
        return replace(change, low=-np.inf, high=np.inf)
    return change


def unpaired_change(after: Sample, before: Sample, figure: Figure) -> Estimate:
    """Welch's interval, for games that share no luck."""
    kind: Kind = "share_change" if figure.is_share else "change"
    change, errors = after.average - before.average, np.array([after.error, before.error]) ** 2
    if change and not errors.sum() and min(after.count, before.count) < _FEW_GAMES:
        errors += np.inf
    if not 0 < errors.sum() < np.inf:
        return Estimate(change, change - errors.sum(), change + errors.sum(), kind)
    df = errors.sum() ** 2 / (errors**2 / [after.count - 1, before.count - 1]).sum()
    reach = float(stdtrit(df, 1 - ALPHA / 2) * np.sqrt(errors.sum()))
    return Estimate(change, change - reach, change + reach, kind, float(df))


def seat_figures(players: int) -> dict[str, Figure]:
    return {
        f"seat_{seat}": Figure(
            f"Seat {seat}'s wins", pl.col("win_share").filter(pl.col("seat") == seat).sum(), True, "seats"
        )
        for seat in range(1, players + 1)
    }


def style_figures(styles: Iterable[str]) -> dict[str, Figure]:
    """For a mixed table: each style's win share a seat, in the games that it sat in."""
    return {
        style: Figure(style, pl.col("win_share").filter(pl.col("strategy") == style).mean(), True, "seats")
        for style in styles
    }
