"""What this round's worker phase will need, as seen from the research and the market."""

from balance_sim.dinosaur_island.components import Components
from balance_sim.dinosaur_island.gains import workers
from balance_sim.dinosaur_island.limits import NONE
from balance_sim.dinosaur_island.state import Game, Player
from balance_sim.dinosaur_island.vocabulary import BASIC_KINDS, DNA_KINDS, Effect, Face
from balance_sim.kernel import kernel
from balance_sim.records import clear_record, copy_record
from balance_strategies.choosing import ramp
from balance_strategies.dinosaur_island.mind import WITHIN_A_ROUND, Mind
from balance_strategies.dinosaur_island.prices import exposure

_BASIC_A_REFINEMENT = 2


@kernel
def spare_hands(game: Game, pack: Components, player: Player, mind: Mind) -> int:
    """Workers left once the threat as it stands is covered."""
    return workers(pack, player) + player.turns.extra_workers - max(0, exposure(game, player, mind))


@kernel
def worker_now(game: Game, pack: Components, player: Player, mind: Mind) -> float:
    """The worth of one more worker this round: more when there is DNA to use and threat to cover."""
    weights, stock = mind.weights, 0.0
    for kind in range(BASIC_KINDS):
        stock += player.dna[kind] + weights.advanced_ratio * player.dna[BASIC_KINDS + kind]
    wanted = weights.work_a_round + weights.work_a_dna * stock
    return weights.spare_worker + weights.needed_worker * ramp(
        wanted - spare_hands(game, pack, player, mind), weights.work_doubt
    )


@kernel
def survey_gaps(pack: Components, player: Player, mind: Mind) -> None:
    """What is missing for the first planned dinosaur, and for the first two together."""
    clear_record(mind.gaps)
    for place in range(min(WITHIN_A_ROUND, mind.plan.count)):
        exhibit, gap = player.exhibits[mind.plan.exhibits[place]], mind.gaps[place]
        recipe = pack.recipes[exhibit.recipe]
        if place > 0:
            copy_record(gap, mind.gaps[place - 1])
        gap.hands += 1 + recipe.threat + (exhibit.dinosaurs + place >= exhibit.paddock)
        gap.wild_basic += recipe.any_basic
        gap.wild_advanced += recipe.any_advanced
        gap.basic, gap.advanced, gap.spare = 0, gap.wild_advanced, -gap.wild_basic
        for kind in range(DNA_KINDS):
            gap.dna[kind] += recipe.dna[kind] - (place == 0) * player.dna[kind]
        inputs = 0  # spare basic DNA of the kinds that refine into what is missing
        for kind in range(BASIC_KINDS):
            pair = pack.refinements[kind]
            inputs += (gap.dna[BASIC_KINDS + kind] > 0) * (
                int(gap.dna[pair.first] < 0) + int(gap.dna[pair.second] < 0)
            )
            gap.basic += max(0, gap.dna[kind])
            gap.spare += max(0, -gap.dna[kind])
            gap.advanced += max(0, gap.dna[BASIC_KINDS + kind])
        gap.spare = min(gap.spare, inputs)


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
    return _makeable(mind, basic, advanced, refinements, hands, NONE, 0)


@kernel
def die_completion(mind: Mind, kind: int, amount: int, refinements: int, hands: int) -> float:
    """The same with a die's DNA, and one market turn's: whichever of basic and advanced serves better."""
    basic, advanced = amount * (kind == Face.BASIC), amount * (kind == Face.ADVANCED)
    colour = kind if kind < Face.BASIC else NONE
    return max(
        _makeable(mind, basic + mind.market_basic, advanced, refinements, hands, colour, amount),
        _makeable(mind, basic, advanced + mind.market_advanced, refinements, hands, colour, amount),
    )


@kernel
def _makeable(
    mind: Mind, basic: int, advanced: int, refinements: int, hands: int, colour: int, amount: int
) -> float:
    weights, worth = mind.weights, 0.0
    for place in range(min(WITHIN_A_ROUND, mind.plan.count)):
        gap = mind.gaps[place]
        short_basic, short_advanced, spare = gap.basic, gap.advanced, gap.spare
        if colour != NONE:
            used = min(amount, max(0, gap.dna[colour]))
            short_basic -= used * (colour < BASIC_KINDS)
            spare += (amount - used) * (colour < BASIC_KINDS)
            short_advanced -= used * (colour >= BASIC_KINDS)
        refined = max(0, short_advanced - advanced)
        if refined > refinements or short_basic + max(0, _BASIC_A_REFINEMENT * refined - spare) > basic:
            break
        staffed = ramp(hands - gap.hands - refined + weights.work_optimism, weights.work_doubt)
        worth += (
            staffed * mind.plan.worth[mind.plan.exhibits[place]] * (weights.second_dinosaur if place else 1.0)
        )
    return worth * (weights.completion + weights.last_completion * (1 - mind.goes_on))


@kernel
def survey_market(pack: Components, player: Player, mind: Mind) -> None:
    """The most DNA of each rarity that one market turn could buy."""
    mind.market_basic = mind.market_advanced = 0
    for row in range(pack.row_count):
        if pack.rows[row].price <= player.money:
            mind.market_basic = max(mind.market_basic, pack.rows[row].basic_dna)
            mind.market_advanced = max(mind.market_advanced, pack.rows[row].advanced_dna)
