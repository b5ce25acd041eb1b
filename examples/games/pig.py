"""Pig: roll for as long as you dare. A 1 loses the turn's points, and holding banks them."""

from enum import IntEnum

from balance.kit.game import PerSeat, Players, Position, strategy

PLAYERS = 2
HANDICAP = "start_points"


class Settings:
    goal: int = 100
    start_points: PerSeat = 0


class Game(Position):
    points: Players[int]
    turn_total: int


class Move(IntEnum):
    ROLL = 0
    HOLD = 1


def set_up(game, pack):
    for seat in range(pack.players):
        game.points[seat] = pack.start_points[seat]


def list_moves(game, pack):
    if game.points[game.seat] + game.turn_total < pack.goal:
        yield Move.ROLL
    yield Move.HOLD


def make_move(game, pack, move):
    if move == Move.HOLD:
        game.points[game.seat] += game.turn_total
    elif (face := game.roll(6)) > 1:
        game.turn_total += face
        return
    game.turn_total = 0
    game.next_seat()


def is_over(game, pack):
    return max(game.points) >= pack.goal


def score(game, pack, seat):
    return game.points[seat]


@strategy
def hold_at_20(game, pack, move):
    """Rolls until the turn has 20 points, or enough to win."""
    return move == (Move.HOLD if game.turn_total >= 20 else Move.ROLL)
