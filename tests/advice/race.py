"""A race whose settings can make it one-sided, a single round long, or a matter of pure luck."""

from enum import IntEnum

from balance.kit.game import PerSeat, Players, Position, between, strategy

PLAYERS = 1, 5
HANDICAP = "head_start"


class Settings:
    rounds: int = 3
    sprint: int = 3  # What sprinting adds. At 0, no choice matters.
    die: int = 6
    birthright: int = 0  # Seat 1 scores this too, and `fairness` may not change it.
    head_start: PerSeat = 0


class Game(Position):
    steps: Players[int]


class Move(IntEnum):
    WALK = 0
    SPRINT = 1


class Weights:
    haste: float = between(1, 0, 2)
    rest: float = between(0.5, 0, 2)


def list_moves(game, pack):
    yield Move.WALK
    yield Move.SPRINT


def make_move(game, pack, move):
    game.steps[game.seat] += game.roll(pack.die) + (pack.sprint if move == Move.SPRINT else 0)
    game.next_seat()


def is_over(game, pack):
    return game.round_number > pack.rounds


def score(game, pack, seat):
    return game.steps[seat] + pack.head_start[seat] + (pack.birthright if seat == 0 else 0)


@strategy
def balanced(game, pack, move, weights):
    return weights.haste if move == Move.SPRINT else weights.rest


@strategy
def idle(game, pack, move):
    return 1.0 if move == Move.WALK else 0.0


@strategy
def eager(game, pack, move):
    return 1.0 if move == Move.SPRINT else 0.0
