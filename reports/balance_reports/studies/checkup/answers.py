"""The answers that `checkup` reads from ordinary games: seats, length, ties, stalls and player counts."""

import math
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from balance_reports.evidence.checks import OFTEN
from balance_reports.evidence.contest import Side, lone_seats
from balance_reports.evidence.gauge import Gauge
from balance_reports.evidence.rows import quantile
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sides import SIDES, as_played
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import hedged, percent
from balance_reports.page.prose import counted, listed, lower_first, span, upper_first
from balance_reports.page.report import GameLink, Report, Row, Section, Statement
from balance_reports.sections.answers import Answer, Outcome
from balance_reports.sections.basis import too_few
from balance_reports.sections.seats import add_seats
from balance_reports.sections.sides import add_sides
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import equal_share
from balance_reports.studies.checkup.evidence import NO_WINNER, STALLED, WINNER, Outcomes
from balance_reports.studies.checkup.ranking import corrected, severity

_MAX_TIES, _MAX_DRAGGING = 0.15, 0.1  # Up to these shares of the games may be tied, and may drag.
_TIES_WEIGHT = _DRAGGING_WEIGHT = 0.5  # Such a game disappoints, but it was still a contest.
_MAX_BARS = 40  # A chart of lengths has at most about this many bars.
_OUTCOMES: dict[str, Outcome] = {"fair": "fine", "unfair": "problem", "undecided": "undecided"}


def verdict_of(gauge: Gauge, games: int) -> Outcome:
    if games < FEW_GAMES:
        return "undecided"
    return "problem" if gauge.sure_severity else "fine" if gauge.is_surely_fine else "undecided"


def outcome_answers(found: Outcomes, game: GameReport, info: ScenarioInfo, margin: float) -> list[Answer]:
    info = replace(info, strategies=[info.strategies[0]] * found.players, contest=found.contest)
    if found.contest.has_rivals(found.players):
        return [_seats(found, game, info, margin), _length(found), _ties(found), _stalls(found)]
    reason = Statement("The players are not rivals." if found.players > 1 else "There is only one player.")
    seats, ties = (Answer(name, "not applicable", reason) for name in ("seats", "ties"))
    return [seats, _length(found), ties, _stalls(found)]


def _seats(found: Outcomes, game: GameReport, info: ScenarioInfo, margin: float) -> Answer:
    """The answer of `simulate`, with advice that needs no other study."""
    own, wins, gauges = Report("", ""), found.wins, dict[Side, Gauge]()
    if info.contest.sides:
        add_sides(own, found.sums, wins, info, margin)
        for side in as_played(info.contest, found.sums, found.players).sides:
            sums = found.sums.samples[SIDES][side.number]
            label = f"The wins of {side.noun}"
            gauges[side] = Gauge.of_share(label, sums["win"].share(), sums["equal"].average, margin)
    else:
        add_seats(own, wins, info, margin, by_lot=game.starts_by_lot(info))
    verdict = own.summary["verdict"]
    if not info.contest.sides or (verdict, own.summary.get("seat_verdict")) == ("fair", "unfair"):
        verdict = own.summary.get("seat_verdict", verdict)
        gauges = {
            seat: Gauge.of_share(f"{seat.label}'s wins", won.share(), equal_share(wins), margin)
            for seat, won in zip(lone_seats(len(wins)), wins, strict=True)
        }
    keyed = {side.label: gauge for side, gauge in gauges.items()}
    answer = Answer("seats", _OUTCOMES[verdict], own.answer, gauges=keyed, sections=own.sections[::-1])
    if answer.verdict != "problem":
        return replace(answer, sections=own.sections)
    behind, *_, ahead = sorted(
        gauges, key=lambda side: gauges[side].figure.value - sum(gauges[side].fine) / 2
    )
    if not ahead.seats:
        return replace(answer, advice=own.advice, sections=own.sections, blames=["the seats"])
    how = " The fairness study finds how much it takes." if info.has_handicap else ""
    advice = Statement(
        f"Give {behind.noun} a head start, or take something from {ahead.noun}.",
        f"More to start with, a first pick or a few points at the end can do it.{how}",
    )
    number = found.sums.first_game(pl.col(WINNER) != ahead.seats[0])
    games = {f"A game that {ahead.does('wins', 'win')}": GameLink(number, found.batch)}
    return replace(answer, advice=advice, games=games, blames=["the seats"])


def _unit(found: Outcomes) -> str:
    return "move" if found.length_column == "moves" else found.unit


def _usual_length(found: Outcomes) -> str:
    return counted(span(quantile(found.lengths, 0.1), quantile(found.lengths, 0.9)), _unit(found))


def _lengths_section(found: Outcomes) -> Section:
    lengths, unit = found.lengths, _unit(found)
    width = math.ceil((max(lengths) - min(lengths) + 1) / _MAX_BARS)
    bins = {length - length % width for length in lengths}
    shares = {low: found.share_lasting(range(low, low + width)) for low in sorted(bins)}
    table: list[Row] = [
        {f"{unit}s": span(low, low + width - 1), "share": share} for low, share in shares.items()
    ]
    bars = {low + (width - 1) / 2: share for low, share in shares.items()}
    chart = charts.histogram({"": bars}, f"{upper_first(unit)}s", "Share of games (%)", width=width)
    note = f"Out of {counted(found.sums.games, 'game')}."
    return Section("lengths", "How long the games last", note, table, chart if len(shares) > 1 else None)


def _longest_game(found: Outcomes) -> GameLink:
    return GameLink(found.sums.first_game(-pl.col(found.length_column)), found.batch)


def _length(found: Outcomes) -> Answer:
    unit, games = _unit(found), found.sums.games
    dragging = Gauge(
        label="The share of games that drag on",
        figure=found.dragging,
        fine=(0, _MAX_DRAGGING),
        weight=_DRAGGING_WEIGHT,
    )
    average = Gauge(
        label=f"The number of {unit}s in an average game", figure=found.mean_length, fine=(0, 0), weight=0
    )
    answer = Answer(
        "length",
        verdict_of(dragging, games),
        too_few(games, "how long a game lasts"),
        gauges={"dragging": dragging, f"{unit}s": average},
        sections=[_lengths_section(found)],
    )
    if games < FEW_GAMES:
        return answer
    usual = (
        f"Every game lasts {_usual_length(found)}."
        if len(found.lengths) == 1
        else f"A game lasts about {counted(f'{found.mean_length.value:,.0f}', unit)}, and at least four in "
        f"five last {_usual_length(found)}."
    )
    if answer.verdict == "fine":
        taste = "Whether that is the length that you want is yours to judge."
        return replace(answer, statement=Statement(usual, taste))
    drag = f"In {hedged(found.dragging)} of games it takes over {counted(found.longest_usual, unit)}."
    if answer.verdict == "undecided":
        return replace(answer, statement=Statement(f"{usual} Some may drag on.", drag))
    return replace(
        answer,
        statement=Statement("Many games drag on for over twice the usual length.", f"{usual} {drag}"),
        advice=Statement(
            "Make the end come nearer in every round.",
            "A deck that runs out, a track that always advances or rewards that grow would do that.",
        ),
        games={"The longest game": _longest_game(found)},
    )


def _ties(found: Outcomes) -> Answer:
    gauge = Gauge(
        label="The share of games with no single winner",
        figure=found.ties,
        fine=(0, _MAX_TIES),
        weight=_TIES_WEIGHT,
    )
    verdict, share = verdict_of(gauge, found.sums.games), hedged(found.ties)
    limit = f"Up to {percent(_MAX_TIES)} counts as fine."
    if verdict == "fine":
        sentence = f"Ties are no trouble: {share} of games have no single winner."
        said = Statement(sentence if found.ties.value else "No game ended in a tie.", limit)
        return Answer("ties", verdict, said, gauges={"ties": gauge})
    if verdict == "undecided":
        detail = f"{upper_first(share)} of games have no single winner. {limit}"
        said = Statement("These games cannot tell whether ties are too common.", detail)
        return Answer("ties", verdict, said, gauges={"ties": gauge})
    number = found.sums.first_game(pl.col(WINNER) != NO_WINNER)
    other = "make a win easier to reach" if found.contest.names_winners else "score in finer steps"
    return Answer(
        "ties",
        verdict,
        Statement(f"Ties are common, and {share} of games have no single winner.", limit),
        Statement(f"Add a tie-break, or {other}."),
        {"ties": gauge},
        games={"A game with no single winner": GameLink(number, found.batch)},
        blames=["the ties"],
    )


def _stalls(found: Outcomes) -> Answer:
    gauge = Gauge(label="The share of games that stall", figure=found.stalls, fine=(0, OFTEN))
    verdict, share = verdict_of(gauge, found.sums.games), hedged(found.stalls)
    if verdict == "fine":
        rarely = f"Games seldom stall: {share} run on to a limit."
        said = Statement(rarely if found.stalls.value else "No game stalled.")
        return Answer("stalls", verdict, said, gauges={"stalls": gauge})
    if verdict == "undecided":
        said = Statement(
            "These games cannot tell whether too many stall.",
            f"{upper_first(share)} run on to a limit, and up to {percent(OFTEN)} counts as fine.",
        )
        return Answer("stalls", verdict, said, gauges={"stalls": gauge})
    first = found.sums.first_game(~pl.col(STALLED)) if found.has_round_limit else _longest_game(found).number
    return Answer(
        "stalls",
        verdict,
        Statement(
            f"{upper_first(share)} of games stall, and run on until a limit stops them.",
            f"The longest last {counted(max(found.lengths), _unit(found))}.",
        ),
        Statement(
            "Watch a stalled game to see why nobody ends it, and make waiting cost something.",
            "Often the end is out of reach, or whoever brings it about would lose.",
        ),
        {"stalls": gauge},
        [_lengths_section(found)],
        {"A game that stalls": GameLink(first, found.batch)},
        ["the stalls"],
    )


def stopped_answer(name: str, question: str, error: str) -> Answer:
    """The answer of a question one of whose games could not be played to its end."""
    # Other questions bar cards or seat weak players, so if their games stop, the rules may be sound.
    if name not in ("stalls", "player_counts"):
        return Answer(
            name, "undecided", Statement(f"{question} A game for that could not be finished.", error)
        )
    where = "A game" if name == "stalls" else "With another number of players, a game"
    advice = Statement("Mend the rules, so that every game comes to an end.")
    said = Statement(f"{where} could not be played to its end.", error)
    return Answer(name, "problem", said, advice, blames=["the stalls"])


def counts_answer(counts: Sequence[Outcomes], game: GameReport, info: ScenarioInfo, margin: float) -> Answer:
    """The worst that the same questions find at the other player counts."""
    asked = [(found, own) for found in counts for own in outcome_answers(found, game, info, margin)]
    asked = list(zip((found for found, _ in asked), corrected([own for _, own in asked]), strict=True))
    gauges = {
        f"{found.players} {own.id} {key}": gauge.model_copy(
            update={"label": f"With {counted(found.players, 'player')}, {lower_first(gauge.label)}"}
        )
        for found, own in asked
        for key, gauge in own.gauges.items()
        if gauge.weight
    }
    every = (
        f"{listed(found.players for found in counts)} {'player' if counts[-1].players == 1 else 'players'}"
    )
    holds = Statement(
        f"The game holds up with {every} too.", "That is for the seats, the length, ties and stalls."
    )
    answer = Answer("player_counts", "fine", holds, gauges=gauges, sections=[_counts_section(counts)])
    open_ones = [(found, own) for found, own in asked if own.verdict in ("problem", "undecided")]
    if not open_ones:
        return answer
    open_ones.sort(key=lambda pair: (pair[1].verdict != "problem", -severity(pair[1])))
    (found, worst), *others = open_ones
    also = (_at(other, own) for other, own in others if own.verdict == worst.verdict)
    return replace(
        answer,
        verdict=worst.verdict,
        statement=Statement(_at(found, worst), worst.statement.detail).plus(" ".join(also)),
        advice=worst.advice,
        games={f"{why}, of {found.players} players": link for why, link in worst.games.items()},
        blames=worst.blames,
    )


def _at(found: Outcomes, answer: Answer) -> str:
    return f"With {counted(found.players, 'player')}, {lower_first(answer.statement.sentence)}"


def _counts_section(counts: Sequence[Outcomes]) -> Section:
    table = []
    for found in counts:
        shares: list[Estimate] = [won.share() for won in found.wins]
        row: Row = {"players": found.players, f"{_unit(found)}s": found.mean_length}
        row |= {f"seat_{seat}_wins": share for seat, share in enumerate(shares, start=1)}
        table.append(row | {"ties": found.ties})
    columns = dict.fromkeys(column for row in table[::-1] for column in row)
    rows = [{column: row.get(column) for column in columns} for row in table]
    return Section("counts", "The game at the other player counts", "Each figure is an average.", rows)
