"""How an option appears on the command line, and how a command is written out."""

import os
import shlex
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Any

DEFAULT_GAME = "dinosaur-island"


class Panel(StrEnum):
    """The headings under which `--help` groups the options."""

    SETUP = "The set-up"
    GAMES = "The games"
    OUTPUT = "Output"


class Files(Enum):
    """How an option's value names the user's files, of which a run keeps copies."""

    PATH = auto()
    STRATEGIES = auto()
    CHANGES = auto()


@dataclass(frozen=True)
class Flag:
    """An option, or an argument, of a command. In a model of options, its keyword is its field's name."""

    value: str  # The help shows this after the flag. A switch has none.
    help: str
    panel: Panel = Panel.SETUP
    keyword: str = ""
    kind: type = str  # The command line reads the value as this type.
    repeats: bool = False  # Each use of the flag adds an entry to a list.
    adds_up: bool = False  # The value is a comma-separated list, which a repeated flag extends.
    is_ordered: bool = False  # The order of the values changes the games.
    is_argument: bool = False  # The value is positional, with no flag before it.
    is_required: bool = False
    is_stored: bool = True  # A run records the option, since it decides what is played or reported.
    files: Files | None = None
    choices: tuple[str, ...] = ()  # Shell completion offers these values.


JSON = Flag("", "Print JSON and nothing else.", Panel.OUTPUT, "json")
TRUST = Flag(
    "", "Run the Python that is stored in a run without asking.", Panel.OUTPUT, "trust", is_stored=False
)


def flag_name(keyword: str) -> str:
    return "--" + keyword.rstrip("_").replace("_", "-")


def command_line(command: str, *arguments: Any, **options: Any) -> str:
    """The command that gives these options. A list repeats its option; None and False leave it out."""
    words = ["balance", command, *map(str, arguments)]
    for keyword, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(flag_name(keyword))
            elif value is not None and value is not False:
                words += [flag_name(keyword), value.as_posix() if isinstance(value, Path) else str(value)]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """Quote a word for the shell. Windows' command prompt understands only double quotes."""
    quoted = shlex.quote(word)
    return f'"{word}"' if os.name == "nt" and quoted != word else quoted
