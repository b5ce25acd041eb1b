"""How the network sees Rhino Hero. Rivals are counted from the seat to move, in the direction of play.

Skill counts for little here, so there is no look-ahead.
"""

from typing import Annotated, Protocol

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.records import Array, Small, clear_record
from balance_sim.rhino_hero.rules.game import (
    FIRST_DOUBLE,
    apply,
    is_over,
    legal_moves,
    next_builder,
    play_on,
    redraw_chance,
    seat_after,
)
from balance_sim.rhino_hero.rules.state import (
    KINDS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    WALL_MARKS,
    Action,
    Chance,
    Components,
    Game,
    State,
    Symbol,
    symbol_of,
    walls_of,
)
from balance_strategies.core.choosing import best_move
from balance_strategies.network.observer import Observer, Rollouts
from balance_strategies.rhino_hero.balanced import AgentState, score_moves

_SYMBOLS = len(Symbol)
_FEW_ROOFS = 4
_INPUT_CAP = 12
# Strains are compared with these, since a logarithm's last bit depends on the processor.
_STRAINS = (0.004, 0.008, 0.016, 0.03, 0.05, 0.08, 0.12, 0.2, 0.35, 0.6, 1.0)
_STRAIN_BUCKETS = len(_STRAINS)


class _Workspace(Protocol):
    state: State
    chance: Chance
    moves: Moves


@kernel
def _roll_out(
    pack: Components, agent: AgentState, layers: object, workspace: _Workspace, stream: Stream
) -> bool:
    """Play a position of a replay to its end with `balanced`, which a game this short allows."""
    state, chance, moves = workspace.state, workspace.chance, workspace.moves
    if is_over(state.game):
        return False
    redraw_chance(state, pack, chance, stream)
    play_on(state, pack, chance)
    while not is_over(state.game):
        legal_moves(state.game, pack, moves)
        score_moves(state.game, pack, moves, agent)
        apply(state, pack, chance, moves.codes[best_move(agent.scores, moves.count, agent.context.rng)])
    return True


ROLLOUTS = Rollouts(lambda value_moves: _roll_out, count=500)


class SeatInputs:
    is_there: Small
    roofs: Small
    # These flag whether the seat holds at most 1 roof, at most 2, and so on.
    few_roofs: Annotated[Array[Small], _FEW_ROOFS]
    has_fewer: Small  # The seat has fewer roofs than the seat to move.
    has_as_many: Small
    clumsiness: Small  # The unit is one half.
    builds_next: Small
    is_builder: Small


class Inputs:
    """The position once a roof is laid, if the tower stands."""

    symbol: Annotated[Array[Small], _SYMBOLS]
    one_wall: Small
    lays_second_roof: Small
    hand: Annotated[Array[Small], _SYMBOLS]
    holds: Annotated[Array[Small], _SYMBOLS]
    one_wall_roofs: Small
    symbols: Small
    unseen: Annotated[Array[Small], _SYMBOLS]
    storey: Small
    strain: Annotated[Array[Small], _STRAIN_BUCKETS]
    walls_left: Small
    walls_run_out: Small
    drawn: Small  # The next builder draws this many roofs.
    seats: Annotated[Array[SeatInputs], MAX_PLAYERS]


class Scratch:
    unused: int  # A roof's effect is worked out without making the move, so no working space is needed.


@kernel
def observe(scratch: Scratch, game: Game, pack: Components, inputs: Inputs) -> int:
    clear_record(inputs)
    inputs.storey = min(2 * _INPUT_CAP, game.round_number)
    for bucket in range(_STRAIN_BUCKETS):
        inputs.strain[bucket] = game.strain > _STRAINS[bucket]
    for roof in range(KINDS):
        unseen = pack.copies[roof] - game.laid[roof] - game.hand.roofs[roof]
        inputs.unseen[symbol_of(roof)] = min(_INPUT_CAP, inputs.unseen[symbol_of(roof)] + unseen)
    return pack.players - MIN_PLAYERS


@kernel
def observe_move(
    scratch: Scratch, game: Game, pack: Components, inputs: Inputs, roof: int
) -> tuple[int, float]:
    symbol = symbol_of(roof)
    inputs.symbol[symbol], inputs.one_wall = 1, walls_of(roof) == 1
    inputs.lays_second_roof = game.action == Action.SECOND_ROOF
    inputs.walls_left = max(0, min(_INPUT_CAP, game.walls_left - walls_of(roof)))
    inputs.walls_run_out = game.walls_left < walls_of(roof) and roof < FIRST_DOUBLE
    inputs.drawn = min(_FEW_ROOFS, pack.draw_roofs, game.pile) if symbol == Symbol.DRAW else 0
    _hand(game, roof, inputs)
    following, direction = next_builder(game.builder, game.direction, pack.players, symbol)
    seat, own = game.seat, game.hand_sizes[game.seat] - 1
    for place in range(pack.players):
        described = inputs.seats[place]
        _seat(own if place == 0 else game.hand_sizes[seat], own, pack.clumsiness[seat], described)
        described.builds_next, described.is_builder = seat == following, seat == game.builder
        seat = seat_after(seat, direction, pack.players)
    return pack.players - MIN_PLAYERS, 1 / pack.players


@kernel
def _hand(game: Game, laid: int, inputs: Inputs) -> None:
    for roof in range(KINDS):
        held, symbol = game.hand.roofs[roof] - (roof == laid), symbol_of(roof)
        inputs.hand[symbol] = min(_INPUT_CAP, inputs.hand[symbol] + held)
        inputs.holds[symbol] = inputs.hand[symbol] > 0
        inputs.one_wall_roofs = min(_INPUT_CAP, inputs.one_wall_roofs + held * (walls_of(roof) == 1))
        inputs.symbols = min(_INPUT_CAP, inputs.symbols + held * (roof >= WALL_MARKS))


@kernel
def _seat(roofs: int, own: int, clumsiness: float, inputs: SeatInputs) -> None:
    inputs.is_there, inputs.roofs = 1, min(2 * _INPUT_CAP, roofs)
    for index in range(_FEW_ROOFS):
        inputs.few_roofs[index] = roofs <= index + 1
    inputs.has_fewer, inputs.has_as_many = roofs < own, roofs == own
    inputs.clumsiness = int(max(-_INPUT_CAP, min(_INPUT_CAP, 2 * clumsiness)))


OBSERVER = Observer(
    inputs=Inputs,
    stages=tuple(f"{players} players" for players in range(MIN_PLAYERS, MAX_PLAYERS + 1)),
    observe=observe,
    observe_move=observe_move,
    unit=0.05,
    rollouts=ROLLOUTS,
)
