"""The pairs to recommend and to avoid, and every pair's seats."""

from collections.abc import Sequence

from balance_reports.document.prose import counted, listed, upper_first
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.dinosaur_island.twist_advice import Advice, Pick
from balance_reports.measure.goals import Goal, Reading
from balance_reports.stats.estimates import FEW_GAMES
from balance_reports.stats.gaps import against_usual
from balance_reports.stats.pooling import Pooled
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations
from balance_reports.studies.sections.few_games import MORE_GAMES
from balance_reports.studies.sections.goals import all_wanted, column_of, compared

_OTHERWISE, _MIDDLING = "with no twist", "with a middling pair in the first games"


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
    report.advice = report.advice.plus(f"The twists are judged by {goals}; --goal sets others.")
    table = [
        {
            "advice": word if row["confirmed"] else "undecided",
            "twists": found.name(row["ids"]),
            "why": upper_first("; ".join(row["reasons"]))
            if row["confirmed"]
            else f"It ranked {place} in the first games, but the fresh ones do not confirm that",
            "confirmed": row["confirmed"],
        }
        for word, key, place in (("play", "recommended", "high"), ("avoid", "avoid", "low"))
        for row in picks[key]
    ]
    note = (
        f"By {goals}. Each was played again on {counted(found.fresh_games, 'fresh game')}, which give these "
        f"figures, and is confirmed if it then clearly differs from {_rival(advice)}."
    )
    title = "What to play, and what to avoid"
    if not any(row["confirmed"] for row in table):
        title = "Nothing is confirmed as better or worse"
    report.sections.insert(0, Section("advice", title, note, table, is_pick=True))
    report.sections.insert(2, _ranking(found, advice, margin))


def _rival(advice: Advice) -> str:
    return "a middling pair" if advice.has_typical_pair else "no twist"


def _reasons(advice: Advice, pick: Pick, sign: int) -> list[str]:
    """The goals on which it stands out in the direction of the advice, the weightiest first."""
    usual = advice.fresh_usual or advice.usual

    def weight(goal: Goal, rival: Reading) -> float:
        values = [goal.figure(reading).value for reading in (rival, pick.fresh)]
        if goal.has_range and all(goal.low <= value <= goal.high for value in values):
            return 0.0
        return sign * (goal.miss(rival, advice.usual).value - goal.miss(pick.fresh, advice.usual).value)

    weights = {goal.text: weight(goal, advice.fresh_reference) for goal in advice.goals}
    return [
        compared(goal, pick.fresh, usual, _OTHERWISE)
        if weight(goal, usual) > 0
        else compared(goal, pick.fresh, advice.reference, _MIDDLING)
        for goal in sorted(advice.goals, key=lambda goal: -weights[goal.text])
        if weights[goal.text] > 0
    ]


def _pick(advice: Advice, pick: Pick, sign: int) -> Row:
    """`sign` is 1 for one to play, and -1 for one to avoid."""
    reasons = _reasons(advice, pick, sign) if pick.fresh.games >= FEW_GAMES else []
    return {
        "ids": pick.ids,
        "reasons": reasons,
        "confirmed": bool(reasons) and advice.gain(pick.fresh, advice.fresh_reference).times(sign).low > 0,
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
        report.answer = Statement(f"Nothing is shown to be better or worse than {_rival(advice)}.")
        report.advice = MORE_GAMES
        return
    ways = {"play": "better", "avoid": "worse"}
    names = {verb: found.name(row["ids"]) for verb, row in firsts.items()}
    (way, name), *other = ((ways[verb], name) for verb, name in names.items())
    report.answer = Statement(
        f"{name} does {way} than {_rival(advice)}{''.join(f', and {name} {way}' for way, name in other)}.",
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
        if (experts := tried[row["ids"]]) and advice.expert_usual and experts.games >= FEW_GAMES:
            among = compared(advice.goals[0], experts, advice.expert_usual, _OTHERWISE)
            report.findings.append(f"Among experts with {names[verb]}, {among}.")
    report.trust = Statement(
        "What is advised was picked first, and then confirmed on fresh games.", str(report.trust)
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
        f"{found.first_note} A pair has too few games of its own to judge the seats, so it borrows from "
        "the other pairs that share one of its cards."
    )
    return Section(
        "ranking",
        "All of them, as the first games rank them",
        note,
        table,
        filters=("seats_against_no_twist",),
    )
