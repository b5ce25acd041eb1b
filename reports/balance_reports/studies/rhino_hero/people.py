"""With a start player drawn by lot: how each person fares, and what starting is worth."""

from balance_reports.document import charts
from balance_reports.document.numbers import brief
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.sums import Sums
from balance_reports.stats.estimates import NO_GAMES

_CASES = {"when_starting": "When they start", "when_not_starting": "When another starts"}


def starts_by_lot(info: ScenarioInfo) -> bool:
    return bool(info.setting("start_player") == "lot")


def add_people(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    split = sums.samples["by_lot"]
    starter = sum((each["when_starting"] for each in split.values()), NO_GAMES).share()
    seats = [
        {**row, **{case: wins.share() for case, wins in split[row["seat"]].items()}}
        for row in report.summary["seats"]
    ]
    report.summary |= {"seats": seats, "starter_win_share": starter}
    title = f"Whoever starts wins {brief(starter)} of games"
    report.findings.append(f"{title}.")
    table = [{**_person(info, row["seat"]), **row} for row in seats]
    series = {label: {_label(row): row[case] for row in table} for case, label in _CASES.items()}
    chart = charts.bars(series, "Share of wins (%)", level=(100 / info.players, "Equal share"))
    note = "Each person keeps their hand size, clumsiness, strategy and neighbours, whoever starts."
    report.sections.append(Section("people", title, note, table, chart))


def _person(info: ScenarioInfo, seat: int) -> Row:
    """The official hand is the same for all, so only a given one is shown."""
    traits = {"hand": info.options["hand"], "clumsiness": info.setting("clumsiness")}
    return {"seat": seat} | {name: each[(seat - 1) % len(each)] for name, each in traits.items() if each}


def _label(row: Row) -> str:
    traits = ", ".join(f"{name} {row[name]:g}" for name in ("hand", "clumsiness") if name in row)
    return f"Seat {row['seat']}\n{traits}"
