"""Looks, in a few random games, for the mistakes that only a game in one file can have."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from balance_sim.core.chance import branch
from balance_sim.core.kernel import RuleError
from balance_sim.core.records import copy_start
from balance_sim.kit import verbs
from balance_sim.kit.public.cards import Deck, Hand
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD, PILES
from balance_sim.kit.running.plain import plain_rules
from balance_sim.kit.stepping import Stepper
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_POSITIONS = 5, 80
_IF_MEANT = "If the rules reveal that, all is well."


def notes_on(game: Definition, setup: Setup) -> list[str]:
    """Raises for what is surely wrong, and returns what may be."""
    real, other = Stepper(game, setup), Stepper(game, setup)
    hides = any(leave.shape.kind in (Deck, Hand) for leave in game.leaves)
    positions, notes = 0, list[str]()
    for number in range(1, _MAX_GAMES + 1):
        for moves in real.at_random(number) if positions < _ENOUGH_POSITIONS else ():
            positions += 1
            _require_only_reading(real, moves, other)
            if hides:
                _require_same_moves(real, moves, other, positions)
                notes += _telling_fields(real, moves[positions % len(moves)], other, positions)
    return notes


def _require_only_reading(real: Stepper, moves: list[int], other: Stepper) -> None:
    game, script = real.game, real.game.script
    calls: dict[str, tuple[Any, ...]] = {"list_moves": (), "is_over": (), "score": (real.position.seat,)}
    calls |= dict.fromkeys(game.functions.takers.values(), (plain_rules(game).move(moves[-1]),))
    for name, arguments in calls.items():
        copy_start(other.state.game, real.state.game, real.pack.position_bytes)
        try:
            answer = script.names[name](other.position, other.own_pack, *arguments)
            list(answer if name == "list_moves" else ())
        except Exception as error:  # of the game's own code
            when = f"at move {real.position.kit.moves_made + 1} of a random game"
            problem = f"{name} must work in any position, and {when} it raised {script.told(error)}"
            raise script.mistake(script.line_of_error(error), problem) from None
        if bytes(other.position) != bytes(real.position):
            problem = f"{name} changes the position, or rolls a die. Only set_up and make_move may"
            raise script.mistake(script.line_of(name), problem)


def _deal_again(real: Stepper, other: Stepper, seat: int, number: int) -> None:
    """As that seat sees the game, but with the same dice to come."""
    mover, real.position.seat = real.position.seat, seat
    verbs.determinize(
        other.state, other.pack, other.chance, real.state.game, branch(np.uint64(number), seat, 0)
    )
    real.position.seat = other.position.seat = mover
    other.position.kit.dice = real.position.kit.dice


def _require_same_moves(real: Stepper, moves: list[int], other: Stepper, number: int) -> None:
    _deal_again(real, other, real.position.seat, number)
    with suppress(RuleError):
        if other.legal_moves() == moves:
            return
    problem = (
        "the moves depend on cards that the seat cannot see. Name such a card by its place, not by what it is"
    )
    raise real.game.script.mistake(real.game.script.line_of("list_moves"), problem)


def _telling_fields(real: Stepper, move: int, other: Stepper, number: int) -> Iterator[str]:
    """Those that a move sets by cards which stay hidden from a seat. All can read them."""
    for seat in {real.position.seat, (real.position.seat + 1) % real.setup.players}:
        outcomes = []
        with suppress(RuleError):
            _deal_again(real, other, seat, number)
            if move in other.legal_moves():
                outcomes.append(_after(other, move, seat))
                copy_start(other.state.game, real.state.game, real.pack.position_bytes)
                outcomes.append(_after(other, move, seat))
        changed = (
            [leaf for (leaf, one), (_, two) in zip(*outcomes, strict=True) if one != two]
            if outcomes[1:]
            else []
        )
        if not any(leaf.shape.kind in PILES for leaf in changed):
            script = real.game.script
            for leaf in changed:
                what = (
                    "holds a card that was hidden" if leaf.shape.kind == CARD else "depends on hidden cards"
                )
                name = next(each for each in reversed(leaf.path) if isinstance(each, str))
                yield f"{script.place(leaf.line)}: {name} {what}, and every seat can see it. {_IF_MEANT}"


def _after(stepper: Stepper, move: int, seat: int) -> list[tuple[Leaf, Any]]:
    """What that seat sees once the move is made."""
    stepper.make(move)
    seen = []
    for leaf in stepper.game.leaves:
        value = leaf.value_in(stepper.position)
        is_hidden = leaf.shape.kind is Deck or (leaf.shape.kind is Hand and leaf.seat != seat)
        seen.append((leaf, len(value) if is_hidden else value))
    return seen
