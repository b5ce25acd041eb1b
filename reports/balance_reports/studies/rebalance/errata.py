"""The edits, as a list to print."""

from collections import defaultdict
from collections.abc import Sequence

from balance_reports.document.game import GameReport
from balance_reports.document.prose import heading, listed
from balance_reports.measure.rebalance import Edit
from balance_reports.measure.scenario_info import ScenarioInfo

STAND_IN_NOTE = "* The value before is a stand-in, and may not be the published game's."


def label_of(edit: Edit, info: ScenarioInfo) -> str:
    rows = info.pieces.get(edit.table, ())
    label = next((row["label"] for row in rows if row["id"] == edit.id), heading(edit.key))
    return f"{label}*" if edit.is_stand_in else label


def amounts(edit: Edit, game: GameReport) -> tuple[str, str]:
    """Before and after, as they are printed."""
    before, after = (
        ", ".join(
            game.amount(edit.column or edit.key, each)
            for each in (side if isinstance(side, list) else [side])
        )
        for side in (edit.before, edit.after)
    )
    return before, after


def errata(edits: Sequence[Edit], game: GameReport, info: ScenarioInfo) -> list[str]:
    """A line for each edit, which names every piece that has it."""
    lines: dict[tuple[str, str], list[str]] = defaultdict(list)
    for edit in edits:
        before, after = amounts(edit, game)
        change = f"{edit.column.replace('_', ' ')} {after} (was {before})".lstrip()
        lines[edit.table or edit.key, change].append(label_of(edit, info))
    return [f"{listed(labels)}: {change}" for (_, change), labels in lines.items()]


def errata_file(edits: Sequence[Edit], obstacles: Sequence[str], game: GameReport, info: ScenarioInfo) -> str:
    """The file may be passed on without the report, so it says for itself if it is not ready."""
    if not edits:
        return f"{info.title}: no errata\n\nNo edit was confirmed. The report says whether any is needed.\n"
    opening = [f"{info.title}: errata"]
    if obstacles:
        opening = [f"{info.title}: a draft, not ready to print", "", f"Why not: {'; '.join(obstacles)}."]
    note = ["", STAND_IN_NOTE] if any(edit.is_stand_in for edit in edits) else []
    return "\n".join([*opening, "", *(f"- {line}." for line in errata(edits, game, info)), *note, ""])
