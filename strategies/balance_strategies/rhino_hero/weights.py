"""What `balanced` believes. A win is a whole game won."""

from typing import Annotated

from balance_sim.play import SeatContext
from balance_sim.records import Array
from balance_sim.rhino_hero.rules.vocabulary import KINDS
from balance_strategies.weights import SharedWeights, weight


class Weights(SharedWeights):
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
