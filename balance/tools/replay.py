"""The `replay` command, which tells one game as text or as a page, or finds the games worth telling."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.base.files import write_atomically
from balance.base.progress import Progress
from balance.base.values import game_count, user_path
from balance.runs.replays import PlayedGame, stored_game
from balance.runs.store.consent import allow_code
from balance.runs.store.folder import RunFolder
from balance.runs.store.manifest import StoredScenario
from balance.runs.watching import Found, watch_page
from balance.tools.find_games import find_games
from balance_sim.core.errors import InputError, require

REPLAY_FORMAT = 1
_REPORT = "report.html"
# Every version's replay page has all of these. In a report, a user's text that quoted them would be escaped.
_MARKS = (b'<div id="controls" hidden>', b'<details id="log" open>', b"<script>const game = {")


def page_path(html: str | Path, folder: RunFolder) -> Path:
    """Validate where `--html` may write: only to a new file, or over an earlier replay page."""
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
    require(target != folder.path.resolve() / _REPORT, f"{path} is the run's report. {advice}")
    require(
        not os.path.lexists(target) or _is_replay_page(target),
        f"{path} is not a replay page, and will not be overwritten. {advice}",
    )
    return path


def _is_replay_page(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    return content.startswith(b"<!doctype html>") and all(mark in content for mark in _MARKS)


def report_link(page: Path, folder: RunFolder) -> str:
    """The relative link from the page to the report, or none if that would reveal further folder names."""
    report, start = folder.path.resolve() / _REPORT, page.parent.resolve()
    if not report.is_file() or report.anchor != start.anchor:
        return ""
    link = Path(os.path.relpath(report, start))
    return link.as_posix() if set(link.parent.parts) <= {"..", *folder.shown_path.parts} else ""


@dataclass(frozen=True, repr=False)
class Replay:
    text: str
    data: dict[str, Any]  # This is what --json prints.

    def __repr__(self) -> str:
        return self.text


def replay(
    run: str | Path,
    number: int | str | None = None,
    *,
    scenario: str | None = None,
    where: str | None = None,
    html: str | Path | None = None,
    trust: bool = False,
    quiet: bool = False,
) -> Replay:
    """Tell one game of a run move by move, or list the games that meet a condition.

    The result prints as text, and its `data` is what `balance replay --json` prints.

    Args:
        run: The run's folder, its name, or "last".
        number: The game's number, from 1. Give either this or `where`.
        scenario: The name of one of the study's scenarios. Default: its first.
        where: A condition in SQL on a game or a seat, such as "rounds >= 12".
        html: A page to write, on which to watch the game, or the first game that is found. If the file
            exists already, it must be a replay page.
        trust: Run the Python that is stored in the run without asking.
        quiet: Show no progress.

    Example:
        result = balance.simulate(games=1000)
        print(balance.replay(result.folder, 17))
    """
    folder, progress = RunFolder.open(run).finished(), Progress(quiet)
    stored, page = folder.stored(scenario), None if html is None else page_path(html, folder)
    if (number is None) == (where is None):
        raise InputError("Give either a game's number, or --where to find games, such as --where 'game < 5'.")
    found = None
    if where is not None:
        text, matches = find_games(folder, scenario, where, trust=trust, progress=progress)
        if page is None or not (first := matches["first"]):
            return Replay(text, {"format": REPLAY_FORMAT, **matches})
        number, found = first["game"], Found(first["seat"], first["cards"])
    wanted = _number(stored, number)
    allow_code(folder, trust=trust)
    game = stored_game(folder, stored, wanted, progress)
    if page is None:
        return narrate_game(game)
    content = watch_page(game, progress.compiling, report=report_link(page, folder), found=found)
    write_atomically(page, content.encode())
    return Replay(f"Wrote game {wanted:,} to {page}.", narrate_game(game).data | {"html": str(page)})


def _number(stored: StoredScenario, asked: Any) -> int:
    try:
        number = game_count(asked)
    except InputError:
        number = 0
    require(1 <= number <= stored.games, f"This run has games 1 to {stored.games:,}, and no game {asked}.")
    return number


def narrate_game(game: PlayedGame) -> Replay:
    passages, strategies = game.passages(), game.strategies
    lines = [
        f"{game.scenario.headline()}.",
        f"Game {game.number:,} of seed {game.seed}. Seats: {', '.join(strategies)}.",
    ]
    for passage in passages:
        lines += ["", f"== {passage.title} =="]
        for text, places in passage.lines():
            cards = (card for place in places for card in passage.events[place].get("new_cards", ()))
            lines += [text, *(f"    [{card['name']}: {card['text']}]" for card in cards)]
        lines += map(_indented, passage.positions)
    if any("changed" in event for passage in passages for event in passage.events):
        lines += ["", "To see every field that a move changed, add --html FILE or --json."]
    about = {"game": game.scenario.game.rules.name, "seed": game.seed, "number": game.number}
    story = {"strategies": strategies, "passages": [passage.as_json() for passage in passages]}
    return Replay("\n".join(lines), {"format": REPLAY_FORMAT, **about, **story})


def _indented(position: dict[str, Any]) -> str:
    """Give a seat's text a hanging indent. Any other text may be a picture, so it keeps its shape."""
    return "    " + str(position["text"]).replace("\n", "\n      " if position["seat"] else "\n    ")
