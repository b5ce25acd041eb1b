"""The files of a report, as bytes by their place in a run's folder."""

import math
from collections.abc import Mapping
from typing import Any

from balance_reports.document.report import Report, Section
from balance_reports.output.page import page
from balance_reports.stats.estimates import Estimate

_DIGITS = 10  # sums of floats differ in their last bits with the order of adding
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def report_files(report: Report, *, png: bool = False) -> dict[str, bytes]:
    drawn = {section.name: section.chart for section in report.sections if section.chart}
    svgs = {name: chart.render(name, "svg") for name, chart in drawn.items()}
    return {
        **{f"tables/{section.name}.csv": _csv(section) for section in report.sections if section.rows},
        **{f"charts/{name}.svg": svg for name, svg in svgs.items()},
        **{f"charts/{name}.png": chart.render(name, "png") for name, chart in drawn.items() if png},
        **{name: text.encode() for name, text in report.files.items()},
        "report.html": page(report, svgs).encode(),
    }


def _csv(section: Section) -> bytes:
    """With a byte-order mark, without which Excel misreads Korean; and with no text that it would run."""
    table = section.frame().map(_defused).rename(columns=_defused)
    return table.to_csv(index=False, float_format=f"%.{_DIGITS}g", lineterminator="\n").encode(
        "utf-8" if table.to_csv().isascii() else "utf-8-sig"
    )


def _defused(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_MARKS) else cell


def plain(value: Any) -> Any:
    """A summary as JSON holds it. A figure that the games cannot give is null."""
    if isinstance(value, Estimate):
        return plain({"value": value.value, "low": value.low, "high": value.high})
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.{_DIGITS}g}") if math.isfinite(value) else None
    return value
