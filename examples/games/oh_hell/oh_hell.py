"""Oh Hell, one deal: bid how many tricks you will take. Each trick scores, and an exact bid scores more."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import NONE, Deck, Hand, Pile, Players, Position, Seat, Table, example, figure

PLAYERS = 3, 7


class Suit(IntEnum):
    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3


class Card:
    suit: Suit
    rank: int


class Settings:
    tricks: int = 0  # in the deal; with 0, any number that leaves a card for trumps, by lot
    bonus: int = 10  # for an exact bid
    cards: Table[Card]


class Player:
    hand: Hand[Card, 17]
    bid: int = NONE
    tricks: int


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    trump: Card  # It lies face up, and its suit is trumps.
    trick: Pile[Card, 7]
    dealer: Seat
    leader: Seat


class Action(IntEnum):
    BID = 0
    PLAY = 1


class Move(NamedTuple):
    action: Action
    card: Card = NONE
    tricks: int = NONE


def set_up(game, pack):
    game.deck.fill(pack.cards)
    tricks = pack.tricks or game.roll((len(game.deck) - 1) // pack.players)
    for player in game.players:
        game.deck.deal(player.hand, tricks)
    game.trump = game.deck.draw()
    game.dealer = game.roll(pack.players) - 1


def play_game(game, pack):
    game.leader = game.left_of(game.dealer)
    unbid = tricks = len(game.players[0].hand)
    for seat in game.seats_from(game.leader):
        # The dealer bids last, and may not make the bids add up.
        barred = unbid if seat == game.dealer else NONE
        game.players[seat].bid = game.ask(
            seat, Action.BID, tricks=[n for n in range(tricks + 1) if n != barred]
        )
        unbid -= game.players[seat].bid
    for trick in range(tricks):
        game.round_number = trick + 1
        play_trick(game, pack)


def play_trick(game, pack):
    led, winner, best = NONE, game.leader, 0
    for seat in game.seats_from(game.leader):
        hand = game.players[seat].hand
        played = game.ask(seat, Action.PLAY, card=[card for card in hand if pack.cards[card].suit == led])
        if played == NONE:  # The seat leads, or shows that it cannot follow suit.
            hand.rule_out(card for card in pack.cards.all if pack.cards[card].suit == led)
            played = game.ask(seat, Action.PLAY, card=hand)
        hand.move_to(game.trick, played)
        row = pack.cards[played]
        if led == NONE:
            led = row.suit
        strength = row.rank + (200 if row.suit == pack.cards[game.trump].suit else 100 * (row.suit == led))
        if strength > best:
            winner, best = seat, strength
    game.say(f"{winner} takes the trick: {game.trick}")
    game.players[winner].tricks += 1
    game.leader = winner
    game.trick.move_to(game.deck.discards)


def score(game, pack, seat):
    return game.players[seat].tricks + pack.bonus * made_bid(game, pack, seat)


@figure
def made_bid(game, pack, seat) -> bool:
    """Makes the bid"""
    return game.players[seat].tricks == game.players[seat].bid


def deal_two_each(game, pack, test):
    game.dealer, game.trump = 2, pack.cards.two_of_spades
    test.put(game.players[0].hand, "ace_of_hearts", "three_of_clubs")
    test.put(game.players[1].hand, "king_of_hearts", "ace_of_spades")
    test.put(game.players[2].hand, "three_of_spades", "four_of_clubs")


@example
def the_dealers_bid(game, pack, test):
    """The dealer may not make the bids add up to the tricks."""
    deal_two_each(game, pack, test)
    test.play("bid 1", "bid 0")
    assert test.can_play("bid 2")
    assert not test.can_play("bid 1")


@example
def a_whole_deal(game, pack, test):
    """Seat 2 must follow suit, seat 3 cannot and trumps, and exact bids earn the bonus."""
    deal_two_each(game, pack, test)
    test.play("bid 0", "bid 1", "bid 2", "play ace_of_hearts")
    assert test.cards(game.trick) == ["ace_of_hearts", "king_of_hearts"]
    test.play("play three_of_spades")
    assert test.scores == [10, 11, 1]
