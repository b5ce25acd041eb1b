"""How a network that values moves plays in training: with noise, and with a log of its experience."""

from collections.abc import Callable

from balance_sim.core.chance import Rng, fraction
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.records import Array, GameRecord, PackRecord, clear_record, copy_record
from balance_sim.core.vectors import gate
from balance_strategies.core.choosing import AgentRecord
from balance_strategies.network.experience import (
    NO_DESCRIPTION,
    Decision,
    Experience,
    experience_at,
    note_description,
    note_terms,
)
from balance_strategies.network.layers import Layers, accumulate, add_move, output_of, prepare_value
from balance_strategies.network.observer import NoMoveInputs, Observer
from balance_strategies.network.tree import UNTRIED
from balance_strategies.network.valuing import EVERY_MOVE, NetworkWorkspace, Valuer, count_from, first_best

_REACH = 2.25  # A move is valued if its logit is within this of the highest.
_EVERY_MOVE_SHARE = 0.12  # In this share of decisions every move is valued, so that the policy forgets none.
_RANDOM_SHARE = 0.2  # In this share of those decisions, any move may then be made.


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


@kernel
def _note_pass(
    experience: Experience, game: GameRecord, agent: AgentRecord, layers: Layers, stage: int, first_term: int
) -> Decision:
    """Log the seat's accumulator as it stands. The terms from `first_term` on have led to it."""
    decision = experience.decisions[experience.decision_count]
    experience.decision_count += 1
    copy_record(decision.sums, layers.accumulators[game.seat].sums)
    decision.game = experience.games_before + agent.context.row
    decision.seat, decision.stage = game.seat, stage
    decision.first_term, decision.end_term = first_term, experience.term_count
    decision.first_option = decision.end_option = experience.option_count
    return decision


def explorer(observer: Observer, kernels: Valuer) -> Callable[..., int]:
    """Build the kernel that chooses a move and logs it. The experience must have room."""
    observe_move, describe_move, unit = observer.observe_move, observer.describe_move, observer.unit
    look, value_likely = kernels.look, kernels.value_likely
    has_policy = observer.move_inputs is not NoMoveInputs

    @kernel
    def note_options(
        game: GameRecord, pack: PackRecord, moves: Moves, layers: Layers, workspace: NetworkWorkspace
    ) -> None:
        context, inputs = workspace.search_context, workspace.move_inputs
        experience, work = experience_at(context.experience), context.activations
        for index in range(moves.count):
            if context.values[index] != UNTRIED:
                clear_record(inputs)
                describe_move(workspace.scratch, game, pack, workspace.before, moves.codes[index], inputs)
                terms, sums = add_move(layers, work.zeros, inputs, work), layers.cache[0]
                copy_record(sums.shifts, work.with_move)
                copy_record(sums.factors, work.factors)
                option = experience.options[experience.option_count]
                option.move = note_description(experience, moves.codes[index], sums, work, terms)
                option.trial, option.logit = NO_DESCRIPTION, context.logits[index]
                option.value = context.values[index]
                experience.option_count += 1

    @kernel
    def explore(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        agent: AgentRecord,
        layers: Layers,
        workspace: NetworkWorkspace,
    ) -> int:
        context, rng, accumulator = (
            workspace.search_context,
            agent.context.rng,
            layers.accumulators[game.seat],
        )
        experience, work, values = experience_at(context.experience), context.activations, context.values
        first_term = experience.term_count
        note_terms(experience, work, look(game, pack, layers, workspace))
        values_all = _next_fraction(rng) < _EVERY_MOVE_SHARE
        is_random = values_all and _next_fraction(rng) < _RANDOM_SHARE
        value_likely(
            game,
            pack,
            moves,
            layers,
            workspace,
            EVERY_MOVE if values_all else _REACH + context.extra_reach,
            False,
        )
        index = _noisy_best(values, moves.count, EVERY_MOVE if is_random else unit, agent)
        if has_policy and count_from(values, moves.count, UNTRIED / 2) > 1:
            choice = _note_pass(experience, game, agent, layers, context.stage, first_term)
            copy_record(choice.position, work.position)
            note_options(game, pack, moves, layers, workspace)
            choice.end_option, first_term = experience.option_count, experience.term_count
        copy_record(workspace.after, workspace.before)
        stage, baseline = observe_move(workspace.scratch, game, pack, workspace.after, moves.codes[index])
        note_terms(experience, work, accumulate(layers, accumulator, workspace.after, work))
        gate(work.gates, accumulator.sums)
        prepare_value(layers.heads[stage], work)
        after = _note_pass(experience, game, agent, layers, stage, first_term)
        copy_record(after.hidden, work.hidden)
        after.outputs[0] = baseline + output_of(layers.heads[stage], 0, work)
        after.regret = values[first_best(values, moves.count)] - values[index]
        return index

    return explore
