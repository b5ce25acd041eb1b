"""How the network weighs the legal moves: the policy picks the likely ones, and those are valued."""

from collections.abc import Callable
from typing import Protocol

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.records import Array, GameRecord, PackRecord, clear_record, copy_record
from balance_strategies.network.layers import Layers, accumulate, evaluate, logit_of, prepare_policy
from balance_strategies.network.observer import Observer
from balance_strategies.network.records import SearchContext

UNTRIED = -1e9  # A move that was not tried has this in place of a logit or a value.
EVERY_MOVE = 1e6  # As a reach, this leaves no move out. As noise, it drowns any value.


class NetworkWorkspace(Protocol):
    """The fields of a game's workspace that the network uses.

    `before` and `after` hold its inputs before and after a move.
    """

    thinking: SearchContext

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


def valuer(observer: Observer) -> Callable[..., None]:
    """Build one game's `value_moves`."""
    observe, observe_move, describe_move = observer.observe, observer.observe_move, observer.describe_move

    @kernel
    def find_logits(
        game: GameRecord, pack: PackRecord, moves: Moves, layers: Layers, workspace: NetworkWorkspace
    ) -> None:
        thinking, accumulator = workspace.thinking, layers.accumulators[game.seat]
        thinking.stage = observe(workspace.scratch, game, pack, workspace.before)
        accumulate(layers, accumulator, workspace.before, thinking.activations)
        prepare_policy(layers, accumulator, thinking.stage, thinking.activations)
        for index in range(moves.count):
            clear_record(workspace.move_inputs)
            thinking.logits[index] = UNTRIED
            if describe_move(
                workspace.scratch, game, pack, workspace.before, moves.codes[index], workspace.move_inputs
            ):
                thinking.logits[index] = logit_of(layers, workspace.move_inputs, thinking.activations)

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
        """Fill `search_context.values` for the moves whose logits are within `reach` of the highest.

        If only one move is within reach, it needs no value to be the best, and gets one only if `always`.
        """
        thinking, accumulator = workspace.thinking, layers.accumulators[game.seat]
        find_logits(game, pack, moves, layers, workspace)
        least = thinking.logits[first_best(thinking.logits, moves.count)] - reach
        is_needed = always or count_from(thinking.logits, moves.count, least) > 1
        for index in range(moves.count):
            is_likely = thinking.logits[index] >= least
            thinking.values[index] = 0.0 if is_likely else UNTRIED
            if is_likely and is_needed:
                copy_record(workspace.after, workspace.before)
                stage, baseline = observe_move(
                    workspace.scratch, game, pack, workspace.after, moves.codes[index]
                )
                rest = evaluate(layers, accumulator, workspace.after, stage, thinking.activations)
                thinking.values[index] = baseline + rest

    return value_moves
