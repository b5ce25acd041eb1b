"""Who wins, in each of the three endings."""

from balance_sim.kernel import kernel
from balance_sim.records import copy_record
from balance_sim.rhino_hero.rules.limits import MAX_ROOFS
from balance_sim.rhino_hero.rules.state import Components, Ending, Hand, Result, State
from balance_sim.rhino_hero.rules.vocabulary import WALL_MARKS

_TOPPLER = -MAX_ROOFS * (MAX_ROOFS + 1) - 1  # below any other standing


@kernel
def symbols_in(hand: Hand, size: int) -> int:
    """Roofs with a symbol; the rhino counts. The plain roofs are the first kinds."""
    for plain in range(WALL_MARKS):
        size -= hand.roofs[plain]
    return size


@kernel
def _standing(state: State, seat: int) -> int:
    """Fewest roofs first, then most symbols. When the walls run out, everyone is level."""
    game, roofs = state.game, state.game.hand_sizes[seat]
    if game.ending == Ending.WALLS_USED:
        return 0
    if game.ending == Ending.COLLAPSE and seat == game.builder:
        return _TOPPLER
    return symbols_in(state.hands[seat], roofs) - roofs * (MAX_ROOFS + 1)


@kernel
def win_share(state: State, pack: Components, seat: int) -> float:
    own, level = _standing(state, seat), 0
    for other in range(pack.players):
        standing = _standing(state, other)
        if standing > own:
            return 0.0
        level += standing == own
    return 1 / level


@kernel
def result(state: State, pack: Components, row: Result) -> None:
    game = state.game
    fell = game.ending == Ending.COLLAPSE
    row.turn_count, row.storeys = game.round_number, game.round_number - fell
    row.ending, row.last_action, row.builder = game.ending, game.action, game.builder
    row.one_wall_storeys = game.one_wall_storeys
    for seat in range(pack.players):
        own = row.seats[seat]
        own.win_share = row.rewards[seat] = win_share(state, pack, seat)
        own.roofs_left = game.hand_sizes[seat]
        own.symbols_left = symbols_in(state.hands[seat], game.hand_sizes[seat])
        row.scores[seat] = -game.hand_sizes[seat]
        own.toppled = fell and seat == game.builder
    for turn in range(game.round_number):
        copy_record(row.turns[turn], state.turns[turn])
