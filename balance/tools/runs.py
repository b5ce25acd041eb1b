"""The `runs` command, which lists past runs with their answers and what sets each apart from the others."""

import logging
import os
import webbrowser
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from balance.base.files import write_atomically
from balance.base.flags import DEFAULT_GAME
from balance.base.values import user_path
from balance.runs.store.locations import RUNS_FOLDER, PastRun, past_runs
from balance.runs.studies import STUDIES
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import is_registered
from balance_reports.page.html import index_page
from balance_sim.core.errors import require

_CHANGES = ("set", "with_")  # The values of these options already name what they change.
# These options are shown only when they tell runs apart, or they play no part in a run's answer.
_LEFT_OUT = ("game", "games", "seed", "keep_rows", "no_rows", "png")

_INDEX = "index.html"
_OUR_TITLE = b"<title>Runs</title>"


def differences(runs: Sequence[PastRun]) -> list[list[str]]:
    """A few phrases for each run, on how it differs from the defaults and from the other runs.

    The runs come newest first, and a file's versions count from the oldest.
    """
    versions: dict[tuple[str, str], list[str]] = defaultdict(list)
    sizes: dict[tuple[str, str], set[str]] = defaultdict(set)
    for run in reversed(runs):
        sizes[run.study, run.game].add(str(run.keywords.get("games")))
        for name, digest in run.files.items():
            if digest not in versions[run.game, name]:
                versions[run.game, name].append(digest)
    found = [_options(run, _default_players(run, runs)) for run in runs]
    for run, phrases in zip(runs, found, strict=True):
        for name, digest in run.files.items():
            if len(versions[run.game, name]) > 1:
                phrases.append(f"version {versions[run.game, name].index(digest) + 1} of {name}")
        if len(sizes[run.study, run.game]) > 1:
            phrases += _phrases("games", run.keywords.get("games"))
    # Nearly every run has a seed of its own, which is worth a mention only if nothing else differs.
    _tell_twins_apart(runs, found, [_phrases("seed", run.keywords.get("seed")) for run in runs])
    _tell_twins_apart(runs, found, [_phrases("balance", run.version) for run in runs])
    return found


def _tell_twins_apart(runs: Sequence[PastRun], found: list[list[str]], extras: list[list[str]]) -> None:
    keys = [(run.study, run.game, *phrases) for run, phrases in zip(runs, found, strict=True)]
    variants = Counter(key for key, _ in set(zip(keys, map(tuple, extras), strict=True)))
    for key, phrases, extra in zip(keys, found, extras, strict=True):
        phrases += extra if variants[key] > 1 else ()


def _default_players(run: PastRun, runs: Sequence[PastRun]) -> int | None:
    """The player count that needs no mention, or None if the study plays every count by default.

    A user's game that was only ever played by fewer than the default count may allow no more.
    """
    if any(other.study == run.study and other.keywords.get("players") is None for other in runs):
        return None
    default = ScenarioOptions(DEFAULT_GAME).player_count
    if is_registered(run.game):
        return default
    counts = (other.keywords.get("players") for other in runs if other.game == run.game)
    return min(default, max((count for count in counts if isinstance(count, int)), default=default))


def _options(run: PastRun, default_players: int | None) -> list[str]:
    defaults = _defaults(run.study) | {"players": default_players}
    phrases = [", ".join(run.arguments)] if run.arguments else []
    for keyword, value in run.keywords.items():
        if keyword not in _LEFT_OUT and defaults.get(keyword) not in (value, [value]):
            phrases += _phrases(keyword, value)
    return phrases


@cache
def _defaults(study: str) -> dict[str, Any]:
    """A study's default options.

    A game's options are left out, since a run stores those only when they are given.
    """
    fields = STUDIES[study].options.model_fields if study in STUDIES else {}
    return {name: field.default for name, field in fields.items()}


def _phrases(keyword: str, value: Any) -> list[str]:
    name, values = keyword.replace("_", " "), value if isinstance(value, list) else [value]
    if keyword in _CHANGES:
        return [str(change) for change in values if change]
    if isinstance(value, bool):
        return [name if value else f"no {name}"]
    if keyword == "games" and isinstance(value, int):
        return [f"{value:,} games"]
    if isinstance(value, float):
        return [f"{name} {value:.10g}"]
    return [f"{name} {item}" for item in values if item not in (None, "")]


def list_runs(folder: str | Path | None = None, *, open: bool = False) -> list[dict[str, Any]]:
    """List past runs, with the newest first, and write a page, index.html, that links to them all.

    Each run is a dict with the keys date, name, note, study, game, changed, answer and folder.

    Args:
        folder: Where to look for runs. Default: the current folder.
        open: Open the page in the browser.

    Example:
        [run["answer"] for run in balance.list_runs()]
    """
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
        write_atomically(page, index_page(linked).encode())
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
