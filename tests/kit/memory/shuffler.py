"""Three seats move seven cards about, in every way that the kit offers. `oracle.py` has the same rules."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import NONE, Deck, Hand, Pile, Players, Position, Seat, Secret, Table, strategy

PLAYERS = 3
Action = IntEnum(
    "Action",
    "WAIT PLAY PLAY_ADD_FIRST DISCARD DRAW DRAW_AND_ADD TAKE GIVE GIVE_IN_TWO GIVE_ADD_FIRST STEAL "
    "ON_TOP UNDER SHUFFLE STACK STACK_BY_DIE SWAP PASS HAND_OVER SHOW_HAND SHOW_CARD PEEK GUESS DUMP BURY "
    "STEAL_BY_DIE UNBURY TRADE_WITH_DECK",
    start=0,
)


class Card:
    pass


class Settings:
    turns: int = 12
    cards: Table[Card]


class Player:
    hand: Hand[Card, 7]


class Game(Position):
    players: Players[Player]
    deck: Deck[Card, 9]
    table: Pile[Card]
    buried: Secret[Card]
    turns: int


class Move(NamedTuple):
    action: Action
    card: Card = NONE
    rival: Seat = NONE


def set_up(game, pack):
    game.deck.fill(pack.cards)
    for seat in range(3):
        game.deck.deal(game.players[seat].hand, 2 if seat else 1)


def list_moves(game, pack):
    me, deck = game.players[game.seat], game.deck
    for action in (Action.WAIT, Action.SHUFFLE, Action.STACK, Action.STACK_BY_DIE, Action.PASS, Action.DUMP):
        yield Move(action)
    if len(deck) > 0:
        for action in (Action.DRAW, Action.DRAW_AND_ADD, Action.PEEK):
            yield Move(action)
        if game.buried == NONE:
            yield Move(Action.BURY)
    if game.buried != NONE:
        yield Move(Action.UNBURY)
    for card in range(len(pack.cards)):
        if card in game.table:
            yield Move(Action.TAKE, card)
        if card in me.hand:
            for action in (Action.PLAY, Action.PLAY_ADD_FIRST, Action.DISCARD, Action.ON_TOP, Action.UNDER):
                yield Move(action, card)
            if len(deck) > 0:
                yield Move(Action.TRADE_WITH_DECK, card)
    for rival in ((game.seat + 1) % 3, (game.seat + 2) % 3):
        for action in (Action.SWAP, Action.HAND_OVER, Action.SHOW_HAND):
            yield Move(action, rival=rival)
        if len(game.players[rival].hand) > 0:
            yield Move(Action.STEAL, rival=rival)
            yield Move(Action.STEAL_BY_DIE, rival=rival)
        for card in range(len(pack.cards)):
            yield Move(Action.GUESS, card, rival)
            if card in me.hand:
                for action in (Action.GIVE, Action.GIVE_IN_TWO, Action.GIVE_ADD_FIRST, Action.SHOW_CARD):
                    yield Move(action, card, rival)


def make_move(game, pack, move):
    if move.rival == NONE:
        alone(game, game.players[game.seat], move.action, move.card)
    else:
        with_rival(game, game.players[game.seat], move.rival, move.action, move.card)
    game.turns += 1
    game.next_seat()


def alone(game, me, action, card):
    deck = game.deck
    match action:
        case Action.PLAY:
            me.hand.remove(card)
            game.table.add(card)
        case Action.PLAY_ADD_FIRST:
            game.table.add(card)
            me.hand.remove(card)
        case Action.DISCARD:
            me.hand.move_to(deck.discards, card)
        case Action.DRAW:
            deck.deal(me.hand)
        case Action.DRAW_AND_ADD:
            me.hand.add(deck.draw())
        case Action.TAKE:
            me.hand.add(card)
            game.table.remove(card)
        case Action.ON_TOP:
            me.hand.move_to(deck, card)
        case Action.UNDER:
            me.hand.remove(card)
            deck.add_under(card)
        case Action.SHUFFLE:
            deck.shuffle()
        case Action.STACK:
            deck.stack_discards()
        case Action.STACK_BY_DIE:
            while len(deck.discards) > 0:
                deck.add(deck.discards.pop(game.roll(len(deck.discards)) - 1))
        case Action.PASS:
            first = game.players[0]
            for seat in range(1, 3):
                first.hand, game.players[seat].hand = game.players[seat].hand, first.hand
        case Action.PEEK:
            game.show(deck, game.seat, top=2)
        case Action.DUMP:
            me.hand.clear()
        case Action.BURY:
            game.buried = deck.draw()
        case Action.UNBURY:
            me.hand.add(game.buried)
            game.buried = NONE
        case Action.TRADE_WITH_DECK:
            drawn = deck.draw()
            me.hand.remove(card)
            me.hand.add(drawn)
            deck.discard(card)


def with_rival(game, me, seat, action, card):
    rival = game.players[seat]
    match action:
        case Action.GIVE:
            me.hand.move_to(rival.hand, card)
        case Action.GIVE_IN_TWO:
            me.hand.remove(card)
            rival.hand.add(card)
        case Action.GIVE_ADD_FIRST:
            rival.hand.add(card)
            me.hand.remove(card)
        case Action.STEAL:
            rival.hand.deal(me.hand)
        case Action.STEAL_BY_DIE:
            me.hand.add(rival.hand.pop(game.roll(len(rival.hand)) - 1))
        case Action.SWAP:
            me.hand, rival.hand = rival.hand, me.hand
        case Action.HAND_OVER:
            me.hand.move_to(rival.hand)
        case Action.SHOW_HAND:
            game.show(me.hand, seat)
        case Action.SHOW_CARD:
            game.show(me.hand, seat, card=card)
        case Action.GUESS:
            if card in rival.hand:
                game.show(rival.hand, card=card)
            else:
                rival.hand.rule_out(card)


def is_over(game, pack):
    return game.turns >= pack.turns


def score(game, pack, seat):
    return sum(game.players[seat].hand)


@strategy
def cheat(game, pack, move):
    """Reads every hidden card that it is given, in its place."""
    total = game.buried + 7 * move.action + 3 * move.card + move.rival
    for player in game.players:
        for card in player.hand:
            total = (total * 31 + card) % 1009
    for card in game.deck.top(9):
        total = (total * 31 + card) % 1009
    return total
