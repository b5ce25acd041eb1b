"""The kinds of move, and what their target, option and via mean."""

from enum import IntEnum

from balance_sim.core.kernel import enum_set, is_in, kernel


class Move(IntEnum):
    """The kinds of move.

    A strategy reads a move's details by name, such as `move.deck`. The comments here say how the engine packs
    them into a move's target, option and via.

    Example:
        for move in moves:
            if move.kind == Move.BUY and move.deck == Deck.ATTRACTIONS:
                move.worth += 2
    """

    # In research, the option is the scientist's grade.
    CLAIM_DIE = 0  # The target is an index into the game's dice.
    COLD_STORAGE = 1
    TAKE_RECIPE = 2  # The target is the stack, and via is the place beside it.
    PASS_SCIENTIST = 3
    COPY_DIE = 4
    DECLINE = 5  # The player does not copy a die, or does not use a worker as a scientist.
    # These moves are made in the market.
    BUY = 6  # The target is the deck, and the option is the row.
    BUY_FROM_STACK = 7  # The target is the deck, and the option is the card.
    BUY_LEVEL_TWO = 8  # The target is an index into the pack's level II tiles.
    BUY_DNA = 9  # The option is the row.
    PASS_MARKET = 10
    FIRE = 11  # The target is an index into the player's specialists.
    COVER = 12  # The target is the lab space.
    DISCARD = 13  # The target is the deck.
    # In the worker phase, the option is the lab space that acts, and via is the one that takes the workers.
    REFINE = 14  # The target is the advanced DNA.
    CREATE = 15  # The target is the exhibit.
    SECURE = 16
    ENLARGE = 17  # The target is the exhibit.
    USE_TILE = 18
    STOP = 19
    # This move is made in the park phase.
    SERVE_FOOD = 20  # The target and the option hold how many diners pay; see `park.paying_diners`.
    # Each of these moves settles one unit of a player's `Owed`.
    RAISE_STORAGE = 21  # The target is the kind of DNA.
    FREE_PADDOCK = 22  # The target is the exhibit.
    TAKE_BONUS = 23  # The target is the `Effect`.
    GAIN_DNA = 24  # The target is the kind of DNA.
    SPEND_DNA = 25  # The target is the kind of DNA.
    # These moves are made in a solo game. Their target is an index into the game's objectives.
    SCORE_OBJECTIVE = 26
    DROP_OBJECTIVE = 27  # The objective is set aside at set-up, or discarded later.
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
