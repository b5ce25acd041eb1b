"""The whole numbers of a pack that a search may change, and the changes that move them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from balance.scenarios.scenario import Scenario
from balance_sim.core.errors import InputError, require, unknown
from balance_sim.packs.changes import KEY_PARTS, entries_of, rows_named, with_change
from balance_sim.packs.clauses import numbers_in
from balance_sim.packs.model import Pack, Piece
from balance_sim.packs.tables.values import normalize

_MIN_SEARCH_DISTANCE = 12  # A number may move by this much, or by its own size if that is larger.
_NOT_ON_THE_CARD = ("copies", "min_players")


@dataclass(frozen=True)
class Variable:
    """A setting, one entry of a list, or a column of one piece and its twins."""

    keys: tuple[str, ...]  # The keys are written as --set takes them.
    value: int
    least: int  # `least` and `most` bound the step that is added to the value.
    most: int
    entries: tuple[int, ...] = ()  # If the variable is an entry of a list, this is the whole list.
    entry: int = 0
    pieces: tuple[str, ...] = ()  # These are the ids of the pieces that it changes.
    column: str = ""  # The column is written as TABLE.COLUMN.
    kind: str = ""  # This is the kind of the pieces, within their table.

    def within(self, step: float) -> int:
        return max(self.least, min(self.most, round(step)))


Steps = Mapping[Variable, int]


def moved(steps: Steps) -> dict[str, tuple[Any, Any]]:
    """The value before and after the steps, by key. A key that holds a list has the whole list."""
    found: dict[str, tuple[Any, Any]] = {}
    for variable, step in steps.items():
        for key in variable.keys if step else ():
            if variable.entries:
                found.setdefault(key, (list(variable.entries), list(variable.entries)))[1][
                    variable.entry
                ] += step
            else:
                found[key] = variable.value, variable.value + step
    return found


def changes_for(steps: Steps) -> list[str]:
    """The steps as --set takes them.

    A piece gets an increment, since that leaves a stand-in graded as one.
    """
    return [
        f"{key}={after}" if isinstance(after, list) else f"{key}+={after - before}"
        for key, (before, after) in moved(steps).items()
    ]


def price_variables(scenario: Scenario) -> list[Variable]:
    pieces = scenario.pieces
    cells = [(pieces.tables[name], row, row.price_column) for name, row in pieces.rows.items()]
    return _of_cells(scenario, [cell for cell in cells if cell[-1]])


def card_variables(scenario: Scenario) -> list[Variable]:
    """The pieces' prices, or in a game with no prices, every whole number on the pieces."""
    pieces = scenario.pieces
    return price_variables(scenario) or _of_cells(
        scenario,
        [(pieces.tables[name], row, column) for name, row in pieces.rows.items() for column in _numbers(row)],
    )


def faction_variables(scenario: Scenario) -> list[Variable]:
    """Every whole number of the factions that can be dealt, except those that say how many there are."""
    tables = scenario.pack.tables
    return _of_cells(
        scenario,
        [
            (field.table, row, column)
            for field in scenario.dealt
            for row in tables[field.table]
            if row.id in field.ids
            for column in _numbers(row)
            if not column.startswith("copies_")
        ],
    )


def _numbers(row: Piece) -> Iterator[str]:
    for column, value in row.values().items():
        if column in row.clause_columns:
            yield from (f"{column}.{word}" for word in _words(row, column))
        elif type(value) is int and column not in _NOT_ON_THE_CARD:
            yield column


def variables_named(scenario: Scenario, keys: Iterable[str], *, by_seat: bool) -> list[Variable]:
    """The variables that --vary names.

    With `by_seat`, a setting that may differ by seat gets one for each seat.
    """
    pack, cells, settings = scenario.pack, list[tuple[str, Piece, str]](), list[Variable]()
    for given in keys:
        where, parts = f"--vary {given}", [normalize(part) for part in given.split(".")]
        require("=" not in given, f"{where}: name only what may change, with no value.")
        if ".".join(parts) in pack.entries:
            settings += _of_setting(scenario, ".".join(parts), where, by_seat=by_seat)
        elif len(parts) >= KEY_PARTS or parts[0] in pack.tables:
            rows = rows_named(scenario.game.rules.schema, pack, parts, where)
            column = ".".join(parts[KEY_PARTS - 1 :])
            if rows and column in rows[0].clause_columns:
                cells += [(parts[0], row, f"{column}.{word}") for row in rows for word in _words(row, column)]
                require(any(_words(row, column) for row in rows), f"{where}: there is no number in it.")
                continue
            _require_whole([row.cell(column) for row in rows], where)
            cells += [(parts[0], row, column) for row in rows]
        else:
            raise InputError(f"{where}: {unknown('setting', given, pack.entries)}")
    return [*_of_cells(scenario, cells), *dict.fromkeys(settings)]


def _words(row: Piece, column: str) -> list[str]:
    """The names of the numbers in a cell of clauses."""
    return list(numbers_in(row.cell(column)))


def _require_whole(values: Sequence[Any], where: str) -> None:
    require(
        bool(values) and all(type(value) is int for value in values),
        f"{where}: only whole numbers can be varied. For anything else, try compare --with.",
    )


def _of_cells(scenario: Scenario, cells: Iterable[tuple[str, Piece, str]]) -> list[Variable]:
    """The variables for cells of the pack.

    Twins move together, or one would become strictly better than the other.
    """
    groups: dict[tuple[str, str, str], dict[str, Piece]] = defaultdict(dict)
    for table, row, column in cells:
        is_piece = scenario.pieces.tables.get(row.id) == table and column != "copies"
        groups[table, scenario.pieces.twins[row.id] if is_piece else row.id, column].setdefault(row.id, row)
    found = []
    for (table, _, column), rows in groups.items():
        row, keys = next(iter(rows.values())), tuple(f"{table}.{name}.{column}" for name in rows)
        value = row.cell(column)
        if column == "copies":
            value = sum(card.id == row.id for card in scenario.pack.deck(table))
        floor = row.min_price if column == row.price_column else int(column == "copies")
        least, most = _valid_steps(scenario, f"{keys[0]}+={{}}", value, floor)
        kind = str(getattr(row, row.kind_column, ""))
        taken = tuple(name for name in rows if scenario.pieces.tables.get(name) == table)
        found.append(Variable(keys, value, least, most, pieces=taken, column=f"{table}.{column}", kind=kind))
    return found


def _of_setting(scenario: Scenario, key: str, where: str, *, by_seat: bool) -> list[Variable]:
    value = scenario.pack.entries[key].value
    _require_whole(entries_of(value), where)
    if by_seat:
        with suppress(InputError):
            value = _changed(scenario, f"{key}+={[0] * scenario.players}").entries[key].value
    if not isinstance(value, list | tuple):
        return [Variable((key,), value, *_valid_steps(scenario, f"{key}+={{}}", value, 0))]
    found = []
    for entry, amount in enumerate(value):
        steps = ",".join("{}" if place == entry else "0" for place in range(len(value)))
        bounds = _valid_steps(scenario, f"{key}+=[{steps}]", amount, 0)
        found.append(Variable((key,), amount, *bounds, entries=tuple(value), entry=entry))
    return found


def _changed(scenario: Scenario, change: str) -> Pack:
    return with_change(scenario.game.rules.schema, scenario.pack, change)


def _valid_steps(scenario: Scenario, form: str, value: int, floor: int) -> tuple[int, int]:
    """The furthest steps down and up that leave the pack valid. `form` is a change with `{}` for the step."""

    def furthest(step: int) -> int:
        good, bad = 0, step + (1 if step > 0 else -1)
        while abs(bad - good) > 1:
            try:
                _changed(scenario, form.format(step))
                good = step
            except InputError:
                bad = step
            step = (good + bad) // 2
        return good

    distance = max(_MIN_SEARCH_DISTANCE, abs(value))
    return furthest(-distance if value < floor else max(-distance, floor - value)), furthest(distance)
