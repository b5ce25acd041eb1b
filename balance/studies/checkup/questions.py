"""The questions that `checkup` answers from ordinary games and matches."""

from collections.abc import Sequence
from typing import ClassVar

from balance.base.values import round_down
from balance.runs.matches import Match
from balance.runs.questions import LEAST_SECONDS, Budget, Question
from balance.runs.run import Run
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders_in
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.sections.answers import Answer
from balance_reports.sections.skill import BARELY
from balance_reports.stats.estimates import Estimate, paired_change
from balance_reports.stats.verdicts import noticeable
from balance_reports.studies.checkup.answers import counts_answer, outcome_answers
from balance_reports.studies.checkup.evidence import (
    AgainstRandom,
    CountsEvidence,
    LuckEvidence,
    Outcomes,
    outcome_sums,
)
from balance_reports.studies.checkup.luck import luck_answer
from balance_strategies.kit.roster import OwnRoster, novice_of
from balance_strategies.roster import LEARNED, NOVICE, SEARCH, Strategy

_ROLLOUTS = 40.0  # A search with these few is enough to show whether choices matter.
# These parts of the time for luck go to the checkup's players, to the novice, and to the other strategies.
_OWN, _NOVICE, _OTHERS = 0.2, 0.2, 0.6


def cost_of(scenario: Scenario) -> float:
    return max(LEAST_SECONDS, scenario.seconds_per_game)


def games_within(seconds: float, *scenarios: Scenario) -> int:
    return round_down(seconds / sum(map(cost_of, scenarios)))


def _ordinary_games(budget: Budget, scenario: Scenario, seconds: float) -> Batch:
    name, games = f"{budget.name}{scenario.players}-players", games_within(seconds, scenario)
    return Batch(name, scenario, budget.fresh_seed(name), games, GAMES_AND_SEATS)


def _outcomes(run: Run, batch: Batch) -> Outcomes:
    scenario, figures = batch.scenario, batch.scenario.measures.figures
    # The first figure that is a count, such as the rounds, measures a game's length.
    length = next((name for name, own in figures.items() if own.table == "games" and not own.is_share), "")
    return Outcomes(
        batch=batch.name,
        contest=scenario.contest,
        unit=figures[length].noun.removesuffix("s") if length else "",
        has_round_limit=scenario.game.has_round_limit,
        sums=run.reduce(Reduction(outcome_sums, batch, length)),
    )


class OrdinaryGames(Question[Outcomes]):
    asks: ClassVar = {
        "seats": "Are the seats fair?",
        "length": "How long does a game last?",
        "ties": "Are there too many ties?",
        "stalls": "Does the game stall?",
    }
    evidence = Outcomes

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.batches = [_ordinary_games(budget, budget.scenario, budget.seconds)]

    def play(self, run: Run) -> Outcomes:
        return _outcomes(run, self.batches[0])

    @staticmethod
    def answers(found: Outcomes, game: GameReport, info: ScenarioInfo, margin: float) -> Sequence[Answer]:
        return outcome_answers(found, game, info, margin)


class PlayerCounts(Question[CountsEvidence]):
    asks: ClassVar = {"player_counts": "Does it work with more or fewer players?"}
    evidence = CountsEvidence

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        others = budget.other_counts
        self.batches = [_ordinary_games(budget, other, budget.seconds / len(others)) for other in others]

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        return "" if scenario.contest.has_rivals(scenario.players) else "No other player count was played."

    def play(self, run: Run) -> CountsEvidence:
        return CountsEvidence(counts=[_outcomes(run, batch) for batch in self.batches])

    @staticmethod
    def answers(
        found: CountsEvidence, game: GameReport, info: ScenarioInfo, margin: float
    ) -> Sequence[Answer]:
        return [counts_answer(found.counts, game, info, margin)]


class Luck(Question[LuckEvidence]):
    asks: ClassVar = {"luck": "How much is luck, and how much is skill?"}
    evidence = LuckEvidence

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        scenario, roster = budget.scenario, budget.scenario.game.roster
        own, random = scenario.seats[0], scenario.strategy("random")
        self._column = "score" if scenario.contest.is_for_score(scenario.players) else "win_share"
        others = [scenario.strategy(name) for name in (roster.rules if isinstance(roster, OwnRoster) else ())]
        if roster.has(SEARCH):
            others.append(scenario.strategy(SEARCH).with_weights({"rollouts": _ROLLOUTS}))
        others = [other for other in others if other.name != own.name]
        self._own = self._match("own", own, random, _OWN)
        self._others = [
            self._match(f"other-{number}", other, random, _OTHERS / len(others))
            for number, other in enumerate(others, start=1)
        ]
        seeds = max(match.seeds for match in (self._own, *self._others))
        self._chance = Match(scenario, [random, random], self._own.orders, budget.seed, seeds, budget.name)
        novices = [scenario.strategy(NOVICE)] if roster.has(NOVICE) else []
        if isinstance(roster, OwnRoster) and own.kernel == LEARNED:  # `difficulty` has these novices too.
            novices = [novice_of(own)]
        # No players are trained just to have a novice.
        self._novices = [
            self._match(NOVICE, novice, own, _NOVICE)
            for novice in novices
            if scenario.awaits_network or not novice.awaits_network
        ]
        matches = (self._own, self._chance, *self._novices, *self._others)
        self.batches = [batch for match in matches for batch in match.batches]

    def _match(self, name: str, player: Strategy, among: Strategy, part: float) -> Match:
        budget, scenario, entrants = self.budget, self.budget.scenario, [player, among]
        orders = lone_orders_in(scenario.contest, scenario.players)
        tables = (scenario.seated([entrants[entrant] for entrant in order]) for order in orders)
        seeds = games_within(part * budget.seconds, *tables)
        return Match(scenario, entrants, orders, budget.seed, seeds, f"{budget.name}{name}@")

    def play(self, run: Run) -> LuckEvidence:
        found = self._measure(run, [self._own])
        if found.gauge.is_surely_fine and found.gauge.is_settled:
            return found
        return self._measure(run, [self._own, *self._others])

    def _measure(self, run: Run, matches: Sequence[Match]) -> LuckEvidence:
        column, contest = self._column, self.budget.scenario.contest
        results = [match.result(column) for match in (self._chance, *self._novices, *matches)]
        played = run.play([*results, *(match.change_from(self._chance, column) for match in matches)])
        players = [self._against_random(match, played) for match in matches]
        chance = played[results[0]]
        least = noticeable(players[0].gain, chance)
        # One seat seldom turns a game in which its partners play at random.
        if column == "win_share" and not contest.has_dealt_sides:
            least = max(least, BARELY * min(chance.average, 1 - chance.average))
        novice = next((self._result(match, played) for match in self._novices), None)
        return LuckEvidence(
            chance=self._result(self._chance, played), least_gain=least, players=players, novice=novice
        )

    def _result(self, match: Match, played: Played) -> Estimate:
        sample = played[match.result(self._column)]
        return sample.mean() if self._column == "score" else sample.share()

    def _against_random(self, match: Match, played: Played) -> AgainstRandom:
        is_score = self._column == "score"
        change = paired_change(played[match.change_from(self._chance, self._column)], is_share=not is_score)
        return AgainstRandom(
            name=match.entrants[0].name,
            batch=match.batches[0].name,
            result=self._result(match, played),
            gain=change.times(match.scenario.contest.sign) if is_score else change,
        )

    @staticmethod
    def answers(found: LuckEvidence, game: GameReport, info: ScenarioInfo, margin: float) -> Sequence[Answer]:
        return [luck_answer(found, info)]
