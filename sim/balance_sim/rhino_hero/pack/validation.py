"""Checks a pack, and a game's options against it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from pydantic import ValidationError

from balance_sim.errors import require, unless
from balance_sim.packs.model import Pack, explain, mistake
from balance_sim.rhino_hero.pack.schema import Options, Settings
from balance_sim.rhino_hero.rules.limits import MAX_PLAYERS, MAX_ROOFS, MIN_PLAYERS
from balance_sim.rhino_hero.rules.settings import Collapse
from balance_sim.ruleset import Setup

T = TypeVar("T")

_ROUNDING = 1e-4  # by which a written covariance may miss being one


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
        phrases["clumsiness"] = f"clumsiness {', '.join(f'{each:g}' for each in settings.clumsiness)}"
    if starts_by_lot(setup):
        phrases["start"] = "start player by lot"
    return phrases
