"""How games of Dinosaur Island unfold, round by round."""

from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.numbers import brief
from balance_reports.document.prose import counted, heading
from balance_reports.document.report import KeyFigure, Report, Row, Section
from balance_reports.measure.dinosaur_island.simulate import ROUND_FIGURES
from balance_reports.measure.rows import quantile, sample_of
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.sums import Sums
from balance_reports.stats.estimates import Estimate

_FEWEST = 0.02  # rounds that fewer games reach are odd ones, and stay off the charts
_ROUND_AXIS = "Round, and the share of games that reach it"


def _curve(table: list[Row], figure: str) -> dict[int, Estimate]:
    return {row["round"]: row[figure] for row in table}


def _common(table: list[Row], games: int) -> tuple[list[Row], Mapping[int, float]]:
    common = [row for row in table if row["games"] >= _FEWEST * games] or table
    return common, {row["round"]: row["games"] / games for row in common}


def add_round_by_round(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    found = sums.samples["rounds"]
    table: list[Row] = [
        {"round": number, "games": each["money"].count, **{name: each[name].mean() for name in ROUND_FIGURES}}
        for number, each in found.items()
    ]
    common, remaining = _common(table, table[0]["games"])
    # The last round that most games reach: later ones describe the slow games only.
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
        {"round": number, "games": each["win"].count, "leader_wins": each["win"].share()}
        for number, each in found.items()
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
