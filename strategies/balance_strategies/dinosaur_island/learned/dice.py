"""The inputs for the dice that are left."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.limits import MAX_GRADE
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, Face, gives_dna, is_colour
from balance_sim.kernel import kernel
from balance_sim.records import Array, clear_record
from balance_strategies.dinosaur_island.learned.inputs import FEW, DiceInputs, capped
from balance_strategies.dinosaur_island.learned.scratch import Scratch
from balance_strategies.dinosaur_island.learned.stock import REFINED_FROM


@kernel
def top_scientist(player: Player) -> int:
    top = 0
    for grade in range(1, MAX_GRADE + 1):
        top = grade if player.turns.scientists[grade] > 0 else top
    return top


@kernel
def total_grades(by_grade: Array[int]) -> int:
    """Of scientists, from how many there are of each grade."""
    total = 0
    for grade in range(1, MAX_GRADE + 1):
        total += grade * by_grade[grade]
    return total


@kernel
def observe_dice(scratch: Scratch, game: Game, pack: Components, inputs: DiceInputs) -> None:
    """It also notes what the seat's best scientist could still take."""
    clear_record(inputs)
    clear_record(scratch.on_dice)
    if game.phase != Phase.RESEARCH:
        return
    player = game.players[game.seat]
    grade = top_scientist(player)
    inputs.cold_storages = capped(pack.rules.cold_storage_slots - game.cold_storage_used, 3)
    count = top = second = 0
    for index in range(game.die_count):
        face = game.dice[index].face
        if not game.dice[index].claimed:
            count, top, second = count + 1, max(top, face.pips), max(second, min(top, face.pips))
            wanted = min(FEW, scratch.rival_wants[index])
            inputs.rivals_want = min(20, inputs.rivals_want + wanted)
            inputs.rivals_want_most = max(inputs.rivals_want_most, wanted)
            if grade > 0:
                _die(scratch, player, face.kind, face.amount, grade, inputs)
    inputs.count, inputs.top_pips, inputs.second_pips = min(FEW, count), capped(top, 6), capped(second, 6)


@kernel
def _die(scratch: Scratch, player: Player, kind: int, amount: int, grade: int, inputs: DiceInputs) -> None:
    if not gives_dna(kind):
        inputs.workers |= kind == Face.WORKER
        inputs.paddocks |= kind == Face.PADDOCK
        return
    taken = amount * grade
    if is_colour(kind):
        taken = min(taken, player.storage[kind] - player.dna[kind])
    else:
        inputs.wild = 1
    scratch.on_dice[kind] = max(scratch.on_dice[kind], taken)
    if kind < BASIC_KINDS or kind == Face.BASIC:
        inputs.basic = capped(inputs.basic + amount, FEW)
    else:
        inputs.advanced, taken = capped(inputs.advanced + amount, FEW), taken * REFINED_FROM
    inputs.storable[1] = max(inputs.storable[1], min(inputs.storable[0], capped(taken, FEW)))
    inputs.storable[0] = max(inputs.storable[0], capped(taken, FEW))
