"""The evidence of `train`."""

import polars as pl

from balance_reports.evidence.checks import PlayersCheck
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.progress import ProgressEvidence
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.sums import Sums, Tally
from balance_reports.stats.estimates import Sample

_PAIRS = 5


class Taken(Evidence):
    """The games in which some seat took a piece, or both of a pair."""

    ids: tuple[str, ...]
    before: Sample
    after: Sample
    change: Sample  # The change is paired game by game.


class Takings(Evidence):
    """How often pieces are taken.

    Odd games pick and order them and even ones give the figures, to avoid selection bias.
    """

    pieces: list[Taken]  # The greatest rise comes first.
    pairs: list[Taken]  # These pairs rose most beyond what their two pieces' own rises explain.


class TrainEvidence(ProgressEvidence):
    takings: Takings | None  # A game with no pieces has none.
    # The remaining fields are only for a user's game.
    check: PlayersCheck | None = None
    is_kept: bool | None = None  # The result has become the players that studies of the game use.
    wins: tuple[Sample, Sample] | None = None  # A game for stakes also has its wins, before and after.


def taking_tallies(before: Rows, after: Rows) -> Sums:
    """Tally what each table took on the same seeds. A piece alone is tallied as a pair with itself."""
    is_odd, pair = pl.col("game") % 2 == 1, ("piece", "piece_right")
    taken = pl.concat(
        [
            before.scan("takings").with_columns(is_after=False),
            after.scan("takings").with_columns(is_after=True),
        ]
    ).unique(["is_after", "game", "seat", "piece"])
    pairs = taken.join(taken, on=["is_after", "game", "seat"]).filter(
        pl.col("piece") <= pl.col("piece_right")
    )
    games = pairs.group_by("game", *pair).agg(
        before=(~pl.col("is_after")).any(), after=pl.col("is_after").any()
    )
    return Sums(
        games=before.games,
        tallies=[
            Tally.of(
                before, "games", "is_odd", *pair, "before", "after", query=games.with_columns(is_odd=is_odd)
            ),
            Tally.of(before, "odd pairs", "is_after", *pair, query=pairs.filter(is_odd)),
            Tally.of(before, "odd seats", "is_after", "seat", query=taken.filter(is_odd)),
        ],
    )


def count_takings(sums: Sums) -> Takings:
    """Pick and measure the pieces and pairs, from the sums of `taking_tallies`."""
    games = sums.counts("games", "is_odd", "piece", "piece_right", "before", "after")
    even_games = sums.games // 2
    names = sorted({piece for _, piece, *_ in games})
    rises = {
        name: games[True, name, name, False, True] - games[True, name, name, True, False] for name in names
    }
    first, second = (_excess_together(sums, is_after) for is_after in (False, True))
    together = {pair: excess - first.get(pair, 0) for pair, excess in second.items()}

    def measured(ids: tuple[str, ...]) -> Taken:
        cases = ((True, True), (True, False), (False, True))
        both, lost, gained = (games[False, ids[0], ids[-1], *case] for case in cases)
        return Taken(
            ids=ids,
            before=Sample.of_events(both + lost, even_games),
            after=Sample.of_events(both + gained, even_games),
            change=Sample(even_games, gained - lost, gained + lost),
        )

    return Takings(
        pieces=[measured((name,)) for name in sorted(names, key=lambda name: -rises[name])],
        pairs=[measured(pair) for pair in sorted(together, key=lambda pair: -together[pair])[:_PAIRS]],
    )


def _excess_together(sums: Sums, is_after: bool) -> dict[tuple[str, str], float]:
    """For each pair, how many more seats took both than would if the two were taken independently."""
    seats_per_game = sum(side == is_after for side, _ in sums.counts("odd seats", "is_after", "seat"))
    seats = (sums.games + 1) // 2 * seats_per_game
    counts = sums.counts("odd pairs", "is_after", "piece", "piece_right")
    return {
        (one, other): count - counts[side, one, one] * counts[side, other, other] / seats
        for (side, one, other), count in counts.items()
        if side == is_after and one != other
    }
