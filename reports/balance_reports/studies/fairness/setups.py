"""What the parts of the fairness report share: the set-ups with their verdicts, and ways to show seats."""

from collections.abc import Iterable, Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.report import Row, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import seat_verdicts
from balance_reports.studies.sections.seats import seat_columns, seat_rows

Seats = Sequence[Sample]  # each one's wins


def shares(seats: Seats) -> dict[str, Estimate]:
    return {f"Seat {number}": seat.share() for number, seat in enumerate(seats, 1)}


def gaps(seats: Seats) -> dict[str, Estimate]:
    return {name: share.shifted(-1 / len(seats), "share_change") for name, share in shares(seats).items()}


def widest(tables: Iterable[Seats]) -> tuple[str, Estimate]:
    """The seat that is furthest from level at any of the tables."""
    return max(
        (each for seats in tables for each in gaps(seats).items()), key=lambda each: abs(each[1].value)
    )


def gap_map(tables: Mapping[str, Seats]) -> charts.Chart:
    cells = {name: gaps(seats) for name, seats in tables.items()}
    greyed = {(row, seat) for row, each in cells.items() for seat, gap in each.items() if not gap.excludes(0)}
    return heat_map(cells, "Points of win share from level", greyed=greyed)


class Study:
    def __init__(self, evidence: Evidence, strategy: str, margin: float) -> None:
        self.strategy, self.margin, self.lever = strategy, margin, evidence["lever"]
        self.setups: list[Row] = evidence["setups"]
        self.focus = self.setups[evidence["focus"]]
        for key, field in (("verdict", "seats"), ("rule_verdict", "rule_seats")):
            verdicts = seat_verdicts([each[field] for each in self.setups], margin)
            for setup, verdict in zip(self.setups, verdicts, strict=True):
                setup[key] = verdict

    def amounts(self, amounts: Sequence[int]) -> str:
        return ", ".join(self.lever["form"].format(amount) for amount in amounts)

    def rows(self, seats: Seats) -> list[Row]:
        return seat_rows(seats, [self.strategy] * len(seats))

    def bars(self, tables: Mapping[str, Seats]) -> charts.Chart:
        series = {name: shares(seats) for name, seats in tables.items()}
        level = (100 / self.focus["players"], "Equal share")
        return charts.bars(series, "Share of wins (%)", level=level, margin=100 * self.margin)

    def grid(self, name: str, title: str, amounts: str, seats: str, verdict: str) -> Section:
        """Every set-up, by the fields of it that are named."""
        most = max(setup["players"] for setup in self.setups)
        table = [
            {
                "set_up": setup["name"],
                self.lever["key"]: self.amounts(setup[amounts]),
                "verdict": setup[verdict].word,
                **seat_columns(setup[seats], most),
            }
            for setup in self.setups
        ]
        chart = gap_map({f"{setup['name']}: {setup[verdict].word}": setup[seats] for setup in self.setups})
        note = "Each seat's win share less an equal share, in points. Grey is within the luck of the games."
        return Section(name, title, note, table, chart)
