"""What a network saw and did in some games of training, with all that the backward pass needs of it."""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.records import Array, Medium, Single, Small, copy_record, pointer_to
from balance_strategies.network.layers import (
    HIDDEN,
    MAX_INPUTS,
    MAX_MOVE_INPUTS,
    OUTPUTS,
    POLICY_UNITS,
    SUMS,
    Activations,
    MoveSums,
)

MAX_DECISIONS = 1 << 15
MAX_OPTIONS = 1 << 20
MAX_DESCRIPTIONS = 1 << 17
MAX_TERMS = 1 << 23
NO_DESCRIPTION = -1


class Decision:
    """One pass through the network.

    A network that values moves has one for the position after the move that it made, with no options. Before
    that comes one for the position in which it chose, if it valued several moves there.
    """

    sums: Annotated[Array[Small], SUMS]
    position: Annotated[Array[Small], POLICY_UNITS]
    hidden: Annotated[Array[Small], HIDDEN]
    outputs: Annotated[Array[Single], OUTPUTS]
    game: int  # The games are counted from 0 within the record.
    seat: int
    stage: int
    score: float
    regret: float  # The best of the moves that were valued was worth this much more than the one made.
    # These terms say how the inputs differ from those of the seat's decision before.
    first_term: int
    end_term: int
    first_option: int
    end_option: int
    chosen: int  # This is an index into all the options.


class Option:
    """A legal move. Its sums are those of two descriptions: what it is, and what trying it showed."""

    move: Medium
    trial: Medium
    chance: Single
    logit: Single
    value: Single  # Only a network that values moves fills this, and it leaves `chance` empty.


class Description:
    sums: MoveSums
    key: int
    first_term: int  # These terms are the move's inputs.
    end_term: int


class Experience:
    decisions: Annotated[Array[Decision], MAX_DECISIONS]
    options: Annotated[Array[Option], MAX_OPTIONS]
    descriptions: Annotated[Array[Description], MAX_DESCRIPTIONS]
    # A term is an input and an amount.
    places: Annotated[Array[Small], MAX_TERMS]
    amounts: Annotated[Array[Small], MAX_TERMS]
    decision_count: int
    option_count: int
    description_count: int
    term_count: int
    games_before: int  # Earlier calls of the loop have played this many games.
    is_full: bool  # The last game in the record was not logged to its end.


experience_at = pointer_to(Experience)


def clear_experience(experience: Experience) -> None:
    experience.decision_count = experience.option_count = experience.description_count = 0
    experience.term_count, experience.games_before, experience.is_full = 0, 0, False


@kernel
def has_room(experience: Experience) -> bool:
    """Whether another decision is sure to fit. Once one does not, none will."""
    experience.is_full |= (
        experience.decision_count + 2 > MAX_DECISIONS
        or experience.option_count + MAX_MOVES > MAX_OPTIONS
        or experience.description_count + 2 * MAX_MOVES > MAX_DESCRIPTIONS
        or experience.term_count + MAX_INPUTS + MAX_MOVE_INPUTS * 64 > MAX_TERMS
    )
    return not experience.is_full


@kernel
def note_terms(experience: Experience, work: Activations, count: int) -> None:
    first = experience.term_count
    for term in range(count):
        experience.places[first + term] = work.places[term]
        experience.amounts[first + term] = work.amounts[term]
    experience.term_count = first + count


@kernel
def note_description(experience: Experience, key: int, sums: MoveSums, work: Activations, terms: int) -> int:
    description = experience.descriptions[experience.description_count]
    copy_record(description.sums, sums)
    description.key, description.first_term = key, experience.term_count
    note_terms(experience, work, terms)
    description.end_term = experience.term_count
    experience.description_count += 1
    return experience.description_count - 1
