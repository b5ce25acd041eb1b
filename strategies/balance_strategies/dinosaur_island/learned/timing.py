"""The inputs for who is ahead in each race, by the time that each would need, and for when the game ends."""

from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.kernel import kernel
from balance_sim.records import clear_record
from balance_strategies.dinosaur_island.learned.inputs import FEW, MOST, TimingInputs, WayInputs, capped
from balance_strategies.dinosaur_island.learned.pace import NEVER, ROUND, SOONEST, WAY_OF
from balance_strategies.dinosaur_island.learned.scratch import Race, Scratch
from balance_strategies.dinosaur_island.learned.table import rounds_to_limit

_SURE = 8  # chances are in eighths
_QUARTER = ROUND // 4


@kernel
def observe_timing(scratch: Scratch, game: Game, pack: Components, needed: int, inputs: TimingInputs) -> None:
    """`needed` more claims would end the game."""
    clear_record(inputs)
    end = min(ROUND * rounds_to_limit(game, pack), NEVER if pack.solo_rounds else _end(scratch, game, needed))
    for step in range(len(inputs.time_left)):
        inputs.time_left[step] = capped((end - SOONEST - step * ROUND) // _QUARTER, ROUND // _QUARTER)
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
            each = scratch.races[other]
            claimed += each.is_open & (not each.is_claimed) & (min(each.own_time, each.time) <= time)
        end = min(end, time) if race.is_open & (claimed >= needed) else end
    return end


@kernel
def _chance(time: int, deadline: int) -> int:
    """A lead counts for less, the further off the finish is."""
    if time >= NEVER:
        return 0
    return capped(_SURE // 2 + _SURE * (deadline - time + _QUARTER) // (time + 2 * ROUND), _SURE)


@kernel
def _race(race: Race, objective: Objective, end: int, inputs: TimingInputs) -> None:
    points, way = capped(objective.points, FEW), inputs.ways[WAY_OF[objective.family]]
    own = points * _chance(race.own_time, min(race.time, end)) // _SURE
    rival = points * _chance(race.time, min(race.own_time, end)) // _SURE
    inputs.own_points[objective.family] = max(inputs.own_points[objective.family], own)
    way.own_points, way.rival_points = min(MOST, way.own_points + own), min(MOST, way.rival_points + rival)
    way.contested_points = min(MOST, way.contested_points + min(own, rival))
    inputs.leader_points = min(MOST, inputs.leader_points + rival * race.is_leader)


@kernel
def _nearness(race: Race, way: WayInputs) -> None:
    for step in range(len(way.nearness)):
        within = (step + 1) * ROUND
        own, rival = capped(within - race.own_time, ROUND), capped(within - race.time, ROUND)
        way.nearness[step] = min(MOST, way.nearness[step] + own // 2)
        way.rival_nearness[step] = min(MOST, way.rival_nearness[step] + rival // 2)
        way.lead[step] = min(MOST, way.lead[step] + max(0, own - rival) // 2)
