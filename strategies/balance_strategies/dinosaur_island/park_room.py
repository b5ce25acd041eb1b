"""The park spaces that an objective still needs."""

from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import Family

_ATTRACTION_FAMILIES = enum_set((Family.ATTRACTIONS, Family.RIDES, Family.FOOD, Family.MERCHANDISE))


@kernel
def is_attraction(family: int) -> bool:
    return is_in(family, _ATTRACTION_FAMILIES)


@kernel
def spaces_needed(pack: Components, player: Player, objective: Objective, missing: int) -> int:
    family = objective.family
    if is_attraction(family):
        return missing * pack.rules.attraction_spaces
    exhibits = 0
    if family == Family.SPECIES:
        exhibits = objective.threshold + 1 - player.exhibit_count
    elif family == Family.FULL_PADDOCKS:
        exhibits = objective.threshold - player.exhibit_count
    elif family == Family.DINOSAURS:
        exhibits = (objective.threshold - 1) // pack.max_paddock + 1 - player.exhibit_count
    elif family == Family.LARGE_CARNIVORES:
        exhibits = int(player.large_carnivores == 0)
    return max(0, exhibits) * pack.rules.recipe_spaces
