"""Copies a position, without the room that it does not use."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import copy_start, reader_of
from balance_sim.kit.reading.questions.stack import MAX_WORDS, Stack
from balance_sim.kit.records import Components, GameState

WORD_BYTES = 8
stack_at = reader_of(Stack)


@kernel
def copy_position(target: GameState, source: GameState, pack: Components) -> None:
    """Copy the game's own fields, and as much of a waiting question as is in use."""
    spare = (MAX_WORDS - stack_at(source, pack.stack).used) * WORD_BYTES if pack.stack else 0
    copy_start(target, source, pack.position_bytes - spare)
