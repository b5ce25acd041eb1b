"""The inputs for the DNA in store. They name no colour, since the colours are alike but for the recipes."""

from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS
from balance_sim.kernel import kernel
from balance_sim.records import Array
from balance_strategies.dinosaur_island.learned.inputs import FEW, MOST, StoreInputs
from balance_strategies.dinosaur_island.learned.scratch import Breeding


@kernel
def observe_store(breeding: Breeding, player: Player, inputs: StoreInputs) -> None:
    inputs.basic, inputs.least_basic, inputs.most_basic = _amounts(player.dna, 0)
    inputs.advanced, inputs.least_advanced, inputs.most_advanced = _amounts(player.dna, BASIC_KINDS)
    inputs.basic_storage, inputs.least_basic_storage, _ = _amounts(player.storage, 0)
    inputs.advanced_storage, inputs.least_advanced_storage, _ = _amounts(player.storage, BASIC_KINDS)
    inputs.full_basic, inputs.full_advanced = _full(player, 0), _full(player, BASIC_KINDS)
    inputs.wanted_basic, inputs.basic_room, most_basic = _wanted(breeding, player, 0)
    inputs.wanted_advanced, inputs.advanced_room, most_advanced = _wanted(breeding, player, BASIC_KINDS)
    inputs.most_wanted = min(FEW, max(most_basic, most_advanced))


@kernel
def _amounts(by_colour: Array[int], first: int) -> tuple[int, int, int]:
    """Over three colours: the total, the least and the most."""
    total, least, most = 0, FEW, 0
    for kind in range(first, first + BASIC_KINDS):
        total, least, most = total + by_colour[kind], min(least, by_colour[kind]), max(most, by_colour[kind])
    return min(MOST, total), least, min(FEW, most)


@kernel
def _full(player: Player, first: int) -> int:
    full = 0
    for kind in range(first, first + BASIC_KINDS):
        full += player.dna[kind] >= player.storage[kind]
    return full


@kernel
def _wanted(breeding: Breeding, player: Player, first: int) -> tuple[int, int, int]:
    """For two more dinosaurs in each exhibit: the DNA held, the storage, and the most of one colour."""
    held = room = most = 0
    for kind in range(first, first + BASIC_KINDS):
        wanted = 2 * breeding.wanted[kind]
        held, room = held + min(wanted, player.dna[kind]), room + min(wanted, player.storage[kind])
        most = max(most, breeding.wanted[kind])
    return min(MOST, held), min(MOST, room), most
