"""Counts the cards in the piles as a game is played, to find those that appear or vanish.

A card that leaves the piles may be waiting in a field, or in a variable during a question. So it has vanished
only if it has not come back by the end of the game, and no field or variable holds it then.
"""

import ctypes
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.waiting import waiting_in
from balance_sim.kit.reading.shapes import CARD
from balance_sim.kit.tracing import tracing
from balance_sim.kit.watched import WatchedStepper

Card = tuple[str, int]  # A card is its table and its row.


@dataclass(frozen=True)
class Miscount:
    card: Card
    has_appeared: bool  # If this is true, there are more than its copies. If not, one has vanished.
    move: int  # Moves count from 1, and 0 is the set-up.


class Tally:
    """The number of each card in all of a position's piles."""

    def __init__(self, stepper: PlainStepper | WatchedStepper) -> None:
        self._position, players = stepper.position, stepper.setup.players
        leaves = [leaf for leaf in stepper.game.leaves if leaf.shape.table and leaf.seat < players]
        self._fields = [leaf for leaf in leaves if leaf.shape.kind == CARD]
        self._piles = [(leaf, _span(leaf)) for leaf in leaves if leaf.shape.kind != CARD]
        self._held = [list[int]() for _ in self._piles]
        self._bytes, self.counts = b"", Counter[Card]()
        tables = {leaf.shape.table: stepper.setup.pack.tables[leaf.shape.table] for leaf, _ in self._piles}
        self.copies: dict[Card, int] = {
            (name, card): row.copies for name in tables for card, row in enumerate(tables[name])
        }

    def update(self) -> dict[Card, int]:
        """Count again, and return each change since the last count."""
        was, now, changes = self._bytes, bytes(self._position), defaultdict[Card, int](int)
        for place, (leaf, span) in enumerate(self._piles if was != now else ()):
            if was[span] != now[span]:
                old, self._held[place] = self._held[place], leaf.value_in(self._position)
                for cards, step in ((old, -1), (self._held[place], 1)):
                    for card in cards:
                        changes[leaf.shape.table, card] += step
        self._bytes, changed = now, {card: change for card, change in changes.items() if change}
        self.counts.update(changed)
        return changed

    def in_fields(self) -> Counter[Card]:
        return Counter((leaf.shape.table, leaf.value_in(self._position)) for leaf in self._fields)

    def is_over_copies(self, card: Card) -> bool:
        return self.counts[card] > self.copies.get(card, 0)


def _span(leaf: Leaf) -> slice:
    return slice(leaf.offset, leaf.offset + ctypes.sizeof(leaf.struct))


class Census:
    """Follows one game. Call `count` after its set-up and after each move."""

    def __init__(self, stepper: WatchedStepper) -> None:
        self._stepper, self.tally, self._surplus = stepper, Tally(stepper), list[Miscount]()
        self._last_position = b""
        # Each copy that is in no pile has the move at which it left. At first, all are in the box.
        self._away = {card: [0] * copies for card, copies in self.tally.copies.items()}

    def count(self) -> None:
        move = len(self._stepper.history)
        if not self._stepper.is_over and self._stepper.game.script.questions.asks:
            self._last_position = bytes(self._stepper.position)
        for card, change in self.tally.update().items():
            away = self._away.setdefault(card, [])
            missing = max(0, self.tally.copies.get(card, 0) - self.tally.counts[card])
            away[:] = (away + [move] * missing)[:missing]
            if change > 0 and self.tally.is_over_copies(card):
                self._surplus.append(Miscount(card, True, move))

    def _waiting_numbers(self) -> Iterator[int]:
        """Yield the numbers that variables held at the game's last question. Any of them may be a card."""
        game = self._stepper.game
        if self._last_position:
            position = game.position_struct.from_buffer_copy(self._last_position)
            stops, names = game.script.questions.stops, game.script.names
            question = waiting_in(position, self._stepper.own_pack, stops, names)
            for value in (
                (value for frame in question.frames for value in frame.variables.values()) if question else ()
            ):
                yield from (
                    item
                    for item in (value if isinstance(value, list | tuple) else [value])
                    if type(item) is int
                )

    def miscounts(self) -> list[Miscount]:
        """Call this at the end of the game. A card that never came into play vanished at move 0."""
        kept = self.tally.in_fields()
        for table in {table for table, _ in self._away}:
            kept.update((table, number) for number in self._waiting_numbers())
        lost = (
            Miscount(card, False, move)
            for card, moves in self._away.items()
            for move in moves[: max(0, len(moves) - kept[card])]
        )
        return sorted([*self._surplus, *lost], key=lambda miscount: miscount.move)


def lines_of(
    stepper: PlainStepper, step: Callable[[], None], *, is_set_up: bool
) -> dict[tuple[Card, bool], int]:
    """Call `step`, which makes a move or sets the game up. Return the line of each miscount that it leaves.

    The keys are the `card` and the `has_appeared` of a `Miscount`.
    """
    tally, running = Tally(stepper), list[int]()
    unmatched = defaultdict[tuple[Card, bool], list[int]](list)
    early = Counter[Card]()  # These were added to one pile, and may yet be removed from another.

    def note(card: Card, count: int, is_added: bool) -> None:
        """`count` includes the copy that is being added or removed."""
        is_surplus = count > tally.copies.get(card, 0)
        lines = unmatched[card, is_surplus]
        if not is_added and not is_surplus and early[card]:
            early[card] -= 1
        elif is_surplus == is_added:
            lines.append(running[-1])
        elif lines:
            lines.pop()
        elif is_added:
            early[card] += 1

    def on_event(frame: Any, event: str, _: Any) -> Any:
        changes = tally.update()
        for card, change in changes.items() if running else ():
            for nth in range(abs(change)):
                note(card, tally.counts[card] + (-nth if change > 0 else nth + 1), change > 0)
        if is_set_up and changes:  # Here cards come out of the box, so only the last one may be on its way.
            early.clear()
            early.update(changes if list(changes.values()) == [1] else ())
        if event == "call":
            running.append(frame.f_lineno)
        elif event == "return":
            running.pop()
        else:
            running[-1] = frame.f_lineno
        return on_event

    with tracing(stepper.game.script.file, lambda frame: on_event(frame, "call", None)):
        step()
    return {key: lines[0] for key, lines in unmatched.items() if lines}
