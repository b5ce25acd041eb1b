"""Which of a checkup's problems stand, and in what order."""

from collections.abc import Sequence
from dataclasses import replace

from balance_reports.page.report import Statement
from balance_reports.sections.answers import Answer
from balance_reports.stats.verdicts import holm

SLIGHT = 0.05  # A problem that is less severe than this is never among the worst, however sure it is.
_LARGE = 0.15  # Only a problem this severe is put down to another of a different subject, or explains one.
_EXPLAINS = 1 / 2  # A cause must be at least this part as severe as what it explains.
# Each problem may show in these other questions too, though they blame no card or faction in common.
_SYMPTOMS = {
    "factions": ("luck",),
    "dominant_plan": ("seats", "luck", "ties"),
    "runaway_leader": ("seats", "luck"),
    "seats": ("luck",),
    "stalls": ("length", "ties"),
}
# Of problems that blame the same thing, the one that stands first here is nearest to the cause.
_CAUSES = ("factions", "dominant_plan", "broken_cards", "combinations", "seats", "ties", "stalls")


def severity(answer: Answer) -> float:
    """From 0 to 1. A problem with no figure is a fault that was seen, such as a game that never ended."""
    certain = float(answer.verdict == "problem")
    return (
        max((gauge.severity for gauge in answer.gauges.values() if gauge.sure_severity), default=0.0)
        if answer.gauges
        else certain
    )


def corrected(answers: Sequence[Answer], questions: int = 0) -> list[Answer]:
    """The answers, with each problem left undecided that does not stand Holm's correction for them all.

    While some are still to come, `questions` is how many there will be.
    """
    p_values = [
        min((gauge.p_value for gauge in answer.gauges.values()), default=0.0)
        if answer.verdict == "problem"
        else 1.0
        for answer in answers
    ]
    asked = [place for place, answer in enumerate(answers) if answer.verdict != "not applicable"]
    padded = [p_values[place] for place in asked] + [1.0] * (questions - len(asked))
    stands = dict(zip(asked, holm(padded), strict=False))
    return [
        _doubted(answer) if answer.verdict == "problem" and not stands[place] else answer
        for place, answer in enumerate(answers)
    ]


def _doubted(answer: Answer) -> Answer:
    said = Statement(f"Likely, but not yet sure: {answer.statement.sentence}", answer.statement.detail)
    why = "Among so many questions, one might look this bad by luck."
    return replace(answer, verdict="undecided", statement=said.plus(why), advice=Statement())


def by_cause(answers: Sequence[Answer]) -> list[list[Answer]]:
    """The problems, with the worst first. Each list has a problem, and then those that it may explain."""
    left = sorted(
        (answer for answer in answers if answer.verdict == "problem"), key=lambda own: -severity(own)
    )
    groups = []
    while left:
        group = [left[0]]
        while cause := next((own for own in left if own not in group and _explains(own, group[0])), None):
            group.insert(0, cause)
        for answer in left:
            if answer not in group and any(
                _explains(own, answer) or _blame_alike(own, answer) for own in group[:1]
            ):
                group.append(answer)
        groups.append(group)
        left = [answer for answer in left if answer not in group]
    return groups


def _blame_alike(one: Answer, other: Answer) -> bool:
    return bool(set(one.blames) & set(other.blames))


def _explains(cause: Answer, symptom: Answer) -> bool:
    if severity(cause) < _EXPLAINS * severity(symptom):
        return False
    if _blame_alike(cause, symptom):
        return cause.id in _CAUSES and symptom.id not in _CAUSES[: _CAUSES.index(cause.id)]
    return symptom.id in _SYMPTOMS.get(cause.id, ()) and min(severity(cause), severity(symptom)) >= _LARGE
