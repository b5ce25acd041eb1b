"""The user's files that a study reads: packs, strategies and logs.

A run keeps what it used of each file, so that it can be resumed after the file has changed. Runs are sent on
to other people, so a run keeps nothing else of the file, and records its name without its folders.
"""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from balance.base.flags import Files
from balance.base.known_code import INPUTS
from balance.base.options import StudyOptions
from balance.base.values import user_path
from balance_sim.core.errors import InputError, shortened
from balance_sim.packs.loading import lay_over
from balance_sim.packs.model import SETTINGS_FILE, Pack, PackSchema, Setting
from balance_sim.packs.writing import as_text, settings_file, table_file
from balance_strategies.core.user_code import modules_beside
from balance_strategies.roster import FILE_SUFFIXES, WITH_LOOK_AHEAD

Log = TypeVar("Log", bound=Iterable[BaseModel])
Options = TypeVar("Options", bound=StudyOptions)

_PART_OF_CHANGE = re.compile(r"((?:^|[;:])\s*(pack|strategy)\s*=\s*)([^;]*[^;\s])", re.IGNORECASE)
_STRATEGY = re.compile(rf"((?:^|,)\s*(?:{WITH_LOOK_AHEAD}\s*)?)([^,]*[^,\s])", re.IGNORECASE)


@dataclass
class Inputs:
    """Records each of the user's files as it is read.

    In a resumed run, it supplies the run's copy instead.
    """

    resumed: Path | None = None  # This is the folder of the run that is being resumed.
    # This maps each file's name to the path of its copy inside the run.
    places: dict[str, str] = field(default_factory=dict)
    # These are the contents that the run will keep, by their path inside the run.
    copies: dict[str, bytes] = field(default_factory=dict)
    game: Any = None  # This caches the `GameSource` of a user's game, which is read only once.
    # These warnings name what the user supplied and the study has not used.
    notices: list[str] = field(default_factory=list)
    # This maps each name that `short_name` returned to the real path.
    _paths: dict[str, Path] = field(default_factory=dict)
    # These are the settings that each pack changed, by the folder of the pack's copy.
    _settings: dict[str, dict[str, Setting]] = field(default_factory=dict)

    def short_name(self, given: str) -> str:
        """The name by which the study and its run refer to a file. No two files get the same name."""
        path = user_path(given, "A file that you named")
        if self.resumed or not path.exists():
            return given
        own = Path(os.path.abspath(path).rstrip(os.sep) or "pack")  # noqa: PTH100 - a link keeps its own name
        names = (own.name if number == 1 else f"{own.stem}-{number}{own.suffix}" for number in count(1))
        return next(name for name in names if self._paths.setdefault(name, path).samefile(path))

    def without_folders(self, text: str) -> str:
        """Strip the folders of the user's files from a message."""
        folders = {str(path.parent).rstrip(os.sep) + os.sep for path in self._paths.values()}
        for folder in sorted(folders, key=len, reverse=True):
            text = re.sub(rf"(?<!\S){re.escape(folder)}", "", text)
        return text

    def path_of(self, name: str | Path) -> Path:
        """The path from which to read a file.

        A resumed run may come from anyone, so it may read only its own copies.
        """
        key = Path(name).as_posix()
        if not self.resumed:
            return self._paths.get(key) or user_path(name, "A file that you named")
        if key not in self.places:
            raise InputError(f"{self.resumed} is damaged: it names {shortened(key)}, and has no copy of it.")
        return self.resumed / self.places[key]

    def strategy_file(self, name: str | Path) -> Path:
        """The path from which to read a strategy.

        The run keeps that file, and the neighbouring files that it imports.
        """
        path = self.path_of(name)
        if not self.resumed and path.is_file():
            folder = self._folder_for(name, path.name)
            for file in [path, *(modules_beside(path) if path.suffix.lower() == ".py" else ())]:
                self.copies[f"{folder}/{file.name}"] = file.read_bytes()
        return path

    def pack(self, schema: PackSchema, base: Pack, name: str | Path) -> Pack:
        """The user's pack, laid over `base`. The run keeps the tables and settings that it changes."""
        pack = lay_over(schema, base, self.path_of(name))
        if not self.resumed:
            folder = self._folder_for(name)
            # Both --pack and --with may lay the same pack over others, and it may change different settings
            # each time.
            settings = self._settings.setdefault(folder, {})
            settings |= {key: entry for key, entry in pack.entries.items() if entry != base.entries[key]}
            self.copies[f"{folder}/{SETTINGS_FILE}"] = settings_file(settings)
            for table, rows in pack.tables.items():
                if rows != base.tables[table]:
                    self.copies[f"{folder}/{table}.csv"] = table_file(rows, schema.tables[table])
        return pack

    def log(self, name: str | Path, read: Callable[[Path], Log]) -> Log:
        """Read a log of real games. The run keeps the rows and columns that were read."""
        log = read(self.path_of(name))
        if not self.resumed:
            file = f"{Path(name).stem}.csv"
            self.copies[f"{self._folder_for(name, file)}/{file}"] = _log_file(list(log))
        return log

    def _folder_for(self, name: str | Path, file: str = "") -> str:
        """The run's folder for the copy of a pack, or of a `file`."""
        new = f"{INPUTS}/{len(self.places) + 1}/{file}".rstrip("/")
        return self.places.setdefault(Path(name).as_posix(), new).removesuffix(f"/{file}")


def with_files_renamed(options: Options, rename: Callable[[str], str]) -> Options:
    """The same options, in which each path is replaced by what `rename` gives for it."""
    given = {name: (flag.files, getattr(options, name)) for name, flag in options.flags().items()}
    return options.replace(
        **{name: _renamed(files, value, rename) for name, (files, value) in given.items() if files and value}
    )


def _renamed(files: Files, value: Any, rename: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_renamed(files, item, rename) for item in value]
    if files is Files.PATH:
        return rename(value)
    if files is Files.STRATEGIES:
        return _STRATEGY.sub(
            lambda found: (
                found[1] + rename(found[2]) if found[2].lower().endswith(FILE_SUFFIXES) else found[0]
            ),
            value,
        )
    kinds = {"pack": Files.PATH, "strategy": Files.STRATEGIES}
    return _PART_OF_CHANGE.sub(
        lambda found: found[1] + _renamed(kinds[found[2].lower()], found[3], rename), value
    )


def _log_file(entries: Sequence[BaseModel]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(type(entries[0]).model_fields)
    writer.writerows(["" if value is None else as_text(value) for _, value in entry] for entry in entries)
    return text.getvalue().encode("utf-8-sig")
