"""Builds the `Ruleset` through which the rest of the product uses a user's game."""

import hashlib
import os
from dataclasses import replace
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.core.errors import InputError, require
from balance_sim.core.kernel import RuleError
from balance_sim.kit import dealing, wording
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.memory.history import seen_move
from balance_sim.kit.narration import KitNarrator
from balance_sim.kit.observations import observation
from balance_sim.kit.packing import pack_record
from balance_sim.kit.public.fields import PerSeat
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.moves import DETAIL_BITS, DETAIL_MASK, MIN_DETAIL
from balance_sim.kit.reading.questions.stack import DECLINED
from balance_sim.kit.reading.references import References
from balance_sim.kit.reading.shapes import CARD
from balance_sim.kit.records import RECORDS, Components
from balance_sim.kit.rows import TABLES, rows
from balance_sim.kit.running.plain import plain_rules
from balance_sim.kit.schema import options_model
from balance_sim.kit.verbs import VERBS
from balance_sim.packs.model import Pack, PackSchema, Setting, explain, mistake
from balance_sim.packs.redrawing import Redraw
from balance_sim.packs.settings import shipped_settings, typed_settings
from balance_sim.ruleset import Fault, MoveKinds, Ruleset, Setup

_VERSION_DIGITS = 7


def ruleset_of(game: Definition, schema: PackSchema, *, plain: bool) -> Ruleset:
    has_ranges = any(setting.low is not None for setting in shipped_settings(schema).values())
    return Ruleset(
        name=game.name,
        title=game.title,
        version=int(hashlib.sha256(game.script.code.encode()).hexdigest()[:_VERSION_DIGITS], 16),
        players=game.players,
        schema=schema,
        records=RECORDS,
        verbs=VERBS,
        sources=Path(__file__).parent,
        pack_record=partial(_pack_record, game, plain),
        tables=TABLES,
        rows=partial(rows, game),
        narrator=partial(KitNarrator, game),
        move_texts=lambda setup, _, moves: [
            wording.move_text(game.moves, move, setup.pack) for move in moves
        ],
        observation=partial(observation, game),
        resolve=partial(_resolve, game),
        describe=partial(_describe, game),
        explain=wording.explain,
        pieces=partial(_pieces, game) if game.functions.takers else None,
        move_kinds=_move_kinds(game),
        ranges={"settings": partial(_redrawn, schema)} if has_ranges else {},
        seen_move=partial(seen_move, game),
        diagnose=partial(_diagnose, game),
    )


def _pack_record(game: Definition, plain: bool, setup: Setup) -> Components:
    game = game.fitting(setup.pack)
    if plain or os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        return _remembering(pack_record(game, setup, plain_rules(game).address))
    # The import is here because it loads Numba, which is slow.
    from balance_sim.kit.running.compiled import compiled_address

    return _remembering(pack_record(game, setup, compiled_address(game), is_compiled=True))


def _remembering(record: Components) -> Components:
    """Only a game that strategies may be asked about keeps what each seat knows."""
    record.remembers = True
    return record


def _pieces(game: Definition, pack: Pack) -> list[tuple[str, Any]]:
    return [(table, row) for table in game.functions.takers for row in pack.tables[table]]


def _move_kinds(game: Definition) -> MoveKinds | None:
    """The kind of a move is the first of its details that is an enum. A declined offer has no kind."""
    for place, detail in enumerate(game.moves.details.values()):
        if detail.shape.kind is IntEnum:
            names = {int(kind) - MIN_DETAIL: kind.name.lower() for kind in detail.shape.cls}
            return MoveKinds(place * DETAIL_BITS, DETAIL_MASK | DECLINED >> place * DETAIL_BITS, names)
    return None


def _describe(game: Definition, setup: Setup) -> dict[str, str]:
    dealt = {dealing.FACTIONS: dealing.factions_phrase(game, setup)} if dealing.dealt_tables(game) else {}
    return wording.describe(setup) | dealt


def _resolve(game: Definition, setup: Setup) -> Setup:
    dealt = dealing.factions_option(game, setup)
    try:
        given = {
            name: value for name, value in setup.options.items() if value is not None and name not in dealt
        }
        options = dict(options_model(game).model_validate(given))
    except ValidationError as error:
        name, problem = explain(error)
        raise mistake(f"--{name.replace('_', '-')}", problem) from None
    values = dict(setup.pack.settings) | options
    for name, field in (*game.settings.fields.items(), *game.options.fields.items()):
        if field.shape.kind == CARD and name in options:
            options[name] = _row_named(game, setup.pack, name, options[name])
        elif field.shape.kind is PerSeat:
            count = len(values[name])
            require(
                count == 1 or count >= setup.players,
                f"{name} has {count} values for {setup.players} players. Give one, or one for each seat.",
            )
    return replace(
        setup,
        options={
            name: list(option) if isinstance(option, tuple) else option for name, option in options.items()
        }
        | dealt,
    )


def _row_named(game: Definition, pack: Pack, option: str, text: str) -> str:
    try:
        return References(game.settings, pack).spelt(game.options.fields[option].shape, text)
    except ValueError as error:
        raise mistake(f"--{option.replace('_', '-')}", str(error)) from None


def _redrawn(schema: PackSchema, pack: Pack, redraw: Redraw) -> Pack:
    """Return the pack with each estimated setting drawn uniformly from its range."""
    entries = dict(pack.entries)
    for key, entry in pack.entries.items():
        if entry.low is not None and entry.high is not None and ("settings", key) not in redraw.spared:
            rng, is_whole = redraw.rng(key), isinstance(entry.value, int)
            value = (
                rng.randint(int(entry.low), int(entry.high))
                if is_whole
                else rng.uniform(entry.low, entry.high)
            )
            entries[key] = Setting(value=value, source=entry.source, low=entry.low, high=entry.high)
    return replace(pack, entries=entries, settings=typed_settings(schema.settings, entries, "--doubt"))


def _diagnose(game: Definition, fault: Fault) -> InputError:
    """Compiled code keeps no traceback, so the same game is played again with the rules uncompiled."""
    game, error = game.fitting(fault.setup.pack), RuleError()
    plain_rules(game).take_failure()
    try:
        fault.play_again(_remembering(pack_record(game, fault.setup, plain_rules(game).address)))
    except RuleError as again:
        error = again
    return explained(
        game, error, Scene(fault.setup, fault.state, f"game {fault.game:,} of seed {fault.seed}")
    )
