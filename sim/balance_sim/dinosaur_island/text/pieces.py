"""What each piece of a pack does, in a few words."""

from typing import Any

from balance_sim.dinosaur_island.pack.schema import (
    AbilityRow,
    AttractionRow,
    DieRow,
    GoalRow,
    RecipeRow,
    SpecialistRow,
    TileRow,
    UpgradeRow,
)
from balance_sim.dinosaur_island.rules.vocabulary import Dna, Effect
from balance_sim.dinosaur_island.text.abilities import clause_text
from balance_sim.dinosaur_island.text.effects import meaning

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


def _own_cost(row: Any) -> list[str]:
    cost = row.cost if isinstance(row, SpecialistRow | UpgradeRow) else 0
    return [f"costs ${cost:+} on top of its row"] if cost else []


def tile_text(row: TileRow) -> str:
    effect, slots = Effect[row.effect.upper()], zip(row.slots, row.slot_amounts, strict=True)
    return "; ".join(f"[{workers}] {meaning(effect, amount)}" for workers, amount in slots)


def recipe_text(row: RecipeRow) -> str:
    kinds = [*(kind.name.lower() for kind in Dna), "any_basic", "any_advanced"]
    return ", ".join(f"{getattr(row, kind)} {kind.replace('_', ' ')}" for kind in kinds if getattr(row, kind))


def explain(row: Any) -> str:
    match row:
        case DieRow():
            return ", ".join(f"{amount} {kind.name.lower()}/{pips}" for amount, kind, pips in row.faces)
        case GoalRow():
            return objective_text(row)
    return "; ".join([*_printed(row), *_own_cost(row), *map(clause_text, row.clauses)])


def _printed(row: AbilityRow) -> list[str]:
    """What a card is, apart from its ability."""
    match row:
        case RecipeRow():
            figures = f"excitement {row.excitement}, threat {row.threat}, {row.points} VP"
            return [f"{row.kind.replace('_', ' ')}: {recipe_text(row)}", figures]
        case AttractionRow():
            return [f"{row.kind}: ${row.cost}, capacity {row.seats}, {row.points} VP"]
        case TileRow():
            return [tile_text(row)]
        case SpecialistRow() if row.workers:
            return [f"workers +{row.workers}"]
    return []
