"""A batch: one scenario's games on one seed, played a chunk at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from balance.scenarios.scenario import Scenario
from balance_reports.evidence.rows import Rows

GAMES_AND_SEATS = ("games", "seats")  # the tables of rows that most studies need
TAKINGS = "takings"  # the table of who took which piece. A batch that asks for it gets no other
WEIGHTS = "weights"  # the table that makes trials of some pieces count as they would among all
SUMS = "sums"  # among the tables: the games are reduced where they are played, and no row is kept
_LONGEST_TASK = 30  # seconds
_MIN_TASKS = 32  # a task has no more than this part of the games before it, so that all end together
_MIN_PER_STEP = 250  # games of each batch
_MAX_CHECKED = 50


@dataclass(frozen=True, eq=False)
class Batch:
    name: str
    scenario: Scenario
    seed: int
    games: int  # numbered from 1; fewer are played if they reach the precision asked for
    tables: tuple[str, ...] = ()  # those that the study needs; by default, all that the game keeps
    on_trial: tuple[str, ...] = ()  # ids of pieces; with any, each game has trials of some of them
    trials_a_game: int = 1  # at most

    @property
    def trials(self) -> int:
        return self.games * self.trials_a_game if self.on_trial else 0

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core. The two halves of a trial are about a game."""
        return (self.games + self.trials) * self.scenario.seconds_per_game

    @property
    def chunk_games(self) -> int:
        return max(1, self.scenario.chunk_games // self.trials_a_game)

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

    @property
    def seconds(self) -> float:
        return self.batch.seconds * self.games / self.batch.games


@dataclass(frozen=True)
class Task:
    """The same games of several batches, which one job plays and reduces together."""

    batches: tuple[Batch, ...]
    index: int
    first_game: int
    games: int  # of each

    @property
    def seconds(self) -> float:
        return self.games * sum(batch.scenario.seconds_per_game for batch in self.batches)


def tasks_of(batches: Sequence[Batch]) -> Iterator[Task]:
    """For batches of one length. Tasks grow as they go, so that longer batches begin with the same ones."""
    chunk, total = min(batch.chunk_games for batch in batches), batches[0].games
    step = min(chunk, max(_MIN_PER_STEP, chunk // len(batches)))
    longest = max(1, int(_LONGEST_TASK / Task(tuple(batches), 0, 1, step).seconds))
    index = before = 0
    while before < total:
        games = min(step * min(longest, max(1, before // step // _MIN_TASKS)), total - before)
        yield Task(tuple(batches), index, before + 1, games)
        index, before = index + 1, before + games


Played = dict[Batch, "Rows"]
Key = TypeVar("Key")


def rows_of(batches: Mapping[Key, Batch], played: Played) -> dict[Key, "Rows"]:
    return {key: played[batch] for key, batch in batches.items()}
