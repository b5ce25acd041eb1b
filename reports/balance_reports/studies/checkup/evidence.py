"""The evidence of `checkup`: that of its own questions, and what it keeps of every answer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import polars as pl

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.figures import ScenarioRows, win_shares
from balance_reports.evidence.gauge import Gauge
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import quantile
from balance_reports.evidence.sides import side_sums
from balance_reports.evidence.sums import Sums, Tally
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import largest

LENGTH, MOVES, WINNER, STALLED = "length", "moves", "winner", "stalled"
NO_WINNER = 0  # Seats count from 1, so this stands for a game that was tied, or that all lost.
# A game drags if it lasts over this many times as long as the median, and by at least this many rounds.
_DRAGGING, _LEAST_EXCESS = 2, 3
_PILE_UP = 3  # A limit shows as this many times more games of the greatest length than of any just below it.
_LUCK_WEIGHT = 0.2  # A game may be meant to turn on luck, so a flaw that nobody means ranks higher.


def outcome_sums(rows: ScenarioRows, length: str) -> Sums:
    """Who won, and how long it took. `length` names the figure that counts a game's rounds, if any does."""
    won, measures = pl.col("win_share"), rows.measures
    winners = (
        rows.scan("seats")
        .group_by("game", maintain_order=True)
        .agg(pl.col("seat").filter(won == 1).first().fill_null(NO_WINNER).alias(WINNER))
    )
    has_moves = MOVES in rows.tables["games"].columns
    columns = {
        LENGTH: measures.figures[length].value if length else pl.lit(1),
        MOVES: pl.col(MOVES if has_moves else "decisions"),
        STALLED: pl.lit(value=False) if measures.stalled is None else measures.stalled,
    }
    games = rows.scan("games").select("game", **columns)
    tallies = [Tally.of(rows, "games", name, query=games) for name in columns]
    tallies.append(Tally.of(rows, "games", WINNER, query=winners))
    sides = side_sums(rows) if rows.contest.sides else Sums()
    wins = {seat: {"win": wins} for seat, wins in enumerate(win_shares(rows), start=1)}
    return Sums(games=rows.games, tallies=tallies + sides.tallies, samples={"wins": wins} | sides.samples)


class Outcomes(Evidence):
    """The ordinary games of one player count."""

    batch: str
    contest: Contest
    unit: str  # This is what a game's length is counted in, in the singular.
    has_round_limit: bool
    sums: Sums

    @property
    def wins(self) -> list[Sample]:
        return [seat["win"] for seat in self.sums.samples["wins"].values()]

    @property
    def players(self) -> int:
        return len(self.wins)

    @cached_property
    def length_column(self) -> str:
        """A game that never leaves its first round is measured in moves."""
        return MOVES if max(self.sums.counts("games", LENGTH)) <= 1 else LENGTH

    @cached_property
    def lengths(self) -> Counter[int]:
        return self.sums.counts("games", self.length_column)

    @property
    def mean_length(self) -> Estimate:
        return self.sums.sample("games", self.length_column).mean()

    @property
    def longest_usual(self) -> int:
        """A game that lasts longer than this drags."""
        median = quantile(self.lengths, 1 / 2)
        return max(_DRAGGING * median, median + _LEAST_EXCESS)

    @property
    def dragging(self) -> Estimate:
        return self.share_lasting(range(self.longest_usual + 1, max(self.lengths) + 1))

    @property
    def ties(self) -> Estimate:
        return self._share(self.sums.shares("games", WINNER), [NO_WINNER])

    @property
    def stalls(self) -> Estimate:
        """The games that a limit cut short. A limit in a user's rules shows only in the games' lengths."""
        if self.has_round_limit:
            return self._share(self.sums.shares("games", STALLED), [True])
        longest, usual = max(self.lengths), self.longest_usual
        nearly = (
            games for length, games in self.lengths.items() if (usual + longest) / 2 <= length < longest
        )
        is_limit = longest > usual and self.lengths[longest] > _PILE_UP * max(_PILE_UP, *nearly, 0)
        return self.share_lasting([longest] if is_limit else [])

    def share_lasting(self, lengths: Iterable[int]) -> Estimate:
        return self._share(self._by_length, lengths)

    @cached_property
    def _by_length(self) -> dict[int, Sample]:
        return self.sums.shares("games", self.length_column)

    def _share(self, shares: Mapping[Any, Sample], values: Iterable[Any]) -> Estimate:
        hits = [shares[value] for value in values if value in shares]
        return next(iter(shares.values())).with_any_of(hits).share()


class CountsEvidence(Evidence):
    counts: list[Outcomes]


class AgainstRandom(Evidence):
    """How one strategy does in the place of a random player, on the same luck."""

    name: str
    batch: str
    result: Estimate  # This is its share of the wins, or its score.
    gain: Estimate  # If the lowest score wins, a fall is a gain.


class LuckEvidence(Evidence):
    chance: Estimate  # This is the random player's own result.
    least_gain: float  # A strategy that gains no more than this is barely better than chance.
    # The checkup's own players come first. Others play only if those are not surely better than chance.
    players: list[AgainstRandom]
    novice: Estimate | None = None  # This is a novice's result at a table of the checkup's players.

    @property
    def gauge(self) -> Gauge:
        unbounded = float("inf")
        return Gauge(
            label="The gain of good play over random play",
            figure=largest([player.gain for player in self.players]),
            fine=(self.least_gain, unbounded),
            worst=(0, unbounded),
            weight=_LUCK_WEIGHT,
        )


class Asked(Evidence):
    """What came of one question. It was either played, or stopped by a game, or did not apply."""

    id: str  # This is the id of its first answer.
    found: dict[str, Any] | None = None  # This is the question's own evidence.
    stopped: str = ""
    why_not: str = ""


class Reading(Evidence):
    """As much of an answer as the next checkup needs."""

    verdict: str
    sentence: str
    gauges: dict[str, Gauge]


class Readings(Evidence):
    name: str  # This is the run's name.
    started: str
    players: int
    strategy: str
    answers: dict[str, Reading]


class CheckupEvidence(Evidence):
    asked: list[Asked]
    earlier: Readings | None = None  # These are the readings of the last checkup.
