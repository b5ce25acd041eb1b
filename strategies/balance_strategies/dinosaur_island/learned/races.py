"""The network's inputs for the objectives: who is ahead in each race, and how near the end of the game is."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.solo import is_met
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, before_park, before_work
from balance_sim.dinosaur_island.rules.vocabulary import Family
from balance_strategies.dinosaur_island.learned.dinosaurs import planned_progress
from balance_strategies.dinosaur_island.learned.inputs import (
    FEW,
    INPUT_CAP,
    RaceInputs,
    TimingInputs,
    WayInputs,
    capped,
)
from balance_strategies.dinosaur_island.learned.pace import (
    NEVER,
    ROUND,
    SOONEST,
    WAY_OF,
    can_buy,
    dinosaurs_lacking,
    time_to_claim,
)
from balance_strategies.dinosaur_island.learned.park import HALVES
from balance_strategies.dinosaur_island.learned.scratch import RaceStanding, Scratch
from balance_strategies.dinosaur_island.learned.table import rounds_to_limit

_SURE = 8  # Chances are in eighths.
_QUARTER = ROUND // 4

_FAR, _NEAR = 20, 4  # These distances are in the unit that an objective counts.
_WHOLE = 12  # Progress is measured in twelfths, so that families can be compared.


@kernel
def observe_timing(scratch: Scratch, game: Game, pack: Components, needed: int, inputs: TimingInputs) -> None:
    """Fill the inputs for the time that each race needs. `needed` more claims would end the game."""
    clear_record(inputs)
    end = min(ROUND * rounds_to_limit(game, pack), NEVER if pack.solo_rounds else _end(scratch, game, needed))
    for bucket in range(len(inputs.time_left)):
        inputs.time_left[bucket] = capped((end - SOONEST - bucket * ROUND) // _QUARTER, ROUND // _QUARTER)
    for index in range(game.goal_count):
        if scratch.races[index].is_open:
            objective = game.goals[index].objective
            _race(scratch.races[index], objective, end + ROUND // 2, inputs)
            _nearness(scratch.races[index], inputs.ways[WAY_OF[objective.family]])


@kernel
def _end(scratch: Scratch, game: Game, needed: int) -> int:
    """When that many of the open objectives will have been claimed."""
    end = NEVER if needed > 0 else SOONEST
    for index in range(game.goal_count):
        race, claimed = scratch.races[index], 0
        time = min(race.own_time, race.time)
        for other in range(game.goal_count):
            other_race = scratch.races[other]
            claimed += (
                other_race.is_open
                & (not other_race.is_claimed)
                & (min(other_race.own_time, other_race.time) <= time)
            )
        end = min(end, time) if race.is_open & (claimed >= needed) else end
    return end


@kernel
def _chance(time: int, deadline: int) -> int:
    """The chance, in eighths, of finishing by the deadline.

    A lead counts for less, the further off the finish is.
    """
    if time >= NEVER:
        return 0
    return capped(_SURE // 2 + _SURE * (deadline - time + _QUARTER) // (time + 2 * ROUND), _SURE)


@kernel
def _race(race: RaceStanding, objective: Objective, end: int, inputs: TimingInputs) -> None:
    points, way = capped(objective.points, FEW), inputs.ways[WAY_OF[objective.family]]
    own = points * _chance(race.own_time, min(race.time, end)) // _SURE
    rival = points * _chance(race.time, min(race.own_time, end)) // _SURE
    inputs.own_points[objective.family] = max(inputs.own_points[objective.family], own)
    way.own_points, way.rival_points = (
        min(INPUT_CAP, way.own_points + own),
        min(INPUT_CAP, way.rival_points + rival),
    )
    way.contested_points = min(INPUT_CAP, way.contested_points + min(own, rival))
    inputs.leader_points = min(INPUT_CAP, inputs.leader_points + rival * race.is_leader)


@kernel
def _nearness(race: RaceStanding, way: WayInputs) -> None:
    for bucket in range(len(way.nearness)):
        within = (bucket + 1) * ROUND
        own, rival = capped(within - race.own_time, ROUND), capped(within - race.time, ROUND)
        way.nearness[bucket] = min(INPUT_CAP, way.nearness[bucket] + own // 2)
        way.rival_nearness[bucket] = min(INPUT_CAP, way.rival_nearness[bucket] + rival // 2)
        way.lead[bucket] = min(INPUT_CAP, way.lead[bucket] + max(0, own - rival) // 2)


@kernel
def observe_races(scratch: Scratch, game: Game, pack: Components, inputs: RaceInputs) -> int:
    """Fill the races' inputs, and note the seat's own time for each.

    Returns how many more claims would end the game.
    """
    clear_record(inputs)
    player = game.players[game.seat]
    unclaimed = planned = rivals_plan = anyone_plans = 0
    # These track the progress of the two objectives that are furthest from being claimed.
    least = next_least = _WHOLE
    for index in range(game.goal_count):
        objective, race = game.goals[index].objective, scratch.races[index]
        race.is_open = game.goals[index].claimed_round == 0 and not player.claimed[index]
        if not race.is_open:
            continue
        own, with_plan = _progress(scratch, game, pack, player, objective)
        if objective.family == Family.FULL_PADDOCKS:
            inputs.paddock_dinosaurs = capped(dinosaurs_lacking(player, objective), _WHOLE)
            inputs.rival_paddock_dinosaurs = capped(
                dinosaurs_lacking(game.players[race.seat], objective), _WHOLE
            )
        _family(objective, own, race.progress, pack.players > 1, inputs)
        missing, is_threatened = objective.threshold - with_plan, race.planned >= objective.threshold
        race.own_time = time_to_claim(game, pack, player, scratch.outlook, objective, missing)
        if before_work(game.phase):
            missing, is_threatened = _with_shopping(scratch, game, pack, index, missing, inputs)
        _stakes(capped(objective.points, _WHOLE), missing, is_threatened, race.is_claimed, inputs)
        if not race.is_claimed:
            unclaimed, planned = unclaimed + 1, planned + (missing <= 0)
            rivals_plan = rivals_plan + is_threatened
            anyone_plans = anyone_plans + (is_threatened or missing <= 0)
            part = capped(_WHOLE * max(with_plan, race.planned) // max(1, objective.threshold), _WHOLE)
            least, next_least = min(least, part), min(next_least, max(least, part))
    inputs.open_count = unclaimed
    if pack.solo_rounds:
        _solo(game, inputs)
        return unclaimed + 1
    needed = max(0, unclaimed - pack.rules.objectives_left)
    if needed < len(inputs.claims_to_end):
        inputs.claims_to_end[needed] = 1
    inputs.ending = least if pack.rules.objectives_left == 0 else next_least
    inputs.planned_end = planned >= needed
    inputs.rival_planned_end, inputs.all_planned_end = rivals_plan >= needed, anyone_plans >= needed
    return needed


@kernel
def _with_shopping(
    scratch: Scratch, game: Game, pack: Components, index: int, missing: int, inputs: RaceInputs
) -> tuple[int, bool]:
    """What the seat would still lack after the market, and whether a rival would lack nothing."""
    objective, race = game.goals[index].objective, scratch.races[index]
    family, points = objective.family, capped(objective.points, _WHOLE)
    is_threatened = race.planned >= objective.threshold
    if not is_threatened and race.turns > 0:
        lacks = objective.threshold - race.progress
        is_threatened = can_buy(game, pack, game.players[race.seat], family, lacks, race.turns)
        inputs.rival_buys_points = min(INPUT_CAP, inputs.rival_buys_points + points * is_threatened)
    if missing > 0 and can_buy(
        game, pack, game.players[game.seat], family, missing, scratch.outlook.market_turns
    ):
        inputs.buys_points = min(INPUT_CAP, inputs.buys_points + points)
        return 0, is_threatened
    return missing, is_threatened


@kernel
def _stakes(points: int, missing: int, is_threatened: bool, is_claimed: bool, inputs: RaceInputs) -> None:
    inputs.planned_points = min(INPUT_CAP, inputs.planned_points + points * (missing <= 0))
    inputs.near_points = min(INPUT_CAP, inputs.near_points + points * (missing == 1))
    inputs.threatened_points = min(
        INPUT_CAP, inputs.threatened_points + points * (is_threatened and missing > 0)
    )
    inputs.closing_points = min(INPUT_CAP, inputs.closing_points + points * is_claimed)


@kernel
def _progress(
    scratch: Scratch, game: Game, pack: Components, player: Player, objective: Objective
) -> tuple[int, int]:
    """The seat's progress as it stands, and with the plan.

    An objective that counts one park phase uses the next phase's expected amount.
    """
    family, now = objective.family, progress(player, objective)
    if family == Family.GATE_MONEY:
        later = player.excitement * game.settings.gate_price
        if before_park(game.phase):
            later = scratch.visitors * game.settings.gate_price // HALVES
            now = later + min(player.food_seats, scratch.seated // HALVES) * game.settings.food_price
        return later, now
    if family == Family.PATRON_POINTS:
        later = min(player.excitement, player.seats) * pack.rules.patron_points
        if before_park(game.phase):
            later = now = scratch.seated * pack.rules.patron_points // HALVES
        return later, now
    return now, now + planned_progress(scratch.outlook.plan, family)


@kernel
def _family(objective: Objective, own: int, rival: int, has_rivals: bool, inputs: RaceInputs) -> None:
    """Fill the inputs of an objective's family. Of two objectives of one family, the nearer is described."""
    family, missing = objective.family, capped(objective.threshold - own, _FAR)
    if inputs.points[family] == 0 or missing < inputs.missing[family]:
        inputs.missing[family], inputs.nearness[family] = missing, capped(_NEAR - missing, _NEAR)
        if has_rivals:
            missing = capped(objective.threshold - rival, _FAR)
            inputs.rival_missing[family] = missing
            inputs.rival_nearness[family] = capped(_NEAR - missing, _NEAR)
    inputs.points[family] = capped(inputs.points[family] + objective.points, _FAR)


@kernel
def _solo(game: Game, inputs: RaceInputs) -> None:
    for index in range(game.goal_count):
        goal = game.goals[index]
        if game.phase == Phase.CLEAN_UP:
            inputs.met += is_met(game, goal)
        elif goal.claimed_round == 0:
            inputs.met += progress(game.players[0], goal.objective) >= goal.objective.threshold
    inputs.scored = game.phase == Phase.CLEAN_UP and game.scored_this_round > 0
    inputs.bonus = not game.bonus_lost
