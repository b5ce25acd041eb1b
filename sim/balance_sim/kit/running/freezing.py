"""What each name that the rules use stands for in compiled code. Importing this module imports Numba."""

from collections import namedtuple
from typing import Any

import numpy as np

from balance_sim.compiler.struct_lists import ConstantList
from balance_sim.kit.reading.moves import MoveForm
from balance_sim.kit.reading.views import MAX_WHOLE, MIN_WHOLE
from balance_sim.kit.running.arithmetic import BUILT_IN
from balance_sim.kit.running.maths import MATH

_FUNCTIONS = BUILT_IN | MATH


class UnfitError(Exception):
    """Compiled code cannot hold a value so that it acts as in Python."""


class Freezer:
    def __init__(self, form: MoveForm) -> None:
        self._form = form
        self.move: Any = None if form.is_enum else namedtuple("Move", form.details)

    def frozen(self, value: Any) -> Any:
        """Nothing else passes, since Numba would compile much that then acts otherwise."""
        if isinstance(value, np.int64 | np.float64 | np.bool_):
            value = value.item()
        if isinstance(value, int) and MIN_WHOLE <= value <= MAX_WHOLE:
            return int(value)
        if value is None or isinstance(value, float):
            return value
        if isinstance(value, list | tuple | range):
            items = tuple(map(self.frozen, value))
            if self.move and isinstance(value, self._form.cls):
                return self.move(*items)
            return ConstantList(items) if isinstance(value, list) else items
        if isinstance(value, type) and issubclass(value, tuple):
            return self.move if value is self._form.cls else value
        if callable(value) and value in _FUNCTIONS:
            return _FUNCTIONS[value]
        if isinstance(value, int):
            raise UnfitError("is beyond the 64 bits of a whole number. Use a float, such as math.inf")
        advice = (
            "Add .tolist()" if isinstance(value, np.ndarray) else "Use numbers, lists, math and own functions"
        )
        raise UnfitError(f"cannot be used in play. {advice}")
