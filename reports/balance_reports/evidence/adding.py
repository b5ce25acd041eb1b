"""Adds up what was found in separate games, so that they can be reduced where they are played."""

import gzip
import json
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from balance_reports.evidence.model import Evidence
from balance_reports.evidence.sums import Sums
from balance_reports.stats.estimates import NO_GAMES, Sample

Found = TypeVar("Found")

_ALIKE = 1e-9  # sums taken in another order differ by less


class Reduced(Evidence, Generic[Found]):
    """What a task sends back, and what a run stores of it."""

    found: Found
    stalled: list[Sample]  # for each batch

    def packed(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), mtime=0)


def unpacked(kind: Any, content: bytes) -> Reduced[Any]:
    stored = json.loads(gzip.decompress(content))
    if "found" not in stored:  # the bare sums that `simulate` may have stored
        sums = Sums.model_validate(stored)
        return Reduced(found=sums, stalled=[sums.overall("games").get("stalled", NO_GAMES)])
    return Reduced[kind].model_validate(stored)


def added(one: Any, other: Any) -> Any:
    """Samples and floats are sums. Whole numbers and text are labels, which are the same in both."""
    if isinstance(one, list):
        return [added(*pair) for pair in zip(one, other, strict=True)]
    if isinstance(one, Mapping):
        return {key: added(each, other[key]) for key, each in one.items()}
    if one is None or isinstance(one, int | str | tuple):
        if one != other:
            raise ValueError(f"{one!r} and {other!r} are no sums, and differ")
        return one
    if hasattr(one, "__add__"):
        return one + other
    return one.model_copy(update=added(dict(one), dict(other)))
