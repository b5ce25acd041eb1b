"""Finds a secret that the kit would give away, or that the players would imagine wrongly.

Every seat is taken to see a card that enters a hand from the table or from nowhere, so a hand cannot hide
such a choice or roll. And a secret number is imagined as any in its range, unless `is_possible` narrows it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from balance_sim.core.chance import branch, game_stream
from balance_sim.core.errors import InputError
from balance_sim.core.kernel import RuleError
from balance_sim.kit.memory.packing import hidden_leaves
from balance_sim.kit.memory.routes import BLIND, UNPAIRED
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.public import journal
from balance_sim.kit.public.cards import Deck, Hand
from balance_sim.kit.public.fields import NONE, Seat
from balance_sim.kit.reading.calls import IS_POSSIBLE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import PILES
from balance_sim.kit.wording import value_text
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_POSITIONS = 8, 300
# This many other moves, and other dice, are tried in a position where a hand gains a new card.
_OTHER_TRIES = 4
_MIN_REVEALS = 4  # Fewer reveals could be cards that a rival happened to steal.
_ROLLS, _MAX_ROLLS = 40, 400  # A roll that sets secret numbers is repeated this often, by its range.
_MAX_TRIES = 1500  # This many moves are tried in all, to see which values secret numbers can take.
_MAX_VALUES = 1024
_ROLLS_PER_VALUE = 20  # With fewer rolls than this for each value, one could be missed by chance.
_COPIES = (journal.COPY, journal.COPY_KEPT)
_PUTS = (journal.PUT, journal.PUT_OVER, journal.RECEIVE, *_COPIES)
_IS_POSSIBLE = "'def is_possible(game, pack): return {}'"
_LIMITED = "as this does for a bid: " + _IS_POSSIBLE.format(
    "all(player.bid <= player.coins for player in game.players)"
)
_COUNTED = "as in " + _IS_POSSIBLE.format("sum(player.FIELD == VALUE for player in game.players) == COUNT")
_SEAL = "For a sealed choice, write 'picks = game.ask_all(...)', or use a field 'Secret[int, 0, 9]'"


class _Outcome(NamedTuple):
    """The outcome of a move, or of the set-up. A hand or a secret is known by its number in the journal."""

    public: list[Any]  # This is all that every seat can see afterwards.
    new_cards: Counter[tuple[int, int]]  # These cards came from nowhere into a hand or a secret, unshown.
    filled: set[int]  # These hands gained such a card, or one from a face-up pile.
    numbers: dict[int, int]  # These secret numbers were assigned, and not then shown to all.


def require_no_leaked_secret(game: Definition, setup: Setup) -> None:
    """Refuse a game whose secrets cannot be played truly. A few random games are tried."""
    game = game.fitting(setup.pack)
    can_leak = setup.players > 1 and any(leaf.shape.kind is Hand for leaf in game.leaves)
    if can_leak or any(leaf.shape.is_secret for leaf in game.leaves):
        _Search(game, setup).run()


class _Search:
    def __init__(self, game: Definition, setup: Setup) -> None:
        self._game, self._players = game, setup.players
        self._real, self._trial = PlainStepper(game, setup), PlainStepper(game, setup)
        for stepper in (self._real, self._trial):  # The journal is enough, and following it is slow.
            stepper.pack.remembers, stepper.pack.followers = True, 0
        self._hidden = hidden_leaves(game, setup.players)
        self._tries = 0 if IS_POSSIBLE in game.functions.optional else _MAX_TRIES

    def run(self) -> None:
        real, reveals, positions = self._real, _Reveals(self._real), 0
        with suppress(RuleError):  # The study names a mistake in the rules when it meets one.
            self._try_luck(self._after_set_up, _MAX_GAMES)
        for number in range(1, _MAX_GAMES + 1):
            for moves in real.random_game(number):
                positions += 1
                reveals.note_position(self._outcome(real).filled)
                with suppress(RuleError):
                    self._try_moves(moves[positions % len(moves) :] + moves[: positions % len(moves)])
            reveals.note_position(self._outcome(real).filled)
            if positions >= _ENOUGH_POSITIONS:
                break
        for hand in reveals.sealed():
            raise self._game.script.mistake(
                hand.line,
                f"'{hand.field}' holds a seat's choice until a later seat has chosen, but the card comes "
                f"from where all can see it, so they would know it. {_SEAL}. "
                "If the card is no secret at the table, hold it in a Pile",
            )

    def _after_set_up(self, number: int) -> _Outcome:
        self._trial.start(game_stream(np.uint64(0), number))
        return self._outcome(self._trial)

    def _after(self, move: int, dice: int = 0) -> _Outcome:
        self._trial.copy_from(self._real)
        if dice:
            self._trial.position.kit.dice = int(branch(np.uint64(self._real.position.kit.dice), dice, 0))
        self._trial.apply(move)
        return self._outcome(self._trial)

    def _outcome(self, stepper: PlainStepper) -> _Outcome:
        position, noted, everyone = (
            stepper.position,
            stepper.state.game.memory.journal,
            (1 << self._players) - 1,
        )
        new, filled, numbers = Counter[tuple[int, int]](), set[int](), dict[int, int]()
        for event in (event for event in noted.events[: noted.count] if event.pile != journal.FACE_UP):
            pile, take = event.pile, noted.events[event.pair] if event.pair != UNPAIRED else None
            leaf = self._hidden[pile]
            if event.kind == journal.WRITE:
                numbers[pile] = int(leaf.value_in(position))
            elif event.kind == journal.SEEN and event.other == everyone:
                new = Counter({entry: count for entry, count in new.items() if entry[0] != pile})
                filled.discard(pile)
                numbers.pop(pile, None)
            elif event.kind in _COPIES and not take and event.other != journal.FACE_UP and self._players > 1:
                raise _copy_refusal(self._game, self._hidden[event.other], leaf)
            elif event.kind in _PUTS and leaf.shape.kind is not Deck:
                new[pile, event.card] += not take and event.kind not in _COPIES
                is_open = not take or (take.pile == journal.FACE_UP and take.route != BLIND)
                filled |= {pile} if is_open and leaf.shape.kind is Hand else set()
        public = [_public(leaf, position) for leaf in self._game.leaves] if +new else []
        numbers = {} if position.kit.is_over else numbers
        return _Outcome([position.seat, position.round_number, *public], +new, filled, numbers)

    def _try_moves(self, moves: list[int]) -> None:
        first, others = self._after(moves[0]), list(dict.fromkeys(moves))[1:]
        if first.new_cards:
            self._refuse_if_alike([first, *map(self._after, others[:_OTHER_TRIES])], "chosen")
        if first.numbers and self._tries > len(others) > 0:
            self._tries -= len(others)
            self._require_free_choice([first, *map(self._after, others)])
        if first.new_cards or first.numbers:
            self._try_luck(partial(self._after, moves[0]), _OTHER_TRIES)

    def _try_luck(self, outcome_of: Callable[[int], _Outcome], tries: int) -> None:
        outcomes = list(map(outcome_of, range(tries)))
        self._refuse_if_alike(outcomes, "rolled")
        if self._tries > _ROLLS and any(outcome.numbers != outcomes[0].numbers for outcome in outcomes):
            values = max(len(self._values(pile)) for outcome in outcomes for pile in outcome.numbers)
            rolls = max(_ROLLS, min(_MAX_ROLLS, _ROLLS_PER_VALUE * values))
            self._tries -= rolls
            self._require_free_rolls([*outcomes, *map(outcome_of, range(tries, rolls))])

    def _refuse_if_alike(self, outcomes: list[_Outcome], how: str) -> None:
        """Refuse the game if two outcomes look the same to all seats, but hide different new cards."""
        for one, other in permutations((outcome for outcome in outcomes if outcome.new_cards), 2):
            for pile, _ in one.new_cards - other.new_cards if one.public == other.public else ():
                if self._players > 1 or self._hidden[pile].seat == NONE:
                    raise _new_card_refusal(self._game, self._hidden[pile], how)

    def _values(self, pile: int) -> set[int]:
        """The values that the players imagine for a secret, or the lowest of them if there are very many."""
        shape = self._hidden[pile].shape
        if shape.kind is IntEnum:
            return set(map(int, shape.cls))
        low, high = {bool: (0, 1), Seat: (0, self._players - 1)}.get(shape.kind, shape.span)
        return set(range(low, high + 1)[:_MAX_VALUES])

    def _require_free_choice(self, outcomes: list[_Outcome]) -> None:
        """Look for a secret that is chosen from only a part of its range."""
        for pile in outcomes[0].numbers if self._players > 1 else ():
            chosen = {outcome.numbers[pile] for outcome in outcomes if pile in outcome.numbers} - {NONE}
            if len(chosen) > 1 and (barred := self._values(pile) - chosen):
                finding = f"could not be chosen as {self._text(pile, barred)} by seat {self._real.seat + 1}"
                raise self._impossible(pile, f"{finding} in a trial game", _LIMITED)

    def _require_free_rolls(self, outcomes: list[_Outcome]) -> None:
        """Look for rolls that depend on each other, or that leave out a part of the range."""
        groups = defaultdict[str, list[int]](list)
        for pile in sorted({pile for outcome in outcomes for pile in outcome.numbers}):
            groups[self._hidden[pile].field].append(pile)
        for group in groups.values():
            rolled = [[outcome.numbers.get(pile, NONE) for pile in group] for outcome in outcomes]
            if all(values == rolled[0] for values in rolled):
                continue
            tallies, pile = [Counter(values) for values in rolled], group[0]
            for value, count in tallies[0].items():
                is_fixed = any(
                    all(values[place] == value for values in rolled) for place in range(len(group))
                )
                if value != NONE and not is_fixed and all(tally[value] == count for tally in tallies):
                    example = _COUNTED.replace("VALUE", str(value)).replace("COUNT", str(count))
                    raise self._impossible(
                        pile, f"is always {self._text(pile, {value})} for just {count}", example
                    )
            barred = self._values(pile).difference(*tallies)
            samples = sum(value != NONE for values in rolled for value in values)
            if barred and samples >= _ROLLS_PER_VALUE * len(self._values(pile)):
                raise self._impossible(pile, f"was never rolled as {self._text(pile, barred)}", _LIMITED)

    def _text(self, pile: int, values: set[int]) -> str:
        return value_text(self._hidden[pile].shape, min(values), self._real.setup.pack)

    def _impossible(self, pile: int, finding: str, example: str) -> InputError:
        leaf = self._hidden[pile]
        return self._game.script.mistake(
            leaf.line,
            f"'{leaf.field}' {finding}, but a player who cannot see it would guess at any value of its type. "
            f"Say what the rules guarantee, {example.replace('FIELD', leaf.field)}. "
            "If they guarantee nothing, let it return True",
        )


class _Reveals:
    """Watches for a hand that takes a known card at its owner's move, and is emptied at a rival's.

    A hand that always does so holds a sealed choice. If the card left a public pile, that pile shows which it
    is.
    """

    def __init__(self, stepper: PlainStepper) -> None:
        self._stepper, self._hidden = stepper, hidden_leaves(stepper.game, stepper.setup.players)
        self._mover = NONE
        self._filled: set[int] = set()
        self._shown: dict[str, list[Leaf]] = defaultdict(list)
        self._kept: set[str] = set()

    def note_position(self, filled: set[int]) -> None:
        position, hands = self._stepper.position, self._hidden
        if position.kit.moves_made == 0:
            self._filled.clear()
        else:
            self._filled |= {pile for pile in filled if hands[pile].seat == self._mover}
        emptied = {pile for pile in self._filled if not hands[pile].value_in(position)}
        for pile in (pile for pile in sorted(self._filled) if hands[pile].seat != self._mover):
            if pile in emptied:
                self._shown[hands[pile].name].append(hands[pile])
            elif position.seat == hands[pile].seat:
                self._kept.add(hands[pile].name)
        self._filled -= emptied
        self._mover = position.seat

    def sealed(self) -> list[Leaf]:
        always = (hands for name, hands in self._shown.items() if name not in self._kept)
        return [hands[0] for hands in always if len(hands) >= _MIN_REVEALS]


def _public(leaf: Leaf, position: Any) -> Any:
    value = leaf.value_in(position)
    return value if not leaf.is_hidden else len(value) if leaf.shape.kind in PILES else value == NONE


def _new_card_refusal(game: Definition, leaf: Leaf, how: str) -> InputError:
    name = leaf.field
    instead = (
        _SEAL if how == "chosen" else "For a secret roll, draw it from a Deck, or use 'Secret[int, 1, 6]'"
    )
    return game.script.mistake(
        leaf.line,
        f"a card that is {how} goes into '{name}' from nowhere, so every seat would know which it is. "
        f"{instead}. If the card is no secret at the table, add 'game.show(player.{name}"
        f"{'' if leaf.shape.is_secret else ', card=card'})' after that line",
    )


def _copy_refusal(game: Definition, source: Leaf, target: Leaf) -> InputError:
    return game.script.mistake(
        target.line,
        f"'{target.field}' is given a copy of the hidden cards in '{source.field}', which stay there "
        f"too, so every seat would know them. Move them with '{source.field}.move_to(...)', "
        f"or let a seat look with 'game.show(player.{source.field}, seat)'",
    )
