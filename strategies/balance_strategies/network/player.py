"""The network's one entry point, which is compiled once for each game.

It plays as `learned` or `expert`, explores in training, and forecasts a replay's positions.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from balance_sim.core.chance import Rng, branch, fraction
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Outcome, Verbs
from balance_sim.core.records import Array, GameRecord, PackRecord, clear_record, copy_record, copy_start
from balance_sim.core.vectors import copy_lanes, gate
from balance_strategies.core.choosing import AgentRecord, best_move
from balance_strategies.network.layers import Layers, layers_at
from balance_strategies.network.observer import Observer
from balance_strategies.network.records import MAX_LOGGED, MAX_OPTIONS, NO_EXAMPLE
from balance_strategies.network.tree import UNTRIED
from balance_strategies.network.valuing import (
    EVERY_MOVE,
    LookAheadWorkspace,
    NetworkWorkspace,
    first_best,
    look_ahead,
    valuer,
)

_EXPLORING_REACH = 3.0  # In training, a move is valued if its logit is within this of the highest.
_POLICY_TARGET_SHARE = 0.12  # In this share of decisions every move is valued, as a target for the policy.
_RANDOM_SHARE = 0.2  # In this share of those decisions, any move may then be made.
# The value learns from this share of the moves, since neighbouring moves teach nearly the same.
_EXAMPLE_SHARE = 0.6

# Every forecast uses this stream, so that two neighbouring positions differ only by what happened between
# them.
_STREAM = np.uint64(1)
# Near the end a rollout is cheap, and gives only a win or a loss, so a few would make a lead look certain.
_ENDGAME_ROLLOUTS = 100

# A move is valued if its logit is within this reach of the highest. A longer reach is stronger, and slower.
_REACH, _EXPERT_REACH = 0.35, 2.5


@kernel
def _next_fraction(rng: Rng) -> float:
    rng.draws += 1
    return fraction(rng.stream, rng.draws)


@kernel
def _noisy_best(values: Array[float], count: int, noise: float, agent: AgentRecord) -> int:
    for index in range(count):
        # The cube of a uniform number has a long tail, as Gumbel noise does, and needs no logarithm.
        draw = _next_fraction(agent.context.rng)
        agent.scores[index] = values[index] + noise * draw * draw * draw
    return first_best(agent.scores, count)


def explorer(observer: Observer, value_moves: Callable[..., None]) -> Callable[..., int]:
    """Build the kernel that plays in training, with noise and with a log of what there is to learn from."""
    observe_move, describe_move, unit = observer.observe_move, observer.describe_move, observer.unit

    @kernel
    def note_policy_target(
        game: GameRecord, pack: PackRecord, moves: Moves, layers: Layers, workspace: NetworkWorkspace
    ) -> None:
        log, values = workspace.search_context.log, workspace.search_context.values
        if log.option_count + moves.count > MAX_OPTIONS:
            return
        target = log.policy_targets[log.policy_target_count]
        target.stage, target.first_option = workspace.search_context.stage, log.option_count
        gate(target.gates, layers.accumulators[game.seat].sums)
        log.policy_target_count += 1
        for index in range(moves.count):
            if values[index] != UNTRIED:
                clear_record(workspace.move_inputs)
                describe_move(
                    workspace.scratch, game, pack, workspace.before, moves.codes[index], workspace.move_inputs
                )
                copy_lanes(log.options[log.option_count].inputs, workspace.move_inputs)
                log.options[log.option_count].value = values[index]
                log.option_count += 1

    @kernel
    def note_example(game: GameRecord, pack: PackRecord, move: int, workspace: NetworkWorkspace) -> None:
        log = workspace.search_context.log
        decision = log.decisions[log.count - 1]
        copy_record(workspace.after, workspace.before)
        decision.stage, decision.baseline = observe_move(workspace.scratch, game, pack, workspace.after, move)
        copy_lanes(log.examples[log.example_count].inputs, workspace.after)
        decision.example = log.example_count
        log.example_count += 1

    @kernel
    def explore(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        agent: AgentRecord,
        layers: Layers,
        workspace: NetworkWorkspace,
    ) -> int:
        log, values, rng = workspace.search_context.log, workspace.search_context.values, agent.context.rng
        values_all = _next_fraction(rng) < _POLICY_TARGET_SHARE
        is_random = values_all and _next_fraction(rng) < _RANDOM_SHARE
        value_moves(
            game, pack, moves, layers, workspace, EVERY_MOVE if values_all else _EXPLORING_REACH, True
        )
        index = _noisy_best(values, moves.count, EVERY_MOVE if is_random else unit, agent)
        log.count += 1
        if log.count <= MAX_LOGGED:
            decision = log.decisions[log.count - 1]
            decision.game, decision.seat, decision.example = agent.context.row, game.seat, NO_EXAMPLE
            decision.best, decision.chosen = values[first_best(values, moves.count)], values[index]
            if values_all:
                note_policy_target(game, pack, moves, layers, workspace)
            if _next_fraction(rng) < _EXAMPLE_SHARE:
                note_example(game, pack, moves.codes[index], workspace)
        return index

    return explore


class ForecastWorkspace(LookAheadWorkspace, Protocol):
    @property
    def result(self) -> Outcome: ...


@kernel
def _no_forecast(pack: PackRecord, agent: AgentRecord, layers: Layers, workspace: object) -> None:
    return


def forecaster(verbs: Verbs, roll_out: Callable[..., bool], count: int) -> Callable[..., None]:
    """Build the kernel that fills `search_context.forecast` with every seat's prospects, as the mean of some
    rollouts.
    """
    is_over, result = verbs.is_over, verbs.result

    @kernel
    def forecast(pack: PackRecord, agent: AgentRecord, layers: Layers, workspace: ForecastWorkspace) -> None:
        found, played, finished = workspace.search_context.forecast, 0, 0
        clear_record(found.wins)
        clear_record(found.values)
        has_chance = True
        while has_chance and (played < count or finished == played < _ENDGAME_ROLLOUTS):
            copy_start(workspace.state, found.state, found.length)
            has_chance = roll_out(pack, agent, layers, workspace, branch(_STREAM, 0, played))
            played += 1
            if is_over(workspace.state.game):
                finished += 1
                result(workspace.state, pack, workspace.result)
                for seat in range(pack.players):
                    found.wins[seat] += workspace.result.seats[seat].win_share
            else:
                for seat in range(pack.players):
                    found.values[seat] += found.latest[seat]
        found.finished = finished / played
        for seat in range(pack.players):
            found.wins[seat] /= played
            found.values[seat] /= max(1, played - finished)

    return forecast


@kernel
def _best_as_it_stands(
    game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, layers: Layers, workspace: object
) -> int:
    return best_move(agent.scores, moves.count, agent.context.rng)


def network_player(name: str, verbs: Verbs, observer: Observer) -> Callable[..., int]:
    value_moves, horizon = valuer(observer), observer.horizon
    explore = explorer(observer, value_moves)
    look = look_ahead(verbs, horizon, observer.unit, value_moves) if horizon else _best_as_it_stands
    rollouts = observer.rollouts
    forecast = forecaster(verbs, rollouts.build(value_moves), rollouts.count) if rollouts else _no_forecast

    def choose(
        game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, workspace: NetworkWorkspace
    ) -> int:
        search_context = workspace.search_context
        entrant = search_context.entrants[game.seat]
        layers, is_expert = layers_at(entrant.networks[0]), entrant.looks_ahead
        if search_context.forecast.length:
            forecast(pack, agent, layers, workspace)
            return 0
        if search_context.log.is_kept:
            return explore(game, pack, moves, agent, layers, workspace)
        reach = (_EXPERT_REACH if is_expert else _REACH) + search_context.extra_reach
        value_moves(game, pack, moves, layers, workspace, reach, False)
        if not is_expert:
            return best_move(search_context.values, moves.count, agent.context.rng)
        for index in range(moves.count):  # The look-ahead overwrites the values.
            agent.scores[index] = search_context.values[index]
        return look(game, pack, moves, agent, layers, workspace)

    choose.__qualname__ = f"network_{name}"  # Numba names its cache files after the function.
    return choose
