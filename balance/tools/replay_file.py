"""Where `replay --html` may write its page, and how that page finds the run's report."""

import os
import re
from pathlib import Path

from balance.base.options import user_path
from balance.store.folder import RunFolder
from balance.store.locations import RUNS_FOLDER
from balance_sim.errors import require

# Every version's replay page has all of these. In a report, a user's text that quoted them would be escaped.
_MARKS = (b'<div id="controls" hidden>', b'<details id="log" open>', b"<script>const game = {")
_ONLY_OUR_NAMES = re.compile(rf"(\.\./)*(({RUNS_FOLDER}/)?\d{{4}}-\d\d-\d\d-\d{{4}}-[\w-]+/)?report\.html")


def page_path(html: str | Path, folder: RunFolder) -> Path:
    """A file that is new, or an earlier replay page."""
    path = user_path(html, "--html")
    require(
        path.suffix.lower() in (".html", ".htm") and not path.is_dir(),
        f"--html needs a file's name that ends in .html, not {html}.",
    )
    advice = "Give --html another name."
    require(not path.is_symlink(), f"{path} is a link, and nothing is written through one. {advice}")
    if any(parent.resolve() == folder.path.resolve() for parent in path.absolute().parents):
        folder.require_no_links()
    # With no such folder yet, 'new/../mine.html' does not exist, and yet is written to 'mine.html'.
    target = path.parent.resolve() / path.name
    require(
        not os.path.lexists(target) or _is_replay_page(target),
        f"{path} is not a replay page, and will not be overwritten. {advice}",
    )
    return path


def _is_replay_page(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    return content.startswith(b"<!doctype html>") and all(mark in content for mark in _MARKS)


def report_link(page: Path, folder: RunFolder) -> str:
    """The way from the page to the report; none if it has a name of the user's, since a page is sent on."""
    report, start = folder.path.resolve() / "report.html", page.parent.resolve()
    if not report.is_file() or report.anchor != start.anchor:
        return ""
    link = Path(os.path.relpath(report, start)).as_posix()
    return link if _ONLY_OUR_NAMES.fullmatch(link) else ""
