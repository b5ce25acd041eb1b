"""Finds a secret that the kit would give away.

A player imagines its rivals' hands by dealing the unseen cards again. So it learns which cards are unseen,
and a card that enters the game straight into a `Hand`, by a choice or by a die, is no secret from it.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from balance_sim.core.chance import branch, game_stream
from balance_sim.core.errors import InputError
from balance_sim.core.kernel import RuleError
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.public.cards import Deck, Hand
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_POSITIONS = 8, 300
# This many other moves, and other dice, are tried in a position where a hand gains a new card.
_OTHER_TRIES = 4
_MIN_REVEALS = 4  # Fewer reveals could be cards that a rival happened to steal.
_NOT_YET = "cannot be studied yet: the other players could tell the card, and every figure would be wrong"


class _Outcome(NamedTuple):
    """The outcome of a move, or of the set-up."""

    public: list[Any]  # This is all that every seat can see afterwards.
    new_cards: Counter[tuple[str, int]]  # These cards are unseen now and were not before, by table and row.
    hand: Leaf | None  # This hand gained such a card.


def require_no_leaked_secret(game: Definition, setup: Setup) -> None:
    """Refuse a game that hides a card which the other players could tell. A few random games are tried."""
    if setup.players == 1 or not any(leaf.shape.kind is Hand for leaf in game.leaves):
        return
    real, trial, positions = PlainStepper(game, setup), PlainStepper(game, setup), 0
    reveals = _Reveals(real)
    for number in range(1, _MAX_GAMES + 1):
        for moves in real.random_game(number):
            positions += 1
            reveals.note_position()
            with suppress(RuleError):  # The study names a mistake in the rules when it meets one.
                _try_moves(real, trial, moves[positions % len(moves) :] + moves[: positions % len(moves)])
        reveals.note_position()
        if positions >= _ENOUGH_POSITIONS:
            break
    with suppress(RuleError):
        _try_set_up(trial)
    for hand in reveals.sealed():
        raise game.script.mistake(
            hand.line,
            f"'{_field(hand)}' holds a seat's choice until a later seat has chosen, but the card comes from "
            f"where all can see it. A sealed choice {_NOT_YET}. "
            "If the card is no secret at the table, hold it in a Pile",
        )


class _Reveals:
    """Watches for a hand that takes a known card at its owner's move, and is emptied at a rival's.

    A hand that always does so holds a sealed choice. If the card left a public pile, that pile shows which it
    is.
    """

    def __init__(self, stepper: PlainStepper) -> None:
        self._stepper = stepper
        self._before: dict[int, list[int]] = {}
        self._mover = NONE
        self._filled: set[int] = set()
        self._shown: dict[str, list[Leaf]] = defaultdict(list)
        self._kept: set[str] = set()

    def note_position(self) -> None:
        position, leaves = self._stepper.position, self._stepper.game.leaves
        now = _hidden_cards(self._stepper)
        if position.kit.moves_made == 0:
            self._filled.clear()
        elif (hand := _outcome(self._stepper, self._before).hand) and hand.seat == self._mover:
            self._filled.add(leaves.index(hand))
        for place in [place for place in self._filled if leaves[place].seat != self._mover]:
            if not now[place]:
                self._shown[leaves[place].name].append(leaves[place])
                self._filled.remove(place)
            elif position.seat == leaves[place].seat:
                self._kept.add(leaves[place].name)
        self._filled -= {place for place in self._filled if not now[place]}
        self._before, self._mover = now, position.seat

    def sealed(self) -> list[Leaf]:
        always = (hands for name, hands in self._shown.items() if name not in self._kept)
        return [hands[0] for hands in always if len(hands) >= _MIN_REVEALS]


def _try_moves(real: PlainStepper, trial: PlainStepper, moves: list[int]) -> None:
    before = _hidden_cards(real)

    def outcome_of(move: int, dice: int = 0) -> _Outcome:
        trial.copy_from(real)
        if dice:
            trial.position.kit.dice = int(branch(np.uint64(real.position.kit.dice), dice, 0))
        trial.apply(move)
        return _outcome(trial, before)

    first = outcome_of(moves[0])
    if first.hand:
        others = islice(dict.fromkeys(moves[1:]), _OTHER_TRIES)
        _refuse_if_alike(real.game, [first, *map(outcome_of, others)], "chosen")
        _refuse_if_alike(
            real.game, [first, *map(partial(outcome_of, moves[0]), range(1, _OTHER_TRIES))], "rolled"
        )


def _try_set_up(trial: PlainStepper) -> None:
    outcomes = []
    for number in range(_MAX_GAMES):
        trial.start(game_stream(np.uint64(0), number))
        outcomes.append(_outcome(trial, {}))
    # The shuffle also differs from game to game, so only cards that no deck can have dealt reveal the dice.
    dealt = {leaf.shape.table for leaf in trial.game.leaves if leaf.shape.kind is Deck}
    rolled = [
        outcome._replace(
            new_cards=Counter(card for card in outcome.new_cards.elements() if card[0] not in dealt)
        )
        for outcome in outcomes
    ]
    _refuse_if_alike(trial.game, rolled, "rolled")


def _hidden_cards(stepper: PlainStepper) -> dict[int, list[int]]:
    """The cards of each hand and deck, by its place among the leaves."""
    return {
        place: leaf.value_in(stepper.position)
        for place, leaf in enumerate(stepper.game.leaves)
        if leaf.shape.kind in (Hand, Deck)
    }


def _outcome(stepper: PlainStepper, before: dict[int, list[int]]) -> _Outcome:
    leaves, after = stepper.game.leaves, _hidden_cards(stepper)

    def counted(piles: dict[int, list[int]]) -> Counter[tuple[str, int]]:
        return Counter((leaves[place].shape.table, card) for place, cards in piles.items() for card in cards)

    new = counted(after) - counted(before)
    hands = (
        leaves[place]
        for place, cards in after.items()
        if leaves[place].shape.kind is Hand
        and new & (counted({place: cards}) - counted({place: before.get(place, [])}))
    )
    hand = next(hands, None) if new else None
    if hand is None:
        return _Outcome([], new, None)
    position = stepper.position
    seen = [leaf.seen_in(position, NONE) for leaf in leaves]
    return _Outcome([position.seat, position.round_number, *seen], new, hand)


def _refuse_if_alike(game: Definition, outcomes: list[_Outcome], how: str) -> None:
    """Refuse the game if two outcomes look the same to all seats, but leave different cards unseen."""
    for outcome in outcomes:
        if outcome.hand and any(
            outcome.public == other.public and outcome.new_cards != other.new_cards for other in outcomes
        ):
            raise _refusal(game, outcome.hand, how)


def _refusal(game: Definition, hand: Leaf, how: str) -> InputError:
    kind = "A sealed choice" if how == "chosen" else "A secret roll"
    return game.script.mistake(
        hand.line,
        f"a card that is {how} goes into '{_field(hand)}' from nowhere, and nothing public says which it is. "
        f"{kind} {_NOT_YET}. If the card is no secret at the table, note it in a field of Game too, such as "
        "'last_taken'",
    )


def _field(leaf: Leaf) -> str:
    return leaf.name.rpartition(".")[2]
