"""A match: entrants at one table, with each seed played in each of a set of seating orders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from balance.base.options import round_down
from balance.experiments.sensitivity import Probe
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import Order, told_apart
from balance_strategies.roster import Strategy

if TYPE_CHECKING:
    from balance_reports.measure.matches import Seatings
    from balance_reports.measure.rows import Rows


@dataclass(frozen=True)
class Match:
    scenario: Scenario
    entrants: Sequence[Strategy]
    orders: Sequence[Order]
    seed: int
    seeds: int  # how many games each order plays
    prefix: str = ""

    @cached_property
    def batches(self) -> list[Batch]:
        entrants = told_apart(self.entrants)  # or two orders could share a name, and so their rows
        tables = ([entrants[entrant] for entrant in order] for order in self.orders)
        return [
            Batch(
                self.prefix + ",".join(each.name for each in seats),
                self.scenario.seated(seats),
                self.seed,
                self.seeds,
                ("games", "seats"),
            )
            for seats in tables
        ]

    def seatings(self, played: Mapping[Batch, "Rows"]) -> "Seatings":
        return {order: played[batch] for order, batch in zip(self.orders, self.batches, strict=True)}

    def probe(self) -> Probe:
        """For `--doubt`: whether the first of two entrants wins more than its share."""
        from balance_reports.measure.matches import win_share

        label = f"The edge in win share of {self.entrants[0].name} against {self.entrants[1].name}"
        level = 1 / self.scenario.players
        return Probe(
            self.batches,
            lambda rows: {label: win_share(self.seatings(rows), 0).share().shifted(-level, "share_change")},
        )


def seeds_within(
    seconds: float, most: int, scenario: Scenario, entrants: Sequence[Strategy], orders: Sequence[Order]
) -> int:
    """A round number of seeds that all the orders can play in about that time on one core."""
    each = sum(scenario.seated([entrants[entrant] for entrant in order]).seconds_a_game for order in orders)
    return round_down(min(most, seconds / each))
