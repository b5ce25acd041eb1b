"""The games. Everything particular to one sits behind its `Game`, so shared code never asks which it has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

from balance.base.inputs import user_file
from balance.games.handicap import Handicap
from balance_sim.errors import unknown
from balance_sim.ruleset import Ruleset, Setup
from balance_sim.tables import word
from balance_strategies.roster import FILE_KINDS, Roster, Strategy

if TYPE_CHECKING:
    from balance_reports.document.report import GameReport

GAMES = ("dinosaur-island", "rhino-hero")


@dataclass(frozen=True)
class Game:
    rules: Ruleset
    roster: Roster
    chunk_games: int  # at most
    bytes_a_seat: Mapping[str, int]  # roughly, that a game adds to each table
    decisions_a_seat: int  # roughly
    tuning_games: int  # by default
    cheapness: int  # how many times the games of Dinosaur Island a study may play by default
    variants: Mapping[str, Sequence[str]]  # the options that `--all` runs through
    lever: Handicap
    seconds_a_game: Callable[[Setup], float]  # roughly, on one core, for the plan
    reports_module: str  # imported late, since charts and statistics are slow to load
    kinds: Mapping[str, str] = field(default_factory=dict)  # of piece, for tables that are not named after it

    def kind_in(self, table: str) -> str:
        return self.kinds.get(table, table.removesuffix("s"))

    def strategy(self, name: str, *, plain: bool = False, players: int = 0) -> Strategy:
        """A user's code is loaded at once, so that a mistake in it shows before anything is compiled."""
        from balance.games.user_code import user_code

        if name.lower().endswith(FILE_KINDS):
            name = str(user_file(name))
        strategy = self.roster.for_players(players).strategy(name, plain=plain)
        if strategy.code:
            user_code(self, strategy)
        return strategy

    @property
    def reports(self) -> "GameReport":
        report: GameReport = import_module(self.reports_module).REPORT
        return report


def game_named(name: str) -> Game:
    plain = word(name).replace("_", "-")
    if plain not in GAMES:
        raise unknown("game", name, GAMES)
    game: Game = import_module(f"balance.games.{word(plain)}").GAME
    return game
