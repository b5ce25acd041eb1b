"""Dinosaur Island, as the rest of the product sees it."""

from functools import partial
from pathlib import Path

from balance_sim.core.moves import KIND_MASK
from balance_sim.core.play import Verbs
from balance_sim.core.stepping import Records
from balance_sim.dinosaur_island import rows
from balance_sim.dinosaur_island.pack import packing, schema, validation
from balance_sim.dinosaur_island.pack.ranges import RANGES
from balance_sim.dinosaur_island.pack.settings import Settings
from balance_sim.dinosaur_island.rules import game, scoring
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.game import determinize, on_show, piece_of
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Chance, Game, Result, State
from balance_sim.dinosaur_island.rules.vocabulary import MAX_PLAYERS
from balance_sim.dinosaur_island.text import board, narration, pieces, wording
from balance_sim.packs.model import PackSchema
from balance_sim.ruleset import MoveKinds, Ruleset

_HERE = Path(__file__).parent

_RECORDS = Records(State, Game, Components, Chance, Result)
_VERBS = Verbs(
    game.new_game,
    game.legal_moves,
    game.apply,
    game.is_over,
    scoring.result,
    determinize,
    piece_of,
    on_show,
    standing=scoring.standing,
    narrow=game.secure_first,
)

RULESET = Ruleset(
    name="dinosaur-island",
    title="Dinosaur Island",
    version=1,
    players=range(1, MAX_PLAYERS + 1),
    schema=PackSchema(_HERE / "pack" / "data", Settings, schema.TABLES, validation.problems_of),
    records=_RECORDS,
    verbs=_VERBS,
    sources=_HERE,
    resolve=validation.resolve,
    describe=validation.describe,
    explain=pieces.explain,
    pack_record=packing.pack_record,
    pieces=packing.pieces,
    move_kinds=MoveKinds(0, KIND_MASK, {kind.value: kind.name.lower() for kind in Move}),
    ranges=RANGES,
    tables=rows.TABLES,
    rows=rows.rows,
    labels=rows.labels,
    narrator=partial(narration.IslandNarrator, _RECORDS, _VERBS),
    move_texts=wording.move_texts,
    observation=board.observation,
)
