"""Difficulty as a part of `checkup`: the game's usual options, at the player counts that the run affords."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from balance.runs.questions import Budget, Question
from balance.runs.run import Run
from balance.runs.trainer import TRAINING_SECONDS
from balance.scenarios.scenario import Scenario
from balance.studies.difficulty.grid import Grid, Setup, why_no_difficulty
from balance.studies.difficulty.study import GAMES
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.sections.answers import Answer
from balance_reports.studies.difficulty.answers import DIFFICULTY, PLAYER_COUNTS, counts_answer, rate_answer
from balance_reports.studies.difficulty.evidence import DifficultyEvidence

_TRAINING_ON = 0.25  # If the budget allows, the hardest count trains on for this share of a first training.
_PLAYING_SHARE = 0.4  # The games take this share of the budget, and further training may take the rest.
_SHRINKING = 0.9


class Difficulty(Question[DifficultyEvidence]):
    asks: ClassVar = {
        DIFFICULTY: "Is the game too easy, or too hard?",
        PLAYER_COUNTS: "Is it as hard at every player count?",
    }
    evidence = DifficultyEvidence
    has_first_look = False  # It trains further only if its first games show a need.

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        counts = [budget.scenario, *(other for other in budget.other_counts if other.contest.is_cooperative)]
        grid = Grid(
            [Setup(scenario) for scenario in counts],
            GAMES,
            budget.seed,
            budget.fresh_seed("picks"),
            "" if budget.scenario.awaits_network else budget.scenario.seat_names[0],
            f"{budget.name}-",
            self._training_on(TRAINING_SECONDS),
        )
        seconds = budget.seconds * (_PLAYING_SHARE if grid.training_on else 1)
        while grid.games > 2 and sum(batch.seconds for batch in grid.planned) > seconds:
            grid = replace(grid, games=int(grid.games * _SHRINKING))
        self._grid, self.batches = grid, grid.planned

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        return why_no_difficulty(scenario)

    def play(self, run: Run) -> DifficultyEvidence:
        training_on = self._training_on(run.trainer.seconds_for(is_adapted=False))
        return replace(self._grid, training_on=training_on).play(run)

    def _training_on(self, first_seconds: float) -> float:
        return _TRAINING_ON if first_seconds * _TRAINING_ON <= self.budget.seconds else 0.0

    @staticmethod
    def answers(
        found: DifficultyEvidence, game: GameReport, info: ScenarioInfo, margin: float
    ) -> Sequence[Answer]:
        return [rate_answer(found), counts_answer(found)]
