"""What the parts of the report share: the set-ups with their verdicts, and ways to show seats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.report import Row, Section
from balance_reports.measure.fairness import FairnessEvidence, SetupEvidence
from balance_reports.measure.seats import Seats, seat_gaps
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import Verdict, seat_verdicts
from balance_reports.studies.sections.seats import seat_columns, seat_rows


@dataclass(frozen=True)
class Judged:
    """One set-up under one rule."""

    setup: SetupEvidence
    amounts: tuple[int, ...]
    seats: Seats
    verdict: Verdict


def shares(seats: Seats) -> dict[str, Estimate]:
    return by_seat(seat.share() for seat in seats)


def by_seat(values: Iterable[Estimate]) -> dict[str, Estimate]:
    return {f"Seat {number}": each for number, each in enumerate(values, start=1)}


def gap_map(rows: Mapping[str, Seats]) -> charts.Chart:
    cells = {name: by_seat(seat_gaps(seats)) for name, seats in rows.items()}
    greyed = {(row, seat) for row, each in cells.items() for seat, gap in each.items() if not gap.excludes(0)}
    return heat_map(cells, "Percentage points over or under an equal share", greyed=greyed)


class Setups:
    def __init__(self, evidence: FairnessEvidence, strategies: Sequence[str], margin: float) -> None:
        self.strategies, self.margin, self.handicap = strategies, margin, evidence.handicap
        self.each, self.focus = evidence.setups, evidence.setups[evidence.focus]
        self.now = self._judged([(each.amounts, each.seats) for each in self.each])
        self.advised = self._judged([(each.rule, each.rule_seats) for each in self.each])
        self.focus_now, self.focus_advised = self.now[evidence.focus], self.advised[evidence.focus]

    def _judged(self, rules: Sequence[tuple[tuple[int, ...], Seats]]) -> list[Judged]:
        verdicts = seat_verdicts([seats for _, seats in rules], self.margin)
        return [
            Judged(setup, amounts, seats, verdict)
            for setup, (amounts, seats), verdict in zip(self.each, rules, verdicts, strict=True)
        ]

    def amounts(self, amounts: Sequence[int]) -> str:
        return ", ".join(self.handicap.form.format(amount) for amount in amounts)

    def rows(self, seats: Seats) -> list[Row]:
        alike = [self.strategies[0]] * len(seats)  # as they must be, for other player counts
        return seat_rows(seats, self.strategies if len(seats) == len(self.strategies) else alike)

    def bars(self, rules: Mapping[str, Seats]) -> charts.Chart:
        series = {name: shares(seats) for name, seats in rules.items()}
        level = (100 / self.focus.players, "Equal share")
        return charts.bars(series, "Share of wins (%)", level=level, margin=100 * self.margin)

    def grid(self, name: str, title: str, judged: Sequence[Judged]) -> Section:
        """A section with a row for each set-up."""
        most = max(setup.players for setup in self.each)
        table = [
            {
                "set_up": each.setup.name,
                self.handicap.key: self.amounts(each.amounts),
                "verdict": each.verdict.word,
                **seat_columns(each.seats, most),
            }
            for each in judged
        ]
        chart = gap_map({f"{each.setup.name}: {each.verdict.word}": each.seats for each in judged})
        note = "Grey is within the luck of the games."
        return Section(name, title, note, table, chart)
