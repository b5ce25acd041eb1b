"""The settings of a Dinosaur Island pack, as a designer writes them."""

import re
from typing import Annotated, Any, Literal, TypeVar, get_type_hints

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from balance_sim.core.errors import shortened
from balance_sim.dinosaur_island.rules.components import Amount, Few, Grade, Rules, Stored
from balance_sim.dinosaur_island.rules.vocabulary import (
    MAX_AMOUNT,
    MAX_OBJECTIVES,
    MAX_PLAYERS,
    MAX_PRICES,
    MAX_ROUNDS,
    MAX_ROWS,
    MAX_SCIENTISTS,
)
from balance_sim.packs.model import LIST, Flag, Model, Number, Whole, explain, from_text
from balance_sim.packs.tables.values import normalize, parse_int

T = TypeVar("T")

ALL_ROUNDS = "all"
NO_RECIPE = "none"


def _order_rounds(value: Any) -> int | str:
    text = normalize(str(value))
    if text == ALL_ROUNDS:
        return text
    if not re.fullmatch(r"\d[\d.,]*", text) or parse_int(text) > MAX_ROUNDS:
        valid = f"'{ALL_ROUNDS}', or a number of rounds up to {MAX_ROUNDS}"
        raise ValueError(f"'{shortened(str(value))}' should be {valid}")
    return parse_int(text)


def _one_or_list(values: tuple[Any, ...]) -> Any:
    return values[0] if len(values) == 1 else list(values)


# A setting of this type has one value for all seats, or one for each.
BySeat = Annotated[
    tuple[T, ...], Field(min_length=1, max_length=MAX_PLAYERS), LIST, PlainSerializer(_one_or_list)
]
# `10,0` is one number with a decimal comma, and not a list for two seats.
_DECIMAL_COMMA = BeforeValidator(lambda value: [value] if re.fullmatch(r"\$?\d+,0+", str(value)) else value)
Signed = Annotated[Whole, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
ByRow = Annotated[tuple[Amount, ...], Field(min_length=1, max_length=MAX_ROWS), LIST]
Pair = Annotated[
    tuple[Annotated[Literal["blue", "pink", "purple"], from_text(normalize)], ...],
    Field(min_length=2, max_length=2),
    LIST,
]
Order = Annotated[Literal["forward", "reverse", "snake"], from_text(normalize)]
StartRecipe = Annotated[
    Literal["none", "herbivore", "small_carnivore", "large_carnivore"], from_text(normalize)
]
Part = Annotated[Number, Field(ge=0, le=1)]


class Doubt(Model):
    attraction_cost: Few
    attraction_points: Few
    objective_threshold: Part
    recipe_colours: Flag
    specialist_workers: Few
    stand_in_swap: Part


class ChangeableSettings(Model):
    """The settings that a plot twist can `set`."""

    patrons: Amount
    hooligans: Amount
    gate_price: Few
    food_price: Few
    pass_money: Amount
    stack_purchase_price: Amount
    row_prices: ByRow
    paddock_prices: Annotated[tuple[Amount, ...], Field(max_length=MAX_PRICES), LIST]
    security_prices: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=MAX_PRICES), LIST]
    turn_order: Annotated[Literal["score", "fixed", "rotate"], from_text(normalize)]
    research_order: Order
    market_order: Order
    order_rounds: Annotated[int | str, PlainValidator(_order_rounds)]


def changeable_value(name: str, text: str) -> Any:
    """Parse the value of a changeable setting, by the same rules as in `settings.toml`."""
    kind = get_type_hints(ChangeableSettings, include_extras=True)[name]
    try:
        return TypeAdapter(kind).validate_python(text)
    except ValidationError as error:
        raise ValueError(explain(error)[1]) from None


class Settings(Rules, ChangeableSettings):
    # One amount is seat 1's, with the step added for each later seat; several are one for each seat.
    start_money: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=MAX_PLAYERS), LIST]
    start_money_step: Signed
    start_points: Annotated[BySeat[Amount], _DECIMAL_COMMA]
    start_workers: Annotated[BySeat[Few], _DECIMAL_COMMA]
    start_security: Annotated[BySeat[Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)]], _DECIMAL_COMMA]
    start_basic_dna: Annotated[BySeat[Stored], _DECIMAL_COMMA]
    start_advanced_dna: Annotated[BySeat[Stored], _DECIMAL_COMMA]
    start_basic_storage: Annotated[BySeat[Stored], _DECIMAL_COMMA]
    start_advanced_storage: Annotated[BySeat[Stored], _DECIMAL_COMMA]
    start_excitement: BySeat[Amount]
    start_recipe: BySeat[StartRecipe]
    final_points: BySeat[Signed]
    scientist_grades: Annotated[tuple[Grade, ...], Field(max_length=MAX_SCIENTISTS), LIST]
    row_basic_dna: ByRow
    row_advanced_dna: ByRow
    refine_green: Pair
    refine_red: Pair
    refine_orange: Pair
    solo_dice: Few
    solo_patrons: Amount
    solo_hooligans: Amount
    solo_drawn: Annotated[Whole, Field(ge=0, le=MAX_OBJECTIVES)]
    solo_points: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=MAX_ROUNDS), LIST]
    doubt: Doubt

    def by_seat(self, name: str, players: int) -> list[Any]:
        """One of `SEAT_SETTINGS` for each seat. A list that is too short gives fewer."""
        values = getattr(self, name)
        if len(values) > 1:
            return list(values[:players])
        if name == "start_money":
            return [values[0] + seat * self.start_money_step for seat in range(players)]
        return [values[0]] * players


SEAT_SETTINGS = [
    *(name for name in Settings.model_fields if name.startswith("start_") and name != "start_money_step"),
    "final_points",
]
