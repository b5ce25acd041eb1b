"""Writes into the engine's record where a game's piles and secrets are, and which rules may read them."""

import ctypes
from enum import IntEnum
from functools import cache
from itertools import accumulate

from balance_sim.kit.dealing import dealable_rows, dealt_tables
from balance_sim.kit.knowledge import HAND, MAX_HIDDEN, MAX_MEMBERS, ROW, SECRET_CARD, SECRET_NUMBER
from balance_sim.kit.memory.peeking import may_change, may_peek
from balance_sim.kit.public.cards import MAX_ROOM, Deck, Hand, Pile, cards_at
from balance_sim.kit.public.fields import NONE, Seat
from balance_sim.kit.public.journal import FACE_UP, place_at
from balance_sim.kit.public.secrets import SeenBy, concealed_at
from balance_sim.kit.reading.calls import IS_POSSIBLE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.stack import STACK
from balance_sim.kit.reading.shapes import CARD, PILES, Shape
from balance_sim.kit.records import Components
from balance_sim.kit.running.dispatch import Rule, rule_names
from balance_sim.ruleset import Setup


def hidden_leaves(game: Definition, players: int) -> list[Leaf]:
    """The hidden leaves, in the order of `Components.hidden`.

    A deck's place in it picks the deck's stream. So the piles stay grouped by table, and apart for a seat
    with a deck of its own, which is the order that stored runs were played with.
    """
    leaves = [leaf for leaf in game.leaves if leaf.is_hidden and leaf.seat < players]
    piles = [leaf for leaf in leaves if leaf.shape.kind in PILES]
    decks = {(leaf.shape.table, leaf.seat) for leaf in piles if leaf.shape.kind is Deck}
    groups = [
        (leaf.shape.table, leaf.seat if (leaf.shape.table, leaf.seat) in decks else NONE) for leaf in piles
    ]
    order = sorted(range(len(piles)), key=lambda place: groups.index(groups[place]))
    secrets = [leaf for leaf in leaves if leaf.shape.is_secret]
    if len(leaves) > MAX_HIDDEN:
        problem = f"Game has {len(leaves):,} hands, decks and secrets, and the most is {MAX_HIDDEN:,}"
        raise game.script.mistake(leaves[-1].line, problem)
    return [*(piles[place] for place in order), *sorted(secrets, key=lambda leaf: leaf.shape.kind != CARD)]


def value_type(shape: Shape) -> object:
    """What a pile, a secret or a move's detail holds: a table's name, an enum or a plain type."""
    return shape.table or shape.cls or shape.kind


def _places(game: Definition) -> list[Leaf]:
    return [leaf for leaf in game.leaves if leaf.shape.kind is Pile or leaf.is_hidden]


@cache
def value_types(game: Definition) -> list[object]:
    """The types of value in the piles and secrets. `Place.table` is an index into these."""
    return list(dict.fromkeys(value_type(leaf.shape) for leaf in _places(game)))


def write_hidden(game: Definition, setup: Setup, record: Components) -> None:
    leaves, names = hidden_leaves(game, setup.players), rule_names(game)
    record.stack = getattr(game.position_struct, STACK).offset if game.script.questions.asks else 0
    record.hidden_count, record.followers = len(leaves), setup.players
    record.pile_count = sum(bool(leaf.shape.table) for leaf in leaves)
    record.sides_see = game.functions.winning.has_sides and any(
        leaf.shape.seen_by == SeenBy.SIDE for leaf in leaves
    )
    record.possibility = Rule.IS_POSSIBLE if IS_POSSIBLE in game.functions.optional else NONE
    for strategy in game.functions.strategies:
        rule, is_plain = names.index(strategy.name), not record.is_compiled
        record.changing |= (is_plain or may_change(game, strategy.name)) << rule
        record.peeking |= (is_plain or may_peek(game, strategy.name)) << rule
    numbers = {leaf.offset: number for number, leaf in enumerate(leaves)}
    for leaf in _places(game):
        _write_place(game, setup, record, leaf, numbers.get(leaf.offset, FACE_UP))
    ranges = _ranges(game, setup, record, leaves)
    for number, leaf in enumerate(leaves):
        hidden, shape = record.hidden[number], leaf.shape
        hidden.offset, hidden.table = leaf.start, value_types(game).index(value_type(shape))
        hidden.owner, hidden.seen_by = NONE if shape.kind is Deck else leaf.seat, shape.seen_by.value
        hidden.luck = leaf.offset + leaf.struct.stream.offset if shape.kind is Deck else 0
        if shape.is_secret:
            hidden.kind = SECRET_CARD if shape.table else SECRET_NUMBER
        else:  # A hand that its owner cannot see has an order that all can follow.
            hidden.kind = HAND if shape.kind is Hand and shape.seen_by != SeenBy.OTHERS else ROW
        if shape.is_secret and shape.kind is IntEnum:
            hidden.first, hidden.end = ranges[shape.cls]
        elif shape.is_secret and shape.is_dealt:
            hidden.first, hidden.end = ranges.pop(shape.table, (0, 0))


def _ranges(
    game: Definition, setup: Setup, record: Components, leaves: list[Leaf]
) -> dict[object, tuple[int, int]]:
    """Write the members of the secrets' enums. Return the range of each enum and dealt table."""
    enums = list(dict.fromkeys(leaf.shape.cls for leaf in leaves if leaf.shape.kind is IntEnum))
    members = [int(member) for enum in enums for member in enum]
    if len(members) > MAX_MEMBERS:
        problem = f"the enums of the secrets have {len(members):,} members, and the most is {MAX_MEMBERS:,}"
        raise game.script.mistake(game.script.line_of("Game"), problem)
    for place, member in enumerate(members):
        record.members[place] = member
    ranges: dict[object, tuple[int, int]] = {}
    for sizes in (
        {enum: len(enum) for enum in enums},
        {table: len(dealable_rows(setup, table)) for table in dealt_tables(game)},
    ):
        ends = accumulate(sizes.values())
        ranges |= {key: (end - size, end) for (key, size), end in zip(sizes.items(), ends, strict=True)}
    return ranges


def _write_place(game: Definition, setup: Setup, record: Components, leaf: Leaf, number: int) -> None:
    place, shape = place_at(record.start, leaf.start), leaf.shape
    place.offset, place.number, place.table = leaf.start, number, value_types(game).index(value_type(shape))
    if not shape.is_secret:
        cards = cards_at(record.start, leaf.start)
        cards.room = leaf.struct.room__
        cards.spared = MAX_ROOM * ctypes.sizeof(ctypes.c_int16) - leaf.struct.cells.size
        return
    secret = concealed_at(record.start, leaf.start)
    secret.is_card = shape.kind == CARD
    if shape.kind is IntEnum:
        secret.low, secret.high = min(shape.cls), max(shape.cls)
    elif shape.kind is int:
        secret.low, secret.high = shape.span
    else:
        counts = {bool: 2, Seat: setup.players}
        secret.high = (counts.get(shape.kind) or len(setup.pack.tables[shape.table])) - 1
