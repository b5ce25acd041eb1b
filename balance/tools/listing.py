"""`list`: everything that a user can name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance.base.options import DEFAULT_GAME, Changes
from balance.games.registry import GAMES, Game, game_named
from balance.scenarios.scenario import user_pack
from balance_sim.errors import unknown
from balance_sim.packs.model import Pack
from balance_sim.tables import word
from balance_strategies.roster import MIXED
from balance_strategies.weights import meanings

Listing = list[dict[str, Any]]


def listing(
    what: str | None = None, *, game: str = DEFAULT_GAME, pack: str | Path | None = None, set: Changes = ()
) -> Listing:
    """The things of one kind, or with no kind, the kinds."""
    chosen = game_named(game)
    loaded = user_pack(chosen, pack, set)
    if what is None:
        return [{"id": kind} for kind in (*_KINDS, *loaded.tables)]
    if word(what) in loaded.tables:
        return _pieces(chosen, loaded, word(what))
    if word(what) not in _KINDS:
        raise unknown(f"thing to list for {chosen.rules.title}", what, [*_KINDS, *loaded.tables])
    return _KINDS[word(what)](chosen, loaded)


def _pieces(game: Game, pack: Pack, table: str) -> Listing:
    found: dict[tuple[str, str, str], int] = {}
    for row in pack.tables[table]:
        key = (row.id, row.source, game.rules.explain(row))
        found[key] = found.get(key, 0) + row.copies
    names = {row.id: row.name for row in pack.tables[table]}
    return [
        {"id": id_, "name": names[id_], "copies": copies, "source": source, "about": text}
        for (id_, source, text), copies in found.items()
    ]


def _settings(_: Game, pack: Pack) -> Listing:
    return [
        {"id": key, "value": entry.value, "source": entry.source, "about": entry.about}
        for key, entry in pack.entries.items()
    ]


def _strategies(game: Game, _: Pack) -> Listing:
    mixed = f"A whole table, drawn for each game from {', '.join(game.roster.ways_of_playing)}."
    return [{"id": name, "about": about} for name, about in {**game.roster.about, MIXED: mixed}.items()]


def _weights(game: Game, _: Pack) -> Listing:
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
    rules = [game_named(name).rules for name in GAMES]
    return [
        {"id": each.name, "about": f"{each.title}, {each.players[0]} to {each.players[-1]} players"}
        for each in rules
    ]


_KINDS: dict[str, Callable[[Game, Pack], Listing]] = {
    "games": _games,
    "strategies": _strategies,
    "weights": _weights,
    "settings": _settings,
}
