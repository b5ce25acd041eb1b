"""The inputs for the DNA in store. They name no colour, since the colours are alike but for the recipes."""

from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
)
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.learned.inputs import (
    FEW,
    MOST,
    StoreInputs,
)
from balance_strategies.dinosaur_island.learned.scratch import Breeding


@kernel
def observe_store(breeding: Breeding, player: Player, inputs: StoreInputs) -> None:
    (
        inputs.basic,
        inputs.least_basic,
        inputs.most_basic,
        inputs.basic_storage,
        inputs.least_basic_storage,
        inputs.full_basic,
    ) = _three_colours(player, 0)
    (
        inputs.advanced,
        inputs.least_advanced,
        inputs.most_advanced,
        inputs.advanced_storage,
        inputs.least_advanced_storage,
        inputs.full_advanced,
    ) = _three_colours(player, BASIC_KINDS)
    inputs.wanted_basic, inputs.basic_room, most_basic = _wanted(breeding, player, 0)
    inputs.wanted_advanced, inputs.advanced_room, most_advanced = _wanted(breeding, player, BASIC_KINDS)
    inputs.most_wanted = min(FEW, max(most_basic, most_advanced))


@kernel
def _three_colours(player: Player, first: int) -> tuple[int, int, int, int, int, int]:
    """DNA in all, least and most; storage in all and least; and how many colours are full."""
    total = most = storage = full = 0
    least = least_storage = FEW
    for kind in range(first, first + BASIC_KINDS):
        held, limit = player.dna[kind], player.storage[kind]
        total, least, most = total + held, min(least, held), max(most, held)
        storage, least_storage, full = storage + limit, min(least_storage, limit), full + (held >= limit)
    return min(MOST, total), least, min(FEW, most), min(MOST, storage), least_storage, full


@kernel
def _wanted(breeding: Breeding, player: Player, first: int) -> tuple[int, int, int]:
    """For two more dinosaurs in each exhibit: the DNA held, the storage, and the most of one colour."""
    held = room = most = 0
    for kind in range(first, first + BASIC_KINDS):
        wanted = 2 * breeding.wanted[kind]
        held, room = held + min(wanted, player.dna[kind]), room + min(wanted, player.storage[kind])
        most = max(most, breeding.wanted[kind])
    return min(MOST, held), min(MOST, room), most
