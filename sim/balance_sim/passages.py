"""What a replay is made of."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

Board = dict[str, Any]  # what there is to draw, by panel


@dataclass(frozen=True)
class Watch:
    """Asks a narrator for the board after each event, and for the words of some moves that were not made."""

    alternatives: Mapping[int, Sequence[int]]  # by the place of the move that was, from 0


@dataclass
class Passage:
    """One stretch of a replay: what happened, and where it left each player."""

    title: str
    round: int
    phase: str
    events: list[dict[str, Any]] = field(default_factory=list)  # `text`, and for a move `seat` and `move`
    positions: list[dict[str, Any]] = field(default_factory=list)  # each has `text`, and `seat` or None
    # The rest are by the place of an event.
    boards: dict[int, Board] = field(default_factory=dict)
    alternatives: dict[int, list[str]] = field(default_factory=dict)
    units: dict[int, tuple[str, str]] = field(
        default_factory=dict
    )  # of a move by one unit: what, and of which

    def note(self, text: str, **details: Any) -> None:
        self.events.append({"event": "remark", **details, "text": text})

    @property
    def last(self) -> int:
        return len(self.events) - 1

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("title", "round", "phase", "events", "positions")}

    def lines(self) -> list[tuple[str, list[int]]]:
        """Each line of text, with the places of its events. A run of like moves is one line."""

        def likeness(place: int) -> object:
            event = self.events[place]
            return (
                self.units[place][0] if place in self.units else event["text"] if "move" in event else place
            )

        runs = (list(places) for _, places in groupby(range(len(self.events)), likeness))
        return [(self._joined(places), places) for places in runs]

    def _joined(self, places: Sequence[int]) -> str:
        text = str(self.events[places[0]]["text"])
        if len(places) == 1:
            return text
        if places[0] not in self.units:
            return f"{text.removesuffix('.')}, {len(places)} times."
        counts = Counter(self.units[place][1] for place in places)
        return (
            f"{self.units[places[0]][0]}: {', '.join(f'{count} {kind}' for kind, count in counts.items())}."
        )
