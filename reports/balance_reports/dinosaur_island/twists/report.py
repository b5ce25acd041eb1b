"""The report on plot twists: which to play and to avoid, and which seats and styles gain from them."""

import math
from collections.abc import Sequence

from balance_reports.dinosaur_island.game import REPORT
from balance_reports.dinosaur_island.twists.effects import (
    Combinations,
    Measured,
    add_interactions,
    effects,
    pairs_section,
    wrapped,
)
from balance_reports.dinosaur_island.twists.evidence import SHOWN, Advice, FreshEffects, Pick, TwistsEvidence
from balance_reports.dinosaur_island.twists.pooling import Pooled
from balance_reports.evidence.goals import Goal, Reading
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.prose import amount, counted, listed, lower_first, named, plural, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.sections.basis import MORE_GAMES, keep_only_tables, new_report, too_few
from balance_reports.sections.checks import add_checks
from balance_reports.sections.goals import all_wanted, column_of, compared
from balance_reports.sections.seats import verdict_on_game
from balance_reports.stats.estimates import FEW_GAMES, Estimate, paired_change
from balance_reports.stats.verdicts import Verdict, against_baseline, clear_changes, seat_verdicts

_OTHERWISE, _MIDDLING = "with no twist", "with a middling pair in the first games"

_SELDOM = 0.05  # A twist that a smaller share of seats used was not really tried.
_DRAWN = ("rounds", "score")
_EFFECT_COLUMNS = ("change", "against_average", "interaction")


def add_gains(
    report: Report, found: Combinations, evidence: TwistsEvidence, info: ScenarioInfo, margin: float
) -> None:
    tables = [evidence.usual_seats, *(combination.seats for combination in evidence.closer)]
    baseline, *verdicts = (verdict_on_game(verdict, info) for verdict in seat_verdicts(tables, margin))
    report.summary["standouts"] = [
        _summary(combination, found.fresh[combination.ids], verdict, margin)
        for combination, verdict in zip(evidence.closer, verdicts, strict=True)
    ]
    closer = {found.name(combination.ids): combination for combination in evidence.closer}
    by_seat = {
        name: {f"Seat {seat}": change for seat, change in enumerate(_seat_changes(combination), start=1)}
        for name, combination in closer.items()
    }
    seats = _section("seat", by_seat, f"With no twist, their verdict on the seats is {baseline.word}.")
    for row, standout in zip(seats.rows, report.summary["standouts"], strict=True):
        row["against_no_twist"] = standout["against_no_twist"]
    by_style = {name: _style_changes(combination) for name, combination in closer.items()}
    styles = _section("style", by_style, "At tables drawn by lot from the styles.")
    report.sections += [seats, styles]
    report.findings += [f"{seats.title}.", f"{styles.title}."]


def _seat_changes(closer: FreshEffects) -> list[Estimate]:
    return [paired_change(change, is_share=True) for change in closer.seat_changes]


def _style_changes(closer: FreshEffects) -> dict[str, Estimate]:
    return {name: paired_change(style, is_share=True) for name, style in closer.styles.items()}


def _summary(closer: FreshEffects, measured: Measured, verdict: Verdict, margin: float) -> Row:
    seats = enumerate(zip(closer.seats, _seat_changes(closer), strict=True), start=1)
    return {
        "ids": closer.ids,
        **{f"{name}_change": change for name, change in measured.change.of.items()},
        "verdict": verdict.word,
        "against_no_twist": against_baseline(
            [seat.share() for seat in closer.seats], _seat_changes(closer), margin
        ),
        "seats": [
            {"seat": seat, "win_share": wins.share(), "win_share_change": change}
            for seat, (wins, change) in seats
        ],
        "styles": _style_changes(closer),
    }


def _section(noun: str, cells: charts.Series, note: str) -> Section:
    changes = {
        (row, column): change
        for row, cell in cells.items()
        for column, change in cell.items()
        if not math.isnan(change.value)  # A style may have sat in no game.
    }
    title = f"No {noun}'s wins clearly move"
    if clear := clear_changes(changes):
        row, column = max(clear, key=lambda place: abs(changes[place].value))
        title = (
            f"The {noun} whose wins move most is {column.lower()}, by {hedged(changes[row, column])} with "
            f"{row}"
        )
    chart = heat_map(
        {wrapped(row): cell for row, cell in cells.items()},
        "Change in wins (percentage points)",
        greyed=[(wrapped(row), column) for row, column in changes.keys() - clear],
    )
    table = [{"twists": row, **cell} for row, cell in cells.items()]
    return Section(f"{noun}s", title, f"On fresh games; grey is undecided. {note}", table, chart)


def add_advice(report: Report, found: Combinations, advice: Advice, margin: float) -> None:
    """Add the answer and the advice, and put their sections at the top of the report."""
    goals = all_wanted(advice.goals, is_default=advice.is_default)
    picks = {
        "recommended": [_pick(advice, pick, 1) for pick in advice.recommended],
        "avoid": [_pick(advice, pick, -1) for pick in advice.avoid],
    }
    report.summary |= {"goals": [goal.text for goal in advice.goals], **picks}
    seats = {candidate.ids: _seats(candidate.seats, margin) for candidate in advice.ranked}
    for row in report.summary["twists"]:
        row |= seats[row["id"],]
    for row in report.summary["pairs"]:
        row |= seats[row["ids"]]
    _add_answer(report, found, advice, picks["recommended"], picks["avoid"])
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
    """Clauses on the goals by which a pick stands out in the advice's direction, the weightiest first."""
    baseline = advice.fresh_usual or advice.usual

    def weight(goal: Goal, rival: Reading) -> float:
        values = [goal.figure(reading).value for reading in (rival, pick.fresh)]
        if goal.has_range and all(goal.low <= value <= goal.high for value in values):
            return 0.0
        return sign * (goal.miss(rival, advice.usual).value - goal.miss(pick.fresh, advice.usual).value)

    weights = {goal.text: weight(goal, advice.fresh_reference) for goal in advice.goals}
    return [
        compared(goal, pick.fresh, baseline, _OTHERWISE)
        if weight(goal, baseline) > 0
        else compared(goal, pick.fresh, advice.reference, _MIDDLING)
        for goal in sorted(advice.goals, key=lambda goal: -weights[goal.text])
        if weights[goal.text] > 0
    ]


def _pick(advice: Advice, pick: Pick, sign: int) -> Row:
    """The summary of one pick. `sign` is 1 for one to play, and -1 for one to avoid."""
    reasons = _reasons(advice, pick, sign) if pick.fresh.games >= FEW_GAMES else []
    return {
        "ids": pick.ids,
        "reasons": reasons,
        "confirmed": bool(reasons) and advice.gain(pick.fresh, advice.fresh_reference).times(sign).low > 0,
        "goals": {goal.text: goal.figure(pick.fresh) for goal in advice.goals},
        "expert": pick.experts and {goal.text: goal.figure(pick.experts) for goal in advice.goals},
    }


def _add_answer(
    report: Report, found: Combinations, advice: Advice, best: Sequence[Row], worst: Sequence[Row]
) -> None:
    """Set the report's answer and advice, from only those picks that fresh games confirm."""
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
    clauses = "; ".join(
        f"{verb} {listed((found.name(row['ids']) for row in rows), 'or')}"
        for verb, rows in sure.items()
        if rows
    )
    report.advice = Statement(f"{upper_first(clauses)}.")
    tried = {pick.ids: pick.experts for pick in (*advice.recommended, *advice.avoid)}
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
        "against_no_twist": against_baseline(seats.shares, seats.changes, margin),
    }


def _ranking(found: Combinations, advice: Advice, margin: float) -> Section:
    table = [
        {
            "twists": found.name(candidate.ids),
            **{column_of(goal): goal.figure(candidate.reading) for goal in advice.goals},
            **{f"seat_{seat}": share for seat, share in enumerate(candidate.seats.shares, start=1)},
            "seats_against_no_twist": against_baseline(
                candidate.seats.shares, candidate.seats.changes, margin
            ),
        }
        for candidate in advice.candidates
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


def twists_report(evidence: TwistsEvidence, info: ScenarioInfo, margin: float, *, in_depth: bool) -> Report:
    found = Combinations(evidence, info)
    subtitle = ", ".join(phrase for topic, phrase in info.phrases.items() if topic != "twists")
    report = new_report("what do the plot twists do?", REPORT, info, subtitle, checked=True)
    report.summary |= {
        "no_twist": {name: SHOWN[name].estimate(sample) for name, sample in found.usual.items()},
        "no_twist_fresh": {name: SHOWN[name].estimate(sample) for name, sample in found.fresh_usual.items()},
        "twists": [{"id": single.ids[0], **single.columns(*_EFFECT_COLUMNS)} for single in found.singles],
        "pairs": [{"ids": pair.ids, **pair.columns(*_EFFECT_COLUMNS)} for pair in found.pairs],
    }
    for drawn in _DRAWN:
        _add_range(report, found, drawn)
    report.sections.append(
        pairs_section(found, evidence.advice, as_matrix=bool(found.pairs) and not in_depth)
    )
    if found.pairs and in_depth:
        report.sections += [
            effects(found, "combinations", found.pairs, drawn, "Together") for drawn in _DRAWN
        ]
    report.sections += [effects(found, "singles", found.singles, drawn, "On its own") for drawn in _DRAWN]
    add_gains(report, found, evidence, info, margin)
    add_interactions(report, found)
    figure, name = SHOWN[evidence.headline_figure], found.name(evidence.headline_ids)
    what, claim = (
        f"The change in {lower_first(figure.label)} with {name}",
        f"What {name} does to {named(figure)}",
    )
    report.trust = add_checks(
        report, what, figure.unit or lower_first(figure.label), evidence.checks, claim=claim
    )
    if evidence.advice:
        add_advice(report, found, evidence.advice, margin)
    else:
        report.answer = Statement(report.findings.pop(0))
        report.advice = Statement(
            "Play this study again for the pairs to recommend.", "This run is from before it gave any."
        )
    if found.fresh_games < FEW_GAMES:
        keep_only_tables(report)
        report.answer, report.advice = (
            too_few(found.fresh_games, "what the twists do", "fresh game"),
            MORE_GAMES,
        )
    report.findings += [*_unused(found), *_stand_ins(found)]
    report.games = {
        "A game with no twist": GameLink(1),
        f"The same deal with {name}": GameLink(1, ",".join(evidence.headline_ids)),
    }
    return report


def _add_range(report: Report, found: Combinations, name: str) -> None:
    """Add a figure's range.

    Its ends are picked by screening but quoted from fresh games, since luck flatters an extreme.
    """
    again = [combination for combination in found.screened if combination.ids in found.fresh]
    again.sort(key=lambda combination: combination.change.of[name].value)
    figure, (baseline, _) = SHOWN[name], found.before_and_after(again[0].ids, name)
    picked = {
        combination.name: found.before_and_after(combination.ids, name)[1]
        for combination in (again[0], again[-1])
    }
    ends = dict(sorted(picked.items(), key=lambda item: item[1].value))
    if len(set(map(brief, ends.values()))) < len(ends):
        ends = {listed(ends, "or"): next(iter(ends.values()))}
    extremes = listed((f"{amount(figure, value)} with {twists}" for twists, value in ends.items()), "to")
    verb = "runs from" if len(ends) > 1 else "is"
    subject = "the number of rounds" if name == "rounds" else "the average score"
    report.findings.append(f"In {counted(found.fresh_games, 'fresh game')}, {subject} {verb} {extremes}.")
    values = " to ".join(map(brief, ends.values()))
    noun = plural("round", values) if name == "rounds" else lower_first(figure.label)
    label = f"{noun}, against {brief(baseline)} with no twist"
    label += " in the same fresh games" if found.fresh_usual else ""
    report.key_figures.append(KeyFigure(f"{values} {figure.unit}".rstrip(), label))


def _unused(found: Combinations) -> list[str]:
    names = listed(single.name for single in found.singles if single.used and single.used.value < _SELDOM)
    return [f"These players hardly used {names}, so that is untested, not harmless."] if names else []


def _stand_ins(found: Combinations) -> list[str]:
    guessed = [single.name for single in found.singles if found.cards[single.ids[0]]["source"] == "estimated"]
    what = (
        "is a stand-in, not a published card" if len(guessed) == 1 else "are stand-ins, not published cards"
    )
    return [f"{listed(guessed)} {what}."] if guessed else []
