"""What a study keeps of its games, and how the evidence of separate games is merged."""

from abc import abstractmethod
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict

from balance_reports.stats.estimates import Sample

Found = TypeVar("Found")


class Evidence(BaseModel):
    """A study's evidence, or a part of it. It is built once, and stored as JSON by its fields' names."""

    # JSON has no infinity, which is where an interval from too few games ends.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_inf_nan="strings")


class Mergeable(Evidence):
    """Evidence that a job makes of some games. It holds sums and counts, and never an average."""

    # Jobs make these on many threads at once, and Pydantic's deferred build is not thread-safe.
    model_config = ConfigDict(defer_build=False)

    @abstractmethod
    def merge(self, later: Self) -> Self:
        """The evidence of these games and the later ones together."""

    def merge_fields(self, later: Self, *names: str, **merged: Any) -> Self:
        """A copy in which the named fields are merged with `later`'s, and `merged` has any others' values."""
        fields = {name: merge(getattr(self, name), getattr(later, name)) for name in names}
        return self.model_copy(update=fields | merged)


def merge(first: Found, later: Found) -> Found:
    """Merge lists place by place, dicts key by key, and anything else by its own `merge` method.

    A bare number has no such method, since it could be a sum or a label.
    """
    other: Any = later
    if isinstance(first, list):
        return cast(Found, [merge(*pair) for pair in zip(first, other, strict=True)])
    if isinstance(first, dict):
        shared = {key: merge(value, other[key]) for key, value in first.items() if key in other}
        return cast(Found, first | other | shared)
    return cast(Found, cast(Any, first).merge(later))


def without_networks(found: Any) -> Any:
    """The same evidence as if one player had played every game, so its intervals hold only their luck."""
    if isinstance(found, Sample):
        return found.split_into(())
    if isinstance(found, list):
        return list(map(without_networks, found))
    if isinstance(found, dict):
        return {key: without_networks(value) for key, value in found.items()}
    if isinstance(found, Mergeable):
        fields: dict[str, Any] = {
            name: [] if name == "by_network" else without_networks(value) for name, value in found
        }
        return found.model_copy(update=fields)
    return found
