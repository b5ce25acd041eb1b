"""A game that uses every kind of word, in two tables. Each turn a seat plays a card, or passes."""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import (
    NONE,
    Deck,
    Effects,
    Hand,
    Pile,
    Players,
    Position,
    Table,
    effect,
    figure,
    moment,
    resolve,
    strategy,
    takes,
    total,
)

PLAYERS = 2


class Kind(IntEnum):
    LAND = 0
    OLD_TEMPLE = 1
    PLOT = 2


class Card:
    cost: int
    kind: Kind
    effects: Effects


class Guild:
    power: Effects


class Settings:
    rounds: int = 6
    cards: Table[Card]
    guilds: Table[Guild]


class Player:
    guild: Guild
    gold: int = 3
    vp: int
    hand: Hand[Card]
    court: Pile[Card]


class Game(Position):
    players: Players[Player]
    deck: Deck[Card]


class Action(IntEnum):
    PASS = 0
    PLAY = 1
    PAY = 2
    REFUSE = 3
    CHOOSE = 4


class Move(NamedTuple):
    action: Action
    card: Card = NONE


@effect
def draw(game, pack, me, amount=1):
    """Draw {amount} card(s)."""
    game.deck.deal(game.players[me].hand, amount)
    resolve(game, pack, me, game.players[me].court, on=drawing, about=amount)


@effect
def gain_gold(game, pack, me, amount):
    """Gain {amount} gold."""
    game.players[me].gold += amount


@effect
def gain_vp(game, pack, me, amount):
    """Gain {amount} VP."""
    game.players[me].vp += amount


@effect
def vp_each(game, pack, me, about, amount=1):
    """Gain {amount} VP for each."""
    game.players[me].vp += about * amount


@effect
def share(game, pack, me, parts):
    game.players[me].gold //= parts  # here


@effect
def build(game, pack, me, card: Card, copies=1):
    """Build {copies} {card}(s)."""
    for _ in range(copies):
        game.players[me].court.add(card)


@effect
def demand(game, pack, me, amount):
    """Your rival chooses: pay you {amount} gold, or you gain {amount} VP."""
    if game.ask(1 - me, [Action.PAY, Action.REFUSE]) == Action.PAY:
        game.players[1 - me].gold -= amount
        game.players[me].gold += amount
    else:
        game.players[me].vp += amount


@effect
def play_twice(game, pack, me):
    """Play a card from your hand twice."""
    card = game.ask(me, Action.CHOOSE, game.players[me].hand, optional=True)
    if card != NONE:
        game.players[me].hand.remove(card)
        for _ in range(2):
            resolve(game, pack, me, card)


@effect
def fall(game, pack, me, this: Card):
    """Discard this to cancel it."""
    game.players[me].court.remove(this)
    game.deck.discard(this)
    return True


@effect
def have(game, pack, me, kind: Kind, least=1) -> bool:
    """You have {least} {kind}(s)"""
    return sum(pack.cards[card].kind == kind for card in game.players[me].court) >= least


@effect
def pay(game, pack, me, amount) -> bool:
    """If you pay {amount} gold"""
    if game.ask(me, [Action.PAY, Action.REFUSE]) == Action.REFUSE:
        return False
    game.players[me].gold -= amount
    return True


@effect
def discount(game, pack, me, about, kind: Kind, amount=1) -> int:
    """A {kind} costs you {amount} less."""
    return amount if pack.cards[about].kind == kind else 0


worth = effect("Worth {amount} VP.")
toll = effect("A rival's {kind:Kind} pays you {amount} gold.")
upkeep = moment("At the start of your turn")
playing = moment("Whenever you play a {kind:Kind}")


@moment
def drawing(game, pack, me):
    """Whenever you draw cards"""


@moment
def rival_plays(game, pack, me, about, kind: Kind = NONE):
    """Whenever a rival plays a {kind}"""
    return kind in (NONE, pack.cards[about].kind)


def set_up(game, pack):
    game.deck.fill(pack.cards)
    for seat, player in enumerate(game.players):
        player.guild = seat
        game.deck.deal(player.hand, 5)


def price(game, pack, card):
    player = game.players[game.seat]
    return pack.cards[card].cost - total(
        game, pack, game.seat, discount, player.guild, player.court, about=card
    )


def list_moves(game, pack):
    yield Move(Action.PASS)
    for card in set(game.players[game.seat].hand):
        if price(game, pack, card) <= game.players[game.seat].gold:
            yield Move(Action.PLAY, card)


def make_move(game, pack, move):
    me, player, rival = game.seat, game.players[game.seat], game.players[1 - game.seat]
    if move.action == Action.PLAY:
        player.gold -= price(game, pack, move.card)
        player.hand.remove(move.card)
        kind = pack.cards[move.card].kind
        resolve(game, pack, me, player.court, on=playing, about=kind)
        rival.gold += total(game, pack, 1 - me, toll, rival.court, about=kind)
        if not resolve(game, pack, 1 - me, rival.guild, rival.court, on=rival_plays, about=move.card):
            resolve(game, pack, me, move.card)
            player.court.add(move.card)
    game.next_seat()
    resolve(game, pack, 1 - me, rival.court, pack.guilds[rival.guild].power, on=upkeep)


def is_over(game, pack):
    return game.round_number > pack.rounds


def score(game, pack, seat):
    return game.players[seat].vp + total(game, pack, seat, worth, game.players[seat].court)


@takes(Card)
def played(game, pack, move):
    return move.card if move.action == Action.PLAY else NONE


@figure
def income(game, pack, seat):
    return total(game, pack, seat, gain_gold, game.players[seat].court, on=upkeep)


@figure
def watchers(game, pack, seat):
    return total(game, pack, seat, upkeep, game.players[seat].court)


@strategy
def builder(game, pack, move):
    """Plays for gold, and counts what its next draw would bring. No question can wait in that."""
    seat = game.seat
    make_move(game, pack, move)
    resolve(game, pack, seat, game.players[seat].court, on=drawing, about=1)
    return game.players[seat].gold + score(game, pack, seat)
