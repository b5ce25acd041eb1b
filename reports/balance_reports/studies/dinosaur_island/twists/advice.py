"""The pairs to recommend and to avoid, and every pair's seats."""

from collections.abc import Sequence

from balance_reports.document.prose import listed
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.dinosaur_island.twist_advice import Advice, Pick
from balance_reports.measure.goals import Goal
from balance_reports.stats.gaps import against_usual
from balance_reports.stats.pooling import Pooled
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations
from balance_reports.studies.sections.goals import all_wanted, column_of, compared, each_compared

_OTHERWISE = "with no twist"


def add_advice(report: Report, found: Combinations, advice: Advice, margin: float) -> None:
    """It opens the report."""
    goals = all_wanted(advice.goals, is_default=advice.is_default)
    picks = {
        "recommended": [_pick(advice, each, 1) for each in advice.recommended],
        "avoid": [_pick(advice, each, -1) for each in advice.avoid],
    }
    report.summary |= {"goals": [goal.text for goal in advice.goals], **picks}
    seats = {each.ids: _seats(each.seats, margin) for each in advice.ranked}
    for row in report.summary["twists"]:
        row |= seats[row["id"],]
    for row in report.summary["pairs"]:
        row |= seats[row["ids"]]
    sentences = [
        _finding(found, "Play", picks["recommended"], advice.recommended, advice),
        _finding(found, "Avoid", picks["avoid"], advice.avoid, advice),
    ]
    report.findings.insert(0, " ".join([*filter(None, sentences), f"That is by {goals}."]))
    table = [
        {
            "advice": word,
            "twists": found.name(row["ids"]),
            "why": "; ".join(row["reasons"]),
            "confirmed": row["confirmed"],
        }
        for word, key in (("play", "recommended"), ("avoid", "avoid"))
        for row in picks[key]
    ]
    rival = "the middling pair" if advice.has_typical_pair else "no twist"
    note = (
        f"By {goals}. Each was played again on fresh seeds, and is confirmed if it then clearly differs from "
        f"{rival}."
    )
    report.sections[:0] = [
        Section("advice", "What to play, and what to avoid", note, table),
        _ranking(found, advice, margin),
    ]


def _pick(advice: Advice, pick: Pick, sign: int) -> Row:
    """The reasons are the goals on which it stands out, the weightiest first."""

    def weight(goal: Goal) -> float:
        return sign * (
            goal.miss(advice.reference, advice.usual).value - goal.miss(pick.fresh, advice.usual).value
        )

    first, *rest = sorted(advice.goals, key=weight, reverse=True)
    reasons = [first, *(goal for goal in rest if sign > 0 or weight(goal) > 0)]
    usual = advice.fresh_usual or advice.usual
    return {
        "ids": pick.ids,
        "reasons": [compared(goal, pick.fresh, usual, _OTHERWISE) for goal in reasons],
        "confirmed": advice.gain(pick.fresh).times(sign).low > 0,
        "goals": {goal.text: goal.figure(pick.fresh) for goal in advice.goals},
        "expert": pick.experts and {goal.text: goal.figure(pick.experts) for goal in advice.goals},
    }


def _finding(
    found: Combinations, verb: str, rows: Sequence[Row], picks: Sequence[Pick], advice: Advice
) -> str:
    if not rows:
        return ""
    sure = [(row, pick) for row, pick in zip(rows, picks, strict=True) if row["confirmed"]]
    if not sure:
        return (
            f"{found.name(rows[0]['ids'])} may be one to {verb.lower()}, but fresh seeds do not confirm it."
        )
    (row, pick), others = sure[0], [found.name(each.ids) for _, each in sure[1:]]
    told = f"{verb} {found.name(pick.ids)}: {row['reasons'][0]}."
    if pick.experts and advice.expert_usual:
        told += (
            f" Among experts, {each_compared(advice.goals, pick.experts, advice.expert_usual, _OTHERWISE)}."
        )
    return f"{told} Next {'come' if len(others) > 1 else 'comes'} {listed(others)}." if others else told


def _seats(seats: Pooled, margin: float) -> Row:
    pairs = enumerate(zip(seats.shares, seats.changes, strict=True), start=1)
    return {
        "seats": [
            {"seat": seat, "win_share": share, "win_share_change": change} for seat, (share, change) in pairs
        ],
        "against_no_twist": against_usual(seats.shares, seats.changes, margin),
    }


def _ranking(found: Combinations, advice: Advice, margin: float) -> Section:
    table = [
        {
            "twists": found.name(each.ids),
            **{column_of(goal): goal.figure(each.reading) for goal in advice.goals},
            **{f"seat_{seat}": share for seat, share in enumerate(each.seats.shares, start=1)},
            "seats_against_no_twist": against_usual(each.seats.shares, each.seats.changes, margin),
        }
        for each in advice.candidates
    ]
    note = (
        "From the first pass. A pair has too few games of its own to judge the seats, so it borrows from "
        "the other pairs that share one of its cards."
    )
    return Section("ranking", "All of them, the best first", note, table)
