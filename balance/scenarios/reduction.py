"""How a study asks for evidence: as a function of some batches' rows, which runs where they are played."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic

from balance.scenarios.batch import Batch, Key
from balance_reports.evidence.model import Found


class Reduction(Generic[Found]):
    """A call of `function` in which each batch among the arguments stands for its `ScenarioRows`.

    A job makes the call for a few games at a time, with the same games of each batch, and the results are
    merged. So the function is at the top of a module, and its annotated result is something that `merge`
    takes. If the batches differ in length, it sees only the games that all of them have.

    Two reductions with the same function and arguments are equal, and a run plays them once.

    Example:
        wins = run.reduce(Reduction(win_shares, batch))
    """

    def __init__(self, function: Callable[..., Found], *arguments: Any) -> None:
        self.function, self.arguments = function, arguments
        self._parts = (function, *_flattened(arguments))
        self.batches = tuple(dict.fromkeys(part for part in self._parts if isinstance(part, Batch)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reduction) and self._parts == other._parts

    def __hash__(self) -> int:
        return hash(self._parts)

    def arguments_with(self, stand_ins: Mapping[Batch, Any]) -> Any:
        """The arguments, with each batch replaced."""
        return _replaced(self.arguments, stand_ins)


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        yield len(value)
        for member in value.items() if isinstance(value, dict) else value:
            yield from _flattened(member)
    else:
        yield value


def _replaced(value: Any, stand_ins: Mapping[Batch, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(member, stand_ins) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_replaced(member, stand_ins) for member in value)
    return stand_ins[value] if isinstance(value, Batch) else value


class Played(dict[Reduction[Any], Any]):
    """The evidence of each reduction that has been played."""

    def __getitem__(self, reduction: Reduction[Found]) -> Found:
        found: Found = super().__getitem__(reduction)
        return found

    def of(self, reductions: Mapping[Key, Reduction[Found]]) -> dict[Key, Found]:
        return {key: self[reduction] for key, reduction in reductions.items()}


def for_each(
    function: Callable[..., Found], batches: Mapping[Key, Batch], *arguments: Any
) -> dict[Key, Reduction[Found]]:
    """The same reduction of each batch by itself."""
    return {key: Reduction(function, batch, *arguments) for key, batch in batches.items()}
