"""`balanced`: weighs the race to the last roof against who would win if the next builder failed."""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import SeatContext
from balance_sim.core.records import Array
from balance_sim.rhino_hero.rules.game import FIRST_DOUBLE, next_builder, seat_after, symbols_in
from balance_sim.rhino_hero.rules.state import KINDS, MAX_ROOFS, Components, Game, Symbol, symbol_of, walls_of
from balance_strategies.core.choosing import best_with_slips
from balance_strategies.core.weights import SharedWeights, weight

_SURE_WIN = 10.0  # This is above any other score.
_EVEN = 0.5
_ACTIONS_PER_TURN = 2  # A turn places the walls and a roof.


class Weights(SharedWeights):
    """The weights of `balanced`. A win is a whole game won."""

    race: float = weight("wins", "Worth of being surely the first out of roofs, against surely not", 0, 3)
    race_doubt: float = weight(
        "rounds",
        "The lead at which the race to run out of roofs is three parts won, with one roof to lay",
        0.05,
        3,
    )
    doubt_growth: float = weight(
        "rounds a roof", "Added to race_doubt for each further turn that the hand will take", 0, 2
    )
    pass_danger: float = weight("wins a win", "Trust in what a collapse on the next turn would bring", 0, 4)
    own_danger: float = weight(
        "wins", "Fear of toppling the tower oneself, when a skip gives the turn back", 0, 3
    )
    keep_symbol: float = weight(
        "factor", "Multiplies what the symbols in hand add to the chance of winning a tie-break", 0, 2
    )
    one_wall: float = weight(
        "wins", "Liking for a one-wall roof while ahead, and dislike while behind", -0.3, 0.3
    )
    save_double: float = weight("wins", "Worth of saving a double for the last two roofs, while ahead", 0, 1)
    shed_double: float = weight(
        "wins", "Worth of shedding two roofs at once, beyond the gain in the race to run out", 0, 1
    )
    hold_rhino: float = weight(
        "wins a roof", "Worth of keeping a rhino, for each turn still to come", -0.1, 0.2
    )
    hold_reverse: float = weight(
        "wins a roof", "Worth of keeping a reverse, for each turn still to come", -0.1, 0.2
    )
    hold_skip: float = weight(
        "wins a roof", "Worth of keeping a skip, for each turn still to come", -0.1, 0.2
    )
    hold_draw: float = weight(
        "wins a roof", "Worth of keeping a draw, for each turn still to come", -0.1, 0.2
    )


class AgentState:
    context: SeatContext
    weights: Weights
    scores: Annotated[Array[float], KINDS]


def choose(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: object) -> int:
    score_moves(game, pack, moves, agent)
    return best_with_slips(moves.count, agent)


@kernel
def score_moves(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Fill `agent.scores` with each legal move's worth in wins."""
    last_symbol, worth, stake = -1, 0.0, 0.0
    for index in range(moves.count):
        roof = moves.codes[index]
        if symbol_of(roof) != last_symbol:
            last_symbol = symbol_of(roof)
            worth, stake = _symbol_worth(game, pack, agent.weights, last_symbol)
        agent.scores[index] = worth + (walls_of(roof) == 1) * agent.weights.one_wall * (stake - _EVEN)


@kernel
def _symbol_worth(game: Game, pack: Components, weights: Weights, symbol: int) -> tuple[float, float]:
    """The worth of laying this symbol, and the share of the win if the next builder then fails."""
    doubles = game.hand.roofs[FIRST_DOUBLE] + game.hand.roofs[FIRST_DOUBLE + 1]
    left, worth = game.hand_sizes[game.seat] - 1, 0.0
    if symbol == Symbol.DOUBLE:
        doubles -= 1
        if left == 1 and doubles == 0:
            return _SURE_WIN, 1.0
        left -= left > doubles
        worth = weights.shed_double
    turns = left - min(doubles, left // 2)
    following, lead, fewest = _look_round(game, pack, symbol, turns)
    # A seat that has the fewest roofs even without laying its double loses nothing by saving it for the last
    # two.
    if symbol == Symbol.DOUBLE and doubles == 0 and left + 1 < fewest:
        worth = -weights.save_double
    doubt = (weights.race_doubt + weights.doubt_growth * max(0, turns - 1)) * pack.players
    prospects = _EVEN + _EVEN * lead / (abs(lead) + doubt)
    stake = _stake(game, weights, symbol, left, fewest)
    danger = game.strain * (_ACTIONS_PER_TURN + (symbol == Symbol.RHINO) * pack.rhino_strain)
    danger /= 1 + danger
    if following == game.seat:
        worth -= weights.own_danger * danger
    else:
        worth += weights.pass_danger * danger * (stake - prospects * _EVEN)
    return worth + weights.race * prospects - _holding_worth(weights, symbol) * turns, stake


@kernel
def _look_round(game: Game, pack: Components, symbol: int, turns: int) -> tuple[int, int, int]:
    """The next builder; by how many turns this seat would be out first; and the others' smallest hand."""
    following, direction = next_builder(game.builder, game.direction, pack.players, symbol)
    own_finish, rival_finish, fewest = 0, MAX_ROOFS * pack.players, MAX_ROOFS
    seat = following
    for wait in range(pack.players):
        roofs = game.hand_sizes[seat]
        if wait == 0 and symbol == Symbol.DRAW:
            roofs += min(pack.draw_roofs, game.pile)
        if seat == game.seat:
            own_finish = (turns + (roofs - game.hand_sizes[seat])) * pack.players + wait
        else:
            rival_finish = min(rival_finish, roofs * pack.players + wait)
            fewest = min(fewest, roofs) if wait > 0 else fewest
        seat = seat_after(seat, direction, pack.players)
    return following, rival_finish - own_finish, fewest


@kernel
def _stake(game: Game, weights: Weights, symbol: int, left: int, fewest: int) -> float:
    if left != fewest:
        return 1.0 if left < fewest else 0.0
    symbols = symbols_in(game.hand, game.hand_sizes[game.seat]) - (symbol != Symbol.NONE)
    return _EVEN + weights.keep_symbol * (min(symbols, left) / max(1, left) - _EVEN)


@kernel
def _holding_worth(weights: Weights, symbol: int) -> float:
    if symbol == Symbol.RHINO:
        return weights.hold_rhino
    if symbol == Symbol.REVERSE:
        return weights.hold_reverse
    if symbol == Symbol.SKIP:
        return weights.hold_skip
    return weights.hold_draw if symbol == Symbol.DRAW else 0.0
