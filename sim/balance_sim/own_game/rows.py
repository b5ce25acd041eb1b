"""Turns a chunk of results into the columns that are stored."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.own_game.reading.definition import Definition
from balance_sim.ruleset import Columns, Setup, seat_columns

TABLES = ("games", "seats")


def rows(
    game: Definition, setup: Setup, results: NDArray[Any], first_game: int, wanted: Collection[str]
) -> dict[str, Columns]:
    numbers, players = np.arange(first_game, first_game + len(results)), setup.players
    games: Columns = {"game": numbers, **{name: results[name] for name in ("rounds", "moves", "decisions")}}
    seats = seat_columns(numbers, results["seats"][:, :players]) | {
        "score": results["scores"][:, :players].ravel()
    }
    first = 0
    for figure in game.functions.figures:
        count = players if figure.by_seat else 1
        values = results["figures"][:, first : first + count].ravel()
        (seats if figure.by_seat else games)[figure.name] = (
            values != 0 if figure.is_share else values.astype(float)
        )
        first += count
    return {"games": games, "seats": seats}
