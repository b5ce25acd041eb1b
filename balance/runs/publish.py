"""Writes the report, charts, tables and summary of a run that has been played."""

from __future__ import annotations

import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING

from balance.base.files import json_bytes
from balance.base.flags import command_line
from balance.games.spec import Part
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.store.folder import SENSITIVITY, SKILL, STALLING, RunFolder
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.document.report import Report

Present = Callable[[RunFolder], "Report"]  # a study's own: it builds the report from the folder alone


def publish(folder: RunFolder, present: Present, *, png: bool, show: bool) -> Result:
    from balance_reports.output.files import plain, report_files  # slow to import

    manifest, first = folder.manifest, folder.stored()
    report = present(folder)
    report.subtitle += f" · {report.summary.get('games', manifest.games):,} games · seed {manifest.seed}"
    replays = {
        why: command_line("replay", folder.path.as_posix(), game)
        for why, game in report.games_to_replay.items()
    }
    report.commands = {"Play this again": manifest.command, **replays, **report.commands}
    _add_sensitivity(report, folder)
    _add_skill(report, folder)
    _add_stalling(report, folder)
    summary = plain(
        {
            "format": SUMMARY_FORMAT,
            **manifest.model_dump(include={"study", "game", "seed", "games"}),
            "rules_version": first.rules_version,
            "pack_hash": first.pack_hash,
            "findings": report.findings,
            **report.summary,
            **manifest.model_dump(include={"timing"}),
        }
    )
    for name, content in (report_files(report, png=png) | {"summary.json": json_bytes(summary)}).items():
        folder.write(name, content)
    if show:
        webbrowser.open((folder.path / "report.html").resolve().as_uri())
    tables = {section.name: section.frame() for section in report.sections}
    return Result(report.title, summary, tables, folder.path.resolve())


def _add_sensitivity(report: Report, folder: RunFolder) -> None:
    from balance_reports.studies.sections.sensitivity import add_sensitivity, add_untested  # slow to import

    if SENSITIVITY in folder.manifest.evidence:
        add_sensitivity(report, folder.evidence(measure.sensitivity.SensitivityEvidence, SENSITIVITY))
    elif report.offers_doubt and Part.RANGES in folder.game.parts:
        add_untested(report, folder.manifest.command)


def _add_skill(report: Report, folder: RunFolder) -> None:
    from balance_reports.studies.sections.skill import add_skill  # slow to import

    if SKILL in folder.manifest.evidence:
        add_skill(report, folder.evidence(measure.skill.SkillEvidence, SKILL))


def _add_stalling(report: Report, folder: RunFolder) -> None:
    from balance_reports.studies.sections.stalling import add_stalling  # slow to import

    if STALLING in folder.manifest.evidence:
        add_stalling(report, folder.evidence(measure.stalling.StallingEvidence, STALLING))
