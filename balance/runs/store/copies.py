"""A run's copies of the user's files, under `inputs/`, and a new run that starts from them."""

import shutil
from datetime import datetime
from pathlib import Path

from balance.base.known_code import INPUTS
from balance.runs.migrations import RUN_FORMAT
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import numbered_folder
from balance_sim.core.errors import InputError, require, shortened
from balance_sim.packs.loading import shipped_pack
from balance_sim.packs.model import SETTINGS_FILE
from balance_sim.packs.writing import settings_file, table_file
from balance_strategies.network.files import digest_of

GAME_COPY = f"{INPUTS}/game"


def keep_game_files(folder: RunFolder) -> None:
    """Write a user's game as `--game` reads it, for the commands that play it again."""
    if (source := folder.manifest.source) and "game" in folder.manifest.request.keywords:
        schema = folder.game.rules.schema
        shipped = shipped_pack(schema)
        folder.write(f"{GAME_COPY}/{source.file}", source.code.encode())
        for table, rows in shipped.tables.items():
            folder.write(f"{GAME_COPY}/{table}.csv", table_file(rows, schema.tables[table]))
        if given := {key: entry for key, entry in shipped.entries.items() if source.settings.get(key)}:
            folder.write(f"{GAME_COPY}/{SETTINGS_FILE}", settings_file(given))


def _digests_of_copies(run: Path) -> dict[str, str]:
    """The hash of each copy. The hidden files that editors and spreadsheets leave are not copies."""
    copies = (path for path in (run / INPUTS).glob("[0-9]*/[!.~]*") if path.is_file())
    return {path.relative_to(run).as_posix(): digest_of(path.read_bytes()) for path in copies}


def require_same_copies(folder: RunFolder) -> None:
    recorded, found = folder.manifest.request.digests, _digests_of_copies(folder.path)
    for place in sorted({*recorded, *found}):
        require(
            recorded.get(place) == found.get(place) or Path(place).name.startswith((".", "~")),
            f"The files of {folder.path} are no longer those that it was played with: {shortened(place)} "
            f"has changed.\nPut it back as it was, or play the run afresh: {folder.manifest.command}",
        )


def restart_beside(old: RunFolder, version: str, build: str) -> RunFolder:
    """Make a new run beside the old one, with the same request and copies, in which nothing is played yet."""
    path = old.path.resolve()
    try:
        path = numbered_folder(path.parent, path.name)
        if (old.path / INPUTS).is_dir():
            shutil.copytree(old.path / INPUTS, path / INPUTS, copy_function=shutil.copyfile)
    except OSError as error:
        raise InputError(f"Cannot write a new run to {path.parent}: {error.strerror or error}.") from None
    manifest = old.manifest.with_only([]).replace(
        format=RUN_FORMAT,
        version=version,
        build=build,
        started=datetime.now().astimezone().isoformat(),
        request=old.manifest.request.model_copy(update={"digests": _digests_of_copies(path)}),
        sources=old.manifest.sources[:1],
        evidence={},
        games=None,
        timing=None,
    )
    new = RunFolder(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path, manifest)
    new.save()
    return new
