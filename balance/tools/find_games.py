"""The `replay --where` command, which lists the games of a run that meet a condition.

For a user's game, it may play some games again to see which cards each seat took.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from difflib import get_close_matches
from functools import partial
from typing import Any

import polars as pl

from balance.base.flags import command_line
from balance.base.progress import Progress
from balance.base.values import thread_count
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.games import OnCompile
from balance.runs.engine.jobs import to_frames
from balance.runs.engine.traces import TracingEngine
from balance.runs.replays import stored_game
from balance.runs.store.consent import allow_code
from balance.runs.store.folder import RunFolder
from balance.runs.store.manifest import StoredScenario
from balance.runs.store.rows import read_game_rows
from balance.scenarios.batch import TAKINGS
from balance.scenarios.registry import registered_game
from balance.scenarios.scenario import valid_setup
from balance_reports.evidence.condition import BOUGHT, ConditionError, UnknownColumnError, parse_condition
from balance_reports.evidence.finding import Finder
from balance_sim.core.errors import InputError, require, shortened, suggestion
from balance_sim.packs.loading import pack_from_json
from balance_sim.packs.tables.values import normalize

_GAMES_PER_JOB = 100

_MAX_LISTED = 20


def stored_takings(
    folder: RunFolder, stored: StoredScenario, cards: Sequence[str], games: Sequence[int], progress: Progress
) -> pl.DataFrame:
    """A row for each piece that a seat took in those games. Each of `cards` must be one that can be taken.

    A user's game records none of this as it is played, since a call of `@takes` at each move would slow it.
    """
    scenario = folder.scenario_of(stored)
    pieces = {row.id for _, row in scenario.game.rules.pieces_in(scenario.pack)}
    for card in cards:
        require(card in pieces, f"--where cannot tell who took '{card}': its table has no @takes function.")
    progress.say(f"Playing {len(games):,} of the games again, to see what each seat took.")
    # This refuses a run whose games would now go differently.
    stored_game(folder, stored, games[0], progress)

    def play(numbers: Sequence[int], on_compile: OnCompile) -> pl.DataFrame:
        _, tables = TracingEngine(scenario, on_compile).tables(stored.seed, numbers, (TAKINGS,))
        return to_frames(tables, (TAKINGS,))[TAKINGS]

    jobs = (
        partial(play, games[start : start + _GAMES_PER_JOB]) for start in range(0, len(games), _GAMES_PER_JOB)
    )
    frames = []
    progress.expect(progress.games + len(games))
    with closing(ThreadExecutor(thread_count(None), progress.compiling)) as executor, progress.playing():
        for job, frame in executor.in_order(jobs):
            frames.append(frame)
            progress.played(len(job.args[0]), len(job.args[0]))
    return pl.concat(frames)


def find_games(
    folder: RunFolder,
    scenario: str | None,
    where: str,
    *,
    trust: bool = False,
    progress: Progress | None = None,
) -> tuple[str, dict[str, Any]]:
    """Return the list as text, and as what --json prints.

    The run's code runs only if the rows do not suffice.
    """
    require(isinstance(where, str), "--where needs a condition as text, such as 'game < 5'.")
    stored, shown = folder.stored(scenario), shortened(where.strip(), 200)

    def takings(cards: Sequence[str], games: Sequence[int]) -> pl.DataFrame:
        allow_code(folder, trust=trust)
        return stored_takings(folder, stored, cards, games, progress or Progress(quiet=True))

    finder = Finder(read_game_rows(folder, scenario), None if stored.source is None else takings)
    names = _value_names(folder, stored)
    named = {
        column: partial(_numbers_of, column, own, dict(_cards(folder, stored)))
        for column, own in names.items()
    }
    try:
        condition = parse_condition(where, finder.schema, partial(_ids_of, folder, stored, finder), named)
    except ConditionError as error:
        raise InputError(f'--where cannot use "{shown}". {_explained(error, finder)}') from None
    count, matches = finder.find(condition, _MAX_LISTED)
    games, subject = finder.games(matches), "a seat with " if finder.asks_about_seats(condition) else ""
    lines = [f"{count:,} of {stored.games:,} games have {subject}{shown}."]
    if matches:
        command = command_line("replay", folder.path.as_posix(), matches[0].game, scenario=scenario)
        lines += [_listed(games, names), f"To watch the first: {command}"]
    first = asdict(matches[0]) if matches else None
    return "\n".join(lines), {"matches": count, "games": games.to_dicts(), "first": first}


def _value_names(folder: RunFolder, stored: StoredScenario) -> dict[str, Mapping[int, str]]:
    """The names in each column of a user's game that holds an enum's members, seats, cards or sides."""
    if (game := folder.description) is None:
        return {}
    tables, names = folder.manifest.packs[stored.pack].get("tables", {}), dict[str, Mapping[int, str]]()
    for figure in (figure for figure in game.figures if figure.names):
        cards = (str(row.get("name") or row.get("id")) for row in tables.get(figure.table, ()))
        names[figure.name] = {**figure.names, **dict(enumerate(cards))}
    return names | ({"side": game.info.contest.side_names} if game.info.contest.side_names else {})


def _numbers_of(column: str, names: Mapping[int, str], cards: Mapping[str, str], typed: str) -> list[int]:
    """The values that a name stands for. `cards` has each card's name by its id, which will do as well."""
    wanted = {normalize(typed), normalize(cards.get(typed, typed))}
    if found := [number for number, name in names.items() if normalize(name) in wanted]:
        return found
    hint = _nearest(typed, list(names.values())) or suggestion(typed, list(names.values()))
    raise InputError(f"--where knows no '{shortened(typed)}' in {column}. {hint}")


def _listed(games: pl.DataFrame, names: Mapping[str, Mapping[int, str]]) -> str:
    games = games.with_columns(
        pl.col(column).cast(pl.Int64).replace_strict(dict(own), default=None, return_dtype=pl.String)
        for column, own in names.items()
        if column in games.columns
    )
    style: dict[str, Any] = {"tbl_hide_dataframe_shape": True, "tbl_hide_column_data_types": True}
    with pl.Config(tbl_formatting="NOTHING", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=-1, **style):
        return str(games.select(pl.exclude(pl.List(pl.String))).with_columns(pl.col(pl.Float64).round(2)))


def _explained(error: Exception, finder: Finder) -> str:
    problem, games, seats = shortened(str(error), 400), finder.game_columns, finder.seat_columns
    if isinstance(error, UnknownColumnError):
        hint = _nearest(problem, [*games, *seats]) or "A card's name, or any other, goes in 'quotes'."
        problem = f"There is no column '{problem}'. {hint}"
    return f"{problem}\nA game has {', '.join(games)}." + (
        f"\nA seat has {', '.join(seats)}." if seats else ""
    )


def _nearest(typed: str, names: Sequence[str]) -> str:
    by_word = {normalize(name): name for name in reversed(names)}
    close = get_close_matches(normalize(typed), by_word, n=1)
    return f"Did you mean '{shortened(by_word[close[0]])}'?" if close else ""


def _ids_of(folder: RunFolder, stored: StoredScenario, finder: Finder, column: str, typed: str) -> list[str]:
    """The ids that a name stands for in a column: itself if it is an id, or else all with that name."""
    ids = _possible_ids(folder, stored, column) or finder.names_in(column)
    if typed in ids:
        return [typed]
    names = [(id_, id_) for id_ in ids] + [card for card in _cards(folder, stored) if card[0] in ids]
    if found := [id_ for id_, name in names if normalize(name) == normalize(typed)]:
        return list(dict.fromkeys(found))
    hint = _nearest(typed, [name for _, name in names]) or suggestion(typed, ids)
    raise InputError(f"--where knows no '{shortened(typed)}' in {column}. {hint}")


def _possible_ids(folder: RunFolder, stored: StoredScenario, column: str) -> Collection[str]:
    """The ids that a column could hold.

    One that never came up should find no game, and not be taken for a typo.
    """
    record = folder.manifest.record_of(stored)
    if column == "strategy":
        return [strategy.name for strategy in record.strategies]
    if record.source:
        return [id_ for id_, _ in _cards(folder, stored)] if column == BOUGHT else ()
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
