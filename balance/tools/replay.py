"""`replay`: tells one game of a run move by move, or finds the games worth telling."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.base.files import write_whole
from balance.base.options import game_count
from balance.base.progress import Progress
from balance.runs.replays import PlayedGame, stored_game
from balance.runs.watching import Found, watch_page
from balance.store.consent import allow_code
from balance.store.folder import RunFolder
from balance.store.manifest import StoredScenario
from balance.tools.find_games import find_games
from balance.tools.replay_file import page_path, report_link
from balance_sim.errors import InputError, require

REPLAY_FORMAT = 1


@dataclass(frozen=True, repr=False)
class Replay:
    text: str
    data: dict[str, Any]  # what --json prints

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
    """Tell one game of a run, or list the games that meet `where`, such as 'rounds >= 12'.

    `html` is a file on which to watch the game, or the first that is found. If it exists already, it must
    be a replay page.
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
        return tell(game)
    content = watch_page(game, progress.compiling, report=report_link(page, folder), found=found)
    write_whole(page, content.encode())
    return Replay(f"Wrote game {wanted:,} to {page}.", tell(game).data | {"html": str(page)})


def _number(stored: StoredScenario, asked: Any) -> int:
    try:
        number = game_count(asked)
    except InputError:
        number = 0
    require(1 <= number <= stored.games, f"This run has games 1 to {stored.games:,}, and no game {asked}.")
    return number


def tell(game: PlayedGame) -> Replay:
    passages, strategies = game.passages(), game.strategies
    lines = [
        f"{game.scenario.headline()}.",
        f"Game {game.number:,} of seed {game.seed}. Seats: {', '.join(strategies)}.",
    ]
    for passage in passages:
        lines += ["", f"== {passage.title} ==", *(text for text, _ in passage.lines())]
        lines += map(_indented, passage.positions)
    about = {"game": game.scenario.game.rules.name, "seed": game.seed, "number": game.number}
    told = {"strategies": strategies, "passages": [passage.as_json() for passage in passages]}
    return Replay("\n".join(lines), {"format": REPLAY_FORMAT, **about, **told})


def _indented(position: dict[str, Any]) -> str:
    """A seat's later lines hang under its first. What is no seat's may be a picture, and keeps its shape."""
    return "    " + str(position["text"]).replace("\n", "\n      " if position["seat"] else "\n    ")
