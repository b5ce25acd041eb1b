"""The charts and tables of `factions`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.factions import FactionSums, FieldSums, Standing
from balance_reports.evidence.scenario_info import DealtField, ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import hedged, percent, shown
from balance_reports.page.prose import listed, upper_first
from balance_reports.page.report import Row, Section
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.factions import words
from balance_reports.studies.factions.evidence import (
    MATCH_UP_MARGINS,
    Judged,
    MatchUp,
    circle_in,
    teams_of,
)

_MAX_DRAWN, _MAX_DRAWN_TOGETHER = 40, 12


def faction_row(table: Judged, own: Standing) -> Row:
    """A faction for the summary."""
    column = "score" if table.sums.is_for_score else "win_share"
    return {
        "id": own.id,
        "name": own.name,
        "field": own.field.name,
        "games": own.results.count * table.sums.seatings,
        column: own.figure,
        **({"without": own.without} if own.without else {"level": own.level}),
        "gap": own.gap,
        "verdict": words.VERDICTS[table.placings[own.name]],
    }


def _gap_axis(sums: FactionSums) -> str:
    if sums.is_for_score:
        return "Score, better (+) or worse (−) than the others'"
    if sums.has_rivals:
        return "Wins above (+) or below (−) level (percentage points)"
    return "Win rate with it, less that without it (percentage points)"


def _band(table: Judged) -> float:
    return table.margin * table.standings[0].gap.scale


def standings_section(table: Judged, field: DealtField, info: ScenarioInfo, suffix: str = "") -> Section:
    sums, some = table.sums, [own for own in table.standings if own.field == field]
    rows = [faction_row(table, own) | {"does": words.text_of(own, info)} for own in some]
    for row, own in zip(rows, some, strict=True):
        if table.is_level_otherwise(own):
            row["verdict"] = f"fair, but for {table.furthest.name}"
        if own.side is not None:
            row["side"] = sums.contest.side_names.get(own.side) or f"Side {own.side}"
    own_table = replace(table, standings=some, placings={own.name: table.placings[own.name] for own in some})
    title = {
        "unfair": upper_first(words.fault(own_table)),
        "fair": f"{upper_first(words.nouns(field))} are level",
        "undecided": f"No {words.noun(field)} is shown to be too strong or too weak",
    }[own_table.word]
    if sums.has_rivals and len({percent(own.level) for own in some}) == 1:
        level = (100 * some[0].level, "Level")
        wins = {own.name: own.figure for own in some if own.results.count}
        chart = charts.bars({"": wins}, "Share of its games won (%)", level=level, margin=_band(table))
    else:
        gaps = {own.name: own.gap for own in some}
        chart = charts.dots({"": gaps}, _gap_axis(sums), level=(0, "Level"), margin=_band(table))
    headings = {"name": field.label, "does": "What it does", "side": "Side", "games": "Games"}
    headings |= {"score": "Score", "win_share": "Wins with it" if some[0].without else "Wins"}
    headings |= {"without": "The others' score" if sums.is_for_score else "Without it", "verdict": "Verdict"}
    note = f"{upper_first(words.at_counts(sums.players))}. {_how_shared(sums, some)}"
    drawn = chart if len(some) <= _MAX_DRAWN else None
    return Section(f"results_by_{field.name}{suffix}", title, note, rows, drawn, headings)


def _how_shared(sums: FactionSums, some: Sequence[Standing]) -> str:
    noun = words.noun(some[0].field)
    if any(own.side is not None for own in some):
        return (
            f"A {noun} wins when its side does, so those of one side that are always dealt have one figure. "
            "Sides are level if they win equally often, whatever their sizes."
        )
    if not sums.has_rivals:
        return f"The games in which a {noun} was dealt are set against those in which it stayed in the box."
    how = "They were dealt by lot, so no seat favours one."
    if sums.seatings > 1:
        how = f"Each deal was played again with every {noun} in every seat, so no seat or luck favours one."
    if sums.contest.sides:
        how += f" Partners win together, so level is what the average seat wins, {percent(some[0].level)}."
    return f"Each figure is of the games in which that {noun} was dealt. {how}"


def circle_text(pairs: Sequence[MatchUp]) -> str:
    """Such as "Rock beats Scissors, Scissors beats Paper and Paper beats Rock", or else nothing."""
    names = [pairs[0].field.names[own] for own in circle_in(pairs)]
    return listed(f"{one} beats {other}" for one, other in zip(names, names[1:] + names[:1], strict=True))


def match_up_row(pair: MatchUp) -> Row:
    return {
        "id": pair.ids[0],
        "against": pair.ids[1],
        "field": pair.field.dealt.name,
        "win_share": pair.wins[0].share(),
        "rival_win_share": pair.wins[1].share(),
        "edge": pair.edge,
        "verdict": pair.verdict,
    }


def match_ups_section(
    table: Judged, pairs: Sequence[MatchUp], picks: Mapping[str, FactionSums], suffix: str = ""
) -> Section:
    sums, field = table.sums, pairs[0].field
    title = "No match-up is shown to be lopsided"
    if circle := circle_text(pairs):
        title = f"The match-ups go round in a circle: {circle}"
    elif pairs[0].verdict == "lopsided":
        title = f"The most lopsided match-up: {words.match_up_wins(pairs[0], picks, sums.players)}"
    elif all(pair.verdict == "even" for pair in pairs):
        title = "Every match-up is even"
    rows = [match_up_row(pair) | dict(zip(("name", "rival"), pair.names, strict=True)) for pair in pairs]
    noun = words.noun(field.dealt)
    note = (
        f"{upper_first(words.at_counts(sums.players))}. Each cell is how often the row's {noun} wins, in per "
        "cent of the games that have the column's too. It is coloured if one of the two surely wins over "
        f"{words.points(2 * MATCH_UP_MARGINS * table.margin)} more than the other: blue if that is the row's."
    )
    if ",".join(pairs[0].ids) in picks and not circle:
        note += " The heading's figure is from fresh games, since luck flatters the largest of many."
    headings = {"name": field.dealt.label, "rival": "Against", "win_share": "Its wins"}
    headings |= {"rival_win_share": "The other's", "verdict": "Verdict"}
    order = [own.name for own in table.standings if own.field == field.dealt]
    chart = replace(charts.chart_of(_grid(pairs, order)), is_telling=True)
    return Section(f"match_ups_by_{field.dealt.name}{suffix}", title, note, rows, chart, headings)


def _grid(pairs: Sequence[MatchUp], order: Sequence[str]) -> charts.Grid:
    """The cells show wins, and take their colour from the edge."""
    edges: dict[str, dict[str, Estimate]] = {name: {} for name in order}
    wins, greyed = {}, []
    for pair in pairs:
        for (row, column), won, sign in zip((pair.names, pair.names[::-1]), pair.wins, (1, -1), strict=True):
            edges[row][column], wins[row, column] = pair.edge.times(sign), won.share()
            greyed += [(row, column)] * (pair.verdict != "lopsided")
    grid = charts.grid_of(edges, "Wins against the column (%)", columns=order, greyed=greyed)
    cells = {
        place: replace(cell, text=f"{100 * wins[place].value:.0f}", tip=_tip(place, wins[place]))
        for place, cell in grid.cells.items()
    }
    return replace(grid, cells=cells)


def _tip(place: tuple[str, str], wins: Estimate) -> str:
    return f"{place[0]} against {place[1]}: {shown(wins)}"


def team_name(field: FieldSums, ids: str) -> str:
    return " + ".join(field.names[own] for own in ids.split(","))


def teams_text(field: FieldSums, picks: Mapping[str, FactionSums]) -> str:
    """A sentence on the best team and the worst, by their fresh games, or nothing if none were played."""
    fresh = {team_name(field, ids): sums.everyone.share() for ids, sums in picks.items()}
    if not fresh:
        return ""
    (best, high), (worst, low) = fresh.items()
    if not high.exceeds(low):
        return "No team is shown to win more than another"
    return f"The best team, {best}, wins {hedged(high)} of games, and the worst, {worst}, wins {hedged(low)}"


def teams_section(sums: FactionSums, field: FieldSums, picks: Mapping[str, FactionSums]) -> Section:
    teams = teams_of(sums, field)
    rows: list[Row] = [
        {
            "ids": ids,
            "team": team_name(field, ids),
            "games": won.count * sums.seatings,
            "win_rate": won.share(),
        }
        for ids, won in teams.items()
    ]
    level = (100 * sums.everyone.average, "All games")
    chart = charts.bars({"": {row["team"]: row["win_rate"] for row in rows}}, "Games won (%)", level=level)
    note = f"{upper_first(words.at_counts(sums.players))}, in any order of seats."
    if len(rows[0]["ids"].split(",")) < sums.players:
        note += " There are too many whole teams to measure, so these are pairs, with any other partners."
    if picks:
        note += " The heading's figures are from fresh games, since luck flatters the best of many."
    title = teams_text(field, picks) or "The wins of each team"
    headings = {"team": "Team", "games": "Games", "win_rate": "Wins"}
    drawn = chart if len(rows) <= _MAX_DRAWN else None
    return Section(f"teams_by_{field.dealt.name}", title, note, rows, drawn, headings)


def side_by_side(name: str, title: str, note: str, tables: Mapping[str, Judged]) -> Section:
    """Each faction's figure at several tables, by their headings."""
    first = next(iter(tables.values()))
    found = {heading: {own.name: own for own in table.standings} for heading, table in tables.items()}
    names = list(dict.fromkeys(own for some in found.values() for own in some))
    rows: list[Row] = [{"name": own} for own in names]
    for heading, table in tables.items():
        for row in rows:
            own = found[heading].get(row["name"])
            row[heading] = own and own.figure
            row[f"{heading}: verdict"] = own and words.VERDICTS[table.placings[own.name]]
    series = {
        heading: {label: own.gap for label, own in some.items() if not own.gap.is_vague}
        for heading, some in found.items()
    }
    series = {heading: gaps for heading, gaps in series.items() if gaps}
    chart = charts.dots(series, _gap_axis(first.sums), level=(0, "Level"), margin=_band(first))
    headings = {column: column for column in rows[0]} | {"name": first.standings[0].field.label}
    is_drawn = series and len(names) <= _MAX_DRAWN_TOGETHER
    return Section(name, title, note, rows, chart if is_drawn else None, headings)


def seats_section(table: Judged, field: FieldSums) -> Section:
    sums, noun = table.sums, words.noun(field.dealt)
    found = {
        own.name: field.by_seat.get(own.id, {}) for own in table.standings if own.field == field.dealt
    } | {f"Any {noun}": sums.seats}
    rows: list[Row] = [
        {"name": name, **{f"seat_{seat}": own[seat].share() if seat in own else None for seat in sums.seats}}
        for name, own in found.items()
    ]
    headings = {"name": field.dealt.label} | {f"seat_{seat}": f"Wins in seat {seat}" for seat in sums.seats}
    note = (
        f"{upper_first(words.at_counts(sums.players))}. Read each figure against the last row, which is what "
        f"the seat itself is worth. The verdicts above count every seat alike."
    )
    return Section(
        f"seats_by_{field.dealt.name}", f"How each {noun} does in each seat", note, rows, None, headings
    )
