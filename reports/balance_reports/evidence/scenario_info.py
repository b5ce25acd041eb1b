"""A scenario as plain values, since this package knows no rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance_reports.evidence.contest import EACH_FOR_ITSELF, Contest

PieceInfo = Mapping[str, Any]  # This is a row of one of the pack's tables, with its `label` and `text`.


@dataclass(frozen=True)
class SettingInfo:
    value: Any
    low: float | None  # `low` and `high` are the plausible range of an estimate.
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
    # A figure that gives a card has its table here, since the cards' names depend on the pack.
    table: str = ""
    is_part: bool = False  # It is a part of the score.
    is_dealt: bool = False  # This is no figure of the file's, but the id of the row that a seat was dealt.

    def names_in(self, info: "ScenarioInfo") -> dict[int, str]:
        """The names of its values, with those of the scenario's cards."""
        cards = info.pieces[self.table] if self.table else ()
        return {**self.names, **{row: card["label"] for row, card in enumerate(cards)}}


@dataclass(frozen=True)
class DealtField:
    """A faction or a role that each seat is dealt, with the rows that it can be in one set-up."""

    name: str  # This is its column in the seats' rows.
    label: str
    table: str
    ids: tuple[str, ...]
    names: tuple[str, ...]  # No two are the same, in this field or another.
    chances: tuple[float, ...]  # Each row is at the table in this share of the games.


@dataclass(frozen=True)
class ScenarioInfo:
    title: str  # This is the game's title.
    phrases: Mapping[str, str]  # These describe the set-up, by topic: "players", and the game's own topics.
    strategies: Sequence[str]  # Each seat has its strategy's name here.
    is_mixed: bool  # Each game draws its players by lot.
    options: Mapping[str, Any]
    settings: Mapping[str, SettingInfo]  # The settings are keyed by their dotted names.
    pieces: Mapping[str, Sequence[PieceInfo]]  # The pieces are keyed by table.
    changes: Sequence[str] = ()  # These are the changes from the shipped pack.
    # Each pair has the ids of the better piece and the worse.
    strictly_better: Sequence[tuple[str, str]] = ()
    # This says what each new or rewritten piece does, by label.
    reworded: Mapping[str, str] = field(default_factory=dict)
    has_trained_network: bool = False  # Some seat plays with a single network that the user trained.
    has_handicap: bool = False
    has_pieces: bool = False
    priced: Sequence[str] = ()  # These are the ids of the pieces that have a price.
    contest: Contest = EACH_FOR_ITSELF
    # This many networks, which were trained apart, play the games in turn.
    networks: int = field(default=1, metadata={"exclude_if": lambda count: count == 1})

    @property
    def description(self) -> str:
        return ", ".join(self.phrases.values())

    @property
    def players(self) -> int:
        return len(self.strategies)

    @property
    def equal_players(self) -> bool:
        return len(set(self.strategies)) == 1

    @property
    def has_chosen_factions(self) -> bool:
        """Whether `--factions` ties a faction to some seat, so that the seats differ in more than order."""
        return isinstance(chosen := self.options.get("factions"), list) and bool(chosen)

    def setting(self, key: str) -> Any:
        return self.settings[key].value
