"""Plunder's records and kernels, and its one heuristic."""

from typing import Annotated

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.kernel import kernel
from balance_sim.core.play import MAX_SEATS, Outcome, SeatContext
from balance_sim.core.records import Array, clear_record, copy_record
from balance_strategies.core.choosing import best_with_slips
from balance_strategies.core.weights import SharedWeights, weight
from balance_strategies.search import SharedWorkspace

MAX_CHESTS, ON_SHOW = 8, 2


class Components:
    players: int
    picks: int
    chest_count: int
    worth: Annotated[Array[int], MAX_CHESTS]
    start_gold: Annotated[Array[int], MAX_SEATS]


class Game:
    seat: int
    round_number: int
    turns_left: int
    chests: Annotated[Array[int], ON_SHOW]
    gold: Annotated[Array[int], MAX_SEATS]


class State:
    game: Game


class Chance:
    stream: Stream


class SeatResult:
    win_share: float
    score: int


class Result(Outcome):
    seats: Annotated[Array[SeatResult], MAX_SEATS]


@kernel
def _show_chests(game, pack, chance):
    dice = branch(chance.stream, 0, game.turns_left)
    game.chests[0] = below(dice, 0, pack.chest_count)
    game.chests[1] = (game.chests[0] + 1 + below(dice, 1, pack.chest_count - 1)) % pack.chest_count


@kernel
def new_game(state, pack, chance, stream):
    game, chance.stream = state.game, stream
    clear_record(game)
    copy_record(game.gold, pack.start_gold)
    game.round_number, game.turns_left = 1, pack.players * pack.picks
    _show_chests(game, pack, chance)


@kernel
def legal_moves(game, pack, moves):
    moves.count = ON_SHOW
    for place in range(ON_SHOW):
        moves.codes[place] = game.chests[place]


@kernel
def apply(state, pack, chance, chest):
    game = state.game
    game.gold[game.seat] += pack.worth[chest]
    game.turns_left -= 1
    game.seat = (game.seat + 1) % pack.players
    game.round_number += game.seat == 0
    _show_chests(game, pack, chance)


@kernel
def is_over(game):
    return game.turns_left == 0


@kernel
def result(state, pack, row):
    gold, most, winners = state.game.gold, state.game.gold[0], 0
    for seat in range(pack.players):
        most = max(most, gold[seat])
    for seat in range(pack.players):
        winners += gold[seat] == most
    for seat in range(pack.players):
        row.seats[seat].win_share = row.rewards[seat] = 1 / winners if gold[seat] == most else 0.0
        row.seats[seat].score = row.scores[seat] = gold[seat]


@kernel
def determinize(state, pack, chance, seen, stream):
    copy_record(state.game, seen)
    chance.stream = stream


@kernel
def piece_of(game, pack, chest):
    return chest


class Weights(SharedWeights):
    greed: float = weight("points a gold", "Worth of a chest's gold", -1, 1)
    habit: float = weight("points", "Worth of taking the left chest", 0, 10)


class AgentState:
    context: SeatContext
    weights: Weights
    scores: Annotated[Array[float], ON_SHOW]


class Workspace(SharedWorkspace):
    pass


def choose(game, pack, moves, agent, workspace):
    for place in range(moves.count):
        agent.scores[place] = agent.weights.greed * pack.worth[moves.codes[place]]
    agent.scores[0] += agent.weights.habit
    return best_with_slips(moves.count, agent)
