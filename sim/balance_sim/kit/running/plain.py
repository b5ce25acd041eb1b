"""Calls a game's functions uncompiled."""

import ctypes
import inspect
import sys
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from typing import Any

from balance_sim.core.kernel import RULE_FUNCTION
from balance_sim.core.moves import MAX_MOVES, Moves
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.moves import MAX_DETAIL, MIN_DETAIL
from balance_sim.kit.reading.structs import kit_struct
from balance_sim.kit.running.dispatch import DISPATCH, HELPERS, dispatch_code, offer_code, only_reading

_DONE, _FAILED = 0, 1


@dataclass(frozen=True)
class Failure:
    error: BaseException
    rule: int
    argument: int
    address: int  # This is the address of the position, which may be a copy.
    seat: int


class PlainRules:
    def __init__(self, game: Definition, position_struct: Any = None) -> None:
        """`position_struct`, if given, is a subclass of the game's own structure, to use in its place."""
        self._game, self._thread = game, threading.local()
        self._position_struct = position_struct or game.position_struct
        names = {
            **game.script.names,
            **{name: _read_only(game, name) for name in only_reading(game)},
            **HELPERS,
            "move__": cache(self.move),
            "offer_all__": self._offer_all,
            "moves_at__": kit_struct(Moves).from_address,
            "weights_at__": game.weights_struct.from_address,
        }
        exec(dispatch_code(game, "offer_all__(moves__, list_moves(game, pack))") + offer_code(game), names)
        # The functions that ask make moves of their answers. As partials, these are not the file's own.
        game.script.names |= {name: partial(names[name]) for name in ("move__", "code_of__", "offer_move__")}
        self.dispatch, self._offer = names[DISPATCH], names["offer_move__"]
        self._callback = RULE_FUNCTION(self._call)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def take_failure(self) -> Failure | None:
        """Return this thread's last failure, and forget it."""
        failure: Failure | None = vars(self._thread).pop("failure", None)
        return failure

    def _call(
        self, answer: Any, _: int, position: int, pack: int, other: int, rule: int, argument: int
    ) -> int:
        game = self._position_struct.from_address(position)
        seat = game.seat
        try:
            answer[0] = self.dispatch(game, self._game.pack_struct.from_address(pack), other, rule, argument)
        except BaseException as error:  # No exception may pass through the compiled caller.
            self._thread.failure = Failure(error, rule, argument, position, seat)
            return _FAILED
        return _DONE

    def move(self, code: int) -> Any:
        form = self._game.moves
        return form.values_of(code)[0] if form.is_enum else form.cls(*form.values_of(code))

    def _offer_all(self, moves: Any, found: Any) -> None:
        form, found = self._game.moves, list(() if found is None else found)
        for move in found:
            details = (move,) if form.is_enum else move
            if not (form.is_enum or isinstance(move, form.cls)):
                raise TypeError(f"it gave {move!r}, which is no Move")
            if not all(isinstance(detail, int) for detail in details):
                raise TypeError(f"it gave {move!r}, whose details must be whole numbers")
            if not MIN_DETAIL <= min(details) <= max(details) <= MAX_DETAIL:
                raise ValueError(f"it gave {move!r}, and a move's details must be from -2048 to 2047")
            if moves.count == MAX_MOVES:
                raise ValueError(_too_many(found))
            self._offer(moves, move)


def _too_many(moves: list[Any]) -> str:
    [(kind, count)] = Counter(move[0] if isinstance(move, tuple) else move for move in moves).most_common(1)
    culprit = f", of which {count:,} are {kind.name}" if isinstance(kind, IntEnum) else ""
    return f"it gave {len(moves):,} moves{culprit}, and the most is {MAX_MOVES:,}. Split the choice in two"


def _read_only(game: Definition, name: str) -> Callable[..., Any]:
    """Wrap a rule so that it raises if it leaves the position changed. It may try a change and undo it."""
    function = game.script.names[name]

    def run(position: Any, *arguments: Any) -> Any:
        answer = function(position, *arguments)
        return list(answer) if inspect.isgenerator(answer) else answer

    def checked(position: Any, *arguments: Any) -> Any:
        before = bytes(position)
        answer = run(position, *arguments)
        if bytes(position) != before:
            ctypes.memmove(ctypes.addressof(position), before, len(before))
            line = _changing_line(game.script.file, position, lambda: run(position, *arguments))
            problem = f"{name} changes the position, or rolls a die. Only set_up and make_move may"
            raise LineError(line or game.script.line_of(name), problem)
        return answer

    return checked


def _changing_line(file: str, position: Any, run: Callable[[], Any]) -> int | None:
    """Return the first line of the file whose change to the position is not undone."""
    before, tracer = bytes(position), sys.gettrace()
    last, found = None, None

    def trace(frame: Any, *_: Any) -> Any:
        nonlocal last, found
        if frame.f_code.co_filename != file:
            return None
        found = None if bytes(position) == before else found or last
        last = frame.f_lineno
        return trace

    sys.settrace(trace)
    try:
        run()
    finally:
        sys.settrace(tracer)
    return found


plain_rules = cache(PlainRules)
