"""Writes a pack's settings into the record that the kernels read."""

from typing import Any

from balance_sim.dinosaur_island.pack.settings import ALL_ROUNDS, NO_RECIPE, ChangeableSettings, Settings
from balance_sim.dinosaur_island.rules import limits
from balance_sim.dinosaur_island.rules.components import Components, Start
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.setting_changes import GameSettings, PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.settings import Rules
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, Deck, Dna
from balance_sim.records import dtype_of, fill


def write_settings(record: Components, settings: Settings, players: int) -> None:
    for name in Rules.model_fields:
        setattr(record.rules, name, getattr(settings, name))
    for name in ChangeableSettings.model_fields:
        write_changeable(record.first_settings, name, getattr(settings, name))
    _write_starts(record, settings, players)
    record.dice_wanted = settings.dice_per_player * players + settings.extra_dice
    record.scientist_count = len(settings.scientist_grades)
    record.top_grade = max(settings.scientist_grades, default=0)
    for grade in settings.scientist_grades:
        record.scientists[grade] += 1
    record.row_count = len(settings.row_prices)
    fill(record.rows, zip(settings.row_basic_dna, settings.row_advanced_dna, strict=True))
    pairs = (getattr(settings, f"refine_{kind.name.lower()}") for kind in list(Dna)[BASIC_KINDS:])
    fill(record.refinements, ((Dna[first.upper()], Dna[second.upper()]) for first, second in pairs))
    record.max_paddock = len(settings.paddock_prices) + 1


def write_changeable(record: GameSettings, name: str, value: Any) -> None:
    if name == "security_prices":
        fill(record.security_prices, [value[-1]] * limits.MAX_PRICES)
    if isinstance(value, tuple):
        fill(getattr(record, name), value)
    elif value == ALL_ROUNDS:
        setattr(record, name, limits.MAX_ROUNDS)
    elif isinstance(value, str):
        setattr(record, name, (TurnOrder if name == "turn_order" else PhaseOrder)[value.upper()])
    else:
        setattr(record, name, value)


def _write_starts(record: Components, settings: Settings, players: int) -> None:
    for field in dtype_of(Start).names or ():
        values = settings.by_seat(field if field == "final_points" else f"start_{field}", players)
        if field == "recipe":
            values = [NONE if kind == NO_RECIPE else Deck[f"{kind.upper()}S"] for kind in values]
        for seat, value in enumerate(values):
            setattr(record.starts[seat], field, value)
        setattr(record.least_start, field, min(values))
