"""Rhino Hero, as the rest of the product sees it."""

from pathlib import Path

from balance_sim.packs.model import PackSchema
from balance_sim.play import Verbs
from balance_sim.rhino_hero import narration, rows
from balance_sim.rhino_hero.pack import packing, schema, validation
from balance_sim.rhino_hero.pack.ranges import RANGES
from balance_sim.rhino_hero.rules import determinization, game, limits, scoring
from balance_sim.rhino_hero.rules.state import Chance, Components, Game, Result, State
from balance_sim.ruleset import Records, Ruleset

_HERE = Path(__file__).parent

RULESET = Ruleset(
    name="rhino-hero",
    title="Rhino Hero",
    version=1,
    players=range(limits.MIN_PLAYERS, limits.MAX_PLAYERS + 1),
    schema=PackSchema(_HERE / "pack" / "data", schema.Settings, schema.TABLES, validation.problems_of),
    records=Records(State, Game, Components, Chance, Result),
    verbs=Verbs(
        game.new_game,
        game.legal_moves,
        game.apply,
        game.is_over,
        scoring.result,
        determinization.determinize,
        game.piece_of,
        game.on_show,
    ),
    sources=_HERE,
    resolve=validation.resolve,
    describe=validation.describe,
    explain=narration.explain,
    pack_record=packing.pack_record,
    pieces=packing.pieces,
    tried_as=packing.tried_as,
    ranges=RANGES,
    tables=rows.TABLES,
    rows=rows.rows,
    labels=rows.labels,
    narrate=narration.narrate,
)
