"""The roofs and settings of a Rhino Hero pack: their models, their checks, and how estimated values are
redrawn.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import numpy as np
from pydantic import Field, ValidationError

from balance_sim.core.errors import require, unless
from balance_sim.packs.model import LIST, Flag, Model, Number, Pack, Piece, Whole, explain, from_text, mistake
from balance_sim.packs.redrawing import Ranges, Redraw
from balance_sim.packs.tables.values import normalize
from balance_sim.rhino_hero.rules.state import (
    MAX_PLAYERS,
    MAX_ROOFS,
    MAX_WALLS,
    MIN_PLAYERS,
    WALL_MARKS,
    Collapse,
    Term,
)
from balance_sim.ruleset import Setup


class RoofRow(Piece):
    kind_column: ClassVar[str] = "symbol"

    symbol: Annotated[Literal["none", "rhino", "reverse", "skip", "draw", "double"], from_text(normalize)]
    walls: Annotated[Whole, Field(ge=1, le=WALL_MARKS)]


def _without_decimal_commas(text: str) -> str:
    """Refuse a decimal comma, which looks just like a list for two seats."""
    numbers = re.split(r",? +|; *", text.strip())
    if text != "0,0" and any(re.fullmatch(r"[-+−]?\d+,\d+", number) for number in numbers):
        decimals, seats = (" ".join(number.replace(",", mark) for number in numbers) for mark in ". ")
        raise ValueError(
            f"'{text}' could be read two ways. Write '{decimals}' for decimals, or '{seats}' by seat"
        )
    return text


Clumsiness = Annotated[
    tuple[Annotated[Number, Field(ge=-10, le=10)], ...],
    Field(min_length=1, max_length=MAX_PLAYERS),
    LIST,
    from_text(_without_decimal_commas),
]
HandSize = Annotated[Whole, Field(ge=1, le=MAX_ROOFS)]
Hands = Annotated[tuple[HandSize, ...], Field(min_length=1, max_length=MAX_PLAYERS), LIST]
Foundation = Annotated[Literal["easy", "expert"], from_text(normalize)]


class DoubtedCollapse(Collapse):
    covariance: Annotated[tuple[Term, ...], LIST]


class Doubt(Model):
    roofs_changed: Annotated[Number, Field(ge=0, le=1)]


class Settings(Model):
    hand_sizes: Annotated[tuple[HandSize, ...], LIST]
    walls: Annotated[Whole, Field(ge=WALL_MARKS, le=MAX_WALLS)]
    foundation: Foundation
    start_player: Annotated[Literal["first", "lot"], from_text(normalize)]
    draw_roofs: Annotated[Whole, Field(ge=0, le=MAX_ROOFS)]
    clumsiness: Clumsiness
    towers_fall: Flag
    collapse: DoubtedCollapse
    doubt: Doubt


class Options(Model):
    hand: Hands


TABLES: dict[str, type[Piece]] = {"roofs": RoofRow}


T = TypeVar("T")

_ROUNDING = 1e-4  # Rounding may leave a written covariance this far from a valid one.


def problems_of(pack: Pack) -> Iterator[str]:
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


def starts_by_lot(setup: Setup) -> bool:
    return bool(setup.pack.settings.start_player == "lot")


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


def describe(setup: Setup) -> dict[str, str]:
    settings, dealt = setup.pack.settings, hands(setup)
    phrases = {
        "players": f"{setup.players} players",
        "hand": f"hands of {', '.join(map(str, dealt if len(set(dealt)) > 1 else dealt[:1]))}",
        "foundation": f"{settings.foundation} foundation",
    }
    if any(settings.clumsiness):
        phrases["clumsiness"] = f"clumsiness {', '.join(f'{value:g}' for value in settings.clumsiness)}"
    if starts_by_lot(setup):
        phrases["start"] = "start player by lot"
    return phrases


_RANGE = 1.96  # Each end of a value's range is this many standard deviations away.


def _roofs(pack: Pack, draw: Redraw) -> Pack:
    kinds = [row for row in pack.deck("roofs") if ("roofs", row.id) not in draw.spared]

    def one(row: Any, rng: Random) -> Any:
        changed = rng.random() < pack.settings.doubt.roofs_changed
        return rng.choice(kinds).model_copy(update={"copies": 1}) if changed else row

    return draw.table(pack, "roofs", one)


def _model(pack: Pack, draw: Redraw) -> Pack:
    """Redraw the collapse model within each setting's range, or if it is calibrated, by its covariance."""
    model, terms = pack.settings.collapse, list(Collapse.model_fields)
    steps = np.array([draw.rng(term).gauss(0, 1) for term in terms])
    if model.covariance:
        sizes, axes = np.linalg.eigh(np.reshape(model.covariance, (len(terms), len(terms))))
        moves = axes @ (np.sqrt(sizes.clip(0)) * steps)
    else:
        entries = [pack.entries[f"collapse.{term}"] for term in terms]
        ends = [entry.high if step > 0 else entry.low for entry, step in zip(entries, steps, strict=True)]
        distances = [
            0 if end is None else abs(end - entry.value) for entry, end in zip(entries, ends, strict=True)
        ]
        moves = steps * distances / _RANGE
    values = {
        term: round(getattr(model, term) + float(move), 3)
        for term, move in zip(terms, moves, strict=True)
        if ("settings", f"collapse.{term}") not in draw.spared
    }
    redrawn = {
        f"collapse.{term}": pack.entries[f"collapse.{term}"].model_copy(update={"value": value})
        for term, value in values.items()
    }
    settings = pack.settings.model_copy(update={"collapse": model.model_copy(update=values)})
    return replace(pack, entries={**pack.entries, **redrawn}, settings=settings)


RANGES: Ranges = {"roofs": _roofs, "collapse model": _model}
