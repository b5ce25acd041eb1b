"""The report of `checkup`: the worst problems whole, and a line for each other question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.prose import counted, plural
from balance_reports.page.report import Checklist, Item, KeyFigure, Report, Statement
from balance_reports.sections.answers import Answer
from balance_reports.sections.basis import MORE_GAMES, new_report
from balance_reports.studies.checkup.changes import changes_since, since_item
from balance_reports.studies.checkup.evidence import Reading, Readings
from balance_reports.studies.checkup.ranking import SLIGHT, by_cause, corrected, severity

_WORST = 3  # This many problems are shown whole.
_METHOD = (
    "A problem is a figure that is surely beyond what counts as fine, after a correction for the number of "
    "questions. Fine means surely within it, and anything else is undecided. The more often a flaw would "
    "decide who wins, the higher it is ranked. A quick first look settles the clear questions, and the "
    "rest of the time goes to the others, on fresh seeds."
)


def label_of(answer: Answer) -> str:
    is_slight = answer.verdict == "problem" and severity(answer) < SLIGHT
    return "Slight problem" if is_slight else answer.verdict.capitalize()


def line_of(answer: Answer) -> str:
    return f"{label_of(answer)}: {answer.statement.sentence}"


def readings_of(answers: Sequence[Answer]) -> dict[str, Reading]:
    return {
        answer.id: Reading(
            verdict=answer.verdict, sentence=answer.statement.sentence, gauges=dict(answer.gauges)
        )
        for answer in corrected(answers)
    }


def checkup_report(
    answers: Sequence[Answer],
    questions: Mapping[str, str],
    earlier: Readings | None,
    game: GameReport,
    info: ScenarioInfo,
) -> Report:
    """`questions` has each question as a designer would ask it, by the id of its answer."""
    report, judged = new_report("what is wrong with this game?", game, info), corrected(answers)
    groups = by_cause(judged)
    worst = [group for group in groups if severity(group[0]) >= SLIGHT][:_WORST]
    leading = [group[0] for group in worst]
    ranked = [*leading, *(answer for group in groups for answer in group if answer not in leading)]
    for verdict in ("undecided", "fine", "not applicable"):
        ranked += [answer for answer in judged if answer.verdict == verdict]
    others = [answer for answer in ranked[len(leading) :] if answer.verdict != "not applicable"]
    _add_opening(report, leading, others, info)
    report.warnings += [answer.warning for answer in judged if answer.warning]
    report.basis["The verdicts"] = _METHOD
    report.summary |= {
        "players": info.players,
        "strategy": info.strategies[0],
        "questions": [_summary_of(answer, questions[answer.id], groups) for answer in ranked],
        "since": None,
    }
    since = _add_changes(report, earlier, answers, info) if earlier else None
    for number, answer in enumerate(leading, start=1):
        advice = f" What to try: {answer.advice}" if answer.advice.sentence else ""
        report.findings.append(f"Problem {number}: {answer.statement}{advice}")
    report.findings += map(line_of, others)
    report.checklist = Checklist(
        [_item(report, group[0], questions, group[1:]) for group in worst],
        [_item(report, answer, questions) for answer in others],
        {questions[own.id]: own.statement.sentence for own in ranked if own.verdict == "not applicable"},
        since,
    )
    return report


def _add_opening(
    report: Report, worst: Sequence[Answer], others: Sequence[Answer], info: ScenarioInfo
) -> None:
    counts = Counter(answer.verdict for answer in (*worst, *others))
    undecided, slight = counts["undecided"], [answer for answer in others if answer.verdict == "problem"]
    if worst:
        first, *later = worst
        then = " ".join(answer.statement.sentence for answer in later)
        rank = "That is the worst problem." if counts["problem"] > 1 else "No other problem was found."
        report.answer = Statement(first.statement.sentence, rank).plus(then and f"Next: {then}")
        again = "Then run the checkup again, and it will say what got better and what got worse."
        report.advice = Statement(first.advice.sentence or "Mend that first.", again)
    elif undecided > counts["fine"] + len(slight):
        report.answer = Statement("These games are too few to say what is wrong.")
        report.advice = MORE_GAMES
    else:
        flaws = " ".join(answer.statement.sentence for answer in slight)
        report.answer = Statement(
            f"No {'serious ' if slight else ''}problem was found.",
            f"{'This one is' if len(slight) == 1 else 'These are'} real, but slight: {flaws}"
            if slight
            else "",
        )
        report.advice = Statement(
            "Take the game to a table.", "What a program cannot judge is whether it is clear, and fun."
        )
    asked = counted(counts.total(), "question")
    unsure = f"{undecided} of the {asked} {'is' if undecided == 1 else 'are'} undecided, and may hide more."
    report.trust = Statement(
        unsure if undecided else f"All {asked} were decided, for these players.",
        f"Programs played these games, by the strategy '{info.strategies[0]}', and people may differ.",
    )
    report.basis["Players"] = (
        f"The strategy '{info.strategies[0]}' had every seat, except where a question sets it against "
        "others. These are programs, and people may play differently."
    )
    labels = {"problem": plural("problem", counts["problem"]), "undecided": "undecided", "fine": "fine"}
    report.key_figures = [
        KeyFigure(str(count), labels[verdict])
        for verdict, count in sorted(counts.items(), key=lambda pair: list(labels).index(pair[0]))
    ]


def _item(
    report: Report, answer: Answer, questions: Mapping[str, str], related: Sequence[Answer] = ()
) -> Item:
    """Make an answer's item, and add its evidence and its game to the report."""
    sections = [replace(own, name=f"{answer.id}_{own.name}") for own in answer.sections[:1]]
    games = dict(list(answer.games.items())[:1]) if answer.verdict == "problem" else {}
    report.sections += sections
    report.games |= games
    return Item(
        questions[answer.id],
        label_of(answer),
        answer.statement,
        answer.advice if answer.verdict != "fine" else Statement(),
        next(iter(sections), None),
        list(games),
        [own.statement.sentence for own in related],
    )


def _summary_of(answer: Answer, question: str, groups: Sequence[Sequence[Answer]]) -> dict[str, object]:
    return {
        "id": answer.id,
        "verdict": answer.verdict,
        "answer": str(answer.statement),
        "question": question,
        "advice": str(answer.advice),
        "severity": severity(answer) if answer.verdict == "problem" else None,
        "explained_by": next((group[0].id for group in groups if answer in group[1:]), None),
        "figures": {key: gauge.figure for key, gauge in answer.gauges.items()},
    }


def _add_changes(report: Report, earlier: Readings, answers: Sequence[Answer], info: ScenarioInfo) -> Item:
    changes = changes_since(earlier, readings_of(answers))
    item = since_item(earlier, changes, info.strategies[0])
    report.summary["since"] = {
        "run": earlier.name,
        "changes": [{"id": change.id, "change": change.way, "text": change.text} for change in changes],
    }
    report.findings += [f"Since the last checkup, “{earlier.name}”: {item.statement.sentence}", *item.related]
    report.sections += [item.section] if item.section else []
    return item
