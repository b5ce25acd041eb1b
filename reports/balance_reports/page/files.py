"""The files of a report, as bytes by their path in a run's folder."""

import math
from collections.abc import Mapping
from typing import Any

from balance_reports.page import drawing
from balance_reports.page.charts import Chart
from balance_reports.page.html import page
from balance_reports.page.numbers import settled
from balance_reports.page.report import Heading, Report
from balance_reports.page.tables import csv_file
from balance_reports.stats.estimates import Estimate


def informative_charts(report: Report) -> dict[str, Chart]:
    return {
        section.name: section.chart
        for section in report.sections
        if section.chart and section.chart.is_telling
    }


def report_files(
    report: Report,
    heading: Heading,
    replays: Mapping[str, str],
    drawn: Mapping[str, drawing.Drawing],
    *,
    png: bool = False,
) -> dict[str, bytes]:
    return {
        **{f"tables/{section.name}.csv": csv_file(section) for section in report.sections if section.rows},
        **{f"charts/{name}.svg": svg.image for name, svg in drawn.items()},
        **{
            f"charts/{name}.png": drawing.draw(chart, name, "png").image
            for name, chart in informative_charts(report).items()
            if png
        },
        **{name: text.encode() for name, text in report.files.items()},
        "report.html": page(report, heading, drawn, replays).encode(),
    }


def plain(value: Any) -> Any:
    """Convert a summary to plain JSON values. A figure that the games cannot give becomes null."""
    if isinstance(value, Estimate):
        return plain({"value": value.value, "low": value.low, "high": value.high})
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return settled(value) if math.isfinite(value) else None
    return value
