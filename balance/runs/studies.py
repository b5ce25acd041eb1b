"""Finds the studies: `NAME.py` or `NAME/study.py`, in `balance/studies/` or in the folder of one game.

A study's module has a docstring that is its question, a class `Options`, a function named as the study
that plays it, and `present`, which builds the report from the run's folder.
"""

import ast
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from balance.base.files import game_folders
from balance_sim.core.errors import require

if TYPE_CHECKING:
    from balance.base.options import StudyOptions

_PACKAGE = Path(__file__).parents[1]
_NOT_STUDIES = ("spec", "questions")  # A game's folder has these too.
MAIN_STUDY = "simulate"


@dataclass(frozen=True)
class Study:
    name: str
    path: Path
    game: str | None  # A study in a game's folder studies that game alone.

    @property
    def question(self) -> str:
        """The first line of the study's docstring.

        It is read from the source, so that `--help` imports no study.
        """
        return (ast.get_docstring(ast.parse(self.path.read_bytes())) or "").splitlines()[0]

    @property
    def module(self) -> ModuleType:
        return import_module(".".join(["balance", *self.path.relative_to(_PACKAGE).with_suffix("").parts]))

    @property
    def options(self) -> "type[StudyOptions]":
        options: type[StudyOptions] = self.module.Options
        return options


def _found() -> list[Study]:
    found = []
    for folder in [_PACKAGE / "studies", *game_folders()]:
        game = None if folder.name == "studies" else folder.name.replace("_", "-")
        paths = {path.stem: path for path in folder.glob("[a-z]*.py")}
        paths |= {path.parent.name: path for path in folder.glob("*/study.py")}
        found += [Study(name, paths[name], game) for name in sorted(paths) if name not in _NOT_STUDIES]
    return sorted(found, key=lambda study: study.name != MAIN_STUDY)


STUDIES = {study.name: study for study in _found()}


def study_named(name: str) -> Study:
    require(name in STUDIES, f"The run is of '{name}', a study that this version does not have.")
    return STUDIES[name]
