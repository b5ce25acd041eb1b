"""Which fixes the fresh games confirm, and their order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance_reports.document.report import Row
from balance_reports.measure.fairness import FixEvidence
from balance_reports.measure.seats import Seats, seat_gaps
from balance_reports.stats import gaps
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import seat_verdicts
from balance_reports.studies.sections.seats import seat_rows

Tables = Mapping[str, Seats]  # by who plays

SKILLS = ("novice", "expert")
_NEARLY = 1.5  # margins, within which a fix must surely be for its simplicity to count


def _widest(tables: Tables, names: Sequence[str]) -> Estimate:
    return gaps.widest([gap for name in names or tables for gap in seat_gaps(tables[name])])


def _is_more_level(one: Tables, other: Tables, names: Sequence[str]) -> bool:
    games = min(tables[name][0].count for tables in (one, other) for name in names or tables)
    return games >= FEW_GAMES and _widest(other, names).exceeds(_widest(one, names))


@dataclass(frozen=True)
class Standard:
    """What a fix is judged by."""

    now: Tables  # with the rules as they stand
    margin: float
    can_decide: bool  # The games of one trained network cannot.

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
        """The widest at those tables; by default, at all."""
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
        """It must help some players, and may harm others only if the widest gap of all surely shrinks."""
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
        amounts = (f"The {noun}, by seat: {', '.join(each)}." for noun, each in self.fix.amounts.items())
        return " ".join(filter(None, [self.fix.house_rule, *amounts])) or "No change."

    def summary(self, strategies: Sequence[str]) -> Row:
        def rows(table: str, seats: Seats) -> list[Row]:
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
    """To leave things as they are is a fix only if nothing beats it."""
    first, *rest = sorted((JudgedFix(fix, standard) for fix in fixes), key=JudgedFix.rank)
    return [first, *(judged for judged in rest if judged.fix.changes)]


def leader(fixes: Sequence[JudgedFix]) -> JudgedFix:
    """The best of those that are confirmed; or if none is, the best of all."""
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
