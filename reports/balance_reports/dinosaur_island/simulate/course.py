"""The sections on how games of Dinosaur Island unfold: the objectives' claims, the rounds and the lead."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from balance_reports.dinosaur_island.basis import objectives_in_play
from balance_reports.dinosaur_island.figures import ROUND_FIGURES
from balance_reports.evidence.rows import quantile, sample_of
from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.numbers import brief
from balance_reports.page.prose import counted, heading, marked
from balance_reports.page.report import KeyFigure, Report, Row, Section
from balance_reports.stats.estimates import Estimate, share_of

_MAX_COLUMNS = 10

_MIN_SHARE_DRAWN = 0.02  # Rounds that a smaller share of games reach are unusual, and stay off the charts.
_ROUND_AXIS = "Round, and the share of games that reach it"


def claim_rounds(sums: Sums) -> dict[str, Counter[int]]:
    """For each objective, the count of games by the round of its claim. Round 0 means never claimed."""
    rounds: dict[str, Counter[int]] = defaultdict(Counter)
    for (objective, number), games in sums.counts("claims", "objective", "claimed_round").items():
        rounds[objective][number] = games
    return rounds


def objective_names(cards: Sequence[PieceInfo]) -> dict[str, str]:
    names = {row["id"]: marked(row, row["name"] or row["text"]) for row in cards}
    distinct = len(set(names.values())) == len(names)
    return names if distinct else {objective: f"{objective}: {name}" for objective, name in names.items()}


def add_objectives(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    rounds = claim_rounds(sums)
    names = objective_names(objectives_in_play(info))
    table: list[Row] = [
        {
            "id": objective,
            "objective": names[objective],
            "dealt": games.total(),
            "claimed": share_of(games.total() - games[0], games.total()),
            "round_if_claimed": sample_of({n: count for n, count in games.items() if n}).mean(),
        }
        for objective, games in rounds.items()
    ]
    table.sort(key=lambda row: -row["claimed"].value)
    report.summary["objectives"] = table
    often_claimed = sum(row["claimed"].value >= 0.5 for row in table)
    verb = "is claimed in most of its" if often_claimed == 1 else "are claimed in most of their"
    title = f"{often_claimed} of the {counted(len(table), 'objective')} {verb} games"
    chart = charts.bars({"": {row["objective"]: row["claimed"] for row in table}}, "Claimed, when dealt (%)")
    note = (
        "A game ends with an objective still open, so the hardest one dealt often goes unclaimed. * is a "
        "stand-in."
    )
    report.sections.append(Section("objectives", title, note, table, chart))
    _add_timing(report, sums, {row["objective"]: rounds[row["id"]] for row in table})


def _add_timing(report: Report, sums: Sums, rounds: dict[str, Counter[int]]) -> None:
    """Add when each objective is claimed.

    The shares are of all games in which it was dealt, so that games which ended first do not make it look
    quick.
    """
    last = quantile(sums.counts("games", "rounds"), 0.98)
    columns = sorted(range(last, 0, -math.ceil(last / _MAX_COLUMNS)))
    shares = {
        name: {by: share_of(sum(games[n] for n in range(1, by + 1)), games.total()) for by in columns}
        for name, games in rounds.items()
    }
    shares = dict(sorted(shares.items(), key=lambda item: -sum(share.value for share in item[1].values())))
    table = [
        {"objective": name, **{f"by_round_{n}": s for n, s in by.items()}} for name, by in shares.items()
    ]
    halfway = [next((n for n, share in by.items() if share.value >= 0.5), 0) for by in shares.values()]
    title = "No objective is claimed in even half of its games"
    if any(halfway):
        title = f"The quickest objectives are usually gone by round {min(filter(None, halfway))}"
    note = "Out of all the games in which the objective was dealt."
    report.sections.append(Section("claims", title, note, table, heat_map(shares, "Claimed by round (%)")))


def _curve(table: list[Row], figure: str) -> dict[int, Estimate]:
    return {row["round"]: row[figure] for row in table}


def _common(table: list[Row], games: int) -> tuple[list[Row], Mapping[int, float]]:
    common = [row for row in table if row["games"] >= _MIN_SHARE_DRAWN * games] or table
    return common, {row["round"]: row["games"] / games for row in common}


def add_round_by_round(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    found = sums.samples["rounds"]
    table: list[Row] = [
        {
            "round": number,
            "games": samples["money"].count,
            **{name: samples[name].mean() for name in ROUND_FIGURES},
        }
        for number, samples in found.items()
    ]
    common, remaining = _common(table, table[0]["games"])
    # The titles quote the last round that most games reach, since later ones describe only the slow games.
    typical = [row for row in table if 2 * row["games"] >= table[0]["games"]][-1]
    when = f"in round {typical['round']}"

    def add(name: str, title: str, note: str, unit: str, curves: Mapping[str, str]) -> None:
        series = {label: _curve(common, figure) for label, figure in curves.items()}
        columns = [{key: row[key] for key in ("round", "games", *curves.values())} for row in table]
        chart = charts.lines(series, _ROUND_AXIS, unit, remaining=remaining)
        headings = {"round": "Round", "games": "Games"}
        headings |= {figure: label or heading(figure) for label, figure in curves.items()}
        report.sections.append(Section(name, title, note, columns, chart, headings))

    note = "An average player after the park phase. Late rounds show only the games that last that long."
    add("money", f"A player holds about ${typical['money'].value:.0f} {when}", note, "Dollars", {"": "money"})
    title = f"Excitement reaches {brief(typical['excitement'])} {when}"
    add("excitement", title, note, "Excitement", {"": "excitement"})
    title = (
        f"Security is {brief(typical['security'])} {when}, against a threat of {brief(typical['threat'])} "
        f"from dinosaurs, or {brief(typical['danger'])} with the held die"
    )
    curves = {"Security": "security", "Threat with the held die": "danger", "Threat from dinosaurs": "threat"}
    add("threat", title, f"{note} Security includes that round's bonuses.", "Level", curves)


def add_lead(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    changes = sums.counts("games", "lead_changes")
    mean = sample_of(changes).mean()
    comeback, half_time = sums.overall("ends")["comeback"].share(), sums.overall("half_time")["win"].share()
    report.summary |= {"lead_changes": mean, "comeback": comeback, "half_time_leader_wins": half_time}
    found = sums.samples["leaders"]
    table = [
        {"round": number, "games": samples["win"].count, "leader_wins": samples["win"].share()}
        for number, samples in found.items()
    ]
    if not table:  # Games of one round have no half-time.
        return
    report.key_figures.append(KeyFigure(brief(half_time), "of games go to the half-time leader"))
    report.findings.append(
        f"The player who is last at half-time comes back to win {brief(comeback)} of games."
    )
    common, remaining = _common(table, changes.total())
    chart = charts.lines(
        {"The leader after this round": _curve(common, "leader_wins")},
        "Round, and the share of games that go on after it",
        "Goes on to win (%)",
        level=(100 / info.players, "Equal share"),
        remaining=remaining,
    )
    note = (
        "The leader is whoever would win if the game were scored now, not whoever is ahead on the track. "
        f"The lead changes {counted(brief(mean), 'time')} a game, and at most "
        f"{counted(quantile(changes, 0.9), 'time')} in nine games of ten."
    )
    report.sections.append(
        Section("lead", f"The half-time leader wins {brief(half_time)} of games", note, table, chart)
    )
