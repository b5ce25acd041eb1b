"""What this round's worker phase will need, as seen from the research and the market."""

from balance_sim.dinosaur_island.components import Components
from balance_sim.dinosaur_island.gains import workers
from balance_sim.dinosaur_island.limits import NONE
from balance_sim.dinosaur_island.park import uncovered_threat
from balance_sim.dinosaur_island.state import Game, Phase, Player
from balance_sim.dinosaur_island.vocabulary import BASIC_KINDS, DNA_KINDS, Effect
from balance_sim.kernel import kernel
from balance_sim.records import clear_record
from balance_strategies.choosing import ramp
from balance_strategies.dinosaur_island.mind import WITHIN_A_ROUND, Mind

_USUAL_PIPS = 2  # on the held die, before it is known
_BASIC_A_REFINEMENT = 2


@kernel
def spare_hands(game: Game, pack: Components, player: Player) -> int:
    """Workers left once the threat as it stands is covered."""
    uncovered = uncovered_threat(game, player) + _USUAL_PIPS * (game.phase == Phase.RESEARCH)
    return (
        workers(pack, player) + player.turns.extra_workers - max(0, uncovered - player.perks[Effect.RESCUES])
    )


@kernel
def worker_now(game: Game, pack: Components, player: Player, mind: Mind) -> float:
    """The worth of one more worker this round: more when there is DNA to use and threat to cover."""
    weights, stock = mind.weights, 0.0
    for kind in range(BASIC_KINDS):
        stock += player.dna[kind] + weights.advanced_ratio * player.dna[BASIC_KINDS + kind]
    wanted = weights.work_a_round + weights.work_a_dna * stock
    return weights.spare_worker + weights.needed_worker * ramp(
        wanted - spare_hands(game, pack, player), weights.work_doubt
    )


@kernel
def survey_gaps(pack: Components, player: Player, mind: Mind) -> None:
    """What is missing for the first planned dinosaur, and for the first two together."""
    needed, any_basic, any_advanced, hands = mind.taken, 0, 0, 0
    clear_record(needed)
    for place in range(min(WITHIN_A_ROUND, mind.plan.count)):
        exhibit, gap = player.exhibits[mind.plan.exhibits[place]], mind.gaps[place]
        recipe = pack.recipes[exhibit.recipe]
        any_basic, any_advanced = any_basic + recipe.any_basic, any_advanced + recipe.any_advanced
        hands += 1 + recipe.threat + (exhibit.dinosaurs + place >= exhibit.paddock)
        gap.basic, gap.advanced, gap.spare, gap.hands = 0, any_advanced, -any_basic, hands
        for kind in range(DNA_KINDS):
            needed[kind] += recipe.dna[kind]
        for kind in range(BASIC_KINDS):
            gap.basic += max(0, needed[kind] - player.dna[kind])
            gap.spare += max(0, player.dna[kind] - needed[kind])
            gap.advanced += max(0, needed[BASIC_KINDS + kind] - player.dna[BASIC_KINDS + kind])


@kernel
def refinement_slots(pack: Components, player: Player) -> int:
    slots = 0
    for space in range(pack.lab_spaces):
        if player.lab[space] != NONE and pack.tiles[player.lab[space]].effect == Effect.REFINE:
            slots += pack.tiles[player.lab[space]].slots
    return slots


@kernel
def makeable_worth(mind: Mind, basic: int, advanced: int, refinements: int, hands: int) -> float:
    """The worth of the planned dinosaurs that could be made this round, with that much more wild DNA."""
    weights, worth = mind.weights, 0.0
    for place in range(min(WITHIN_A_ROUND, mind.plan.count)):
        gap = mind.gaps[place]
        refined = max(0, gap.advanced - advanced)
        if refined > refinements or gap.basic + max(0, _BASIC_A_REFINEMENT * refined - gap.spare) > basic:
            break
        staffed = ramp(hands - gap.hands - refined + weights.work_optimism, weights.work_doubt)
        worth += (
            staffed * mind.plan.worth[mind.plan.exhibits[place]] * (weights.second_dinosaur if place else 1.0)
        )
    return worth * (weights.completion + weights.last_completion * (1 - mind.goes_on))
