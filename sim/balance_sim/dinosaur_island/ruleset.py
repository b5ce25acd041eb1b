"""Dinosaur Island, as the rest of the product sees it."""

from pathlib import Path

from balance_sim.dinosaur_island import (
    checks,
    game,
    imagining,
    limits,
    narration,
    packing,
    pieces,
    purchases,
    rows,
    schema,
    scoring,
)
from balance_sim.dinosaur_island.components import Components
from balance_sim.dinosaur_island.doubt import DOUBTS
from balance_sim.dinosaur_island.results import Result
from balance_sim.dinosaur_island.state import Chance, Game, State
from balance_sim.packs.model import PackSchema
from balance_sim.play import Verbs
from balance_sim.ruleset import Records, Ruleset

_HERE = Path(__file__).parent

RULESET = Ruleset(
    name="dinosaur-island",
    title="Dinosaur Island",
    version=1,
    players=range(1, limits.MAX_PLAYERS + 1),
    options={"objectives": None, "twists": None},
    schema=PackSchema(_HERE / "data", schema.Settings, schema.TABLES, checks.check_pack),
    records=Records(State, Game, Components, Chance, Result),
    verbs=Verbs(
        game.new_game,
        game.legal_moves,
        game.apply,
        game.is_over,
        scoring.result,
        imagining.imagine,
        purchases.piece_of,
        purchases.on_show,
    ),
    sources=_HERE,
    resolve=checks.resolve,
    describe=checks.describe,
    explain=pieces.explain,
    pack_record=packing.pack_record,
    pieces=packing.pieces,
    doubts=DOUBTS,
    tables=rows.TABLES,
    rows=rows.rows,
    narrate=narration.narrate,
)
