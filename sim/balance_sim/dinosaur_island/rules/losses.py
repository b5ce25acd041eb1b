"""Drawbacks that must fall on one store or paddock. Each falls where it hurts least."""

from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import DNA_KINDS
from balance_sim.kernel import kernel


@kernel
def lower_storage(player: Player, amount: int) -> int:
    """Each unit comes off the limit with most room under it. Returns how many could."""
    for lost in range(amount):
        emptiest, most = NONE, NONE
        for kind in range(DNA_KINDS):
            room = player.storage[kind] - player.dna[kind]
            if player.storage[kind] > 0 and room > most:
                emptiest, most = kind, room
        if emptiest == NONE:
            return lost
        player.storage[emptiest] -= 1
        player.dna[emptiest] = min(player.dna[emptiest], player.storage[emptiest])
    return amount


@kernel
def shrink_paddocks(player: Player, amount: int) -> int:
    """Each unit comes off the emptiest paddock, never below its dinosaurs or 1. Returns how many could."""
    for lost in range(amount):
        emptiest, most = NONE, 0
        for index in range(player.exhibit_count):
            exhibit = player.exhibits[index]
            room = exhibit.paddock - max(1, exhibit.dinosaurs)
            if room > most:
                emptiest, most = index, room
        if emptiest == NONE:
            return lost
        player.exhibits[emptiest].paddock -= 1
    return amount
