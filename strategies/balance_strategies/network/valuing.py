"""How the network values moves: the policy picks the likely ones, and only those are valued.

`expert` also looks ahead: it plays the best moves on a little way, and values where each leads. Play goes on
in a determinization of what the seat can see. The network plays every seat in it, whoever really sits there,
and the candidates get common random numbers.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from balance_sim.core.chance import Stream, branch
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Verbs
from balance_sim.core.records import Array, GameRecord, PackRecord, StateRecord, clear_record, copy_record
from balance_strategies.core.choosing import AgentRecord, best_move
from balance_strategies.network.layers import Layers, accumulate, evaluate, logit_of, prepare_policy
from balance_strategies.network.observer import Horizon, LookAheadAction, Observer
from balance_strategies.network.records import SearchContext
from balance_strategies.network.tree import UNTRIED

EVERY_MOVE = 1e6  # As a reach, this leaves no move out. As noise, it drowns any value.

_DETERMINIZATION = -4  # This is a source of chance within the seat's own stream.


class NetworkWorkspace(Protocol):
    """The fields of a game's workspace that the network uses.

    `before` and `after` hold its inputs before and after a move.
    """

    search_context: SearchContext

    @property
    def scratch(self) -> object: ...
    @property
    def before(self) -> object: ...
    @property
    def after(self) -> object: ...
    @property
    def move_inputs(self) -> object: ...


@kernel
def first_best(values: Array[float], count: int) -> int:
    best = 0
    for index in range(1, count):
        best = index if values[index] > values[best] else best
    return best


@kernel
def count_from(values: Array[float], count: int, least: float) -> int:
    found = 0
    for index in range(count):
        found += values[index] >= least
    return found


class Valuer(NamedTuple):
    """One game's kernels. `value_moves` is `look` and then `value_likely`."""

    look: Callable[..., int]
    value_likely: Callable[..., None]
    value_moves: Callable[..., None]


def valuer(observer: Observer) -> Valuer:
    observe, observe_move, describe_move = observer.observe, observer.observe_move, observer.describe_move

    @kernel
    def look(game: GameRecord, pack: PackRecord, layers: Layers, workspace: NetworkWorkspace) -> int:
        """Bring the seat's accumulator up to what it sees, and return how many inputs have changed."""
        search_context, accumulator = workspace.search_context, layers.accumulators[game.seat]
        search_context.stage = observe(workspace.scratch, game, pack, workspace.before)
        changes = accumulate(layers, accumulator, workspace.before, search_context.activations)
        prepare_policy(layers, accumulator, search_context.stage, search_context.activations)
        return changes

    @kernel
    def find_logits(
        game: GameRecord, pack: PackRecord, moves: Moves, layers: Layers, workspace: NetworkWorkspace
    ) -> None:
        search_context = workspace.search_context
        for index in range(moves.count):
            clear_record(workspace.move_inputs)
            search_context.logits[index] = UNTRIED
            if describe_move(
                workspace.scratch, game, pack, workspace.before, moves.codes[index], workspace.move_inputs
            ):
                search_context.logits[index] = logit_of(
                    layers, workspace.move_inputs, search_context.activations
                )

    @kernel
    def value_likely(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        layers: Layers,
        workspace: NetworkWorkspace,
        reach: float,
        always: bool,
    ) -> None:
        """Fill `search_context.values` for the policy's favourite, and the moves within `reach` of its logit.

        If there is no such move, the favourite needs no value to be the best, and gets one only if `always`.
        """
        search_context, accumulator = workspace.search_context, layers.accumulators[game.seat]
        find_logits(game, pack, moves, layers, workspace)
        favourite = first_best(search_context.logits, moves.count)
        least = search_context.logits[favourite] - reach
        is_needed = always or count_from(search_context.logits, moves.count, least) > 1
        for index in range(moves.count):
            is_likely = search_context.logits[index] >= least or index == favourite
            search_context.values[index] = 0.0 if is_likely else UNTRIED
            if is_likely and is_needed:
                copy_record(workspace.after, workspace.before)
                stage, baseline = observe_move(
                    workspace.scratch, game, pack, workspace.after, moves.codes[index]
                )
                rest = evaluate(layers, accumulator, workspace.after, stage, search_context.activations)
                search_context.values[index] = baseline + rest

    @kernel
    def value_moves(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        layers: Layers,
        workspace: NetworkWorkspace,
        reach: float,
        always: bool,
    ) -> None:
        look(game, pack, layers, workspace)
        value_likely(game, pack, moves, layers, workspace, reach, always)

    return Valuer(look, value_likely, value_moves)


class LookAheadWorkspace(NetworkWorkspace, Protocol):
    moves: Moves

    @property
    def state(self) -> StateRecord: ...
    @property
    def chance(self) -> object: ...


@kernel
def _take_best(scores: Array[float], count: int) -> tuple[int, float]:
    """The index and the score of the best move that is left."""
    index = first_best(scores, count)
    score, scores[index] = scores[index], UNTRIED
    return index, score


def look_ahead(
    verbs: Verbs, observer: Observer, horizon: Horizon, value_moves: Callable[..., None]
) -> Callable[..., int]:
    """Build the kernel that chooses among moves whose values are in `agent.scores`."""
    determinize, legal_moves, apply = verbs.determinize, verbs.legal_moves, verbs.apply
    is_over, candidates, turn_in = verbs.is_over, horizon.candidates, horizon.turn
    unit, question_of = observer.unit, observer.question_of

    @kernel
    def rollout(
        seen: GameRecord,
        pack: PackRecord,
        move: int,
        value: float,
        layers: Layers,
        workspace: LookAheadWorkspace,
        stream: Stream,
    ) -> float:
        """The move's own value, moved towards that of the seat's last move within the horizon."""
        game, moves, values = workspace.state.game, workspace.moves, workspace.search_context.values
        determinize(workspace.state, pack, workspace.chance, seen, stream)
        apply(workspace.state, pack, workspace.chance, move)
        last = value
        while not is_over(game):
            turn = turn_in(seen, game)
            if turn == LookAheadAction.BEYOND:
                break
            legal_moves(game, pack, moves)
            index, is_own = moves.count - 1, game.seat == seen.seat
            if moves.count > 1 and turn != LookAheadAction.SKIPPED:
                effort = layers.efforts[question_of(game)]
                reach = effort.own_reach if is_own else effort.rivals_reach
                value_moves(game, pack, moves, layers, workspace, reach, is_own)
                index = first_best(values, moves.count)
                last = values[index] if is_own else last
            apply(workspace.state, pack, workspace.chance, moves.codes[index])
        return value + layers.efforts[question_of(seen)].weight * (last - value)

    @kernel
    def choose(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        agent: AgentRecord,
        layers: Layers,
        workspace: LookAheadWorkspace,
    ) -> int:
        scores, rng = agent.scores, agent.context.rng
        stream = branch(rng.stream, _DETERMINIZATION, agent.context.decisions)
        best = best_move(scores, moves.count, rng)
        top, best_value, scores[best] = scores[best], UNTRIED, UNTRIED
        effort = layers.efforts[question_of(game)]
        for _ in range(
            min(moves.count, int(effort.candidates) if effort.candidates else candidates(game)) - 1
        ):
            index, value = _take_best(scores, moves.count)
            if value < top - effort.margin * unit:
                break
            if best_value == UNTRIED:  # The favourite needs a rollout only once it has a rival.
                best_value = rollout(game, pack, moves.codes[best], top, layers, workspace, stream)
            value = rollout(game, pack, moves.codes[index], value, layers, workspace, stream)
            if value > best_value:
                best, best_value = index, value
        return best

    return choose
