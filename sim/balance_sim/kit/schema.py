"""Builds the pack schema of a user's game from its settings, options and tables."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from functools import cache, partial
from typing import Annotated, Any, Literal, NewType

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, create_model

from balance_sim.core.errors import InputError, suggestion
from balance_sim.core.play import MAX_SEATS
from balance_sim.kit.dealing import copies_column, dealt_tables
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import Array, PerSeat, Table
from balance_sim.kit.public.maps import Links
from balance_sim.kit.public.marks import Between
from balance_sim.kit.reading import shapes
from balance_sim.kit.reading.cells.clauses import cell_of, parse_cell, text_of
from balance_sim.kit.reading.cells.steps import unknown_cards
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.references import MAX_ENTRIES, References, as_cell, members_of, names_rows
from balance_sim.kit.wording import plain_text
from balance_sim.packs.model import (
    LIST,
    Flag,
    Model,
    Number,
    Pack,
    PackSchema,
    Piece,
    Setting,
    Whole,
    as_list,
    explain,
    from_text,
)
from balance_sim.packs.rows import validated
from balance_sim.packs.settings import changed_settings, typed_settings
from balance_sim.packs.tables.values import normalize

TableRows = Mapping[str, list[dict[str, Any]]]  # This maps a table's name to its rows, as JSON.

_LARGEST = 10**9
_WHOLE = Annotated[Whole, Field(ge=-_LARGEST, le=_LARGEST)]
_COPIES = Annotated[Whole, Field(ge=0, le=1000)]
_PRICE_COLUMNS = ("cost", "price")
_KIND_COLUMNS = ("kind", "type")
_NOTHING = {int: 0, float: 0.0, bool: False, str: "", Effects: "", shapes.CARD: "", list: "", Links: ""}
_Cell = NewType("_Cell", str)  # A table's reader takes a plain `str` for a note, which the rules ignore.


def _hint(game: Definition, field: shapes.Field, shape: shapes.Shape | None = None) -> Any:
    shape = shape or field.shape
    if shape.is_secret:
        raise game.script.mistake(
            field.line, "every seat knows the settings and the tables. A Secret belongs in Game"
        )
    if shape.kind is Effects:
        parse = partial(parse_cell, game.vocabulary, shape.table)
        return Annotated[_Cell, AfterValidator(lambda cell: cell_of(parse(cell)))]
    if names_rows(shape):
        return Annotated[_Cell, BeforeValidator(as_cell)]
    if shape.kind is list and shape.item:
        return _list_hint(game, field, shape.item)
    if shape.kind in _NOTHING:
        return {int: _WHOLE, float: Number, bool: Flag, str: str}[shape.kind]
    if shape.kind is IntEnum:
        return Annotated[Literal[tuple(normalize(member.name) for member in shape.cls)], from_text(normalize)]
    if shape.kind is PerSeat:
        return Annotated[tuple[_WHOLE, ...], Field(min_length=1, max_length=MAX_SEATS), LIST]
    if shape.kind is Array and shape.item and shape.item.kind in (int, float, bool, IntEnum):
        length = Field(min_length=shape.length, max_length=shape.length)
        return Annotated[tuple[_hint(game, field, shape.item), ...], length, LIST]  # type: ignore[misc]
    problem = (
        "a setting or a column is an int, a float, a bool, an IntEnum, or a flat Array of those. "
        "It may also be a card, or a list such as list[Card]"
    )
    raise game.script.mistake(field.line, problem)


def _list_hint(game: Definition, field: shapes.Field, item: shapes.Shape) -> Any:
    if item.kind is IntEnum:
        return Annotated[_Cell, BeforeValidator(partial(_members, item.cls))]
    entries = BeforeValidator(partial(_entries, item))
    return Annotated[tuple[_hint(game, field, item), ...], Field(max_length=MAX_ENTRIES), entries]  # type: ignore[misc]


def _members(cls: type[IntEnum], value: Any) -> str:
    entries = members_of(cls).entries(as_cell(value))
    if any(entry.is_one_way for entry in entries):
        raise ValueError(f"'{value}' has an arrow, which only a column of Links may have")
    return members_of(cls).text_of(entries)


def _entries(item: shapes.Shape, value: Any) -> list[Any]:
    if item.kind is float and isinstance(value, str) and re.search(r"\d,\d", value):
        raise ValueError(f"'{value}' could have a decimal comma. Write decimal points, and spaces between")
    return list(as_list(value))


def _as_written(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_as_written, value))
    if isinstance(value, Between):
        return value.value
    return normalize(value.name) if isinstance(value, IntEnum) else value


def _declared(hint: Any, default: Any, **options: Any) -> tuple[Any, Any]:
    value = ... if default is shapes.NO_DEFAULT else _as_written(default)
    return hint, Field(value, validate_default=True, **options)


def _require_name(game: Definition, name: str, field: shapes.Field, *, is_taken: bool = False) -> None:
    if is_taken or name != normalize(name) or name.startswith("_"):
        problem = f"'{name}' cannot name a setting or a column. Use another lower-case word"
        raise game.script.mistake(field.line, problem)


def _with_values(game: Definition, fields: Mapping[str, shapes.Field]) -> type[Model]:
    declared: dict[str, Any] = {}
    for name, field in fields.items():
        if field.shape.kind is str:
            raise game.script.mistake(field.line, "a setting cannot be text. Use an IntEnum")
        if field.default is shapes.NO_DEFAULT:
            sheet = ", or a row on a workbook's sheet named Settings" * (name in game.settings.fields)
            raise game.script.mistake(
                field.line, f"give {name} its usual value, as in '{name}: int = 3'{sheet}"
            )
        _require_name(game, name, field, is_taken=hasattr(Model, name))
        declared[name] = _declared(_hint(game, field), field.default)
    model: type[Model] = create_model(Model.__name__, __base__=Model, **declared)
    try:
        model()
    except ValidationError as error:
        name, problem = explain(error)
        raise game.script.mistake(fields[name].line, problem) from None
    return model


def numbers_of(game: Definition) -> dict[str, shapes.Field]:
    """Return the settings that are not tables."""
    return {name: field for name, field in game.settings.fields.items() if field.shape.kind is not Table}


def unstated(game: Definition) -> list[str]:
    """Return the settings that have no value in the file, and so need one from a sheet."""
    return [name for name, field in numbers_of(game).items() if field.default is shapes.NO_DEFAULT]


def check_settings(game: Definition, entries: Mapping[str, Setting], places: Mapping[str, str]) -> None:
    """Refuse a sheet's setting that does not fit its type, or that the file gives another value."""
    for name, entry in entries.items():
        field = numbers_of(game)[name]
        declared: dict[str, Any] = {name: _declared(_hint(game, field), field.default)}
        model = create_model(Model.__name__, __base__=Model, **declared)
        value = getattr(typed_settings(model, {name: entry}, places[name]), name)
        changed_settings(model, {name: Setting(value=entry.value)}, {name: entry}, places[name])
        if field.default is not shapes.NO_DEFAULT and value != getattr(
            _with_values(game, {name: field})(), name
        ):
            problem = (
                f"{name} is {plain_text(value)} in {places[name]}. Give it in one place: "
                "delete its value here, or its row there"
            )
            raise game.script.mistake(field.line, problem)


@cache
def options_model(game: Definition) -> type[Model]:
    return _with_values(game, game.options.fields)


@cache
def row_models(game: Definition) -> dict[str, type[Piece]]:
    """Return the model of each table's rows. It has the columns of `Piece`, even if the class omits them."""
    return {
        table: _row_model(game, field.shape.item, is_dealt=table in dealt_tables(game))
        for table, field in game.settings.fields.items()
        if field.shape.kind is Table and field.shape.item
    }


def field_name(column: str) -> str:
    """Return the attribute of a row that holds a game's column. No column's name has two underscores."""
    is_taken = hasattr(Piece, column) or column in Piece.model_fields or column.startswith("model_")
    return f"own__{column}" if is_taken and column != "copies" else column


def _row_model(game: Definition, row: shapes.Shape, *, is_dealt: bool) -> type[Piece]:
    declared: dict[str, Any] = {"copies": (_COPIES, 1)}
    declared |= {copies_column(count): (_COPIES | None, None) for count in game.players if is_dealt}
    dash_values = {}
    for name, field in row.fields.items():
        _require_name(game, name, field)
        if field.shape.kind in (list, Links) and field.default not in (shapes.NO_DEFAULT, [], ()):
            raise game.script.mistake(field.line, "an empty cell is an empty list, so the only default is []")
        base = Piece.model_fields.get(name)
        if base and name == "copies":
            if field.shape.kind is int and field.default is not shapes.NO_DEFAULT:
                declared[name] = _declared(_COPIES, field.default)
        elif name in ("id", "name"):
            if field.shape.kind is not str:  # The rules read the cell as a number, and reports as text.
                declared[field_name(name)] = _declared(
                    _hint(game, field), field.default, alias=name, exclude=True
                )
        else:
            alias = None if field_name(name) == name else name
            declared[field_name(name)] = _declared(_column_hint(game, field), field.default, alias=alias)
            if base:  # The game's column takes this name, so the field of `Piece` gets another alias.
                declared[name] = (base.annotation, Field(base.default, alias=f"{name}__", exclude=True))
            if field.default is shapes.NO_DEFAULT and (nothing := _nothing(field.shape)) is not None:
                dash_values[name] = nothing
    model: type[Piece] = create_model(Piece.__name__, __base__=Piece, **declared)
    prices = (name for name in _PRICE_COLUMNS if name in row.fields and row.fields[name].shape.kind is int)
    model.unique, model.price_column, model.dash_values = True, next(prices, ""), dash_values
    if cells := {
        name: field.shape.table for name, field in row.fields.items() if field.shape.kind is Effects
    }:
        parse = partial(parse_cell, game.vocabulary, next(iter(cells.values())))
        model.clause_columns, model.tell = tuple(cells), staticmethod(lambda cell: text_of(parse(cell)))
    model.headings = game.headings
    model.kind_column = next((name for name in _KIND_COLUMNS if name in row.fields), Piece.kind_column)
    kind = normalize(row.cls.__name__)
    model.name_headings = (f"{kind}_name", "card_name", "title", kind, "card", "이름")
    return model


def _nothing(shape: shapes.Shape) -> Any:
    """Return the value that a dash in a cell stands for, or None if the type has no such value."""
    if shape.kind is IntEnum:
        return "none" if any(normalize(member.name) == "none" for member in shape.cls) else None
    if shape.kind is Array and shape.item:
        return () if shape.item.kind is IntEnum and _nothing(shape.item) else None
    return _NOTHING.get(shape.kind)


def _column_hint(game: Definition, field: shapes.Field) -> Any:
    """A list in a table may be shorter than its array, if the game says what an unused place holds."""
    hint, item = _hint(game, field), field.shape.item
    if field.shape.kind is not Array or not item:
        return hint
    if field.default is shapes.NO_DEFAULT:
        fillers = [_nothing(item)] if item.kind is IntEnum else []
    else:
        fillers = as_list(_as_written(field.default))
    filler = fillers[0] if len(set(fillers)) == 1 else None
    return Annotated[hint, BeforeValidator(partial(_padded, field.shape, filler))]


def _padded(shape: shapes.Shape, filler: Any, value: Any) -> Any:
    entries = list(as_list(value))
    if len(entries) >= shape.length:
        return entries
    if filler is None:
        raise ValueError(
            f"{shape.length} entries are needed. For shorter lists, give the column a default that fills the "
            f"other places, as in '= [NONE] * {shape.length}'"
        )
    return _entries(shape.item or shape, value) + [filler] * (shape.length - len(entries))


def schema_of(game: Definition, rows: TableRows, sheet: Mapping[str, Any]) -> PackSchema:
    """`sheet` has the settings on a workbook's sheet, as JSON, and None for each of its other rows."""
    given = {name: Setting.model_validate(sheet[name]) for name in unstated(game) if sheet.get(name)}
    fields = numbers_of(game)
    fields |= {name: replace(fields[name], default=_as_default(entry)) for name, entry in given.items()}
    settings, models = _with_values(game, fields), row_models(game)
    values = settings().model_dump(mode="json")
    entries = {name: _entry(game, field, values[name]) for name, field in fields.items()}
    tables = {
        name: tuple(validated(model, cells, f"The game's {name}") for cells in rows.get(name, ()))
        for name, model in models.items()
    }
    headings = {**game.headings, **{name: "" for name, entry in sheet.items() if entry is None}}
    pack = _respelt(game, Pack(entries, settings(), tables))
    if problems := _naming_problems(game, pack):
        raise InputError("\n".join(problems))
    return PackSchema(pack, settings, models, partial(_problems, game), partial(_respelt, game), headings)


def _as_default(entry: Setting) -> Any:
    return (
        entry.value
        if entry.low is None or entry.high is None
        else Between(entry.value, entry.low, entry.high)
    )


def _entry(game: Definition, field: shapes.Field, value: Any) -> Setting:
    about = game.script.comment_on(field.line)
    if isinstance(field.default, Between):
        if field.shape.kind not in (int, float):
            raise game.script.mistake(field.line, "only an int or a float can have a range")
        return Setting(
            value=value, source="estimated", low=field.default.low, high=field.default.high, about=about
        )
    is_single = field.shape.kind is PerSeat and len(value) == 1
    return Setting(value=value[0] if is_single else value, about=about)


def _problems(game: Definition, pack: Pack) -> Iterator[str]:
    yield from unknown_cards(game.vocabulary, pack)
    yield from _naming_problems(game, pack)


def _respelt(game: Definition, pack: Pack) -> Pack:
    return References(game.settings, pack).respelt()


def _naming_problems(game: Definition, pack: Pack) -> list[str]:
    """Return a problem for each row that a cell, a setting or the rules name, and that the pack lacks."""
    problems = References(game.settings, pack).problems()
    named = {(leaf.shape.table, leaf.default): leaf.line for leaf in game.leaves if leaf.starts_by_id}
    named |= {(table, name): line for table, lines in game.script.ids.items() for name, line in lines.items()}
    for (table, name), line in named.items():
        if name not in (ids := [row.id for row in pack.tables[table]]):
            problem = (
                f"the rules need a row whose id is '{name}', and {table} has none. {suggestion(name, ids)}"
            )
            problems.append(str(game.script.mistake(line, problem)))
    return problems
