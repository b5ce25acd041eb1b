"""What a seat's edge is worth, and where it comes from."""

from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import listed
from balance_reports.document.report import GameReport, Report, Row, Section
from balance_reports.measure.figures import paired_change
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import discoveries
from balance_reports.studies.fairness.setups import Seats, Study, gaps, shares, widest


def one_more(study: Study, setup: Row) -> dict[str, Estimate]:
    """What one more unit of the lever gives a seat."""
    return {
        name: paired_change(sample, is_share=name == "win_share").times(1 / study.lever["gift"])
        for name, sample in setup["gift"].items()
    }


def add_worth(report: Report, study: Study) -> None:
    form = study.lever["form"]
    worth, unit = one_more(study, study.focus), form.format(1)
    report.findings.append(
        f"With the same {study.lever['noun']} for all, going first is worth "
        f"{gaps(study.focus['equal'])['Seat 1']} points of win share. {unit} more gives the last seat "
        f"{worth['win_share']} points of win share, {worth['score']} on its score, and {worth['lead']} on "
        "its lead over the others."
    )
    table = [
        {"set_up": each["name"], "going_first": gaps(each["equal"])["Seat 1"], **one_more(study, each)}
        for each in study.setups
    ]
    series = {"": {row["set_up"]: row["win_share"] for row in table}}
    chart = charts.dots(series, f"Points of win share for {unit}") if len(table) > 1 else None
    title = f"{unit} is worth {worth['win_share']} points of win share"
    note = f"From giving the last seat {form.format(study.lever['gift'])} more on the same seeds."
    report.sections.append(Section("worth", title, note, table, chart))


def add_sources(report: Report, study: Study, found: Row, game: GameReport) -> None:
    sections = [_openings(found["openings"])] if found["openings"] else []
    sections.append(_profile(found["profile"], widest([study.focus["seats"]])[0], game))
    report.sections += sections
    report.findings.append(" ".join(f"{section.title}." for section in sections))


def _profile(found: Mapping[str, Seats], seat: str, game: GameReport) -> Section:
    cells = {
        name.replace("_", " ").capitalize(): {
            f"Seat {number}": paired_change(each) for number, each in enumerate(seats, 1)
        }
        for name, seats in found.items()
    }
    sure = discoveries([each[seat].p_value for each in cells.values()])
    clear = [name for name, yes in zip(cells, sure, strict=True) if yes]
    title = f"No one source clearly sets {seat.lower()} apart from the table"
    if clear:
        source = max(clear, key=lambda name: abs(cells[name][seat].value))
        gap = f"{cells[source][seat]} {game.profile_unit}"
        title = f"{seat} differs from the table most in {source.lower()}, by {gap}"
    table = [{"source": name, **each} for name, each in cells.items()]
    chart = heat_map(cells, "Difference from the table")
    return Section(
        "sources", title, f"Each seat against its table's average. {game.profile_note}", table, chart
    )


def _openings(found: Mapping[str, Seats]) -> Section:
    cells = {name: shares(seats) for name, seats in found.items()}
    values = {name: [share.value for share in each.values()] for name, each in cells.items()}
    name = max(values, key=lambda each: max(values[each]) - min(values[each]))
    title = f"In round 1, the seats take {name.lower()} in {listed(cells[name].values())} of games"
    table = [{"takes": label, **each} for label, each in cells.items()]
    note = "Per cent of games in which the seat takes one in the first round."
    return Section("openings", title, note, table, heat_map(cells, "Games (%)"))
