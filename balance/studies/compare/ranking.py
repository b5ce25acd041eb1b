"""Ranks the sides of `compare` by the user's goals, and plays the winner again on fresh seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.changes import BASELINE
from balance.scenarios.scenario import Scenario
from balance.studies.compare.sides import Sides
from balance.studies.shared.appraisal import Stage
from balance.studies.shared.readings import Readings
from balance.studies.shared.robustness import OWN, Checks, expert_batches
from balance_reports.evidence.goals import STYLES, Confirmed, Goal, Ranking
from balance_strategies.roster import EXPERT


@dataclass(frozen=True)
class Contest:
    sides: Sides
    goals: Sequence[Goal]
    is_default: bool
    seed: int
    games: int  # A check plays this many games.

    @property
    def scenarios(self) -> dict[str, Scenario]:
        return self.sides.scenarios

    @cached_property
    def _sides(self) -> Readings[str]:
        return Readings(self.sides.batches, [goal.name for goal in self.goals], (self.seed, self.games))

    @property
    def planned(self) -> list[Batch]:
        """The batches to plan for.

        The confirming games are left out, since only a clear winner needs them.
        """
        return self._sides.extra

    def _batches(self, names: Sequence[str], seed: int, suffix: str) -> dict[str, Batch]:
        return {
            name: Batch(name + suffix, self.scenarios[name], seed, self.games, GAMES_AND_SEATS)
            for name in names
        }

    def _readings(self, batches: Mapping[str, Batch]) -> Readings[str]:
        return Readings(batches, [goal.name for goal in self.goals])

    def ranking(self, run: Stage, checks: Checks) -> Ranking | None:
        """Rank the sides and confirm the winner.

        `checks` on fresh seeds are reused if they are of the winner.
        """
        if not self.goals:
            return None
        ranking = Ranking(
            goals=list(self.goals),
            is_default=self.is_default,
            readings=self._sides.play(run),
        )
        if ranking.best is None:
            return ranking
        if ranking.best not in checks.get(OWN, ()):
            checks = self._fresh(ranking.best, run.fresh_seed("ranking"))
        lineups = {lineup: self._readings(checks[lineup]) for lineup in (OWN, EXPERT) if lineup in checks}
        if any(goal.name == STYLES for goal in self.goals):  # A style has no expert.
            lineups.pop(EXPERT, None)
        played = run.play(reduction for readings in lineups.values() for reduction in readings.reductions)
        confirmed = {}
        for lineup, readings in lineups.items():
            found = readings.of(played)
            confirmed[lineup] = Confirmed(found=found[ranking.best], usual=found[BASELINE])
        return ranking.model_copy(update={"confirmed": confirmed})

    def _fresh(self, best: str, seed: int) -> Checks:
        own = self._batches([BASELINE, best], seed, "@fresh")
        if not self.scenarios[best].has_players_of(self.scenarios[BASELINE]):
            return {OWN: own}
        experts = expert_batches(own, "-fresh")
        return {OWN: own, EXPERT: experts} if experts else {OWN: own}
