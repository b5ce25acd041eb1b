"""Writes the report, charts, tables and summary of a run that has been played."""

import logging
import webbrowser
from dataclasses import asdict
from importlib import import_module
from typing import Any

from balance.base.files import json_bytes
from balance.base.flags import command_line
from balance.base.progress import Progress, on_findings
from balance.runs.checks import CHECKS
from balance.runs.commands import command_again, options_on_copies
from balance.runs.replays import stored_game
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import SUMMARY, started_at
from balance.runs.studies import study_named
from balance.runs.watching import watch_page
from balance.scenarios.game_spec import GameSpec
from balance_reports.kit.game import report_of
from balance_reports.page.drawing_process import begin_drawing
from balance_reports.page.files import informative_charts, plain, report_files
from balance_reports.page.game import GameReport
from balance_reports.page.html import compile_templates
from balance_reports.page.prose import counted
from balance_reports.page.report import GameLink, Heading, Report
from balance_sim.core.errors import InputError

REPLAYS = "replays"


def publish(folder: RunFolder, *, png: bool, show: bool, progress: Progress | None = None) -> Result:
    """Write a run's report and summary.

    With `progress`, the run has just been played, so its replay pages are written too.
    """
    folder.require_no_links()
    report = _whole_report(folder)
    drawings = begin_drawing(informative_charts(report))
    on_findings.get()(report.title, _summary(folder, report))
    if progress:
        _write_replays(folder, report, progress)
    summary = _summary(folder, report)
    pages = {why: _page_of(folder, game) for why, game in report.games.items()}
    replays = {why: page for why, page in pages.items() if (folder.path / page).is_file()}
    files = report_files(report, _heading(folder), replays, drawings(), png=png)
    for name, content in (files | {SUMMARY: json_bytes(summary)}).items():
        folder.write(name, content)
    if show:
        webbrowser.open((folder.path / "report.html").resolve().as_uri())
    tables = {section.name: section.flat_rows() for section in report.sections}
    return Result(report.title, summary, tables, folder.path.resolve())


def game_report(folder: RunFolder) -> GameReport:
    """How the run's game is reported. A user's game is not executed for it, if the run describes the game."""
    description = folder.description
    if description is None:
        return folder.game.report
    return report_of(description.figures, description.file, description.info.contest)


def prepare_to_publish(game: GameSpec) -> None:
    """Load what publishing needs. This runs during play, which leaves the interpreter free."""
    import_module("scipy.special")
    compile_templates(game.report.board)


def study_report(folder: RunFolder) -> Report:
    report: Report = study_named(folder.manifest.study).module.present(folder, options_on_copies(folder))
    return report


def _whole_report(folder: RunFolder) -> Report:
    """The study's own report, with the parts that every report has."""
    manifest, report = folder.manifest, study_report(folder)
    games = report.summary.get("games", manifest.games)
    report.subtitle += f" · {counted(games, 'game')} · seed {manifest.seed}" if games else ""
    watching = {
        why: command_line("replay", folder.shown_path.as_posix(), game.number, scenario=game.scenario)
        for why, game in report.games.items()
    }
    report.commands = {"Play this again": command_again(folder), **report.commands, **watching}
    for check in CHECKS:
        check.add_section(report, folder)
    if manifest.request.notices:
        report.basis["Your files"] = " ".join(manifest.request.notices)
    return report


def _summary(folder: RunFolder, report: Report) -> dict[str, Any]:
    manifest, first = folder.manifest, folder.stored()
    summary: dict[str, Any] = plain(
        {
            "format": SUMMARY_FORMAT,
            **manifest.model_dump(include={"study", "game", "seed", "games", "name", "note"}),
            "rules_version": first.rules_version,
            "pack_hash": first.pack_hash,
            "findings": report.sentences,
            **{part: getattr(report, part).sentence for part in ("answer", "advice", "trust")},
            "key_figures": [asdict(figure) for figure in report.key_figures],
            "notices": manifest.request.notices,
            **report.summary,
            **manifest.model_dump(include={"timing"}),
        }
    )
    return summary


def _heading(folder: RunFolder) -> Heading:
    started = started_at(folder.path, folder.manifest.started)
    return Heading(f"{started.day} {started:%B %Y}", folder.manifest.name, folder.manifest.note)


def _page_of(folder: RunFolder, game: GameLink) -> str:
    names = [stored.name for stored in folder.manifest.scenarios]
    return (
        f"{REPLAYS}/{names.index(game.scenario) + 1 if game.scenario in names else 1}-game-{game.number}.html"
    )


def _write_replays(folder: RunFolder, report: Report, progress: Progress) -> None:
    """Write a page for each linked game.

    If one cannot be replayed, the report gets a warning instead of links.
    """
    for link in dict.fromkeys(report.games.values()):
        try:
            game = stored_game(folder, folder.stored(link.scenario), link.number, progress)
            folder.write(_page_of(folder, link), watch_page(game, progress.compiling).encode())
        except InputError as error:
            report.warnings.append(f"Warning: {error}")
            logging.getLogger("balance").warning(report.warnings[-1])
            return
