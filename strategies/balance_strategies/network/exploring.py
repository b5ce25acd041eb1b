"""How the network plays in training: with noise, and with a log of what there is to learn from."""

from collections.abc import Callable

from balance_sim.chance import Rng, fraction
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.protocols import GameRecord, PackRecord
from balance_sim.records import Array, clear_record, copy_record
from balance_sim.vectors import copy_lanes, gate
from balance_strategies.choosing import AgentRecord
from balance_strategies.network.layers import Layers
from balance_strategies.network.observer import Observer
from balance_strategies.network.records import MAX_LOGGED, MAX_OPTIONS, NO_EXAMPLE
from balance_strategies.network.valuing import EVERY_MOVE, UNTRIED, NetworkWorkspace, first_best

_REACH = 3.0  # in logits
_SURVEYED_SHARE = 0.12  # of the decisions, in which every move is valued, for the policy to learn from
_RANDOM_SHARE = 0.2  # of those, in which any move may then be made
_EXAMPLE_SHARE = 0.6  # of the moves made, for the value to learn from; neighbours teach nearly the same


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
    observe_move, describe_move, unit = observer.observe_move, observer.describe_move, observer.unit

    @kernel
    def note_options(
        game: GameRecord, pack: PackRecord, moves: Moves, layers: Layers, workspace: NetworkWorkspace
    ) -> None:
        log, values = workspace.thinking.log, workspace.thinking.values
        if log.option_count + moves.count > MAX_OPTIONS:
            return
        survey = log.surveys[log.survey_count]
        survey.stage, survey.first_option = workspace.thinking.stage, log.option_count
        gate(survey.gates, layers.accumulators[game.seat].sums)
        log.survey_count += 1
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
        log = workspace.thinking.log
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
        log, values, rng = workspace.thinking.log, workspace.thinking.values, agent.context.rng
        is_surveyed = _next_fraction(rng) < _SURVEYED_SHARE
        is_random = is_surveyed and _next_fraction(rng) < _RANDOM_SHARE
        value_moves(game, pack, moves, layers, workspace, EVERY_MOVE if is_surveyed else _REACH, True)
        index = _noisy_best(values, moves.count, EVERY_MOVE if is_random else unit, agent)
        log.count += 1
        if log.count <= MAX_LOGGED:
            decision = log.decisions[log.count - 1]
            decision.game, decision.seat, decision.example = agent.context.row, game.seat, NO_EXAMPLE
            decision.best, decision.chosen = values[first_best(values, moves.count)], values[index]
            if is_surveyed:
                note_options(game, pack, moves, layers, workspace)
            if _next_fraction(rng) < _EXAMPLE_SHARE:
                note_example(game, pack, moves.codes[index], workspace)
        return index

    return explore
