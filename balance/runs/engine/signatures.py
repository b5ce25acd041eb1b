"""The Numba signatures of a game's entry points. Importing this module imports Numba."""

from typing import Any

from numba import types

from balance_sim.compiler.record_types import record_type
from balance_sim.core.moves import Moves
from balance_sim.core.play import Standing, TracedMove
from balance_sim.core.stepping import Records
from balance_sim.core.trials import Ledger, PieceTally, Trial

_ADDRESSES = types.int64[::1]  # This is the type of the strategies' addresses.
_SEED, _FIRST_GAME = types.uint64, types.int64
_STREAM, _MOVE = types.uint64, types.int64


def strategy_signature(records: Records, agent: type, workspace: type) -> Any:
    """The signature of every strategy of one game."""
    return types.int64(*map(record_type, (records.game, records.pack, Moves, agent, workspace)))


def verb_signatures(records: Records) -> dict[str, Any]:
    """The signatures of the verbs that step through a game, by name."""
    state, game, pack, chance, result = map(
        record_type, (records.state, records.game, records.pack, records.chance, records.result)
    )
    return {
        "new_game": types.void(state, pack, chance, _STREAM),
        "legal_moves": types.void(game, pack, record_type(Moves)),
        "apply": types.void(state, pack, chance, _MOVE),
        "result": types.void(state, pack, result),
        "determinize": types.void(state, pack, chance, game, _STREAM),
    }


def play_signature(records: Records, agent: type, workspace: type) -> Any:
    """The signature of the loop that `play_loop` builds."""
    agents, results = (record[::1] for record in map(record_type, (agent, records.result)))
    trace = types.int64[::1], record_type(TracedMove)[::1], record_type(Standing)[::1]
    single = map(record_type, (records.pack, records.state, records.chance, Moves, workspace))
    return types.int64(_ADDRESSES, agents, *single, _SEED, _FIRST_GAME, results, *trace)


def trial_signature(records: Records, position: type, workspace: type) -> Any:
    """The signature of the loop that `trial_loop` builds."""
    groups, trials, tallies = types.int64[::1], record_type(Trial)[:, ::1], record_type(PieceTally)[::1]
    positions = record_type(position), record_type(position)[::1]
    single = map(record_type, (records.pack, Moves, workspace, Ledger))
    return types.int64(_ADDRESSES, *positions, *single, groups, _SEED, _FIRST_GAME, trials, tallies)
