"""The tables and settings of a Dinosaur Island pack, as a designer writes them."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from balance_sim.dinosaur_island.rules import limits
from balance_sim.dinosaur_island.rules.settings import Amount, Few, Grade, Rules, Stored
from balance_sim.dinosaur_island.rules.vocabulary import (
    GAINS,
    LAB_EFFECTS,
    PLAYER_PERKS,
    TWIST_RULES,
    Dna,
    Effect,
    Face,
    Family,
)
from balance_sim.errors import suggestion
from balance_sim.packs.model import LIST, Flag, Identifier, Model, Number, Piece, Whole, from_text
from balance_sim.tables import whole_number, word

LENGTHS = ("short", "medium", "long")
_SIGNED = (Effect.SPECIALIST_LIMIT, Effect.DICE, Effect.DISCARD_ROWS)
_HOMES = (
    (GAINS, "under once or each_round"),
    (PLAYER_PERKS, "under ongoing"),
    (TWIST_RULES, "under a plot twist's ongoing"),
    (LAB_EFFECTS, "under a lab tile's effect"),
)

OwnCost = Annotated[Whole, Field(ge=-limits.MAX_AMOUNT, le=limits.MAX_AMOUNT)]  # on top of the market row's
# Tiles print it as `3+`.
MinPlayers = Annotated[Whole, Field(ge=1, le=limits.MAX_PLAYERS), from_text(lambda text: text.rstrip("+"))]


def _named(text: str, words: Sequence[Any], what: str) -> Any:
    by_name = {each.name.lower(): each for each in words}
    if word(text) not in by_name:
        raise ValueError(f"'{text}' is not {what}. {suggestion(word(text), by_name)}")
    return by_name[word(text)]


def _one_of(words: Sequence[Any], what: str) -> AfterValidator:
    return AfterValidator(lambda text: _named(text, words, what).name.lower())


def _effect_named(text: str, allowed: Sequence[Effect]) -> Effect:
    misplaced = {effect.name.lower(): effect for effect in Effect if effect not in allowed}.get(word(text))
    if misplaced is not None:
        home = next(home for effects, home in _HOMES if misplaced in effects)
        raise ValueError(f"'{word(text)}' cannot stand here: it belongs {home}")
    effect: Effect = _named(text, allowed, "an effect")
    return effect


def parse_effects(text: str, allowed: Sequence[Effect] = tuple(Effect)) -> list[tuple[Effect, int]]:
    """`visitors 3 + send_back 2` as pairs. A word without a number means 1."""
    effects: list[tuple[Effect, int]] = []
    if word(text) == "none":
        return effects
    for part in filter(None, map(str.strip, re.split(r"\+(?!\s*\$?\d)|[;,](?!\d)", text))):
        match = re.fullmatch(r"([^\W\d]+(?:[ -]+[^\W\d]+)*)[ =:]*([-+−–$\d][-+$\d., ]*)?", part)
        if not match:
            raise ValueError(
                f"'{part}' is not an effect. Write each word, then its amount: seats 1 + guards 2"
            )
        effect = _effect_named(match[1], allowed)
        number = whole_number(re.sub(r"^(\D) ", r"\1", match[2])) if match[2] else 1
        least = -limits.MAX_EFFECT_AMOUNT if effect in _SIGNED else 0
        if not least <= number <= limits.MAX_EFFECT_AMOUNT:
            raise ValueError(f"'{part}' needs an amount from {least} to {limits.MAX_EFFECT_AMOUNT}")
        effects.append((effect, number))
    if len(effects) > limits.MAX_EFFECTS:
        raise ValueError(f"at most {limits.MAX_EFFECTS} effects fit in one cell")
    return effects


def _effects(allowed: Sequence[Effect]) -> AfterValidator:
    return AfterValidator(
        lambda text: " + ".join(f"{effect.name.lower()} {n}" for effect, n in parse_effects(text, allowed))
    )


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
Gains = Annotated[str, _effects(GAINS)]


class DieRow(Piece):
    face_1: FaceText
    face_2: FaceText
    face_3: FaceText
    face_4: FaceText
    face_5: FaceText
    face_6: FaceText

    @property
    def faces(self) -> list[tuple[int, Dna | Face, int]]:
        return [parse_face(getattr(self, f"face_{side + 1}")) for side in range(limits.DIE_FACES)]


class RecipeRow(Piece):
    kind: Annotated[Literal["starting", "herbivore", "small_carnivore", "large_carnivore"], from_text(word)]
    grade: Annotated[Whole, Field(ge=0, le=limits.MAX_GRADE)]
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


class AttractionRow(Piece):
    price_column: ClassVar[str] = "cost"

    kind: Annotated[Literal["ride", "food", "merchandise"], from_text(word)]
    cost: Amount
    seats: Annotated[Whole, Field(ge=0, le=20)]
    points: Amount
    min_players: MinPlayers = 1


class TileRow(Piece):
    slots: Annotated[
        tuple[Annotated[Whole, Field(ge=1, le=limits.MAX_EFFECT_AMOUNT)], ...],
        Field(min_length=1, max_length=limits.MAX_SLOTS),
        LIST,
    ]
    effect: Annotated[str, AfterValidator(lambda text: _effect_named(text, LAB_EFFECTS).name.lower())]
    amounts: Annotated[tuple[Few, ...], LIST]
    unlimited: Flag = False
    once: Gains = ""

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

    cost: OwnCost = 0
    min_players: MinPlayers = 1


class BoardTileRow(TileRow):
    """A tile printed on the lab, or with `covers`, a level II tile that is always on offer."""

    unique: ClassVar[bool] = True
    price_column: ClassVar[str] = "price"

    covers: Annotated[str, from_text(word)] = ""
    price: Amount = 0


class SpecialistRow(Piece):
    price_column: ClassVar[str] = "cost"

    workers: Few
    cost: OwnCost = 0
    once: Gains = ""
    each_round: Gains = ""
    ongoing: Annotated[str, _effects(PLAYER_PERKS)] = ""


class TwistRow(Piece):
    unique: ClassVar[bool] = True

    copies: Annotated[Whole, Field(ge=0, le=1)] = 1
    once: Gains = ""
    each_round: Gains = ""
    ongoing: Annotated[str, _effects(PLAYER_PERKS + TWIST_RULES)] = ""
    conflicts: Annotated[tuple[Identifier, ...], LIST] = ()

    def conflicts_with(self, other: Self) -> bool:
        return other.id in self.conflicts or self.id in other.conflicts


class GoalRow(Piece):
    unique: ClassVar[bool] = True

    copies: Annotated[Whole, Field(ge=0, le=1)] = 1
    family: Annotated[str, _one_of(list(Family), "a family of objectives")]
    threshold: Annotated[Whole, Field(ge=1, le=limits.MAX_AMOUNT)]
    paddock_size: Annotated[Whole, Field(ge=1, le=limits.MAX_PRICES)] = 1


class ObjectiveRow(GoalRow):
    kind_column: ClassVar[str] = "length"

    length: Annotated[Literal["short", "medium", "long"], from_text(word)]
    points: Amount


Rows = Annotated[tuple[Annotated[Whole, Field(ge=1, le=limits.MAX_ROWS)], ...], LIST]


class SoloCardRow(GoalRow):
    """An objective if it is kept; otherwise the automaton's, with the places that it empties."""

    dice: Annotated[tuple[Annotated[Whole, Field(ge=1, le=limits.MAX_DICE)], ...], LIST] = ()
    attraction_rows: Rows = ()
    lab_upgrade_rows: Rows = ()
    specialist_rows: Rows = ()
    recipe: Annotated[Literal["", "herbivore", "small_carnivore", "large_carnivore"], from_text(word)] = ""


ByRow = Annotated[tuple[Amount, ...], Field(min_length=1, max_length=limits.MAX_ROWS), LIST]
Pair = Annotated[
    tuple[Annotated[Literal["blue", "pink", "purple"], from_text(word)], ...],
    Field(min_length=2, max_length=2),
    LIST,
]


Part = Annotated[Number, Field(ge=0, le=1)]


class Doubt(Model):
    attraction_cost: Few
    attraction_points: Few
    objective_threshold: Part
    recipe_colours: Flag
    specialist_workers: Few
    stand_in_swap: Part


class Settings(Rules):
    # One amount is seat 1's, with the step added for each later seat; several are one for each seat.
    start_money: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=limits.MAX_PLAYERS), LIST]
    start_money_step: Annotated[Whole, Field(ge=-limits.MAX_AMOUNT, le=limits.MAX_AMOUNT)]
    scientist_grades: Annotated[tuple[Grade, ...], Field(max_length=limits.MAX_SCIENTISTS), LIST]
    row_prices: ByRow
    row_basic_dna: ByRow
    row_advanced_dna: ByRow
    refine_green: Pair
    refine_red: Pair
    refine_orange: Pair
    paddock_prices: Annotated[tuple[Amount, ...], Field(max_length=limits.MAX_PRICES), LIST]
    security_prices: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=limits.MAX_PRICES), LIST]
    solo_dice: Few
    solo_patrons: Amount
    solo_hooligans: Amount
    solo_drawn: Annotated[Whole, Field(ge=0, le=limits.MAX_OBJECTIVES)]
    solo_points: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=limits.MAX_ROUNDS), LIST]
    doubt: Doubt

    def money_by_seat(self, players: int) -> list[int]:
        if len(self.start_money) > 1:
            return list(self.start_money[:players])
        return [self.start_money[0] + seat * self.start_money_step for seat in range(players)]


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
