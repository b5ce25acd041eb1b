"""Rhino Hero as the rest of the product sees it: its ruleset, and the columns in which its results are
stored.
"""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.play import Verbs
from balance_sim.core.stepping import Records
from balance_sim.packs.model import PackSchema
from balance_sim.rhino_hero import narration
from balance_sim.rhino_hero.pack import packing, schema
from balance_sim.rhino_hero.pack.schema import RANGES, describe, problems_of, resolve, starts_by_lot
from balance_sim.rhino_hero.rules import game
from balance_sim.rhino_hero.rules.game import determinize, result
from balance_sim.rhino_hero.rules.state import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    WALL_MARKS,
    Action,
    Chance,
    Components,
    Ending,
    Game,
    Result,
    State,
    Symbol,
)
from balance_sim.ruleset import Columns, Labels, Ruleset, Setup, seat_columns

ROW_TABLES = ("games", "seats")  # The table "turns" is added on request.
_ENDINGS = [ending.name.lower() for ending in Ending]
_FAILED = ["", *(action.name.lower() for action in list(Action)[1:])]  # A draw never fails.

_HERE = Path(__file__).parent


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


_RECORDS = Records(State, Game, Components, Chance, Result)
_VERBS = Verbs(
    game.new_game,
    game.legal_moves,
    game.apply,
    game.is_over,
    result,
    determinize,
    game.piece_of,
    game.on_show,
    standing=game.roofs_held,
)

RULESET = Ruleset(
    name="rhino-hero",
    title="Rhino Hero",
    version=1,
    players=range(MIN_PLAYERS, MAX_PLAYERS + 1),
    schema=PackSchema(_HERE / "pack" / "data", schema.Settings, schema.TABLES, problems_of),
    records=_RECORDS,
    verbs=_VERBS,
    sources=_HERE,
    resolve=resolve,
    describe=describe,
    explain=narration.explain,
    pack_record=packing.pack_record,
    pieces=packing.pieces,
    tried_as=packing.tried_as,
    ranges=RANGES,
    tables=ROW_TABLES,
    rows=rows,
    labels=labels,
    narrator=partial(narration.RhinoNarrator, _RECORDS, _VERBS),
    move_texts=narration.move_texts,
    observation=narration.observation,
)
