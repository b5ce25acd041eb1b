"""`GameSpec`, which holds all that the shared code knows of a game, and the types of its fields.

The shared code reads the spec, so it never has to ask which game it has.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from balance.base.flags import Flag
from balance_reports.evidence.figures import WINS_ONLY, GameMeasures
from balance_reports.evidence.scenario_info import FigureInfo
from balance_reports.page.game import PLAIN_REPORT, GameReport
from balance_sim.core.errors import InputError
from balance_sim.packs.model import Model
from balance_sim.ruleset import Ruleset, Setup
from balance_strategies.roster import Roster

Amounts = tuple[int, ...]
Groups = tuple[int, ...]  # Each seat has the first seat, from 0, whose player is like its own.
_MAX_CANDIDATES = 200_000
_PARTS = 4  # In a rule that rises evenly, the step between seats is a multiple of one over this.


class GameSource(Model):
    """A game that a user wrote, as a run stores it and as it travels to a cluster."""

    file: str = Field(pattern=r"^[^/\\]+$")  # This is the file's name, without its folder.
    code: str
    tables: dict[str, list[dict[str, Any]]]  # These are the rows of the tables that lie beside the file.
    # This is a digest of the values that the file took from elsewhere.
    constants: str = Field("", exclude_if=lambda digest: not digest)
    plain: bool = False  # The game runs uncompiled.


@dataclass(frozen=True)
class Handicap:
    lever: str  # This is the handicap's name for --lever.
    key: str  # This is its name for --set, and in summary.json.
    noun: str
    form: str  # This is the format string for one amount.
    searched: str  # This sentence says which rules are tried.
    amounts: Callable[[Setup], Sequence[int]]
    # These are the rules that may be picked. Each lists what every seat gets over seat 1's present amount.
    candidates: Callable[[Setup, Groups], NDArray[np.int64]]
    # The search starts with these rules of a game's first handicap. If they are all the candidates, every
    # rule is played and none is predicted.
    first_tries: Callable[[Setup, Groups], list[Amounts]] = lambda setup, groups: []
    step: int = 1  # This amount shifts a seat's wins a good deal.
    most: int = 10**9  # No seat can have more than this amount.
    gift: int = 0  # A seat is given this much in order to price one unit. With 0, no unit is priced.
    # This says, for each seat, how its player differs from the others.
    traits: Callable[[Setup], Sequence[Hashable]] | None = None

    def change(self, amounts: Sequence[int]) -> str:
        """The change that gives the seats these amounts, as --set takes it."""
        return f"{self.key}=[{','.join(str(min(amount, self.most)) for amount in amounts)}]"

    def present_rule(self, setup: Setup) -> Amounts:
        amounts = self.amounts(setup)
        return tuple(amount - amounts[0] for amount in amounts)

    def amounts_under(self, setup: Setup, rule: Amounts) -> Amounts:
        return tuple(self.amounts(setup)[0] + extra for extra in rule)


@dataclass(frozen=True)
class HouseRule:
    lever: str
    changes: tuple[str, ...]  # The changes are written as --set takes them.
    text: str  # This is the rule in a sentence, as a rulebook would have it.


def rising(players: int, step: float, reach: int) -> Amounts:
    """A rule in which each later seat gets one step more. With a negative step, each earlier seat does."""
    rule = tuple(min(reach, int(abs(step) * seat)) for seat in range(players))
    return rule if step > 0 else rule[::-1]


def rules_up_to(players: int, reach: int) -> list[Amounts]:
    """Every rule in which some seat gets nothing.

    With too many players for that, those that rise or fall evenly.
    """
    if (reach + 1) ** players <= _MAX_CANDIDATES:
        return [rule for rule in product(range(reach + 1), repeat=players) if 0 in rule]
    steps = range(-_PARTS * reach, _PARTS * reach + 1)
    return list(dict.fromkeys(rising(players, step / _PARTS, reach) for step in steps))


class Part(StrEnum):
    """An optional part of a game, which some studies and options need."""

    PIECES = "pieces"  # Players take pieces, which can be put on trial.
    HANDICAP = "handicap"
    STYLES = "styles"
    NETWORK = "network"  # The game has inputs for a network, so one can be trained.
    RANGES = "ranges"  # The game's estimated values have plausible ranges.


_MISSING = {
    Part.PIECES: "no pieces to take",
    Part.HANDICAP: "no handicap by which to level the seats",
    Part.STYLES: "no styles of play",
    Part.NETWORK: "no inputs for a network",
    Part.RANGES: "no ranges for estimated values",
}


@dataclass(frozen=True)
class Costs:
    """Rough costs of playing a game, by which studies size themselves and make their plans."""

    seconds_per_game: Callable[[Setup], float] = lambda _: 10e-6  # This is the time on one core.
    decisions_per_seat: int = 10
    searched_share: float = 0.5  # A search spends its rollouts on this share of the decisions.
    min_rollouts: float = 0  # Trying every move of a decision takes this many rollouts, whatever the budget.
    patience: float = 20  # A default number of games may take this many times the usual wait.
    simulate_seconds: float = math.inf  # By default, `simulate` plays for no longer than this on one core.
    # One game adds this much to each table of rows.
    bytes_per_seat: Mapping[str, int] = field(default_factory=dict)
    chunk_games: int = 25_000  # A chunk has at most this many games.
    tuning_games: int = 1_000_000  # Tuning plays this many games by default.
    # A game takes this many times as long with `learned`, with `expert`, and in training.
    learned_factor: float = 5
    expert_factor: float = 25
    training_factor: float = 35
    games_factor: int = 1  # A quick game multiplies a study's default limit on games by this.


@dataclass(frozen=True)
class GameSpec:
    rules: Ruleset
    roster: Roster
    costs: Costs = field(default_factory=Costs)
    handicaps: tuple[Handicap, ...] = ()  # The usual handicap comes first.
    # House rules are another way to level the seats.
    house_rules: Callable[[Setup], Sequence[HouseRule]] = lambda _: ()
    # Given a goal's figure, this lists what `rebalance` may change for it by default, as --vary takes it.
    usual_variables: Callable[[str, Setup], Sequence[str]] = lambda goal, setup: ()
    # --all runs through these values of the game's options.
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # This names the kind of piece in each table that is not named after its pieces.
    kinds: Mapping[str, str] = field(default_factory=dict)
    has_round_limit: bool = False  # The game's measures count a game that reaches the limit as stalled.
    measures: GameMeasures = WINS_ONLY
    report: GameReport = PLAIN_REPORT
    # The remaining fields are only for a game that a user wrote.
    source: GameSource | None = None
    options: tuple[Flag, ...] = ()  # A registered game has its options in its `GameEntry` instead.
    guide: str = ""  # This is the guide that is exported with the game's pack.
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
        """The error to raise when a study or an option, named by `user`, needs a part that the game lacks."""
        return InputError(f"{user} does not apply to {self.rules.title}, which declares {_MISSING[part]}.")

    def require(self, part: Part, user: str) -> None:
        if part not in self.parts:
            raise self.lacks(part, user)

    def costs_at(self, setup: Setup) -> Costs:
        return self.costs

    def kind_in(self, table: str) -> str:
        return self.kinds.get(table, table.removesuffix("s"))
