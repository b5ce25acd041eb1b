"""The tower's risk storey by storey, and on one player's turn."""

from balance_reports.document import charts
from balance_reports.document.prose import counted, listed
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import Estimate, share_of
from balance_reports.stats.survival import kaplan_meier

_FEWEST = 0.005  # of the best-seen point's games; rarer points are too vague to draw


def _table_name(focus: Row) -> str:
    return f"{focus['players']} players with hands of {focus['hand']}"


def _well_seen(rows: list[Row]) -> dict[int, Estimate]:
    most = max((row["turns"] for row in rows), default=0)
    return {row["hand"]: row["topples"] for row in rows if row["turns"] >= _FEWEST * most}


def add_turns(report: Report, turns: Evidence, focus: Row) -> None:
    storey, fixed = turns["storey"], turns["on_storey_by_hand"]
    readings = {
        "Over the whole game": turns["every"],
        f"Storey {storey}, no rhino to move": [row for row in fixed if not row["rhino"]],
        f"Storey {storey}, moving the rhino": [row for row in fixed if row["rhino"]],
    }
    series = {name: _well_seen(rows) for name, rows in readings.items()}
    table = [
        {
            "turns_counted": name,
            "roofs_in_hand": row["hand"],
            "turns": row["turns"],
            "topples": row["topples"],
        }
        for name, rows in readings.items()
        for row in rows
    ]
    report.summary["turns"] = table
    every = next(iter(series.values()))
    least, full = min(every), min(focus["hand"], max(every))
    fuller = f", and one holding {full} on {every[full]}" if full > least else ""
    risks = listed(
        f"{row['topples']} with {'the' if row['rhino'] else 'no'} rhino to move" for row in turns["on_storey"]
    )
    report.findings.append(
        f"A builder holding {counted(least, 'roof')} topples the tower on {every[least]} of turns{fuller}. "
        "Small hands come late, and hand size acts only through the tower's height: on storey "
        f"{storey}, over all hands, the risk is {risks}."
    )
    note = (
        f"The whole game is for {_table_name(focus)}; the single storey pools every starting hand. The model "
        "gives the hand no effect of its own, so what is left on one storey comes from the roofs below it."
    )
    chart = charts.lines(
        {name: each for name, each in series.items() if each},
        "Roofs in the builder's hand",
        "Turns that topple the tower (%)",
    )
    report.sections.append(
        Section("turns", "Hand size acts only through the tower's height", note, table, chart)
    )


def add_survival(report: Report, ends: list[list[int]], focus: Row) -> None:
    failed = {storeys + 1: count for storeys, fell, count in ends if fell}
    steps = kaplan_meier(failed, {storeys: count for storeys, fell, count in ends if not fell})
    games = steps[1].at_risk
    table: list[Row] = [
        {
            "storey": storey,
            "games": step.at_risk,
            "hazard": step.hazard,
            "survival": step.survival,
            "fallen_by": share_of(sum(count for at, count in failed.items() if at <= storey), games),
        }
        for storey, step in steps.items()
    ]
    report.summary["storeys"] = table
    seen = [row for row in table if row["games"] >= _FEWEST * games]
    remaining = {row["storey"]: row["games"] / games for row in seen}
    axis = "Storey, and the share of games that start it"

    def section(name: str, title: str, note: str, unit: str, curves: dict[str, str]) -> Section:
        series = {label: {row["storey"]: row[column] for row in seen} for label, column in curves.items()}
        shown = [{key: row[key] for key in ("storey", "games", *curves.values())} for row in table]
        return Section(name, title, note, shown, charts.lines(series, axis, unit, remaining=remaining))

    half = next((row for row in seen if row["survival"].value <= 0.5), seen[-1])
    report.sections += [
        section(
            "survival",
            f"{half['survival'].plain} of towers would stand through storey {half['storey']}",
            f"For {_table_name(focus)}. 'Would stand' allows for the games that ended with the tower up.",
            "Towers (%)",
            {"Would stand": "survival", "Have fallen, of all games": "fallen_by"},
        ),
        section(
            "hazard",
            f"Storey {half['storey']} brings the tower down {half['hazard'].plain} of the time",
            f"For {_table_name(focus)}: the chance of a collapse on each storey, among the games that start "
            "it.",
            "Falls on this storey (%)",
            {"": "hazard"},
        ),
    ]
