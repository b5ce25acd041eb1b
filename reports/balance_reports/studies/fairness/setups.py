"""What the parts of the report share: the set-ups with their verdicts, and ways to show seats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.report import Row, Section
from balance_reports.measure.fairness import FairnessEvidence, FixEvidence, SetupEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import Seats, seat_gaps
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import Verdict, seat_verdicts
from balance_reports.studies.fairness.ranking import JudgedFix, Standard, ranked
from balance_reports.studies.sections.seats import seat_columns, seat_rows, verdict_on_game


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
    def __init__(self, evidence: FairnessEvidence, info: ScenarioInfo, margin: float) -> None:
        self.info, self.strategies, self.margin, self.handicap = (
            info,
            info.strategies,
            margin,
            evidence.handicap,
        )
        self.each, self.focus = evidence.setups, evidence.setups[evidence.focus]
        self.now = self._judged([(each.amounts, each.seats) for each in self.each])
        self.advised = self._judged([(each.rule, each.rule_seats) for each in self.each])
        self.focus_now, self.focus_advised = self.now[evidence.focus], self.advised[evidence.focus]

    def _judged(self, rules: Sequence[tuple[tuple[int, ...], Seats]]) -> list[Judged]:
        verdicts = seat_verdicts([seats for _, seats in rules], self.margin)
        return [
            Judged(setup, amounts, seats, verdict_on_game(verdict, self.info))
            for setup, (amounts, seats), verdict in zip(self.each, rules, verdicts, strict=True)
        ]

    def own_table(self, fixes: Sequence[FixEvidence] = ()) -> str:
        """What the fixes call the table of the study's own players."""
        if len(set(self.strategies)) > 1 or (fixes and self.strategies[0] not in fixes[0].tables):
            return ",".join(self.strategies)
        return self.strategies[0]

    def ranked(self, setup: SetupEvidence, fixes: Sequence[FixEvidence]) -> list[JudgedFix]:
        """The verdict's own games say most about the rules as they stand, so fixes are set against those."""
        now = next((fix.tables for fix in fixes if not fix.changes), {}) | {
            self.own_table(fixes): setup.seats
        }
        return ranked(fixes, Standard(now, self.margin, not self.info.has_trained_network))

    def handicap_alone(self, setup: SetupEvidence) -> JudgedFix:
        """The usual handicap's best rule, as a fix."""
        handicap, is_change = self.handicap, setup.rule != setup.amounts
        fix = FixEvidence(
            changes=[f"{handicap.key}=[{','.join(map(str, setup.rule))}]"] if is_change else [],
            levers=[handicap.lever or handicap.key] if is_change else [],
            house_rule="",
            amounts={handicap.noun: list(map(handicap.form.format, setup.rule))} if is_change else {},
            words=int(is_change),
            tables={self.own_table(): setup.rule_seats},
            figures={},
        )
        return self.ranked(setup, [fix])[0]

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
