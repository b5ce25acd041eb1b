"""The verbs of Rhino Hero: the deal, and the steps of a turn."""

from balance_sim.chance import Stream, below, branch, shuffle
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.records import clear_record, copy_record
from balance_sim.rhino_hero.rules import tower
from balance_sim.rhino_hero.rules.state import (
    Action,
    Chance,
    Components,
    Ending,
    Game,
    State,
    roof_kind,
    symbol_of,
    walls_of,
)
from balance_sim.rhino_hero.rules.vocabulary import KINDS, Symbol

DECK, SHAKY_HAND, LOT = 0, 1, 2  # the sources of chance
FIRST_DOUBLE = roof_kind(Symbol.DOUBLE.value, 1)  # the doubles are the last kinds


@kernel
def new_game(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    deal(state, pack, chance, stream)
    play_on(state, pack, chance)


@kernel
def deal(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    game = state.game
    clear_record(game)
    clear_record(state.hands)
    game.round_number = game.direction = 1
    game.ending = Ending.NOT_YET
    game.top, game.walls_left, game.pile = pack.foundation, pack.walls, pack.roof_count
    shuffle(chance.order, pack.roof_count, branch(stream, DECK, 0))
    tower.draw_endurance(pack, chance, branch(stream, SHAKY_HAND, 0))
    if pack.start_by_lot:
        game.seat = game.builder = below(branch(stream, LOT, 0), 0, pack.players)
    # From seat 1 whoever starts, so that a lot changes no hand.
    # One to each seat in turn, so that a larger hand on the same seed holds the smaller one.
    dealing = True
    while dealing:
        dealing = False
        for seat in range(pack.players):
            if game.hand_sizes[seat] < pack.hands[seat]:
                _draw(state, pack, chance, seat)
                dealing = True


@kernel
def _draw(state: State, pack: Components, chance: Chance, seat: int) -> None:
    game = state.game
    game.pile -= 1
    state.hands[seat].roofs[pack.roofs[chance.order[game.pile]]] += 1
    game.hand_sizes[seat] += 1


@kernel
def is_over(game: Game) -> bool:
    return game.ending != Ending.NOT_YET


@kernel
def legal_moves(game: Game, pack: Components, moves: Moves) -> None:
    count = 0
    for roof in range(KINDS if game.action == Action.ROOF else FIRST_DOUBLE):
        moves.codes[count] = roof
        count += game.hand.roofs[roof] > 0
    moves.count = count


@kernel
def apply(state: State, pack: Components, chance: Chance, move: int) -> None:
    lay_roof(state, pack, chance, move)
    play_on(state, pack, chance)


@kernel
def piece_of(game: Game, pack: Components, roof: int) -> int:
    return pack.pieces[roof]


@kernel
def on_show(roof: int) -> bool:
    return True


@kernel
def must_choose(game: Game) -> bool:
    return game.action == Action.ROOF or game.action == Action.SECOND_ROOF


@kernel
def play_on(state: State, pack: Components, chance: Chance) -> None:
    """Play up to the next roof, or the end."""
    game = state.game
    while not is_over(game) and not must_choose(game):
        step(state, pack, chance)
    copy_record(game.hand, state.hands[game.seat])


@kernel
def step(state: State, pack: Components, chance: Chance) -> None:
    """One step of a turn that needs no choice."""
    game = state.game
    if game.action == Action.DRAW:
        _begin_turn(state, pack, chance)
    elif game.action == Action.RHINO:
        game.under_rhino = game.round_number - 1
        _attempt(game, chance, tower.strain(game, pack, True), Action.WALLS)
    elif game.action == Action.WALLS:
        game.walls_left -= walls_of(game.top)
        game.one_wall_storeys += walls_of(game.top) == 1
        game.strain = tower.strain(game, pack, False)
        _attempt(game, chance, game.strain, Action.ROOF)
    else:
        _end_turn(game, pack)


@kernel
def _begin_turn(state: State, pack: Components, chance: Chance) -> None:
    game = state.game
    if symbol_of(game.top) == Symbol.DRAW:
        for _ in range(min(pack.draw_roofs, game.pile)):
            _draw(state, pack, chance, game.builder)
    turn = state.turns[game.round_number - 1]
    turn.seat, turn.hand, turn.built_on, turn.roofs = game.builder, game.hand_sizes[game.builder], game.top, 0
    game.action = Action.RHINO if symbol_of(game.top) == Symbol.RHINO else Action.WALLS


@kernel
def _attempt(game: Game, chance: Chance, strain: float, then: Action) -> None:
    if tower.falls(chance, strain):
        game.ending = Ending.COLLAPSE
    else:
        game.action = then


@kernel
def lay_roof(state: State, pack: Components, chance: Chance, roof: int) -> None:
    game = state.game
    state.hands[game.seat].roofs[roof] -= 1
    game.hand_sizes[game.seat] -= 1
    game.laid[roof] += 1
    game.top = roof
    state.turns[game.round_number - 1].roofs = 1 if game.action == Action.ROOF else 2
    _attempt(game, chance, game.strain, Action.TURN_ENDS)
    if is_over(game):
        return
    if game.hand_sizes[game.seat] == 0:
        game.ending = Ending.LAST_ROOF
    elif symbol_of(roof) == Symbol.DOUBLE:
        _ask_for_second_roof(state, pack)


@kernel
def _ask_for_second_roof(state: State, pack: Components) -> None:
    """From the builder's hand, or else the left neighbour's. If both hold only doubles, there is none."""
    game = state.game
    for seat in (game.builder, seat_after(game.builder, 1, pack.players)):
        roofs = state.hands[seat].roofs
        if game.hand_sizes[seat] > roofs[FIRST_DOUBLE] + roofs[FIRST_DOUBLE + 1]:
            game.seat, game.action = seat, Action.SECOND_ROOF
            return


@kernel
def seat_after(seat: int, direction: int, players: int) -> int:
    seat += direction
    return 0 if seat == players else players - 1 if seat < 0 else seat


@kernel
def next_builder(builder: int, direction: int, players: int, symbol: int) -> tuple[int, int]:
    """Who builds on a roof with this symbol, and which way play then runs."""
    if symbol == Symbol.REVERSE:
        direction = -direction
    seat = seat_after(builder, direction, players)
    return seat_after(seat, direction, players) if symbol == Symbol.SKIP else seat, direction


@kernel
def _end_turn(game: Game, pack: Components) -> None:
    if game.walls_left < walls_of(game.top):
        game.ending = Ending.WALLS_USED
        return
    game.builder, game.direction = next_builder(
        game.builder, game.direction, pack.players, symbol_of(game.top)
    )
    game.seat = game.builder
    game.round_number += 1
    game.action = Action.DRAW
