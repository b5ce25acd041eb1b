"""The compiled parts of the backward pass. The dense layers' products are left to BLAS, in `learner.py`.

The forward pass is never repeated: the experience holds its activations, in fixed point.
"""

from typing import Annotated

from balance_sim.core.gradients import add_scaled, add_through_gates, real_gates, through_rectified_dot
from balance_sim.core.kernel import kernel
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, Medium, Single, clear_record, copy_record
from balance_sim.core.vectors import add_lanes
from balance_strategies.network.experience import (
    MAX_DECISIONS,
    MAX_DESCRIPTIONS,
    MAX_OPTIONS,
    NO_DESCRIPTION,
    Decision,
    Experience,
    Option,
)
from balance_strategies.network.layers import (
    GATES,
    HIDDEN,
    MAX_INPUTS,
    MAX_MOVE_INPUTS,
    OUTPUTS,
    POLICY_UNITS,
    SUMS,
    MoveSums,
)

CHUNK = 256  # This many decisions go through the dense layers at once, so that they stay in the cache.
UNITS = POLICY_UNITS + HIDDEN
UNUSED = -1
_NEGLIGIBLE = 1e-3  # A logit whose gradient is smaller than this is left out.


class SumRow:
    cells: Annotated[Array[Single], SUMS]


class MoveRow:
    shifts: Annotated[Array[Single], POLICY_UNITS]
    factors: Annotated[Array[Single], POLICY_UNITS]


class GateRow:
    cells: Annotated[Array[Single], GATES]


class UnitRow:
    cells: Annotated[Array[Single], UNITS]


class OutputRow:
    cells: Annotated[Array[Single], OUTPUTS]


class Backward:
    """Working space. A field whose name begins with `by` holds a gradient."""

    by_first: Annotated[Array[SumRow], MAX_INPUTS]
    # A change in a seat's inputs holds for all its later decisions, so it gets the sum of their gradients.
    by_later_sums: Annotated[Array[SumRow], MAX_SEATS]
    by_moves: Annotated[Array[MoveRow], MAX_MOVE_INPUTS]
    by_description: Annotated[Array[MoveRow], MAX_DESCRIPTIONS]
    by_option: MoveRow
    sums: MoveSums
    gates: Annotated[Array[GateRow], CHUNK]
    by_gates: Annotated[Array[GateRow], CHUNK]
    by_units: Annotated[Array[UnitRow], CHUNK]
    slots: Annotated[Array[int], CHUNK]  # A chunk's decisions have these rows, in which they lie by stage.
    by_logits: Annotated[Array[Single], MAX_OPTIONS]
    errors: Annotated[Array[OutputRow], MAX_DECISIONS]  # An error is the λ-return less the output.
    advantages: Annotated[Array[Single], MAX_DECISIONS]
    rewards: Annotated[Array[OutputRow], MAX_DECISIONS]  # These are by game, in the order of the seats.
    returns: Annotated[Array[OutputRow], MAX_SEATS]
    games: Annotated[Array[int], MAX_SEATS]
    # Only the inputs that vary are learnt. Each has a row of the gradient, and the others have UNUSED.
    rows: Annotated[Array[Medium], MAX_INPUTS]
    move_rows: Annotated[Array[Medium], MAX_MOVE_INPUTS]
    changes: Annotated[Array[Medium], MAX_INPUTS]  # These count the terms of the unused inputs.
    move_changes: Annotated[Array[Medium], MAX_MOVE_INPUTS]


def through_policy(experience: Experience, work: Backward, first: int, count: int) -> None:
    """For a chunk of decisions, find the gates and the gradient of the policy's units."""
    for row in range(count):
        decision, by_units = experience.decisions[first + row], work.by_units[work.slots[row]].cells
        real_gates(work.gates[work.slots[row]].cells, decision.sums)
        clear_record(by_units)
        for index in range(decision.first_option, decision.end_option):
            if abs(work.by_logits[index]) > _NEGLIGIBLE:
                _through_option(experience, work, decision, experience.options[index], work.by_logits[index])
                add_scaled(by_units, work.by_option.shifts, 1.0)


@kernel
def _through_option(
    experience: Experience, work: Backward, decision: Decision, option: Option, pull: float
) -> None:
    sums, by_option = work.sums, work.by_option
    copy_record(sums, experience.descriptions[option.move].sums)
    add_lanes(sums.shifts, 0, decision.position)
    if option.trial != NO_DESCRIPTION:
        add_lanes(sums.shifts, 0, experience.descriptions[option.trial].sums.shifts)
        add_lanes(sums.factors, 0, experience.descriptions[option.trial].sums.factors)
    through_rectified_dot(by_option.shifts, by_option.factors, sums.shifts, sums.factors, pull)
    _add_move_row(work.by_description[option.move], by_option, 1.0)
    if option.trial != NO_DESCRIPTION:
        _add_move_row(work.by_description[option.trial], by_option, 1.0)


@kernel
def _add_move_row(target: MoveRow, source: MoveRow, factor: float) -> None:
    add_scaled(target.shifts, source.shifts, factor)
    add_scaled(target.factors, source.factors, factor)


def through_first(experience: Experience, work: Backward, first: int, count: int) -> None:
    """Take a chunk's gradient from the gates to the inputs. The chunks must come last to first."""
    for row in range(count - 1, -1, -1):
        decision = experience.decisions[first + row]
        later = work.by_later_sums[decision.seat].cells
        add_through_gates(later, work.by_gates[work.slots[row]].cells, decision.sums)
        for term in range(decision.first_term, decision.end_term):
            place = experience.places[term]
            if work.rows[place] == UNUSED:
                work.changes[place] += 1
            else:
                add_scaled(work.by_first[work.rows[place]].cells, later, float(experience.amounts[term]))


def through_moves(experience: Experience, work: Backward) -> None:
    """Take the descriptions' gradients to the moves' inputs, and clear them."""
    for index in range(experience.description_count):
        description = experience.descriptions[index]
        for term in range(description.first_term, description.end_term):
            place = experience.places[term]
            if work.move_rows[place] == UNUSED:
                work.move_changes[place] += 1
            else:
                by_move = work.by_moves[work.move_rows[place]]
                _add_move_row(by_move, work.by_description[index], float(experience.amounts[term]))
        clear_record(work.by_description[index])


KERNELS = through_policy, through_first, through_moves
