"""Build cards from your hand, for income or for points. The most points after the last round win."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import NONE, Deck, Hand, PerSeat, Pile, Players, Position, Table, example, figure, takes

PLAYERS = 2, 5
HANDICAP = "start_coins"  # what 'balance fairness' may change


class Card:  # the columns of cards.csv
    cost: int
    income: int
    points: int


class Settings:
    rounds: int = 9
    hand_size: int = 3
    wage: int = 2  # coins for a turn of work
    coins_a_point: int = 3  # at the end
    start_coins: PerSeat = 4
    cards: Table[Card]


class Player:
    coins: int
    hand: Hand[Card]
    built: Pile[Card]


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]


class Action(IntEnum):
    WORK = 0
    BUILD = 1


class Move(NamedTuple):
    action: Action
    card: Card = NONE  # a card is its index in pack.cards, which holds its columns


def set_up(game, pack):  # `pack` holds the Settings, and `game` is the Game
    game.deck.fill(pack.cards)
    for seat, player in enumerate(game.players):
        player.coins = pack.start_coins[seat]
        game.deck.deal(player.hand, pack.hand_size)


def list_moves(game, pack):
    player = game.players[game.seat]
    yield Move(Action.WORK)
    for card in player.hand:
        if pack.cards[card].cost <= player.coins:
            yield Move(Action.BUILD, card)


def make_move(game, pack, move):
    player = game.players[game.seat]
    if move.action == Action.WORK:
        player.coins += pack.wage
    else:
        player.hand.remove(move.card)
        game.deck.deal(player.hand)
    if move.card != NONE:  # apart from the above, so that any action that you add can build a card
        player.coins -= pack.cards[move.card].cost
        player.built.add(move.card)
    player.coins += income(game, pack, game.seat)
    game.next_seat()


def is_over(game, pack):
    return game.round_number > pack.rounds


def score(game, pack, seat):  # every `coins_a_point` coins left over are worth one point
    player = game.players[seat]
    return sum(pack.cards[card].points for card in player.built) + player.coins // pack.coins_a_point


# @takes says which card a move takes, so that 'balance components' can measure what each card is worth.
@takes(Card)
def card_built(game, pack, move):
    return move.card


# @figure adds a number of each finished game to the reports. The docstring is its label.
@figure
def income(game, pack, seat):
    """Income a turn"""
    return sum(pack.cards[card].income for card in game.players[seat].built)


@example  # 'balance game check' runs this. Seats count from 0 here.
def a_stall_pays_at_once(game, pack, test):
    """Four coins cannot build an Inn. A Stall costs two, and earns one on the same turn."""
    test.put(game.players[0].hand, "stall", "inn")
    assert not test.can_play("build inn")
    test.play("build stall")
    assert game.players[0].coins == 4 - 2 + 1
