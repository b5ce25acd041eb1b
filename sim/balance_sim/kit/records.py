"""The engine's records, which are the same for every game of a user's."""

from typing import Annotated

from balance_sim.core.chance import Stream
from balance_sim.core.play import MAX_PARTS, MAX_SEATS, Outcome
from balance_sim.core.records import Array, Byte, Single, Small, reader_of
from balance_sim.core.stepping import Records
from balance_sim.kit.knowledge import MAX_HIDDEN, MAX_MEMBERS, Desk, Hidden, Memory
from balance_sim.kit.public.position import Position

MAX_POSITION_BYTES = 1 << 18
MAX_PACK_BYTES = 1 << 22
MAX_FIGURES = 96
MAX_DEALS, MAX_DEALABLE = 32, 4096  # The first counts a `Dealt` field once for each seat.


class GameState(Position):
    """Room for the game's own `Game`, which begins with the same fields."""

    rest: Annotated[Array[Byte], MAX_POSITION_BYTES]


class Game(GameState):
    """The true position. A strategy's own code is given only copies of `seen`."""

    seen: GameState  # In this copy the unseen cards are dealt again, and the random streams are new.
    trial: GameState
    memory: Memory
    desk: Desk
    dealt: Annotated[Array[Small], MAX_DEALS]  # Each deal drew this place of `Components.dealable`.
    cut_off: int  # Unless this is 0, a game ends after so many moves. Training and searches set it.
    is_cut_off: bool
    # If a trace wants them, a network leaves each seat's chance of winning here whenever it chooses.
    wants_chances: bool
    has_chances: bool
    chances: Annotated[Array[Single], MAX_SEATS]


class State:
    game: Game


class Chance:
    stream: Stream


class Deal:
    """The offset of a `Dealt` field, and the part of `Components.dealable` that it draws from."""

    offset: int
    first_copy: int
    copies: int


class Components:
    own: Annotated[Array[Byte], MAX_PACK_BYTES]  # These bytes hold the game's own pack.
    players: int
    rules: int  # This is the address of the game's functions.
    is_compiled: bool
    most_moves: int
    position_bytes: int
    start: GameState  # This is the position before `set_up` has run.
    stack: (
        int  # If the game asks questions, its `Stack` lies this many bytes into the position. Else it is 0.
    )
    remembers: bool  # The rules keep a journal of each move.
    followers: int  # This many seats follow it, which is all of them unless only the journal is wanted.
    sides_see: bool  # Some hand or secret is seen by its owner's side.
    possibility: int  # This rule says whether an imagined position is possible. It may be NONE.
    # The rules that may change the position, and those that may read what is hidden, each have a bit here.
    changing: int
    peeking: int
    pile_count: int  # The first of `hidden` hold cards, and the rest hold numbers.
    hidden_count: int
    hidden: Annotated[Array[Hidden], MAX_HIDDEN]
    members: Annotated[Array[int], MAX_MEMBERS]
    has_tie_break: bool
    has_score: bool
    lowest_wins: bool
    is_cooperative: bool
    has_progress: bool
    has_sides: bool
    names_winners: bool  # `has_won` says who wins, and not the scores.
    guide: int  # A search uses this rule for its playouts. With NONE, they are random.
    deal_count: int
    deals: Annotated[Array[Deal], MAX_DEALS]
    dealable: Annotated[Array[Small], MAX_DEALABLE]  # Each copy that may be dealt has its row here.
    figure_count: int
    figure_rules: Annotated[Array[int], MAX_FIGURES]
    figure_seats: Annotated[Array[int], MAX_FIGURES]
    part_count: int
    part_rules: Annotated[Array[int], MAX_PARTS]  # These rules give the first parts of a seat's score.


class SeatResult:
    win_share: float


class Result(Outcome):
    """If the lowest score wins, `scores` has the opposite sign, since shared code takes more to be better."""

    sides: Annotated[Array[Small], MAX_SEATS]
    rounds: int
    moves: int
    progress: float  # A co-op has its `progress` here, or failing that its average score.
    is_cut_off: bool
    leads: Annotated[Array[float], MAX_SEATS]  # These are filled only where a game can be cut off.
    seats: Annotated[Array[SeatResult], MAX_SEATS]
    figures: Annotated[Array[Single], MAX_FIGURES]
    dealt: Annotated[Array[Small], MAX_DEALS]  # Each deal gave this row.


class Whole:
    value: int


class Real:
    value: float


class OneByte:
    value: Byte


class Flag:
    value: bool


RECORDS = Records(State, Game, Components, Chance, Result)

byte_at = reader_of(OneByte)
whole_at, real_at, flag_at = reader_of(Whole), reader_of(Real), reader_of(Flag)
