"""What strategies of any game share: picking the best of scored moves, and picking at random."""

from typing import Protocol

from balance_sim.core.chance import Rng, fraction, next_below
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Seated
from balance_sim.core.records import Array, GameRecord, PackRecord
from balance_strategies.core.weights import SharedWeights

_TIE = 1e-9  # Scores closer than this are equal.


class AgentRecord(Seated, Protocol):
    """The fields that shared strategies read from any game's agent state."""

    scores: Array[float]  # Each legal move has a score.

    @property
    def weights(self) -> SharedWeights: ...


@kernel
def best_move(scores: Array[float], count: int, rng: Rng) -> int:
    """The index of the highest score. Reservoir sampling breaks ties, so that no place is favoured."""
    top = scores[0]
    for index in range(1, count):
        top = max(top, scores[index])
    best = tied = 0
    for index in range(count):  # The loop has no branch, since there is seldom a tie.
        is_top = int(scores[index] >= top - _TIE)
        best, tied = best + index * is_top, tied + is_top
    return best if tied == 1 else _among_tied(scores, count, top, rng)


@kernel
def _among_tied(scores: Array[float], count: int, top: float, rng: Rng) -> int:
    best = tied = 0
    for index in range(count):
        if scores[index] >= top - _TIE:
            tied += 1
            if tied == 1 or next_below(rng, tied) == 0:
                best = index
    return best


@kernel
def best_with_slips(move_count: int, agent: AgentRecord) -> int:
    """The best of `agent.scores`, as a player who misjudges each by up to `slip` sees them."""
    rng, slip = agent.context.rng, agent.weights.slip
    for index in range(move_count if slip > 0 else 0):
        rng.draws += 2
        agent.scores[index] += slip * (fraction(rng.stream, rng.draws - 1) - fraction(rng.stream, rng.draws))
    return best_move(agent.scores, move_count, rng)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(high, max(low, value))


@kernel
def ramp(lead: float, width: float) -> float:
    """A chance that rises from 0 to 1 as `lead` goes from `-width / 2` to `width / 2`."""
    return clamp(0.5 + lead / width, 0.0, 1.0)


def choose_at_random(
    game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, workspace: object
) -> int:
    return next_below(agent.context.rng, moves.count)
