"""The report on whether the seats are level, and on what would level them."""

from collections import Counter

from balance_reports.document.prose import listed
from balance_reports.document.report import GameReport, Report, Row, ScenarioInfo, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.studies.fairness.edge import add_sources, add_worth, one_more
from balance_reports.studies.fairness.rule import add_rule
from balance_reports.studies.fairness.setups import Study, gaps, shares, widest
from balance_reports.studies.sections.robustness import add_checks
from balance_reports.studies.sections.seats import verdict_text
from balance_reports.studies.simulate import basis

_FULL_SAMPLE = 100_000  # games that a verdict should rest on


def fairness_report(evidence: Evidence, game: GameReport, facts: ScenarioInfo, margin: float) -> Report:
    study = Study(evidence, facts.strategies[0], margin)
    subtitle = f"{len(study.setups)} set-ups; in detail, " * (len(study.setups) > 1) + facts.description
    report = Report(f"{facts.title}: are the seats fair?", subtitle, basis=basis(game, facts, checked=True))
    report.summary["setups"] = [_summary(study, setup) for setup in study.setups]
    _add_verdict(report, study)
    add_rule(report, study)
    if study.focus["gift"]:
        add_worth(report, study)
    add_sources(report, study, evidence["sources"], game)
    seat = f"Seat {evidence['checked_seat']}"
    checks = {table: gaps(seats)[seat] for table, seats in evidence["checks"].items()}
    add_checks(report, f"{seat}'s gap from an equal share", "points", checks)
    report.findings += game.caveat(facts)
    report.games_to_replay["The first game"] = 1
    return report


def _scored_seats(study: Study, setup: Row) -> list[Row]:
    rows = study.rows(setup["seats"])
    for row, score in zip(rows, setup["scores"], strict=False):  # a game may have no scores
        row["score"] = score.mean()
    return rows


def _summary(study: Study, setup: Row) -> Row:
    key = study.lever["key"]
    summary = {
        "players": setup["players"],
        **setup["options"],
        key: setup["amounts"],
        "verdict": setup["verdict"].word,
        "games_needed": setup["verdict"].games_needed,
        "seats": _scored_seats(study, setup),
        "recommended": {
            key: setup["rule"],
            "verdict": setup["rule_verdict"].word,
            "seats": study.rows(setup["rule_seats"]),
        },
    }
    if setup["gift"]:
        summary |= {"equal": study.rows(setup["equal"]), "one_more": one_more(study, setup)}
    return summary


def _add_verdict(report: Report, study: Study) -> None:
    focus = study.focus
    amounts, table = study.amounts(focus["amounts"]), _scored_seats(study, focus)
    tables = {amounts: focus["seats"]}
    if focus["gift"]:
        tables["All the same"] = focus["equal"]
        for row, seat in zip(table, focus["equal"], strict=True):
            row["with_all_the_same"] = seat.share()
    seat, gap = widest([focus["seats"]])
    title = f"{focus['verdict'].word.capitalize()}: {seat.lower()} is {gap} points from level"
    note = f"For {focus['name']}. Seats count from 1, in the order of the first turn."
    report.sections.append(Section("seats", title, note, table, study.bars(tables)))
    opening = verdict_text(focus["verdict"], study.margin)
    if len(study.setups) > 1:
        words = Counter(setup["verdict"].word for setup in study.setups)
        told = listed(
            f"{count} {'is' if count == 1 else 'are'} {word}" for word, count in words.most_common()
        )
        opening = f"Of the {len(study.setups)} set-ups, {told}"
        if len(words) == 1:
            opening = f"All {len(study.setups)} set-ups are {next(iter(words))}"
        report.sections.append(study.grid("setups", opening, "amounts", "seats", "verdict"))
    games = focus["seats"][0].count
    where = ", ".join([f"{focus['players']} players", *(f"{v} {k}" for k, v in focus["options"].items())])
    report.findings.append(
        f"{opening}. With {where} and {study.lever['noun']} {amounts}, the seats win "
        f"{listed(shares(focus['seats']).values())}, where {1 / focus['players']:.1%} is level."
        + f" That is from only {games:,} games."
        * (games < _FULL_SAMPLE)
    )
