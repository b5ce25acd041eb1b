"""What a change does once the players have adapted to each side."""

from balance_reports.document import charts
from balance_reports.document.numbers import brief
from balance_reports.document.prose import change_axis, named
from balance_reports.document.report import Report, Section
from balance_reports.measure.compare import ChangeEvidence, FigureChange, Retuned
from balance_reports.measure.figures import Figure
from balance_reports.studies.compare.changes import Changes, enough_games, told

_LABELS = {"frozen": "Frozen players", "retuned": "Retuned players", "retrained": "Retrained network"}
_NOTE = "The intervals leave out the luck of the adapting itself: run it with another --seed to see that."


def _adapted(change: ChangeEvidence) -> dict[str, Retuned]:
    found = {"retuned": change.retuned, "retrained": change.retrained}
    return {how: each for how, each in found.items() if each}


def _sides(change: ChangeEvidence) -> dict[str, dict[str, FigureChange]]:
    return {"frozen": change.figures} | {how: each.figures for how, each in _adapted(change).items()}


def _effect(figure: Figure, cell: FigureChange) -> str:
    if cell.change.excludes(0) and enough_games([cell]):
        return f"takes {told(figure, cell)}"
    return f"does not clearly change {named(figure)}"


def add_retuned(report: Report, changes: Changes, top: ChangeEvidence, name: str) -> None:
    """`name` is the headline figure's."""
    figure = changes.figures[name]
    for how, found in _adapted(top).items():
        who = "both sides retuned" if how == "retuned" else "one network retrained for each side"
        report.findings.append(f"With {who}, {top.name} {_effect(figure, found.figures[name])}.")
        if found.adapting_gains and found.adapting_gains.excludes(0):
            report.findings.append(
                f"The change moves what a lone player gains by adapting, by {brief(found.adapting_gains)}."
            )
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
    title = f"With players who adapt, it {_effect(figure, first.figures[name])}"
    report.sections.append(
        Section(
            "retuned",
            title,
            f"Each side adapted on {first.tuning_games:,} games. {_NOTE}",
            table,
            charts.dots(series, change_axis(figure)),
        )
    )
