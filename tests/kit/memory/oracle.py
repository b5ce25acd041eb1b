"""Works out by brute force every world that a seat of `shuffler.py` could be in.

It shares no code with the kit.
"""

from functools import cache
from itertools import permutations
from typing import NamedTuple

CARDS = (0, 0, 1, 1, 2, 3, 4)
FACE_DOWN = {"GIVE", "GIVE_IN_TWO", "GIVE_ADD_FIRST", "ON_TOP", "UNDER", "SHOW_CARD"}


class World(NamedTuple):
    hands: tuple
    deck: tuple
    discards: tuple = ()
    table: tuple = ()
    buried: int = -1


def world_of(position):
    hands = tuple(tuple(sorted(player.hand)) for player in position.players)
    piles = tuple(sorted(position.deck.discards)), tuple(sorted(position.table))
    return World(hands, tuple(position.deck), *piles, position.buried)


@cache
def deals():
    return {
        World((order[:1], tuple(sorted(order[1:3])), tuple(sorted(order[3:5]))), order[5:])
        for order in permutations(CARDS)
    }


def plus(pile, *cards):
    return tuple(sorted((*pile, *cards)))


def minus(pile, card):
    return pile[: pile.index(card)] + pile[pile.index(card) + 1 :]


def holding(world, hands):
    return world._replace(hands=tuple(hands.get(seat, hand) for seat, hand in enumerate(world.hands)))


def outcomes(world, me, action, card, rival):
    """Yields each world that may follow, with what each seat is told besides what lies open."""
    mine, theirs, deck = world.hands[me], world.hands[rival], world.deck
    if action in {"PLAY", "PLAY_ADD_FIRST", "DISCARD", "TRADE_WITH_DECK", *FACE_DOWN}:
        if card in mine:
            yield from_hand(world, me, action, card, rival)
    elif action in ("STEAL", "STEAL_BY_DIE"):
        for stolen in set(theirs):
            yield holding(world, {me: plus(mine, stolen), rival: minus(theirs, stolen)}), {}
    elif action == "SHUFFLE":
        yield from ((world._replace(deck=order), {}) for order in set(permutations(deck)))
    elif action in ("STACK", "STACK_BY_DIE"):
        for order in set(permutations(world.discards)):
            yield world._replace(deck=deck + order, discards=()), {}
    elif action == "TAKE":
        yield holding(world, {me: plus(mine, card)})._replace(table=minus(world.table, card)), {}
    else:
        drawn = holding(world, {me: plus(mine, *deck[-1:])})._replace(deck=deck[:-1])
        yield {
            "WAIT": (world, {}),
            "DRAW": (drawn, {}),
            "DRAW_AND_ADD": (drawn, {}),
            "SWAP": (holding(world, {me: theirs, rival: mine}), {}),
            "PASS": (world._replace(hands=world.hands[-1:] + world.hands[:-1]), {}),
            "HAND_OVER": (holding(world, {me: (), rival: plus(theirs, *mine)}), {}),
            "SHOW_HAND": (world, {rival: mine}),
            "PEEK": (world, {me: deck[-2:]}),
            "GUESS": (world, dict.fromkeys(range(3), card in theirs)),
            "DUMP": (holding(world, {me: ()}), {}),
            "BURY": (world._replace(deck=deck[:-1], buried=(-1, *deck)[-1]), {}),
            "UNBURY": (holding(world, {me: plus(mine, world.buried)})._replace(buried=-1), {}),
        }[action]


def from_hand(world, me, action, card, rival):
    left, deck = holding(world, {me: minus(world.hands[me], card)}), world.deck
    if action == "SHOW_CARD":
        return world, {rival: card}
    if action.startswith("GIVE"):
        return holding(left, {rival: plus(world.hands[rival], card)}), {}
    if action in ("ON_TOP", "UNDER"):
        return left._replace(deck=(*deck, card) if action == "ON_TOP" else (card, *deck)), {}
    if action.startswith("PLAY"):
        return left._replace(table=plus(world.table, card)), {}
    if action == "TRADE_WITH_DECK":
        left = holding(left, {me: plus(left.hands[me], deck[-1])})._replace(deck=deck[:-1])
    return left._replace(discards=plus(world.discards, card)), {}


def sight(world, seat):
    return world.hands[seat], world.discards, world.table


def told(before, after, move, seat):
    """Returns all that a seat observes of a move."""
    me, action, card, rival = move
    extra = next(extra for world, extra in outcomes(before, *move) if world == after)
    return (
        (me, action, None if action in FACE_DOWN and seat != me else card, rival),
        sight(after, seat),
        extra.get(seat),
    )


def updated(worlds, observed, seat):
    (me, action, card, rival), seen, extra = observed
    return {
        after
        for world in worlds
        for named in (set(world.hands[me]) if card is None else [card])
        for after, extras in outcomes(world, me, action, named, rival)
        if sight(after, seat) == seen and extras.get(seat) == extra
    }
