"""Quarry: roll for coins, and spend them on one stone. The game ends when the last crown is bought."""

from typing import NamedTuple

from balance.kit.game import NONE, PerSeat, Players, Position, Table, strategy, takes

PLAYERS = 2
MOST_MOVES = 400
HANDICAP = "head_start"


class Card:
    cost: int
    points: int
    is_crown: int


class Settings:
    die: int = 8
    crowns: int = 4
    last_round: int = 1000
    head_start: PerSeat = 0
    cards: Table[Card]


class Game(Position):
    points: Players[int]
    crowns: Players[int]
    coins: int


class Move(NamedTuple):
    card: Card = NONE


def set_up(game, pack):
    game.coins = game.roll(pack.die)


def list_moves(game, pack):
    yield Move(NONE)
    for card in range(len(pack.cards)):
        if pack.cards[card].cost <= game.coins:
            yield Move(card)


def make_move(game, pack, move):
    if move.card != NONE:
        game.points[game.seat] += pack.cards[move.card].points
        game.crowns[game.seat] += pack.cards[move.card].is_crown
    game.coins = game.roll(pack.die)
    game.next_seat()


def is_over(game, pack):
    return sum(game.crowns) >= pack.crowns or game.round_number > pack.last_round


def score(game, pack, seat):
    return game.points[seat] + pack.head_start[seat]


def tie_break(game, pack, seat):
    return game.crowns[seat]


@takes(Card)
def stone_bought(game, pack, move):
    return move.card


@strategy
def balanced(game, pack, move):
    if move.card == NONE:
        return -1
    return pack.cards[move.card].points + 100 * pack.cards[move.card].is_crown
