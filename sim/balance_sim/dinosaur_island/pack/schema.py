"""The tables of a Dinosaur Island pack, as a designer writes them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from balance_sim.core.errors import suggestion
from balance_sim.dinosaur_island.pack.abilities import (
    ParsedClause,
    ability_cell,
    effects_cell,
    parse_ability,
    parse_column,
)
from balance_sim.dinosaur_island.rules.components import Amount, Few, Stored
from balance_sim.dinosaur_island.rules.vocabulary import (
    DIE_FACES,
    LAB_EFFECTS,
    MAX_AMOUNT,
    MAX_DICE,
    MAX_EFFECT_AMOUNT,
    MAX_GRADE,
    MAX_PLAYERS,
    MAX_PRICES,
    MAX_ROWS,
    MAX_SLOTS,
    Dna,
    Effect,
    Face,
    Family,
)
from balance_sim.packs.model import LIST, Flag, Identifier, Piece, Whole, from_text
from balance_sim.packs.tables.values import normalize

LENGTHS = ("short", "medium", "long")
_CLAUSE_COLUMNS = ("once", "each_round", "ongoing")
_FREE_IN_ANY_ROW = -5  # This own cost cancels the price of the dearest published row.

# The buyer pays this on top of the market row's price.
OwnCost = Annotated[Whole, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
# Tiles print the least number of players as `3+`.
MinPlayers = Annotated[Whole, Field(ge=1, le=MAX_PLAYERS), from_text(lambda text: text.rstrip("+"))]


def _named(text: str, words: Sequence[Any], what: str) -> Any:
    by_name = {word.name.lower(): word for word in words}
    if normalize(text) not in by_name:
        raise ValueError(f"'{text}' is not {what}. {suggestion(normalize(text), by_name)}")
    return by_name[normalize(text)]


def _one_of(words: Sequence[Any], what: str) -> AfterValidator:
    return AfterValidator(lambda text: _named(text, words, what).name.lower())


def _offering(words: Iterable[Any]) -> Any:
    """The words that an exported workbook lists to choose from."""
    return Field(examples=[word.name.lower() for word in words])


def _slot_effect(text: str) -> str:
    if normalize(text) in (effect.name.lower() for effect in Effect if effect not in LAB_EFFECTS):
        raise ValueError(
            f"'{normalize(text)}' cannot stand here: it belongs in an ability, and not in a slot"
        )
    return str(_named(text, LAB_EFFECTS, "an effect").name.lower())


def parse_face(text: str) -> tuple[int, Dna | Face, int]:
    """`2 pink / 1` as amount, kind and threat pips."""
    match = re.fullmatch(r"(\d{0,2})\s*([^\d/]+)/\s*(\d{1,2})", text.strip())
    if not match:
        raise ValueError(f"'{text}' is not a face. Write the amount, the kind and the pips: 2 pink / 1")
    return int(match[1] or 1), _named(match[2].strip(), [*Dna, *Face], "a kind of face"), int(match[3])


def _face(text: str) -> str:
    amount, kind, pips = parse_face(text)
    return f"{amount} {kind.name.lower()} / {pips}"


FaceText = Annotated[str, AfterValidator(_face)]


class AbilityRow(Piece):
    """A piece that can have an ability. Some tables also have a column for a common kind of clause."""

    is_twist: ClassVar[bool] = False
    clause_columns: ClassVar[tuple[str, ...]] = ("ability", *_CLAUSE_COLUMNS)
    mistaken_columns: ClassVar[Mapping[str, str]] = {
        column: f"Write it in the column ability, as '{column}: ...'"
        for column in (*_CLAUSE_COLUMNS, "at_end")
    }

    ability: str = ""

    @field_validator("ability")
    @classmethod
    def _read_ability(cls, text: str) -> str:
        return ability_cell(parse_ability(text, on_twist=cls.is_twist))

    @field_validator(*_CLAUSE_COLUMNS, check_fields=False)
    @classmethod
    def _read_clause(cls, text: str, info: ValidationInfo) -> str:
        return effects_cell(parse_column(text, info.field_name, on_twist=cls.is_twist).effects)

    @property
    def clauses(self) -> tuple[ParsedClause, ...]:
        """The row's clauses: those of the short columns, and then those of the column `ability`."""
        cells = ((getattr(self, column, ""), column) for column in _CLAUSE_COLUMNS)
        short = (parse_column(text, column, on_twist=self.is_twist) for text, column in cells if text)
        return (*short, *parse_ability(self.ability, on_twist=self.is_twist))


class DieRow(Piece):
    face_1: FaceText
    face_2: FaceText
    face_3: FaceText
    face_4: FaceText
    face_5: FaceText
    face_6: FaceText

    @property
    def faces(self) -> list[tuple[int, Dna | Face, int]]:
        return [parse_face(getattr(self, f"face_{side + 1}")) for side in range(DIE_FACES)]


class RecipeRow(AbilityRow):
    price_column: ClassVar[str] = "points"
    more_is_better: ClassVar[tuple[str, ...]] = ("points", "excitement")
    less_is_better: ClassVar[tuple[str, ...]] = (
        *("grade", "threat", "any_basic", "any_advanced"),
        *(kind.name.lower() for kind in Dna),
    )

    kind: Annotated[
        Literal["starting", "herbivore", "small_carnivore", "large_carnivore"], from_text(normalize)
    ]
    grade: Annotated[Whole, Field(ge=0, le=MAX_GRADE)]
    excitement: Few
    threat: Few
    points: Amount
    blue: Stored = 0
    pink: Stored = 0
    purple: Stored = 0
    green: Stored = 0
    red: Stored = 0
    orange: Stored = 0
    any_basic: Stored = 0
    any_advanced: Stored = 0


class AttractionRow(AbilityRow):
    price_column: ClassVar[str] = "cost"
    more_is_better: ClassVar[tuple[str, ...]] = ("seats", "points")

    kind: Annotated[Literal["ride", "food", "merchandise"], from_text(normalize)]
    cost: Amount
    seats: Annotated[Whole, Field(ge=0, le=20)]
    points: Amount
    min_players: MinPlayers = 1


class TileRow(AbilityRow):
    slots: Annotated[
        tuple[Annotated[Whole, Field(ge=1, le=MAX_EFFECT_AMOUNT)], ...],
        Field(min_length=1, max_length=MAX_SLOTS),
        LIST,
    ]
    effect: Annotated[str, AfterValidator(_slot_effect), _offering(LAB_EFFECTS)]
    amounts: Annotated[tuple[Few, ...], LIST]
    unlimited: Flag = False
    once: str = ""

    @model_validator(mode="after")
    def _check_amounts(self) -> Self:
        if len(self.amounts) not in (1, len(self.slots)):
            counts = f"amounts lists {len(self.amounts)} and slots {len(self.slots)}"
            raise ValueError(f"{counts}. Give one amount for all slots, or one for each")
        if self.effect in ("refine", "create", "repeat") and set(self.amounts) != {1}:
            raise ValueError(f"a slot does '{self.effect}' once, so its amount is 1; add slots for more")
        return self

    @property
    def slot_amounts(self) -> tuple[int, ...]:
        return self.amounts if len(self.amounts) > 1 else self.amounts * len(self.slots)


class UpgradeRow(TileRow):
    price_column: ClassVar[str] = "cost"
    min_price: ClassVar[int] = _FREE_IN_ANY_ROW

    cost: OwnCost = 0
    min_players: MinPlayers = 1


class BoardTileRow(TileRow):
    """A tile printed on the lab, or with `covers`, a level II tile that is always on offer."""

    unique: ClassVar[bool] = True
    price_column: ClassVar[str] = "price"

    covers: Annotated[str, from_text(normalize)] = ""
    price: Amount = 0


class SpecialistRow(AbilityRow):
    price_column: ClassVar[str] = "cost"
    min_price: ClassVar[int] = _FREE_IN_ANY_ROW
    more_is_better: ClassVar[tuple[str, ...]] = ("workers",)

    workers: Few
    cost: OwnCost = 0
    once: str = ""
    each_round: str = ""
    ongoing: str = ""


class TwistRow(AbilityRow):
    is_twist: ClassVar[bool] = True
    unique: ClassVar[bool] = True

    copies: Annotated[Whole, Field(ge=0, le=1)] = 1
    once: str = ""
    each_round: str = ""
    ongoing: str = ""
    conflicts: Annotated[tuple[Identifier, ...], LIST] = ()

    def conflicts_with(self, other: Self) -> bool:
        return other.id in self.conflicts or self.id in other.conflicts


class GoalRow(Piece):
    unique: ClassVar[bool] = True

    copies: Annotated[Whole, Field(ge=0, le=1)] = 1
    family: Annotated[str, _one_of(list(Family), "a family of objectives"), _offering(Family)]
    threshold: Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)]
    paddock_size: Annotated[Whole, Field(ge=1, le=MAX_PRICES)] = 1


class ObjectiveRow(GoalRow):
    kind_column: ClassVar[str] = "length"

    length: Annotated[Literal["short", "medium", "long"], from_text(normalize)]
    points: Amount


Rows = Annotated[tuple[Annotated[Whole, Field(ge=1, le=MAX_ROWS)], ...], LIST]


class SoloCardRow(GoalRow):
    """A solo card.

    If kept, it is an objective. Otherwise the automaton plays it, and empties the places that it lists.
    """

    dice: Annotated[tuple[Annotated[Whole, Field(ge=1, le=MAX_DICE)], ...], LIST] = ()
    attraction_rows: Rows = ()
    lab_upgrade_rows: Rows = ()
    specialist_rows: Rows = ()
    recipe: Annotated[
        Literal["", "herbivore", "small_carnivore", "large_carnivore"], from_text(normalize)
    ] = ""


TABLES: dict[str, type[Piece]] = {
    "dice": DieRow,
    "recipes": RecipeRow,
    "attractions": AttractionRow,
    "lab_upgrades": UpgradeRow,
    "lab_board": BoardTileRow,
    "specialists": SpecialistRow,
    "twists": TwistRow,
    "objectives": ObjectiveRow,
    "solo_cards": SoloCardRow,
}
