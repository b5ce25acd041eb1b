"""Four of five roles are dealt, and every kind of secret is in play."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import (
    NONE,
    Array,
    Dealt,
    Deck,
    Hand,
    Pile,
    Players,
    Position,
    Seat,
    Secret,
    SeenBy,
    Table,
    strategy,
)

PLAYERS = 4
Action = IntEnum("Action", "WAIT BID PEEK ROLL OPEN_DIE PLAN HINT PLAY DRAW KEEP RETURN GIVE SWAP", start=0)
Plan = IntEnum("Plan", {"CALM": 2, "BOLD": 5, "WILD": 9})


class Card:
    pass


class Role:
    pass


class Settings:
    turns: int = 16
    cards: Table[Card]
    roles: Table[Role]


class Player:
    role: Secret[Dealt[Role]]
    coins: int = 3
    bid: Secret[int, 0, 9]
    target: Secret[Seat]
    plan: Secret[Plan]
    is_marked: Secret[bool]
    dice: Array[Secret[int, 1, 6], 2]
    shared: Hand[Card, 3, SeenBy.SIDE]
    forehead: Hand[Card, 3, SeenBy.OTHERS]


class Game(Position):
    players: Players[Player]
    codes: Players[Secret[int, -1, 1]]
    deck: Deck[Card]
    table: Pile[Card]
    turns: int


class Move(NamedTuple):
    action: Action
    coins: int = 0
    rival: Seat = NONE
    card: Card = NONE


def side(game, pack, seat):
    return seat % 2


def is_possible(game, pack):
    has_paid = all(player.bid <= player.coins for player in game.players)
    return has_paid and sum(player.is_marked for player in game.players) == 1


def set_up(game, pack):
    game.deck.fill(pack.cards)
    game.deck.fill(pack.cards)
    game.players[game.roll(4) - 1].is_marked = True
    for player in game.players:
        game.deck.deal(player.shared)
        game.deck.deal(player.forehead, 2)
        for seat, other in enumerate(game.players):
            if player.role == other.role == pack.roles.traitor:
                game.show(player.role, seat)


def list_moves(game, pack):
    me = game.players[game.seat]
    for action in (Action.WAIT, Action.ROLL, Action.OPEN_DIE, Action.SWAP):
        yield Move(action)
    for coins in range(me.coins + 1):
        yield Move(Action.BID, coins)
    for plan in Plan:
        yield Move(Action.PLAN, plan)
    for rival in game.others(game.seat):
        yield Move(Action.PEEK, rival=rival)
        if len(game.players[rival].forehead) > 0:
            yield Move(Action.HINT, rival=rival)
    if len(me.forehead) > 0:
        yield Move(Action.PLAY)
    if len(game.deck) > 0 and len(me.shared) < 3:
        yield Move(Action.DRAW)
    for card in me.shared:
        yield Move(Action.GIVE, card=card)


def make_move(game, pack, move):
    me = game.players[game.seat]
    if move.action == Action.BID:
        me.bid = move.coins
    elif move.action == Action.PLAN:
        me.plan = move.coins
    elif move.action == Action.PEEK:
        me.target = move.rival
        game.show(game.players[move.rival].role, game.seat)
    elif move.action == Action.ROLL:
        for die in range(2):
            me.dice[die] = game.roll(6)
        game.codes[game.seat] = game.roll(3) - 2
    elif move.action == Action.OPEN_DIE:
        game.show(me.dice[0])
    elif move.action == Action.SWAP:
        other = game.players[game.left_of(game.seat)]
        me.role, other.role = other.role, me.role
    else:
        handle_cards(game, pack, move)
    game.turns += 1
    game.next_seat()


def handle_cards(game, pack, move):
    me = game.players[game.seat]
    if move.action == Action.HINT:
        hand = game.players[move.rival].forehead
        is_low = hand[0] < 2
        hand.rule_out((card for card in range(len(pack.cards)) if (card < 2) != is_low), place=0)
    elif move.action == Action.PLAY:
        game.table.add(me.forehead.pop(len(me.forehead) - 1))
    elif move.action == Action.GIVE:
        me.shared.move_to(game.deck, move.card)
    elif move.action == Action.DRAW:
        card = game.deck.draw()
        if game.ask(game.seat, [Action.KEEP, Action.RETURN]) == Action.KEEP:
            me.shared.add(card)
        else:
            game.deck.add(card)


def is_over(game, pack):
    return game.turns >= pack.turns


def score(game, pack, seat):
    me = game.players[seat]
    return me.role + me.bid + me.plan + sum(me.dice) + game.codes[seat] + sum(me.shared) + me.is_marked


@strategy
def cheat(game, pack, move):
    """Reads every secret that it is given."""
    total = 7 * move.action + 5 * move.coins + 3 * move.card + move.rival
    for seat, player in enumerate(game.players):
        total = (total * 31 + score(game, pack, seat) + player.target + sum(player.forehead)) % 1009
    return total
