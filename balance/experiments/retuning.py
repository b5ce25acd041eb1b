"""For `compare --retune`: each side again, played by players who were tuned for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.experiments.matches import Match
from balance.experiments.tuning import Tuning
from balance.scenarios.batch import GAMES_AND_SEATS, Batch, Played
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders
from balance_reports import measure
from balance_strategies.roster import Strategy

if TYPE_CHECKING:
    from balance_reports.stats.estimates import Estimate


class RetunedSide:
    """One scenario played by its tuned players, and by a lone tuned player among the frozen ones."""

    def __init__(self, name: str, tuning: Tuning, tuned: Strategy, seed: int, games: int, seeds: int) -> None:
        scenario, tuned = tuning.scenario, tuned.named("retuned")
        self.adapted = Batch(f"{name}@retuned", scenario.seated([tuned]), seed, games, GAMES_AND_SEATS)
        self._lone = Match(
            scenario, [tuned, tuning.start], lone_orders(scenario.players), seed, seeds, f"{name}@"
        )

    @property
    def lone_batches(self) -> list[Batch]:
        return self._lone.batches if self.adapted.scenario.players > 1 else []

    def adapting_gains(self, baseline: RetunedSide, played: Played) -> Estimate | None:
        """How much more a lone tuned player wins here than at the baseline; None for one player."""
        if not self.lone_batches:
            return None
        gain = measure.matches.entrant_change(self._lone.seatings(played), baseline._lone.seatings(played), 0)
        level = level_change(self.adapted.scenario, baseline.adapted.scenario)
        return gain.mean("share_change").shifted(-level, "share_change")


def level_change(after: Scenario, before: Scenario) -> float:
    """The change in an equal share, which moves with the number of players."""
    return 1 / after.players - 1 / before.players
