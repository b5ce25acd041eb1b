"""What each piece of a pack does, in a few words."""

from typing import Any

from balance_sim.dinosaur_island.pack.schema import (
    AttractionRow,
    DieRow,
    GoalRow,
    RecipeRow,
    TileRow,
    TwistRow,
    parse_effects,
)
from balance_sim.dinosaur_island.rules.vocabulary import MEANINGS, Dna, Effect

_COUNTED = {
    "excitement": "excitement {n}",
    "dinosaurs": "{n} dinosaurs",
    "dna": "{n} DNA in storage",
    "gate_money": "${n} from patrons in a round",
    "patron_points": "{n} points from patrons in a round",
    "lab_upgrades": "{n} lab upgrades",
    "attractions": "{n} attractions",
    "species": "{n} species",
    "rides": "{n} rides",
    "food": "{n} food attractions",
    "merchandise": "{n} merchandise attractions",
    "large_carnivores": "{n} large carnivores",
    "safe_round": "no patron eaten in a round",
    "specialists": "{n} specialists",
    "security": "security {n}",
    "full_paddocks": "{n} full paddocks of size {size} or more",
}


def objective_text(row: GoalRow) -> str:
    text = _COUNTED[row.family].format(n=row.threshold, size=row.paddock_size)
    return (
        text.replace("attractions", "attraction")
        .replace("paddocks", "paddock")
        .replace("carnivores", "carnivore")
        if row.threshold == 1
        else text
    )


def effects_text(text: str) -> str:
    return ", ".join(MEANINGS[effect].format(n=amount) for effect, amount in parse_effects(text))


def _own_cost(row: Any) -> list[str]:
    return [f"costs ${row.cost:+} on top of its row"] if getattr(row, "cost", 0) else []


def card_text(row: Any, each_round: str) -> str:
    """What a specialist or a plot twist does."""
    parts = [f"workers +{row.workers}"] if getattr(row, "workers", 0) else []
    parts += _own_cost(row)
    parts += [f"once, {effects_text(row.once)}"] if row.once else []
    parts += [f"{each_round}, {effects_text(row.each_round)}"] if row.each_round else []
    return "; ".join([*parts, effects_text(row.ongoing)] if row.ongoing else parts)


def tile_text(row: TileRow) -> str:
    meaning = MEANINGS[Effect[row.effect.upper()]]
    slots = (
        f"[{n}] {meaning.format(n=amount)}" for n, amount in zip(row.slots, row.slot_amounts, strict=True)
    )
    return "; ".join([*slots, f"once, {effects_text(row.once)}"] if row.once else slots)


def recipe_text(row: RecipeRow) -> str:
    kinds = [*(kind.name.lower() for kind in Dna), "any_basic", "any_advanced"]
    return ", ".join(f"{getattr(row, kind)} {kind.replace('_', ' ')}" for kind in kinds if getattr(row, kind))


def explain(row: Any) -> str:
    match row:
        case DieRow():
            return ", ".join(f"{amount} {kind.name.lower()}/{pips}" for amount, kind, pips in row.faces)
        case RecipeRow():
            figures = f"excitement {row.excitement}, threat {row.threat}, points {row.points}"
            return f"{row.kind.replace('_', ' ')}: {recipe_text(row)}; {figures}"
        case AttractionRow():
            return f"{row.kind}: ${row.cost}, seats {row.seats}, points {row.points}"
        case TileRow():
            return "; ".join([tile_text(row), *_own_cost(row)])
        case GoalRow():
            return objective_text(row)
    return card_text(row, "as each round ends" if isinstance(row, TwistRow) else "as each round begins")
