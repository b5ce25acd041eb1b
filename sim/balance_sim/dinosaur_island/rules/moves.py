"""The kinds of move, and what their target, option and via mean."""

from enum import IntEnum

from balance_sim.core.kernel import enum_set, is_in, kernel


class Move(IntEnum):
    # Research. The option is the scientist's grade.
    CLAIM_DIE = 0  # target: an index into the game's dice
    COLD_STORAGE = 1
    TAKE_RECIPE = 2  # target: the stack; via: the place beside it
    PASS_SCIENTIST = 3
    COPY_DIE = 4
    DECLINE = 5  # not to copy a die, or not to use a worker as a scientist
    # Market.
    BUY = 6  # target: the deck; option: the row
    BUY_FROM_STACK = 7  # target: the deck; option: the card
    BUY_LEVEL_TWO = 8  # target: which of them
    BUY_DNA = 9  # option: the row
    PASS_MARKET = 10
    FIRE = 11  # target: an index into the player's specialists
    COVER = 12  # target: the lab space
    DISCARD = 13  # target: the deck
    # Workers. The option is the lab space that acts, and via the one that takes the workers.
    REFINE = 14  # target: the advanced DNA
    CREATE = 15  # target: the exhibit
    SECURE = 16
    ENLARGE = 17  # target: the exhibit
    USE_TILE = 18
    STOP = 19
    # Park.
    SERVE_FOOD = 20  # target and option: how many diners pay; see `park.paying_diners`
    # One unit of something owed.
    RAISE_STORAGE = 21  # target: the DNA
    FREE_PADDOCK = 22  # target: the exhibit
    TAKE_BONUS = 23  # target: the Effect
    GAIN_DNA = 24  # target: the DNA
    SPEND_DNA = 25  # target: the DNA
    # Solo.
    SCORE_OBJECTIVE = 26  # target: an index into the game's objectives
    DROP_OBJECTIVE = 27  # the same: set aside at set-up, or discarded later
    STOP_SCORING = 28


_RESEARCH = enum_set(
    (Move.CLAIM_DIE, Move.COLD_STORAGE, Move.TAKE_RECIPE, Move.PASS_SCIENTIST, Move.COPY_DIE, Move.DECLINE)
)
_MARKET_TURNS = enum_set((Move.BUY, Move.BUY_FROM_STACK, Move.BUY_LEVEL_TWO, Move.BUY_DNA, Move.PASS_MARKET))
_MARKET = _MARKET_TURNS | enum_set((Move.FIRE, Move.COVER, Move.DISCARD))
_WORK = enum_set((Move.REFINE, Move.CREATE, Move.SECURE, Move.ENLARGE, Move.USE_TILE))
_SOLO = enum_set((Move.SCORE_OBJECTIVE, Move.DROP_OBJECTIVE, Move.STOP_SCORING))


@kernel
def is_research_move(kind: int) -> bool:
    return is_in(kind, _RESEARCH)


@kernel
def is_market_turn(kind: int) -> bool:
    """Whether a move buys or passes."""
    return is_in(kind, _MARKET_TURNS)


@kernel
def is_market_move(kind: int) -> bool:
    """Whether a move buys, passes, or gives up a card after a purchase."""
    return is_in(kind, _MARKET)


@kernel
def is_work_move(kind: int) -> bool:
    """Whether a move places workers in the lab."""
    return is_in(kind, _WORK)


@kernel
def is_solo_move(kind: int) -> bool:
    return is_in(kind, _SOLO)
