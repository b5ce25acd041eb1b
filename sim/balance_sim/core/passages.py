"""What a replay is made of, and the base of the narrators that tell one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from balance_sim.core.chance import Stream
from balance_sim.core.play import Verbs
from balance_sim.core.stepping import Records, Stepper

# A board holds what there is to draw, by panel. A panel that is left out stays as it was.
Board = dict[str, Any]


@dataclass(frozen=True)
class View:
    """The game after one step. A step is all the events that one indivisible change of the game gave."""

    board: Board
    state: bytes = b""  # These are the first bytes of the game's state, for a network to value.
    # This is the state just before the step, if the network would judge the last step's in another way.
    before: bytes = b""
    chooser: int | None = None  # If the step is a move in which luck had no part, this is its seat, from 0.


@dataclass(frozen=True)
class Standing:
    """How one seat finished."""

    seat: int
    win_share: float
    rank: tuple[float, float]  # The rank is the score and then the tie-break. More is better in both.
    score: str
    tie_break: str = ""


@dataclass
class Passage:
    """One stretch of a replay: what happened, and where it left each player."""

    title: str
    round: int
    phase: str
    # Each event has a `text`. A move also has its `seat`, its `move` and its `number`.
    events: list[dict[str, Any]] = field(default_factory=list)
    # Each position has a `text`, and a `seat` that is None for the table's.
    positions: list[dict[str, Any]] = field(default_factory=list)
    standings: list[Standing] = field(default_factory=list)  # The last passage ranks the seats.
    tie_break: str = ""  # If a tie for the win was broken, this says how.
    # The keys of `views`, `pieces` and `units` are indexes into `events`.
    views: dict[int, View] = field(default_factory=dict)  # The last event of each step has a view.
    pieces: dict[int, str] = field(default_factory=dict)  # A move that takes a piece has its id.
    # A one-unit move has its seat's action and the unit's kind here, so that a run of them can be one line.
    units: dict[int, tuple[str, str]] = field(default_factory=dict)

    def note(self, text: str, **details: Any) -> None:
        self.events.append({"event": "remark", **details, "text": text})

    @property
    def last(self) -> int:
        return len(self.events) - 1

    @property
    def has_open_step(self) -> bool:
        return bool(self.events) and self.last not in self.views

    def conclude(self, standings: Sequence[Standing], rule: str) -> None:
        """Rank the seats, after an event for each. If `rule` broke a tie, the last event says so."""
        self.standings = sorted(standings, key=lambda standing: standing.rank, reverse=True)
        level = [standing for standing in self.standings if standing.rank[0] == self.standings[0].rank[0]]
        if level[0].win_share and not level[-1].win_share:
            *others, last = sorted(str(standing.seat) for standing in level)
            held = ", ".join(f"seat {standing.seat} has {standing.tie_break}" for standing in level)
            self.tie_break = (
                f"Seats {', '.join(others)} and {last} are level with {level[0].score}, so {rule}: {held}."
            )
            self.events[-1]["text"] += f" {self.tie_break}"

    def steps(self) -> Iterator[tuple[str, list[int]]]:
        """Yield the text of each step, with the indexes of its events. With no views, each line is a step."""
        texts, step = list[str](), list[int]()
        for text, places in self.lines():
            texts, step = [*texts, text], step + places
            if places[-1] in self.views or not self.views:
                yield " ".join(texts), step
                texts, step = [], []

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("title", "round", "phase", "events", "positions")}

    def lines(self) -> list[tuple[str, list[int]]]:
        """Return each line of text, with the indexes of its events. A run of like moves is one line."""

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


class Narrator(Stepper):
    """A game that tells what happens in it as it is stepped. It runs the rules as plain Python.

    A game's own narrator overrides `_start` and `_apply`. Each must leave the state as the verb would. It
    may get there by the rules' smaller steps, and tell of each one.
    """

    def __init__(self, records: Records, verbs: Verbs, pack: Any, with_views: bool) -> None:
        super().__init__(records, verbs, pack)
        self.with_views = with_views  # Only a page needs a view of each step.
        self.passages = [Passage("Set-up", 0, "set_up")]

    def start(self, stream: Stream) -> None:
        super().start(stream)
        if self.is_over:
            self._tell_ending()

    def apply(self, move: int) -> None:
        super().apply(move)
        if self.is_over:
            self._tell_ending()

    def keep_memory(self) -> Mapping[bytes, Stepper]:
        """From the next start, keep what the seats remember, if a view's `state` leaves that out.

        The result fills up with a copy of the game for each such state.
        """
        return {}

    def _tell_ending(self) -> None:
        """Add a last passage with the scores. Without one, a page ranks the seats by the result."""
