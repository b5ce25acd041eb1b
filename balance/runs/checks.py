"""What a run checks beside its study's question. Each check has its batches, its evidence and its section."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from pydantic import BaseModel

from balance.runs.commands import command_again
from balance.runs.engine.executor import Executor
from balance.runs.matches import Match, seeds_within
from balance.runs.players_check import PlayersTrial
from balance.runs.playing import Reductions
from balance.runs.self_play import networks_in
from balance.runs.sensitivity import HeadlineProbe, games_in_all, plausible_packs, sensitivity_evidence
from balance.runs.store.folder import SENSITIVITY, SKILL, STALLING, RunFolder
from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders_in
from balance_reports.evidence.checks import (
    PlayersCheck,
    SensitivityEvidence,
    SkillEvidence,
    StallingEvidence,
    is_often,
    stalled_games,
)
from balance_reports.page.report import Report
from balance_reports.sections.checks import add_sensitivity, add_stalling, add_untested
from balance_reports.sections.skill import add_skill
from balance_reports.stats.estimates import Sample
from balance_strategies.roster import LEARNED, WITH_LOOK_AHEAD


@dataclass(frozen=True)
class Subject:
    """What a study is about to play, from which each check makes its own plan."""

    batches: Sequence[Batch]  # The first is the one that the study was asked about.
    fresh_seed: Callable[[str], int]
    packs: int | None  # The user asked for this many plausible packs.
    judges_players: bool  # The study itself measures how good its players are.
    # This gives what was found of the players that were trained for the first batch, once they have been.
    checked: Callable[[], PlayersCheck | None] = lambda: None
    tries_random: bool = False  # The study seats random players, only to measure its own against them.


@dataclass(frozen=True)
class StudyResults:
    """What the study has played, and a way for a check to play games that the run will not keep."""

    played: Played
    games: Mapping[Batch, int]
    probe: HeadlineProbe | None
    play: Callable[[Reductions], Played]
    executor: Executor | None = None


class Check(ABC):
    file: ClassVar[str]  # The run keeps the check's evidence under this name.
    # The check's games count among those that the report says were played.
    is_counted: ClassVar[bool] = False

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.batches: Sequence[Batch] = ()
        self.plan_note = ""

    def watch(self, batches: Sequence[Batch]) -> Reductions:
        """What the check wants of the study's own batches, as they are about to be played."""
        return []

    @abstractmethod
    def evidence(self, outcome: StudyResults) -> BaseModel | None:
        """Play the check's games, and return its evidence, or None if the check does not apply."""

    @classmethod
    @abstractmethod
    def add_section(cls, report: "Report", folder: RunFolder) -> None: ...


class Sensitivity(Check):
    """With `--doubt`, the headline is measured again on plausible packs, each with a seed of its own."""

    file, is_counted = SENSITIVITY, True

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        if subject.packs:
            main = subject.batches[0]
            games = games_in_all(main.scenario, subject.packs, main.games * len(subject.batches))
            self.batches = [replace(main, games=games, trials_a_game=1)]

    def evidence(self, outcome: StudyResults) -> SensitivityEvidence | None:
        if not (self.subject.packs and outcome.probe):
            return None
        packs = plausible_packs(outcome.probe, outcome.games, self.subject.packs, self.subject.fresh_seed)
        reductions = [reduction for pack in packs.values() for reduction in outcome.probe.on(pack).values()]
        return sensitivity_evidence(outcome.probe, outcome.play(reductions), packs)

    @classmethod
    def add_section(cls, report: "Report", folder: RunFolder) -> None:
        if cls.file in folder.manifest.evidence:
            add_sensitivity(report, folder.evidence(SensitivityEvidence, cls.file))
        elif report.offers_doubt and folder.has_ranges:
            add_untested(report, command_again(folder))


class Skill(Check):
    """Nobody has measured the players of a user's game, so each is set against `random` ones.

    Trained players also meet the file's strategies, a search and a challenger.
    """

    file = SKILL
    _SECONDS = 1.0  # A match takes about this long on one core.
    _MIN_SEEDS, _MAX_SEEDS = 40, 2000
    _TRIAL_SECONDS = (
        0.5,
        10,
    )  # The trial of a user's file of networks takes as long as the study, within these.

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        main = subject.batches[0]
        self._matches = (
            self._matches_for(main) if main.scenario.game.source and not subject.judges_players else []
        )
        self.batches = [batch for match in self._matches for batch in match.batches]
        if games := sum(batch.games for batch in self.batches):
            self.plan_note = f"Of those games, {games:,} test the players against random ones."

    def _matches_for(self, main: Batch) -> list[Match]:
        """The matches against random players, which take no more games than the study's own.

        Unless every seat is a rival of the others, a last match has only `random`, for comparison.
        """
        scenario, seed = main.scenario, self.subject.fresh_seed("skill")
        random, orders = scenario.strategy("random"), lone_orders_in(scenario.contest, scenario.players)
        players = list({seat.name: seat for seat in scenario.seats}.values())
        seeds = min(
            seeds_within(self._SECONDS, self._MAX_SEEDS, scenario, [player, random], orders)
            for player in players
        )
        seeds = max(2, min(main.games // len(orders), max(self._MIN_SEEDS, seeds)))
        players += [] if _has_equal_shares(scenario) else [random]
        return [
            Match(scenario, [player, random], orders, seed, seeds, f"skill-{number}@")
            for number, player in enumerate(players)
        ]

    def evidence(self, outcome: StudyResults) -> SkillEvidence | None:
        scenario, name, check = self.subject.batches[0].scenario, LEARNED, self.subject.checked()
        # Uncompiled, even the least trial would take minutes.
        is_compiled = scenario.game.source and not scenario.game.source.plain
        if not check and self._matches and is_compiled and outcome.executor:
            name, check = self._try_file(scenario, outcome.executor)
        if not (check or self._matches):
            return None
        is_seated = check and all(seat.kernel == check.stronger for seat in scenario.seats)
        evidence = partial(
            SkillEvidence,
            players=scenario.players,
            contest=scenario.contest,
            check=check,
            checked=name if check else "",
            seated=check.stronger if check and is_seated else "",
        )
        if not self._matches:
            return evidence(results={})
        if _has_equal_shares(scenario):
            wins = {match.entrants[0].name: match.result() for match in self._matches}
            played = outcome.play(list(wins.values()))
            return evidence(results={name: won.share() for name, won in played.of(wins).items()})
        *others, random = self._matches
        matches = {match.entrants[0].name: match for match in others}
        if scenario.contest.is_for_score(scenario.players):
            gains = {name: match.change_from(random, "score") for name, match in matches.items()}
            played = outcome.play(list(gains.values()))
            return evidence(results={name: gain.mean("change") for name, gain in played.of(gains).items()})
        wins, chance = {name: match.result() for name, match in matches.items()}, random.result()
        gains = {name: match.change_from(random) for name, match in matches.items()}
        played = outcome.play([*wins.values(), *gains.values(), chance])
        return evidence(
            results={name: won.share() for name, won in played.of(wins).items()},
            chance=played[chance].share(),
            gains={name: gain.mean("share_change") for name, gain in played.of(gains).items()},
        )

    def _try_file(self, scenario: Scenario, executor: Executor) -> tuple[str, PlayersCheck | None]:
        """Measure the first seat that plays by a file of networks, which may be from another set-up."""
        least, most = self._TRIAL_SECONDS
        seconds = min(most, max(least, sum(batch.seconds for batch in self.subject.batches)))
        for seat in scenario.seats:
            if scenario.game.source and (networks := networks_in(scenario, seat)):
                trial = PlayersTrial(scenario, networks, seconds, self.subject.fresh_seed("challenger"))
                return seat.name.removeprefix(WITH_LOOK_AHEAD), trial.play(executor, lambda *_: None)[0]
        return "", None

    @classmethod
    def add_section(cls, report: "Report", folder: RunFolder) -> None:
        if cls.file in folder.manifest.evidence:
            add_skill(report, folder.evidence(SkillEvidence, cls.file))


def _has_equal_shares(scenario: Scenario) -> bool:
    """Whether the seats' shares add up to 1, so that chance gives a player 1 in so many."""
    return scenario.players > 1 and not (scenario.contest.sides or scenario.contest.names_winners)


class Stalling(Check):
    """Counts the games that the round limit cut short, in all that the study played."""

    file = STALLING
    _MAX_GAMES = 500

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        main = subject.batches[0]
        self._applies, self._tries_random = main.scenario.game.has_round_limit, subject.tries_random
        self._watched: list[Reduction[Sample]] = []
        if self._applies and main.on_trial:
            # Rows of trials do not say how a game ended, so some of the same games are played plainly.
            games = min(main.games, self._MAX_GAMES)
            self.batches = [Batch("endings", main.scenario, main.seed, games, ("games",))]

    def watch(self, batches: Sequence[Batch]) -> Reductions:
        reductions = [
            Reduction(stalled_games, batch)
            for batch in batches
            if self._applies and "games" in batch.tables_made(keep_rows=False)
            # Nobody expects random players to finish a game.
            if not (self._tries_random and "random" in (seat.kernel for seat in batch.scenario.seats))
        ]
        self._watched += reductions
        return reductions

    def evidence(self, outcome: StudyResults) -> StallingEvidence | None:
        if not self._applies:
            return None
        own = [Reduction(stalled_games, batch) for batch in self.batches]
        played = outcome.play(own)
        # A batch whose games could not be played to their end has no evidence.
        found = {
            reduction.batches[0].name: played[reduction]
            for reduction in [*own, *self._watched]
            if reduction in played
        }
        first = next(iter(found), None)  # The first is the scenario that the study was asked about.
        return StallingEvidence(
            scenarios={name: stalled for name, stalled in found.items() if name == first or is_often(stalled)}
        )

    @classmethod
    def add_section(cls, report: "Report", folder: RunFolder) -> None:
        if cls.file in folder.manifest.evidence:
            add_stalling(report, folder.evidence(StallingEvidence, cls.file))


CHECKS: tuple[type[Check], ...] = (Sensitivity, Skill, Stalling)
