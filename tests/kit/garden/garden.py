"""Each turn a seat plants one of the cards that it is dealt. As the table stands, only Weed differs."""

from typing import NamedTuple

from balance.kit.game import NONE, Deck, Pile, Players, Position, Table, strategy, takes

PLAYERS = 1, 3


class Card:
    points: int
    growth: int  # It scores this much more for each copy that the seat has already.
    partner: "Card" = NONE
    bonus: int = 0  # A seat that has both the card and its partner scores this once.


class Settings:
    rounds: int = 4
    offer: int = 4
    weather: int = 6  # Each turn also scores a die with this many faces.
    cards: Table[Card]


class Player:
    bed: Pile[Card]
    points: int


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    offer: Pile[Card]


class Move(NamedTuple):
    card: Card


def set_up(game, pack):
    game.deck.fill(pack.cards)
    game.deck.deal(game.offer, pack.offer)


def list_moves(game, pack):
    for card in set(game.offer):
        yield Move(card)


def gain(game, pack, card):
    bed, row = game.players[game.seat].bed, pack.cards[card]
    points = row.points + row.growth * bed.count(card)
    if card not in bed:
        for held in set(bed):
            points += row.bonus * (row.partner == held)
            points += pack.cards[held].bonus * (pack.cards[held].partner == card)
    return points


def make_move(game, pack, move):
    player = game.players[game.seat]
    player.points += gain(game, pack, move.card) + game.roll(pack.weather)
    player.bed.add(move.card)
    game.offer.remove(move.card)
    while len(game.offer):
        game.deck.discard(game.offer.pop())
    game.deck.deal(game.offer, pack.offer)
    game.next_seat()


def is_over(game, pack):
    return game.round_number > pack.rounds


def score(game, pack, seat):
    return game.players[seat].points


@takes(Card)
def planted(game, pack, move):
    return move.card


@strategy
def greedy(game, pack, move):
    return gain(game, pack, move.card)
