"""What money, workers, seats, excitement and security are worth to a seat, given the time left."""

from balance_sim.dinosaur_island.components import Components
from balance_sim.dinosaur_island.gains import workers
from balance_sim.dinosaur_island.limits import DIE_FACES, NONE
from balance_sim.dinosaur_island.park import open_seats, patron_seats, uncovered_threat
from balance_sim.dinosaur_island.state import Game, Phase, Player
from balance_sim.dinosaur_island.vocabulary import Effect, Family
from balance_sim.dinosaur_island.workers import security_price
from balance_sim.kernel import kernel
from balance_strategies.choosing import ramp
from balance_strategies.dinosaur_island.mind import Mind
from balance_strategies.dinosaur_island.races import hooligan_share, is_attraction

_SECURITY_DOUBT = 4.0  # levels between security surely spare and surely needed
_USUAL_PIPS = 2  # on the held die, before it is known
_HALFWAY = 0.5  # later rounds are judged by the middle one


@kernel
def set_prices(game: Game, pack: Components, mind: Mind) -> None:
    player, weights, prices, rules = game.players[game.seat], mind.weights, mind.prices, pack.rules
    later = mind.rounds_left
    prices.pips_to_come = _pips_to_come(game, pack)
    can_spend = weights.dollar_now if game.phase < Phase.PARK else weights.dollar_now * mind.goes_on
    prices.premium = can_spend + weights.dollar_later * later
    wealth = player.money + player.excitement * rules.gate_price
    scarcity = max(0.0, 1 - wealth / weights.ample_money)
    prices.dollar = 1 / rules.dollars_per_point + weights.future_dollar * prices.premium * scarcity
    extra_workers = workers(pack, player) - rules.start_workers
    prices.worker = weights.worker * max(0.0, 1 - weights.worker_decline * extra_workers)
    _price_visitors(game, pack, player, mind)
    prices.eaten = weights.eaten * (rules.eaten_penalty + rules.patron_points)
    secured = security_price(pack, player, 0) * prices.dollar + prices.worker
    prices.threat = weights.threat * min(secured, prices.eaten * (1 + later) * security_need(player, mind))
    prices.space = weights.park_space * later / max(1, player.free_spaces)


@kernel
def _pips_to_come(game: Game, pack: Components) -> int:
    """How many more pips will count in the park than show now. Under chaos, the average counts."""
    if game.phase == Phase.RESEARCH:
        return _USUAL_PIPS
    if not pack.rules.reroll_threat_die or game.held_die == NONE or game.phase > Phase.WORKERS:
        return 0
    pips = 0
    for face in range(DIE_FACES):
        pips += pack.dice[game.dice[game.held_die].die].faces[face].pips
    return (pips + DIE_FACES // 2) // DIE_FACES - game.threat_pips


@kernel
def exposure(game: Game, player: Player, mind: Mind) -> int:
    """The visitors that the seat expects to lose this round as things stand; below 0, its room to spare."""
    return uncovered_threat(game, player) + mind.prices.pips_to_come - player.perks[Effect.RESCUES]


@kernel
def _price_visitors(game: Game, pack: Components, player: Player, mind: Mind) -> None:
    weights, prices, rules, later = mind.weights, mind.prices, pack.rules, mind.rounds_left
    visitors = player.excitement + player.perks[Effect.VISITORS] - player.perks[Effect.SEND_BACK]
    crowd = float(visitors - open_seats(player) - patron_seats(player))
    headroom = float(rules.max_excitement - player.excitement)
    prices.crowd_now = crowd + (min(headroom, weights.crowd_now) if game.phase < Phase.WORKERS else 0.0)
    prices.crowd_later = crowd + min(headroom, weights.crowd_growth * (1 + later))
    prices.seat = seats_worth(pack, mind, 1)
    hooligans = hooligan_share(pack)
    gate = (1 - hooligans) * rules.gate_price * prices.dollar
    spare_now = ramp(-prices.crowd_now, weights.crowd_doubt)
    spare_later = ramp(-prices.crowd_later, weights.crowd_doubt)
    prices.visitor = gate + (spare_now - hooligans) * rules.patron_points
    # Excitement that would reach the top of the track anyway earns only until then.
    lasting = min(later, headroom / weights.excitement_pace)
    each_later = gate + (spare_later - hooligans) * rules.patron_points
    takings = mind.races[Family.GATE_MONEY].step + mind.races[Family.PATRON_POINTS].step * spare_now
    prices.excitement = weights.excitement * (prices.visitor + lasting * each_later) + takings


@kernel
def seats_this_round(pack: Components, mind: Mind, seats: int) -> float:
    filled = seats * ramp(mind.prices.crowd_now - seats * _HALFWAY, mind.weights.crowd_doubt)
    return filled * (mind.weights.seat * pack.rules.patron_points + mind.races[Family.PATRON_POINTS].step)


@kernel
def seats_worth(pack: Components, mind: Mind, seats: int) -> float:
    """The worth of more seats, from now to the end."""
    filled = seats * ramp(mind.prices.crowd_later - seats * _HALFWAY, mind.weights.crowd_doubt)
    later = mind.rounds_left * filled * mind.weights.seat * pack.rules.patron_points
    return seats_this_round(pack, mind, seats) + later


@kernel
def security_need(player: Player, mind: Mind) -> float:
    """The chance that one more level of security will save a visitor in a later round."""
    cover = player.security + player.perks[Effect.GUARDS] + player.perks[Effect.RESCUES]
    return ramp(player.threat + mind.weights.security_margin - cover, _SECURITY_DOUBT)


@kernel
def cash(pack: Components, player: Player, mind: Mind, dollars: int) -> float:
    """The worth of gaining dollars now, or below zero, of paying them. They matter more to the poor."""
    scarcity = max(0.0, 1 - (player.money + dollars * _HALFWAY) / mind.weights.ample_money)
    return dollars * (1 / pack.rules.dollars_per_point + mind.prices.premium * scarcity)


@kernel
def space_cost(player: Player, mind: Mind, spaces: int, builds: int) -> float:
    """The cost of filling park spaces with an exhibit, or with an attraction of the family `builds`.

    If every park fills up with too many objectives open, the game can never end.
    """
    cost, lost, left = spaces * mind.prices.space, 0, 0
    for index in range(mind.reservation_count):
        kept = mind.reservations[index]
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
    return cost + mind.weights.ending_reserve * (mind.must_build and lost > 0 and left == 0)
