"""Kuhn poker: three cards, one each, and one bet. It is the smallest game in which a bluff pays."""

from enum import IntEnum

from balance.kit.game import Deck, Hand, Players, Position, Table, example

PLAYERS = 2


class Card:
    rank: int


class Settings:
    ante: int = 1
    bet: int = 1
    cards: Table[Card]


class Player:
    hand: Hand[Card, 1]
    chips: int  # won, less those put in


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    pot: int


class Move(IntEnum):
    CHECK = 0
    BET = 1
    FOLD = 2
    CALL = 3


def set_up(game, pack):
    game.deck.fill(pack.cards)
    for seat, player in enumerate(game.players):
        game.deck.deal(player.hand)
        put_in(game, seat, pack.ante)


def play_game(game, pack):
    for seat in range(2):
        if game.ask(seat, [Move.CHECK, Move.BET]) == Move.BET:
            put_in(game, seat, pack.bet)
            if game.ask(1 - seat, [Move.FOLD, Move.CALL]) == Move.FOLD:
                take_pot(game, seat)
                return
            put_in(game, 1 - seat, pack.bet)
            break
    first, second = game.players[0].hand[0], game.players[1].hand[0]
    game.say(f"{first} meets {second}")
    take_pot(game, 0 if pack.cards[first].rank > pack.cards[second].rank else 1)


def put_in(game, seat, chips):
    game.players[seat].chips -= chips
    game.pot += chips


def take_pot(game, seat):
    game.say(f"{seat} takes the pot of {game.pot}")
    game.players[seat].chips += game.pot
    game.pot = 0


def score(game, pack, seat):
    return game.players[seat].chips


def deal(game, test, first, second):
    test.put(game.players[0].hand, first)
    test.put(game.players[1].hand, second)


@example
def two_checks(game, pack, test):
    """If both check, the higher card wins the ante."""
    deal(game, test, "queen", "king")
    test.play("check", "check")
    assert test.scores == [-1, 1]


@example
def a_bluff(game, pack, test):
    """A fold loses the ante, even to the Jack."""
    deal(game, test, "jack", "queen")
    test.play("bet", "fold")
    assert test.scores == [1, -1]


@example
def a_call_after_a_check(game, pack, test):
    """A seat that has checked may still call."""
    deal(game, test, "king", "jack")
    test.play("check", "bet", "call")
    assert test.scores == [2, -2]
