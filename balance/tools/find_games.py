"""`replay --where`: lists the games of a run that meet a condition."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.base.flags import command_line
from balance.base.progress import Progress
from balance.games.registry import registered_game
from balance.runs.takings import stored_takings
from balance.scenarios.scenario import valid_setup
from balance.store.consent import allow_code
from balance.store.folder import RunFolder
from balance.store.manifest import StoredScenario
from balance_reports import measure
from balance_sim.errors import InputError, require, shortened, suggestion
from balance_sim.packs.loading import pack_from_json
from balance_sim.tables.values import word

if TYPE_CHECKING:
    import polars as pl

    from balance_reports.measure.finding import Finder

_MAX_LISTED = 20


def find_games(
    folder: RunFolder,
    scenario: str | None,
    where: str,
    *,
    trust: bool = False,
    progress: Progress | None = None,
) -> tuple[str, dict[str, Any]]:
    """The list as text, and as what --json prints. The run's code runs only if the rows do not suffice."""
    require(isinstance(where, str), "--where needs a condition as text, such as 'game < 5'.")
    stored, shown = folder.stored(scenario), shortened(where.strip(), 200)

    def takings(cards: Sequence[str], games: Sequence[int]) -> pl.DataFrame:
        allow_code(folder, trust=trust)
        return stored_takings(folder, stored, cards, games, progress or Progress(quiet=True))

    finder = measure.finding.Finder(folder.game_rows(scenario), None if stored.source is None else takings)
    try:
        condition = measure.condition.parse(where, finder.schema, partial(_ids_of, folder, stored, finder))
    except measure.condition.ConditionError as error:
        raise InputError(f'--where cannot use "{shown}". {_explained(error, finder)}') from None
    count, matches = finder.find(condition, _MAX_LISTED)
    games, subject = finder.games(matches), "a seat with " if finder.asks_about_seats(condition) else ""
    lines = [f"{count:,} of {stored.games:,} games have {subject}{shown}."]
    if matches:
        command = command_line("replay", folder.path.as_posix(), matches[0].game, scenario=scenario)
        lines += [_listed(games), f"To watch the first: {command}"]
    first = asdict(matches[0]) if matches else None
    return "\n".join(lines), {"matches": count, "games": games.to_dicts(), "first": first}


def _listed(games: pl.DataFrame) -> str:
    import polars as pl  # slow to import

    style: dict[str, Any] = {"tbl_hide_dataframe_shape": True, "tbl_hide_column_data_types": True}
    with pl.Config(tbl_formatting="NOTHING", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=-1, **style):
        return str(games.select(pl.exclude(pl.List(pl.String))).with_columns(pl.col(pl.Float64).round(2)))


def _explained(error: Exception, finder: Finder) -> str:
    problem, games, seats = shortened(str(error), 400), finder.game_columns, finder.seat_columns
    if isinstance(error, measure.condition.UnknownColumnError):
        hint = _nearest(problem, [*games, *seats]) or "A card's name, or any other, goes in 'quotes'."
        problem = f"There is no column '{problem}'. {hint}"
    return f"{problem}\nA game has {', '.join(games)}." + (
        f"\nA seat has {', '.join(seats)}." if seats else ""
    )


def _nearest(typed: str, names: Sequence[str]) -> str:
    by_word = {word(name): name for name in reversed(names)}
    close = get_close_matches(word(typed), by_word, n=1)
    return f"Did you mean '{shortened(by_word[close[0]])}'?" if close else ""


def _ids_of(folder: RunFolder, stored: StoredScenario, finder: Finder, column: str, typed: str) -> list[str]:
    """What a name stands for in a column: an id as it is stored, or else every id with that name."""
    ids = _possible_ids(folder, stored, column) or finder.names_in(column)
    if typed in ids:
        return [typed]
    names = [(id_, id_) for id_ in ids] + [card for card in _cards(folder, stored) if card[0] in ids]
    if found := [id_ for id_, name in names if word(name) == word(typed)]:
        return list(dict.fromkeys(found))
    hint = _nearest(typed, [name for _, name in names]) or suggestion(typed, ids)
    raise InputError(f"--where knows no '{shortened(typed)}' in {column}. {hint}")


def _possible_ids(folder: RunFolder, stored: StoredScenario, column: str) -> Collection[str]:
    """Those that never came up are among them, so that they find no game and are not taken for slips."""
    record = folder.manifest.record_of(stored)
    if column == "strategy":
        return [strategy.name for strategy in record.strategies]
    if record.source:
        return [id_ for id_, _ in _cards(folder, stored)] if column == measure.condition.BOUGHT else ()
    game = registered_game(record.game)
    setup = valid_setup(game, record.players, pack_from_json(game.rules.schema, record.pack), record.options)
    return game.rules.labels(setup).get(column, ())


def _cards(folder: RunFolder, stored: StoredScenario) -> list[tuple[str, str]]:
    """The id and the name of each row of the stored pack, which needs none of a user's code to read."""
    try:
        tables = folder.manifest.packs[stored.pack]["tables"].values()
        return [(str(row["id"]), str(row["name"] or row["id"])) for table in tables for row in table]
    except (KeyError, TypeError, AttributeError):
        raise InputError("The run's pack is damaged: a part is missing or has the wrong form.") from None
