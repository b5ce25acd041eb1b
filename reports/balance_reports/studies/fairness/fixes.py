"""The sections on fixes: the default handicap's best amounts, every fix by rank, and their side effects."""

from collections.abc import Sequence

from balance_reports.evidence.figures import Figures, seat_gaps, widest_gap
from balance_reports.page import charts
from balance_reports.page.numbers import percent
from balance_reports.page.prose import listed, moved
from balance_reports.page.report import Report, Section, Statement, more_games
from balance_reports.sections.seats import TRAIN_AGAIN, are_vague, seat_columns, seat_wins, seats_figures
from balance_reports.stats.verdicts import clear_changes, equal_share, is_noticeable
from balance_reports.studies.fairness.evidence import FixEvidence
from balance_reports.studies.fairness.setups import (
    SKILLS,
    JudgedFix,
    Setups,
    Tables,
    by_skill,
    gap_map,
    leader,
    shares,
)

_MAX_DRAWN = 20  # The chart shows at most this many of the rules tried.

_MAX_EFFECTS = 3
_PEOPLE = {"novice": "novices", "expert": "experts"}
_SKILLS = {"novice": "beginners", "expert": "experts"}


def add_rule(report: Report, setups: Setups) -> None:
    focus, noun = setups.focus, setups.handicap.noun
    now, rule = setups.amounts(focus.amounts), setups.amounts(focus.rule)
    chart = setups.bars({f"Now: {now}": focus.seats, f"Picked: {rule}": focus.rule_seats})
    title = f"By the {noun} alone, no rule is shown to be fairer than {now}"
    if setups.handicap_alone(focus).is_confirmed:
        title = f"By the {noun} alone, {rule} suits these players best"
    note = (
        f"{setups.handicap.searched} The simplest rule inside the margin wins. On fresh games its verdict "
        f"is: {setups.focus_advised.verdict.word}."
    )
    report.sections.append(Section("rule", title, note, setups.table(focus.rule_seats), chart, is_pick=True))
    if len(setups.members) > 1:
        fair = sum(judged.verdict.word == "fair" for judged in setups.advised)
        title = (
            f"One rule for each player count is shown to make {fair} of {len(setups.members)} set-ups fair"
        )
        report.sections.append(setups.grid("rules", title, setups.advised))
        rules = {
            setup.players: setups.amounts(setup.rule)
            for setup in setups.members
            if setups.handicap_alone(setup).is_confirmed
        }
        best = "; ".join(f"{rule} for {players} players" for players, rule in rules.items())
        if best:
            report.findings.append(f"By the {noun} alone, the best is {best}. {title}.")
    report.sections.append(_tried(setups))


def _tried(setups: Setups) -> Section:
    tried = {setups.amounts(attempt.amounts): attempt.seats for attempt in setups.focus.tried}
    sides = setups.focus.sides
    table = [
        {
            setups.handicap.key: name,
            "games": seats[0].count,
            **(shares(seats, sides) if sides else seat_columns(seats, len(seats))),
        }
        for name, seats in tried.items()
    ]
    title = f"How far {len(tried)} rules got" if len(tried) > 1 else "No other rule was tried"
    note = f"For {setups.focus.name}. These guided the search, so the best of them looks better than it is."
    drawn = sorted(tried, key=lambda name: widest_gap(tried[name]).value)[:_MAX_DRAWN]
    if len(drawn) < len(tried):
        note += f" The chart has the {len(drawn)} most level."
    chart = gap_map({name: seat_gaps(seats) for name, seats in tried.items() if name in drawn}, sides)
    return Section("tried", title, note, table, chart)


def add_advice(
    report: Report, fixes: Sequence[JudgedFix], figures: Figures, own: str, *, seats_only: bool = False
) -> None:
    """Add the advice. `fixes` are ranked, and `own` names the table of the study's own players.

    `seats_only` says that the game has dealt sides, of which fair seats say nothing.
    """
    first = leader(fixes)
    report.advice = (
        _with_fix(first) if first.is_confirmed else _without_fix(fixes, own, seats_only=seats_only)
    )
    report.findings += _for_each_skill(fixes)
    if first.is_confirmed:
        for table, seats in first.tables.items():
            report.key_figures += seats_figures(seats, f"with the fix, among {_who(table)}")
        if effects := _side_effects(first.fix, figures):
            report.findings.append(f"The fix also takes {effects}.")


def add_fixes(
    report: Report, fixes: Sequence[JudgedFix], evidence: Sequence[FixEvidence], figures: Figures
) -> None:
    first = leader(fixes)
    level, unit = (100 * equal_share(next(iter(first.tables.values()))), "Equal share"), first.standard.unit
    series = {
        _who(table).capitalize(): shares(seats, first.standard.sides) for table, seats in first.tables.items()
    }
    chart = charts.bars(series, "Share of wins (%)", level=level, margin=100 * first.standard.margin)
    table = [{"table": name, **by_name} for name, by_name in series.items()]
    title = (
        f"The {unit}s with the best fix"
        if first.is_confirmed
        else f"The {unit}s with a fix that is not confirmed"
    )
    title = title if first.fix.changes else f"The {unit}s as the rules stand"
    note = f"{first.text} These games are fresh ones."
    report.sections.append(Section("fix", title, note, table, chart, is_pick=True))
    unchanged = [
        JudgedFix(fix, first.standard) for fix in evidence if not fix.changes and fix != fixes[0].fix
    ]
    table = [
        {
            "fix": judged.text,
            **{f"widest gap: {_who(name)}": widest_gap(seats) for name, seats in judged.tables.items()},
            "verdict": judged.verdict,
            "confirmed": judged.is_confirmed if judged.fix.changes else None,
            "what_else_changes": _side_effects(judged.fix, figures) or "none seen",
            "set": "; ".join(judged.fix.changes),
        }
        for judged in [*fixes, *unchanged]
    ]
    note = (
        f"The leaders, and the best of each lever alone, on fresh games. A gap is a {unit}'s distance from "
        "an equal share of the wins, in percentage points (pp). A fix is confirmed if it surely makes unfair "
        f"{unit}s more level. Of those that are level, the simplest comes first."
    )
    report.sections.append(Section("fixes", "Every fix, as the fresh games rank them", note, table))


def _who(table: str) -> str:
    return "these players" if "," in table else _PEOPLE.get(table, f"{table} players")


def _wins(tables: Tables) -> str:
    """How the seats fare, at the tables that played enough games to say."""
    decided = {table: seats for table, seats in tables.items() if not are_vague(seats)} or tables
    wins = [seat.average for seats in decided.values() for seat in seats]
    who = (
        "at every level of skill" if decided.keys() >= set(SKILLS) else f"among {listed(map(_who, decided))}"
    )
    low, high = percent(min(wins)), percent(max(wins))
    shares = low if low == high else f"from {low} to {high}"
    return f"wins {shares} of games{f', {who}' if len(tables) > 1 else ''}."


def _are_disputed(tables: Tables) -> bool:
    return any(seat.habits.by_network for seats in tables.values() for seat in seats)


def _with_fix(best: JudgedFix) -> Statement:
    wins = f"Each {best.standard.unit} then {_wins(best.tables)}"
    if best.is_level() and best.verdict != "unfair":
        return Statement(f"Use this rule: “{best.text}”", wins)
    remedy = "longer training" if _are_disputed(best.tables) else "more games"
    doubt = "it is still not level" if best.verdict == "unfair" else f"only {remedy} can tell if it is level"
    return Statement(
        f"The fairest rule found is this: “{best.text}”",
        f"{wins} That is surely fairer than now, but {doubt}.",
    )


def _without_fix(fixes: Sequence[JudgedFix], own: str, *, seats_only: bool) -> Statement:
    """The advice when no fix is confirmed. Only fair seats are a reason to keep the rules."""
    standard = fixes[0].standard
    if not standard.can_decide:
        return TRAIN_AGAIN
    words = standard.words(standard.now)
    if unfair := [table for table, word in words.items() if word == "unfair"]:
        who = f" among {listed(map(_who, unfair))}" if len(words) > 1 else ""
        problem = f"The {standard.unit}s are unfair{who}, but no fix that was tried is shown to help."
        if all(fix.verdict == "unfair" for fix in fixes):
            return Statement(f"Look for another way to level the {standard.unit}s.", problem)
        return more_games("Play more games before you pick a fix.", problem)
    if words[own] == "undecided":
        return more_games(
            "Play more games before you decide anything.",
            "They show neither that the rules need a fix nor that they need none.",
        )
    fair = {table: standard.now[table] for table, word in words.items() if word == "fair"}
    if undecided := [_who(table) for table in words if table not in fair]:
        keep = "No seat needs a handicap" if seats_only else "Keep the rules"
        is_disputed = _are_disputed({table: standard.now[table] for table in words if table not in fair})
        why = "The networks disagree too much" if is_disputed else "The games are too few"
        return Statement(
            f"{keep} for {listed(map(_who, fair))}.",
            f"{why} to tell for {listed(undecided, 'or')}.",
        )
    keep = "No seat needs a handicap." if seats_only else "Keep the rules as they are."
    return Statement(keep, f"Each {standard.unit} {_wins(fair)}")


def _for_each_skill(fixes: Sequence[JudgedFix]) -> list[str]:
    return [
        f"For {_SKILLS[table]} alone, this is fairer: “{fix.text}” "
        f"They then win {seat_wins(fix.tables[table])}."
        for table, fix in by_skill(fixes).items()
        if fix is not leader(fixes)
    ]


def _side_effects(fix: FixEvidence, figures: Figures) -> str:
    """A phrase on the side effects that are sure, and large enough to notice."""
    clear = clear_changes({name: effect.change for name, effect in fix.figures.items()})
    noticed = [name for name in clear if is_noticeable(fix.figures[name].change, fix.figures[name].before)]
    phrases = []
    for name in sorted(noticed, key=lambda name: -fix.figures[name].size)[:_MAX_EFFECTS]:
        figure, cell = figures[name], fix.figures[name]
        phrases.append(moved(figure, figure.estimate(cell.before), figure.estimate(cell.after)))
    return listed(phrases)
