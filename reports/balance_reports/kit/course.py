"""How a user's game unfolds: its lead, its scores as they grow, and what is taken, when and by whom."""

from collections.abc import Sequence
from dataclasses import replace

from balance_reports.evidence.course import EVERYONE, MAX_STAGE, OTHERS, WINNERS, Course, PieceUse, Stages
from balance_reports.evidence.rows import quantile
from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.prose import counted, first_few, heading
from balance_reports.page.report import Report, Row, Section
from balance_reports.sections.lead import add_calibration, add_traced_lead
from balance_reports.sections.pieces import piece_names
from balance_reports.sections.timeline import Timeline, shares_by_round, stages_of, timing_section
from balance_reports.stats.estimates import FEW_GAMES, NO_GAMES, Estimate, Sample, paired_change
from balance_reports.stats.verdicts import clear_changes

_MAX_DRAWN, _MAX_CURVES, _MAX_NAMED = 30, 6, 3
_LATE = 9  # In a short game, this tenth may already end with the last move.
_NEVER_TAKEN = PieceUse(takers=NO_GAMES, times={}, edge=NO_GAMES, rounds={}, first_rounds={})


def add_course(report: Report, sums: Sums, declared: Sequence[FigureInfo], info: ScenarioInfo) -> None:
    if sums.untraced:
        report.findings.append(
            "The games could not be followed move by move, since that asks for the score and for the card "
            f"taken at every move. {sums.untraced}"
        )
    if sums.untraced or not (course := sums.course):
        return
    games = report.summary["traced_games"] = course.games[EVERYONE].count
    if games < sums.games:
        report.basis["The course of a game"] = (
            f"The lead, the scores along the way and what is taken come from {counted(games, 'game')}, which "
            "were followed move by move."
        )
    if not info.contest.is_for_score(info.players):
        add_traced_lead(report, course, info)
    stages, timeline = stages_of(course)
    if any(map(_moves_early, course.by_tenth.scores.values())):
        _add_scores(report, stages, timeline, info)
    parts = [figure for figure in declared if figure.is_part]
    if 1 < len(parts) == len(stages.parts) and any(map(_moves_early, course.by_tenth.parts)):
        _add_parts(report, stages, timeline, parts)
    if course.pieces:
        _add_takings(report, course, timeline, info)
    if stages.fulfilled:
        add_calibration(report, stages)


def _groups(info: ScenarioInfo) -> dict[str, str]:
    """The groups of seats that are set side by side, with their labels."""
    if info.contest.is_for_score(info.players):
        return {EVERYONE: "Average"}
    if info.contest.is_cooperative:
        return {WINNERS: "Won games", OTHERS: "Lost games"}
    return {WINNERS: "Winners", OTHERS: "The others"}


def _by_stage(
    curves: dict[str, dict[int, Sample]], games: dict[int, Sample], timeline: Timeline
) -> list[Row]:
    return [
        {
            timeline.column: timeline.place(stage),
            "games": games[stage].count,
            **{name: own[stage].mean() if stage in own else None for name, own in curves.items()},
        }
        for stage in sorted(games)
    ]


def _curves_section(
    name: str, title: str, note: str, table: list[Row], labels: dict[str, str], timeline: Timeline, unit: str
) -> Section:
    common, remaining = timeline.common(table, max(row["games"] for row in table))
    series = {label: timeline.curve(common, key) for key, label in list(labels.items())[:_MAX_CURVES]}
    axis = timeline.axis("reach it")
    chart = charts.lines(
        {label: own for label, own in series.items() if own}, axis, unit, remaining=remaining
    )
    note += " Late rounds show only the games that last that long." if timeline.is_by_round else ""
    headings = {timeline.column: axis.partition(",")[0], "games": "Games", **labels}
    return Section(name, title, note, table, chart, headings)


def _moves_early(curve: dict[int, Sample]) -> bool:
    """Whether a figure changes before the last tenth of a game, and so is more than the game's result."""
    return len({own.average for tenth, own in curve.items() if tenth < _LATE}) > 1


def _middle(games: dict[int, Sample]) -> int:
    """The stage that is half-way through a usual game."""
    most = max(own.count for own in games.values())
    usual = [stage for stage in sorted(games) if 2 * games[stage].count >= most]
    return usual[max(0, len(usual) // 2 - 1)]


def _add_scores(report: Report, stages: Stages, timeline: Timeline, info: ScenarioInfo) -> None:
    everyone, contest, labels = stages.scores[EVERYONE], info.contest, _groups(info)
    table = _by_stage({group: stages.scores[group] for group in labels}, everyone, timeline)
    sign = contest.sign if contest.has_score else 1
    for row in table:
        row |= {group: row[group] and row[group].times(sign) for group in labels}
    report.summary["scores_by_stage"] = table
    middle = next(row for row in table if row[timeline.column] == timeline.place(_middle(everyone)))
    what, when = "score" if contest.has_score else "progress", timeline.after(_middle(everyone))
    title = f"The {what} averages {brief(everyone[_middle(everyone)].mean().times(sign))} {when}"
    if middle.get(WINNERS) and middle.get(OTHERS):
        own, other = (
            ("in won games", "in lost ones") if contest.is_cooperative else ("for winners", "for the others")
        )
        title = f"The {what} {when} is {brief(middle[WINNERS])} {own}, and {brief(middle[OTHERS])} {other}"
    note = "For an average seat, as if the game were scored at that moment." if contest.has_score else ""
    note += " The lowest score is the best." if contest.lowest_wins else ""
    section = _curves_section("scores_by_stage", title, note.strip(), table, labels, timeline, heading(what))
    report.sections.append(replace(section, note=section.note.strip()))


def _add_parts(report: Report, stages: Stages, timeline: Timeline, parts: Sequence[FigureInfo]) -> None:
    curves = {f"{part.name}_points": own for part, own in zip(parts, stages.parts, strict=True)}
    labels = [part.label for part in parts]
    names = {
        f"{part.name}_points": part.label if labels.count(part.label) == 1 else part.name for part in parts
    }
    table = report.summary["parts_by_stage"] = _by_stage(curves, stages.parts[0], timeline)
    largest_first = sorted(names, key=lambda key: -max(abs(own.average) for own in curves[key].values()))
    note = "For an average seat, as if the game were scored at that moment."
    note += f" The chart has the {_MAX_CURVES} largest parts." if len(parts) > _MAX_CURVES else ""
    title, names = "How each part of the score grows", {key: names[key] for key in largest_first}
    report.sections.append(_curves_section("parts_by_stage", title, note, table, names, timeline, "Points"))


def _add_takings(report: Report, course: Course, timeline: Timeline, info: ScenarioInfo) -> None:
    games, names, labels = course.games, piece_names(info), _groups(info)
    tables = [rows for rows in info.pieces.values() if any(row["id"] in course.pieces for row in rows)]
    texts = {row["id"]: row["text"] for rows in tables for row in rows}
    uses = {piece: course.pieces.get(piece, _NEVER_TAKEN) for piece in texts}
    labels = {group: label for group, label in labels.items() if games[group].count}

    def times(use: PieceUse, group: str) -> Estimate:
        found = use.times.get(group, NO_GAMES).out_of(games[group]).mean()
        return replace(found, low=max(0.0, found.low))

    table: list[Row] = [
        {
            "id": piece,
            "name": names[piece],
            "does": texts[piece],
            "seats": use.takers.out_of(games[EVERYONE]).share(),
            **{group: times(use, group) for group in dict.fromkeys([EVERYONE, *labels])},
            "usual_round": quantile(use.rounds, 0.5) if use.rounds and timeline.is_by_round else None,
        }
        for piece, use in uses.items()
    ]
    table.sort(key=lambda row: -row[EVERYONE].value)
    report.summary["taken"] = [{key: row[key] for key in row if key != "does"} for row in table]
    most = table[0]
    title = f"An average seat takes {most['name']} {counted(brief(most[EVERYONE]), 'time')} a game"
    if len(table) > 1 and most[EVERYONE].exceeds(table[1][EVERYONE]):
        title += ", more than any other card"
    report.findings += _winners_take(uses, games["edge"], {row["id"]: row for row in table})
    if never := [row["name"] for row in table if not uses[row["id"]].rounds]:
        among = counted(games[EVERYONE].count, "game")
        report.findings.append(f"In {among}, these players never took {first_few(never, _MAX_NAMED)}.")
    note = "It shows what these players do, and not what a card is worth."
    note += " Whoever is ahead can often afford more." if info.contest.has_rivals(info.players) else ""
    series = {
        label: {row["name"]: row[group] for row in table[:_MAX_DRAWN]} for group, label in labels.items()
    }
    headings = {"name": "Card", "does": "What it does", "seats": "Seats that take it"}
    headings |= {group: f"{label}: times a game" for group, label in labels.items()} | {
        "usual_round": "Usual round"
    }
    chart = charts.bars(series, "Times that a seat takes it in a game")
    report.sections.append(Section("taken", title, note, table, chart, headings))
    if timeline.is_by_round:
        _add_timing(report, course, {names[piece]: use for piece, use in uses.items() if use.rounds})


def _winners_take(uses: dict[str, PieceUse], games: Sample, rows: dict[str, Row]) -> list[str]:
    if games.count < FEW_GAMES:
        return []
    edges = {piece: paired_change(use.edge.out_of(games)) for piece, use in uses.items()}
    ahead = [piece for piece in clear_changes(edges) if edges[piece].value > 0]
    if not ahead:
        return []
    row = rows[max(ahead, key=lambda piece: edges[piece].low)]
    return [
        f"Winners take {row['name']} {counted(brief(row[WINNERS]), 'time')} a game, against "
        f"{brief(row[OTHERS])} for the others. That may be a cause of winning, or an effect."
    ]


def _add_timing(report: Report, course: Course, uses: dict[str, PieceUse]) -> None:
    rounds = {name: (use.first_rounds, course.games[EVERYONE]) for name, use in uses.items()}
    shares = shares_by_round(rounds, min(MAX_STAGE, quantile(course.by_round.lengths, 0.9)))
    note = "The share of all games in which some seat has taken it by that round."
    report.sections.append(
        timing_section("first_taken", "When each card is first taken", note, shares, "card", "Taken")
    )
