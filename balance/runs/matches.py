"""A match: entrants who play each seed in each of a set of seating orders."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from balance.base.values import round_down, share_reach
from balance.runs.sensitivity import Probe
from balance.scenarios.batch import GAMES_AND_SEATS, Batch, Played
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import Order, told_apart
from balance_reports.evidence.matches import Seatings, headline_figures
from balance_strategies.roster import Strategy


@dataclass(frozen=True)
class Match:
    scenario: Scenario
    entrants: Sequence[Strategy]
    orders: Sequence[Order]
    seed: int
    seeds: int  # how many games each order plays
    prefix: str = ""
    tables: tuple[str, ...] = GAMES_AND_SEATS

    @cached_property
    def batches(self) -> list[Batch]:
        entrants = told_apart(self.entrants)  # or two orders could share a name, and so their rows
        lineups = ([entrants[entrant] for entrant in order] for order in self.orders)
        return [
            Batch(
                self.prefix + ",".join(seat.name for seat in seats),
                self.scenario.seated(seats),
                self.seed,
                self.seeds,
                self.tables,
            )
            for seats in lineups
        ]

    def seatings(self, played: Played) -> Seatings:
        return {order: played[batch] for order, batch in zip(self.orders, self.batches, strict=True)}

    def probe(self) -> Probe:
        """For `--doubt`: whether the first of two entrants wins more than its share."""
        names = [entrant.name for entrant in self.entrants]
        return Probe(self.batches, lambda rows: headline_figures(self.seatings(rows), names))


def resolution_of(players: int, seeds: int) -> str:
    """For the plan of a tuning or a training: how sharply its result will be measured."""
    if players == 1:
        return f"The result is then measured on {seeds:,} fresh games"
    return f"Fresh seeds then give the result's win share to about {share_reach(0.5, seeds * players)}"


def seeds_within(
    seconds: float, most: int, scenario: Scenario, entrants: Sequence[Strategy], orders: Sequence[Order]
) -> int:
    """A round number of seeds that all the orders can play in about that time on one core."""
    each = sum(scenario.seated([entrants[entrant] for entrant in order]).seconds_per_game for order in orders)
    return round_down(min(most, seconds / each))
