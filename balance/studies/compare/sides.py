"""The sides of `compare`, which are the baseline and each change: how they differ, and how they rank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.changes import BASELINE
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import Runner
from balance.studies.shared.readings import Readings
from balance.studies.shared.robustness import OWN, LineupBatches, expert_batches
from balance_reports.evidence.figures import Figure, headline_changes
from balance_reports.evidence.goals import STYLES, Confirmed, Goal, Ranking, Totals, totals_of
from balance_reports.stats.estimates import Sample
from balance_reports.studies.compare.evidence import FigureChange, Pair, figure_changes, widest_change
from balance_strategies.roster import EXPERT


def level_change(after: Scenario, before: Scenario) -> float:
    """The change in an equal share, which moves with the number of seats or of sides."""
    new, old = (len(scenario.contest.sides) or scenario.players for scenario in (after, before))
    return 1 / new - 1 / old


@dataclass(frozen=True)
class Sides:
    batches: Mapping[str, Batch]  # The batches are keyed by name, with the baseline first.

    @property
    def scenarios(self) -> dict[str, Scenario]:
        return {name: batch.scenario for name, batch in self.batches.items()}

    @property
    def is_paired(self) -> bool:
        return len({batch.seed for batch in self.batches.values()}) == 1

    @property
    def _changed(self) -> list[str]:
        return [name for name in self.batches if name != BASELINE]

    def _players(self, name: str) -> int:
        """The number of seats in which a change is compared with the baseline: those that both have."""
        return min(self.batches[side].scenario.players for side in (name, BASELINE))

    def is_other_contest(self, name: str) -> bool:
        """Whether a change makes a co-op, or a game of sides, where the baseline is none, or the reverse."""
        old, new = (self.batches[side].scenario.contest for side in (BASELINE, name))
        return (old.is_cooperative, bool(old.sides)) != (new.is_cooperative, bool(new.sides))

    def figures_of(self, name: str) -> dict[str, Figure]:
        """The figures in which a change is compared with the baseline."""
        baseline, changed = (self.batches[side].scenario.measures for side in (BASELINE, name))
        return baseline.figures_beside(changed, self._players(name))

    def _totals(self, name: str, players: int) -> Reduction[Totals]:
        batch = self.batches[name]
        return (
            Reduction(totals_of, batch)
            if players == batch.scenario.players
            else Reduction(totals_of, batch, players)
        )

    def _by_game(self, name: str) -> Reduction[dict[str, Sample]]:
        return Reduction(headline_changes, self.batches[name], self.batches[BASELINE])

    @property
    def reductions(self) -> list[Reduction[Any]]:
        reductions: list[Reduction[Any]] = [Reduction(totals_of, batch) for batch in self.batches.values()]
        for name in self._changed:
            reductions += [self._totals(side, self._players(name)) for side in (BASELINE, name)]
            reductions += [self._by_game(name)] if self.is_paired else []
        return reductions

    def widest(self, played: Played) -> float:
        """The half-width of the least certain change."""
        baseline = self.batches[BASELINE].scenario
        widths = (
            widest_change(played[self._by_game(name)], self.figures_of(name))
            for name in self._changed
            if not self.batches[name].scenario.is_same_game(baseline)
        )
        return max(widths, default=0.0)

    def figures(self, played: Played) -> dict[str, dict[str, FigureChange]]:
        """For each side but the baseline, how each figure differs from the baseline's."""
        baseline, found = self.batches[BASELINE].scenario, {}
        for name in self._changed:
            changed, players = self.batches[name].scenario, self._players(name)
            before, after = (played[self._totals(side, players)].figures for side in (BASELINE, name))
            found[name] = figure_changes(
                Pair(
                    before=before, after=after, by_game=played[self._by_game(name)] if self.is_paired else {}
                ),
                self.figures_of(name),
                level_change=level_change(changed, baseline),
                is_same=changed.is_same_game(baseline),
            )
        return found


@dataclass(frozen=True)
class Ranker:
    """Ranks the sides by the user's goals, and plays the winner again on fresh seeds."""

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
    def of_the_sides(self) -> list[Reduction[Any]]:
        """What the goals need of the sides' own games, beyond their totals."""
        return list(self._sides.factions.values())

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

    def ranking(self, run: Runner, checks: LineupBatches) -> Ranking | None:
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

    def _fresh(self, best: str, seed: int) -> LineupBatches:
        own = self._batches([BASELINE, best], seed, "@fresh")
        if not self.scenarios[best].has_players_of(self.scenarios[BASELINE]):
            return {OWN: own}
        experts = expert_batches(own, "-fresh")
        return {OWN: own, EXPERT: experts} if experts else {OWN: own}
