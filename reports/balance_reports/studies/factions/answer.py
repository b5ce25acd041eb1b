"""Whether the factions are level, as both `factions` and `checkup` say it."""

from collections.abc import Sequence
from dataclasses import replace

from balance_reports.evidence.factions import Standing
from balance_reports.evidence.gauge import Gauge
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.prose import upper_first
from balance_reports.page.report import GameLink, Statement, more_games
from balance_reports.sections.answers import Answer
from balance_reports.sections.basis import MORE_GAMES, too_few
from balance_reports.stats.estimates import FEW_GAMES
from balance_reports.studies.factions import words
from balance_reports.studies.factions.evidence import (
    MATCH_UP_MARGINS,
    FactionsEvidence,
    Judged,
    MatchUp,
    circle_in,
    judged,
    match_ups,
)
from balance_reports.studies.factions.sections import circle_text, match_ups_section, standings_section

QUESTION = "factions"
_WORST_SCORE = 15  # A score that is this many margins from the others' is three standard deviations off.
_MATCH_UP_WEIGHT = 0.5  # A lopsided match-up spoils only the games that have it.


def judged_counts(evidence: FactionsEvidence, info: ScenarioInfo, margin: float) -> list[Judged]:
    """One trained network is a single draw, so no number of its games decides anything."""
    tables = judged(evidence.counts, margin)
    if not info.has_trained_network:
        return tables
    return [replace(table, placings=dict.fromkeys(table.placings, "undecided")) for table in tables]


def overall_word(tables: Sequence[Judged]) -> str:
    """The factions are unfair if they are at any player count. Otherwise the first count speaks."""
    return "unfair" if any(table.out for table in tables) else tables[0].word


def headline_table(tables: Sequence[Judged]) -> Judged:
    """The first player count, unless only another has a faction that is not level."""
    others = sorted((table for table in tables if table.out), key=lambda own: -abs(own.furthest.gap.value))
    return others[0] if others and not tables[0].out else tables[0]


def lopsided_table(tables: Sequence[Judged], margin: float) -> tuple[Judged, list[MatchUp]] | None:
    """The first player count with a lopsided match-up, and all the match-ups of that field."""
    found = ((table, match_ups(table.sums, field, margin)) for table in tables for field in table.sums.fields)
    return next(((table, pairs) for table, pairs in found if pairs and pairs[0].verdict == "lopsided"), None)


def factions_answer(evidence: FactionsEvidence, info: ScenarioInfo, margin: float) -> Answer:
    tables = judged_counts(evidence, info, margin)
    table, first = headline_table(tables), tables[0]
    suffix = "" if table is first else f"_for_{table.sums.players}"
    answer = Answer(
        QUESTION,
        "undecided",
        Statement(),
        gauges={
            own.field.name + f" {own.id}" + ("" if some is first else f" {some.sums.players}"): _gauge(
                some, own
            )
            for some in tables
            for own in some.standings
            if own.results.count >= FEW_GAMES
        },
        sections=[standings_section(table, table.furthest.field, info, suffix)],
    )
    nouns = words.all_nouns(first.sums)
    if first.sums.everyone.count < FEW_GAMES:
        statement = too_few(first.sums.everyone.count * first.sums.seatings, f"whether {nouns} are level")
        if first.sums.seatings > 1:
            statement = statement.plus("Games that differ only in the seating count as one.")
        return replace(answer, statement=statement, advice=MORE_GAMES)
    if info.has_trained_network:
        return _for_one_network(answer, first)
    if table.out:
        return _unfair(answer, table, tables, evidence, info)
    if lopsided := lopsided_table(tables, margin):
        return _lopsided(answer, *lopsided, evidence, is_first=lopsided[0] is first)
    if first.word == "fair":
        fair = [own.sums.players for own in tables if own.word == "fair"]
        scope = f" {words.at_counts(*fair)}" if tables[1:] else ""
        statement = Statement(
            upper_first(f"{_given(evidence)}{nouns} are level{scope}."), _all_figures(first)
        )
        advice = Statement(f"{upper_first(nouns)} need no fix, for these players.")
        return replace(answer, verdict="fine", statement=statement, advice=advice)
    reach = max(max(-own.gap.low, own.gap.high) for own in first.standings)
    bound = "" if first.sums.is_for_score or reach > 1 / 4 else f" No gap is over {words.points(reach)}."
    statement = Statement(f"These games cannot tell whether {nouns} are level.", _all_figures(first) + bound)
    return replace(answer, statement=statement, advice=more_games("Play more games before you change any."))


def _given(evidence: FactionsEvidence) -> str:
    return f"at a table with {evidence.chosen}, " if evidence.chosen else ""


def _all_figures(table: Judged) -> str:
    clauses = "; ".join(words.figures(table, field.dealt) for field in table.sums.fields)
    return f"{upper_first(words.at_counts(table.sums.players))}, {clauses}. {words.what_is_fair(table)}"


def _gauge(table: Judged, own: Standing) -> Gauge:
    sums, margin = table.sums, table.margin
    where = words.at_counts(sums.players)
    if sums.has_rivals:
        return Gauge.of_share(f"The wins of {own.name}, {where}", own.figure, own.level, margin)
    what, worst = ("score", _WORST_SCORE * margin) if sums.is_for_score else ("win rate", 1.0)
    label = f"What {own.name} adds to the {what}, {where}"
    return Gauge(label=label, figure=own.gap, fine=(-margin, margin), worst=(-worst, worst))


def _for_one_network(answer: Answer, table: Judged) -> Answer:
    nouns = words.all_nouns(table.sums)
    statement = Statement(
        f"One trained network cannot tell whether {nouns} are level.",
        f"{_all_figures(table)} A network has habits of its own, and may play one better than another.",
    )
    advice = Statement(
        f"Train a second network, with another seed, before you judge {nouns}.",
        "Only what both of them show is likely to come from the rules.",
    )
    return replace(answer, statement=statement, advice=advice)


def _unfair(
    answer: Answer, table: Judged, tables: Sequence[Judged], evidence: FactionsEvidence, info: ScenarioInfo
) -> Answer:
    own, where = table.furthest, words.at_counts(table.sums.players)
    roles, figures = words.side_of(table, own), words.furthest_figures(table)
    # The sentence names the player count unless every count has the same fault.
    is_general = all(words.fault(other) == words.fault(table) for other in tables)
    sentence = words.fault(table) if is_general else f"{where}, {words.fault(table)}"
    detail = upper_first(f"{where}, {figures}." if is_general else f"{figures}.")
    if not roles and (text := words.text_of(own, info)) != "nothing":
        detail += f" {own.name} has {text}" + ("" if text.endswith(".”") else ".")
    field = next(field for field in table.sums.fields if field.dealt == own.field)
    examples, verb = (field.won, "wins") if own.gap.value > 0 else (field.lost, "loses")
    games = {}
    if own.id in examples and not table.sums.is_for_score:
        why = (
            f"A game that {own.name} {verb}" if table.sums.has_rivals else f"The table {verb} with {own.name}"
        )
        games[why] = GameLink(examples[own.id], table.sums.scenario)
    return replace(
        answer,
        verdict="problem",
        statement=Statement(upper_first(f"{_given(evidence)}{sentence}."), detail),
        advice=_advice_on_chosen(table, evidence) or _advice(table, tables),
        games=games,
        blames=[faction.id for faction in roles or table.at_fault],
    )


def _advice_on_chosen(table: Judged, evidence: FactionsEvidence) -> Statement | None:
    """A faction that beats one rival may lose to another, so one table is no reason to change it."""
    own = table.furthest
    if not evidence.by_lot:
        return None
    (by_lot,) = judged([evidence.by_lot], table.margin)
    if by_lot.placings.get(own.name) == table.placings[own.name]:
        return None
    verdict = words.VERDICTS[table.placings[own.name]]
    return Statement(
        f"Do not change {own.name}'s strength for this table alone.",
        f"It is not shown to be {verdict} when all are dealt by lot. If you want this table even, change "
        f"something that counts only when these {words.nouns(own.field).removeprefix('the ')} meet.",
    )


def _advice(table: Judged, tables: Sequence[Judged]) -> Statement:
    own, is_strong = table.furthest, table.furthest.gap.value > 0
    opposite = [
        other.sums.players
        for other in tables
        if other.placings.get(own.name) in ("within", "below" if is_strong else "above")
    ]
    only = f" {words.at_counts(table.sums.players)}" if opposite else ""
    differs = ""
    if opposite:
        differs = (
            f" It is not so {words.at_counts(*opposite)}, so the change must depend on the player count."
        )
    if roles := words.side_of(table, own):
        way = "harder" if is_strong else "easier"
        return Statement(
            f"Make it {way} for {words.side_name(table, roles)} to win{only}.",
            f"Try the sizes of the sides, their powers, or what each needs to win.{differs}",
        )
    first = " first" if table.out[1:] and own.field.ids[2:] else ""
    then = " The others' figures will move too, so judge them again afterwards." if first else ""
    return Statement(
        f"{'Weaken' if is_strong else 'Strengthen'} {own.name}{only}{'' if only else first}.",
        f"Change one of its own numbers, a step at a time.{then}{differs}",
    )


def _lopsided(
    answer: Answer, table: Judged, pairs: Sequence[MatchUp], evidence: FactionsEvidence, *, is_first: bool
) -> Answer:
    """No faction wins too much in all, and yet the deal may decide the game."""
    pair, sums, picks = pairs[0], table.sums, evidence.picks.get(table.sums.players, {})
    (first, second), circle, nouns = pair.names, circle_text(pairs), words.nouns(pair.field.dealt)
    what = f"they go round in a circle: {circle}" if circle else f"{first} beats {second} too easily"
    if table.word == "fair":
        sentence = f"{nouns} are level over all their games, but {what}"
    else:
        sentence = f"{nouns} go round in a circle: {circle}" if circle else what
    figures = f"{words.at_counts(sums.players)}, {words.match_up_wins(pair, picks, sums.players)}"
    limit = 2 * MATCH_UP_MARGINS * table.margin
    gauge = Gauge(
        label=f"The edge of {first} over {second}",
        figure=pair.edge,
        fine=(-limit, limit),
        worst=(-1.0, 1.0),
        weight=1.0 if circle else _MATCH_UP_WEIGHT,
    )
    games = {}
    if (fresh := picks.get(",".join(pair.ids))) and (number := fresh.fields[0].won.get(pair.ids[0])):
        games[f"A game in which {first} beats {second}"] = GameLink(number, fresh.scenario)
    section = match_ups_section(table, pairs, picks, "" if is_first else f"_for_{sums.players}")
    return replace(
        answer,
        verdict="problem",
        statement=Statement(f"{upper_first(sentence)}.", f"{upper_first(figures)}."),
        advice=Statement(
            f"Give {second} an answer to what {first} does, unless the match-up is meant to decide.",
            f"Making either stronger against everyone would only put {nouns} out of level.",
        ),
        gauges={**answer.gauges, f"{pair.ids[0]} against {pair.ids[1]}": gauge},
        sections=[section, *answer.sections],
        games=games,
        blames=circle_in(pairs) or list(pair.ids),
    )
