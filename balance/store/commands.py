"""The commands that go on from a run. They name its copies of the user's files."""

import re
from pathlib import Path
from typing import Any

from balance.base.flags import command_line
from balance.store.folder import RunFolder

_NAMING_FILES = ("", "pack", "strategy", "against", "playtests", "with_")  # the first stands for arguments


def setup_flags(folder: RunFolder, *own: str) -> dict[str, Any]:
    """The options that gave the run its set-up, without `own`, for a command that goes on from it."""
    left_out = (*own, "games", "precision", "doubt", "seed", "keep_rows", "no_rows", "png")
    return {
        name: _on_copies(folder, name, value)
        for name, value in folder.manifest.request.keywords.items()
        if name not in left_out
    }


def command_again(folder: RunFolder) -> str:
    """It plays the same games, whatever has become of the user's own files since."""
    request = folder.manifest.request
    if not request.inputs:
        return folder.manifest.command
    keywords = {
        name: _on_copies(folder, name, value)
        for name, value in request.keywords.items()
        if name not in ("keep_rows", "png")
    }
    return command_line(folder.manifest.study, *_on_copies(folder, "", request.arguments), **keywords)


def _on_copies(folder: RunFolder, keyword: str, value: Any) -> Any:
    """An option's value, with the run's copy in place of each file that it names."""
    if isinstance(value, list):
        return [_on_copies(folder, keyword, each) for each in value]
    if not isinstance(value, str) or keyword not in _NAMING_FILES:
        return value
    copies = {
        given: (folder.path / place).as_posix() for given, place in folder.manifest.request.inputs.items()
    }
    if Path(value).as_posix() in copies:
        return copies[Path(value).as_posix()]
    before = "(?:pack|strategy) *=|," if keyword == "with_" else "^|,"
    path = re.compile(rf"((?:{before}) *(?:expert:)?)([^,;]+)")
    return path.sub(lambda found: found[1] + copies.get(Path(found[2].strip()).as_posix(), found[2]), value)
