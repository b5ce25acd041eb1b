"""Checks a pack and a table's options, and writes them into the record that the kernels read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from pydantic import ValidationError

from balance_sim.errors import require, unless
from balance_sim.packs.model import Pack, explain, mistake
from balance_sim.records import new_record
from balance_sim.rhino_hero.schema import (
    MAX_PLAYERS,
    MAX_ROOFS,
    MIN_PLAYERS,
    Collapse,
    Options,
    RoofRow,
    Settings,
    Symbol,
)
from balance_sim.rhino_hero.state import Components, roof_kind
from balance_sim.rhino_hero.tower import REFERENCE_STOREY
from balance_sim.ruleset import Setup

T = TypeVar("T")

_FOUNDATION_WALLS = {"easy": 2, "expert": 1}
_ROUNDING = 1e-4  # by which a written covariance may miss being one


def check_pack(pack: Pack) -> Iterator[str]:
    settings: Settings = pack.settings
    roofs, counts = len(pack.deck("roofs")), MAX_PLAYERS - MIN_PLAYERS + 1
    yield from unless(
        roofs <= MAX_ROOFS, f"roofs.csv has {roofs} roofs; the engine holds at most {MAX_ROOFS}."
    )
    yield from unless(
        len(settings.hand_sizes) in (1, counts),
        f"hand_sizes needs one size, or one each for {MIN_PLAYERS} to {MAX_PLAYERS} players. "
        "For a hand a seat, use --hand 5,5,4.",
    )
    if covariance := settings.collapse.covariance:
        terms = len(Collapse.model_fields)
        yield from unless(
            len(covariance) == terms**2 and _is_covariance(np.reshape(covariance, (terms, terms))),
            f"collapse.covariance must be empty, or a {terms} by {terms} covariance as calibrate writes it.",
        )


def _is_covariance(matrix: np.ndarray) -> bool:
    return bool(np.allclose(matrix, matrix.T) and np.linalg.eigvalsh(matrix).min() >= -_ROUNDING)


def official_hand(pack: Pack, players: int) -> int:
    sizes: Sequence[int] = pack.settings.hand_sizes
    return sizes[min(players - MIN_PLAYERS, len(sizes) - 1)]


def by_seat(values: Sequence[T], players: int, name: str) -> list[T]:
    require(len(values) in (1, players), f"{name} lists {len(values)} seats, but {players} play.")
    return list(values) * (players // len(values))


def hands(setup: Setup) -> list[int]:
    return by_seat(
        setup.options["hand"] or [official_hand(setup.pack, setup.players)], setup.players, "--hand"
    )


def resolve(setup: Setup) -> Setup:
    """Check the options against the pack. The hand becomes a list, or stays None for the official one."""
    if setup.options["hand"] is not None:
        try:
            setup = replace(setup, options={"hand": list(Options.model_validate(setup.options).hand)})
        except ValidationError as error:
            raise mistake("--hand", explain(error)[1]) from None
    by_seat(setup.pack.settings.clumsiness, setup.players, "clumsiness")
    needed, held = sum(hands(setup)), len(setup.pack.deck("roofs"))
    require(
        needed <= held,
        f"This deal needs {needed} roofs, and the deck has {held}: "
        f"{setup.players} players can hold {held // setup.players} each at most.",
    )
    return setup


def describe(setup: Setup) -> str:
    settings, dealt = setup.pack.settings, hands(setup)
    hand = ", ".join(map(str, dealt if len(set(dealt)) > 1 else dealt[:1]))
    clumsy = f", clumsiness {', '.join(f'{each:g}' for each in settings.clumsiness)}" * any(
        settings.clumsiness
    )
    return f"{setup.players} players, hands of {hand}, {settings.foundation} foundation{clumsy}"


def kind_of(row: RoofRow) -> int:
    return roof_kind(Symbol[row.symbol.upper()], row.walls)


def pieces(pack: Pack) -> list[tuple[str, RoofRow]]:
    """A row for each kind of roof in the deck."""
    return [("roofs", row) for row in {kind_of(row): row for row in pack.deck("roofs")}.values()]


def pack_record(setup: Setup) -> Components:
    settings: Settings = setup.pack.settings
    record = new_record(Components)
    record.players, record.walls, record.draw_roofs = setup.players, settings.walls, settings.draw_roofs
    record.foundation = roof_kind(Symbol.NONE, _FOUNDATION_WALLS[settings.foundation])
    record.towers_fall = settings.towers_fall
    for name in Collapse.model_fields:
        setattr(record.collapse, name, getattr(settings.collapse, name))
    record.rhino_strain = math.exp(settings.collapse.rhino_move)
    clumsiness = by_seat(settings.clumsiness, setup.players, "clumsiness")
    for seat, hand in enumerate(hands(setup)):
        record.hands[seat], record.clumsiness[seat] = hand, clumsiness[seat]
    for number, (_, row) in enumerate(pieces(setup.pack)):
        record.pieces[kind_of(row)] = number
    # Sorted, so that the order of a table's rows changes no game.
    for roof in sorted(map(kind_of, setup.pack.deck("roofs"))):
        record.roofs[record.roof_count] = roof
        record.roof_count += 1
        record.copies[roof] += 1
    for storey in range(1, len(record.height_terms)):
        record.height_terms[storey] = settings.collapse.height * math.log(storey / REFERENCE_STOREY)
    return record
