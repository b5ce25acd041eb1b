"""The pack of a user's game: its settings, options and tables, as the readers of packs take them."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, create_model

from balance_sim.own_game.kit.cards import MAX_CARDS
from balance_sim.own_game.kit.fields import Array, PerSeat, Table
from balance_sim.own_game.kit.marks import Between
from balance_sim.own_game.reading import shapes
from balance_sim.own_game.reading.definition import Definition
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
    explain,
    from_text,
)
from balance_sim.packs.rows import validated
from balance_sim.play import MAX_SEATS
from balance_sim.tables.values import word

TableRows = Mapping[str, list[dict[str, Any]]]  # by table, as JSON

_LARGEST = 10**9
_WHOLE = Annotated[Whole, Field(ge=-_LARGEST, le=_LARGEST)]
_PRICE_COLUMNS = ("cost", "price")
_NOTHING = {int: 0, float: 0.0, bool: False, str: ""}


def _hint(game: Definition, field: shapes.Field, shape: shapes.Shape | None = None) -> Any:
    shape = shape or field.shape
    if shape.kind in _NOTHING:
        return {int: _WHOLE, float: Number, bool: Flag, str: str}[shape.kind]
    if shape.kind is IntEnum:
        return Annotated[Literal[tuple(word(each.name) for each in shape.cls)], from_text(word)]
    if shape.kind is PerSeat:
        return Annotated[tuple[_WHOLE, ...], Field(min_length=1, max_length=MAX_SEATS), LIST]
    if shape.kind is Array and shape.item and shape.item.kind in (int, float, bool, IntEnum):
        length = Field(min_length=shape.length, max_length=shape.length)
        return Annotated[tuple[_hint(game, field, shape.item), ...], length, LIST]  # type: ignore[misc]
    problem = "a setting or a column is an int, a float, a bool, an IntEnum, or a flat Array of those"
    raise game.script.mistake(field.line, problem)


def _as_written(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_as_written, value))
    if isinstance(value, Between):
        return value.value
    return word(value.name) if isinstance(value, IntEnum) else value


def _model(game: Definition, fields: Mapping[str, shapes.Field], base: Any) -> Any:
    declared: dict[str, Any] = {}
    for name, each in fields.items():
        if name != word(name) or name.startswith("_") or hasattr(base, name):
            raise game.script.mistake(
                each.line, f"'{name}' cannot name a setting or a column. Use another lower-case word"
            )
        default = ... if each.default is shapes.NO_DEFAULT else _as_written(each.default)
        declared[name] = (_hint(game, each), Field(default, validate_default=True))
    return create_model(base.__name__, __base__=base, **declared)


def _with_values(game: Definition, fields: Mapping[str, shapes.Field]) -> type[Model]:
    for name, each in fields.items():
        if each.shape.kind is str:
            raise game.script.mistake(each.line, "a setting cannot be text. Use an IntEnum")
        if each.default is shapes.NO_DEFAULT:
            raise game.script.mistake(each.line, f"give {name} its usual value, as in '{name}: int = 3'")
    model: type[Model] = _model(game, fields, Model)
    try:
        model()
    except ValidationError as error:
        name, problem = explain(error)
        raise game.script.mistake(fields[name].line, problem) from None
    return model


def _numbers(game: Definition) -> dict[str, shapes.Field]:
    return {name: each for name, each in game.settings.fields.items() if each.shape.kind is not Table}


@cache
def options_model(game: Definition) -> type[Model]:
    return _with_values(game, game.options.fields)


@cache
def row_models(game: Definition) -> dict[str, type[Piece]]:
    """By table. Every table has the columns of `Piece`, whether its class names them or not."""
    models = {}
    for table, each in game.settings.fields.items():
        if each.shape.kind is Table and each.shape.item:
            columns = {
                name: field
                for name, field in each.shape.item.fields.items()
                if name not in Piece.model_fields
            }
            model = models[table] = _model(game, columns, Piece)
            prices = (name for name in _PRICE_COLUMNS if name in columns and columns[name].shape.kind is int)
            model.unique, model.price_column = True, next(prices, "")
    return models


def schema_of(game: Definition, rows: TableRows) -> PackSchema:
    settings, models = _with_values(game, _numbers(game)), row_models(game)
    values = settings().model_dump(mode="json")
    entries = {name: _entry(game, each, values[name]) for name, each in _numbers(game).items()}
    tables = {
        name: tuple(validated(model, cells, f"The game's {name}") for cells in rows.get(name, ()))
        for name, model in models.items()
    }
    return PackSchema(Pack(entries, settings(), tables), settings, models, _problems)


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


def _problems(pack: Pack) -> Iterator[str]:
    for table, rows in pack.tables.items():
        if len(rows) > MAX_CARDS:
            yield f"{table} has {len(rows)} rows, and the most is {MAX_CARDS}."
