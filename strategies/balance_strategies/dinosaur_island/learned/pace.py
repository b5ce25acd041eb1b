"""Roughly when a player could claim an objective, in one unit for all families.

What the network learns of one race then serves for the others. It corrects these rough paces itself.
"""

import numpy as np

from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.dinosaur_island.rules.vocabulary import DNA_KINDS, Family
from balance_sim.enum_sets import enum_set, is_in
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.learned.dice import total_grades
from balance_strategies.dinosaur_island.learned.inputs import FEW
from balance_strategies.dinosaur_island.learned.scratch import Outlook
from balance_strategies.dinosaur_island.park_room import spaces_needed

ROUND = 16  # the unit is a sixteenth of a round, counted from the end of this one
SOONEST, NEVER = -ROUND // 2, 6 * ROUND
BOUGHT, BRED, DRAWN = range(3)  # how a family is come by: in the market, in the lab, or with visitors
_FAMILIES = {  # with the time for one more of what each counts
    Family.ATTRACTIONS: (BOUGHT, 11),
    Family.RIDES: (BOUGHT, 20),
    Family.FOOD: (BOUGHT, 20),
    Family.MERCHANDISE: (BOUGHT, 20),
    Family.LAB_UPGRADES: (BOUGHT, 13),
    Family.SPECIALISTS: (BOUGHT, 12),
    Family.DNA: (BOUGHT, 2),
    Family.DINOSAURS: (BRED, 10),
    Family.SPECIES: (BRED, 16),
    Family.LARGE_CARNIVORES: (BRED, 18),
    Family.FULL_PADDOCKS: (BRED, 11),  # for a dinosaur
    Family.SECURITY: (BRED, 6),
    Family.EXCITEMENT: (DRAWN, 5),
    Family.GATE_MONEY: (DRAWN, 5),
    Family.PATRON_POINTS: (DRAWN, 7),
    Family.SAFE_ROUND: (DRAWN, 8),
}
WAY_OF, _TIME_A_UNIT = (
    np.array(each) for each in zip(*(_FAMILIES[family] for family in Family), strict=True)
)
_NEEDS_NO_DINOSAUR = enum_set((Family.SECURITY, Family.SAFE_ROUND))
_PRICE = 4  # dollars, for which a market turn brings something
_DNA_A_TURN = 2
_SPARE_STORAGE = 2  # without which the dice seldom fit
_TIME_A_STEP_NEARER = 2  # to the next dinosaur


@kernel
def time_to_claim(
    game: Game, pack: Components, player: Player, outlook: Outlook, objective: Objective, missing: int
) -> int:
    """`missing` is what this round's plan would leave."""
    family = objective.family
    if family == Family.FULL_PADDOCKS:
        missing = dinosaurs_lacking(player, objective) - outlook.plan.dinosaurs
    if missing <= 0:
        return SOONEST
    if spaces_needed(pack, player, objective, missing) > player.free_spaces:
        return NEVER
    time, turns = missing * _TIME_A_UNIT[family], min(outlook.market_turns, player.money // _PRICE)
    if family == Family.DNA:
        time += _TIME_A_UNIT[family] * _dna_delay(game, player, objective, turns)
    elif WAY_OF[family] == BOUGHT:
        time -= turns * ROUND // 2
    elif not is_in(family, _NEEDS_NO_DINOSAUR):
        time = max(0, time - _TIME_A_STEP_NEARER * (outlook.next_nearness + turns))
    return max(SOONEST, min(NEVER, time))


@kernel
def _dna_delay(game: Game, player: Player, objective: Objective, turns: int) -> int:
    """In DNA: the storage that is lacking, less what this round could still bring."""
    storage = 0
    for kind in range(DNA_KINDS):
        storage += player.storage[kind]
    grades = total_grades(player.turns.scientists) if game.phase == Phase.RESEARCH else 0
    owed = player.owed.basic_dna + player.owed.advanced_dna
    lacking = max(0, objective.threshold + _SPARE_STORAGE - storage - player.owed.storage)
    return lacking - grades - owed - _DNA_A_TURN * turns


@kernel
def dinosaurs_lacking(player: Player, objective: Objective) -> int:
    """To fill enough paddocks of the size asked for, starting with the fullest."""
    size, lacking = min(FEW, max(1, objective.paddock_size)), 0
    for least in range(1, size + 1):
        exhibits = 0
        for index in range(player.exhibit_count):
            exhibits += player.exhibits[index].dinosaurs >= least
        lacking += max(0, objective.threshold - exhibits)
    return lacking
