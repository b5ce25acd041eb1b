"""What this round's worker phase will need, as seen from the research and the market."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    NONE,
    Effect,
    Face,
    gives_dna,
    is_colour,
)
from balance_strategies.core.choosing import ramp
from balance_strategies.dinosaur_island.balanced.agent import WITHIN_A_ROUND, AgentState
from balance_strategies.dinosaur_island.balanced.prices import exposure

_BASIC_PER_REFINEMENT = 2


@kernel
def spare_hands(game: Game, pack: Components, player: Player, agent: AgentState) -> int:
    """Workers left once the threat as it stands is covered."""
    return workers(pack, player) + player.turns.extra_workers - max(0, exposure(game, player, agent))


@kernel
def worker_now(game: Game, pack: Components, player: Player, agent: AgentState) -> float:
    """The worth of one more worker this round: more when there is DNA to use and threat to cover."""
    weights, stock = agent.weights, 0.0
    for kind in range(BASIC_KINDS):
        stock += player.dna[kind] + weights.advanced_ratio * player.dna[BASIC_KINDS + kind]
    wanted = weights.work_a_round + weights.work_a_dna * stock
    return weights.spare_worker + weights.needed_worker * ramp(
        wanted - spare_hands(game, pack, player, agent), weights.work_doubt
    )


@kernel
def note_gaps(pack: Components, player: Player, agent: AgentState) -> None:
    """What is missing for the first planned dinosaur, and for the first two together."""
    clear_record(agent.gaps)
    for place in range(min(WITHIN_A_ROUND, agent.plan.count)):
        exhibit, gap = player.exhibits[agent.plan.exhibits[place]], agent.gaps[place]
        recipe = agent.costs[agent.plan.exhibits[place]]
        if place > 0:
            copy_record(gap, agent.gaps[place - 1])
        gap.hands += 1 + recipe.threat + (exhibit.dinosaurs + place >= exhibit.paddock)
        gap.wild_basic += recipe.any_basic
        gap.wild_advanced += recipe.any_advanced
        gap.basic, gap.advanced, gap.spare = 0, gap.wild_advanced, -gap.wild_basic
        for kind in range(DNA_KINDS):
            gap.dna[kind] += recipe.dna[kind] - (place == 0) * player.dna[kind]
        inputs = 0  # This counts the spare basic DNA of the kinds that refine into what is missing.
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
def makeable_worth(agent: AgentState, basic: int, advanced: int, refinements: int, hands: int) -> float:
    """The worth of the planned dinosaurs that could be made this round, with that much more wild DNA."""
    return _makeable(agent, basic, advanced, refinements, hands, NONE, 0)


@kernel
def could_complete(agent: AgentState, kind: int) -> bool:
    """Whether a face can bring a planned dinosaur nearer. Spare basic DNA can still be refined."""
    if agent.plan.count == 0 or not gives_dna(kind):
        return False
    last = min(WITHIN_A_ROUND, agent.plan.count) - 1
    return kind < BASIC_KINDS or not is_colour(kind) or agent.gaps[last].dna[kind] > 0


@kernel
def die_completion(agent: AgentState, kind: int, amount: int, refinements: int, hands: int) -> float:
    """The worth of the planned dinosaurs that could be made this round with a die's DNA and one market
    turn's, whether that turn buys basic or advanced DNA.
    """
    basic, advanced = amount * (kind == Face.BASIC), amount * (kind == Face.ADVANCED)
    colour = kind if is_colour(kind) else NONE
    return max(
        _makeable(agent, basic + agent.market_basic, advanced, refinements, hands, colour, amount),
        _makeable(agent, basic, advanced + agent.market_advanced, refinements, hands, colour, amount),
    )


@kernel
def _makeable(
    agent: AgentState, basic: int, advanced: int, refinements: int, hands: int, colour: int, amount: int
) -> float:
    weights, worth = agent.weights, 0.0
    for place in range(min(WITHIN_A_ROUND, agent.plan.count)):
        gap = agent.gaps[place]
        short_basic, short_advanced, spare = gap.basic, gap.advanced, gap.spare
        if colour != NONE:
            used = min(amount, max(0, gap.dna[colour]))
            short_basic -= used * (colour < BASIC_KINDS)
            spare += (amount - used) * (colour < BASIC_KINDS)
            short_advanced -= used * (colour >= BASIC_KINDS)
        refined = max(0, short_advanced - advanced)
        if refined > refinements or short_basic + max(0, _BASIC_PER_REFINEMENT * refined - spare) > basic:
            break
        staffed = ramp(hands - gap.hands - refined + weights.work_optimism, weights.work_doubt)
        worth += (
            staffed
            * agent.plan.worth[agent.plan.exhibits[place]]
            * (weights.second_dinosaur if place else 1.0)
        )
    return worth * (weights.completion + weights.last_completion * (1 - agent.goes_on))


@kernel
def note_market_dna(pack: Components, player: Player, agent: AgentState) -> None:
    """The most DNA of each rarity that one market turn could buy."""
    agent.market_basic = agent.market_advanced = 0
    for row in range(pack.row_count):
        if agent.settings.row_prices[row] <= player.money:
            agent.market_basic = max(agent.market_basic, pack.rows[row].basic_dna)
            agent.market_advanced = max(agent.market_advanced, pack.rows[row].advanced_dna)
