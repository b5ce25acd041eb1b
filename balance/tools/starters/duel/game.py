"""Kite Fight: two flyers spend the wind on cards, and try to cut each other's line. The longer line wins."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import (
    NONE,
    Dealt,
    Deck,
    Effects,
    Hand,
    PerSeat,
    Pile,
    Players,
    Position,
    Table,
    effect,
    example,
    moment,
    resolve,
    takes,
    total,
)

TITLE = "Kite Fight"
PLAYERS = 2
HANDICAP = "start_wind"  # what 'balance fairness' may change

Kind = IntEnum("Kind", "ATTACK REACTION TRICK RIGGING")
Action = IntEnum("Action", "PLAY REACT REPEAT DISCARD")


class Card:  # the columns of cards.csv
    cost: int  # in wind
    kind: Kind
    effects: Effects  # in the words that @effect and @moment define below


class Faction:  # the columns of factions.csv
    line: int  # at the start
    power: Effects


class Settings:
    rounds: int = 12
    hand_size: int = 4
    wind: int = 2  # each turn; what is not spent is kept
    start_wind: PerSeat = 0
    cards: Table[Card]
    factions: Table[Faction]


class Player:
    faction: Dealt[Faction]
    line: int
    wind: int
    hand: Hand[Card]
    rigging: Pile[Card]  # cards that stay in play


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]


class Move(NamedTuple):
    action: Action
    card: Card = NONE  # NONE declines


def set_up(game, pack):
    game.deck.fill(pack.cards)
    for seat, player in enumerate(game.players):
        player.line, player.wind = pack.factions[player.faction].line, pack.start_wind[seat]
        draw(game, pack, seat, pack.hand_size)


def play_game(game, pack):
    while both_fly(game) and game.round_number <= pack.rounds:
        me, player = game.seat, game.players[game.seat]
        player.wind += pack.wind
        draw(game, pack, me, 1)
        resolve(game, pack, me, player.faction, player.rigging, on=turn_starts)
        while both_fly(game):
            card = lay_a_card(game, pack, me, Action.PLAY)
            if card == NONE:
                break
            resolve(game, pack, me, card)
        game.next_seat()


def both_fly(game):
    return all(player.line > 0 for player in game.players)


def lay_a_card(game, pack, me, action):  # returns the card, paid for and put in its place, or NONE
    player, reacts = game.players[me], action == Action.REACT
    cards = [card for card in player.hand if (pack.cards[card].kind == Kind.REACTION) == reacts]
    card = game.ask(me, action, [c for c in cards if pack.cards[c].cost <= player.wind], optional=True)
    if card != NONE:
        player.wind -= pack.cards[card].cost
        stays = pack.cards[card].kind == Kind.RIGGING
        player.hand.move_to(player.rigging if stays else game.deck.discards, card)
    return card


def score(game, pack, seat):
    return game.players[seat].line


@takes(Card)  # for 'balance components'
def card_played(game, pack, move):
    return NONE if move.action == Action.DISCARD else move.card


# The words of the cards. A cell such as `attack 3; draw 1` calls them, and their docstrings are its text.
@effect
def attack(game, pack, me, amount):
    """Attack for {amount}."""
    reaction = lay_a_card(game, pack, 1 - me, Action.REACT)
    if not resolve(game, pack, 1 - me, reaction, on=attacked):
        bonus = total(game, pack, me, sharp, game.players[me].faction, game.players[me].rigging)
        game.players[1 - me].line -= amount + bonus


@effect
def dodge(game, pack, me):
    """Cancel the attack."""
    return True


@effect
def tangle(game, pack, me, amount):
    """Your rival chooses: discard a card, or lose {amount} line."""
    rival = game.players[1 - me]
    card = game.ask(1 - me, Action.DISCARD, rival.hand, optional=True)
    if card == NONE:
        rival.line -= amount
    else:
        rival.hand.move_to(game.deck.discards, card)


@effect
def play_twice(game, pack, me):
    """Pay for another card, and play it twice."""
    card = lay_a_card(game, pack, me, Action.REPEAT)
    resolve(game, pack, me, card, card)


@effect
def draw(game, pack, me, amount):
    """Draw {amount} card(s)."""
    game.deck.deal(game.players[me].hand, amount)


@effect
def mend(game, pack, me, amount):
    """Gain {amount} line."""
    game.players[me].line += amount


@effect
def behind(game, pack, me) -> bool:  # a condition, as in `if behind: draw 1`
    """If your line is the shorter"""
    return game.players[me].line < game.players[1 - me].line


sharp = effect("Your attacks cut {amount} more.")  # it does nothing itself: `attack` asks for its total
turn_starts = moment("At the start of your turn")  # as in `on turn_starts: mend 1`
attacked = moment("When you are attacked")


@example(factions=["tiger", "carp"])
def a_dodge_stops_one_of_two_attacks(game, pack, test):
    """A Gust plays a Slash twice. One is dodged, and the Tiger's other cuts 3 and 1 more."""
    tiger, carp = game.players
    test.put(tiger.hand, "gust", "slash")
    test.put(carp.hand, "dodge")
    test.stack(game.deck, "dodge", "slash")
    tiger.wind, carp.wind = 1, 1  # the turn brings 2 more wind
    test.play("play gust", "repeat slash", "react dodge")
    assert carp.line == 10 - 4 + 1  # being behind, the Carp has since mended 1 as its turn started


@example(factions=["ox", "tiger"])
def a_tangle_leaves_the_choice_to_the_rival(game, pack, test):
    """Of two Tangles, the first costs the rival a card, and the second 2 line."""
    test.put(game.players[0].hand, "tangle", "tangle")
    test.put(game.players[1].hand, "slash", "swoop")
    test.play("play tangle", "discard swoop", "play tangle", "do not discard")
    assert test.scores == [17, 11 - 2]
