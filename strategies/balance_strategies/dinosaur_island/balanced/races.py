"""The race for objectives, and from it, how long the game has left."""

import math

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.clauses import When
from balance_sim.dinosaur_island.rules.components import Components, GameSettings, Objective
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.scoring import empty_exhibits, final_score
from balance_sim.dinosaur_island.rules.state import Game, Player, before_park, before_work
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Effect, Family
from balance_strategies.core.choosing import clamp, ramp
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.weights import Weights
from balance_strategies.dinosaur_island.park_room import is_attraction, spaces_needed

NEVER = 99.0  # This many rounds stands for an objective that will not be claimed.
_NEAR_THE_END = 2  # The lead matters once this few claims would end the game.
_CLEAR_LEAD = 12.0  # A lead of more points than this counts no further.
# A claim is worth at least this many points, so a seat that is behind still lets the game end.
_MIN_PRIZE = 1.0
_LUCKY_DRAW = 0.5  # A claim that depends on the bag always counts as at least this far away.


@kernel
def hooligan_share(settings: GameSettings) -> float:
    return settings.hooligans / max(1, settings.patrons + settings.hooligans)


@kernel
def missing(game: Game, pack: Components, player: Player, objective: Objective) -> float:
    """How far the player is from the objective.

    For takings and patrons' points, the expected amounts are used.
    """
    family = objective.family
    if family == Family.GATE_MONEY or family == Family.PATRON_POINTS:
        visitors = player.excitement + player.perks[Effect.VISITORS] - player.perks[Effect.SEND_BACK]
        hooligans = visitors * hooligan_share(game.settings)
        seats = player.seats + player.perks[Effect.SEATS] + player.perks[Effect.PATRON_SEATS]
        seated = min(visitors, seats) - hooligans
        expected = seated * pack.rules.patron_points
        if family == Family.GATE_MONEY:
            food = min(seated, player.food_seats) * game.settings.food_price
            expected = (visitors - hooligans) * game.settings.gate_price + food
        return max(_LUCKY_DRAW, objective.threshold - expected)
    if family == Family.SAFE_ROUND:
        return _LUCKY_DRAW
    if family == Family.FULL_PADDOCKS:
        return float(_dinosaurs_to_fill(player, objective))
    return float(objective.threshold - progress(player, objective))


@kernel
def _dinosaurs_to_fill(player: Player, objective: Objective) -> int:
    """Dinosaurs that the fullest paddocks still need."""
    wanted, needed = objective.threshold, 0
    for short in range(objective.paddock_size):
        for index in range(player.exhibit_count):
            exhibit = player.exhibits[index]
            if wanted > 0 and max(objective.paddock_size, exhibit.paddock) - exhibit.dinosaurs == short:
                wanted -= 1
                needed += short
    return needed + wanted * objective.paddock_size


@kernel
def _pace(weights: Weights, family: int) -> float:
    if family == Family.DINOSAURS:
        return weights.dinosaur_pace
    if family == Family.FULL_PADDOCKS:
        return weights.paddock_pace
    if family == Family.GATE_MONEY:
        return weights.takings_pace
    if family == Family.PATRON_POINTS:
        return weights.scoring_pace
    if family == Family.DNA:
        return weights.dna_pace
    if family == Family.LAB_UPGRADES or family == Family.SPECIALISTS:
        return weights.upgrade_pace
    if family == Family.ATTRACTIONS:
        return weights.attraction_pace
    if family == Family.SPECIES:
        return weights.species_pace
    if family == Family.LARGE_CARNIVORES:
        return weights.carnivore_pace
    return weights.kind_pace if is_attraction(family) else weights.excitement_pace


@kernel
def rounds_to(game: Game, pack: Components, player: Player, index: int, weights: Weights) -> float:
    """Rounds after this one until the player claims the objective; below 0 if with time to spare."""
    objective = game.goals[index].objective
    if player.claimed[index]:
        return -1.0
    short = missing(game, pack, player, objective)
    if is_attraction(objective.family) and short * pack.rules.attraction_spaces > player.free_spaces:
        return NEVER
    bought = is_attraction(objective.family) or objective.family == Family.LAB_UPGRADES
    chance_this_round = before_work(game.phase) if bought else before_park(game.phase)
    return short / _pace(weights, objective.family) - chance_this_round


@kernel
def watch_rivals(game: Game, pack: Components, agent: AgentState) -> None:
    """Estimate when each open objective will fall, and so when the game will end."""
    still_open, total = 0, 0.0
    for index in range(game.goal_count):
        agent.finish[index] = agent.rival_finish[index] = NEVER
        if game.goals[index].claimed_round == 0:
            still_open += 1
            for seat in range(pack.players):
                rounds = rounds_to(game, pack, game.players[seat], index, agent.weights)
                agent.finish[index] = min(agent.finish[index], rounds)
                if seat != game.seat:
                    agent.rival_finish[index] = min(agent.rival_finish[index], rounds)
            total += min(agent.finish[index], agent.weights.most_rounds_left)
    rounds = _nth_finish(game, agent, still_open - pack.rules.objectives_left)
    weights, last = agent.weights, rounds <= -1.0 or game.round_number >= pack.rules.round_limit
    if pack.solo_rounds:
        agent.rounds_left = weights.solo_horizon * (pack.solo_rounds - game.round_number)
        agent.goes_on, agent.lead = 1.0 if game.round_number < pack.solo_rounds else 0.0, 0.0
        return
    if not last:
        rounds += weights.end_smoothing * (total / still_open - min(rounds, weights.most_rounds_left))
        rounds += weights.delay + weights.slow_start / max(1, game.round_number)
        agent.goes_on = max(weights.least_rounds_left, ramp(rounds - weights.end_delay, weights.end_doubt))
        rounds = clamp(rounds, agent.goes_on, weights.most_rounds_left)
        agent.rounds_left = min(rounds, float(pack.rules.round_limit - game.round_number))
    else:
        agent.rounds_left = agent.goes_on = 0.0
    agent.lead = _lead(game, pack, agent) if still_open <= pack.rules.objectives_left + _NEAR_THE_END else 0.0


@kernel
def _lead(game: Game, pack: Components, agent: AgentState) -> float:
    """How much better off the seat is if the game ends now than if it goes on."""
    own, best = 0.0, -math.inf
    for seat in range(pack.players):
        player = game.players[seat]
        standing = final_score(game, pack, player) + agent.weights.engine_lead * player.excitement
        standing += empty_exhibits(player) * pack.rules.empty_exhibit_penalty
        own, best = (standing, best) if seat == game.seat else (own, max(best, standing))
    return clamp(own - best, -_CLEAR_LEAD, _CLEAR_LEAD)


@kernel
def _nth_finish(game: Game, agent: AgentState, count: int) -> float:
    """When `count` more objectives will have fallen."""
    soonest = NEVER if count > 0 else -1.0
    for index in range(game.goal_count):
        fallen = 0
        for other in range(game.goal_count):
            fallen += agent.finish[other] <= agent.finish[index]
        if fallen >= count:
            soonest = min(soonest, agent.finish[index])
    return soonest


@kernel
def weigh_objectives(game: Game, pack: Components, agent: AgentState) -> None:
    player, weights = game.players[game.seat], agent.weights
    clear_record(agent.races)
    agent.reservation_count = agent.paddock_size = 0
    one_in_hand = pack.solo_rounds > 0 and _meets_one(game, pack)
    agent.must_build = not pack.solo_rounds and _building_objectives(game) > pack.rules.objectives_left
    for index in range(game.goal_count):
        objective = game.goals[index].objective
        if game.goals[index].claimed_round != 0 or player.claimed[index]:
            continue
        short = missing(game, pack, player, objective)
        if short <= 0:  # This is a solo card that waits to be scored.
            continue
        deadline = min(agent.rival_finish[index], agent.rounds_left)
        rounds = short / _pace(weights, objective.family) - 1
        odds = ramp(deadline - rounds + weights.race_optimism, weights.race_doubt)
        pull = objective.points * (odds * weights.objective_progress + weights.impatience * game.round_number)
        race = agent.races[objective.family]
        if race.prize == 0 or short < race.missing:
            contested = ramp(weights.race_optimism - deadline, weights.race_doubt)
            race.missing = short
            race.prize = objective.points * (weights.objective_claim + weights.contested_claim * contested)
            race.prize += event_worth(agent, When.OBJECTIVE.value, NONE)
            race.prize = max(_MIN_PRIZE, race.prize + weights.ending_lead * agent.lead)
            if pack.solo_rounds:
                race.prize = (
                    race.prize * weights.solo_spare if one_in_hand else race.prize + weights.solo_needed
                )
            race.step = min(pull * _progress_factor(weights, objective.family), race.prize) / max(1.0, short)
        if objective.family == Family.FULL_PADDOCKS:
            agent.paddock_size = objective.paddock_size
        spaces = spaces_needed(pack, player, objective, int(short))
        if 0 < spaces <= player.free_spaces:
            reservation = agent.reservations[agent.reservation_count]
            reservation.family, reservation.spaces = objective.family, spaces
            reservation.worth = pull * weights.space_reserve
            agent.reservation_count += 1


@kernel
def _meets_one(game: Game, pack: Components) -> bool:
    for index in range(game.goal_count):
        goal = game.goals[index]
        if goal.claimed_round == 0 and missing(game, pack, game.players[0], goal.objective) <= 0:
            return True
    return False


@kernel
def _progress_factor(weights: Weights, family: int) -> float:
    """The factor on progress in a family.

    Some objectives come by themselves to a good park, and others need a detour.
    """
    if family == Family.DNA:
        return weights.dna_race
    if family == Family.LAB_UPGRADES:
        return weights.upgrade_race
    if family == Family.SPECIES:
        return weights.species_race
    if family == Family.FULL_PADDOCKS:
        return weights.paddock_race
    return weights.attraction_race if is_attraction(family) else 1.0


@kernel
def _building_objectives(game: Game) -> int:
    """Open objectives that a full park can never claim."""
    count = 0
    for index in range(game.goal_count):
        count += game.goals[index].claimed_round == 0 and is_attraction(game.goals[index].objective.family)
    return count


@kernel
def toward(agent: AgentState, family: int, amount: float) -> float:
    """The worth of that much more of what a family of objectives counts, to the races and to abilities."""
    race = agent.races[family]
    return (race.prize if amount >= race.missing else race.step * amount) + amount * agent.synergy.counts[
        family
    ]
