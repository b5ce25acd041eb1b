"""The verdicts of `fairness` on set-ups and on fixes, and the ways in which its report shows seats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from balance_reports.evidence.contest import Side, lone_seats
from balance_reports.evidence.figures import Seats, seat_gaps
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.report import Row, Section
from balance_reports.sections.seats import seat_columns, seat_rows, side_rows, verdict_on_game
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import Verdict, equal_share, seat_verdicts, widest
from balance_reports.studies.fairness.evidence import FairnessEvidence, FixEvidence, SetupEvidence

T = TypeVar("T")
Tables = Mapping[str, Seats]  # Tables are keyed by who plays.

SKILLS = ("novice", "expert")
_NEARLY = 1.5  # A fix's simplicity counts only if it is surely within this many margins.


def _widest(tables: Tables, names: Sequence[str]) -> Estimate:
    return widest([gap for name in names or tables for gap in seat_gaps(tables[name])])


def _is_more_level(one: Tables, other: Tables, names: Sequence[str]) -> bool:
    games = min(tables[name][0].count for tables in (one, other) for name in names or tables)
    return games >= FEW_GAMES and _widest(other, names).exceeds(_widest(one, names))


@dataclass(frozen=True)
class Standard:
    """What a fix is judged by."""

    now: Tables  # These are the seats' wins with the rules as they stand.
    margin: float
    can_decide: bool  # This is false for one trained network, whose games cannot decide.
    sides: Sequence[Side] = ()  # If there are any, the wins are theirs.

    @property
    def unit(self) -> str:
        return "side" if self.sides else "seat"

    def words(self, tables: Tables) -> dict[str, str]:
        """The verdict at each table."""
        verdicts = seat_verdicts(list(tables.values()), self.margin)
        return {
            name: verdict.word if self.can_decide else "undecided"
            for name, verdict in zip(tables, verdicts, strict=True)
        }


@dataclass(frozen=True)
class JudgedFix:
    fix: FixEvidence
    standard: Standard

    @property
    def tables(self) -> Tables:
        return self.fix.tables

    def gap(self, tables: Sequence[str] = ()) -> Estimate:
        """The widest gap at those tables, or by default at all of them."""
        return _widest(self.tables, tables)

    def is_level(self, tables: Sequence[str] = ()) -> bool:
        gap, margin = self.gap(tables), self.standard.margin
        return gap.value <= margin and gap.high <= _NEARLY * margin

    def rank(self, tables: Sequence[str] = ()) -> tuple[bool, float, float]:
        gap = self.gap(tables).value
        return (False, self.fix.words, gap) if self.is_level(tables) else (True, gap, self.fix.words)

    def helps(self, table: str) -> bool:
        """Whether that table was unfair, and is now surely more level."""
        now = self.standard.now
        return (
            bool(self.fix.changes)
            and self.standard.words(now)[table] == "unfair"
            and _is_more_level(self.tables, now, [table])
        )

    @property
    def is_confirmed(self) -> bool:
        """Whether the fix helps some players, and harms others only while surely narrowing the widest gap."""
        now = self.standard.now
        is_harmful = any(
            word != "fair" and _is_more_level(now, self.tables, [table])
            for table, word in self.standard.words(self.tables).items()
        )
        return any(map(self.helps, self.tables)) and (not is_harmful or _is_more_level(self.tables, now, ()))

    @property
    def verdict(self) -> str:
        words = self.standard.words(self.tables).values()
        return "unfair" if "unfair" in words else "undecided" if "undecided" in words else "fair"

    @property
    def text(self) -> str:
        amounts = (f"The {noun}, by seat: {', '.join(texts)}." for noun, texts in self.fix.amounts.items())
        return " ".join(filter(None, [self.fix.house_rule, *amounts])) or "No change."

    def summary(self, strategies: Sequence[str]) -> Row:
        def rows(table: str, seats: Seats) -> list[Row]:
            if self.standard.sides:
                return side_rows(seats, self.standard.sides)
            return seat_rows(seats, strategies if len(set(strategies)) > 1 else [table] * len(seats))

        return {
            "set": self.fix.changes,
            "levers": self.fix.levers,
            "rule": self.text,
            "verdict": self.verdict,
            "confirmed": self.is_confirmed,
            "widest_gap": self.gap(),
            "tables": {table: rows(table, seats) for table, seats in self.tables.items()},
            "changes": {name: figure.change for name, figure in self.fix.figures.items()},
        }


def ranked(fixes: Sequence[FixEvidence], standard: Standard) -> list[JudgedFix]:
    """The fixes, best first. Leaving things as they are counts as a fix only if nothing beats it."""
    first, *rest = sorted((JudgedFix(fix, standard) for fix in fixes), key=JudgedFix.rank)
    return [first, *(judged for judged in rest if judged.fix.changes)]


def leader(fixes: Sequence[JudgedFix]) -> JudgedFix:
    """The best of the confirmed fixes, or if none is confirmed, the best of all."""
    return next((fix for fix in fixes if fix.is_confirmed), fixes[0])


def by_skill(fixes: Sequence[JudgedFix]) -> dict[str, JudgedFix]:
    """The best for beginners and for experts, where another fix surely suits one of them better."""
    first = leader(fixes)
    if first.is_level():
        return {}
    best = {}
    for table in (skill for skill in SKILLS if skill in first.tables):
        better = [
            fix for fix in fixes if fix.helps(table) and _is_more_level(fix.tables, first.tables, [table])
        ]
        if better or first.helps(table):
            best[table] = min(better or [first], key=lambda fix: fix.rank([table]))
    return best if any(fix is not first for fix in best.values()) else {}


@dataclass(frozen=True)
class Judged:
    """One set-up under one rule."""

    setup: SetupEvidence
    amounts: tuple[int, ...]
    seats: Seats
    verdict: Verdict


def shares(seats: Seats, sides: Sequence[Side] = ()) -> dict[str, Estimate]:
    return by_seat([seat.share() for seat in seats], sides)


def by_seat(values: Sequence[Estimate], sides: Sequence[Side] = ()) -> dict[str, Estimate]:
    return {side.label: value for side, value in zip(sides or lone_seats(len(values)), values, strict=True)}


def each_seat(values: Sequence[T], sides: Sequence[Side]) -> Sequence[T]:
    """Give each seat its side's value. Without sides, the values are the seats' already."""
    by_number = {seat: value for side, value in zip(sides, values, strict=False) for seat in side.seats}
    return [by_number[seat] for seat in sorted(by_number)] or values


def gap_map(rows: Mapping[str, Sequence[Estimate]], sides: Sequence[Side] = ()) -> charts.Chart:
    cells = {name: by_seat(gaps, sides) for name, gaps in rows.items()}
    greyed = {(row, seat) for row, cell in cells.items() for seat, gap in cell.items() if not gap.excludes(0)}
    return heat_map(cells, "Percentage points over or under an equal share", greyed=greyed)


class Setups:
    def __init__(self, evidence: FairnessEvidence, info: ScenarioInfo, margin: float) -> None:
        self.info, self.strategies, self.margin, self.handicap = (
            info,
            info.strategies,
            margin,
            evidence.handicap,
        )
        self.members, self.focus = evidence.setups, evidence.setups[evidence.focus]
        self.now = self._judged([(setup.amounts, setup.seats) for setup in self.members])
        self.advised = self._judged([(setup.rule, setup.rule_seats) for setup in self.members])
        self.focus_now, self.focus_advised = self.now[evidence.focus], self.advised[evidence.focus]

    def _judged(self, rules: Sequence[tuple[tuple[int, ...], Seats]]) -> list[Judged]:
        verdicts = seat_verdicts([seats for _, seats in rules], self.margin)
        return [
            Judged(setup, amounts, seats, verdict_on_game(verdict, self.info))
            for setup, (amounts, seats), verdict in zip(self.members, rules, verdicts, strict=True)
        ]

    def own_table(self, fixes: Sequence[FixEvidence] = ()) -> str:
        """What the fixes call the table of the study's own players."""
        if len(set(self.strategies)) > 1 or (fixes and self.strategies[0] not in fixes[0].tables):
            return ",".join(self.strategies)
        return self.strategies[0]

    def ranked(self, setup: SetupEvidence, fixes: Sequence[FixEvidence]) -> list[JudgedFix]:
        """Rank the fixes against the verdict's own games, which say most about the rules as they stand."""
        now = next((fix.tables for fix in fixes if not fix.changes), {}) | {
            self.own_table(fixes): setup.seats
        }
        return ranked(fixes, Standard(now, self.margin, not self.info.has_trained_network, setup.sides))

    def handicap_alone(self, setup: SetupEvidence) -> JudgedFix:
        """The default handicap's best amounts, as a fix."""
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

    def wins(self, setup: SetupEvidence, wins: Seats) -> Row:
        """The summary's keys for a set-up's wins."""
        sides = {"sides": side_rows(wins, setup.sides)} if setup.sides else {}
        return {"seats": self.rows(each_seat(wins, setup.sides)), **sides}

    def table(self, wins: Seats) -> list[Row]:
        """A section's rows for the wins in the set-up that the user named."""
        if sides := self.focus.sides:
            return [{"side": label, "win_share": share} for label, share in shares(wins, sides).items()]
        return self.rows(wins)

    def rows(self, seats: Seats) -> list[Row]:
        alike = [self.strategies[0]] * len(seats)  # With another player count, the players must all be alike.
        return seat_rows(seats, self.strategies if len(seats) == len(self.strategies) else alike)

    def bars(self, rules: Mapping[str, Seats]) -> charts.Chart:
        series = {name: shares(seats, self.focus.sides) for name, seats in rules.items()}
        level = (100 * equal_share(self.focus.seats), "Equal share")
        return charts.bars(series, "Share of wins (%)", level=level, margin=100 * self.margin)

    def grid(self, name: str, title: str, judged: Sequence[Judged]) -> Section:
        """A section with a row for each set-up."""
        most = max(setup.players for setup in self.members)
        table = [
            {
                "set_up": item.setup.name,
                self.handicap.key: self.amounts(item.amounts),
                "verdict": item.verdict.word,
                **seat_columns(each_seat(item.seats, item.setup.sides), most),
            }
            for item in judged
        ]
        chart = gap_map(
            {
                f"{item.setup.name}: {item.verdict.word}": each_seat(seat_gaps(item.seats), item.setup.sides)
                for item in judged
            }
        )
        note = "Grey is within the luck of the games."
        note += " A seat has the wins of its side." if any(item.setup.sides for item in judged) else ""
        return Section(name, title, note, table, chart)
