"""A batch: one scenario's games on one seed, played a chunk at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from balance.scenarios.scenario import Scenario

GAMES_AND_SEATS = ("games", "seats")  # Most studies need these tables of rows.
# These tables come from a trace of every move. `runs/engine/traces.py` has their columns.
TAKINGS, MOVES, STANDINGS = TRACED = "takings", "moves", "standings"
# This table weights the trials of some pieces, so that they count as they would among all.
WEIGHTS = "weights"
SAMPLED = TAKINGS, STANDINGS
_MAX_CHECKED = 50
_TRACING_SECONDS = 0.3e-6  # It takes about this long to trace a move and to reduce its rows.
_MAX_TRACED_MOVES = 400_000  # A chunk of traced games has about this many moves at most.


@dataclass(frozen=True, eq=False)
class Batch:
    name: str
    scenario: Scenario
    seed: int
    games: int  # Games are numbered from 1. Fewer are played if they reach the precision asked for.
    # The study needs these tables. By default, it needs all that the game keeps.
    tables: tuple[str, ...] = ()
    on_trial: tuple[str, ...] = ()  # If there are any ids here, each game has trials of some of those pieces.
    trials_a_game: int = 1  # A game has at most this many trials.
    # So many of the first games also have the tables of `SAMPLED`, which a run never stores.
    sampled_games: int = 0

    @property
    def trials(self) -> int:
        return self.games * self.trials_a_game if self.on_trial else 0

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return self.games * self.seconds_per_game

    @property
    def seconds_per_game(self) -> float:
        """Roughly how long a game takes with its trials.

        The two halves of a trial take about as long as a game.
        """
        playing = (1 + (self.trials_a_game if self.on_trial else 0)) * self.scenario.seconds_per_game
        return playing + self.is_traced * self.tracing_seconds

    @property
    def is_traced(self) -> bool:
        return any(table in TRACED for table in self.tables)

    @property
    def tracing_seconds(self) -> float:
        """Roughly how much longer a game takes if it is traced."""
        return self._moves_per_game * _TRACING_SECONDS

    @property
    def _moves_per_game(self) -> int:
        costs = self.scenario.costs
        return costs.decisions_per_seat * self.scenario.players + costs.forced_moves

    def tables_made(self, *, keep_rows: bool) -> tuple[str, ...]:
        """The tables to make. A run that keeps its rows has all of the game's, whichever the study needs."""
        if self.on_trial:
            return ("trials", "offers", *self.tables)
        default_tables = self.scenario.game.rules.tables if keep_rows or not self.tables else ()
        return tuple(dict.fromkeys([*default_tables, *self.tables]))

    @property
    def chunk_games(self) -> int:
        games = self.scenario.chunk_games // self.trials_a_game
        return max(1, min(games, _MAX_TRACED_MOVES // self._moves_per_game) if self.is_traced else games)

    @property
    def checked_games(self) -> int:
        """How many of the first games a replay plays again, to be sure that they still go the same way."""
        return max(1, min(_MAX_CHECKED, min(self.games, self.scenario.chunk_games) // _MAX_CHECKED))

    def chunks(self, size: int, played: int, up_to: int) -> Iterator["Chunk"]:
        """The chunks from after game `played`, which ends a chunk, to game `up_to`."""
        last = min(up_to, self.games)
        for before in range(played, last, size):
            yield Chunk(self, before // size, before + 1, min(size, last - before))


@dataclass(frozen=True)
class Chunk:
    batch: Batch
    index: int
    first_game: int
    games: int


Key = TypeVar("Key")
