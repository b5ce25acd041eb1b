"""The inputs for the objectives, and so for how near the end is."""

from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.solo import is_met
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, before_park, before_work
from balance_sim.dinosaur_island.rules.vocabulary import Family
from balance_sim.kernel import kernel
from balance_sim.records import clear_record
from balance_strategies.dinosaur_island.learned.inputs import MOST, RaceInputs, capped
from balance_strategies.dinosaur_island.learned.pace import dinosaurs_lacking, time_to_claim
from balance_strategies.dinosaur_island.learned.park import HALVES
from balance_strategies.dinosaur_island.learned.plan import planned_progress
from balance_strategies.dinosaur_island.learned.scratch import Scratch
from balance_strategies.dinosaur_island.learned.shopping import can_buy

_FAR, _NEAR = 20, 4  # of whatever an objective counts
_WHOLE = 12  # parts, in which progress is compared between families


@kernel
def observe_races(scratch: Scratch, game: Game, pack: Components, inputs: RaceInputs) -> int:
    """Returns how many more claims would end the game. It also notes the seat's time for each race."""
    clear_record(inputs)
    player = game.players[game.seat]
    unclaimed = planned = rivals_plan = anyone_plans = 0
    least = next_least = _WHOLE  # the progress of the two that are furthest from being claimed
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
        inputs.rival_buys_points = min(MOST, inputs.rival_buys_points + points * is_threatened)
    if missing > 0 and can_buy(
        game, pack, game.players[game.seat], family, missing, scratch.outlook.market_turns
    ):
        inputs.buys_points = min(MOST, inputs.buys_points + points)
        return 0, is_threatened
    return missing, is_threatened


@kernel
def _stakes(points: int, missing: int, is_threatened: bool, is_claimed: bool, inputs: RaceInputs) -> None:
    inputs.planned_points = min(MOST, inputs.planned_points + points * (missing <= 0))
    inputs.near_points = min(MOST, inputs.near_points + points * (missing == 1))
    inputs.threatened_points = min(MOST, inputs.threatened_points + points * (is_threatened and missing > 0))
    inputs.closing_points = min(MOST, inputs.closing_points + points * is_claimed)


@kernel
def _progress(
    scratch: Scratch, game: Game, pack: Components, player: Player, objective: Objective
) -> tuple[int, int]:
    """As it stands, and with the plan. What lasts one park phase is as the next one is expected."""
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
    """Of two objectives of one family, the nearer is described."""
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
