"""The set-ups whose difficulty is measured, the players who try each, and their games."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

from balance.kit._spec import OwnSpec
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import Runner
from balance.studies.shared.robustness import has_experts, with_lineup
from balance_reports.evidence.scenario_info import FigureInfo
from balance_reports.stats.estimates import FEW_GAMES, Sample
from balance_reports.studies.difficulty.evidence import (
    SELDOM,
    WIDE_GAP,
    Cell,
    DifficultyEvidence,
    causes_of,
    endings,
    win_rate,
)
from balance_sim.core.errors import GameStoppedError, InputError
from balance_sim.kit.wording import plain_text, spaced
from balance_sim.packs.tables.values import normalize
from balance_strategies.kit.roster import OwnRoster, novice_of
from balance_strategies.roster import EXPERT, LEARNED, NOVICE

_MAX_VARIANTS = 12  # No more values of the options are played than this, besides the usual ones.
_MAX_CELLS = 20  # Options that would make more set-ups than this are played at one player count only.
# Experts play for this many times as long as the study's own players, with the usual options and with others.
_EXPERT_TIME, _EXPERT_TIME_ASIDE = 12, 4
_MIN_EXPERT_GAMES, _EXPERT_DIVISOR = 100, 4  # They play at least so many, or that part of the others' games.
_NOTABLE_GAIN = 0.03  # If adapting to an option adds more than this to the win rate, every set-up adapts.


def why_no_difficulty(scenario: Scenario) -> str:
    """A sentence on why the scenario has no win rate, or nothing if it has one."""
    if scenario.contest.is_cooperative:
        return ""
    if scenario.players > 1:
        return "The players are rivals, so somebody always wins."
    return "The game is played for a score, and cannot be lost."


def novices_of(scenario: Scenario) -> Scenario:
    """The same players with a beginner's mistakes."""
    table = with_lineup(scenario, LEARNED) if has_experts(scenario) else scenario
    return replace(table, seats=tuple(map(novice_of, table.seats)))


def other_values(scenario: Scenario, option: str) -> list[Any]:
    """The values of an option that are worth setting beside its present one."""
    value = scenario.setup.options[option]
    if words := scenario.game.variants.get(option):
        return [word for word in words if word != normalize(str(value))]
    if isinstance(value, bool):
        return [not value]
    return [other for other in (value - 1, value + 1) if other >= 0] if isinstance(value, int) else []


def with_changes(scenario: Scenario, changes: Sequence[str]) -> Scenario | None:
    """The changed scenario, or None if its pack is refused, its rules fail at once, or it has rivals."""
    try:
        changed = scenario.replace(changes=changes)
        return changed if changed.contest.is_cooperative and changed.costs else None
    except InputError:
        return None


@dataclass(frozen=True, eq=False)
class Setup:
    scenario: Scenario
    option: str = ""  # This option differs from the usual set-up's, if any does.

    @property
    def name(self) -> str:
        variant = [self.option, str(self.scenario.setup.options[self.option])] if self.option else []
        return "-".join([f"{self.scenario.players}p", *variant])

    @property
    def is_guessed(self) -> bool:
        """Whether the option is a number, so that the rules may not allow for this value of it."""
        return type(self.scenario.setup.options.get(self.option)) is int


def setups_of(counts: Sequence[Scenario], fixed: Collection[str]) -> tuple[list[Setup], list[str]]:
    """The set-ups to play, and a phrase for each value that is left out.

    Options change one at a time, since their combinations are too many to train players for.
    """
    main = counts[0]
    setups, left_out, variants = [Setup(scenario) for scenario in counts], [], 0
    for option in (option for option in main.setup.options if option not in fixed):
        values = other_values(main, option)
        has_room = len(setups) + len(values) * len(counts) <= _MAX_CELLS
        for value in values:
            changed = []
            if variants < _MAX_VARIANTS:
                scenarios = counts if has_room else [main]
                changed = [_with_option(scenario, option, value) for scenario in scenarios]
            setups += [Setup(scenario, option) for scenario in changed if scenario]
            variants += any(changed)
            left_out += [] if any(changed) else [f"{spaced(option)} {plain_text(value)}"]
    return setups, left_out


def _with_option(scenario: Scenario, option: str, value: Any) -> Scenario | None:
    if type(value) is int:
        return with_changes(scenario, [f"{option}={value}"])
    # The file offers this value, so a failure is a mistake that its author must hear of.
    changed = scenario.replace(changes=[f"{option}={value}"])
    return changed if changed.contest.is_cooperative else None


@dataclass
class Grid:
    setups: Sequence[Setup]  # The usual ones come first, and the very first is the study's subject.
    games: int  # The study's own players play this many in each set-up.
    seed: int
    fresh_seed: int
    strategy: str = ""  # The user named these players. Otherwise a stronger strategy may take their place.
    prefix: str = ""  # The name of each batch starts with this.
    training_on: float = 1.0  # The hardest count may train on for this share of a first training.
    # These are the study's own players, with the usual options, by player count. `play` settles them.
    tables: dict[int, Scenario] = field(default_factory=dict)

    @property
    def main(self) -> Scenario:
        return self.setups[0].scenario

    def batch(self, name: str, scenario: Scenario, games: float = 0, seed: int | None = None) -> Batch:
        seed = self.seed if seed is None else seed
        return Batch(self.prefix + name, scenario, seed, max(2, int(games or self.games)), GAMES_AND_SEATS)

    def by_skill(self, own: Batch, trained: Scenario, *, is_usual: bool) -> dict[str, Batch]:
        """The games of novices and experts, unless the own players are those. Both derive from `trained`."""
        batches = {}
        if self.strategy != NOVICE:
            batches[NOVICE] = replace(own, name=f"{own.name}@{NOVICE}", scenario=novices_of(trained))
        if has_experts(trained) and any(seat.kernel != EXPERT for seat in trained.seats):
            experts = with_lineup(trained, EXPERT)
            time = (_EXPERT_TIME if is_usual else _EXPERT_TIME_ASIDE) * self.games * trained.seconds_per_game
            least = max(2, min(_MIN_EXPERT_GAMES, self.games // _EXPERT_DIVISOR))
            games = min(own.games, max(least, int(time / experts.seconds_per_game)))
            batches[EXPERT] = replace(own, name=f"{own.name}@{EXPERT}", scenario=experts, games=games)
        return batches

    def _of_the_file(self, own: Batch) -> dict[str, Batch]:
        """The games of the file's strategies, each for no longer than the study's own players take."""
        names = () if self.strategy else cast(OwnRoster, self.main.game.roster).rules
        tables = {name: own.scenario.played_by(name) for name in names}
        return {
            name: replace(
                own,
                name=f"{own.name}@strategy-{name}",
                scenario=table,
                games=max(2, min(own.games, int(own.seconds / table.seconds_per_game))),
            )
            for name, table in tables.items()
        }

    @property
    def _variants_to_test(self) -> list[Setup]:
        """The set-ups in which it is tested whether the players must adapt to the options."""
        is_main = (setup for setup in self.setups if setup.scenario.players == self.main.players)
        return [setup for setup in is_main if setup.option and self.main.awaits_network]

    @property
    def planned(self) -> list[Batch]:
        """All that is played, unless the players must adapt to the options or a strategy beats them."""
        own = {setup: self.batch(setup.name, setup.scenario) for setup in self.setups}
        batches = list(own.values())
        for setup, batch in own.items():
            batches += self.by_skill(batch, setup.scenario, is_usual=not setup.option).values()
            batches += self._of_the_file(batch).values()
        batches += [self.batch("", setup.scenario.adapted()) for setup in self._variants_to_test]
        trains_on = self.training_on and self.main.awaits_network
        return batches + ([self.batch("", self.main.adapted(self.training_on))] if trains_on else [])

    @property
    def _figures(self) -> list[FigureInfo]:
        """The figures that may say how a game ended, with the names of their values."""
        info = self.main.info()
        return [
            replace(figure, names=figure.names_in(info))
            for figure in self.main.game.figures
            if not figure.by_seat and (figure.names or figure.is_share)
        ]

    def play(self, run: Runner) -> DifficultyEvidence:
        figures, cells, left_out = self._figures, [], []
        names = tuple(figure.name for figure in figures)
        own = dict(self._first_games(run, names))
        adapts = self._must_adapt(run, own)
        for setup in self.setups:
            if setup not in own:
                left_out.append(setup.scenario.describe())
                continue
            batch = self.batch(f"{setup.name}@adapted", setup.scenario.adapted()) if adapts else own[setup]
            cells.append(self._cell(run, setup, batch, names))
        found = DifficultyEvidence(
            cells=cells,
            causes=causes_of(figures, cells),
            strategy=self.strategy,
            is_trained=self.main.awaits_network,
            has_progress="progress" in cast(OwnSpec, self.main.game).definition.functions.winning.functions,
            adapts_to_options=adapts,
            left_out=left_out,
        )
        return found.model_copy(update={"trained_on": self._after_more_training(run, found)})

    def _first_games(self, run: Runner, figures: tuple[str, ...]) -> Iterator[tuple[Setup, Batch]]:
        for setup in self.setups:
            batch = self.batch(setup.name, setup.scenario)
            with suppress(*[GameStoppedError] * setup.is_guessed):
                run.play([Reduction(win_rate, batch), Reduction(endings, batch, figures)])
                yield setup, batch

    def _must_adapt(self, run: Runner, own: Mapping[Setup, Batch]) -> bool:
        """Whether players who adapt to some option do notably better with it than those who have not.

        The players of every set-up then adapt alike. Otherwise none do, which saves most of the training.
        """
        for setup in filter(own.__contains__, self._variants_to_test):
            adapted = self.batch(f"{setup.name}@test", setup.scenario.adapted())
            before, after = (run.reduce(Reduction(win_rate, batch)) for batch in (own[setup], adapted))
            luck = math.hypot(before.error, after.error)
            if after.average - before.average > max(_NOTABLE_GAIN, luck):
                return True
        return False

    def _cell(self, run: Runner, setup: Setup, own: Batch, figures: tuple[str, ...]) -> Cell:
        skills, others = self.by_skill(own, own.scenario, is_usual=not setup.option), self._of_the_file(own)
        reductions = [Reduction(win_rate, batch) for batch in (own, *skills.values(), *others.values())]
        played = run.play([*reductions, Reduction(endings, own, figures)])
        by_skill, by_strategy = (played.of(for_each(win_rate, batches)) for batches in (skills, others))
        if stronger := _stronger(by_strategy, played[reductions[0]]):
            # It was picked for its wins, so they are counted afresh.
            name = f"{own.name}@strongest"
            own = replace(own, name=name, scenario=others[stronger].scenario, seed=self.fresh_seed)
            played = run.play([Reduction(win_rate, own), Reduction(endings, own, figures)])
        if not setup.option:
            self.tables[setup.scenario.players] = replace(own.scenario, adapted_to=None)
        return Cell(
            players=setup.scenario.players,
            options=dict(setup.scenario.setup.options),
            option=setup.option,
            batch=own.name,
            strategy=",".join(dict.fromkeys(own.scenario.seat_names)),
            wins=played[Reduction(win_rate, own)],
            novices=by_skill.get(NOVICE),
            experts=by_skill.get(EXPERT),
            strategies=by_strategy,
            endings=played[Reduction(endings, own, figures)],
        )

    def _after_more_training(self, run: Runner, found: DifficultyEvidence) -> dict[int, Sample]:
        """Train the hardest player count further, if its rate would otherwise be blamed on the game."""
        hard, easy = found.hardest, max(cell.wins.average for cell in found.usual.values())
        is_hard = hard.wins.average < SELDOM or easy - hard.wins.average > WIDE_GAP
        if not (is_hard and self.training_on and found.is_trained and self.games >= FEW_GAMES):
            return {}
        setup = next(setup for setup in self.setups if setup.scenario.players == hard.players)
        table = setup.scenario.adapted(self.training_on)
        batch = self.batch(f"{setup.name}@trained-on", table, seed=self.fresh_seed)
        return {hard.players: run.reduce(Reduction(win_rate, batch))}


def _stronger(strategies: Mapping[str, Sample], trained: Sample) -> str:
    """The strategy of the file that wins most, if it surely wins more than the trained players."""
    best = max(strategies, key=lambda name: strategies[name].average, default="")
    return best if best and strategies[best].share().exceeds(trained.share()) else ""
