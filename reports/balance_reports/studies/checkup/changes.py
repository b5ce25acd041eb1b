"""What has got better and what has got worse since the last checkup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from balance_reports.evidence.gauge import Gauge
from balance_reports.page.numbers import from_to
from balance_reports.page.prose import counted, listed, upper_first
from balance_reports.page.report import Item, Row, Section, Statement
from balance_reports.stats.estimates import change_between
from balance_reports.stats.verdicts import holm
from balance_reports.studies.checkup.evidence import Reading, Readings

Way = Literal["better", "worse", "changed"]
_WAYS: Sequence[Way] = ("better", "worse", "changed")
_LEAST_SEVERITY = 0.01  # A flaw must move by this much, since enough games make any change sure.
_LEAST_PART = 0.05  # A figure that is neither good nor bad must move by this part of itself.
_MAX_TOLD = 3  # A line tells of this many figures of one question, and the table has all.
_OF_SEATS = ("seats", "player_counts")  # What one seat gains the others lose, so one figure tells it.
_STATES = {
    ("better", "fine"): " That is now fine.",
    ("better", "problem"): " That question still has a problem.",
}


@dataclass(frozen=True)
class Move:
    """One figure in both checkups."""

    before: Gauge
    after: Gauge

    @property
    def way(self) -> Way | None:
        """Where it has gone, if far enough to matter. That may still be luck."""
        if not self.after.weight:
            old, new = self.before.figure.value, self.after.figure.value
            return "changed" if abs(new - old) > _LEAST_PART * abs(old) else None
        # What is fine may have moved too, as an equal share does when a faction is added.
        if abs(self.growth) < _LEAST_SEVERITY * self.after.weight:
            return None
        worse = self.after if self.growth > 0 else self.before
        return ("worse" if self.growth > 0 else "better") if worse.sure_severity else None

    @property
    def growth(self) -> float:
        return self.after.severity - self.before.severity

    @property
    def size(self) -> float:
        return abs(self.after.figure.value - self.before.figure.value)

    @property
    def text(self) -> str:
        return f"{self.after.label} went {from_to(self.before.figure, self.after.figure)}."


@dataclass(frozen=True)
class Change:
    id: str
    way: Way
    text: str
    moves: Sequence[Move] = ()


def changes_since(earlier: Readings, now: Mapping[str, Reading]) -> list[Change]:
    shared = {name: (earlier.answers[name], after) for name, after in now.items() if name in earlier.answers}
    moves = {
        (name, key): Move(before.gauges[key], gauge)
        for name, (before, after) in shared.items()
        for key, gauge in after.gauges.items()
        if key in before.gauges and before.gauges[key].figure.kind == gauge.figure.kind
    }
    # An edit aims at the few figures that were known to be wrong, so the many others do not dilute them.
    aimed_at = {key: move for key, move in moves.items() if move.before.sure_severity}
    others = {key: move for key, move in moves.items() if key not in aimed_at}
    clear = [*_clear(aimed_at), *_clear(others)]
    changes = []
    for name, (before, after) in shared.items():
        found = sorted((moves[key] for key in clear if key[0] == name), key=lambda move: -move.size)
        for way in _WAYS:
            if own := [move for move in found if move.way == way]:
                told = " ".join(move.text for move in own[: 1 if name in _OF_SEATS else _MAX_TOLD])
                changes.append(Change(name, way, f"{told}{_STATES.get((way, after.verdict), '')}", own))
        if not any(move.way for move in found) and (change := _turned(name, before, after)):
            changes.append(change)
    return sorted(changes, key=lambda change: _WAYS.index(change.way))


def _clear(moves: Mapping[tuple[str, str], Move]) -> list[tuple[str, str]]:
    sure = holm([change_between(move.after.figure, move.before.figure).p_value for move in moves.values()])
    return [key for key, is_sure in zip(moves, sure, strict=True) if is_sure]


def _turned(name: str, before: Reading, after: Reading) -> Change | None:
    """A verdict that turned round, with no figure to compare, as when the card at fault was taken out."""
    for way, bad, good in zip(_WAYS, (before, after), (after, before), strict=False):
        at_fault = {key for key, gauge in bad.gauges.items() if gauge.sure_severity}
        if (bad.verdict, good.verdict) == ("problem", "fine") and not at_fault & good.gauges.keys():
            text = f"{after.sentence} Last time it was: {before.sentence}"
            return Change(name, way, text)
    return None


def since_item(earlier: Readings, changes: Sequence[Change], strategy: str) -> Item:
    counts = {way: len({change.id for change in changes if change.way == way}) for way in _WAYS[:2]}
    told = listed(f"{counted(count, 'answer')} got {way}" for way, count in counts.items() if count)
    sentence = f"{told}." if told else "Nothing has clearly got better or worse."
    started = datetime.fromisoformat(earlier.started)
    detail = (
        f"That checkup is “{earlier.name}”, of {started.day} {started:%B %Y at %H:%M}. A change counts only "
        "if it is beyond the luck of both checkups' games."
    )
    if earlier.strategy != strategy:
        detail += (
            f" It was played by '{earlier.strategy}', and this one by '{strategy}', which may matter too."
        )
    table: list[Row] = [
        {"figure": move.after.label, "before": move.before.figure, "now": move.after.figure, "is": change.way}
        for change in changes
        for move in change.moves
    ]
    section = Section("changes", "The figures that have clearly moved", "", table) if table else None
    lines = [f"{upper_first(change.way)}: {change.text}" for change in changes]
    return Item("Since the last checkup", "", Statement(sentence, detail), section=section, related=lines)
