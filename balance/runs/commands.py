"""The follow-up commands that a report offers.

Each has the run's whole set-up, and names its copies of the user's files.
"""

from pathlib import Path
from typing import Any

from balance.base.flags import command_line
from balance.base.inputs import with_files_renamed
from balance.base.options import StudyOptions
from balance.runs.store.copies import GAME_COPY
from balance.runs.store.folder import RunFolder
from balance.runs.store.players import PlayerStore
from balance.runs.studies import STUDIES, study_named

_SIZE = ("games", "precision", "doubt", "seed")
_OUTPUT = ("keep_rows", "png")


def stored_options(folder: RunFolder) -> StudyOptions:
    """The options that a run was asked for.

    Anyone may have edited the run, so options that are never stored are ignored.
    """
    request, model = folder.manifest.request, study_named(folder.manifest.study).options
    never_stored = {
        name for name, flag in (StudyOptions.flags() | model.flags()).items() if not flag.is_stored
    }
    keywords = {name: value for name, value in request.keywords.items() if name not in never_stored}
    return model.read(request.arguments, keywords)


def options_on_copies(folder: RunFolder) -> StudyOptions:
    """The stored options with the run's copy in place of each file, since the user's own may have changed."""
    manifest, options = folder.manifest, stored_options(folder)

    def copy_of(name: str) -> str:
        place = manifest.request.inputs.get(Path(name).as_posix())
        return (folder.shown_path / place).as_posix() if place else name

    if manifest.source and "game" in options.model_fields_set:
        options = options.replace(game=(folder.shown_path / GAME_COPY / manifest.source.file).as_posix())
    return with_files_renamed(options, copy_of)


def command_again(folder: RunFolder) -> str:
    """The command that plays the same games."""
    arguments, keywords = options_on_copies(folder).record()
    if not PlayerStore(folder.path).is_empty:
        keywords["networks_of"] = folder.shown_path.as_posix()
    return command_line(folder.manifest.study, *arguments, **keywords | dict.fromkeys(_OUTPUT))


def next_command(folder: RunFolder, study: str, *arguments: str, **changes: Any) -> str:
    """The command for another study of the run's set-up, with `changes` overriding its options."""
    options, target = options_on_copies(folder), STUDIES[study].options
    taken = (target.flags().keys() | options.game_options.keys()) - {
        *_SIZE,
        *_OUTPUT,
        "no_rows",
        *target.without,
    }
    keywords = {name: value for name, value in options.record()[1].items() if name in taken}
    # A game's option may have the name of one of that study's own, and then only --set reaches it.
    hidden = {
        name: keywords.pop(name)
        for name in options.game_options
        if name in target.flags() and name in keywords
    }
    keywords |= changes
    keywords["set"] = [*(f"{name}={value}" for name, value in hidden.items()), *keywords.get("set", ())]
    return command_line(study, *arguments, **keywords)
