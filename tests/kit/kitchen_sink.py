"""No game to play: it uses all the Python, and all of the kit, that is promised to compile."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

from balance.kit.game import (
    NONE,
    Array,
    Deck,
    Hand,
    PerSeat,
    Pile,
    Players,
    Position,
    Seat,
    Table,
    between,
    figure,
    strategy,
    takes,
)

TITLE = "The kitchen sink"
PLAYERS = 1, 8
BONUSES = [[0, 1], [2, 3]]


class Suit(IntEnum):
    SUN = auto()
    MOON = auto()


class Length(IntEnum):
    SHORT = 2
    LONG = 3


class Card:
    suit: Suit
    cost: int
    luck: float = 0.5
    is_rare: bool = False
    yields: Array[int, 2] = (0, 1)
    text: str = ""

    @property
    def worth(self):
        return self.cost * 2 + self.is_rare


class Relic:
    price: int


class Settings:
    bonus: int = between(2, 0, 9)  # for the last seat
    ratio: float = 1.5
    gift: PerSeat = 1
    cards: Table[Card]
    relics: Table[Relic]


class Options:
    length: Length = Length.SHORT  # rounds to play


class Farm:
    fields: Array[int, 2, 3] = 1
    is_wet: bool


class Player:
    coins: int = 3
    mood: float
    farms: Array[Farm, 2]
    hand: Hand[Card]
    own_deck: Deck[Card]
    relics: Pile[Relic]

    def count(self, pack, suit=Suit.SUN):
        """It has the name of one of the kit's methods."""
        return len([card for card in self.hand if pack.cards[card].suit is suit])

    def plays(self):
        for card in set(self.hand):
            yield Move(Action.PLAY, card=card, twice=card > 0)


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    relics: Deck[Relic]
    trump: Card
    leader: Seat
    suit: Suit
    dice: Array[int, 4] = [1, 2, 3, 4]  # noqa: RUF012


class Action(IntEnum):
    REST = 0
    PLAY = 1
    ROB = 2
    DIG = 3


class Move(NamedTuple):
    action: Action
    card: Card = NONE
    rival: Seat = NONE
    twice: bool = False
    amount: int = 0


REST = Move(Action.REST)


def set_up(game, pack):
    game.deck.fill(pack.cards)
    game.relics.fill(pack.relics)
    game.trump = game.deck.draw()
    for seat, player in enumerate(game.players):
        player.coins += pack.gift[seat]
        game.deck.deal(player.hand, count=2)
        for card in [0, 1]:
            player.own_deck.add(card)
        player.own_deck.shuffle()
    game.players[-1].coins += pack.bonus


def robberies(game):
    me = game.players[game.seat]
    return [
        Move(Action.ROB, rival=seat, amount=-1)
        for seat, player in enumerate(game.players)
        if player is not me
    ]


def list_moves(game, pack):
    yield REST
    yield from game.players[game.seat].plays()
    yield from robberies(game)
    if game.relics.can_draw() and all(face > 0 for face in game.dice):
        yield from (Move(Action.DIG, amount=depth) for depth in range(2))


def most_of_a_kind(dice):
    counts = [0] * 7
    for face in dice:
        counts[face] += 1
    return max(counts)


def make_move(game, pack, move):
    me = game.players[game.seat]
    match move.action:
        case Action.PLAY:
            assert move.card in me.hand, f"{move} is not held"
            me.hand.remove(move.card)
            game.deck.discard(move.card)
            card = pack.cards[move.card]
            me.coins += card.worth * (2 if move.twice else 1) + card.yields[-1] + me.count(pack)
            me.mood += math.sqrt(card.luck) * pack.ratio
            game.suit = card.suit
            game.deck.deal(me.hand)
        case Action.ROB:
            rival = game.players[move.rival]
            if rival.hand:
                me.hand.add(rival.hand.pop(game.roll(len(rival.hand)) - 1))
            rival.coins += move.amount
        case Action.DIG:
            me.relics.add(game.relics.draw())
            me.farms[1].fields[move.amount][2] += BONUSES[move.amount][me.relics.count(0) % 2]
            me.farms[0] = me.farms[1]
        case _:
            rest(game, pack, me)
    game.leader = max(range(pack.players), key=lambda seat: game.players[seat].coins)
    game.next_seat()


def rest(game, pack, me):
    for place in range(len(game.dice)):
        game.dice[place] = game.roll()
    if (alike := most_of_a_kind(game.dice)) > 1:
        me.coins += alike
    rolls = [game.roll() for _ in range(2)]
    rolls.append(len(set(game.dice)) + len({face // 2 for face in game.dice}))
    order = sorted(range(pack.players), key=lambda seat: (game.players[seat].coins, -seat), reverse=True)
    poorest = min(game.players, key=lambda each: (each.coins, each.mood))
    poorest.coins += (
        order[0] + sorted(set(rolls))[-1] + sum(n * each for n, each in enumerate(reversed(rolls[1:])))
    )
    if rolls and (first := rolls.pop(0)) > 3:
        me.coins += first + order.index(game.seat)
    left: int = me.coins
    while left > 1:
        left //= 2
        me.farms[0].is_wet = not me.farms[0].is_wet
    if not me.hand and me.own_deck.can_draw():
        me.hand.add(me.own_deck.draw())
    for suit in Suit:
        me.coins += suit in (Suit.MOON, game.suit) and any(pack.cards[each].suit == suit for each in me.hand)
    me.coins += min((pack.relics[each].price for each in me.relics), default=0) + len(Suit)


def is_over(game, pack):
    return game.round_number > pack.length


def score(game, pack, seat):
    player = game.players[seat]
    return player.coins + sum(sum(row) for farm in player.farms for row in farm.fields) + round(player.mood)


def tie_break(game, pack, seat):
    return -seat


@takes(Card)
def card_played(game, pack, move):
    return move.card


@takes(Relic)
def relic_dug(game, pack, move):
    return 0 if move.action == Action.DIG else NONE


@figure
def wet(game, pack, seat) -> bool:
    return game.players[seat].farms[0].is_wet


@figure
def moods(game, pack):
    return sum(player.mood for player in game.players) / pack.players


@strategy
def look_ahead(game, pack, move):
    seat = game.seat
    make_move(game, pack, move)
    return score(game, pack, seat)
