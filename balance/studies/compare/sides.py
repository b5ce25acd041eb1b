"""The sides of `compare`, which are the baseline and each change, and how their figures differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.scenarios.batch import Batch
from balance.scenarios.changes import BASELINE
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.figures import headline_changes
from balance_reports.evidence.goals import Totals, totals_of
from balance_reports.stats.estimates import Sample
from balance_reports.studies.compare.evidence import FigureChange, Pair, figure_changes, widest_change


def level_change(after: Scenario, before: Scenario) -> float:
    """The change in an equal share, which moves with the number of players."""
    return 1 / after.players - 1 / before.players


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
            widest_change(played[self._by_game(name)], baseline.game.measures, self._players(name))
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
                changed.game.measures.figures_at(players),
                level_change=level_change(changed, baseline),
                is_same=changed.is_same_game(baseline),
            )
        return found
