"""Each objective's pace, and those that play like another length."""

import math
from collections.abc import Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import brief
from balance_reports.document.prose import listed, span
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.dinosaur_island.length import LENGTHS, LengthEvidence, ObjectiveEvidence
from balance_reports.measure.dinosaur_island.pace import half_claimed, plays_like
from balance_reports.measure.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.stats.estimates import MIN_GAMES, share_of
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.dinosaur_island.simulate.objectives import objective_names

_MOST_NAMED = 2
_MOST_ROUNDS = 10  # columns


def add_objectives(report: Report, evidence: LengthEvidence, info: ScenarioInfo) -> None:
    first, again = map(plays_like, evidence.paces)
    misfits = {name: like for name, like in first.items() if again.get(name) == like}
    cards = {row["id"]: row for row in info.pieces["objectives"]}
    report.summary["objectives"], labels = [], dict[str, str]()
    for length in LENGTHS:
        labels |= objective_names([row for row in cards.values() if row["length"] == length])
        found = dict(sorted(evidence.objectives[length].items(), key=lambda item: _slowness(item[1])))
        table = [
            _row(name, labels[name], length, each, misfits.get(name, length)) for name, each in found.items()
        ]
        for row in table if evidence.played_on else ():
            longer = evidence.paces[1][length].get(row["id"])
            row["half_claimed_playing_on"] = half_claimed(longer) if longer else None
        report.summary["objectives"] += table
        labelled = {labels[name]: each for name, each in found.items()}
        report.sections += [
            _claims_section(length, labelled, info.players),
            _lengthening_section(length, labelled, table),
        ]
    if misfits:
        told = _misfits(misfits, cards, labels, len(report.summary["objectives"]))
        report.findings.append(f"With {info.players} players, {told}.")
        table = [
            {"objective": labels[name], "printed_as": cards[name]["length"], "plays_like": like}
            for name, like in misfits.items()
        ]
        note = f"By when half of all games claim it, with {info.players} players, on two sets of games."
        report.sections.insert(1, Section("misfits", "Objectives that play like another length", note, table))
    else:
        report.findings.append(
            f"With {info.players} players, no objective clearly plays like another length."
        )


def _slowness(objective: ObjectiveEvidence) -> tuple[float, float]:
    return half_claimed(objective).value, sum(objective.unclaimed.values()) / objective.dealt


def _misfits(
    misfits: Mapping[str, str], cards: Mapping[str, PieceInfo], labels: Mapping[str, str], total: int
) -> str:
    # Published cards first: a stand-in's pace says nothing about the game in the box.
    named = sorted(misfits, key=lambda name: (cards[name]["source"] == "estimated", name))
    likes = listed(
        f"'{labels[name]}' ({cards[name]['length']}) like a {misfits[name]} one"
        for name in named[:_MOST_NAMED]
    )
    such = ", such as" if len(named) > _MOST_NAMED else ":"
    verb = "plays" if len(misfits) == 1 else "play"
    return f"{len(misfits)} of the {total} objectives {verb} like another length{such} {likes}"


def _row(name: str, label: str, length: str, found: ObjectiveEvidence, like: str) -> Row:
    return {
        "id": name,
        "objective": label,
        "length": length,
        "claimed": share_of(sum(found.claimed.values()), found.dealt),
        "shared": found.shared.share(),
        "half_claimed_by": half_claimed(found),
        "lengthens": found.lengthens,
        "plays_like": like,
    }


def _claims_section(length: str, found: Mapping[str, ObjectiveEvidence], players: int) -> Section:
    """`found` is by label, the quickest first."""
    last = min(_MOST_ROUNDS, max(at for each in found.values() for at in (*each.claimed, *each.unclaimed)))
    cells = {
        label: {
            by: share_of(sum(count for at, count in each.claimed.items() if at <= by), each.dealt)
            for by in range(1, last + 1)
        }
        for label, each in found.items()
    }
    table = [
        {"objective": label, **{f"by_round_{by}": share for by, share in each.items()}}
        for label, each in cells.items()
    ]
    labels = list(found)
    title = f"{length.capitalize()}: '{labels[0]}' goes first, and '{labels[-1]}' last"
    if not half_claimed(found[labels[0]]).high < half_claimed(found[labels[-1]]).low:
        title = f"{length.capitalize()}: when each objective is claimed"
    note = f"With {players} players: per cent of all the games in which it was dealt. * is a stand-in."
    return Section(f"claims_{length}", title, note, table, heat_map(cells, "Claimed by round (%)"))


def _lengthening_section(
    length: str, found: Mapping[str, ObjectiveEvidence], table: Sequence[Row]
) -> Section:
    ranked = sorted(found.items(), key=lambda item: item[1].lengthens.value)
    changes = {label: each.lengthens for label, each in ranked if math.isfinite(each.lengthens.value)}
    clear = [label for label in clear_changes(changes) if found[label].dealt >= MIN_GAMES]
    title = f"{length.capitalize()}: no objective clearly lengthens or shortens the game"
    if clear:
        least, most = brief(changes[clear[0]]), brief(changes[clear[-1]])
        title = f"{length.capitalize()}: an objective that clearly matters adds {span(least, most)} rounds"
    note = (
        "Games with the objective against games without it. The table also gives how often a claim is "
        "shared, and what length it plays like."
    )
    chart = charts.dots({"": changes}, "Rounds added when it is dealt", greyed=changes.keys() - clear)
    return Section(f"objectives_{length}", title, note, table, chart if changes else None)
