"""The pairs to recommend and to avoid, and every pair's seats."""

from collections.abc import Sequence

from balance_reports.document.prose import listed, upper_first
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.dinosaur_island.twist_advice import Advice, Pick
from balance_reports.measure.goals import Goal
from balance_reports.stats.gaps import against_usual
from balance_reports.stats.pooling import Pooled
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations
from balance_reports.studies.sections.goals import all_wanted, column_of, compared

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
    _open(report, found, advice, picks["recommended"], picks["avoid"])
    report.advice = report.advice.plus(f"That is by {goals}; --goal sets others.")
    table = [
        {
            "advice": word if row["confirmed"] else f"perhaps {word}",
            "twists": found.name(row["ids"]),
            "why": upper_first("; ".join(row["reasons"])),
            "confirmed": row["confirmed"],
        }
        for word, key in (("play", "recommended"), ("avoid", "avoid"))
        for row in picks[key]
    ]
    rival = "a pair from the middle of the ranking" if advice.has_typical_pair else "no twist"
    note = (
        f"By {goals}. Each was played again on fresh games, and is confirmed if it then clearly differs from "
        f"{rival}."
    )
    report.sections.insert(0, Section("advice", "What to play, and what to avoid", note, table, is_pick=True))
    report.sections.insert(2, _ranking(found, advice, margin))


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


def _open(
    report: Report, found: Combinations, advice: Advice, best: Sequence[Row], worst: Sequence[Row]
) -> None:
    """Only what fresh games confirm is advised."""
    sure = {
        verb: [row for row in rows if row["confirmed"]] for verb, rows in (("play", best), ("avoid", worst))
    }
    firsts = {verb: rows[0] for verb, rows in sure.items() if rows}
    if not firsts:
        report.answer = Statement("No combination is shown to be clearly better or worse than the rest.")
        report.advice = Statement("Play any of them, or give this study more --games.")
        return
    ranks = {"play": "first", "avoid": "last"}
    names = {verb: found.name(row["ids"]) for verb, row in firsts.items()}
    report.answer = Statement(
        f"{', and '.join(f'{name} ranks {ranks[verb]}' for verb, name in names.items())}.",
        " ".join(f"With {names[verb]}, {row['reasons'][0]}." for verb, row in firsts.items()),
    )
    told = "; ".join(
        f"{verb} {listed((found.name(row['ids']) for row in rows), 'or')}"
        for verb, rows in sure.items()
        if rows
    )
    report.advice = Statement(f"{upper_first(told)}.")
    tried = {each.ids: each.experts for each in (*advice.recommended, *advice.avoid)}
    for verb, row in firsts.items():
        if (experts := tried[row["ids"]]) and advice.expert_usual:
            among = compared(advice.goals[0], experts, advice.expert_usual, _OTHERWISE)
            report.findings.append(f"Among experts with {names[verb]}, {among}.")
    report.trust = Statement(
        "The pairs named were picked from many, and then confirmed on fresh games.", str(report.trust)
    )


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
    return Section("ranking", "All of them, the best first", note, table, filters=("seats_against_no_twist",))
