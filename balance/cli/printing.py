"""Prints the commands' results. Text from a user's pack is never read as markup or as terminal codes."""

import codecs
import json
import os
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from balance.runs.result import Result
    from balance.tools.replay import Replay

MISTAKE, FAILURE, INTERRUPTED = 2, 1, 130  # These are the exit codes.
_MAX_WIDTH, _LABEL_WIDTH = 110, 8
_OPENING = ("answer", "advice", "trust")
_BOLD, _PLAIN = "\x1b[1m", "\x1b[0m"
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# This names the codec error handler for characters that a stream's code page lacks.
NEAREST_ASCII = "balance-nearest-ascii"
_SIGNS = {"−": "-", "–": "-", "—": "-", "±": "+/-", "×": "x", "→": "->", "≤": "<=", "≥": ">=", "·": "|"}


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_SIGNS.get(char, "?") for char in error.object[error.start : error.end]), error.end


codecs.register_error(NEAREST_ASCII, _nearest_ascii)


def _safe(text: str) -> str:
    return _CONTROL.sub("?", text)


def complain(message: str, code: int, error: BaseException | None = None) -> int:
    print(_safe("\n".join([message, *getattr(error, "__notes__", ())])), file=sys.stderr)
    return code


def _print_json(content: Any) -> None:
    print(json.dumps(content, indent=1))


def show_result(result: "Result", as_json: bool) -> None:
    """Print where the report is, since its findings have been shown already.

    For a dry run, print the plan.
    """
    if as_json:
        _print_json(result.summary)
    elif result.folder:
        page = result.folder / "report.html"
        with suppress(ValueError):
            page = page.relative_to(Path.cwd())
        print(f"\nReport: {page}")
    else:
        show_findings(result.title, result.summary)


def show_findings(title: str, summary: dict[str, Any]) -> None:
    print(_safe(f"\n{title}" + (f" ({summary['name']})" if summary.get("name") else "")))
    opening = {part: summary[part] for part in _OPENING if part in summary}
    for finding in summary["findings"]:
        part = next((part for part, sentence in opening.items() if finding.startswith(sentence)), "")
        _print_item(
            f"{part.capitalize()}:".ljust(_LABEL_WIDTH) if part else "- ", finding, opening.pop(part, "")
        )
        if part == _OPENING[-1]:
            print()
            for figure in summary["key_figures"]:
                _print_item("  ", f"{figure['value']}  {figure['label']}", figure["value"])
            print()
    sys.stdout.flush()


def _print_item(label: str, text: str, bold: str) -> None:
    """Print one item. At a terminal it is wrapped, and its first words, `bold`, are set in bold."""
    text = _safe(text)
    if not sys.stdout.isatty():
        print(f"{label}{text}")
        return
    width = min(_MAX_WIDTH, shutil.get_terminal_size().columns)
    if bold and "NO_COLOR" not in os.environ:
        text = f"{_BOLD}{text[: len(bold)]}{_PLAIN}{text[len(bold) :]}"
    print(
        textwrap.fill(
            text, width, initial_indent=label, subsequent_indent=" " * len(label), break_on_hyphens=False
        )
    )


def show_runs(runs: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        _print_json(runs)
        return
    for run in runs:
        _print_item("", f"{run['name']}  {run['date']}  {run['study']}, {run['game']}", run["name"])
        changed = f"Changed: {'; '.join(run['changed'])}" if run["changed"] else ""
        for line in filter(None, (run["note"], changed, run["answer"])):
            _print_item("  ", line, "")
    if not runs:
        print("There are no runs here.")


def show_lines(lines: list[str], _: bool) -> None:
    print(_safe("\n".join(lines)))


def show_replay(replay: "Replay", as_json: bool) -> None:
    if as_json:
        _print_json(replay.data)
    else:
        print(_safe(replay.text))


def show_listing(rows: list[dict[str, Any]], as_json: bool) -> None:
    from rich.console import Console  # slow to import
    from rich.table import Column, Table

    if as_json:
        _print_json(rows)
        return
    columns = [name for name in (rows[0] if rows else ()) if any(row[name] != "" for row in rows)]
    headings = (Column(name, no_wrap=name == "id", overflow="fold") for name in columns)
    table = Table(*headings, box=None, pad_edge=False, show_header=len(columns) > 1)
    for row in rows:
        table.add_row(*(_safe(_shown(row[name])) for name in columns))
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1000)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
