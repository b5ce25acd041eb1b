"""The studies. Each is a module with a function of its own name that plays, and `present`, which does not."""

import webbrowser
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from balance.base.files import json_bytes
from balance.base.options import command_line
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.store.folder import DOUBT, RunFolder
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document.report import Report

STUDIES = (
    "simulate",
    "collapse",
    "calibrate",
    "tournament",
    "tune",
    "fairness",
    "length",
    "twists",
    "compare",
    "components",
)


def report(run: str | Path, *, png: bool = False, open: bool = False) -> Result:
    """Build a run's report again, without playing."""
    return publish(RunFolder.open(run).finished(), png=png, show=open)


def study_module(folder: RunFolder) -> ModuleType:
    study = folder.record["study"]
    require(study in STUDIES, f"{folder.path} is a run of '{study}', which this version does not have.")
    return import_module(getattr(import_module("balance"), study).__module__)


def publish(folder: RunFolder, *, png: bool, show: bool) -> Result:
    """Write the report, charts, tables and summary of a run that has been played."""
    from balance_reports.output.files import plain, report_files
    from balance_reports.studies.sections.sensitivity import add_doubt, add_untested

    record = folder.record
    document: Report = study_module(folder).present(folder)
    document.subtitle += (
        f" · {document.summary.get('games', record['games']):,} games · seed {record['seed']}"
    )
    replays = {
        why: command_line("replay", folder.path.as_posix(), game)
        for why, game in document.games_to_replay.items()
    }
    document.commands = {"Play this again": record["command"], **replays, **document.commands}
    if DOUBT in record.get("evidence", ()):
        add_doubt(document, folder.evidence(DOUBT))
    elif record["study"] != "calibrate":
        add_untested(document, record["command"])
    summary = plain(
        {
            "format": SUMMARY_FORMAT,
            **{key: record[key] for key in ("study", "game", "seed", "games")},
            "rules_version": folder.stored()["rules_version"],
            "pack_hash": folder.stored()["pack_hash"],
            "findings": document.findings,
            **document.summary,
            "timing": record["timing"],
        }
    )
    for name, content in {
        **report_files(document, png=png),
        "summary.json": json_bytes(summary),
    }.items():
        folder.write(name, content)
    if show:
        webbrowser.open((folder.path / "report.html").resolve().as_uri())
    tables = {section.name: section.frame() for section in document.sections}
    return Result(document.title, summary, tables, folder.path.resolve())
