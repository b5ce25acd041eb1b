"""A match: entrants who play each seed in each of a set of seating orders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from balance.base.values import round_down, share_reach
from balance.runs.sensitivity import HeadlineProbe
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import Order, with_unique_names
from balance_reports.evidence.checks import stalled_games
from balance_reports.evidence.matches import (
    MatchEvidence,
    entrant_change,
    entrant_result,
    match_evidence,
    match_headline,
    places_in,
)
from balance_reports.evidence.progress import ProgressEvidence, judged_by
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample
from balance_strategies.roster import Strategy


@dataclass(frozen=True)
class Match:
    scenario: Scenario
    entrants: Sequence[Strategy]
    orders: Sequence[Order]
    seed: int
    seeds: int  # Each order plays this many games.
    prefix: str = ""

    @cached_property
    def batches(self) -> list[Batch]:
        # Otherwise two orders could share a name, and so their rows.
        entrants = with_unique_names(self.entrants)
        lineups = ([entrants[entrant] for entrant in order] for order in self.orders)
        return [
            Batch(
                self.prefix + ",".join(seat.name for seat in seats),
                self.scenario.seated(seats),
                self.seed,
                self.seeds,
                GAMES_AND_SEATS,
            )
            for seats in lineups
        ]

    @property
    def seatings(self) -> dict[Order, Batch]:
        return dict(zip(self.orders, self.batches, strict=True))

    def result(self, column: str = "win_share") -> Reduction[Sample]:
        """The first entrant's average of a column of the seats' rows."""
        return Reduction(entrant_result, self.seatings, 0, column)

    def change_from(self, baseline: Match, column: str = "win_share") -> Reduction[Sample]:
        """How the first entrant's result differs from that in another match, seed by seed."""
        return Reduction(entrant_change, self.seatings, baseline.seatings, 0, column)

    def evidence(self) -> Reduction[MatchEvidence]:
        return Reduction(match_evidence, self.seatings, [entrant.name for entrant in self.entrants])

    def probe(self) -> HeadlineProbe:
        """The probe for `--doubt`: whether the first of two entrants wins more than its share."""
        scenario, found = self.scenario, self.evidence()
        return HeadlineProbe(
            [found], lambda played: match_headline(played[found], scenario.contest, scenario.players)
        )


@dataclass(frozen=True)
class Stages:
    """The matches of a player as it stood at each stage of a tuning or a training. Stage 0 is the start."""

    matches: Mapping[int, Match]
    is_for_stakes: bool = False

    @property
    def _final(self) -> Match:
        return self.matches[max(self.matches)]

    @property
    def _column(self) -> str:
        scenario = self._final.scenario
        return judged_by(scenario.contest, scenario.players, is_for_stakes=self.is_for_stakes)

    @property
    def change(self) -> Reduction[Sample]:
        return self._final.change_from(self.matches[0], self._column)

    def gain(self, played: Played) -> Estimate:
        """How much better the last stage does than the start. If the lowest wins, a fall is a gain."""
        if self._column == "win_share":
            return played[self.change].mean("share_change")
        return played[self.change].mean("change").times(self._final.scenario.contest.sign)

    def probe(self) -> HeadlineProbe:
        label = f"The gain in {self._column.replace('_', ' ')} from tuning"
        return HeadlineProbe([self.change], lambda played: {label: self.gain(played)})

    @property
    def _results(self) -> dict[int, Reduction[Sample]]:
        return {stage: match.result(self._column) for stage, match in self.matches.items()}

    @property
    def _stalled(self) -> list[Reduction[Sample]]:
        return [Reduction(stalled_games, batch) for batch in self._final.batches]

    @property
    def reductions(self) -> list[Reduction[Sample]]:
        return [*self._results.values(), self.change, *self._stalled]

    def evidence(self, played: Played, start: str, *, from_nothing: bool = False) -> ProgressEvidence:
        stalled = sum((played[reduction] for reduction in self._stalled), NO_GAMES)
        return ProgressEvidence(
            start=start,
            stages=dict(sorted(played.of(self._results).items())),
            gain=self.gain(played),
            stalled=stalled.average if stalled.count else 0.0,
            from_nothing=from_nothing,
            is_for_stakes=self.is_for_stakes,
        )


def resolution_of(scenario: Scenario, seeds: int) -> str:
    """A sentence for the plan of a tuning or a training, on how precisely its result will be measured."""
    if scenario.contest.is_for_score(scenario.players):
        return f"The result is then measured on {seeds:,} fresh games"
    games = seeds * len(places_in(scenario.contest, scenario.players))
    noun = "rate" if scenario.contest.is_cooperative else "share"
    return f"Fresh seeds then give the result's win {noun} to about {share_reach(0.5, games)}"


def seeds_within(
    seconds: float, most: int, scenario: Scenario, entrants: Sequence[Strategy], orders: Sequence[Order]
) -> int:
    """A round number of seeds that all the orders can play in about that time on one core."""
    seconds_per_seed = sum(
        scenario.seated([entrants[entrant] for entrant in order]).seconds_per_game for order in orders
    )
    return round_down(min(most, seconds / seconds_per_seed))
