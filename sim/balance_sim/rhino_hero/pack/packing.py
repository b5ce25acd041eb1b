"""Writes a pack and a game's options into the record that the kernels read."""

import math

from balance_sim.core.records import new_record
from balance_sim.packs.model import Pack
from balance_sim.rhino_hero.pack.schema import RoofRow, Settings, by_seat, hands, starts_by_lot
from balance_sim.rhino_hero.rules.game import REFERENCE_STOREY
from balance_sim.rhino_hero.rules.state import Collapse, Components, Symbol, roof_kind
from balance_sim.ruleset import Setup

_FOUNDATION_WALLS = {"easy": 2, "expert": 1}


def kind_in(row: RoofRow) -> int:
    return roof_kind(Symbol[row.symbol.upper()], row.walls)


def pieces(pack: Pack) -> list[tuple[str, RoofRow]]:
    """A row for each kind of roof in the deck."""
    return [("roofs", row) for row in {kind_in(row): row for row in pack.deck("roofs")}.values()]


def tried_as(pack: Pack) -> dict[str, str]:
    """Map each roof's id that trials do not use to the id that they use instead.

    Roofs of one kind are one piece in play.
    """
    by_kind = {kind_in(row): row.id for _, row in pieces(pack)}
    return {row.id: by_kind[kind_in(row)] for row in pack.deck("roofs") if row.id not in by_kind.values()}


def pack_record(setup: Setup) -> Components:
    settings: Settings = setup.pack.settings
    record = new_record(Components)
    record.players, record.walls, record.draw_roofs = setup.players, settings.walls, settings.draw_roofs
    record.foundation = roof_kind(Symbol.NONE, _FOUNDATION_WALLS[settings.foundation])
    record.towers_fall = settings.towers_fall
    record.start_by_lot = starts_by_lot(setup)
    for name in Collapse.model_fields:
        setattr(record.collapse, name, getattr(settings.collapse, name))
    record.rhino_strain = math.exp(settings.collapse.rhino_move)
    clumsiness = by_seat(settings.clumsiness, setup.players, "clumsiness")
    for seat, hand in enumerate(hands(setup)):
        record.hands[seat], record.clumsiness[seat] = hand, clumsiness[seat]
    for number, (_, row) in enumerate(pieces(setup.pack)):
        record.pieces[kind_in(row)] = number
    # The roofs are sorted, so that the order of a table's rows changes no game.
    for roof in sorted(map(kind_in, setup.pack.deck("roofs"))):
        record.roofs[record.roof_count] = roof
        record.roof_count += 1
        record.copies[roof] += 1
    for storey in range(1, len(record.height_terms)):
        record.height_terms[storey] = settings.collapse.height * math.log(storey / REFERENCE_STOREY)
    return record
