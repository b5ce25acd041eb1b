"""A question that a study answers within a budget, as one part of a `checkup`.

A shipped game may offer more, as `QUESTIONS` in the `questions.py` of its folder.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from balance.base.values import derived_seed
from balance.runs.plan import Work
from balance.runs.run import Run
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.sections.answers import Answer

Found = TypeVar("Found", bound=Evidence)

# A quicker game is counted as taking this long. Further games would only sharpen what is sharp enough.
LEAST_SECONDS = 100e-6


@dataclass(frozen=True)
class Budget:
    """What a question may play."""

    scenario: Scenario  # The same player has every seat.
    # These have the same game at the further player counts whose players the run can afford.
    other_counts: Sequence[Scenario]
    seconds: float  # This is on one core and by the cost model, with any training that the question adds.
    margin: float
    name: str  # The name of each of the question's batches starts with this.
    seed: int

    def fresh_seed(self, purpose: str) -> int:
        return derived_seed(self.seed, purpose)


class Question(ABC, Generic[Found]):
    """Making one plays nothing. It only sizes the batches, so a resumed run asks for the same games."""

    # This has the id of each answer that it gives, with the question as a designer would ask it.
    asks: ClassVar[Mapping[str, str]]
    evidence: ClassVar[type[Evidence]]  # `play` returns one of these.
    # If the question can be asked cheaply, it first is. Unless that settles it, it is asked again on fresh
    # seeds with more games. One that screens and confirms by itself is asked only once.
    has_first_look: ClassVar[bool] = True

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.batches: Sequence[Batch] = ()  # This is the most that it may play.
        self.trainings: Sequence[Work] = ()

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        """A sentence on why the question does not apply, or nothing if it does."""
        return ""

    @abstractmethod
    def play(self, run: Run) -> Found: ...

    @staticmethod
    @abstractmethod
    def answers(found: Found, game: GameReport, info: ScenarioInfo, margin: float) -> Sequence[Answer]:
        """An answer for each of `asks`, from the evidence alone."""
