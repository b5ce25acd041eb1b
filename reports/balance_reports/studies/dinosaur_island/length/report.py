"""The report on how long games of Dinosaur Island run."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import listed, span
from balance_reports.document.report import Report, Row, ScenarioInfo, Section
from balance_reports.measure.dinosaur_island.figures import FIGURES
from balance_reports.measure.dinosaur_island.length import LENGTHS
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import paired_change
from balance_reports.measure.rows import quantile
from balance_reports.stats.estimates import share_of
from balance_reports.stats.verdicts import discoveries
from balance_reports.studies.dinosaur_island.game import REPORT
from balance_reports.studies.dinosaur_island.length.objectives import add_objectives
from balance_reports.studies.dinosaur_island.length.playtests import add_playtests, pace_of
from balance_reports.studies.sections.robustness import add_checks
from balance_reports.studies.simulate import basis

ASSUMED_PACE = 6.0  # minutes a player a round: it puts a three-player medium game near the box's 90 minutes
_TABLES = ("patient", "hurried", "novice")


def _name(cell: Row) -> str:
    return f"{cell['players']} players, {cell['objectives']}"


def length_report(evidence: Evidence, facts: ScenarioInfo, pace: float | None) -> Report:
    every_length = ScenarioInfo(**{**vars(facts), "options": {**facts.options, "objectives": None}})
    report = Report(
        "Dinosaur Island: how long does a game run?",
        facts.description.rpartition(", ")[2],
        basis=basis(REPORT, every_length, checked=True),
    )
    cells, playtests = evidence["cells"], evidence["playtests"]
    measured = pace_of(playtests)
    minutes = pace or (measured.value if measured else ASSUMED_PACE)
    source = (
        "as you set it"
        if pace
        else f"as in your playtests ({measured.doubt})"
        if measured
        else "which is an assumption"
    )
    report.summary |= {
        "lengths": [_summary(cell, minutes) for cell in cells],
        "pace": minutes,
        "pace_assumed": pace is not None or not measured,
    }
    report.basis["Pace"] = (
        f"Minutes are rounds times players times {minutes:.3g} minutes, {source}. --pace sets it."
    )
    focus = [cell for cell in cells if cell["players"] == facts.players]
    _add_rounds(
        report, cells, playtests, facts.players, f"at {minutes:.3g} minutes a player a round, {source}"
    )
    if playtests:
        report.findings[0] += f" {add_playtests(report, playtests, cells)}."
    _add_tables(report, cells, focus)
    _add_character(report, focus, evidence)
    add_objectives(report, evidence, facts)
    add_checks(report, "A long game's excess over a short one", "rounds", evidence["checks"])
    report.findings += REPORT.caveat(every_length)
    return report


def _summary(cell: Row, pace: float) -> Row:
    counts, figures = (
        dict(cell["rounds"]),
        {name: FIGURES[name].estimate(each) for name, each in cell["figures"].items()},
    )
    return {
        "players": cell["players"],
        "objectives": cell["objectives"],
        **figures,
        "rounds_10th": quantile(counts, 0.1),
        "rounds_median": quantile(counts, 0.5),
        "rounds_90th": quantile(counts, 0.9),
        "minutes": figures["rounds"].times(pace * cell["players"]),
        **{f"rounds_{table}": each.mean() for table, each in cell["tables"].items()},
    }


def _add_rounds(
    report: Report, cells: Sequence[Row], playtests: Sequence[Row], players: int, pace: str
) -> None:
    rows = report.summary["lengths"]
    own = [row for row in rows if row["players"] == players]
    told = listed(f"{row['rounds']} {'rounds ' * (row is own[0])}if {row['objectives']}" for row in own)
    usual = listed(span(row["rounds_10th"], row["rounds_90th"]) for row in own)
    report.findings.append(
        f"With {players} players a game averages {told}; four in five take {usual}. That is about "
        f"{listed(5 * round(row['minutes'].value / 5) for row in own)} minutes {pace}."
    )
    columns = (
        "players",
        "objectives",
        "rounds",
        "rounds_10th",
        "rounds_median",
        "rounds_90th",
        "minutes",
        "round_limit",
    )
    table = [{key: row[key] for key in columns} for row in rows]

    def draw(axes: Axes) -> None:
        for place, cell in enumerate(cells):
            counts = dict(cell["rounds"])
            shown = {
                n: count / sum(counts.values()) for n, count in counts.items() if n <= quantile(counts, 0.998)
            }
            ink = charts.colour(LENGTHS.index(cell["objectives"]))
            axes.bar(list(shown), [-1.3 * share for share in shown.values()], 0.8, place + 0.42, color=ink)
        real = Counter(
            (game["rounds"], [_name(cell) for cell in cells].index(_name(game))) for game in playtests
        )
        if real:
            sizes = [min(200, 22 * count) for count in real.values()]
            axes.scatter(
                [rounds for rounds, _ in real],
                [place for _, place in real],
                s=sizes,
                c="white",
                edgecolors=charts.INK,
                zorder=4,
                label="Your playtests",
            )
        charts.label_axes(axes, "", "")
        charts.label_rows(axes, [_name(cell) for cell in cells], "Rounds played; a taller bar is more games")
        charts.legend(axes)

    title = (
        f"Games run from {min(row['rounds'].value for row in rows):.1f} to "
        f"{max(row['rounds'].value for row in rows):.1f} rounds on average"
    )
    note = "How many games take each number of rounds, leaving out the rarest and longest."
    report.sections.append(
        Section("rounds", title, note, table, charts.Chart(draw, charts.rows_height(cells, 1.6)))
    )
    spread = [
        {"set_up": _name(cell), "rounds": n, "share": share_of(count, sum(c for _, c in cell["rounds"]))}
        for cell in cells
        for n, count in cell["rounds"]
    ]
    report.summary["spread"] = spread


def _add_tables(report: Report, cells: Sequence[Row], focus: Sequence[Row]) -> None:
    series = {"These players": {_name(cell): cell["figures"]["rounds"].mean() for cell in cells}}
    series |= {
        table.capitalize(): {_name(cell): cell["tables"][table].mean() for cell in cells} for table in _TABLES
    }
    table = [
        {
            "set_up": _name(cell),
            **{name.lower().replace(" ", "_"): each[_name(cell)] for name, each in series.items()},
        }
        for cell in cells
    ]
    long = {name: focus[-1]["tables"][name].mean() for name in _TABLES}
    report.findings.append(
        f"Players choose when to end it: in a long game, a hurried table plays {long['hurried']} rounds, "
        f"a patient one {long['patient']} and novices {long['novice']}."
    )
    values = [each.value for each in long.values()]
    title = f"A long game varies by {max(values) - min(values):.1f} rounds with who is playing"
    note = (
        "A hurried table races for the objectives, a patient one makes no detour for them, and novices "
        "misjudge their moves."
    )
    report.sections.append(
        Section("tables", title, note, table, charts.dots(series, "Average rounds", level=None))
    )


def _add_character(report: Report, focus: Sequence[Row], evidence: Evidence) -> None:
    rows = report.summary["lengths"]
    short, _, long = (row for row in rows if row["players"] == focus[0]["players"])
    gains = {
        name: paired_change(each, is_share=True)
        for name, each in evidence["style_gains"].items()
        if each.count
    }
    clear = [
        name
        for name, yes in zip(gains, discoveries([each.p_value for each in gains.values()]), strict=True)
        if yes
    ]
    best = max(clear, key=lambda name: gains[name].value, default=None)
    styles = (
        f"{best} gains most from the longer game, {gains[best]} points of win share"
        if best and gains[best].value > 0
        else "no style clearly gains from the longer game"
    )
    moves = listed(
        f"{FIGURES[name].label.lower()} from {short[name]} to {long[name]}"
        for name in ("winning_score", "margin", "comeback", "sudden_end")
    )
    report.findings.append(f"Going from short to long moves the {moves}; {styles}.")
    for name, axis in (
        ("winning_score", "Points"),
        ("comeback", "Won by the seat that was last at half-time (%)"),
        ("sudden_end", "Last round claims two or more objectives (%)"),
    ):
        series = {
            length.capitalize(): {
                f"{row['players']} players": row[name] for row in rows if row["objectives"] == length
            }
            for length in LENGTHS
        }
        columns = (
            "players",
            "objectives",
            *(("winning_score", "margin", "points_a_round") if name == "winning_score" else (name,)),
        )
        title = (
            f"{FIGURES[name].label}: {short[name].plain} in a short game, {long[name].plain} in a long one"
        )
        report.sections.append(
            Section(
                name,
                title,
                f"The title is for {short['players']} players.",
                [{key: row[key] for key in columns} for row in rows],
                charts.bars(series, axis),
            )
        )
    sources = {
        name.replace("_", " ").capitalize(): {
            cell["objectives"]: cell["sources"][name].mean() for cell in focus
        }
        for name in focus[0]["sources"]
    }
    grows = max(sources, key=lambda name: sources[name]["long"].value - sources[name]["short"].value)
    table = [{"source": name, **each} for name, each in sources.items()]
    note = f"For an average seat among {short['players']} players."
    report.sections.append(
        Section(
            "sources",
            f"A longer game adds most to the points from {grows.lower()}",
            note,
            table,
            heat_map(sources, "Points"),
        )
    )
    shares = {
        length.capitalize(): {
            name: each.share() for name, each in evidence["styles"][length].items() if each.count
        }
        for length in LENGTHS
    }
    table = [
        {
            "style": name,
            **{length.lower(): each.get(name) for length, each in shares.items()},
            "long_less_short": gain,
        }
        for name, gain in gains.items()
    ]
    report.summary["styles"] = table
    chart = charts.dots(shares, "Wins for each seat held (%)", level=(100 / short["players"], "Equal share"))
    report.sections.append(
        Section(
            "styles", styles[0].upper() + styles[1:], "At tables drawn by lot from the styles.", table, chart
        )
    )
