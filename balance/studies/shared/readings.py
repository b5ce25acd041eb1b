"""The batches that must be played to measure a scenario against the user's goals."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Generic

from balance.scenarios.batch import GAMES_AND_SEATS, Batch, Key
from balance.scenarios.factions import judged_fields
from balance.scenarios.reduction import Played, Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import Runner, appraisal_in, trial_batch, trials_of
from balance_reports.evidence.factions import FactionSums, faction_sums
from balance_reports.evidence.figures import style_wins
from balance_reports.evidence.goals import CARDS, FACTIONS, STYLES, Reading, Totals, style_gaps, totals_of
from balance_reports.evidence.matches import known_level
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import equal_share
from balance_strategies.roster import DEFAULT, MIXED

_TRIALS_PER_GAME = 0.6  # The cards get this many trials per game of the main batch.


class Readings(Generic[Key]):
    def __init__(
        self, batches: Mapping[Key, Batch], goals: Collection[str], extra: tuple[int, int] | None = None
    ) -> None:
        """Plan the batches for the goals with these names.

        `extra` gives the batches of styles and cards their own seed and number of games.
        """
        self.batches = batches
        self.factions: dict[Key, Reduction[FactionSums]] = {
            key: Reduction(faction_sums, [batch], fields)
            for key, batch in batches.items()
            if FACTIONS in goals and (fields := judged_fields(batch.scenario))
        }
        if extra:
            batches = {key: replace(batch, seed=extra[0], games=extra[1]) for key, batch in batches.items()}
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
                f"{batch.name}@goal-cards", batch.scenario, batch.seed, batch.games * _TRIALS_PER_GAME
            )
            for key, batch in batches.items()
            if CARDS in goals
        }

    @property
    def extra(self) -> list[Batch]:
        return [*self._mixed.values(), *self._trials.values()]

    @property
    def _style_wins(self) -> dict[Key, Reduction[dict[str, Sample]]]:
        return {
            key: Reduction(style_wins, batch, _styles(batch.scenario)) for key, batch in self._mixed.items()
        }

    @property
    def _mixed_totals(self) -> dict[Key, Reduction[Totals]]:
        """Where partners win together, a style is set against the average seat of the same games."""
        return {
            key: Reduction(totals_of, batch)
            for key, batch in self._mixed.items()
            if known_level(batch.scenario.contest, batch.scenario.players) != 1 / batch.scenario.players
        }

    @property
    def reductions(self) -> list[Reduction[Any]]:
        totals = for_each(totals_of, self.batches)
        styles: list[Reduction[Any]] = [*self._style_wins.values(), *self._mixed_totals.values()]
        return [*totals.values(), *self.factions.values(), *styles, *map(trials_of, self._trials.values())]

    def of(self, played: Played) -> dict[Key, Reading]:
        readings, styles, mixed = {}, played.of(self._style_wins), played.of(self._mixed_totals)
        for key, totals in played.of(for_each(totals_of, self.batches)).items():
            cards = appraisal_in(played, self._trials[key]) if key in self._trials else None
            level = equal_share(mixed.get(key, totals).wins)
            more = {"styles": style_gaps(styles.get(key, {}), level), "style_level": level, "cards": cards}
            readings[key] = totals.reading.model_copy(update=more)
        for key, sums in played.of(self.factions).items():
            readings[key] = readings[key].with_factions(sums)
        return readings

    def play(self, run: Runner) -> dict[Key, Reading]:
        return self.of(run.play(self.reductions))


def _styles(scenario: Scenario) -> list[str]:
    """The styles to judge. The default plays a little of everything, so it is no fault that it wins most."""
    return [name for name in scenario.game.roster.styles if name != DEFAULT]
