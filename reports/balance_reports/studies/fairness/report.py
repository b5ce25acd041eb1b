"""The report on whether the seats are level, and on what would level them."""

from collections import Counter
from collections.abc import Sequence

from balance_reports.document.game import GameReport
from balance_reports.document.numbers import brief
from balance_reports.document.prose import listed
from balance_reports.document.report import GameLink, Report, Row, Section
from balance_reports.measure.fairness import FairnessEvidence, FixEvidence, SetupEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import seat_gaps
from balance_reports.studies.fairness.edge import add_sources, add_worth, one_more
from balance_reports.studies.fairness.fixes import add_fixes, by_skill, ranked
from balance_reports.studies.fairness.rule import add_rule
from balance_reports.studies.fairness.setups import Judged, Setups
from balance_reports.studies.sections.basis import new_report
from balance_reports.studies.sections.robustness import add_checks, has_other_players
from balance_reports.studies.sections.seats import BY_LOT, seats_answer, seats_figure, seats_note

_FULL_SAMPLE = 100_000  # games that a verdict should rest on


def fairness_report(
    evidence: FairnessEvidence, game: GameReport, info: ScenarioInfo, margin: float
) -> Report:
    setups, subtitle = Setups(evidence, info.strategies, margin), info.description
    if len(setups.each) > 1:
        subtitle = f"{len(setups.each)} set-ups; in detail, {subtitle}"
    checked = has_other_players(evidence.checks)
    report = new_report("are the seats fair?", game, info, subtitle, checked=checked)
    report.summary["setups"] = [
        _summary(setups, *pair, evidence) for pair in zip(setups.now, setups.advised, strict=True)
    ]
    _add_verdict(report, setups, by_lot=game.starts_by_lot(info))
    if evidence.fixes:
        add_fixes(report, evidence.fixes, game.measures.figures, margin)
    if evidence.tries_handicap:
        add_rule(report, setups, is_advice=not evidence.fixes)
    if setups.focus.worth:
        add_worth(report, setups, setups.focus.worth)
    add_sources(report, setups, evidence.sources, game)
    _add_trust(report, evidence, 1 / info.players)
    report.games["A game as the rules stand"] = GameLink(1)
    return report


def _add_trust(report: Report, evidence: FairnessEvidence, level: float) -> None:
    seat = evidence.checked_seat
    checks = {lineup: seat_gaps(seats)[seat - 1] for lineup, seats in evidence.checks.items()}
    side = "advantage" if checks["own"].value > 0 else "disadvantage"
    report.trust = add_checks(
        report,
        f"Seat {seat}'s gap from an equal share",
        "percentage points",
        checks,
        claim=f"Seat {seat}'s {side}",
        written=lambda gap: f"{brief(gap.shifted(level, 'share'))} of wins",
    ).plus("The advice was picked on some games, and then measured on fresh ones.")
    if (games := evidence.setups[evidence.focus].seats[0].count) < _FULL_SAMPLE:
        report.trust = report.trust.plus(f"The verdict on this set-up is from {games:,} games.")


def _scored_seats(setups: Setups, setup: SetupEvidence) -> list[Row]:
    rows = setups.rows(setup.seats)
    for row, score in zip(rows, setup.scores, strict=False):  # a game may have no scores
        row["score"] = score.mean()
    return rows


def _summary(setups: Setups, now: Judged, advised: Judged, evidence: FairnessEvidence) -> Row:
    setup, key = now.setup, setups.handicap.key
    summary = {
        "players": setup.players,
        **setup.options,
        key: now.amounts,
        "verdict": now.verdict.word,
        "games_needed": now.verdict.games_needed,
        "seats": _scored_seats(setups, setup),
    }
    if evidence.tries_handicap:
        summary["recommended"] = {
            key: advised.amounts,
            "verdict": advised.verdict.word,
            "seats": setups.rows(advised.seats),
        }
    searched = evidence.fixes if setup is setups.focus else []
    fixes = ranked(searched or [_as_fix(setups, advised)], setups.margin)
    summary["fixes"] = [each.summary(setups.strategies) for each in fixes]
    skills = by_skill(fixes)
    for table, name in (("novice", "for_beginners"), ("expert", "for_experts")):
        summary[name] = skills[table].fix.changes if table in skills else None
    if setup.worth:
        summary |= {"equal": setups.rows(setup.worth.equal), "one_more": one_more(setups, setup.worth)}
    return summary


def _as_fix(setups: Setups, advised: Judged) -> FixEvidence:
    """The usual handicap's best rule, for a set-up in which nothing else was tried."""
    handicap, is_change = setups.handicap, advised.amounts != advised.setup.amounts
    table = ",".join(setups.strategies) if len(set(setups.strategies)) > 1 else setups.strategies[0]
    return FixEvidence(
        changes=[f"{handicap.key}=[{','.join(map(str, advised.amounts))}]"] if is_change else [],
        levers=[handicap.lever or handicap.key] if is_change else [],
        house_rule="",
        amounts={handicap.noun: list(map(handicap.form.format, advised.amounts))} if is_change else {},
        words=int(is_change),
        tables={table: list(advised.seats)},
        figures={},
    )


def _add_verdict(report: Report, setups: Setups, *, by_lot: bool) -> None:
    focus, verdict = setups.focus, setups.focus_now.verdict
    amounts, table = setups.amounts(focus.amounts), _scored_seats(setups, focus)
    rules = {amounts: focus.seats}
    if focus.worth:
        rules["Equal amounts"] = focus.worth.equal
        for row, wins in zip(table, focus.worth.equal, strict=True):
            row["with_all_the_same"] = wins.share()
    report.answer = seats_answer(
        focus.seats, verdict, setups.margin, is_order=len(set(setups.strategies)) == 1 and not by_lot
    )
    report.key_figures.append(seats_figure(focus.seats, "wins by seat, as the rules stand"))
    note = f"For {focus.name}. The bars are named by the {setups.handicap.noun}. {seats_note(by_lot=by_lot)}"
    report.sections.append(
        Section("seats", report.answer.sentence.rstrip("."), note, table, setups.bars(rules))
    )
    if verdict.games_needed:
        report.answer = report.answer.plus(f"About {verdict.games_needed:,} games would probably tell.")
    if by_lot:
        report.answer = report.answer.plus(BY_LOT)
    if len(setups.each) > 1:
        report.answer = report.answer.plus(f"That is with {focus.name}. {_every_verdict(setups.now)}.")
        report.sections.append(setups.grid("setups", _every_verdict(setups.now), setups.now))


def _every_verdict(judged: Sequence[Judged]) -> str:
    words = Counter(each.verdict.word for each in judged)
    if len(words) == 1:
        return f"All {len(judged)} set-ups are {next(iter(words))}"
    told = listed(f"{count} {'is' if count == 1 else 'are'} {word}" for word, count in words.most_common())
    return f"Of the {len(judged)} set-ups, {told}"
