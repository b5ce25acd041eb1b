"""The `pack export` and `pack check` commands, which write a pack for editing and validate an edited one."""

import os
from pathlib import Path

from balance.base.files import empty_folder, write_atomically
from balance.base.flags import DEFAULT_GAME
from balance.base.inputs import Inputs
from balance.base.values import Changes, user_path
from balance.scenarios.game_spec import GameSpec
from balance.scenarios.options import ScenarioOptions, likely_game
from balance.scenarios.registry import game_named
from balance_sim.core.errors import InputError, PackError, collected, require
from balance_sim.packs.differences import describe_changes, reworded_pieces
from balance_sim.packs.loading import load_pack
from balance_sim.packs.model import SETTINGS, Pack, PackSchema
from balance_sim.packs.places import WORKBOOK_ENDINGS
from balance_sim.packs.sources import GUIDE_FILE, GUIDE_SHEET
from balance_sim.packs.writing import pack_files


def export_pack(
    folder: str | Path, *, game: str = DEFAULT_GAME, pack: str | Path | None = None, set: Changes = ()
) -> list[str]:
    """Write every table, the settings and a guide into a new folder or workbook, and return the lines to
    print.
    """
    chosen, path = game_named(game), user_path(folder, "The pack")
    schema, loaded = chosen.rules.schema, ScenarioOptions(game, pack=pack, set=set).user_pack()
    require(
        SETTINGS not in schema.tables, f"A pack cannot hold a table named {SETTINGS}. Give it another name."
    )
    guide = (
        (schema.shipped / GUIDE_FILE).read_text("utf-8") if isinstance(schema.shipped, Path) else chosen.guide
    )
    try:
        if path.suffix.lower() in (*WORKBOOK_ENDINGS, ".zip"):
            return _export_workbook(path, loaded, schema, guide)
        files = {**pack_files(loaded, schema), GUIDE_FILE: guide.encode()}
        empty_folder(path, "Name a new folder.")
        for name, content in files.items():
            write_atomically(path / name, content)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    return [
        f"Wrote {len(files)} files to {path}. {GUIDE_FILE} explains the columns.",
        "Edit what you like, delete the rest, and give the folder to --pack.",
    ]


def _export_workbook(path: Path, pack: Pack, schema: PackSchema, guide: str) -> list[str]:
    from balance_sim.packs.workbook import workbook_file  # slow to import

    require(
        path.suffix.lower() == ".xlsx", f"A pack is exported as a folder or as .xlsx: try {path.stem}.xlsx."
    )
    require(
        not os.path.lexists(path), f"{path} is already there, and will not be overwritten. Name a new file."
    )
    write_atomically(path, workbook_file(pack, schema, guide))
    return [
        f"Wrote {path}, with a sheet for each table. The sheet '{GUIDE_SHEET}' explains the columns.",
        "Edit what you like, save it, and give the file to --pack.",
    ]


def check_pack(folder: str | Path, *, game: str | None = None) -> list[str]:
    """Return a line for each change that a valid pack makes.

    An invalid pack raises an error that lists its problems.
    """
    path = user_path(folder, "The pack")
    try:
        with collected() as notices:
            chosen = game_named(game) if game else likely_game(path) or game_named(DEFAULT_GAME)
            pack = load_pack(chosen.rules.schema, path)
    except PackError as error:
        count = len(error.problems)
        raise InputError(
            "\n".join([*error.problems, f"{count} {'problems' if count > 1 else 'problem'}."])
        ) from None
    shipped = load_pack(chosen.rules.schema)
    changes = describe_changes(shipped, pack)
    reworded = reworded_pieces(shipped, pack, chosen.rules.explain)
    lines = [
        f"{path} is a valid pack of {chosen.rules.title}. "
        + ("It changes:" if changes else "It changes nothing.")
    ]
    lines += [f"- {change}" for change in changes]
    if reworded:
        lines += [
            "The new and rewritten pieces read:",
            *(f"- {label}: {text}" for label, text in reworded.items()),
        ]
    with collected():  # Loading the pack again would repeat the notices.
        return [*lines, *(f"Note: {notice}" for notice in notices), *_unplayable(chosen, path)]


def _unplayable(game: GameSpec, folder: Path) -> list[str]:
    """Notes on the set-ups that cannot be played, since a valid pack may still be too small for some."""
    notes = []
    variants = [{name: value} for name, values in game.variants.items() for value in values]
    for players in game.rules.players:
        for options in variants if variants and players > 1 else [{}]:
            try:
                ScenarioOptions(
                    game.name, players, "random", folder, (), options, inputs=Inputs(game=game.source)
                ).scenario()
            except InputError as error:
                notes.append(f"Note: {error}")
    return list(dict.fromkeys(notes))
