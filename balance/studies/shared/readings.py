"""What must be played, beside a scenario's usual games, to read it against the user's goals."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Generic

from balance.scenarios.batch import GAMES_AND_SEATS, Batch, Key, Played
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import appraisal_in, trial_batch
from balance_reports.evidence.goals import CARDS, STYLES, Reading, Totals, style_gaps, totals_of
from balance_strategies.roster import DEFAULT, MIXED

_TRIAL_PART = 0.6  # of the usual games


class Readings(Generic[Key]):
    def __init__(self, batches: Mapping[Key, Batch], goals: Collection[str]) -> None:
        """`goals` are by name."""
        self.batches = batches
        self._mixed = {
            key: replace(
                batch,
                name=f"{batch.name}@goal-styles",
                scenario=batch.scenario.played_by(MIXED),
                tables=GAMES_AND_SEATS,
            )
            for key, batch in batches.items()
            if STYLES in goals
        }
        self._trials = {
            key: trial_batch(
                f"{batch.name}@goal-cards", batch.scenario, batch.seed, batch.games * _TRIAL_PART
            )
            for key, batch in batches.items()
            if CARDS in goals
        }

    @property
    def extra(self) -> list[Batch]:
        return [*self._mixed.values(), *self._trials.values()]

    def of(self, played: Played, totals: Mapping[Key, Totals] | None = None) -> dict[Key, Reading]:
        """`played` has the extra batches, and the usual ones unless their `totals` are given."""
        found = {}
        for key, batch in self.batches.items():
            scenario, more = batch.scenario, dict[str, object]()
            if key in self._mixed:
                more["styles"] = style_gaps(played[self._mixed[key]], _styles(scenario), scenario.players)
            if key in self._trials:
                more["cards"] = appraisal_in(played, self._trials[key])
            usual = (
                totals[key] if totals else totals_of(played[batch], scenario.game.measures, scenario.players)
            )
            found[key] = usual.reading.model_copy(update=more)
        return found


def _styles(scenario: Scenario) -> list[str]:
    """The default plays a little of everything, so it is no fault of a game that it wins most."""
    return [name for name in scenario.game.roster.styles if name != DEFAULT]
