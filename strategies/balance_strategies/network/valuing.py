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


def valuer(observer: Observer) -> Callable[..., None]:
    """Build one game's `value_moves`."""
    observe, observe_move, describe_move = observer.observe, observer.observe_move, observer.describe_move

    @kernel
    def find_logits(
        game: GameRecord, pack: PackRecord, moves: Moves, layers: Layers, workspace: NetworkWorkspace
    ) -> None:
        search_context, accumulator = workspace.search_context, layers.accumulators[game.seat]
        search_context.stage = observe(workspace.scratch, game, pack, workspace.before)
        accumulate(layers, accumulator, workspace.before, search_context.activations)
        prepare_policy(layers, accumulator, search_context.stage, search_context.activations)
        for index in range(moves.count):
            clear_record(workspace.move_inputs)
            search_context.logits[index] = UNTRIED
            if describe_move(
                workspace.scratch, game, pack, workspace.before, moves.codes[index], workspace.move_inputs
            ):
                search_context.logits[index] = logit_of(layers, workspace.move_inputs, search_context.activations)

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
        search_context, accumulator = workspace.search_context, layers.accumulators[game.seat]
        find_logits(game, pack, moves, layers, workspace)
        least = search_context.logits[first_best(search_context.logits, moves.count)] - reach
        is_needed = always or count_from(search_context.logits, moves.count, least) > 1
        for index in range(moves.count):
            is_likely = search_context.logits[index] >= least
            search_context.values[index] = 0.0 if is_likely else UNTRIED
            if is_likely and is_needed:
                copy_record(workspace.after, workspace.before)
                stage, baseline = observe_move(
                    workspace.scratch, game, pack, workspace.after, moves.codes[index]
                )
                rest = evaluate(layers, accumulator, workspace.after, stage, search_context.activations)
                search_context.values[index] = baseline + rest

    return value_moves
