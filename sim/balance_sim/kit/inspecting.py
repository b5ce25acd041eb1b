"""Looks, in a few random games, for the mistakes that only a game in one file can have."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from balance_sim.core.chance import branch
from balance_sim.core.kernel import RuleError
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.memory.truth import is_imagined
from balance_sim.kit.memory.viewing import SeatView
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.calls import IS_POSSIBLE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD, PILES
from balance_sim.kit.redealing import deal_again
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.plain import plain_rules
from balance_sim.kit.watched import WatchedStepper
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_POSITIONS = 40, 80
_MAX_POSITIONS = 200  # Secrecy is checked in at most this many.
_IF_MEANT = "If the rules reveal that, all is well."


def notes_on(game: Definition, setup: Setup) -> list[str]:
    """Raise for what is surely wrong, and return a note on each thing that may be."""
    real, other = PlainStepper(game, setup), PlainStepper(game, setup)
    hides = real.pack.remembers = other.pack.remembers = any(leaf.is_hidden for leaf in game.leaves)
    positions, notes = 0, list[str]()
    for number in range(1, _MAX_GAMES + 1):
        for moves in real.random_game(number) if positions < _ENOUGH_POSITIONS else ():
            positions += 1
            _require_only_reading(real, moves, other)
            if hides and positions <= _MAX_POSITIONS:
                for seat in {real.seat, positions % setup.players}:
                    _require_true_view(real, other, seat, positions)
                _require_same_moves(real, moves, other, positions)
                notes += _leaking_fields(real, moves[positions % len(moves)], other, positions)
    return notes


def _require_only_reading(real: PlainStepper, moves: list[int], other: PlainStepper) -> None:
    game, script = real.game, real.game.script
    is_asking = script.questions.asks and real.position.asked__.used
    calls: dict[str, tuple[Any, ...]] = {} if is_asking else {"list_moves": (), "is_over": ()}
    calls |= {"score": (real.position.seat,)} if "score" in script.names else {}
    parts = (figure for figure in game.functions.figures if figure.is_part)
    calls |= {
        part.function: (real.position.seat, *[part.member] * (part.member is not None)) for part in parts
    }
    calls |= dict.fromkeys(game.functions.takers.values(), (plain_rules(game).move(moves[-1]),))
    for name, arguments in calls.items():
        other.copy_from(real)
        before = bytes(other.position)
        try:
            answer = script.names[name](other.position, other.own_pack, *arguments)
            list(answer if name == "list_moves" else ())
        except Exception as error:  # The game's own code may raise anything.
            when = f"at move {real.position.kit.moves_made + 1} of a random game"
            problem = f"{name} must work in any position, and {when} it raised {script.error_text(error)}"
            raise script.mistake(script.line_of_error(error), problem) from None
        if bytes(other.position) != before:
            problem = f"{name} changes the position, or rolls a die. Only set_up and make_move may"
            raise script.mistake(script.line_of(name), problem)


def _determinize(real: PlainStepper, other: PlainStepper, seat: int, number: int) -> None:
    """Make `other` a determinization of `real` for that seat, but with the same dice to come."""
    deal_again(other, real, seat, branch(np.uint64(number), seat, 0))
    other.position.kit.dice = real.position.kit.dice


def require_possible(stepper: PlainStepper | WatchedStepper, when: str) -> None:
    """Refuse an `is_possible` that rules out the real position, which no player would then imagine."""
    game = stepper.game
    if IS_POSSIBLE in game.functions.optional and not ask_rule(
        stepper.state.game, stepper.pack, stepper.pack.possibility, 0
    ):
        problem = f"is_possible must be true of every real position, and {when} it was false"
        raise game.script.mistake(game.script.line_of(IS_POSSIBLE), problem)


def _require_true_view(real: PlainStepper, other: PlainStepper, seat: int, number: int) -> None:
    """The truth must be among what a seat imagines, and all that it imagines must look the same to it."""
    game, script = real.game, real.game.script
    when = f"at move {real.position.kit.moves_made + 1} of a random game"
    other.copy_from(real)
    view = SeatView(game, real, seat)
    try:
        require_possible(other, when)
        _determinize(real, other, seat, number)
    except RuleError as error:
        raise explained(game, error, Scene(real.setup, real.state, "a random game")) from None
    if not is_imagined(view, real.position) or SeatView(game, other, seat).whole() != view.whole():
        problem = (
            f"{when}, the kit lost track of what seat {seat + 1} knows. "
            "Move each card in one call, with deal or move_to"
        )
        raise script.mistake(script.line_of("make_move"), problem)


def _require_same_moves(real: PlainStepper, moves: list[int], other: PlainStepper, number: int) -> None:
    _determinize(real, other, real.position.seat, number)
    with suppress(RuleError):
        if other.legal_moves() == moves:
            return
    problem = (
        "the moves depend on cards that the seat cannot see, or on a secret. "
        "Name such a card by its place, not by what it is"
    )
    raise real.game.script.mistake(real.game.script.line_of("list_moves"), problem)


def _leaking_fields(real: PlainStepper, move: int, other: PlainStepper, number: int) -> Iterator[str]:
    """Note each public field whose value after a move depends on cards that stay hidden from a seat."""
    if real.pack.stack and real.position.asked__.answered:  # A determinization has no sealed answers.
        return
    for seat in {real.position.seat, (real.position.seat + 1) % real.setup.players}:
        outcomes = []
        with suppress(RuleError):
            _determinize(real, other, seat, number)
            if move in other.legal_moves():
                outcomes.append(_after(other, move, seat))
                other.copy_from(real)
                outcomes.append(_after(other, move, seat))
        changed = (
            [leaf for (leaf, one), (_, two) in zip(*outcomes, strict=True) if one != two]
            if outcomes[1:] and not other.is_over  # Once the game is over, no secret matters.
            else []
        )
        if not any(leaf.shape.kind in PILES or leaf.shape.is_secret for leaf in changed):
            script = real.game.script
            for leaf in changed:
                what = (
                    "holds a card that was hidden" if leaf.shape.kind == CARD else "depends on hidden cards"
                )
                name = leaf.field
                yield f"{script.place(leaf.line)}: {name} {what}, and every seat can see it. {_IF_MEANT}"


def _after(stepper: PlainStepper, move: int, seat: int) -> list[tuple[Leaf, Any]]:
    """Make the move, and return what the seat then sees of each leaf."""
    stepper.apply(move)
    view = SeatView(stepper.game, stepper, seat)
    return [(leaf, view.value(leaf)) for leaf in stepper.game.leaves]
