"""The verbs of Rhino Hero: the deal, the steps of a turn, the collapse, who wins, and determinization.

No rulebook can say when the tower falls, so that is a model. An action with a given strain fails with chance
1 - exp(-strain). That is the same as giving the tower one exponential endurance and taking each strain from
it, which needs one random number per game and pairs scenarios closely.
"""

import math

from balance_sim.core.chance import Stream, below, branch, fraction, shuffle
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Standing
from balance_sim.core.records import clear_record, copy_record
from balance_sim.rhino_hero.rules.state import (
    KINDS,
    MAX_ROOFS,
    WALL_MARKS,
    Action,
    Chance,
    Components,
    Ending,
    Game,
    Hand,
    Result,
    State,
    Symbol,
    roof_kind,
    symbol_of,
    walls_of,
)

_TOPPLER = -MAX_ROOFS * (MAX_ROOFS + 1) - 1  # The seat that topples the tower ranks below any other.

REFERENCE_STOREY = 10
_SURE_TO_FALL = 50.0  # The logarithm of strain is capped here, so that an absurd model cannot overflow.

DECK, SHAKY_HAND, LOT = 0, 1, 2  # These are the sources of chance.
FIRST_DOUBLE = roof_kind(Symbol.DOUBLE.value, 1)  # The doubles are the last kinds.


@kernel
def symbols_in(hand: Hand, size: int) -> int:
    """The number of roofs in a hand that have a symbol, including the rhino.

    The plain roofs are the first kinds.
    """
    for plain in range(WALL_MARKS):
        size -= hand.roofs[plain]
    return size


@kernel
def _standing(state: State, seat: int) -> int:
    """A seat's rank: fewest roofs first, then most symbols. When the walls run out, everyone is level."""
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


@kernel
def roofs_held(state: State, pack: Components, standing: Standing) -> None:
    for seat in range(pack.players):
        standing.scores[seat] = -state.game.hand_sizes[seat]


@kernel
def strain(game: Game, pack: Components, moving_rhino: bool) -> float:
    model, storey = pack.collapse, game.round_number
    logarithm = (
        model.level
        + pack.height_terms[storey]
        + model.one_wall * game.one_wall_storeys
        + model.rhino_move * moving_rhino
        + model.rhino_height * game.under_rhino / storey
        + model.clumsy * pack.clumsiness[game.builder]
    )
    return math.exp(min(logarithm, _SURE_TO_FALL))


@kernel
def draw_endurance(pack: Components, chance: Chance, stream: Stream) -> None:
    chance.endurance = -math.log(1 - fraction(stream, 0)) if pack.towers_fall else math.inf


@kernel
def falls(chance: Chance, load: float) -> bool:
    chance.endurance -= load
    return chance.endurance < 0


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
    draw_endurance(pack, chance, branch(stream, SHAKY_HAND, 0))
    if pack.start_by_lot:
        game.seat = game.builder = below(branch(stream, LOT, 0), 0, pack.players)
    # The deal begins at seat 1 whoever starts, so that drawing lots changes no hand. Each seat gets one roof
    # in turn, so that a larger hand on the same seed holds the smaller one.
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
        _attempt(game, chance, strain(game, pack, True), Action.WALLS)
    elif game.action == Action.WALLS:
        game.walls_left -= walls_of(game.top)
        game.one_wall_storeys += walls_of(game.top) == 1
        game.strain = strain(game, pack, False)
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
    if falls(chance, strain):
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
    """Ask the builder for a second roof, or else the left neighbour.

    If both hold only doubles, none is laid.
    """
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


@kernel
def determinize(state: State, pack: Components, chance: Chance, seen: Game, stream: Stream) -> None:
    """Draw a whole game at random to fit what one seat can see.

    The unseen roofs are dealt afresh, and so is the endurance: what the tower has borne says nothing of what
    it will bear.
    """
    copy_record(state.game, seen)
    clear_record(state.hands)
    copy_record(state.hands[seen.seat], seen.hand)
    draw_endurance(pack, chance, branch(stream, SHAKY_HAND, 0))
    unseen = _shuffle_unseen(pack, chance, seen, branch(stream, DECK, 0))
    # A builder who asks for a roof has shown that they hold only doubles, so the builder's hand is dealt
    # first.
    for place in range(pack.players):
        seat = (seen.builder + place) % pack.players
        for _ in range(0 if seat == seen.seat else seen.hand_sizes[seat]):
            unseen -= 1
            if seat == seen.builder:
                _bring_up_a_double(pack, chance, unseen)
            state.hands[seat].roofs[pack.roofs[chance.order[unseen]]] += 1


@kernel
def redraw_chance(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    """Keep every hand, as a spectator sees them, and draw the pile and the tower's endurance afresh."""
    game = state.game
    clear_record(game.hand)
    for seat in range(pack.players):
        for kind in range(KINDS):
            game.hand.roofs[kind] += state.hands[seat].roofs[kind]
    _shuffle_unseen(pack, chance, game, branch(stream, DECK, 0))
    copy_record(game.hand, state.hands[game.seat])
    draw_endurance(pack, chance, branch(stream, SHAKY_HAND, 0))


@kernel
def _shuffle_unseen(pack: Components, chance: Chance, seen: Game, stream: Stream) -> int:
    unseen = first = 0  # The pack's roofs are sorted by kind.
    for kind in range(KINDS):
        for card in range(first, first + pack.copies[kind] - seen.laid[kind] - seen.hand.roofs[kind]):
            place = below(stream, unseen, unseen + 1)
            chance.order[unseen] = chance.order[place]
            chance.order[place] = card
            unseen += 1
        first += pack.copies[kind]
    return unseen


@kernel
def _bring_up_a_double(pack: Components, chance: Chance, top: int) -> None:
    place = top
    while pack.roofs[chance.order[place]] < FIRST_DOUBLE:
        place -= 1
    chance.order[top], chance.order[place] = chance.order[place], chance.order[top]
