"""The phrases in which the factions are told of."""

from collections.abc import Mapping, Sequence

from balance_reports.evidence.factions import FactionSums, Standing
from balance_reports.evidence.scenario_info import DealtField, ScenarioInfo
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.prose import first_few, listed, lower_first
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import Placing, largest
from balance_reports.studies.factions.evidence import Judged, MatchUp

VERDICTS: dict[Placing, str] = {
    "above": "too strong",
    "below": "too weak",
    "within": "fair",
    "undecided": "undecided",
}
MAX_LISTED = 6  # A sentence gives the figures of at most this many factions.
_MAX_NAMED = 3


def noun(field: DealtField) -> str:
    return lower_first(field.label)


def nouns(*fields: DealtField) -> str:
    """Such as "the guilds and the roles"."""
    return listed(dict.fromkeys(f"the {field.table.replace('_', ' ')}" for field in fields))


def all_nouns(sums: FactionSums) -> str:
    return nouns(*(field.dealt for field in sums.fields))


def at_counts(*counts: int) -> str:
    if counts == (1,):
        return "in the solo game"
    return f"with {listed(sorted(counts))} players"


def points(share: float) -> str:
    amount = f"{100 * share:.2g}"
    return f"{amount} {'point' if amount == '1' else 'points'}"


def text_of(own: Standing, info: ScenarioInfo) -> str:
    return str(next(row["text"] for row in info.pieces[own.field.table] if row["id"] == own.id))


def names_of(some: Sequence[Standing]) -> str:
    return first_few([own.name for own in some], _MAX_NAMED)


def side_of(table: Judged, own: Standing) -> list[Standing]:
    """The roles of a role's side, if they all win too often or all too seldom, with the commonest first."""
    roles = [other for other in table.standings if (other.field, other.side) == (own.field, own.side)]
    is_whole = own.side is not None and {table.placings[role.name] for role in roles} in (
        {"above"},
        {"below"},
    )
    return sorted(roles, key=lambda role: -role.results.count) if is_whole else []


def side_name(table: Judged, roles: Sequence[Standing]) -> str:
    name = table.sums.contest.side_names.get(roles[0].side or 0)
    return f"the {name} side" if name else f"the side of {names_of(roles)}"


def fault(table: Judged) -> str:
    """A clause on who is not level, such as "Tiger is too strong, and Ox is too weak"."""
    clauses, told = [], set[str]()
    for own in table.at_fault:
        if own.name in told:
            continue
        is_strong = own.gap.value > 0
        if roles := side_of(table, own):
            clauses.append(f"{side_name(table, roles)} wins too {'often' if is_strong else 'seldom'}")
            told |= {other.name for other in table.standings if other.field == own.field}
            continue
        alike = [
            other
            for other in table.at_fault
            if (other.gap.value > 0) == is_strong and other.name not in told and not side_of(table, other)
        ]
        verb = "are" if alike[1:] else "is"
        clauses.append(f"{names_of(alike)} {verb} too {'strong' if is_strong else 'weak'}")
        told |= {other.name for other in alike}
    return ", and ".join(clauses)


def who_wins(sums: FactionSums) -> str:
    return "the table" if sums.players > 1 else "the player"


def figures(table: Judged, field: DealtField) -> str:
    """A clause with the figures of a field's factions, and what would be level."""
    sums, some = table.sums, [own for own in table.standings if own.field == field]
    if any(own.results.count < FEW_GAMES for own in some):
        return f"some of {nouns(field)} were in too few games to give a figure"
    first, last = some[0], some[-1]
    if some[MAX_LISTED:]:
        low, high = (brief(own.figure) for own in sorted((first, last), key=lambda own: own.figure.value))
        if sums.has_rivals:
            return f"{nouns(field)} win from {low} to {high} of their games{_level(some)}"
        what = "the average score" if sums.is_for_score else "the win rate"
        return f"{what} runs from {low} to {high}, by {noun(field)}"
    if sums.has_rivals:
        others = (f"{own.name} {hedged(own.figure)}" for own in some[1:])
        return listed([f"{first.name} wins {hedged(first.figure)} of its games", *others]) + _level(some)
    each = [f"{hedged(own.figure)} {'with' if sums.players > 1 else 'as'} {own.name}" for own in some]
    if sums.is_for_score:
        return f"the average score is {listed(each)}"
    return f"{who_wins(sums)} wins {listed([each[0].replace('% ', '% of games ', 1), *each[1:]])}"


def _level(some: Sequence[Standing]) -> str:
    levels = {percent(own.level) for own in some}
    return f", where {levels.pop()} would be level" if len(levels) == 1 else ""


def furthest_figures(table: Judged) -> str:
    """A clause with the figures behind a fault. Of many factions, the furthest gets only what is sure."""
    own, sums = table.furthest, table.sums
    if roles := side_of(table, own):
        wins = f"{side_name(table, roles)} wins {hedged(roles[0].figure)} of games"
        return f"{wins}, where {percent(roles[0].level)} would be level for a side of any size"
    if len(own.field.ids) <= MAX_LISTED:
        if own.without and sums.players > 1:
            with_it = f"{hedged(own.figure)} of games with {own.name}"
            return f"the table wins {with_it}, and {hedged(own.without)} without"
        return figures(table, own.field)
    sign = 1 if own.gap.value > 0 else -1
    sure = largest([own.gap.times(sign)] * len(own.field.ids)).low
    if sums.has_rivals:
        share = percent(own.level + sign * sure)
        return f"{own.name} wins {'at least' if sign > 0 else 'at most'} {share} of its games{_level([own])}"
    amount = f"{sure:.2g}" if sums.is_for_score else points(sure)
    what = "the average score" if sums.is_for_score else "the win rate"
    return f"{own.name} makes {what} {'better' if sign > 0 else 'worse'} by at least {amount}"


def what_is_fair(table: Judged) -> str:
    if table.sums.is_for_score:
        return f"A gap of up to {table.margin:.2g} in the score counts as fair, since few would notice it."
    return f"A gap of up to {points(table.margin)} counts as fair."


def match_up_wins(pair: MatchUp, picks: Mapping[str, FactionSums], players: int) -> str:
    """A clause on one match-up, by its fresh games if it has any."""
    (first, second), (one, other), wins = pair.names, pair.ids, pair.wins
    if fresh := picks.get(",".join(pair.ids)):
        wins = fresh.fields[0].beside(one, other), fresh.fields[0].beside(other, one)
    mine, theirs = (hedged(own.share()) for own in wins)
    if players == len(pair.ids):
        return f"{first} wins {mine} of its games against {second}"
    return f"{first} wins {mine} of the games that have {second} too, and {second} wins {theirs}"


def gap_text(table: Judged, gap: Estimate) -> str:
    """A faction's gap from level, for a sentence."""
    size = brief(gap.times(-1) if gap.value < 0 else gap).lstrip("+").replace("percentage ", "")
    if table.sums.is_for_score:
        return f"{size} {'better' if gap.value >= 0 else 'worse'} than the others"
    level = "level" if table.sums.has_rivals else "the games without it"
    return f"{size} {'above' if gap.value >= 0 else 'below'} {level}"
