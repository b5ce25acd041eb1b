"""All that the shared code knows of a game, so that it never has to ask which one it has."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from balance.base.flags import Flag
from balance.games.handicap import Handicap, HouseRule
from balance.games.source import GameSource
from balance_reports.measure.scenario_info import FigureInfo
from balance_sim.errors import InputError
from balance_sim.ruleset import Ruleset, Setup
from balance_strategies.roster import Roster

if TYPE_CHECKING:
    from balance_reports.document.game import GameReport
    from balance_reports.measure.game import GameMeasures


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

    seconds_a_game: Callable[[Setup], float] = lambda _: 10e-6  # on one core
    decisions_a_seat: int = 10
    searched_share: float = 0.5  # of those, that a search spends its rollouts on
    fewest_rollouts: float = 0  # that trying every move takes in such a decision, whatever the budget
    patience: float = 20  # how many times the usual wait a default may take
    simulate_seconds: float = math.inf  # the most that `simulate` plays for by default, on one core
    bytes_a_seat: Mapping[str, int] = field(default_factory=dict)  # that a game adds to each table of rows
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
    measures_at: str = "balance_reports.measure.game:WINS_ONLY"
    report_at: str = "balance_reports.document.game:PLAIN_REPORT"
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
