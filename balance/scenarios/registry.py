"""The registry of games. The studies' keywords, flags and help all follow from it."""

from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from balance.base.files import game_folders
from balance.base.flags import DEFAULT_GAME, Flag, flag_name
from balance.base.options import StudyOptions
from balance.base.values import user_path
from balance_sim.core.errors import InputError, require, unknown
from balance_sim.packs.tables.values import normalize

if TYPE_CHECKING:
    from balance.scenarios.game_spec import GameSource, GameSpec

_FINDING = "balance.kit._finding"  # This module is slow to import.


@dataclass(frozen=True)
class GameEntry:
    """A game as the command line knows it, before any of its rules are loaded."""

    name: str  # This is what --game takes: lower case, with hyphens.
    spec_at: str  # The `GameSpec` is named as "module:name", so that only the game that is played is loaded.
    # Each option reaches the rules in `Setup.options`, as None if it was not given.
    options: tuple[Flag, ...] = ()


def register(entry: GameEntry) -> None:
    require(
        entry.name == _plain(entry.name), f"Write the game's name '{entry.name}' as '{_plain(entry.name)}'."
    )
    require(entry.name not in registered_games(), f"There is already a game named {entry.name}.")
    for option in entry.options:
        flag = flag_name(option.keyword)
        require(
            not is_reserved(option.keyword),
            f"{entry.name} cannot have an option {flag}, which the studies have.",
        )
    registered_games()[entry.name] = entry


def is_reserved(keyword: str) -> bool:
    """Whether every study has an option of that name, so that no game can."""
    return flag_name(keyword) in map(flag_name, (*StudyOptions.model_fields, "help", "json"))


def _plain(name: str) -> str:
    return normalize(name).replace("_", "-")


def entry_named(name: str) -> GameEntry:
    if _plain(name) not in registered_games():
        raise unknown("game", name, registered_games())
    return registered_games()[_plain(name)]


def game_named(name: str | Path, *, plain: bool = False) -> "GameSpec":
    """Load a registered game, one that a package has installed, or a user's game by the path of its file."""
    if is_registered(name):
        return registered_game(str(name))
    finding, name = import_module(_FINDING), str(name)
    if name.lower().endswith(".py"):
        source = finding.source_at(user_path(name, "--game"))
    elif _plain(name) in installed_games():
        source = finding.installed_source(_plain(name))
    else:
        problem = unknown("game", name, [*registered_games(), *installed_games()])
        raise InputError(f"{problem} For a game of your own, give the path of its .py file.")
    return game_of(source.model_copy(update={"plain": plain}))


def registered_game(name: str) -> "GameSpec":
    """Load a registered game.

    This reads no user's file, so it is safe for a name that comes from a stored run.
    """
    spec: GameSpec = resolve_name(entry_named(name).spec_at)
    return spec


def is_registered(name: str | Path) -> bool:
    return _plain(str(name)) in registered_games()


def installed_games() -> list[str]:
    return [name for name in import_module(_FINDING).installed_games() if name not in registered_games()]


def game_of(source: "GameSource") -> "GameSpec":
    spec: GameSpec = resolve_name("balance.kit._spec:spec_of")(source)
    return spec


def options_of(game: "GameSpec") -> tuple[Flag, ...]:
    return game.options if game.source else entry_named(game.name).options


def game_flag(only: str | None = None) -> Flag:
    """The `--game` flag, for a command that takes any game or `only` one."""
    names = (only,) if only else tuple(registered_games())
    listed = ", ".join(f"{name} (default)" if name == (only or DEFAULT_GAME) else name for name in names)
    return replace(
        StudyOptions.flags()["game"],
        help=f"{listed}." if only else f"{listed}, or your own game's .py file.",
        choices=names,
    )


def game_options(only: str | None = None) -> tuple[Flag, ...]:
    """The options of every game, or of only one. Games that have an option of one name share its flag."""
    found: dict[str, Flag] = {}
    for entry in [entry_named(only)] if only else registered_games().values():
        for option in entry.options:
            text = option.help if only else f"In {entry.name}: {option.help[:1].lower()}{option.help[1:]}"
            if other := found.get(option.keyword):
                found[option.keyword] = replace(
                    other, help=f"{other.help} {text}", choices=other.choices + option.choices
                )
            else:
                found[option.keyword] = replace(option, help=text)
    return tuple(found.values())


@cache
def registered_games() -> dict[str, GameEntry]:
    """The registered games, by name. Each folder of this package that has a `spec.py` is a shipped one."""
    entries = [import_module(f"balance.{folder.name}").ENTRY for folder in game_folders()]
    return {entry.name: entry for entry in entries}
