"""What the parts of the report share: which changes are clear, and how one is written."""

from collections.abc import Iterable

from balance_reports.document.prose import moved, named
from balance_reports.document.report import Row
from balance_reports.measure.compare import ChangeEvidence, CompareEvidence, FigureChange
from balance_reports.measure.figures import Figure, Figures
from balance_reports.stats.estimates import MIN_GAMES
from balance_reports.stats.verdicts import clear_changes, is_noticeable


class Changes:
    """The evidence, with the correction for the number of figures and changes made once."""

    def __init__(self, evidence: CompareEvidence, figures: Figures) -> None:
        self.each, self.figures, self.sweeps = evidence.changes, figures, evidence.sweeps
        found = {(each.name, name): cell.change for each in self.each for name, cell in each.figures.items()}
        # A handful of games that happen to lie close together would pass Student's test.
        is_enough = all(enough_games(change.figures.values()) for change in self.each)
        self._clear = set(clear_changes(found)) if is_enough else set()

    def is_clear(self, change: ChangeEvidence, figure: str) -> bool:
        return (change.name, figure) in self._clear

    def clear_figures(self, change: ChangeEvidence) -> list[str]:
        return [name for name in change.figures if self.is_clear(change, name)]

    def noticed(self, change: ChangeEvidence) -> list[str]:
        """The figures that move surely and enough to notice: the seat that moves most, then the largest."""
        found = change.figures
        names = [
            name
            for name in self.clear_figures(change)
            if is_noticeable(found[name].change, found[name].before)
        ]
        seats = sorted(self.seats_among(names), key=lambda name: -abs(found[name].change.value))
        return [
            *seats[:1],
            *sorted((name for name in names if name not in seats), key=lambda name: -found[name].size),
        ]

    def seats_among(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.figures[name].seat]

    def row(self, change: ChangeEvidence, name: str) -> Row:
        figure, cell = self.figures[name], change.figures[name]
        return {
            "with": change.name,
            "figure": figure.label,
            "before": figure.estimate(cell.before),
            "after": figure.estimate(cell.after),
            "change": cell.change,
            "clear": self.is_clear(change, name),
        }


def enough_games(cells: Iterable[FigureChange]) -> bool:
    return max((min(cell.before.count, cell.after.count) for cell in cells), default=0) >= MIN_GAMES


def told(figure: Figure, cell: FigureChange) -> str:
    before, after = figure.estimate(cell.before), figure.estimate(cell.after)
    if is_vague(figure, cell):
        return f"{named(figure)} {'up' if after.value > before.value else 'down'}"
    return moved(figure, before, after)


def is_vague(figure: Figure, cell: FigureChange) -> bool:
    """Whether the games show at most which way a share moves."""
    return figure.is_share and any(side.share().is_vague for side in (cell.before, cell.after))
