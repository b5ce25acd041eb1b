"""Plays one game a move at a time, through the verbs that every game has."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.moves import Moves
from balance_sim.core.play import SEAT_SOURCES, Outcome, Verbs
from balance_sim.core.records import GameRecord, PackRecord, StateRecord, copy_record, new_structure


@dataclass(frozen=True)
class Records:
    """The record classes that the verbs take."""

    state: type[StateRecord]
    game: type[GameRecord]
    pack: type[PackRecord]
    chance: type
    result: type[Outcome]


class Stepper:
    """A game in progress. It plays alike with compiled verbs and with plain ones.

    Its records are C structures, since plain Python reads those quickly and compiled code takes them as
    they are. It trusts that a move is legal, as the verbs do.
    """

    def __init__(self, records: Records, verbs: Verbs, pack: Any) -> None:
        self.records, self.verbs, self.pack = records, verbs, pack
        self.state: Any = new_structure(records.state)
        self.chance: Any = new_structure(records.chance)
        self.legal: Any = new_structure(Moves)  # `legal_moves` fills this, and a strategy reads it.
        self.history: list[int] = []

    @property
    def seat(self) -> int:
        """The seat to move, from 0."""
        return int(self.state.game.seat)

    @property
    def round_number(self) -> int:
        return int(self.state.game.round_number)

    @property
    def is_over(self) -> bool:
        return bool(self.verbs.is_over(self.state.game))

    def start(self, stream: Stream) -> None:
        """Set a new game up, and play on to its first move."""
        self.history = []
        self._start(stream)

    def _start(self, stream: Stream) -> None:
        self.verbs.new_game(self.state, self.pack, self.chance, stream)

    def legal_moves(self) -> list[int]:
        self.verbs.legal_moves(self.state.game, self.pack, self.legal)
        return list(self.legal.codes[: self.legal.count])

    def apply(self, move: int) -> None:
        """Make a move, and play on to the next move or to the end."""
        self._apply(move)
        self.history.append(move)

    def _apply(self, move: int) -> None:
        self.verbs.apply(self.state, self.pack, self.chance, move)

    def result(self) -> Any:
        result = new_structure(self.records.result)
        self.verbs.result(self.state, self.pack, result)
        return result

    def copy(self) -> "Stepper":
        other = Stepper(self.records, self.verbs, self.pack)
        other.copy_from(self)
        return other

    def copy_from(self, other: "Stepper") -> None:
        """Become the same game as `other`, with the same luck to come."""
        self.verbs.copy(self.state, other.state, self.pack)
        copy_record(self.chance, other.chance)
        self.history = list(other.history)

    def determinize_from(self, other: "Stepper", stream: Stream) -> None:
        """Become a game that the seat to move cannot tell from `other`, with all that is hidden redrawn."""
        self.verbs.determinize(self.state, self.pack, self.chance, other.state.game, stream)
        self.history = list(other.history)

    def replay(self, stream: Stream, moves: Iterable[int]) -> Iterator[int]:
        """Play a game again. Each move is yielded while the game stands just before it."""
        self.start(stream)
        for move in moves:
            yield move
            self.apply(move)

    def play(self, stream: Stream, moves: Iterable[int]) -> None:
        """Start a game, and make those moves."""
        for _ in self.replay(stream, moves):
            pass

    def play_at_random(self, stream: Stream) -> Iterator[list[int]]:
        """Play a whole game. The legal moves of each position are yielded while the game stands there."""
        choices = branch(stream, SEAT_SOURCES, 0)
        self.start(stream)
        while not self.is_over:
            yield (moves := self.legal_moves())
            self.apply(moves[below(choices, len(self.history), len(moves))])
