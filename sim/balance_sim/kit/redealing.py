"""Deals again what a seat cannot see, for the checks that play uncompiled.

A player may try thousands of deals before `is_possible` accepts one, which would take minutes uncompiled. A
check needs no even chances, so after a few tries it settles for a deal that is nearer to the truth.
"""

from balance_sim.core.chance import Stream, branch, number
from balance_sim.kit.memory.imagining import imagine, see
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.secrets import concealed_at
from balance_sim.kit.results import ask_rule
from balance_sim.kit.verbs import determinize_for, keep_knowledge

_FREE_TRIES, _TRIES = 4, 16


def deal_again(target: PlainStepper, real: PlainStepper, seat: int, stream: Stream) -> None:
    """Make `target` a position that the seat cannot tell from `real`. At worst it is the same one."""
    game, pack, truth = target.state.game, target.pack, real.state.game
    if (rule := pack.possibility) == NONE:
        determinize_for(target.state, pack, truth, seat, stream)
        return
    numbers = [pack.hidden[place].offset for place in range(pack.pile_count, pack.hidden_count)]
    for attempt in range(_TRIES):
        own, pack.possibility = branch(stream, attempt, 0), NONE
        try:
            imagine(game, pack, see(game, pack, truth, seat), game.desk, own)
        finally:
            pack.possibility = rule
        guessed = sorted(numbers, key=lambda offset: number(own, offset)) if attempt >= _FREE_TRIES else []
        while not (is_possible := ask_rule(game, pack, rule, 0)) and guessed:
            offset = guessed.pop()
            concealed_at(game, offset).value = concealed_at(truth, offset).value
        if is_possible:
            keep_knowledge(game, pack, truth, seat)
            return
    target.verbs.copy(target.state, real.state, pack)
