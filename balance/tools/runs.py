"""`runs`: what have I run, and what did it say?"""

import logging
import os
import webbrowser
from pathlib import Path
from typing import Any
from urllib.parse import quote

from balance.base.files import write_whole
from balance.base.options import user_path
from balance.store.history import PastRun, past_runs
from balance.store.locations import RUNS_FOLDER
from balance.tools.run_differences import differences
from balance_sim.errors import require

_INDEX = "index.html"
_OUR_TITLE = b"<title>Runs</title>"


def list_runs(folder: str | Path | None = None, *, open: bool = False) -> list[dict[str, Any]]:
    """The runs here, or in `folder`, with the newest first. It writes a page that links to them all."""
    from balance_reports.output.index_page import index_page  # slow to import

    root = Path() if folder is None else user_path(folder, "The folder")
    require(root.is_dir(), f"There is no folder {root}.")
    found, page = past_runs(root), (Path(RUNS_FOLDER) if folder is None else root) / _INDEX
    rows = list(map(_row, found, differences(found)))
    if found:
        require(
            not page.exists() or _OUR_TITLE in page.read_bytes(),
            f"{page} is not ours, and will not be overwritten.",
        )
        linked = [row | {"link": _link(run, page)} for row, run in zip(rows, found, strict=True)]
        write_whole(page, index_page(linked).encode())
        logging.getLogger("balance").warning("Index: %s", page)
        if open:
            webbrowser.open(page.resolve().as_uri())
    return rows


def _row(run: PastRun, changed: list[str]) -> dict[str, Any]:
    return {
        "date": f"{run.started:%Y-%m-%d %H:%M}",
        "name": run.name,
        "note": run.note,
        "study": run.study,
        "game": run.game,
        "changed": changed,
        "answer": run.answer,
        "folder": run.folder.as_posix(),
    }


def _link(run: PastRun, page: Path) -> str:
    report = run.folder / "report.html"
    return (
        quote(os.fsencode(Path(os.path.relpath(report, page.parent)).as_posix())) if report.is_file() else ""
    )
