"""The fixes, best first: the rule to print, and what else each changes."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance_reports.document import charts
from balance_reports.document.prose import listed, moved
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.fairness import FixEvidence
from balance_reports.measure.figures import Figures
from balance_reports.measure.seats import Seats, seat_gaps, widest_gap
from balance_reports.stats import gaps
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import clear_changes, is_noticeable, seat_verdicts
from balance_reports.studies.fairness.setups import shares
from balance_reports.studies.sections.seats import seat_rows, seat_wins, seats_figure

_NEARLY = 1.5  # margins, within which a fix must surely be for its simplicity to count
_MOST_EFFECTS = 3
_PEOPLE = {"novice": "novices", "expert": "experts"}
_SKILLS = {"novice": "beginners", "expert": "experts"}


@dataclass(frozen=True)
class Judged:
    fix: FixEvidence
    margin: float

    def gap(self, tables: Sequence[str] = ()) -> Estimate:
        """The widest at those tables; by default, at all."""
        return gaps.widest(
            [gap for name in tables or self.fix.tables for gap in seat_gaps(self.fix.tables[name])]
        )

    def is_level(self, tables: Sequence[str] = ()) -> bool:
        return self.gap(tables).value <= self.margin and self.gap(tables).high <= _NEARLY * self.margin

    def rank(self, tables: Sequence[str] = ()) -> tuple[bool, float, float]:
        gap = self.gap(tables).value
        return (False, self.fix.words, gap) if self.is_level(tables) else (True, gap, self.fix.words)

    @property
    def verdict(self) -> str:
        words = {each.word for each in seat_verdicts(list(self.fix.tables.values()), self.margin)}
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
            "widest_gap": self.gap(),
            "tables": {table: rows(table, seats) for table, seats in self.fix.tables.items()},
            "changes": {name: each.change for name, each in self.fix.figures.items()},
        }


def ranked(fixes: Sequence[FixEvidence], margin: float) -> list[Judged]:
    """To leave things as they are is a fix only if nothing beats it."""
    first, *rest = sorted((Judged(each, margin) for each in fixes), key=Judged.rank)
    return [first, *(each for each in rest if each.fix.changes)]


def by_skill(fixes: Sequence[Judged]) -> dict[str, Judged]:
    """The best for beginners and for experts, where no one rule suits all."""
    if fixes[0].is_level() or fixes[0].gap().low <= 0:
        return {}
    tables = [table for table in _SKILLS if table in fixes[0].fix.tables]
    best = {table: min(fixes, key=lambda each: each.rank([table])) for table in tables}
    return best if any(each != fixes[0] for each in best.values()) else {}


def add_fixes(report: Report, evidence: Sequence[FixEvidence], figures: Figures, margin: float) -> None:
    fixes = ranked(evidence, margin)
    first = fixes[0]
    report.advice = _advice(first)
    report.findings += _for_each_skill(fixes)
    if first.fix.changes:
        report.key_figures += [
            seats_figure(seats, f"with the fix, among {_who(table)}")
            for table, seats in first.fix.tables.items()
        ]
        if effects := _side_effects(first.fix, figures):
            report.findings.append(f"The fix also takes {effects}.")
    level = (100 / len(next(iter(first.fix.tables.values()))), "Equal share")
    series = {_who(table).capitalize(): shares(seats) for table, seats in first.fix.tables.items()}
    chart = charts.bars(series, "Share of wins (%)", level=level, margin=100 * margin)
    table = [{"table": name, **each} for name, each in series.items()]
    report.sections.append(
        Section(
            "fix",
            "The seats with the best fix" if first.fix.changes else "The seats at each level of skill",
            f"{first.text} These games are fresh ones.",
            table,
            chart,
            is_pick=True,
        )
    )
    table = [
        {
            "fix": each.text,
            **{f"widest gap: {_who(name)}": widest_gap(seats) for name, seats in each.fix.tables.items()},
            "verdict": each.verdict,
            "what_else_changes": _side_effects(each.fix, figures) or "nothing to notice",
            "set": "; ".join(each.fix.changes),
        }
        for each in [
            *fixes,
            *(Judged(each, margin) for each in evidence if not each.changes and each != first.fix),
        ]
    ]
    note = (
        "The leaders, and the best of each lever alone, on fresh games. A gap is a seat's distance from an "
        "equal share of the wins, in percentage points (pp). Of those that are level, the simplest comes "
        "first."
    )
    report.sections.append(Section("fixes", "Every fix, best first", note, table))


def _who(table: str) -> str:
    return "these players" if "," in table else _PEOPLE.get(table, f"{table} players")


def _advice(best: Judged) -> Statement:
    shares = [seat.average for seats in best.fix.tables.values() for seat in seats]
    everyone = ", at every level of skill" if len(best.fix.tables) > 1 else ""
    result = f"wins from {min(shares):.0%} to {max(shares):.0%} of games{everyone}."
    if not best.fix.changes:
        kept = (
            "Keep the rules as they are."
            if best.is_level()
            else "Keep the rules: no fix tried is seen to better them."
        )
        return Statement(kept, f"Each seat {result}")
    if best.is_level():
        return Statement(f"Use this rule: “{best.text}”", f"Each seat then {result}")
    reach = max(seat.share().half_width for seats in best.fix.tables.values() for seat in seats)
    doubt = (
        f"Luck may move each by {100 * reach:.1f} percentage points; more games would tell if that is level"
    )
    doubt = "That is still not level" if best.verdict == "unfair" else doubt
    return Statement(f"The fairest rule found is this: “{best.text}”", f"Each seat then {result} {doubt}.")


def _for_each_skill(fixes: Sequence[Judged]) -> list[str]:
    return [
        f"For {_SKILLS[table]} alone, this may be better: “{each.text}” They then win "
        f"{seat_wins(each.fix.tables[table])}."
        for table, each in by_skill(fixes).items()
        if each != fixes[0]
    ]


def _side_effects(fix: FixEvidence, figures: Figures) -> str:
    """Those that are sure, and large enough to notice."""
    clear = clear_changes({name: each.change for name, each in fix.figures.items()})
    noticed = [name for name in clear if is_noticeable(fix.figures[name].change, fix.figures[name].before)]
    told = []
    for name in sorted(noticed, key=lambda name: -fix.figures[name].size)[:_MOST_EFFECTS]:
        before = figures[name].estimate(fix.figures[name].before)
        told.append(moved(figures[name], before, before.shifted(fix.figures[name].change.value, before.kind)))
    return listed(told)
