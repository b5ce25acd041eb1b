"""Words a move as one seat saw it, without the details that went into a secret or face down."""

from contextlib import suppress
from typing import Any

from balance_sim.core.kernel import RuleError
from balance_sim.core.stepping import Stepper
from balance_sim.kit.copying import stack_at
from balance_sim.kit.memory.packing import value_type, value_types
from balance_sim.kit.memory.viewing import SeatView
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.shapes import PILES
from balance_sim.kit.wording import move_text
from balance_sim.ruleset import Setup

UNSEEN_MOVE = "a secret choice"
_MAX_TRIED = 32  # This many other moves are tried, to find those that would have looked the same.
_LAST_BIT = 62


def seen_move(game: Definition, setup: Setup, before: Stepper, after: Stepper, seat: int) -> str:
    game, move = game.fitting(setup.pack), after.history[-1]
    hidden = set() if seat == before.seat else _hidden_details(game, before, after, seat)
    if not hidden:
        return move_text(game.moves, move, setup.pack)
    if next(iter(game.moves.details)) in hidden:
        return UNSEEN_MOVE
    return f"{move_text(game.moves, move, setup.pack, hidden)}, in secret"


def _hidden_details(game: Definition, before: Stepper, after: Stepper, seat: int) -> set[str]:
    form, pack, move = game.moves, after.pack, after.history[-1]
    stacks = [stack_at(stepper.state, pack.stack) for stepper in (before, after)] if pack.stack else []
    if any(stack.answered for stack in stacks if stack.used):
        return set(form.details)
    memory = after.state.game.memory
    missed = int(memory.seats[seat].missed) if memory.is_kept else 0
    types = [kind for place, kind in enumerate(value_types(game)) if missed >> min(place, _LAST_BIT) & 1]
    if stacks and stacks[1].used:
        types += _still_hidden(game, before, after, seat)
    values = dict(zip(form.details, form.values_of(move), strict=True))
    hidden = {
        name
        for name, detail in form.details.items()
        if value_type(detail.shape) in types and values[name] != detail.default
    }
    for other in _lookalikes(game, before, after, seat) if missed else ():
        hidden |= {
            name for name, value in zip(values, form.values_of(other), strict=True) if value != values[name]
        }
    return hidden


def _still_hidden(game: Definition, before: Stepper, after: Stepper, seat: int) -> list[object]:
    """Return the tables from which an answer may have named a card that is still hidden."""
    views = [SeatView(game, stepper, seat) for stepper in (before, after)]

    def seen(view: SeatView, table: str) -> list[Any]:
        leaves = (leaf for leaf in game.leaves if leaf.shape.table == table)
        return [view.value(leaf) for leaf in leaves if leaf.offset not in view.slots]

    hands = (leaf for leaf in views[1].leaves if leaf.seat == before.seat and leaf.shape.kind in PILES)
    tables = {leaf.shape.table for leaf in hands if leaf.offset in views[1].slots}
    return [table for table in tables if seen(views[0], table) == seen(views[1], table)]


def _lookalikes(game: Definition, before: Stepper, after: Stepper, seat: int) -> list[int]:
    """Return the other moves that would have left the seat with the same view, but the game different."""
    view, truth = SeatView(game, after, seat).whole(), _fields(game, after)
    trial, found = before.copy(), []
    action = game.moves.values_of(after.history[-1])[0]
    moves = sorted(set(trial.legal_moves()), key=lambda move: game.moves.values_of(move)[0] != action)
    for move in moves[:_MAX_TRIED]:
        trial.copy_from(before)
        with suppress(RuleError):  # The rules may fail in a move that nobody made.
            trial.apply(move)
            if _fields(game, trial) != truth and SeatView(game, trial, seat).whole() == view:
                found.append(move)
    return found


def _fields(game: Definition, stepper: Stepper) -> list[Any]:
    position = game.position_struct.from_buffer(stepper.state)
    return [leaf.value_in(position) for leaf in game.leaves if leaf.shape.is_secret]
