"""The report on a ladder: each strategy against the next."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.prose import counted, listed
from balance_reports.document.report import GameReport, Report, Row, ScenarioInfo, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.studies.tournament.round_robin import opened, table_rows


def ladder_report(matches: Sequence[Evidence], game: GameReport, facts: ScenarioInfo) -> Report:
    report = opened(
        "how far does skill beat luck?", game, facts, "Each rung played each seed in every seating order."
    )
    table = [_rung(match) for match in matches]
    fair = 1 / facts.players
    overall = {
        entrant["name"]: entrant["win_share"].share()
        for match in matches[::-1]
        for entrant in match["entrants"]
    }
    overall |= {match["entrants"][1]["name"]: match["entrants"][1]["win_share"].share() for match in matches}
    order = [table[0]["below"], *(row["strategy"] for row in table)]
    report.summary |= {
        "strategies": [{"name": name, "win_share": overall[name]} for name in order],
        "rungs": table,
    }
    steps = listed(f"{row['strategy']} wins {row['win_share']} against {row['below']}" for row in table)
    clear = sum(row["win_share"].low > fair for row in table)
    title = f"Of the {counted(len(table), 'step')} up, {clear or 'none'} clearly pay{'s' * (clear < 2)}"
    if len(table) == 1:
        title = f"The step up {'clearly pays' if clear else 'does not clearly pay'}"
    closest = min(table, key=lambda row: row["win_share"].value)
    report.findings += [
        f"Alone at a table of the rung below, where {fair:.1%} is level, {steps}.",
        f"{title}.",
        f"On the closest rung, a lone {closest['below']} still wins {closest['weaker_alone']} against "
        f"{closest['strategy']}. The nearer that is to level, the more luck decides between them.",
        *game.caveat(facts),
    ]
    series = {
        label: {f"{row['strategy']}\nand {row['below']}": row[column] for row in table}
        for column, label in (("win_share", "The stronger, alone"), ("weaker_alone", "The weaker, alone"))
    }
    chart = charts.bars(series, "Share of wins (%)", level=(100 * fair, "Equal share"))
    note = (
        "The further a pair of bars is from the equal share, the less luck can make up for that step in "
        "skill."
    )
    report.sections.append(Section("ladder", title, note, table, chart))
    return report


def _rung(match: Evidence) -> Row:
    below, above = match["entrants"]
    alone = {row["strategy"]: row["win_share"] for row in table_rows(match) if row["seats"] == 1}
    lone = [alone.get(each["name"]) or each["win_share"].share() for each in (above, below)]
    seeds = above["win_share"].count
    return {
        "strategy": above["name"],
        "below": below["name"],
        "seeds": seeds,
        "win_share": lone[0],
        "weaker_alone": lone[1],
    }
