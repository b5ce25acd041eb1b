"""What money, workers, seats, excitement and security are worth to a seat, given the time left."""

from balance_sim.core.kernel import kernel
from balance_sim.dinosaur_island.rules.clauses import Count, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.park import open_seats, patron_seats, uncovered_threat
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, before_park, before_work
from balance_sim.dinosaur_island.rules.vocabulary import DIE_FACES, NONE, Effect, Family
from balance_sim.dinosaur_island.rules.workers import security_price
from balance_strategies.core.choosing import ramp
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.races import hooligan_share
from balance_strategies.dinosaur_island.park_room import is_attraction

# This many levels separate security that is surely spare from security that is surely needed.
_SECURITY_DOUBT = 4.0
_ASSUMED_PIPS = 2  # The held die is assumed to show this many pips until it is known.
HALFWAY = 0.5  # Anything that lasts for a span of rounds or amounts is valued at its middle.


@kernel
def set_prices(game: Game, pack: Components, agent: AgentState) -> None:
    player, weights, prices, rules = game.players[game.seat], agent.weights, agent.prices, pack.rules
    later = agent.rounds_left
    prices.pips_to_come = _pips_to_come(game, pack)
    can_spend = weights.dollar_now if before_park(game.phase) else weights.dollar_now * agent.goes_on
    prices.premium = can_spend + weights.dollar_later * later
    wealth = player.money + player.excitement * agent.settings.gate_price
    scarcity = max(0.0, 1 - wealth / weights.ample_money)
    prices.kept_dollar = 1 / rules.dollars_per_point + agent.synergy.counts[Count.MONEY]
    prices.dollar = prices.kept_dollar + weights.future_dollar * prices.premium * scarcity
    extra_workers = workers(pack, player) - pack.least_start.workers
    prices.worker = weights.worker * max(0.0, 1 - weights.worker_decline * extra_workers)
    _price_visitors(game, pack, player, agent)
    prices.eaten = weights.eaten * (rules.eaten_penalty + rules.patron_points)
    prices.eaten -= event_worth(agent, When.EATEN.value, NONE)
    prices.threat = threat_price(player, agent, 0.0)
    prices.space = weights.park_space * later / max(1, player.free_spaces)


@kernel
def threat_price(player: Player, agent: AgentState, more_threat: float) -> float:
    """The cost of a level of threat, after `more_threat` is added: either security to cover it, or visitors
    eaten.
    """
    prices = agent.prices
    secured = security_price(agent.settings, player, 0) * prices.dollar + prices.worker
    eaten = prices.eaten * (1 + agent.rounds_left) * security_need(player, agent, more_threat)
    return agent.weights.threat * min(secured, eaten) - agent.synergy.counts[Count.THREAT]


@kernel
def _pips_to_come(game: Game, pack: Components) -> int:
    """How many more pips will count in the park than show now.

    If the held die is rerolled, its average counts.
    """
    if game.phase == Phase.RESEARCH:
        return _ASSUMED_PIPS
    if not pack.rules.reroll_threat_die or game.held_die == NONE or not before_park(game.phase):
        return 0
    pips = 0
    for face in range(DIE_FACES):
        pips += pack.dice[game.dice[game.held_die].die].faces[face].pips
    return (pips + DIE_FACES // 2) // DIE_FACES - game.threat_pips


@kernel
def exposure(game: Game, player: Player, agent: AgentState) -> int:
    """The visitors that the seat expects to lose this round as things stand; below 0, its room to spare."""
    return uncovered_threat(game, player) + agent.prices.pips_to_come - player.perks[Effect.RESCUES]


@kernel
def _price_visitors(game: Game, pack: Components, player: Player, agent: AgentState) -> None:
    weights, prices, rules, later = agent.weights, agent.prices, pack.rules, agent.rounds_left
    visitors = player.excitement + player.perks[Effect.VISITORS] - player.perks[Effect.SEND_BACK]
    crowd = float(visitors - open_seats(player) - patron_seats(player))
    headroom = float(rules.max_excitement - player.excitement)
    prices.crowd_now = crowd + (min(headroom, weights.crowd_now) if before_work(game.phase) else 0.0)
    prices.crowd_later = crowd + min(headroom, weights.crowd_growth * (1 + later))
    prices.seat = seats_worth(pack, agent, 1.0)
    hooligans = hooligan_share(agent.settings)
    gate = (1 - hooligans) * agent.settings.gate_price * prices.dollar
    spare_now = ramp(-prices.crowd_now, weights.crowd_doubt)
    spare_later = ramp(-prices.crowd_later, weights.crowd_doubt)
    prices.visitor = gate + (spare_now - hooligans) * rules.patron_points
    # Excitement that would reach the top of the track anyway earns only until then.
    lasting = min(later, headroom / weights.excitement_pace)
    each_later = gate + (spare_later - hooligans) * rules.patron_points
    takings = agent.races[Family.GATE_MONEY].step + agent.races[Family.PATRON_POINTS].step * spare_now
    takings += agent.synergy.counts[Count.GATE_MONEY] + agent.synergy.counts[Count.PATRON_POINTS] * spare_now
    prices.excitement = weights.excitement * (prices.visitor + lasting * each_later) + takings


@kernel
def seats_this_round(pack: Components, agent: AgentState, seats: float) -> float:
    filled = seats * ramp(agent.prices.crowd_now - seats * HALFWAY, agent.weights.crowd_doubt)
    return filled * (agent.weights.seat * pack.rules.patron_points + agent.races[Family.PATRON_POINTS].step)


@kernel
def seats_worth(pack: Components, agent: AgentState, seats: float) -> float:
    """The worth of more seats, from now to the end."""
    filled = seats * ramp(agent.prices.crowd_later - seats * HALFWAY, agent.weights.crowd_doubt)
    later = agent.rounds_left * filled * agent.weights.seat * pack.rules.patron_points
    return seats_this_round(pack, agent, seats) + later


@kernel
def security_need(player: Player, agent: AgentState, more_threat: float) -> float:
    """The chance that one more level of security will save a visitor in a later round."""
    cover = player.security + player.perks[Effect.GUARDS] + player.perks[Effect.RESCUES]
    return ramp(player.threat + more_threat + agent.weights.security_margin - cover, _SECURITY_DOUBT)


@kernel
def cash(player: Player, agent: AgentState, dollars: int) -> float:
    """The worth of gaining dollars now, or below zero, of paying them. They matter more to the poor."""
    scarcity = max(0.0, 1 - (player.money + dollars * HALFWAY) / agent.weights.ample_money)
    return dollars * (agent.prices.kept_dollar + agent.prices.premium * scarcity)


@kernel
def space_cost(player: Player, agent: AgentState, spaces: int, builds: int) -> float:
    """The cost of filling park spaces with an exhibit, or with an attraction of the family `builds`.

    If every park fills up with too many objectives open, the game can never end.
    """
    cost, lost, left = spaces * agent.prices.space, 0, 0
    for index in range(agent.reservation_count):
        kept = agent.reservations[index]
        building = is_attraction(kept.family)
        if is_attraction(builds):
            advances = kept.family == builds or kept.family == Family.ATTRACTIONS
        else:
            advances = not building
        if advances or player.free_spaces - spaces >= kept.spaces:
            left += building
        else:
            lost += building
            cost += kept.worth
    return cost + agent.weights.ending_reserve * (agent.must_build and lost > 0 and left == 0)
