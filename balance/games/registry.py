"""The games that can be played. The studies' keywords, flags and help all follow from what is here."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from balance.base.flags import FLAGS, Flag, flag_name
from balance.games import dinosaur_island, rhino_hero
from balance.games.entry import GameEntry
from balance_sim.errors import require, unknown
from balance_sim.tables import word

if TYPE_CHECKING:
    from balance.games.spec import GameSpec

DEFAULT_GAME = dinosaur_island.ENTRY.name
GAMES: dict[str, GameEntry] = {}


def register(entry: GameEntry) -> None:
    require(
        entry.name == _plain(entry.name), f"Write the game's name '{entry.name}' as '{_plain(entry.name)}'."
    )
    require(entry.name not in GAMES, f"There is already a game named {entry.name}.")
    for option in entry.options:
        flag = flag_name(option.keyword)
        require(
            flag not in map(flag_name, FLAGS),
            f"{entry.name} cannot have an option {flag}, which the studies have.",
        )
    GAMES[entry.name] = entry


def _plain(name: str) -> str:
    return word(name).replace("_", "-")


def entry_named(name: str) -> GameEntry:
    if _plain(name) not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[_plain(name)]


def game_named(name: str) -> "GameSpec":
    spec: GameSpec = resolve_name(entry_named(name).spec_at)
    return spec


def game_flag(only: str | None = None) -> Flag:
    """`--game`, for a command of any game or of only one."""
    names = (only,) if only else tuple(GAMES)
    listed = ", ".join(f"{name} (default)" if name == (only or DEFAULT_GAME) else name for name in names)
    return replace(FLAGS["game"], help=f"{listed}.", usual=names)


def game_options(only: str | None = None) -> tuple[Flag, ...]:
    """The options of every game, or of only one. Games that have an option of one name share its flag."""
    found: dict[str, Flag] = {}
    for entry in [entry_named(only)] if only else GAMES.values():
        for option in entry.options:
            text = option.help if only else f"In {entry.name}: {option.help[:1].lower()}{option.help[1:]}"
            if other := found.get(option.keyword):
                found[option.keyword] = replace(
                    other, help=f"{other.help} {text}", usual=other.usual + option.usual
                )
            else:
                found[option.keyword] = replace(option, help=text)
    return tuple(found.values())


register(dinosaur_island.ENTRY)
register(rhino_hero.ENTRY)
