"""Confirms the edits of `rebalance` on fresh seeds, with the study's players and with adapted ones."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.game_spec import Part
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import (
    Stage,
    appraisal_in,
    look_closer,
    planned_trials,
    trial_batch,
    trials_of,
)
from balance.studies.shared.readings import Readings
from balance.studies.shared.training import Training
from balance_reports.evidence.goals import CARDS, STYLES, Confirmed, Reading
from balance_sim.core.errors import GameStoppedError
from balance_strategies.roster import LEARNED, SEARCH, Strategy

# Each stage plays this multiple of the check's size.
_WHOLE, _SURVEY, _CLOSER, _CARDS_ASIDE = 0.3, 0.8, 1.4, 0.25
_TRAINING_PART = 0.2


@dataclass(frozen=True)
class BeforeAndAfter:
    """Measures the pack before and after the edits.

    It covers more than the goals, so as to find what got worse.
    """

    lineup: str
    games: float
    goals: Collection[str]  # These are the goals' names.
    with_styles: bool = True

    def _whole(self, side: str, scenario: Scenario, seed: int) -> Readings[str]:
        batch = Batch(
            f"{side}@{self.lineup}", scenario, seed, max(2, int(self.games * _WHOLE)), GAMES_AND_SEATS
        )
        has_styles = self.with_styles and scenario.players > 1 and Part.STYLES in scenario.game.parts
        return Readings({side: batch}, [STYLES] if has_styles else [])

    def _trials(self, scenario: Scenario, part: float) -> int:
        if Part.PIECES not in scenario.game.parts or not scenario.pieces.rows:
            return 0
        return max(2, int(self.games * part * (1 if CARDS in self.goals else _CARDS_ASIDE)))

    def planned(self, scenario: Scenario) -> list[Batch]:
        whole, trials = self._whole("", scenario, 0), self._trials(scenario, _SURVEY + _CLOSER)
        return [
            *whole.batches.values(),
            *whole.extra,
            *([planned_trials(scenario, trials)] if trials else []),
        ] * 2

    def run(self, run: Stage, before: Scenario, after: Scenario, edited: Collection[str]) -> Confirmed | None:
        """Measure both sides, or return None if a game after the edits cannot be played to its end.

        `edited` are the pieces that get more trials, whether or not they are in doubt.
        """
        usual = self._read(run, "before", before, edited, None)
        tolerance = usual.cards.tolerance if usual.cards else None
        try:
            found = usual if after.plays_like(before) else self._read(run, "after", after, edited, tolerance)
        except GameStoppedError:
            return None
        return Confirmed(found=found, usual=usual)

    def _read(
        self, run: Stage, side: str, scenario: Scenario, edited: Collection[str], tolerance: float | None
    ) -> Reading:
        seed = run.fresh_seed(f"check {self.lineup}")
        whole = self._whole(side, scenario, seed)
        found = whole.play(run)[side]
        if not self._trials(scenario, _SURVEY):
            return found
        survey = trial_batch(f"{side}@{self.lineup}-cards", scenario, seed, self._trials(scenario, _SURVEY))
        first = appraisal_in(run.play([trials_of(survey)]), survey, tolerance)
        more = look_closer(run, survey, first, self._trials(scenario, _CLOSER), also=edited)
        return found.model_copy(update={"cards": first.with_trials(more)})

    def for_players(self, lineup: str, players: Scenario, own: Scenario) -> BeforeAndAfter:
        """The same check for slower players, on as many games as they play in the same time."""
        slower = max(1, players.seconds_per_game / own.seconds_per_game)
        return replace(self, lineup=lineup, games=self.games / slower, with_styles=False)


def adaptable(scenario: Scenario) -> Strategy | None:
    """A network to train on the edited pack, or else a search, unless the players are searches already."""
    roster = scenario.game.roster
    if all(seat.network for seat in scenario.seats):
        return scenario.seats[0]
    if roster.has(LEARNED):
        return scenario.strategy(LEARNED)
    return None if all(seat.kernel == SEARCH for seat in scenario.seats) else scenario.strategy(SEARCH)


def training_for(scenario: Scenario, start: Strategy | None, games: int, seed: int) -> Training | None:
    if start is None or not start.network:
        return None
    return Training(scenario, start, max(1, int(games * _TRAINING_PART)), seed)
