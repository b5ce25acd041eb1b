"""Who leads a game as it goes: comebacks, changes of lead, when the winner is known, and a runaway leader."""

import math
from dataclasses import replace

from balance_reports.evidence.course import (
    CHANCE_BINS,
    CHANCES,
    CLEAR_LEAD,
    SCORES,
    Course,
    Lead,
    Stages,
)
from balance_reports.evidence.gauge import Gauge
from balance_reports.evidence.rows import quantile
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.prose import counted
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement, more_games
from balance_reports.sections.answers import Answer
from balance_reports.sections.timeline import BY_ROUND, Timeline, stages_of
from balance_reports.stats.estimates import FEW_GAMES

RUNAWAY_LEADER = "runaway_leader"
_KNOWN = 0.9  # The winner is usually known once the leader wins this share of all the games.
_MOSTLY_LEVEL = 0.9  # If this share of the games is level at half-time, the scores do not say who leads.
_MAX_MISJUDGED = 0.05  # Sound chances are not surely further than this from the wins, on average.
# A leader runs away if it escapes this part of the upsets that luck alone would bring, and this share of
# the games at least.
_ESCAPED, _MIN_ESCAPED = 1 / 3, 0.05

_BY_SCORES = "The leader is whoever would win if the game were scored at that moment, hidden points included."
_BY_CHANCES = (
    "The leader is whoever the trained players give the best chance of winning, as judged by the next seat "
    "to choose."
)
_MISLEADING = (
    "Points at half-time are a poor guide to who is ahead: whoever has most wins less than an equal share. "
    "Early spending may pay off late, or the rules may hold the leader back."
)
_FORESEEN = {"games": "Games", "leader_wins": "The likelier result comes true"}


def is_calibrated(stages: Stages) -> bool:
    """Whether the favourites won about as often as the networks said that they would."""
    games = sum(wins.count for wins in stages.fulfilled.values())
    misjudged = 0.0
    for place, wins in stages.fulfilled.items():
        said, share = stages.foretold[place].average, wins.share()
        misjudged += wins.count / games * max(0.0, share.low - said, said - share.high)
    return misjudged <= _MAX_MISJUDGED


def measure_of(stages: Stages) -> str:
    """What says best who leads, or nothing. The chances do, unless the scores prove the better guide."""
    scores, chances = (
        lead if (lead := stages.leads.get(name)) and lead.is_level.average < _MOSTLY_LEVEL else None
        for name in (SCORES, CHANCES)
    )
    if not (scores and chances):
        return CHANCES if chances else SCORES if scores else ""
    by_scores, by_chances = scores.half_time.share(), chances.half_time.share()
    if by_scores.exceeds(by_chances) or not (is_calibrated(stages) or by_chances.exceeds(by_scores)):
        return SCORES
    return CHANCES


def _scores_mislead(stages: Stages, info: ScenarioInfo) -> bool:
    """Whether the leader is judged on points, though it wins less often than a seat picked by lot."""
    if measure_of(stages) != SCORES or info.contest.has_dealt_sides:
        return False
    return stages.leads[SCORES].half_time.share().high < 1 / (len(info.contest.sides) or info.players)


def known_after(lead: Lead) -> int | None:
    """The first stage from which nine games in ten are over or led by their winner, if most go on then."""
    games, known = lead.half_time.count, None
    for stage, wins in sorted(lead.leader_wins.items(), reverse=True):
        if wins.count - wins.total > (1 - _KNOWN) * games:
            break
        known = stage if 2 * wins.count >= games else None
    return known


def lead_section(lead: Lead, timeline: Timeline, info: ScenarioInfo, note: str) -> Section:
    table: list[Row] = [
        {timeline.column: timeline.place(stage), "games": wins.count, "leader_wins": wins.share()}
        for stage, wins in sorted(lead.leader_wins.items())
        if stage
    ]
    common, remaining = timeline.common(table, lead.half_time.count)
    half_time, axis = brief(lead.half_time.share()), timeline.axis("go on after it")
    if info.contest.is_cooperative:
        series = {"": timeline.curve(common, "leader_wins")}
        chart = charts.lines(series, axis, "The likelier result comes true (%)", remaining=remaining)
        title = f"At half-time, the result can be foreseen in {half_time} of games"
        return Section(
            "lead", title, note, table, chart, {timeline.column: axis.partition(",")[0], **_FORESEEN}
        )
    name = "The leader after this round" if timeline.is_by_round else "The leader at this point"
    level = (
        None
        if info.contest.has_dealt_sides
        else (100 / (len(info.contest.sides) or info.players), "Equal share")
    )
    series = {name: timeline.curve(common, "leader_wins")}
    chart = charts.lines(series, axis, "Goes on to win (%)", level=level, remaining=remaining)
    return Section("lead", f"The half-time leader wins {half_time} of games", note, table, chart)


def add_lead(
    report: Report,
    lead: Lead,
    info: ScenarioInfo,
    note: str,
    timeline: Timeline = BY_ROUND,
    *,
    last: str = "last",
    counts_changes: bool = True,
) -> None:
    """Add the comebacks, the changes of lead and when the winner is known. `note` says who leads."""
    changes, comeback, half_time = lead.changes.mean(), lead.comeback.share(), lead.half_time.share()
    known = known_after(lead)
    report.summary |= {
        "lead_changes": changes if counts_changes else None,
        "comeback": comeback,
        "half_time_leader_wins": half_time,
        f"known_after_{timeline.column}": None if known is None else timeline.place(known),
    }
    if not any(lead.leader_wins):  # Games of one round have no half-time.
        return
    if info.contest.is_cooperative:
        report.findings.append(_known_text("result", known, timeline))
    else:
        who = "side that" if info.contest.sides else "player who"
        report.key_figures.append(KeyFigure(brief(half_time), "of games go to the half-time leader"))
        report.findings += [
            f"The {who} is {last} at half-time comes back to win {brief(comeback)} of games.",
            _known_text("winner", known, timeline),
        ]
    if counts_changes:
        note += (
            f" The {'outlook' if info.contest.is_cooperative else 'lead'} changes "
            f"{counted(brief(changes), 'time')} a game, and at most "
            f"{counted(quantile(lead.change_counts, 0.9), 'time')} in nine games of ten."
        )
    report.sections.append(lead_section(lead, timeline, info, note))


def _known_text(what: str, known: int | None, timeline: Timeline) -> str:
    if known is None:
        last = "round" if timeline.is_by_round else "moves"
        return f"The {what} is usually in doubt until the last {last}."
    when = timeline.after(known) if known else "from the start"
    return f"The {what} is usually known {when}: nine games in ten are then over, or end as expected."


def leader_note(stages: Stages, info: ScenarioInfo) -> str:
    """Say who counts as the leader, and why."""
    if measure_of(stages) == SCORES:
        why = " The trained players' own estimates were a poorer guide." if CHANCES in stages.leads else ""
        return f"{_BY_SCORES} That overlooks whatever has yet to pay off.{why}"
    if info.contest.is_cooperative:
        return "The likelier result is a win or a loss, whichever the trained players then expect."
    return _BY_CHANCES


def add_traced_lead(report: Report, course: Course, info: ScenarioInfo) -> None:
    stages, timeline = stages_of(course)
    measure = report.summary["leader_by"] = measure_of(stages) or None
    if not measure:
        report.basis["Comebacks"] = f"They were not measured. {_unknown_leader(stages, info)}"
        return
    lead, note, is_sound = stages.leads[measure], leader_note(stages, info), is_calibrated(stages)
    if measure == CHANCES:
        note += (
            f" A change counts only once the new favourite is {100 * CLEAR_LEAD:.0f} percentage points ahead."
            if is_sound
            else " Their estimates are too rough to count how often that changes."
        )
    elif CHANCES not in stages.leads:
        note += " With the strategy 'learned', the leader is judged by the chances of winning instead."
    last = "last on points" if measure == SCORES else "worst placed"
    add_lead(report, lead, info, note, timeline, last=last, counts_changes=is_sound or measure == SCORES)
    if not info.contest.is_cooperative:
        answer = runaway_answer(course, info)
        report.summary[RUNAWAY_LEADER] = answer.verdict
        report.findings += [str(answer.statement)] if answer.verdict == "problem" else []
        report.findings += [_MISLEADING] if _scores_mislead(stages, info) else []
        report.games |= {"A comeback": GameLink(lead.comeback_game)} if lead.comeback_game else {}


def _is_too_short(stages: Stages) -> bool:
    return bool(stages.leads) and not any(lead.half_time.count for lead in stages.leads.values())


def _unknown_leader(stages: Stages, info: ScenarioInfo) -> str:
    if _is_too_short(stages):
        return "The games are too short to have a half-time."
    if CHANCES in stages.leads:
        return "Neither the scores nor the trained players can tell who is ahead at half-time."
    scores = "" if info.contest.is_cooperative else "The scores are level at half-time. "
    return (
        f"{scores}The chances of winning are known only at a table of 'learned' or 'expert' who play to win."
    )


def add_calibration(report: Report, stages: Stages) -> None:
    is_sound = report.summary["chances_are_calibrated"] = is_calibrated(stages)
    step = 100 // CHANCE_BINS
    table: list[Row] = [
        {
            "favourite_was_given": f"{step * place}% to {step * (place + 1)}%",
            "games": wins.count,
            "average_chance": replace(stages.foretold[place].mean(), kind="share"),
            "came_true": wins.share(),
        }
        for place, wins in sorted(stages.fulfilled.items())
    ]
    title = "The trained players' estimates " + (
        "are near to what happened" if is_sound else "are not to be taken at face value"
    )
    note = "At one moment of each game, the chance that they gave the favourite is set beside how it ended."
    report.sections.append(Section("calibration", title, note, table))


def runaway_answer(course: Course | None, info: ScenarioInfo, batch: str | None = None) -> Answer:
    """Whether the half-time leader wins far more often than luck that merely adds up would have it.

    Of the two yardsticks in the evidence, the one that expects fewer upsets counts. So neither a seat's or
    a faction's edge, nor a first half that is simply worth more, passes for a lead that feeds itself.
    """
    untold = "These games cannot tell whether the leader runs away."
    if not course:
        return Answer(
            RUNAWAY_LEADER, "undecided", Statement(untold, "They could not be scored as they went.")
        )
    stages, timeline = stages_of(course)
    if _is_too_short(stages):
        return Answer(RUNAWAY_LEADER, "not applicable", Statement(_unknown_leader(stages, info)))
    if not (measure := measure_of(stages)):
        return Answer(RUNAWAY_LEADER, "undecided", Statement(untold, _unknown_leader(stages, info)))
    if _scores_mislead(stages, info):
        return Answer(RUNAWAY_LEADER, "undecided", Statement(untold, _MISLEADING))
    lead = stages.leads[measure]
    wins = lead.half_time.share()
    yardsticks = [own.share() for own in (stages.upsets_in_race, stages.upsets_if_spliced) if own.count]
    upsets = min(yardsticks, key=lambda share: share.value)
    limit = min(1.0, 1 - upsets.value + max(_MIN_ESCAPED, _ESCAPED * upsets.value))
    doubt = (1 - _ESCAPED) * upsets.half_width  # The limit is an estimate too.
    figure = replace(
        wins,
        low=max(0.0, wins.value - math.hypot(wins.value - wins.low, doubt)),
        high=min(1.0, wins.value + math.hypot(wins.high - wins.value, doubt)),
    )
    gauge = Gauge(label="The half-time leader's wins", figure=figure, fine=(0.0, limit))
    by = " on points" if measure == SCORES else ""
    seen = f"whoever leads{by} at half-time wins {hedged(wins)} of games"
    expected = percent(1 - upsets.value)
    detail = f"Even if being ahead brought no further gains, the leader would win about {expected}."
    section = lead_section(lead, timeline, info, leader_note(stages, info))
    answer = Answer(RUNAWAY_LEADER, "fine", Statement(), gauges={"half_time": gauge}, sections=[section])
    is_enough = lead.half_time.count >= FEW_GAMES and upsets.half_width < _ESCAPED
    if is_enough and gauge.sure_severity:
        advice = Statement(
            "Find what turns a lead into a larger one, and weaken it.",
            "You could cap that reward, give the first pick to whoever is behind, or move more of the points "
            "to the last rounds.",
        )
        return replace(
            answer,
            verdict="problem",
            statement=Statement(f"The leader runs away: {seen}.", detail),
            advice=advice,
            games={"A leader who is never caught": GameLink(lead.runaway_game, batch)}
            if lead.runaway_game
            else {},
        )
    if is_enough and figure.high <= limit:
        sentence = f"A lead does not snowball: {seen}, which the head start itself explains."
        return replace(answer, statement=Statement(sentence, detail))
    statement = Statement(untold, f"In them, {seen}. {detail}")
    return replace(answer, verdict="undecided", statement=statement, advice=more_games("Play more games."))
