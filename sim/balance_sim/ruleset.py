"""What the rest of the product needs from one game's rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.errors import InputError
from balance_sim.core.passages import Narrator
from balance_sim.core.play import Verbs
from balance_sim.core.stepping import Records, Stepper
from balance_sim.packs.model import Pack, PackSchema
from balance_sim.packs.redrawing import Ranges


@dataclass(frozen=True)
class Setup:
    """A game before the deal: who plays, with what, and the game's own options."""

    players: int
    pack: Pack
    options: Mapping[str, Any]

    def __hash__(self) -> int:
        return hash((self.players, self.pack.fingerprint()))


@dataclass(frozen=True)
class Labels:
    """A column of names held as indexes. With `lengths`, each is a list: the start of a row of `codes`."""

    codes: NDArray[Any]
    names: Sequence[str]
    lengths: NDArray[Any] | None = None


Columns = dict[str, NDArray[Any] | Labels]


def seat_columns(numbers: NDArray[Any], seats: NDArray[Any]) -> Columns:
    """A row for each seat of each game, from a game-by-seat array of records."""
    players = seats.shape[1]
    return {
        "game": np.repeat(numbers, players),
        "seat": np.tile(np.arange(1, players + 1), len(numbers)),
        **{name: seats[name].ravel() for name in seats.dtype.names or ()},
    }


@dataclass(frozen=True)
class MoveKinds:
    """The kinds of move that a game has. That of a move is `move >> shift & mask`."""

    shift: int
    mask: int
    names: Mapping[int, str]


@dataclass(frozen=True)
class Fault:
    """A game in which the rules failed."""

    setup: Setup
    seed: int
    game: int
    state: Any  # in which it is played
    play_again: Callable[[Any], object]  # with another pack record


@dataclass(frozen=True, eq=False)
class Ruleset:
    name: str
    title: str
    version: int  # raised whenever the same seed and moves would tell a different game
    players: range
    schema: PackSchema
    records: Records
    verbs: Verbs
    sources: Path  # the folder of its kernels
    pack_record: Callable[[Setup], Any]
    tables: tuple[str, ...]  # of rows, that a run keeps unless a study asks for others
    # From results, the first game's number and the tables wanted. It may return more.
    rows: Callable[[Setup, NDArray[Any], int, Collection[str]], dict[str, Columns]]
    narrator: Callable[[Setup, bool], Narrator]  # The flag says whether each step is to have a view.
    # This words some legal moves, as they read in the position before they are made.
    move_texts: Callable[[Setup, Stepper, Sequence[int]], list[str]]
    # This gives all that one seat can see, as plain data in which seats count from 1.
    observation: Callable[[Setup, Stepper, int], dict[str, Any]]
    resolve: Callable[[Setup], Setup] = lambda setup: setup  # validates the options, and gives them one form
    # For each column of the rows that holds names, all that it could hold.
    labels: Callable[[Setup], Mapping[str, Sequence[str]]] = lambda _: {}
    # Phrases by topic, the most telling first.
    describe: Callable[[Setup], dict[str, str]] = lambda setup: {"players": f"{setup.players} players"}
    explain: Callable[[Any], str] = lambda _: ""  # what a piece does, in a few words
    # Those that can be taken, as the verb `piece_of` numbers them: the table, and a row.
    pieces: Callable[[Pack], Sequence[tuple[str, Any]]] | None = None
    # For each id that the rules cannot tell from one of those pieces: that piece's id.
    tried_as: Callable[[Pack], Mapping[str, str]] = lambda _: {}
    move_kinds: MoveKinds | None = None
    ranges: Ranges = field(default_factory=dict)
    # `seen_move(setup, before, after, seat)` gives the last move's text as that seat saw it, from the game on
    # either side of the move.
    seen_move: Callable[[Setup, Stepper, Stepper, int], str] | None = None
    diagnose: Callable[[Fault], InputError] | None = None  # for rules that may raise a `RuleError`

    def pieces_in(self, pack: Pack) -> Sequence[tuple[str, Any]]:
        return self.pieces(pack) if self.pieces else ()
