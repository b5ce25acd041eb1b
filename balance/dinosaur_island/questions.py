"""What `checkup` asks of Dinosaur Island alone."""

from collections.abc import Sequence
from typing import ClassVar

from balance.runs.matches import Match, seeds_within
from balance.runs.questions import Budget, Question
from balance.runs.run import Run
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders_in
from balance_reports.dinosaur_island.eaten import EATEN_VISITORS, EatenEvidence, eaten_answer
from balance_reports.evidence.matches import entrant_result
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.sections.answers import Answer
from balance_strategies.core.restriction import Restriction
from balance_strategies.roster import EXPERT, LEARNED

_MAX_SEEDS = 20_000


class EatenVisitors(Question[EatenEvidence]):
    """One seat buys security whenever it needs some, with the usual turn order and with one that rotates.

    Security costs the same in both, so the difference is what the place in the turn order is worth.
    """

    asks: ClassVar = {EATEN_VISITORS: "Does it pay to let visitors be eaten, so as to go first?"}
    evidence = EatenEvidence
    has_first_look = False  # A part of its games would seldom settle a difference between two costs.

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        scenario = budget.scenario
        free = scenario.strategy(EXPERT) if scenario.seat_names[0] == LEARNED else scenario.seats[0]
        entrants = [free.restricted(Restriction(own_rule=True)).named(f"careful {free.name}"), free]
        orders = lone_orders_in(scenario.contest, scenario.players)
        seeds = max(2, seeds_within(budget.seconds / 2, _MAX_SEEDS, scenario, entrants, orders))
        self._by_score, self._rotating = (
            Match(rules, entrants, orders, budget.seed, seeds, f"{budget.name}{name}@")
            for name, rules in (
                ("score", scenario),
                ("rotate", scenario.replace(changes=["turn_order=rotate"])),
            )
        )
        self.batches = [*self._by_score.batches, *self._rotating.batches]

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        if scenario.players == 1:
            return "A solo game has no turn order."
        is_by_score = scenario.pack.entries["turn_order"].value == "score"
        return "" if is_by_score else "The turn order does not depend on the scores."

    def play(self, run: Run) -> EatenEvidence:
        match = self._by_score
        reductions = {
            "wins": match.result(),
            "rotating_wins": self._rotating.result(),
            "order_cost": self._rotating.change_from(match),
            "eaten": match.result("eaten"),
            "rivals_eaten": Reduction(entrant_result, match.seatings, 1, "eaten"),
            "rotating_rivals_eaten": Reduction(entrant_result, self._rotating.seatings, 1, "eaten"),
        }
        found = run.play(reductions.values()).of(reductions)
        return EatenEvidence(strategy=match.entrants[1].name, batch=match.batches[0].name, **found)

    @staticmethod
    def answers(
        found: EatenEvidence, game: GameReport, info: ScenarioInfo, margin: float
    ) -> Sequence[Answer]:
        return [eaten_answer(found, info.players, margin)]


QUESTIONS = (EatenVisitors,)
