"""Turns the results of a user's game into the columns that are stored."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.kit.dealing import dealt_rows
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.winning import Winning
from balance_sim.ruleset import Columns, Setup, seat_columns

TABLES = ("games", "seats")


def rows(
    game: Definition, setup: Setup, results: NDArray[Any], first_game: int, wanted: Collection[str]
) -> dict[str, Columns]:
    numbers, players = np.arange(first_game, first_game + len(results)), setup.players
    winning = game.functions.winning
    games: Columns = {"game": numbers, **{name: results[name] for name in ("rounds", "moves", "decisions")}}
    if winning.is_cooperative:
        games["won"] = results["seats"]["win_share"][:, 0] > 0
    seats = seat_columns(numbers, results["seats"][:, :players])
    seats |= {name: column.ravel() for name, column in _standings(winning, results, players).items()}
    seats |= dealt_rows(game, setup, results)
    first = 0
    for figure in game.functions.figures:
        count = players if figure.by_seat else 1
        values = results["figures"][:, first : first + count].ravel()
        (seats if figure.by_seat else games)[figure.name] = (
            values != 0 if figure.is_share else values.astype(float)
        )
        first += count
    return {"games": games, "seats": seats}


def _standings(winning: Winning, results: NDArray[Any], players: int) -> dict[str, NDArray[Any]]:
    """Return the columns of scores and sides, by game and seat. A score has the file's own sign."""
    scores, sides = results["scores"][:, :players], results["sides"][:, :players]
    found = {"side": sides} if winning.has_sides else {}
    if not winning.has_score:
        return found
    found["score"] = 0.0 - scores if winning.lowest_wins else scores
    if winning.has_sides:
        together = sides[:, :, None] == sides[:, None, :]
        own = (scores[:, None, :] * together).sum(axis=2) / together.sum(axis=2)
        rival = np.where(together, -np.inf, own[:, None, :]).max(axis=2)
        found["side_score"] = 0.0 - own if winning.lowest_wins else own
        found["lead"] = np.where(np.isfinite(rival), own - rival, 0.0)
    return found
