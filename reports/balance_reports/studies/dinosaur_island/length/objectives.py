"""Each objective's pace, and those that play like another length."""

import math
from collections.abc import Mapping
from statistics import median

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import listed
from balance_reports.document.report import Report, Row, ScenarioInfo, Section
from balance_reports.measure.dinosaur_island.length import LENGTHS
from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import Estimate, share_of
from balance_reports.stats.survival import kaplan_meier
from balance_reports.stats.verdicts import discoveries
from balance_reports.studies.dinosaur_island.simulate.objectives import objective_names

_MOST_NAMED = 4
_MOST_ROUNDS = 10  # columns


def half_claimed(objective: Row) -> Estimate:
    """The round by which it is claimed in half of games, allowing for those that end first."""
    steps = kaplan_meier(dict(objective["claimed"]), dict(objective["unclaimed"]))

    def crossing(end: str) -> float:
        before = 1.0
        for number, step in steps.items():
            if (now := getattr(step.survival, end)) <= 0.5:
                return float(number - (0.5 - now) / (before - now))
            before = now
        return math.inf

    return Estimate(crossing("value"), crossing("low"), crossing("high"))


def _plays_like(found: Mapping[str, Mapping[str, Row]]) -> dict[str, str]:
    """The length whose middle objective is nearest in pace, where the whole interval agrees."""
    paces = {
        length: {name: half_claimed(each) for name, each in rows.items()} for length, rows in found.items()
    }
    usual = {length: median(each.value for each in pace.values()) for length, pace in paces.items()}

    def nearest(rounds: float) -> str:
        return min(LENGTHS[::-1], key=lambda length: abs(usual[length] - min(rounds, 1e6)))

    return {
        name: nearest(pace.low)
        for length in LENGTHS
        for name, pace in paces[length].items()
        if nearest(pace.low) == nearest(pace.high) != length
    }


def add_objectives(report: Report, evidence: Evidence, facts: ScenarioInfo) -> None:
    first, again = _plays_like(evidence["objectives"]), _plays_like(evidence["fresh_objectives"])
    misfits = {name: like for name, like in first.items() if again.get(name) == like}
    cards = {row["id"]: row for row in facts.pieces["objectives"]}
    report.summary["objectives"], labels = [], dict[str, str]()
    for length in LENGTHS:
        names = objective_names([row for row in cards.values() if row["length"] == length])
        labels |= names
        table = [
            _row(name, names[name], length, each, misfits.get(name, length))
            for name, each in evidence["objectives"][length].items()
        ]
        table.sort(key=lambda row: row["half_claimed_by"].value)
        report.summary["objectives"] += table
        _add_length(report, length, table, evidence["objectives"][length], facts.players)
    # Published cards first: a stand-in's pace says nothing about the game in the box.
    named = sorted(misfits, key=lambda name: (cards[name]["source"] == "estimated", name))
    told = listed(
        f"'{labels[name]}' ({cards[name]['length']}) like a {misfits[name]} one"
        for name in named[:_MOST_NAMED]
    )
    guessed = sum(cards[name]["source"] == "estimated" for name in misfits)
    more = f"; {guessed} of the {len(misfits)} {'is a stand-in' if guessed == 1 else 'are stand-ins'}" * bool(
        guessed
    )
    report.findings.append(
        f"With {facts.players} players, {len(misfits)} of the {len(report.summary['objectives'])} "
        "objectives play like another length, "
        f"on fresh seeds too{', among them' if len(named) > _MOST_NAMED else ':'} {told}{more}."
        if misfits
        else f"With {facts.players} players, no objective clearly plays like another length."
    )


def _row(name: str, label: str, length: str, found: Row, like: str) -> Row:
    claimed, unclaimed = (sum(count for _, count in found[key]) for key in ("claimed", "unclaimed"))
    return {
        "id": name,
        "objective": label,
        "length": length,
        "claimed": share_of(claimed, claimed + unclaimed),
        "shared": found["shared"].share(),
        "half_claimed_by": half_claimed(found),
        "lengthens": found["lengthens"],
        "plays_like": like,
    }


def _add_length(
    report: Report, length: str, table: list[Row], found: Mapping[str, Row], players: int
) -> None:
    last = min(
        _MOST_ROUNDS, max(at for each in found.values() for at, count in each["claimed"] + each["unclaimed"])
    )
    cells = {}
    for row in table:
        claims, dealt = (
            found[row["id"]]["claimed"],
            sum(count for key in ("claimed", "unclaimed") for _, count in found[row["id"]][key]),
        )
        cells[row["objective"]] = {
            by: share_of(sum(count for at, count in claims if at <= by), dealt) for by in range(1, last + 1)
        }
    rows = [
        {"objective": name, **{f"by_round_{by}": share for by, share in each.items()}}
        for name, each in cells.items()
    ]
    title = (
        f"{length.capitalize()}: '{table[0]['objective']}' goes first, and '{table[-1]['objective']}' last"
    )
    note = f"With {players} players: per cent of all the games in which it was dealt. * is a stand-in."
    report.sections.append(
        Section(f"claims_{length}", title, note, rows, heat_map(cells, "Claimed by round (%)"))
    )
    changes = {
        row["objective"]: row["lengthens"]
        for row in sorted(table, key=lambda row: row["lengthens"].value)
        if math.isfinite(row["lengthens"].value)
    }
    unclear = [
        name
        for name, clear in zip(changes, discoveries([each.p_value for each in changes.values()]), strict=True)
        if not clear
    ]
    ends = [each.value for each in changes.values()] or [0]
    title = f"{length.capitalize()}: an objective adds from {ends[0]:+.1f} to {ends[-1]:+.1f} rounds"
    if len(unclear) == len(changes):
        title = f"{length.capitalize()}: no objective clearly lengthens or shortens the game"
    note = (
        "Games with the objective against games without it. The table also gives how often a claim is "
        "shared, and what length it plays like."
    )
    report.sections.append(
        Section(
            f"objectives_{length}",
            title,
            note,
            table,
            charts.dots({"": changes}, "Rounds added when it is dealt", greyed=unclear) if changes else None,
        )
    )
