"""The tower's risk storey by storey, and on one player's turn."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.numbers import hedged
from balance_reports.document.prose import counted, listed, upper_first
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.rhino_hero.collapse import CellEvidence, Risk, TurnRisks
from balance_reports.measure.rhino_hero.towers import TowerEnd, falls_by_storey, tower_survival
from balance_reports.stats.estimates import Estimate, share_of

_FEWEST = 0.005  # of the best-seen point's games; rarer points are too vague to draw


def _setup_name(focus: CellEvidence) -> str:
    return f"{focus.players} players with hands of {focus.hand}"


def _well_seen(risks: Sequence[Risk]) -> dict[int, Estimate]:
    most = max((risk.turns for risk in risks), default=0)
    return {risk.hand or 0: risk.topples for risk in risks if risk.turns >= _FEWEST * most}


def add_turns(report: Report, turns: TurnRisks, focus: CellEvidence) -> None:
    storey, fixed = turns.storey, turns.on_storey_by_hand
    readings = {
        "Over the whole game": turns.every,
        f"Storey {storey}, no rhino to move": [risk for risk in fixed if not risk.rhino],
        f"Storey {storey}, moving the rhino": [risk for risk in fixed if risk.rhino],
    }
    series = {name: _well_seen(risks) for name, risks in readings.items()}
    table = [
        {
            "turns_counted": name,
            "roofs_in_hand": risk.hand,
            "turns": risk.turns,
            "topples": risk.topples,
        }
        for name, risks in readings.items()
        for risk in risks
    ]
    report.summary["turns"] = table
    every = next(iter(series.values()))
    least, full = min(every), min(focus.hand, max(every))
    fuller = f", and one holding {full} on {hedged(every[full])}" if full > least else ""
    is_riskier = every[least].low > every[full].high
    why = " That is only because small hands come late, on a high tower." if is_riskier else ""
    by_rhino = listed(
        f"{hedged(risk.topples)} with {'the' if risk.rhino else 'no'} rhino to move"
        for risk in turns.on_storey
    )
    report.findings += [
        f"A builder holding {counted(least, 'roof')} topples the tower on {hedged(every[least])} of "
        f"turns{fuller}.{why}",
        f"On storey {storey}, the risk is {by_rhino}.",
    ]
    note = (
        f"The whole game is for {_setup_name(focus)}; the single storey pools every starting hand. The model "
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


def add_survival(report: Report, ends: Sequence[TowerEnd], focus: CellEvidence) -> None:
    failed, steps = falls_by_storey(ends), tower_survival(ends)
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
        columns = [{key: row[key] for key in ("storey", "games", *curves.values())} for row in table]
        return Section(name, title, note, columns, charts.lines(series, axis, unit, remaining=remaining))

    known = [row for row in seen if not row["hazard"].is_vague] or seen
    half = next((row for row in known if row["survival"].value <= 0.5), known[-1])
    report.sections += [
        section(
            "survival",
            f"{upper_first(hedged(half['survival']))} of towers would stand through storey {half['storey']}",
            f"For {_setup_name(focus)}. 'Would stand' allows for the games that ended with the tower up.",
            "Towers (%)",
            {"Would stand": "survival", "Have fallen, of all games": "fallen_by"},
        ),
        section(
            "hazard",
            f"Storey {half['storey']} brings the tower down {hedged(half['hazard'])} of the time",
            f"For {_setup_name(focus)}: the chance of a collapse on each storey, among the games that start "
            "it.",
            "Falls on this storey (%)",
            {"": "hazard"},
        ),
    ]
