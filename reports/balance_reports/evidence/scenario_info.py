"""A scenario as plain values, since this package knows no rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

PieceInfo = Mapping[str, Any]  # a row of one of the pack's tables, with its `label` and `text`


@dataclass(frozen=True)
class SettingInfo:
    value: Any
    low: float | None  # with `high`, the plausible range of an estimate
    high: float | None


@dataclass(frozen=True)
class FigureInfo:
    """A figure that a user's game names."""

    name: str
    label: str
    by_seat: bool
    is_share: bool
    # An enum, a seat or a card has no average, so its values have names, and each gets its share.
    names: Mapping[int, str] = field(default_factory=dict)
    table: str = ""  # of the cards that it gives, whose names depend on the pack


@dataclass(frozen=True)
class ScenarioInfo:
    title: str  # the game's
    phrases: Mapping[str, str]  # that describe the set-up, by topic: "players", and the game's own
    strategies: Sequence[str]  # by seat
    is_mixed: bool  # whether each game draws its players by lot
    options: Mapping[str, Any]
    settings: Mapping[str, SettingInfo]  # by dotted key
    pieces: Mapping[str, Sequence[PieceInfo]]  # by table
    changes: Sequence[str] = ()  # from the shipped pack
    strictly_better: Sequence[tuple[str, str]] = ()  # ids of pieces: the better, and the worse
    # what each new or rewritten piece does, by label
    reworded: Mapping[str, str] = field(default_factory=dict)
    has_trained_network: bool = False  # whether a seat plays by a network that the user trained
    has_handicap: bool = False
    has_pieces: bool = False
    priced: Sequence[str] = ()  # the ids of the pieces that have a price

    @property
    def description(self) -> str:
        return ", ".join(self.phrases.values())

    @property
    def players(self) -> int:
        return len(self.strategies)

    @property
    def equal_players(self) -> bool:
        return len(set(self.strategies)) == 1

    def setting(self, key: str) -> Any:
        return self.settings[key].value
