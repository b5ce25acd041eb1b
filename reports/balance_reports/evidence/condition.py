"""Parses a condition on rows into a polars expression, and refuses whatever it does not understand."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
from lark import Lark, Token, Transformer_NonRecursive, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError

BOUGHT = "bought"
REPLAYED = "bought, by replay"  # This column stands in for `bought` where the rows lack it.

# A game's own figures are stored in 32 bits, so its 0.1 is not exactly the 0.1 of a condition.
_RELATIVE_TOLERANCE, _MAX_TOLERANCE = 2.0**-23, 1e-3
_MAX_LENGTH = 2000  # The length is in characters.
_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}
_SPELLINGS = {"==": "=", "<>": "!="}
_CHAINS = ({"<", "<="}, {">", ">="}, {"="})
_HINTS = {
    "|": "Write OR for |.",
    "&": "Write AND for &.",
    "!": "Write NOT for !.",
    "'": "Its quote is never closed.",
    '"': "Its quote is never closed.",
}
_GRAMMAR = (
    "A condition has comparisons, IN, BETWEEN, AND, OR, NOT, arithmetic and brackets, and no other SQL."
)

# Given a column and a name as typed, this returns the ids that the name stands for.
IdsOf = Callable[[str, str], Sequence[str]]
# For each column of numbers that have names, this returns the numbers that a typed name stands for.
Named = Mapping[str, Callable[[str], Sequence[int]]]


class ConditionError(ValueError):
    """Raised for a condition that cannot be used. The message says what is wrong, in whole sentences."""


class UnknownColumnError(ConditionError):
    """Raised for a column that does not exist. The message is only its name."""


@dataclass(frozen=True)
class Condition:
    holds: pl.Expr
    cards: Sequence[str]  # These are the ids that the condition looks for in `bought`.

    @property
    def columns(self) -> set[str]:
        return set(self.holds.meta.root_names())


class Kind(Enum):
    NUMBER = "a number"
    TRUTH = "true or false"
    TEXT = "a column of names"
    LIST = "a list"
    NAME = "a name"


@dataclass(frozen=True)
class Value:
    kind: Kind
    expr: pl.Expr
    text: str = ""  # This is the name of a column, or the text of a literal.

    def of_kind(self, kind: Kind) -> pl.Expr:
        if self.kind is not kind:
            subject = f"'{self.text}'" if self.text else "A part of it"
            hint = f" Write 'NAME' IN {self.text}." if self.kind is Kind.LIST else ""
            raise ConditionError(f"{subject} is {self.kind.value}, where it must be {kind.value}.{hint}")
        return self.expr


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_suffix(".lark").read_text("utf-8"), parser="lalr")


def parse_condition(
    text: str, schema: Mapping[str, pl.DataType], ids_of: IdsOf, named: Named | None = None
) -> Condition:
    if len(text) > _MAX_LENGTH:
        raise ConditionError(f"It is longer than {_MAX_LENGTH:,} characters.")
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        raise _unreadable(text[error.pos_in_stream :]) from None
    except UnexpectedToken as error:
        raise _unreadable("" if error.token.type == "$END" else text[error.pos_in_stream :]) from None
    builder = _Builder(schema, ids_of, named or {})
    try:
        value: Value = builder.transform(tree)
    except VisitError as error:
        raise error.orig_exc from None
    if value.kind is Kind.NUMBER:
        raise ConditionError("It is a number, and neither true nor false. Compare it with something.")
    return Condition(value.of_kind(Kind.TRUTH), list(dict.fromkeys(builder.cards)))


def _unreadable(rest: str) -> ConditionError:
    if not rest:
        return ConditionError("It ends too soon.")
    return ConditionError(f"It cannot be read from '{rest.split()[0]}' on. {_HINTS.get(rest[0], _GRAMMAR)}")


def _unquoted(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0])


def _truth(holds: pl.Expr, negation: Token | None = None) -> Value:
    return Value(Kind.TRUTH, ~holds if negation else holds)


def _compare_numbers(left: pl.Expr, comparison: str, right: pl.Expr) -> pl.Expr:
    gap = left - right
    tolerance = (right.abs() * _RELATIVE_TOLERANCE).clip(upper_bound=_MAX_TOLERANCE)
    return {
        "=": gap.abs() <= tolerance,
        "!=": gap.abs() > tolerance,
        "<": gap < -tolerance,
        "<=": gap <= tolerance,
        ">": gap > tolerance,
        ">=": gap >= -tolerance,
    }[comparison]


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Value]):
    """Builds the expression from the parse tree, with a method for each rule of the grammar."""

    def __init__(self, schema: Mapping[str, pl.DataType], ids_of: IdsOf, named: Named) -> None:
        super().__init__()
        self._schema, self._ids_of, self._named = schema, ids_of, named
        self.cards: list[str] = []

    def either(self, left: Value, right: Value) -> Value:
        return _truth(left.of_kind(Kind.TRUTH) | right.of_kind(Kind.TRUTH))

    def both(self, left: Value, right: Value) -> Value:
        return _truth(left.of_kind(Kind.TRUTH) & right.of_kind(Kind.TRUTH))

    def negated(self, negation: Token, value: Value) -> Value:
        return _truth(value.of_kind(Kind.TRUTH), negation)

    def comparison(self, *parts: Any) -> Value:
        values, comparisons = parts[::2], [_SPELLINGS.get(token, str(token)) for token in parts[1::2]]
        if len(comparisons) > 1 and not any(set(comparisons) <= chain for chain in _CHAINS):
            raise ConditionError("A chain of comparisons must run one way, as 5 < x < 7 does. Use AND.")
        return _truth(pl.all_horizontal(map(self._compare, values, comparisons, values[1:])))

    def truth_test(self, value: Value, negation: Token | None, truth: Token) -> Value:
        return _truth(value.of_kind(Kind.TRUTH) == self.truth(truth).expr, negation)

    def between(self, value: Value, negation: Token | None, low: Value, high: Value) -> Value:
        return _truth(self._compare(value, ">=", low) & self._compare(value, "<=", high), negation)

    def one_of(self, value: Value, negation: Token | None, *options: Value) -> Value:
        return _truth(pl.any_horizontal(self._compare(value, "=", option) for option in options), negation)

    def membership(self, name: Value, negation: Token | None, column: Value) -> Value:
        if column.text == BOUGHT and REPLAYED in self._schema:
            column = Value(Kind.LIST, pl.col(REPLAYED), BOUGHT)
        members = column.of_kind(Kind.LIST)
        ids = self._ids(column, name)
        self.cards += ids if column.text == BOUGHT else ()
        return _truth(pl.any_horizontal(members.list.contains(pl.lit(id_)) for id_ in ids), negation)

    def arithmetic(self, left: Value, sign: Token, right: Value) -> Value:
        first, second = left.of_kind(Kind.NUMBER), right.of_kind(Kind.NUMBER)
        if sign in ("/", "%"):  # A division by zero gives no number, and so meets no comparison.
            second = second.replace(0.0, None)
        return Value(Kind.NUMBER, _ARITHMETIC[sign](first, second))

    def sign(self, sign: Token, value: Value) -> Value:
        return self.arithmetic(Value(Kind.NUMBER, pl.lit(0.0)), sign, value)

    def call(self, name: Token, *arguments: Value) -> Value:
        match name.lower(), arguments:
            case "abs", [value]:
                return Value(Kind.NUMBER, value.of_kind(Kind.NUMBER).abs())
            case "array_contains", [column, member]:
                return self.membership(member, None, column)
            case "array_length", [column] if REPLAYED not in column.expr.meta.root_names():
                return Value(Kind.NUMBER, column.of_kind(Kind.LIST).list.len().cast(pl.Float64))
        raise ConditionError(
            f"It cannot use {name}(...). It looks at one game and one seat at a time, and its functions are "
            "abs(NUMBER), and array_length(LIST) of a list in the rows."
        )

    def number(self, token: Token) -> Value:
        if float(token) == float("inf"):
            raise ConditionError(f"{token} is too large a number.")
        return Value(Kind.NUMBER, pl.lit(float(token), pl.Float64), str(token))

    def text(self, token: Token) -> Value:
        return Value(Kind.NAME, pl.lit(None), _unquoted(token))

    def truth(self, token: Token) -> Value:
        return Value(Kind.TRUTH, pl.lit(token.lower() == "true"), str(token))

    def column(self, token: Token) -> Value:
        """Read a name. Double quotes may hold a column, as in SQL, or text, as in Python."""
        typed = _unquoted(token) if token.type == "QUOTED" else str(token)
        name = (
            typed if typed in self._schema else {key.lower(): key for key in self._schema}.get(typed.lower())
        )
        if name is None and typed.lower() == BOUGHT and REPLAYED in self._schema:
            return Value(Kind.LIST, pl.col(REPLAYED), BOUGHT)
        if name is None and token.type == "QUOTED":
            return self.text(token)
        if name is None:
            raise UnknownColumnError(typed)
        dtype, values = self._schema[name], pl.col(name)
        if dtype.is_numeric():
            return Value(Kind.NUMBER, values.cast(pl.Float64).fill_nan(None), name)
        kind = Kind.TRUTH if dtype == pl.Boolean else Kind.LIST if dtype == pl.List else Kind.TEXT
        return Value(kind, values, name)

    def _ids(self, column: Value, name: Value) -> Sequence[str]:
        """The ids that a name stands for. A card may be called 12, so a number needs no quotes."""
        if not name.text.isdecimal():
            name.of_kind(Kind.NAME)
        return self._ids_of(column.text, name.text)

    def _compare(self, left: Value, comparison: str, right: Value) -> pl.Expr:
        if comparison not in ("=", "!=") or left.kind is right.kind is Kind.NUMBER:
            return _compare_numbers(left.of_kind(Kind.NUMBER), comparison, right.of_kind(Kind.NUMBER))
        order = [Kind.LIST, Kind.TEXT, Kind.TRUTH, Kind.NUMBER, Kind.NAME]
        first, second = sorted((left, right), key=lambda value: order.index(value.kind))
        if first.kind is Kind.TRUTH:
            is_bit = second.kind is Kind.NUMBER and second.text in ("0", "1")
            equal = first.expr == (second.text == "1" if is_bit else second.of_kind(Kind.TRUTH))
        elif first.kind is Kind.NUMBER and second.kind is Kind.NAME and first.text in self._named:
            equal = first.expr.is_in([float(number) for number in self._named[first.text](second.text)])
        elif first.kind is Kind.NUMBER:
            equal = first.expr == second.of_kind(Kind.NUMBER)
        elif second.kind is Kind.TEXT:
            equal = first.of_kind(Kind.TEXT) == second.expr
        else:
            equal = first.of_kind(Kind.TEXT).is_in(self._ids(first, second))
        return equal if comparison == "=" else ~equal
