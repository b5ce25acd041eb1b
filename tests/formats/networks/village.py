"""Village: roll for coins, and build from your hand or the market. The stored networks play this."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import NONE, Deck, Hand, Pile, Players, Position, Seat, Table, strategy

PLAYERS = 2, 3


class Card:
    cost: int
    points: int


class Settings:
    rounds: int = 6
    cards: Table[Card]


class Player:
    coins: int
    hand: Hand[Card]
    built: Pile[Card]


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    market: Pile[Card]
    last_buyer: Seat


class Action(IntEnum):
    ROLL = 0
    BUILD = 1
    BUY = 2


class Move(NamedTuple):
    action: Action
    card: Card = NONE


def set_up(game, pack):
    game.deck.fill(pack.cards)
    game.deck.deal(game.market, 2)
    for player in game.players:
        player.coins = 3
        game.deck.deal(player.hand, 2)


def list_moves(game, pack):
    player = game.players[game.seat]
    yield Move(Action.ROLL)
    for card in player.hand:
        if pack.cards[card].cost <= player.coins:
            yield Move(Action.BUILD, card)
    for card in game.market:
        if pack.cards[card].cost <= player.coins:
            yield Move(Action.BUY, card)


def make_move(game, pack, move):
    player = game.players[game.seat]
    if move.action == Action.ROLL:
        player.coins += game.roll(6)
    elif move.action == Action.BUY:
        game.market.remove(move.card)
        game.last_buyer = game.seat
    else:
        player.hand.remove(move.card)
        game.deck.deal(player.hand)
    if move.card != NONE:
        player.coins -= pack.cards[move.card].cost
        player.built.add(move.card)
    game.next_seat()


def is_over(game, pack):
    return game.round_number > pack.rounds


def score(game, pack, seat):
    return sum(pack.cards[card].points for card in game.players[seat].built) + (game.last_buyer == seat)


@strategy
def balanced(game, pack, move):
    """Builds whatever scores most."""
    return 0 if move.card == NONE else pack.cards[move.card].points
