"""The settings that the kernels read, each with the range that they can play."""

from typing import Annotated

from pydantic import Field

from balance_sim.dinosaur_island.rules import limits
from balance_sim.packs.model import Flag, Model, Whole

Amount = Annotated[Whole, Field(ge=0, le=limits.MAX_AMOUNT)]
Few = Annotated[Whole, Field(ge=0, le=limits.MAX_EFFECT_AMOUNT)]
Stored = Annotated[Whole, Field(ge=0, le=limits.MAX_STORAGE)]
Grade = Annotated[Whole, Field(ge=1, le=limits.MAX_GRADE)]


class Rules(Model):
    """The settings that reach the kernels as they are. This class is also their record."""

    max_workers: Few
    max_storage: Stored
    park_spaces: Annotated[Whole, Field(ge=0, le=limits.MAX_PARK_SPACES)]
    stall_seats: Few
    empty_lab_spaces: Annotated[Whole, Field(ge=0, le=limits.MAX_LAB_SPACES)]
    dice_per_player: Few
    extra_dice: Few
    extra_objectives: Annotated[Whole, Field(ge=0, le=limits.MAX_OBJECTIVES - limits.MAX_PLAYERS)]
    twists_dealt: Annotated[Whole, Field(ge=0, le=limits.MAX_TWISTS)]
    box_dinosaurs: Amount
    cold_storage_slots: Few
    special_face_grade: Grade
    face_up_recipes: Annotated[Whole, Field(ge=1, le=limits.MAX_ROWS)] = 1
    recipe_spaces: Annotated[Whole, Field(ge=1, le=limits.MAX_PARK_SPACES)]
    new_paddock_size: Annotated[Whole, Field(ge=1, le=limits.MAX_PRICES)]
    attraction_spaces: Annotated[Whole, Field(ge=1, le=limits.MAX_PARK_SPACES)]
    worker_scientist_grade: Grade
    market_turns: Annotated[Whole, Field(ge=0, le=limits.MAX_MARKET_TURNS)]
    dna_discards_lab_upgrades: Flag
    specialist_limit: Annotated[Whole, Field(ge=0, le=limits.MAX_SPECIALISTS)]
    max_excitement: Amount
    dinosaur_seats: Few
    patron_points: Few
    eaten_penalty: Few
    reroll_threat_die: Flag
    discard_rows: Annotated[Whole, Field(ge=0, le=limits.MAX_ROWS)]
    bonus_dna: Stored
    objectives_left: Annotated[Whole, Field(ge=0, le=limits.MAX_OBJECTIVES)]
    empty_exhibit_penalty: Amount
    dollars_per_point: Annotated[Whole, Field(ge=1, le=limits.MAX_AMOUNT)]
    solo_kept: Annotated[Whole, Field(ge=0, le=limits.MAX_OBJECTIVES)]
    solo_bonus: Amount
    round_limit: Annotated[Whole, Field(ge=1, le=limits.MAX_ROUNDS)]
