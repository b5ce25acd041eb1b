"""`replay`: tells one game of a run move by move, or finds the games worth telling."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from balance.base.flags import command_line
from balance.base.options import game_count
from balance.base.progress import Progress
from balance.engine.fingerprint import engine_build
from balance.engine.games import Engine
from balance.runs.same_play import SameMoves, SameRows, played_otherwise
from balance.scenarios.scenario import Scenario
from balance.store.folder import RunFolder
from balance.store.manifest import StoredScenario
from balance_sim.chance import game_stream
from balance_sim.errors import InputError

REPLAY_FORMAT = 1
_MOST_LISTED = 20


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
    quiet: bool = False,
) -> Replay:
    """Tell one game of a run, or list the games that meet `where`, such as 'rounds >= 12'."""
    folder = RunFolder.open(run).finished()
    if number is not None and where is None:
        return _stored_game(folder, folder.stored(scenario), number, Progress(quiet))
    if number is None and where is not None:
        return _find(folder, scenario, where)
    raise InputError("Give either a game's number, or --where to find games, such as --where 'game < 5'.")


def _stored_game(folder: RunFolder, stored: StoredScenario, asked: int | str, progress: Progress) -> Replay:
    try:
        number = game_count(asked)
    except InputError:
        number = 0
    if not 1 <= number <= stored.games:
        raise InputError(f"This run has games 1 to {stored.games:,}, and no game {asked}.")
    scenario = folder.scenario_of(stored)
    same = SameMoves(stored, scenario)(progress.compiling)
    if same and folder.manifest.build != engine_build():
        if "games" in stored.tables:
            same = SameRows(stored, scenario, folder.rows(stored.name), range(number, number + 1))(
                progress.compiling
            )
        else:
            progress.say(
                "Another version played this run, and kept no rows to check this game against. "
                f"Its first {stored.checked_games} still go the same way."
            )
    if not same:
        raise played_otherwise(folder, f"tell game {number:,} as it was played")
    return tell(scenario, Engine(scenario), stored.seed, number)


def tell(scenario: Scenario, engine: Engine, seed: int, number: int) -> Replay:
    stream = game_stream(np.uint64(seed), number)
    passages = scenario.game.rules.narrate(scenario.setup, stream, engine.moves(seed, number))
    entrants = engine.play(seed, number, 1)["entrants"][0] if scenario.is_mixed else range(scenario.players)
    strategies = [scenario.seats[entrant].name for entrant in entrants[: scenario.players]]
    lines = [f"{scenario.headline()}.", f"Game {number:,} of seed {seed}. Seats: {', '.join(strategies)}."]
    for passage in passages:
        lines += ["", f"== {passage.title} ==", *(event["text"] for event in passage.events)]
        lines += map(_indented, passage.positions)
    about = {"game": scenario.game.rules.name, "seed": seed, "number": number}
    told = {"strategies": strategies, "passages": [asdict(passage) for passage in passages]}
    return Replay("\n".join(lines), {"format": REPLAY_FORMAT, **about, **told})


def _indented(position: dict[str, Any]) -> str:
    """A seat's later lines hang under its first. What is no seat's may be a picture, and keeps its shape."""
    return "    " + str(position["text"]).replace("\n", "\n      " if position["seat"] else "\n    ")


def _find(folder: RunFolder, scenario: str | None, where: str) -> Replay:
    import polars as pl  # slow to import

    games = folder.game_rows(scenario).scan("games")
    try:
        matching = games.sql(f"SELECT * FROM self WHERE {where}")
        count, first = matching.select(pl.len()).collect().item(), matching.head(_MOST_LISTED).collect()
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0].split(";")[0]
        columns = ", ".join(games.collect_schema().names())
        raise InputError(f"--where cannot use '{where}': {cause}.\nThe columns are {columns}.") from None
    lines = [f"{count:,} of {folder.stored(scenario).games:,} games have {where}."]
    if count:
        shown = first.select(pl.exclude(pl.List(pl.String)))
        style: dict[str, Any] = {
            "tbl_hide_dataframe_shape": True,
            "tbl_hide_column_data_types": True,
            "float_precision": 1,
        }
        with pl.Config(tbl_formatting="NOTHING", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=-1, **style):
            lines.append(str(shown))
        command = command_line("replay", folder.path.as_posix(), first["game"][0], scenario=scenario)
        lines.append(f"To watch the first: {command}")
    return Replay("\n".join(lines), {"format": REPLAY_FORMAT, "matches": count, "games": first.to_dicts()})
