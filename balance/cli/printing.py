"""What the commands print. Text from a user's pack is never read as markup or as terminal codes."""

import json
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

MISTAKE, FAILURE, INTERRUPTED = 2, 1, 130  # exit codes
_WIDEST = 110
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def _safe(text: str) -> str:
    return _CONTROL.sub("?", text)


def complain(message: str, code: int, error: BaseException | None = None) -> int:
    print(_safe("\n".join([message, *getattr(error, "__notes__", ())])), file=sys.stderr)
    return code


def _print_json(content: Any) -> None:
    print(json.dumps(content, indent=1))


def show_result(result: "Result", as_json: bool) -> None:
    if as_json:
        _print_json(result.summary)
        return
    width = min(_WIDEST, shutil.get_terminal_size().columns)
    print(f"\n{_safe(result.title)}")
    for finding in map(_safe, result.findings):
        wrapped = textwrap.fill(finding, width, initial_indent="- ", subsequent_indent="  ")
        print(wrapped if sys.stdout.isatty() else f"- {finding}")
    if result.folder:
        page = result.folder / "report.html"
        with suppress(ValueError):
            page = page.relative_to(Path.cwd())
        print(f"\nReport: {page}")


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
