"""Finds every seat's prospects in one position of a replay, as the mean of some rollouts."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from balance_sim.chance import branch
from balance_sim.kernel import kernel
from balance_sim.play import Outcome, Verbs
from balance_sim.protocols import PackRecord
from balance_sim.records import clear_record, copy_start
from balance_strategies.choosing import AgentRecord
from balance_strategies.network.layers import Layers
from balance_strategies.network.look_ahead import LookAheadWorkspace
from balance_strategies.network.observer import Rollouts

# Every position meets the same luck, so that two neighbours differ by what happened between them.
_STREAM = np.uint64(1)


class ForecastWorkspace(LookAheadWorkspace, Protocol):
    @property
    def result(self) -> Outcome: ...


@kernel
def _no_forecast(pack: PackRecord, agent: AgentRecord, layers: Layers, workspace: object) -> None:
    return


def forecaster(
    verbs: Verbs, rollouts: Rollouts | None, value_moves: Callable[..., None]
) -> Callable[..., None]:
    """Build the kernel that fills in `thinking.forecast`."""
    if rollouts is None:
        return _no_forecast
    is_over, result = verbs.is_over, verbs.result
    roll_out, count = rollouts.build(value_moves), rollouts.count

    @kernel
    def forecast(pack: PackRecord, agent: AgentRecord, layers: Layers, workspace: ForecastWorkspace) -> None:
        found, played, finished = workspace.thinking.forecast, 0, 0
        clear_record(found.wins)
        clear_record(found.values)
        needs_luck = True
        while needs_luck and played < count:
            copy_start(workspace.state, found.state, found.length)
            needs_luck = roll_out(pack, agent, layers, workspace, branch(_STREAM, 0, played))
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
