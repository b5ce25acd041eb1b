"""Turns a chunk of results into the columns that are stored."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.rhino_hero.pack.validation import starts_by_lot
from balance_sim.rhino_hero.rules.state import Action, Ending
from balance_sim.rhino_hero.rules.vocabulary import WALL_MARKS, Symbol
from balance_sim.ruleset import Columns, Labels, Setup, seat_columns

TABLES = ("games", "seats")  # and on request, "turns"
_ENDINGS = [ending.name.lower() for ending in Ending]
_FAILED = ["", *(action.name.lower() for action in list(Action)[1:])]  # a draw never fails


def labels(_: Setup) -> dict[str, list[str]]:
    return {"ending": _ENDINGS, "failed": _FAILED}


def rows(setup: Setup, results: NDArray[Any], first_game: int, wanted: Collection[str]) -> dict[str, Columns]:
    numbers = np.arange(first_game, first_game + len(results))
    fell = results["ending"] == Ending.COLLAPSE
    failed = results["last_action"] * fell
    games: Columns = {
        "game": numbers,
        "ending": Labels(results["ending"], _ENDINGS),
        "storeys": results["storeys"],
        "failed": Labels(failed, _FAILED),
        "toppled_by": (results["builder"] + 1) * fell,
        "one_wall_storeys": results["one_wall_storeys"],
        "decisions": results["decisions"],
    }
    tables = {"games": games}
    if "seats" in wanted:
        tables["seats"] = seat_columns(numbers, results["seats"][:, : setup.players])
        if starts_by_lot(setup):
            starters = results["turns"]["seat"][:, :1]
            tables["seats"]["started"] = (starters == np.arange(setup.players)).ravel()
    if "turns" in wanted:
        tables["turns"] = _turns(results, numbers, failed)
    return tables


def _turns(results: NDArray[Any], numbers: NDArray[Any], failed: NDArray[Any]) -> Columns:
    counts = results["turn_count"].astype(np.int64)
    game, turn = np.nonzero(np.arange(counts.max()) < counts[:, None])
    turns = results["turns"][game, turn]
    return {
        "game": numbers[game],
        "storey": turn + 1,
        "seat": turns["seat"] + 1,
        "hand": turns["hand"],
        "walls": turns["built_on"] % WALL_MARKS + 1,
        "rhino_moved": turns["built_on"] // WALL_MARKS == Symbol.RHINO,
        "roofs": turns["roofs"],
        "failed": Labels(failed[game] * (turn + 1 == counts[game]), _FAILED),
    }
