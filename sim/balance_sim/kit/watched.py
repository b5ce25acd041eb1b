"""Plays a user's game uncompiled, while noting its dice and what its rules say."""

import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from balance_sim.core.chance import Stream
from balance_sim.core.errors import InputError
from balance_sim.core.records import address_of
from balance_sim.core.stepping import Stepper
from balance_sim.kit import verbs
from balance_sim.kit.packing import pack_record
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.position import Position
from balance_sim.kit.reading.cells.steps import Steps
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.views import View
from balance_sim.kit.records import RECORDS
from balance_sim.kit.running.dispatch import ONLY_BEGIN, ONLY_SET_UP
from balance_sim.kit.running.plain import PlainRules
from balance_sim.kit.speech import Said, UnsaidError, sentence
from balance_sim.kit.verbs import lay_out, set_up
from balance_sim.ruleset import Setup


class WatchedStepper(Stepper):
    """`rolls` and `said` are those of the set-up or of the last move."""

    def __init__(self, game: Definition, setup: Setup, *more: Any) -> None:
        self.game, self.setup = game.fitting(setup.pack), setup
        self.rolls, self.said = list[int](), list[Said]()
        self.dice_to_come = list[int]()  # The dice show these numbers before they show their own.
        self.unsaid = list[InputError]()  # These are the sayings that failed. The game goes on without them.
        self._is_playing = False
        hooks = {"__slots__": (), "roll": _method(self._roll), "hear__": _method(self._hear)}
        hooks["note_clause__"] = _method(self._note_clause)
        self.clauses = Steps(self.game.vocabulary, setup.pack).clauses
        self.clauses_run = set[int]()  # These keys of `clauses` have run, in any game so far.
        struct: Any = type("Game", (self.game.position_struct,), hooks)
        # The pack holds only the address of the rules, so this attribute keeps them alive.
        self.rules = PlainRules(self.game, struct)
        super().__init__(RECORDS, verbs.VERBS, pack_record(self.game, setup, self.rules.address), *more)
        self.position: Any = struct.from_buffer(self.state)
        self.own_pack: Any = self.game.pack_struct.from_address(address_of(self.pack))

    def _roll(self, position: Any, sides: int = 6) -> int:
        roll = Position.roll(position, sides)
        if self.dice_to_come and not 1 <= (roll := self.dice_to_come.pop(0)) <= sides:
            raise ValueError(f"a die of {sides} sides cannot show {roll}")
        self.rolls.append(roll)
        return roll

    def _hear(self, position: Any, key: tuple[int, int], values: Callable[[], Sequence[Any]]) -> None:
        if not self._is_playing:
            return
        self._is_playing = False  # The braces may call a function that has sayings of its own.
        try:
            self.said.append(sentence(self.game, self.setup.pack, position, key, values))
        except UnsaidError as error:
            self.unsaid.append(self.game.script.mistake(error.line, f"this could not be said: {error}"))
            self.said.append(Said(f"(Line {error.line} could not be said: {error}.)"))
        self._is_playing = True

    def _note_clause(self, _: Any, seat: int, place: int, is_run: bool) -> None:
        self.clauses_run.add(place)
        if is_run and self._is_playing and self.clauses[place].clause.acts:
            placed = self.clauses[place]
            card = self.setup.pack.tables[placed.table].index(placed.row)
            whose = f", for seat {seat + 1}" if seat != NONE else ""
            self.said.append(
                Said(
                    f"{placed.row.label}{whose}: {placed.clause.text()}",
                    [(placed.table, card)],
                    is_effect=True,
                )
            )

    def _watching(self, step: Callable[[Any], None], argument: Any) -> None:
        self.rolls, self.said, self._is_playing = [], [], True
        try:
            step(argument)
        finally:
            self._is_playing = False

    def _start(self, stream: Stream) -> None:
        self._watching(super()._start, stream)

    def _apply(self, move: int) -> None:
        self._watching(super()._apply, move)

    def set_up(self, stream: Stream) -> None:
        """Run the game's `set_up` and no more, so that the position can be arranged before `begin`."""
        self.history = []
        lay_out(self.state, self.pack, self.chance, stream)
        self._watching(partial(set_up, self.state.game, self.pack), ONLY_SET_UP)

    def begin(self) -> None:
        """Play on from `set_up` to the first move, unless the position has been arranged to be over."""
        self._watching(self._begin, self.state.game)

    def _begin(self, position: Any) -> None:
        script = self.game.script
        if script.questions.is_scripted:
            set_up(position, self.pack, ONLY_BEGIN)
        elif not (script.questions.asks and self.position.asked__.used):
            position.kit.is_over = bool(script.names["is_over"](self.position, self.own_pack))

    def leaf_of(self, field: Any) -> Leaf | None:
        """Return the leaf of a pile of this position."""
        offset = ctypes.addressof(field) - address_of(self.state) if isinstance(field, View) else None  # type: ignore[arg-type]
        leaves = (leaf for leaf in self.game.leaves if leaf.offset == offset)
        return next((leaf for leaf in leaves if isinstance(field, leaf.struct)), None)


def _method(hook: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a bound method, so that a position passes itself to it."""
    return lambda position, *arguments, **keywords: hook(position, *arguments, **keywords)
