"""What a seat's edge is worth, and where it comes from."""

from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import brief, from_to
from balance_reports.document.prose import heading, listed
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.fairness import Sources, Worth
from balance_reports.measure.seats import Seats, furthest_seat, seat_gaps
from balance_reports.stats.changes import paired_change
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.fairness.setups import Setups, by_seat, shares


def one_more(setups: Setups, worth: Worth) -> dict[str, Estimate]:
    """What one more unit of the handicap gives a seat."""
    return {
        name: paired_change(sample, is_share=name == "win_share").times(1 / setups.handicap.gift)
        for name, sample in worth.gift.items()
    }


def add_worth(report: Report, setups: Setups, focus: Worth) -> None:
    handicap, gain, now = (
        setups.handicap,
        one_more(setups, focus)["win_share"],
        setups.focus.seats[-1].share(),
    )
    unit = handicap.form.format(1)
    gift = f"Adding {unit} to the last seat's {handicap.noun}"
    title = f"{gift} does not clearly change its wins"
    if gain.excludes(0):
        # The gift was played on only some of the games, so the sum could pass none or all.
        after = now.shifted(min(1 - now.value, max(-now.value, gain.value)), "share")
        way = "raises" if gain.value > 0 else "lowers"
        title = f"{gift} {f'{way} its wins' if now.is_vague else f'takes its wins {from_to(now, after)}'}"
    report.findings.append(f"{title}.")
    table: list[Row] = [
        {"set_up": each.name, "going_first": seat_gaps(each.worth.equal)[0], **one_more(setups, each.worth)}
        for each in setups.each
        if each.worth
    ]
    series = {"": {row["set_up"]: row["win_share"] for row in table}}
    chart = charts.dots(series, f"Percentage points of wins for {unit} more")
    note = f"From giving the last seat {handicap.form.format(handicap.gift)} more in the same games."
    report.sections.append(Section("worth", title, note, table, chart))


def add_sources(report: Report, setups: Setups, sources: Sources, game: GameReport) -> None:
    sections = []
    if sources.openings:
        sections.append(_openings(sources.openings))
    if sources.profile:
        sections.append(_profile(sources.profile, furthest_seat([setups.focus.seats])[0], game))
    report.sections += sections
    if setups.focus.seats[0].count >= FEW_GAMES:
        report.findings += [f"{section.title}." for section in sections]


def _profile(profile: Mapping[str, Seats], seat: int, game: GameReport) -> Section:
    edges = {heading(name): [paired_change(each) for each in seats] for name, seats in profile.items()}
    own = {name: each[seat - 1] for name, each in edges.items()}
    title = f"No one source clearly sets seat {seat} apart from the table"
    if (clear := clear_changes(own)) and next(iter(profile.values()))[0].count >= FEW_GAMES:
        source = max(clear, key=lambda name: abs(own[name].value))
        gap = f"{brief(own[source])} {game.profile_unit}".rstrip()
        title = f"Seat {seat} differs from the others most in {source.lower()}: {gap} against the average"
    cells = {name: by_seat(each) for name, each in edges.items()}
    table = [{"source": name, **each} for name, each in cells.items()]
    note = f"Each seat against its table's average. {game.profile_note}"
    return Section("sources", title, note, table, heat_map(cells, "Difference from the table"))


def _openings(openings: Mapping[str, Seats]) -> Section:
    cells = {name: shares(seats) for name, seats in openings.items()}
    values = {name: [share.value for share in each.values()] for name, each in cells.items()}
    name = max(values, key=lambda each: max(values[each]) - min(values[each]))
    title = (
        f"In round 1, the seats take {name.lower()} in {listed(map(brief, cells[name].values()))} of games"
    )
    if openings[name][0].count < FEW_GAMES:
        title = "What the seats take in round 1"
    table = [{"takes": label, **each} for label, each in cells.items()]
    note = "Per cent of games in which the seat takes one in the first round."
    return Section("openings", title, note, table, heat_map(cells, "Games (%)"))
