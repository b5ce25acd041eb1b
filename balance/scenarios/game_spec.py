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
from balance_reports.evidence.scenario_info import DealtField, FigureInfo
from balance_reports.page.game import PLAIN_REPORT, GameReport
from balance_sim.core.errors import InputError
from balance_sim.packs.model import Model
from balance_sim.ruleset import Ruleset, Setup
from balance_strategies.roster import LEARNED, Roster

# This holds a handicap's amount for each seat, or the seats' extras: what each gets over seat 1's
# present amount.
Amounts = tuple[int, ...]
# Seats with identical players form a group. Each seat is labelled with the index of its group's first seat,
# so (0, 0, 2) means that only the third seat has a different player.
Groups = tuple[int, ...]
_MAX_CANDIDATES = 200_000
_STEP_DENOMINATOR = 4  # Extras that rise evenly do so by a multiple of a quarter unit per seat.


class GameSource(Model):
    """A game that a user wrote, as a run stores it and as it travels to a cluster."""

    file: str = Field(pattern=r"^[^/\\]+$")  # This is the file's name, without its folder.
    code: str
    tables: dict[str, list[dict[str, Any]]]  # These are the rows of the tables that lie beside the file.
    # These are the settings on a workbook's sheet. A row that the game has no setting for has None.
    settings: dict[str, dict[str, Any] | None] = Field({}, exclude_if=lambda entries: not entries)
    # A file may compute its constants from outside input, such as another file. This hash of their values
    # shows whether the same code still defines the same game. It is empty for a self-contained file.
    constants: str = Field("", exclude_if=lambda digest: not digest)
    # A file that was stored before `side` and the like had a meaning is read as it was then.
    has_only_rivals: bool = Field(default=False, exclude_if=lambda is_so: not is_so)
    plain: bool = False  # The game runs uncompiled.


@dataclass(frozen=True)
class Handicap:
    """A per-seat setting, such as start money, that `fairness` may vary in order to level the seats."""

    lever: str  # This is the handicap's name for --lever.
    key: str  # This is its name for --set, and in summary.json.
    noun: str
    form: str  # This is the format string for one amount.
    searched: str  # This sentence tells the report's reader which amounts are tried.
    amounts: Callable[[Setup], Sequence[int]]
    # The search picks from these extras, which have one row per candidate and one column per seat.
    candidates: Callable[[Setup, Groups], NDArray[np.int64]]
    # For a game's first handicap, the search plays these extras first, and fits a model to predict the other
    # candidates. If the list holds every candidate, no result rests on the model's prediction.
    first_tries: Callable[[Setup, Groups], list[Amounts]] = lambda setup, groups: []
    typical_amount: int = 1  # This much shifts a seat's wins clearly. It is the unit of the search's model.
    max_amount: int = 10**9  # No seat can have more than this amount.
    # To measure what one unit of the handicap is worth, `fairness` gives the last seat this many more units
    # and compares the results. With 0, that is not measured.
    gift: int = 0
    # This gives each seat's traits besides its strategy, such as clumsiness. A group's seats have equal ones.
    traits: Callable[[Setup], Sequence[Hashable]] | None = None

    def change(self, amounts: Sequence[int]) -> str:
        """The change that gives the seats these amounts, as --set takes it."""
        return f"{self.key}=[{','.join(str(min(amount, self.max_amount)) for amount in amounts)}]"

    def present_extras(self, setup: Setup) -> Amounts:
        amounts = self.amounts(setup)
        return tuple(amount - amounts[0] for amount in amounts)

    def amounts_with(self, setup: Setup, extras: Amounts) -> Amounts:
        return tuple(self.amounts(setup)[0] + extra for extra in extras)


@dataclass(frozen=True)
class HouseRule:
    lever: str
    changes: tuple[str, ...]  # The changes are written as --set takes them.
    text: str  # This is the rule in a sentence, as a rulebook would have it.


def rising_extras(players: int, step: float, max_extra: int) -> Amounts:
    """Extras that grow by `step` per seat. With a negative step, they grow from the last seat back."""
    extras = tuple(min(max_extra, int(abs(step) * seat)) for seat in range(players))
    return extras if step > 0 else extras[::-1]


def extras_up_to(players: int, max_extra: int) -> list[Amounts]:
    """Every tuple of extras up to `max_extra` in which some seat gets nothing.

    If there would be too many, only the extras that rise or fall evenly are listed.
    """
    if (max_extra + 1) ** players <= _MAX_CANDIDATES:
        return [extras for extras in product(range(max_extra + 1), repeat=players) if 0 in extras]
    steps = range(-_STEP_DENOMINATOR * max_extra, _STEP_DENOMINATOR * max_extra + 1)
    return list(dict.fromkeys(rising_extras(players, step / _STEP_DENOMINATOR, max_extra) for step in steps))


class Part(StrEnum):
    """An optional part of a game, which some studies and options need."""

    PIECES = "pieces"  # Players take pieces, whose worth can be measured by playing with and without each.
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
    forced_moves: int = 0  # A game has this many moves beside its decisions.
    searched_share: float = 0.5  # A search spends its rollouts on this share of the decisions.
    min_rollouts: float = 0  # Trying every move of a decision takes this many rollouts, whatever the budget.
    # If the chosen strategies are slower than the default one by more than this factor, a study plays fewer
    # games by default.
    max_slowdown: float = 20
    simulate_seconds: float = math.inf  # By default, `simulate` plays for no longer than this on one core.
    # For each table of rows, this is the disk space that one game takes per seat.
    bytes_per_seat: Mapping[str, int] = field(default_factory=dict)
    chunk_games: int = 25_000  # A chunk has at most this many games.
    tuning_games: int = 1_000_000  # Tuning plays this many games by default.
    # A game takes this many times as long with `learned`, with `expert`, and in training.
    learned_factor: float = 5
    expert_factor: float = 25
    training_factor: float = 35
    # A study's default limit on its total games is multiplied by this. It is above 1 if games are very quick.
    games_factor: int = 1


@dataclass(frozen=True)
class GameSpec:
    rules: Ruleset
    roster: Roster
    costs: Costs = field(default_factory=Costs)
    handicaps: tuple[Handicap, ...] = ()  # The default handicap comes first.
    # House rules are another way to level the seats.
    house_rules: Callable[[Setup], Sequence[HouseRule]] = lambda _: ()
    # Given a goal's figure, this lists what `rebalance` may change for it by default, as --vary takes it.
    default_variables: Callable[[str, Setup], Sequence[str]] = lambda goal, setup: ()
    # --all runs through these values of the game's options.
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # This maps a table to the noun for its pieces, where that is not the table's name without the final s.
    piece_kinds: Mapping[str, str] = field(default_factory=dict)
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
            Part.NETWORK: LEARNED in self.roster.kernels,
            Part.RANGES: self.rules.ranges,
        }
        return [part for part, has in present.items() if has]

    def lacks(self, part: Part, needed_by: str) -> InputError:
        """The error for a part that the game lacks. `needed_by` names the study or option that needs it."""
        return InputError(
            f"{needed_by} does not apply to {self.rules.title}, which declares {_MISSING[part]}."
        )

    def require(self, part: Part, needed_by: str) -> None:
        if part not in self.parts:
            raise self.lacks(part, needed_by)

    def costs_at(self, setup: Setup) -> Costs:
        """The costs of a set-up. Only a user's game, which overrides this, measures them per set-up."""
        return self.costs

    def measures_at(self, setup: Setup) -> GameMeasures:
        """The figures of a set-up, with its kind of contest. Only in a user's game do they depend on it."""
        return self.measures

    def dealt_at(self, setup: Setup) -> tuple[DealtField, ...]:
        """The factions or roles that the seats are dealt. Only a user's game has any."""
        return ()

    def kind_in(self, table: str) -> str:
        return self.piece_kinds.get(table, table.removesuffix("s"))
