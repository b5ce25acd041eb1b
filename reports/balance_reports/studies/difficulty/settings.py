"""The setting that gives a wanted win rate, at each player count."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from balance_reports.evidence.goals import Goal
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.prose import listed, upper_first
from balance_reports.page.report import Report, Row, Section, Statement
from balance_reports.sections.goals import wanted
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.difficulty.evidence import DifficultyEvidence, Fitted, Search
from balance_reports.studies.difficulty.words import (
    by_skill,
    count_label,
    own_players,
    rate,
    with_players,
)

_OTHER_LENGTH = 1.25  # A setting that makes a game this many times as long, or as short, gets a sentence.
_NO_CHANGE = "no change"


def _change(fitted: Fitted) -> str:
    return f"“{fitted.setting}” at {_value(fitted.value)}" if fitted.setting else "the game as it stands"


def _value(value: int | str) -> str:
    return str(value).replace("-", "−") if isinstance(value, int) else value


def _judged(fitted: Fitted, goal: Goal) -> str:
    outcome, found = fitted.outcome(goal), fitted.wins.average
    if outcome == "met":
        return "in the range"
    side = "too easy" if found > goal.high else "too hard" if found < goal.low else ""
    return side if outcome == "missed" else f"perhaps a little {side}" if side else "probably in the range"


def _instructions(met: Sequence[Fitted], *, names_counts: bool) -> str:
    """A clause such as "set “actions” to 2 with 1 or 2 players and 4 with 3 players"."""
    counts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for fitted in met:
        counts[fitted.setting][_value(fitted.value)].append(fitted.players)
    clauses = []
    for setting, values in sorted(counts.items(), key=lambda pair: not pair[0]):
        if not setting:
            unchanged = sorted(players for own in values.values() for players in own)
            clauses.append(f"change nothing {with_players(*unchanged)}" if names_counts else "change nothing")
        else:
            each = (
                f"to {value} {with_players(*own) * names_counts}".strip() for value, own in values.items()
            )
            clauses.append(f"set “{setting}” {listed(each)}")
    return "; ".join(clauses)


def advice_of(found: DifficultyEvidence, search: Search) -> Statement:
    """Only a value that surely meets the goal is advised. The rest are told as the nearest."""
    goal, who = search.goal, own_players(found)
    met = [fitted for fitted in search.fitted if fitted.outcome(goal) == "met"]
    rest = [fitted for fitted in search.fitted if fitted not in met]
    nearest = " ".join(
        f"{upper_first(with_players(fitted.players))} the nearest is {_change(fitted)}, where {who} win "
        f"{rate(fitted.wins)}, which is {_judged(fitted, goal)}."
        for fitted in rest
    )
    if any(fitted.outcome(goal) == "missed" for fitted in rest):
        nearest += " Two changes together, or a setting with finer steps, may come closer."
    if not met:
        how = "is confirmed to give" if any(own.outcome(goal) != "missed" for own in rest) else "gives"
        return Statement(f"No single change that was tried {how} {wanted(goal)}.", nearest)
    is_one_rule = not rest and len({(fitted.setting, fitted.setting and fitted.value) for fitted in met}) == 1
    changed = {fitted.setting: _value(fitted.usual) for fitted in met if fitted.setting}
    now = (
        f"At present {listed(f'“{name}” is {usual}' for name, usual in changed.items())}. " if changed else ""
    )
    rates = (f"{rate(own.wins)} {with_players(own.players) * bool(met[1:])}".strip() for own in met)
    wins = f"In fresh games, {who} {'then ' * bool(changed)}win {listed(rates)}."
    sentence = f"For {wanted(goal)}, {_instructions(met, names_counts=not is_one_rule)}."
    sentence += f" Nothing is confirmed {with_players(*(own.players for own in rest))}." if rest else ""
    return Statement(sentence, now + wins).plus(nearest)


def _row(found: DifficultyEvidence, fitted: Fitted, goal: Goal) -> Row:
    change = f"{upper_first(fitted.setting)}: {_value(fitted.value)}, not {_value(fitted.usual)}"
    return {
        "players": fitted.players,
        "setting": change if fitted.setting else upper_first(_NO_CHANGE),
        **{name: wins.share() for name, wins in by_skill(found, fitted).items()},
        f"for {own_players(found)}": _judged(fitted, goal),
    }


def _other_lengths(found: DifficultyEvidence, search: Search) -> list[str]:
    changes = []
    for fitted in search.fitted:
        before, after = found.usual[fitted.players].endings.sample("games", "rounds"), fitted.rounds
        if fitted.setting and not 1 / _OTHER_LENGTH < after.average / before.average < _OTHER_LENGTH:
            now, then = brief(after.mean()), brief(before.mean())
            changes.append(f"{now} rounds {with_players(fitted.players)}, not {then}")
    return [f"The new setting also changes the length: an average game lasts {'; '.join(changes)}."] * bool(
        changes
    )


def _tried_section(search: Search, who: str) -> Section:
    settings = Counter(fitted.setting for fitted in search.fitted if fitted.setting)
    setting = next(iter(dict(settings.most_common(1))), search.tried[0].setting)
    curves: dict[str, dict[int | str, Estimate]] = defaultdict(dict)
    for tried in search.tried:
        if tried.setting == setting:
            curves[count_label(tried.players)][tried.value] = tried.wins.share()
    if all(isinstance(value, int) for curve in curves.values() for value in curve):
        chart = charts.lines(curves, upper_first(setting), "Games won (%)")
    else:
        chart = charts.bars(curves, "Games won (%)")
    rows = [
        {
            "players": tried.players,
            "setting": upper_first(tried.setting),
            "value": str(tried.value),
            "win_rate": tried.wins.share(),
            "players_practised_it": tried.is_adapted,
        }
        for tried in search.tried
    ]
    note = (
        f"These are the games of {who} that guided the search, with one change at a time. The table has "
        "every setting that was tried. Players who have not practised a value may win less than they could."
    )
    return Section("tried", f"How “{setting}” moves the win rate", note, rows, chart, is_pick=True)


def add_settings(report: Report, found: DifficultyEvidence, search: Search) -> None:
    goal, who = search.goal, own_players(found)
    report.advice = advice_of(found, search)
    report.findings += _other_lengths(found, search)
    note = (
        f"The goal is for {who}. Each row was played again in fresh games"
        f"{', by players who had practised its setting' * found.is_trained}. The figures are win rates."
    )
    rows = [_row(found, fitted, goal) for fitted in search.fitted]
    title = f"The settings that come nearest to {wanted(goal)}"
    report.sections.insert(0, Section("settings", title, note, rows, is_pick=True))
    report.sections += [_tried_section(search, who)] if search.tried else []
    report.basis["The search"] = (
        f"It might change {listed(f'“{name}”' for name in search.settings)}, one at a time, and it stopped "
        "at the first that served every player count. It takes the smallest step that reaches the goal. A "
        "value is advised only if its whole interval lies in the range, in games that did not pick it."
    )
    report.summary["goal"] = goal.text
    report.summary["settings"] = [
        {
            "players": fitted.players,
            "set": fitted.changes,
            "outcome": fitted.outcome(goal),
            "confirmed": fitted.outcome(goal) == "met",
            "win_rate": fitted.wins.share(),
            "novice": fitted.novices and fitted.novices.share(),
            "expert": fitted.experts and fitted.strongest.share(),
        }
        for fitted in search.fitted
    ]
