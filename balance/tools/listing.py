"""The `list` command, which shows everything that a user can name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance.base.flags import DEFAULT_GAME, flag_name
from balance.base.values import Changes
from balance.scenarios.game_spec import GameSpec
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import game_named, installed_games, options_of, registered_games
from balance_sim.core.errors import unknown
from balance_sim.packs.model import Pack
from balance_sim.packs.tables.values import normalize
from balance_strategies.core.weights import meanings
from balance_strategies.roster import MIXED

Listing = list[dict[str, Any]]


def listing(
    what: str | None = None, *, game: str = DEFAULT_GAME, pack: str | Path | None = None, set: Changes = ()
) -> Listing:
    """List the things of one kind. With no kind, list the kinds."""
    options = ScenarioOptions(game, pack=pack, set=set)
    chosen, loaded = options.spec(), options.user_pack()
    if what is None:
        return [{"id": kind} for kind in (*_LISTINGS, *loaded.tables)]
    if normalize(what) in loaded.tables:
        return _pieces(chosen, loaded, normalize(what))
    if normalize(what) not in _LISTINGS:
        raise unknown(f"thing to list for {chosen.rules.title}", what, [*_LISTINGS, *loaded.tables])
    return _LISTINGS[normalize(what)](chosen, loaded)


def _pieces(game: GameSpec, pack: Pack, table: str) -> Listing:
    found: dict[tuple[str, str, str], int] = {}
    for row in pack.tables[table]:
        key = (row.id, row.source, game.rules.explain(row))
        found[key] = found.get(key, 0) + row.copies
    names = {row.id: row.name for row in pack.tables[table]}
    return [
        {"id": id_, "name": names[id_], "copies": copies, "source": source, "about": text}
        for (id_, source, text), copies in found.items()
    ]


def _settings(_: GameSpec, pack: Pack) -> Listing:
    return [
        {"id": key, "value": entry.value, "source": entry.source, "about": entry.about}
        for key, entry in pack.entries.items()
    ]


def _strategies(game: GameSpec, _: Pack) -> Listing:
    about = dict(game.roster.about)
    if game.roster.styles:
        about[MIXED] = f"A whole table, drawn for each game from {', '.join(game.roster.styles)}."
    return [{"id": name, "about": text} for name, text in about.items()]


def _weights(game: GameSpec, _: Pack) -> Listing:
    values = game.roster.strategy("balanced").weights
    return [
        {
            "id": name,
            "value": values[name],
            "unit": about.unit,
            "low": about.low,
            "high": about.high,
            "about": about.text,
        }
        for name, about in meanings(game.roster.weights).items()
    ]


def _games(*_: object) -> Listing:
    return [
        {
            "id": game.name,
            "about": f"{game.rules.title}, {game.rules.players[0]} to {game.rules.players[-1]} players",
            "options": ", ".join(flag_name(option.keyword) for option in options_of(game)),
            "parts": ", ".join(game.parts),
        }
        for game in map(game_named, [*registered_games(), *installed_games()])
    ]


_LISTINGS: dict[str, Callable[[GameSpec, Pack], Listing]] = {
    "games": _games,
    "strategies": _strategies,
    "weights": _weights,
    "settings": _settings,
}
