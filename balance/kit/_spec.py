"""Derives the `GameSpec` of a user's game from its file.

That includes its rough costs, which come from a few random games, its figures and its options.
"""

import json
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any

from balance.base.flags import Flag, flag_name
from balance.base.known_code import require_known
from balance.kit._contest import contest_of
from balance.kit._handicap import handicap_of
from balance.kit._pack_guide import guide_of
from balance.scenarios.game_spec import (
    Costs,
    GameSource,
    GameSpec,
    Part,
)
from balance.scenarios.registry import is_reserved
from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.scenario_info import DealtField, FigureInfo
from balance_reports.kit.figures import measures_of
from balance_reports.kit.game import report_of
from balance_sim.core.errors import InputError
from balance_sim.kit.dealing import (
    BY_LOT,
    FACTIONS,
    dealt_chances,
    dealt_columns,
    dealt_tables,
    own_factions_field,
    require_dealable,
)
from balance_sim.kit.packing import GUIDE
from balance_sim.kit.probe import Probe, probe
from balance_sim.kit.public.fields import NONE, Seat
from balance_sim.kit.reading.definition import Definition, definition_of
from balance_sim.kit.reading.returns import returned_by
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_sim.kit.ruleset import ruleset_of
from balance_sim.kit.schema import options_model, schema_of
from balance_sim.kit.speech import require_clear_sayings
from balance_sim.kit.wording import spaced
from balance_sim.packs.loading import shipped_pack
from balance_sim.packs.model import Piece
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup
from balance_strategies.kit.expert import PASSES
from balance_strategies.kit.inputs import is_deterministic
from balance_strategies.kit.roster import roster_of

# These are the seconds for a move, for a line of the game's file, and for a slow line besides.
_COMPILED_SECONDS, _PLAIN_SECONDS = (12e-9, 0.6e-9, 7e-9), (12e-6, 0.25e-6, 0.25e-6)
# A network takes this long to decide, and this long to learn from it.
_DECIDING_SECONDS, _LEARNING_SECONDS = 1.0e-6, 2.8e-6
# Remembering adds at least this much to a decision, and this much for each hidden card that a seat follows.
_REMEMBERING_SECONDS, _FOLLOWING_SECONDS = 2.2e-6, 35e-9
_TRIAL_SECONDS = 0.1e-6  # It takes this long to try a move on a copy, beside the move itself.
_READING_SECONDS, _COPYING_SECONDS = 3e-9, 0.3e-9  # Each field of the position adds these to the two.
_SPARRING_FACTOR = 1.2  # In training, rivals make moves too.
_SEARCHED_SHARE = 0.6  # With luck or secrets, a search spends about this share of its passes, on average.
# Dealing the unseen cards again has a fixed cost, and a cost per card.
_DEAL_SECONDS, _CARD_SECONDS = 60e-9, 6e-9
_AFFORDABLE_SECONDS = 250e-6  # If a game takes longer than this, a study plays fewer games by default.
_SIMULATE_SECONDS, _TUNING_SECONDS = 5, 100
_MAX_TUNING_GAMES = 2_000_000

probe_of = lru_cache(256)(probe)

_HOW_TO_ADD = {
    Part.PIECES: "Add a function marked @takes(Card), which gives the card that a move takes.",
    Part.HANDICAP: 'Add HANDICAP = "start_coins", naming a PerSeat setting of which more is better.',
    Part.STYLES: "Add a function marked @strategy.",
    Part.RANGES: "Write an estimated setting as 'goal: int = between(100, 80, 120)'.",
}


def _learned_seconds(game: Definition, found: Probe, at_random: float, players: int, cards: int) -> float:
    fields, remembers = len(game.leaves), any(leaf.is_hidden for leaf in game.leaves)
    following = players * found.hidden_cards * _FOLLOWING_SECONDS
    remembering = max(_REMEMBERING_SECONDS, following + cards * _CARD_SECONDS)
    deciding = _DECIDING_SECONDS + remembers * remembering + fields * _READING_SECONDS
    trying = _TRIAL_SECONDS + fields * _COPYING_SECONDS + at_random / (found.moves + 1)
    return at_random + found.decisions * deciding + found.choices * trying


def costs_of(game: Definition, setup: Setup, *, plain: bool) -> Costs:
    found = probe_of(game, setup)
    per_move, per_line, per_slow_line = _PLAIN_SECONDS if plain else _COMPILED_SECONDS
    at_random = (found.moves + 1) * per_move + found.lines * per_line + found.slow_lines * per_slow_line
    # This is the cost of trying every legal move once.
    trying = found.choices * max(at_random / (found.moves + 1), found.guide_slow_lines * per_slow_line)
    cards = sum(row.copies for rows in setup.pack.tables.values() for row in rows)
    trying += found.decisions * (_DEAL_SECONDS + cards * _CARD_SECONDS)
    is_guided = any(strategy.name == GUIDE for strategy in game.functions.strategies)
    default_seconds = at_random + (trying if is_guided else 0)
    learned = _learned_seconds(game, found, at_random, setup.players, cards)
    passes = PASSES * (1 if is_deterministic(game) else _SEARCHED_SHARE)
    return Costs(
        seconds_per_game=lambda _: default_seconds,
        decisions_per_seat=max(1, round(found.decisions / setup.players)),
        forced_moves=round(found.moves - found.decisions),
        searched_share=1,
        # Each halving tries every move that is left, which comes to about twice the moves in all.
        min_rollouts=0 if is_guided else 2 * found.choices / max(1, found.decisions),
        max_slowdown=_AFFORDABLE_SECONDS / default_seconds,
        simulate_seconds=_SIMULATE_SECONDS,
        tuning_games=int(min(_MAX_TUNING_GAMES, _TUNING_SECONDS / (at_random + trying))),
        learned_factor=learned / default_seconds,
        expert_factor=passes * learned / default_seconds,
        training_factor=(_SPARRING_FACTOR * learned + found.decisions * _LEARNING_SECONDS) / default_seconds,
    )


@lru_cache(32)
def figures_of(game: Definition) -> tuple[FigureInfo, ...]:
    figures = []
    for figure in game.functions.figures:
        shape = Shape(float) if figure.is_part else returned_by(game, figure.name)
        figures.append(
            FigureInfo(
                figure.name,
                figure.label,
                figure.by_seat,
                figure.is_share,
                _names(game, shape),
                shape.table,
                figure.is_part,
            )
        )
    for name, leaf in dealt_columns(game).items():
        label = spaced(name.removeprefix("dealt_")).capitalize()
        figures.append(FigureInfo(name, label, True, False, table=leaf.shape.table, is_dealt=True))
    return tuple(figures)


@lru_cache(256)
def _measures(game: Definition, setup: Setup) -> GameMeasures:
    return measures_of(figures_of(game), contest_of(game, setup))


def _dealt_fields(game: Definition, setup: Setup) -> tuple[DealtField, ...]:
    chances, fields = dealt_chances(game, setup), [figure for figure in figures_of(game) if figure.is_dealt]
    rows = {
        field.name: [setup.pack.tables[field.table][row] for row in chances[field.name]] for field in fields
    }
    uses = Counter(row.label for own in rows.values() for row in own)

    def name_of(row: Piece, field: FigureInfo) -> str:
        has_twin = sum(other.label == row.label for other in rows[field.name]) > 1
        marks = [row.id] * has_twin + [field.label.lower()] * (len(fields) > 1)
        return f"{row.label} ({', '.join(marks)})" if uses[row.label] > 1 else row.label

    return tuple(
        DealtField(
            field.name,
            field.label,
            field.table,
            tuple(row.id for row in rows[field.name]),
            tuple(name_of(row, field) for row in rows[field.name]),
            tuple(chances[field.name].values()),
        )
        for field in fields
    )


def _names(game: Definition, shape: Shape) -> dict[int, str]:
    if shape.kind is IntEnum:
        return {int(member): spaced(member.name).capitalize() for member in shape.cls}
    if shape.kind is Seat:
        return {NONE: "Nobody", **{seat: f"Seat {seat + 1}" for seat in range(game.players[-1])}}
    return {NONE: "No card"} if shape.kind == CARD else {}


@dataclass(frozen=True, kw_only=True)
class OwnSpec(GameSpec):
    definition: Definition

    def how_to_add(self, part: Part) -> str:
        return _HOW_TO_ADD[part]

    def lacks(self, part: Part, needed_by: str) -> InputError:
        return InputError(f"{super().lacks(part, needed_by)} {self.how_to_add(part)}")

    def costs_at(self, setup: Setup) -> Costs:
        return costs_of(self.definition, setup, plain=bool(self.source and self.source.plain))

    def measures_at(self, setup: Setup) -> GameMeasures:
        return _measures(self.definition, setup)

    def dealt_at(self, setup: Setup) -> tuple[DealtField, ...]:
        return _dealt_fields(self.definition, setup)


def spec_of(source: GameSource) -> OwnSpec:
    return _spec(source.model_dump_json())


@lru_cache(32)
def _spec(text: str) -> OwnSpec:
    source = GameSource.model_validate(json.loads(text))
    require_known(source.file, source.code)
    game = definition_of(source.file, source.code, source.constants, has_only_rivals=source.has_only_rivals)
    require_clear_sayings(game)
    require_dealable(game)
    schema = schema_of(game, source.tables, source.settings)
    game = game.fitting(shipped_pack(schema))
    rules = ruleset_of(game, schema, plain=source.plain)

    choices = {name: _choices(field.shape) for name, field in game.options.fields.items()}
    figures = figures_of(game)
    has_sides = game.functions.winning.has_sides
    sides_at = (lambda setup: _measures(game, setup).contest.fixed_sides) if has_sides else None
    return OwnSpec(
        rules,
        roster_of(game),
        handicaps=(handicap_of(game.handicap, sides_at),) if game.handicap else (),
        variants={name: words for name, words in choices.items() if words},
        measures=measures_of(figures),
        report=report_of(figures, game.script.file),
        source=source,
        options=(*(_flag(game, name, words) for name, words in choices.items()), *_factions_flag(game)),
        guide=guide_of(game),
        figures=figures,
        definition=game,
    )


def _factions_flag(game: Definition) -> list[Flag]:
    tables = " and ".join(map(spaced, dealt_tables(game)))
    if not tables:
        flag = Flag("IDS", "Only for a game with a Dealt field.", keyword=FACTIONS)
        return [] if own_factions_field(game) else [flag]
    joined = " Join the ids of one seat with +." if len(dealt_columns(game)) > 1 else ""
    text = f"The seats' {tables}, separated by commas; '{BY_LOT}' is by lot.{joined} Default: all by lot."
    return [Flag("IDS", text, keyword=FACTIONS, is_ordered=True)]


def _choices(shape: Any) -> tuple[str, ...]:
    return tuple(normalize(member.name) for member in shape.cls) if shape.kind is IntEnum else ()


def _flag(game: Definition, name: str, choices: tuple[str, ...]) -> Flag:
    line = game.options.fields[name].line
    if is_reserved(name):
        raise game.script.mistake(line, f"the studies have an option {flag_name(name)} already")
    about = (game.script.comment_on(line) or spaced(name)).rstrip(".")
    listed = f": {', '.join(choices)}" if choices else ""
    text = f"{about[0].upper()}{about[1:]}{listed}. Default: {getattr(options_model(game)(), name)}."
    return Flag("VALUE", text, keyword=name, choices=choices)
