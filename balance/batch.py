"""A batch: a run of one scenario's games on one seed, played a chunk at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from balance.scenario import Scenario

_MOST_CHECKED = 50


@dataclass(frozen=True, eq=False)
class Batch:
    name: str
    scenario: Scenario
    seed: int
    games: int  # numbered from 1
    tables: tuple[str, ...] = ()  # those that the study needs; by default, all that the game keeps

    @property
    def seconds(self) -> float:
        """Roughly, on one core."""
        return self.games * self.scenario.seconds_a_game

    @property
    def chunk_count(self) -> int:
        return math.ceil(self.games / self.scenario.chunk_games)

    @property
    def checked_games(self) -> int:
        """How many of the first games a replay plays again, to be sure that they still go the same way."""
        return min(_MOST_CHECKED, math.ceil(self.scenario.chunk_games / _MOST_CHECKED))

    def chunks(self) -> Iterator["Chunk"]:
        size = self.scenario.chunk_games
        for index in range(self.chunk_count):
            yield Chunk(self, index, 1 + index * size, min(size, self.games - index * size))


@dataclass(frozen=True)
class Chunk:
    batch: Batch
    index: int
    first_game: int
    games: int
