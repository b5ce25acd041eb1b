"""The evidence of `train`."""

import polars as pl

from balance_reports.evidence.model import Evidence
from balance_reports.evidence.progress import ProgressEvidence
from balance_reports.evidence.rows import Rows
from balance_reports.stats.estimates import Sample

_PAIRS = 5


class Taken(Evidence):
    """The games in which some seat took a piece, or both of a pair."""

    ids: tuple[str, ...]
    before: Sample
    after: Sample
    change: Sample  # game by game


class Takings(Evidence):
    """The odd games pick and order these, and the even ones give the figures, so picking flatters none."""

    pieces: list[Taken]  # the greatest rise first
    pairs: list[Taken]  # those that rose most beyond what their two pieces' own rises explain


class TrainEvidence(ProgressEvidence):
    takings: Takings | None  # A game with no pieces has none.


def count_takings(before: Rows, after: Rows) -> Takings:
    """From the same seeds, played by a table of each."""
    sides = [
        each.scan("takings").with_columns(pl.col("piece").cast(pl.String)).collect()
        for each in (before, after)
    ]
    is_odd, odd_games = pl.col("game") % 2 == 1, (before.games + 1) // 2
    picking, measuring = [side.filter(is_odd) for side in sides], [side.filter(~is_odd) for side in sides]
    names = sorted({name for side in sides for name in side["piece"].unique()})
    rises = {name: len(_games(picking[1], (name,))) - len(_games(picking[0], (name,))) for name in names}
    first, second = (_excess_together(each, odd_games) for each in picking)
    together = {pair: excess - first.get(pair, 0) for pair, excess in second.items()}

    def measured(ids: tuple[str, ...]) -> Taken:
        old, new = (_games(each, ids) for each in measuring)
        games = before.games - odd_games
        return Taken(
            ids=ids,
            before=Sample.of_events(len(old), games),
            after=Sample.of_events(len(new), games),
            change=Sample(games, len(new) - len(old), len(old ^ new)),
        )

    return Takings(
        pieces=[measured((name,)) for name in sorted(names, key=lambda name: -rises[name])],
        pairs=[
            measured(pair) for pair in sorted(sorted(together), key=lambda pair: -together[pair])[:_PAIRS]
        ],
    )


def _games(taken: pl.DataFrame, ids: tuple[str, ...]) -> set[int]:
    """Those in which one seat took all of these pieces."""
    seats = taken.filter(pl.col("piece").is_in(ids)).group_by("game", "seat").len()
    return set(seats.filter(pl.col("len") == len(ids))["game"])


def _excess_together(taken: pl.DataFrame, games: int) -> dict[tuple[str, ...], float]:
    """For each pair, how many more seats took both than would if the two were taken independently."""
    seats = games * taken["seat"].n_unique()
    alone = dict(taken["piece"].value_counts().iter_rows())
    pairs = taken.join(taken, on=["game", "seat"]).filter(pl.col("piece") < pl.col("piece_right"))
    return {
        (one, other): count - alone[one] * alone[other] / seats
        for one, other, count in sorted(pairs.group_by("piece", "piece_right").len().iter_rows())
    }
