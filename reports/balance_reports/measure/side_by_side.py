"""Two runs of one study, set side by side from the tables of their reports."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.goals import difference
from balance_reports.stats.estimates import Estimate

Table = Sequence[Mapping[str, Any]]
_MOST_KEYS = 3  # columns that may be needed to tell a table's rows apart


class Side(Evidence):
    name: str
    answer: str
    advice: str
    games: int
    key_figures: dict[str, str]  # by label


class SharedFigure(Evidence):
    table: str
    row: str
    column: str
    first: Estimate
    second: Estimate

    @property
    def change(self) -> Estimate:
        return difference(self.second, self.first)


class SideBySideEvidence(Evidence):
    study: str
    sides: tuple[Side, Side]
    figures: list[SharedFigure]


def shared_figures(first: Mapping[str, Table], second: Mapping[str, Table]) -> list[SharedFigure]:
    """The estimates that both have. The tables are by name."""
    found = []
    for name in (each for each in first if first[each] and second.get(each)):
        mine, theirs = _by_label(first[name], second[name])
        for label in (each for each in mine if each in theirs):
            for column, cell in mine[label].items():
                other: Any = theirs[label].get(column)
                if all(isinstance(each, Estimate) and math.isfinite(each.value) for each in (cell, other)):
                    found.append(SharedFigure(table=name, row=label, column=column, first=cell, second=other))
    return found


def _by_label(*tables: Table) -> list[dict[str, Mapping[str, Any]]]:
    """Each table's rows, by as few of their first cells as tell them apart."""
    columns = [
        name
        for name, cell in tables[0][0].items()
        if name not in ("id", "rank") and not isinstance(cell, Estimate)
    ]
    for count in range(1, _MOST_KEYS + 1):
        labelled = [{_label(row, columns[:count]): row for row in table} for table in tables]
        if all(len(rows) == len(table) for rows, table in zip(labelled, tables, strict=True)):
            return labelled
    return [{} for _ in tables]


def _label(row: Mapping[str, Any], columns: Sequence[str]) -> str:
    cells = ((name.replace("_", " "), row.get(name)) for name in columns)
    return ", ".join(cell if isinstance(cell, str) else f"{name} {cell}" for name, cell in cells)
