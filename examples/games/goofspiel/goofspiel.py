"""Goofspiel: a prize is turned up, and both seats bid a card at once. The higher card takes the prize."""

from typing import NamedTuple

from balance.kit.game import NONE, Deck, Pile, Players, Position, Table, example, strategy

PLAYERS = 2


class Card:
    rank: int


class Settings:
    cards: Table[Card]  # Each seat has one of each, and so has the deck of prizes.


class Player:
    hand: Pile[Card]  # It is open, since anyone can count what has been played.
    points: int


class Game(Position):
    players: Players[Player]
    prizes: Deck[Card]
    prize: Card
    spent: Pile[Card]


class Move(NamedTuple):
    bid: Card


def set_up(game, pack):
    for card in pack.cards.all:
        game.prizes.add(card)
        for player in game.players:
            player.hand.add(card)
    game.prizes.shuffle()


def play_game(game, pack):
    while game.prizes:
        game.prize = game.prizes.draw()
        game.say(f"The prize is {game.prize}")
        first, second = game.ask_all(bid=lambda seat: game.players[seat].hand)
        game.players[0].hand.move_to(game.spent, first)
        game.players[1].hand.move_to(game.spent, second)
        if pack.cards[first].rank == pack.cards[second].rank:
            game.say("The bids are equal, so the prize is thrown away")
        else:
            winner = 0 if pack.cards[first].rank > pack.cards[second].rank else 1
            game.players[winner].points += pack.cards[game.prize].rank
            game.say(f"{winner} takes it")
        game.spent.add(game.prize)
        game.prize = NONE
        game.round_number += 1


def score(game, pack, seat):
    return game.players[seat].points


@strategy
def match_the_prize(game, pack, move):
    """Bids the card that is nearest to the prize, which is the best reply to random bids."""
    return -abs(pack.cards[move.bid].rank - pack.cards[game.prize].rank)


@example
def the_higher_bid_wins(game, pack, test):
    """The higher bid takes the prize, and both cards are spent."""
    test.stack(game.prizes, "ten")
    test.play("king", "ace")
    assert test.scores == [10, 0]
    assert not test.can_play("king")


@example
def equal_bids(game, pack, test):
    """Nobody takes a prize for which the bids are equal."""
    test.stack(game.prizes, "ten")
    test.play("queen", "queen")
    assert test.scores == [0, 0]
