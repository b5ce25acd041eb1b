"""Explains a failure in a user's game by naming the game, the move and the line."""

from dataclasses import dataclass
from typing import Any

from balance_sim.core.errors import GameStoppedError
from balance_sim.core.kernel import RuleError
from balance_sim.core.records import address_of
from balance_sim.kit.knowledge import MAX_UNSEEN
from balance_sim.kit.memory.imagining import MAX_TRIES, NOT_POSSIBLE
from balance_sim.kit.memory.lots import TOO_MANY
from balance_sim.kit.reading.calls import IS_POSSIBLE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.running.dispatch import Rule, rule_names
from balance_sim.kit.running.plain import Failure, PlainRules, plain_rules
from balance_sim.kit.verbs import NO_END, NO_MOVE, NO_SEAT
from balance_sim.kit.wording import move_text
from balance_sim.ruleset import Setup


@dataclass(frozen=True)
class Scene:
    setup: Setup
    state: Any  # This is the real game's state, as the failure left it.
    name: str  # Messages use this name for the game.


def explained(
    definition: Definition, error: RuleError, scene: Scene, rules: PlainRules | None = None
) -> GameStoppedError:
    """Explain a rule's failure. The error must have come from the uncompiled rules, in this thread."""
    script, real = definition.script, scene.state.game
    failure, message = (rules or plain_rules(definition)).take_failure(), str(error)
    when = f"at move {real.kit.moves_made + 1:,}"
    if failure:
        if isinstance(failure.error, KeyboardInterrupt):
            raise failure.error
        line = script.line_of_error(failure.error) or script.line_of(rule_names(definition)[failure.rule])
        when, problem = _when(definition, failure, scene, when), script.error_text(failure.error)
    elif message == NO_MOVE:
        line = script.line_of("list_moves")
        problem = "list_moves gave no move, though the game is not over. Add a move to pass, or end the game"
    elif message == NO_SEAT:
        line = script.line_of("make_move")
        problem = f"game.seat was left outside 0 to {scene.setup.players - 1}. Use game.next_seat()"
    elif message == NO_END:
        line, when = script.line_of("is_over"), f"after {real.kit.moves_made:,} moves"
        problem = (
            f"it, or a player's look-ahead, had not ended in {definition.most_moves:,} moves. "
            "Give the game a limit of rounds; or if it is really so long, raise MOST_MOVES"
        )
    elif message == NOT_POSSIBLE:
        line = script.line_of(IS_POSSIBLE)
        problem = (
            f"is_possible was false for all {MAX_TRIES:,} positions that a player imagined. "
            "It must be true of the real one. If it is, give each Secret a narrower range, "
            "or deal roles as cards, with Secret[Dealt[Role]]"
        )
    elif message == TOO_MANY:
        line = script.line_of("Game")
        problem = (
            f"more than {MAX_UNSEEN:,} cards were hidden from one seat. Keep some in a Pile, or as counts"
        )
    else:
        line, problem = (
            None,
            "the rules failed when compiled, and not with --plain-python. Run 'balance game check'",
        )
    return GameStoppedError(str(script.mistake(line, f"{scene.name} stopped {when}: {problem}")))


def _when(definition: Definition, failure: Failure, scene: Scene, when: str) -> str:
    move = ""
    if failure.rule == Rule.MAKE_MOVE:
        move = (
            f" (seat {failure.seat + 1}: {move_text(definition.moves, failure.argument, scene.setup.pack)})"
        )
    if failure.address != address_of(scene.state):
        return f"{when}, as seat {scene.state.game.seat + 1} thought ahead{move}"
    if failure.rule == Rule.SET_UP:
        return "in its set-up"
    return "at its end" if scene.state.game.kit.is_over else when + move
