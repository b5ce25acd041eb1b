"""What a change does once the players have adapted to each side."""

from balance_reports.document import charts
from balance_reports.document.numbers import shown
from balance_reports.document.prose import change_axis
from balance_reports.document.report import Report, Section
from balance_reports.measure.compare import ChangeEvidence, FigureChange, Retuned
from balance_reports.studies.compare.changes import Changes, told

_LABELS = {"frozen": "Frozen players", "retuned": "Retuned players", "retrained": "Retrained network"}
_NOTE = "The intervals leave out the luck of the adapting itself: run it with another --seed to see that."


def _adapted(change: ChangeEvidence) -> dict[str, Retuned]:
    found = {"retuned": change.retuned, "retrained": change.retrained}
    return {how: each for how, each in found.items() if each}


def _sides(change: ChangeEvidence) -> dict[str, dict[str, FigureChange]]:
    return {"frozen": change.figures} | {how: each.figures for how, each in _adapted(change).items()}


def add_retuned(report: Report, changes: Changes, top: ChangeEvidence, name: str) -> None:
    """`name` is the headline figure's."""
    figure, sentences = changes.figures[name], list[str]()
    for how, found in _adapted(top).items():
        who = "both sides retuned" if how == "retuned" else "a network retrained for each side"
        sentences.append(
            f"With {who} on {found.tuning_games:,} games each, {top.name} gives "
            f"{told(figure, found.figures[name].change)}"
            + ("." if sentences else f", against {shown(top.figures[name].change)} with frozen players.")
        )
        if found.adapting_gains:
            sentences.append(
                f"Adapting alone is worth {shown(found.adapting_gains)} points of win share more under the "
                "change than without it."
            )
    report.findings.append(" ".join(sentences))
    table = [
        {
            "with": change.name,
            "figure": changes.figures[key].label,
            **{how: found[key].change for how, found in _sides(change).items()},
        }
        for change in changes.each
        for key in change.figures
    ]
    series = {
        _LABELS[how]: {
            each.name: _sides(each)[how][name].change for each in changes.each if name in each.figures
        }
        for how in _sides(top)
    }
    first = next(iter(_adapted(top).values()))
    title = f"With players who adapt: {told(figure, first.figures[name].change)}"
    report.sections.append(Section("retuned", title, _NOTE, table, charts.dots(series, change_axis(figure))))
