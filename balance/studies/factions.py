"""Are the factions or roles level, and who beats whom?"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from balance.base.options import EveryPlayerCount, Margin, StudyOptions
from balance.base.values import DEFAULT_MARGIN, margin_share, round_down
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.questions import Budget, Question
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.factions import (
    dealt_by_lot,
    games_to_tell,
    gap_error,
    has_chosen_factions,
    how_to_deal,
    judged_fields,
    seatings_of,
    why_no_factions,
    with_factions,
)
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance.studies.shared.robustness import OWN, check_batches, expert_batches
from balance_reports.evidence.factions import FactionSums, faction_sums
from balance_reports.evidence.scenario_info import DealtField, ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.prose import listed
from balance_reports.page.report import Report
from balance_reports.sections.answers import Answer
from balance_reports.studies.factions.answer import QUESTION, factions_answer
from balance_reports.studies.factions.evidence import FactionsEvidence, picks_in, widest_gap, widest_interval
from balance_reports.studies.factions.report import factions_report
from balance_sim.core.errors import InputError, require
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED, MIXED

_MIN_GAMES = 20_000
_SECONDS = 40  # By default, a player count is played for no longer than this on one core.
_CHECK_PART, _PICK_PART = 1 / 4, 1 / 20  # A lineup's check, and a pick, play these parts of the games.
_MORE_GAMES = 4  # An undecided study is advised again with this many times its games.


class Options(StudyOptions):
    example: ClassVar = {"game": "my_game.py", "players": 2}

    players: EveryPlayerCount = None
    margin: Margin = DEFAULT_MARGIN


@dataclass(frozen=True)
class Deals:
    """The same deals of one set-up, with a batch for each seating."""

    batches: Sequence[Batch]

    @staticmethod
    def of(name: str, scenario: Scenario, seed: int, games: float) -> "Deals":
        seatings = seatings_of(scenario)
        deals = math.ceil(games / len(seatings))
        batches = [
            Batch(f"{name}-seating-{number}" if number > 1 else name, seating, seed, deals, GAMES_AND_SEATS)
            for number, seating in enumerate(seatings, start=1)
        ]
        return Deals(batches)

    @property
    def scenario(self) -> Scenario:
        return self.batches[0].scenario

    @property
    def sums(self) -> Reduction[FactionSums]:
        fields = judged_fields(self.scenario)
        return Reduction(faction_sums, list(self.batches), fields, self.batches[0].name)


def _batches(played: Iterable[Deals]) -> list[Batch]:
    return [batch for deals in played for batch in deals.batches]


def _counts(prefix: str, scenarios: Sequence[Scenario], seed: int, games: Sequence[float]) -> list[Deals]:
    return [
        Deals.of(f"{prefix}{scenario.players}-players", scenario, seed, count)
        for scenario, count in zip(scenarios, games, strict=True)
    ]


@dataclass(frozen=True)
class Picks:
    """Fresh games of the most lopsided match-up, or of the best team and the worst, in the first field."""

    counts: Sequence[Deals]
    fresh_seed: Callable[[str], int]
    most: float = math.inf  # A player count is taken to have no more games than this.

    @property
    def _tables(self) -> list[Deals]:
        """Match-ups are told of at any player count, and teams only at the first."""
        return [
            deals
            for deals in self.counts
            if deals.scenario.players > 1 and not has_chosen_factions(deals.scenario)
            if deals is self.counts[0] or not deals.scenario.contest.is_cooperative
        ]

    def _games(self, deals: Deals) -> int:
        return math.ceil(_PICK_PART * min(self.most, sum(batch.games for batch in deals.batches)))

    @property
    def planned(self) -> list[Batch]:
        return [
            Batch("", deals.scenario, 0, self._games(deals), GAMES_AND_SEATS)
            for deals in self._tables
            for _ in range(2 if deals.scenario.contest.is_cooperative else 1)
        ]

    def play(self, run: Run, margin: float) -> dict[int, dict[str, FactionSums]]:
        found = {}
        for deals in self._tables:
            sums, seed = run.reduce(deals.sums), self.fresh_seed("picks")
            tables = {
                ids: Deals.of(
                    f"{sums.scenario}-{ids}",
                    with_factions(deals.scenario, ids.split(",")),
                    seed,
                    self._games(deals),
                )
                for ids in picks_in(sums, sums.fields[0], margin)
            }
            found[sums.players] = _played(run, tables)
        return found


def _played(run: Run, tables: Mapping[str, Deals]) -> dict[str, FactionSums]:
    sums = {name: deals.sums for name, deals in tables.items()}
    return run.play(sums.values()).of(sums)


def factions(request: Request[Options]) -> Result:
    """Play each deal of the factions in several seatings, at every player count, and at other skills."""
    options, margin = request.options, margin_share(request.options.margin)
    scenarios, left_out = _player_counts(request.setup.scenario(), is_given=options.players is not None)
    scenario, run = scenarios[0], Run(request, scenarios[0].game)
    needed = max(_MIN_GAMES, *(games_to_tell(own, margin) for own in scenarios))
    default_games = round_down(min(needed, _SECONDS / max(own.seconds_per_game for own in scenarios)))
    games = run.games(default_games)
    checked = min(games, default_games)
    counts = _counts("", scenarios, run.seed, [games] * len(scenarios))
    # The first scenario of a player count is the one that trains its players, who must know every seating.
    by_lot = [
        Deals.of("by-lot", dealt_by_lot(scenario), run.seed, checked)
        for _ in range(has_chosen_factions(scenario))
    ]
    is_usual = options.strategy == [DEFAULT] and not options.plain_python
    lineups = _lineups(counts[0], run.fresh_seed("checks"), checked * _CHECK_PART, trains_experts=is_usual)
    picks = Picks(counts, run.fresh_seed, checked)
    plan = run.plan(
        scenario.headline() + _other_counts(scenarios),
        [*_batches([*by_lot, *counts, *lineups.values()]), *picks.planned],
        _resolution(scenarios, games),
    )
    if options.dry_run:
        return plan
    with run.recording(scenario.game.name, games=games):
        reference = [run.reduce(deals.sums) for deals in by_lot]
        sums = [deals.sums for deals in counts]
        played = run.play(sums, lambda played: max(widest_interval(played[own]) for own in sums))
        evidence = FactionsEvidence(
            counts=[played[own] for own in sums],
            chosen=_chosen(scenario),
            by_lot=next(iter(reference), None),
            left_out=left_out,
            lineups=_played(run, lineups),
            picks=picks.play(run, margin),
        )
        probe = HeadlineProbe(
            sums[:1],
            lambda played: {"The widest gap from level": widest_gap(played[sums[0]])},
            [] if evidence.counts[0].is_for_score else [margin],
        )
        return run.finish(evidence, probe)


def _player_counts(scenario: Scenario, *, is_given: bool) -> tuple[list[Scenario], dict[int, str]]:
    """The player counts to play, with the nearest to the usual one first, and why any other cannot be."""
    require(bool(scenario.dealt), why_no_factions(scenario) + how_to_deal(scenario))
    found, left_out = [], {}
    is_alone = is_given or has_chosen_factions(scenario) or len(set(scenario.seat_names)) > 1
    for players in [scenario.players] if is_alone else scenario.game.rules.players:
        if (players == 1) != (scenario.players == 1) and not scenario.contest.is_cooperative:
            left_out[players] = "The solo game is left out, since it has no rivals. --players 1 studies it."
            continue
        try:
            own = scenario if players == scenario.players else scenario.replace(players=players)
            require(not why_no_factions(own), why_no_factions(own))
            found.append(own)
        except InputError as error:
            left_out[players] = str(error)
    require(bool(found), left_out.get(scenario.players, ""))
    first = min(found, key=lambda own: abs(own.players - scenario.players))
    return [first, *(own for own in found if own is not first)], left_out


def _lineups(main: Deals, seed: int, games: float, *, trains_experts: bool) -> dict[str, Deals]:
    """The fresh games at each skill. A file's own `balanced` has no experts unless some are trained."""
    seatings = {batch.name: batch.scenario for batch in main.batches}
    checks = check_batches(seatings, seed, math.ceil(games / len(seatings)))
    if trains_experts and EXPERT not in checks:
        learned = {
            name: replace(own, scenario=own.scenario.played_by(LEARNED)) for name, own in checks[OWN].items()
        }
        checks[EXPERT] = expert_batches(learned)
    return {lineup: Deals(list(batches.values())) for lineup, batches in checks.items() if lineup != MIXED}


def _chosen(scenario: Scenario) -> str:
    if not has_chosen_factions(scenario):
        return ""
    by_lot = {name: chance for field in dealt_by_lot(scenario).dealt for name, chance in _chances(field)}
    sure = [name for field in scenario.dealt for name, chance in _chances(field) if chance == 1]
    return listed([name for name in sure if by_lot.get(name, 0) < 1] or sure)


def _chances(field: DealtField) -> Iterable[tuple[str, float]]:
    return zip(field.names, field.chances, strict=True)


def _other_counts(scenarios: Sequence[Scenario]) -> str:
    others = [own.players for own in scenarios[1:]]
    return f", and with {listed(others)} {'player' if others == [1] else 'players'}" if others else ""


def _resolution(scenarios: Sequence[Scenario], games: int) -> str:
    scenario = scenarios[0]
    noun = judged_fields(scenario)[0].label.lower()
    text = f"That sets each {noun}'s score against the others'"
    if not scenario.contest.is_for_score(scenario.players):
        reach = 200 * max(gap_error(own, games) for own in scenarios)
        text = f"That gives each {noun}'s wins to about ±{min(50, reach):.2g} points"
    if scenarios[1:] and scenario.awaits_network:
        text += ". Each player count needs players of its own, so --players N is quicker the first time"
    return text


class Factions(Question[FactionsEvidence]):
    asks: ClassVar = {QUESTION: "Are the factions or roles level?"}
    evidence = FactionsEvidence

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        scenarios = [budget.scenario, *(own for own in budget.other_counts if not why_no_factions(own))]
        parts = [2.0, *[1.0] * len(scenarios[1:])]  # The count that was asked about gets most of the time.
        seconds = budget.seconds / sum(parts) / (1 + 2 * _PICK_PART)
        games = [
            max(
                2.0,
                min(_MORE_GAMES * games_to_tell(own, budget.margin), part * seconds / own.seconds_per_game),
            )
            for own, part in zip(scenarios, parts, strict=True)
        ]
        self._counts = _counts(f"{budget.name}-", scenarios, budget.seed, games)
        self._picks = Picks(self._counts, budget.fresh_seed)
        self.batches = [*_batches(self._counts), *self._picks.planned]

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        return why_no_factions(scenario)

    def play(self, run: Run) -> FactionsEvidence:
        played = run.play(deals.sums for deals in self._counts)
        counts = [played[deals.sums] for deals in self._counts]
        picks = self._picks.play(run, self.budget.margin)
        return FactionsEvidence(counts=counts, chosen=_chosen(self.budget.scenario), picks=picks)

    @staticmethod
    def answers(found: FactionsEvidence, game: GameReport, info: ScenarioInfo, margin: float) -> list[Answer]:
        return [factions_answer(found, info, margin)]


def present(folder: RunFolder, options: Options) -> Report:
    evidence, margin = folder.evidence(FactionsEvidence), margin_share(options.margin)
    report = factions_report(evidence, game_report(folder), folder.info, margin)
    unfair = [row["players"] for row in report.summary["player_counts"] if row["verdict"] == "unfair"]
    if report.advice.asks_for_games:
        games = round_down(_MORE_GAMES * (options.games or 1))
        report.commands["Play more games"] = next_command(folder, "factions", games=games)
    elif unfair and not evidence.counts[0].is_for_score:
        players = evidence.counts[0].players if evidence.counts[0].players in unfair else unfair[0]
        report.commands["Look for the edit that levels them"] = next_command(
            folder, "rebalance", players=players, factions=None, goal="factions"
        )
    return report
