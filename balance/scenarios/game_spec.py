"""All that the shared code knows of a game, so that it never has to ask which one it has."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from balance.base.flags import Flag
from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.scenario_info import FigureInfo
from balance_sim.core.errors import InputError
from balance_sim.packs.model import Model
from balance_sim.ruleset import Ruleset, Setup
from balance_strategies.roster import Roster

if TYPE_CHECKING:
    from balance_reports.page.game import GameReport


# A game that a user wrote, as a run stores it and as it travels to a cluster.


class GameSource(Model):
    file: str = Field(pattern=r"^[^/\\]+$")  # its name
    code: str
    tables: dict[str, list[dict[str, Any]]]  # the rows of those beside it
    constants: str = Field(
        "", exclude_if=lambda digest: not digest
    )  # a digest of what it took from elsewhere
    plain: bool = False  # whether it runs uncompiled


# What a game offers for levelling its seats: amounts for each seat, such as money, and house rules.

Amounts = tuple[int, ...]
Groups = tuple[int, ...]  # by seat: the first seat, from 0, whose player is like its own

_MAX_CANDIDATES = 200_000
_PARTS = 4  # of a step, in a rule that rises evenly


@dataclass(frozen=True)
class Handicap:
    lever: str  # for --lever
    key: str  # for --set, and in summary.json
    noun: str
    form: str  # of one amount
    searched: str  # a sentence on what is tried
    amounts: Callable[[Setup], Sequence[int]]
    # The rules that may be picked, each as what every seat gets over seat 1's present amount.
    candidates: Callable[[Setup, Groups], NDArray[np.int64]]
    # Of a game's first handicap, those to begin with. If they are all the candidates, none is guessed at.
    first_tries: Callable[[Setup, Groups], list[Amounts]] = lambda setup, groups: []
    step: int = 1  # an amount that shifts a seat's wins a good deal
    most: int = 10**9  # that a seat can have
    gift: int = 0  # how much to give a seat in order to price one unit; 0 for not at all
    traits: Callable[[Setup], Sequence[Hashable]] | None = None  # by seat: how its player differs from others

    def change(self, amounts: Sequence[int]) -> str:
        """As --set takes it."""
        return f"{self.key}=[{','.join(str(min(each, self.most)) for each in amounts)}]"

    def present_rule(self, setup: Setup) -> Amounts:
        amounts = self.amounts(setup)
        return tuple(each - amounts[0] for each in amounts)

    def amounts_under(self, setup: Setup, rule: Amounts) -> Amounts:
        return tuple(self.amounts(setup)[0] + extra for extra in rule)


@dataclass(frozen=True)
class HouseRule:
    lever: str
    changes: tuple[str, ...]  # as --set takes them
    text: str  # a sentence, as a rulebook would have it


def rising(players: int, step: float, reach: int) -> Amounts:
    """Each later seat gets a step more; or with a step below 0, each earlier one."""
    rule = tuple(min(reach, int(abs(step) * seat)) for seat in range(players))
    return rule if step > 0 else rule[::-1]


def rules_up_to(players: int, reach: int) -> list[Amounts]:
    """Every one in which some seat gets nothing; or at a large table, those that rise or fall evenly."""
    if (reach + 1) ** players <= _MAX_CANDIDATES:
        return [rule for rule in product(range(reach + 1), repeat=players) if 0 in rule]
    steps = range(-_PARTS * reach, _PARTS * reach + 1)
    return list(dict.fromkeys(rising(players, step / _PARTS, reach) for step in steps))


# All that the shared code knows of a game, so that it never has to ask which one it has.


class Part(StrEnum):
    """What a game may have or lack."""

    PIECES = "pieces"  # that players take, to be put on trial
    HANDICAP = "handicap"
    STYLES = "styles"
    NETWORK = "network"  # inputs for one, so that it can be trained
    RANGES = "ranges"  # for its estimated values


_MISSING = {
    Part.PIECES: "no pieces to take",
    Part.HANDICAP: "no handicap by which to level the seats",
    Part.STYLES: "no styles of play",
    Part.NETWORK: "no inputs for a network",
    Part.RANGES: "no ranges for estimated values",
}


@dataclass(frozen=True)
class Costs:
    """Rough figures, by which studies size themselves and make their plans."""

    seconds_per_game: Callable[[Setup], float] = lambda _: 10e-6  # on one core
    decisions_per_seat: int = 10
    searched_share: float = 0.5  # of those, that a search spends its rollouts on
    min_rollouts: float = 0  # that trying every move takes in such a decision, whatever the budget
    patience: float = 20  # how many times the usual wait a default may take
    simulate_seconds: float = math.inf  # the most that `simulate` plays for by default, on one core
    bytes_per_seat: Mapping[str, int] = field(default_factory=dict)  # that a game adds to each table of rows
    chunk_games: int = 25_000  # at most
    tuning_games: int = 1_000_000  # by default
    # How many times as long a game takes with `learned`, with `expert`, and in training.
    learned_factor: float = 5
    expert_factor: float = 25
    training_factor: float = 35
    games_factor: int = 1  # by which a quick game multiplies the games that a study may play by default


@dataclass(frozen=True)
class GameSpec:
    rules: Ruleset
    roster: Roster
    costs: Costs = field(default_factory=Costs)
    handicaps: tuple[Handicap, ...] = ()  # the usual one first
    house_rules: Callable[[Setup], Sequence[HouseRule]] = lambda _: ()  # that may level the seats too
    # From a goal's figure: what `rebalance` may change for it by default, as --vary takes it.
    usual_variables: Callable[[str, Setup], Sequence[str]] = lambda goal, setup: ()
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the options that --all runs through
    kinds: Mapping[str, str] = field(default_factory=dict)  # of piece, for tables that are not named after it
    has_round_limit: bool = False  # at which its measures count a game as stalled
    # These two are named as "module:name" and loaded late, since polars and the charts are slow to import.
    measures_at: str = "balance_reports.evidence.figures:WINS_ONLY"
    report_at: str = "balance_reports.page.game:PLAIN_REPORT"
    # Of a game that a user wrote.
    source: GameSource | None = None
    options: tuple[Flag, ...] = ()  # a registered game's are in its entry
    guide: str = ""  # to its pack
    figures: tuple[FigureInfo, ...] = ()

    @property
    def name(self) -> str:
        return self.rules.name

    @property
    def handicap(self) -> Handicap | None:
        return self.handicaps[0] if self.handicaps else None

    @property
    def parts(self) -> list[Part]:
        present = {
            Part.PIECES: self.rules.pieces,
            Part.HANDICAP: self.handicap,
            Part.STYLES: self.roster.styles,
            Part.NETWORK: self.roster.observer,
            Part.RANGES: self.rules.ranges,
        }
        return [part for part, has in present.items() if has]

    def lacks(self, part: Part, user: str) -> InputError:
        """The error for a study or an option, `user`, that needs a part which the game has not."""
        return InputError(f"{user} does not apply to {self.rules.title}, which declares {_MISSING[part]}.")

    def require(self, part: Part, user: str) -> None:
        if part not in self.parts:
            raise self.lacks(part, user)

    def costs_at(self, setup: Setup) -> Costs:
        return self.costs

    def kind_in(self, table: str) -> str:
        return self.kinds.get(table, table.removesuffix("s"))

    @property
    def measures(self) -> "GameMeasures":
        measures: GameMeasures = resolve_name(self.measures_at)
        return measures

    @property
    def report(self) -> "GameReport":
        report: GameReport = resolve_name(self.report_at)
        return report
