"""The commands that go on from a run. They name its copies of the user's files."""

from pathlib import Path
from typing import Any

from balance.base.flags import command_line
from balance.base.inputs import with_files_renamed
from balance.runs.store.folder import GAME_COPY, RunFolder

_ARGUMENTS = {"tournament": "strategies", "calibrate": "log"}  # These studies take files with no flag.


def setup_flags(folder: RunFolder, *own: str) -> dict[str, Any]:
    """The options that gave the run its set-up, without `own`, for a command that goes on from it."""
    left_out = (*own, "games", "precision", "doubt", "seed", "no_rows")
    return {name: value for name, value in _keywords(folder).items() if name not in left_out}


def command_again(folder: RunFolder) -> str:
    """It plays the same games, whatever has become of the user's own files since."""
    return command_line(folder.manifest.study, *stored_arguments(folder), **_keywords(folder))


def stored_arguments(folder: RunFolder) -> list[str]:
    """What the study took with no flag."""
    manifest = folder.manifest
    return list(_on_copies(folder, _ARGUMENTS.get(manifest.study, ""), manifest.request.arguments))


def _keywords(folder: RunFolder) -> dict[str, Any]:
    manifest = folder.manifest
    keywords = {
        name: _on_copies(folder, name, value)
        for name, value in manifest.request.keywords.items()
        if name not in ("keep_rows", "png")
    }
    if manifest.source and "game" in keywords:
        keywords["game"] = (folder.shown_path / GAME_COPY / manifest.source.file).as_posix()
    return keywords


def _on_copies(folder: RunFolder, keyword: str, value: Any) -> Any:
    """An option's value, with the run's copy in place of each file that it names."""
    places = folder.manifest.request.inputs

    def copy_of(name: str) -> str:
        place = places.get(Path(name).as_posix())
        return (folder.shown_path / place).as_posix() if place else name

    return with_files_renamed(keyword, value, copy_of)
