"""What the order of turns means to a seat, and what a move takes away from its rivals."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.components import Components, PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.order import is_reversed, order_in_round
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    NONE,
    Deck,
    Family,
    attraction_family,
    is_colour,
)
from balance_strategies.dinosaur_island.balanced.agent import AgentState


@kernel
def low_score_advantage(game: Game, pack: Components) -> float:
    """The share of next round's laps in which fewer points mean an earlier turn, less the share in which they
    mean a later one.
    """
    settings, next_round = game.settings, game.round_number + 1
    if settings.turn_order != TurnOrder.SCORE:
        return 0.0
    research = order_in_round(settings, settings.research_order, next_round)
    market = order_in_round(settings, settings.market_order, next_round)
    backwards = 0
    for lap in range(pack.scientist_count):
        backwards += is_reversed(research, lap)
    for lap in range(pack.rules.market_turns):
        backwards += is_reversed(market, lap)
    return 1 - 2 * backwards / max(1, pack.scientist_count + pack.rules.market_turns)


@kernel
def rivals_turns_between(game: Game, pack: Components) -> int:
    """The number of rivals' turns in research between this turn and the seat's next."""
    if order_in_round(game.settings, game.settings.research_order, game.round_number) != PhaseOrder.SNAKE:
        return pack.players - 1
    still_to_move = pack.players - 1 - (game.turn - 1) % pack.players
    return 2 * still_to_move


@kernel
def note_rivals_dna(game: Game, pack: Components, agent: AgentState) -> None:
    """Fill `agent.rivals_want`: for each kind of DNA, the rivals who lack it for their newest exhibit,
    divided by the dice that show it.
    """
    wanted, dice = agent.rivals_want, agent.taken
    clear_record(wanted)
    clear_record(dice)
    for seat in range(pack.players):
        rival = game.players[seat]
        recipe = pack.recipes[rival.exhibits[rival.exhibit_count - 1].recipe]
        for kind in range(DNA_KINDS if seat != game.seat else 0):
            wanted[kind] += recipe.dna[kind] > rival.dna[kind]
    for index in range(game.die_count):
        rolled = game.dice[index]
        if is_colour(rolled.face.kind):
            dice[rolled.face.kind] += not rolled.claimed
    for kind in range(DNA_KINDS):
        wanted[kind] /= max(1, dice[kind])


@kernel
def die_denial(agent: AgentState, kind: int) -> float:
    """The worth of keeping a die from rivals.

    Wild and advanced faces are also the least likely to wait for the next scientist.
    """
    weights = agent.weights
    if kind < BASIC_KINDS:
        return weights.deny_basic * agent.rivals_want[kind]
    if is_colour(kind):
        return weights.deny_advanced * agent.rivals_want[kind] + weights.scarce_die
    return weights.deny_wild


@kernel
def attraction_denial(game: Game, pack: Components, agent: AgentState, card: int) -> float:
    """The worth of keeping an attraction from a rival who needs it for an objective."""
    family, worth = attraction_family(pack.attractions[card].kind), 0.0
    for index in range(game.goal_count):
        objective = game.goals[index].objective
        counts = objective.family == family or objective.family == Family.ATTRACTIONS
        if game.goals[index].claimed_round == 0 and counts:
            nearest = objective.threshold
            for seat in range(pack.players):
                short = objective.threshold - progress(game.players[seat], objective)
                nearest = min(nearest, short) if seat != game.seat and short > 0 else nearest
            worth += objective.points / (nearest * nearest * _on_offer(game, pack, objective.family))
    return worth * agent.weights.deny_attraction


@kernel
def _on_offer(game: Game, pack: Components, family: int) -> int:
    count = 0
    for row in range(pack.row_count):
        card = game.decks[Deck.ATTRACTIONS].showing[row]
        count += card != NONE and (
            family == Family.ATTRACTIONS or family == attraction_family(pack.attractions[card].kind)
        )
    return max(1, count)
