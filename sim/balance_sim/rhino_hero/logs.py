"""Reads a log of real games, with one row per game or per turn, and refuses what cannot have happened."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from balance_sim.core.errors import InputError, warn
from balance_sim.packs.model import Flag, Model, Number, Pack, Whole, from_text, mistake
from balance_sim.packs.rows import every_row, log_entry
from balance_sim.packs.tables.reading import TableRow, read_table
from balance_sim.packs.tables.values import normalize
from balance_sim.rhino_hero.pack.schema import Clumsiness, Foundation, Hands
from balance_sim.rhino_hero.rules.state import MAX_PLAYERS, MIN_PLAYERS, WALL_MARKS

_GAME_COLUMNS = ("players", "hand", "storeys", "ending")
_TURN_COLUMNS = ("game", "player", "walls", "rhino_moved", "roofs", "failed")
_NO_FAILURE = ("no", "n", "0", "none", "false", "ok")
_FALLS = ("collapsed", "fell", "fell_over", "fell_down", "toppled")
_MAX_ROOFS = 2  # One turn can lay this many roofs.


class LoggedGame(Model):
    players: Annotated[Whole, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
    hand: Hands
    storeys: Annotated[Whole, Field(ge=0)]
    ending: Annotated[
        Literal["last_roof", "collapse", "walls_used"],
        from_text(lambda text: "collapse" if normalize(text) in _FALLS else normalize(text)),
    ]
    foundation: Foundation
    clumsiness: Clumsiness = (0.0,)


class LoggedTurn(Model):
    """The actions that one turn required.

    After a failure, the actions that were never reached may be 0 or empty.
    """

    game: Annotated[str, from_text(normalize)]
    player: Annotated[str, from_text(normalize)]
    walls: Annotated[Whole, Field(ge=0, le=WALL_MARKS)] = 0
    rhino_moved: Flag = False
    roofs: Annotated[Whole, Field(ge=0, le=_MAX_ROOFS)] = 0
    failed: Annotated[
        # The empty text has its own `Literal`, so that no hint offers it.
        Literal["rhino", "walls", "roof", "second_roof"] | Literal[""],
        from_text(lambda text: "" if normalize(text) in _NO_FAILURE else normalize(text)),
    ] = ""
    clumsiness: Annotated[Number, Field(ge=-10, le=10)] = 0.0


@dataclass(frozen=True)
class Log:
    """A log of real games, either by game or by turn. The other list is empty."""

    games: list[LoggedGame]
    turns: list[LoggedTurn]

    def __iter__(self) -> Iterator[LoggedGame | LoggedTurn]:
        return iter([*self.games, *self.turns])

    def ends(self) -> list[tuple[int, bool]]:
        """Each game's completed storeys, and whether its tower fell."""
        if self.games:
            return [(game.storeys, game.ending == "collapse") for game in self.games]
        fallen = {turn.game for turn in self.turns if turn.failed}
        started = Counter(turn.game for turn in self.turns)
        return [(count - (game in fallen), game in fallen) for game, count in started.items()]


def read_log(path: Path, pack: Pack) -> Log:
    table = read_table(path, _GAME_COLUMNS, _TURN_COLUMNS, optional=("foundation", "clumsiness"))
    if not table.rows:
        raise InputError(f"{path} has no games yet. Add a row for each, those that did not collapse too.")
    by_turn = set(_TURN_COLUMNS) <= set(table.columns)
    used = (LoggedTurn if by_turn else LoggedGame).model_fields
    for column in table.columns:
        if column in (*_GAME_COLUMNS, *_TURN_COLUMNS, "foundation") and column not in used:
            warn(f"{path}: the column '{column}' is not used in a log by {'turns' if by_turn else 'games'}.")
    if by_turn:
        return Log([], _turns(table.rows, pack))
    return Log(every_row(table.rows, lambda row: _game(row, pack)), [])


def _game(row: TableRow, pack: Pack) -> LoggedGame:
    game = log_entry(LoggedGame, row, **pack.settings.model_dump(include={"foundation", "clumsiness"}))
    _refuse(row, _impossible_game(game, pack))
    return game


def _refuse(row: TableRow, problem: str) -> None:
    if problem:
        raise mistake(row.place(), problem)


def _impossible_game(game: LoggedGame, pack: Pack) -> str:
    deck, walls = pack.deck("roofs"), pack.settings.walls
    for name in ("hand", "clumsiness"):
        if len(getattr(game, name)) not in (1, game.players):
            return f"{name} lists {len(getattr(game, name))} seats, but {game.players} played"
    dealt = sum(game.hand) * game.players // len(game.hand)
    if dealt > len(deck):
        return f"that deal needs {dealt} roofs, and the deck has {len(deck)}"
    turns = game.storeys + (game.ending == "collapse")
    drawn = min(len(deck) - dealt, pack.settings.draw_roofs * sum(roof.symbol == "draw" for roof in deck))
    if turns > walls:
        return f"storey {turns} cannot be built with {walls} walls"
    if turns > (most := dealt + drawn - game.players + 1):
        return (
            f"with these hands someone's last roof is laid by storey {most}, so nobody builds storey "
            f"{turns}. If your box has more draw roofs than the shipped deck, give yours with --pack"
        )
    if game.ending == "last_roof" and _MAX_ROOFS * game.storeys < min(game.hand):
        return f"nobody can lay {min(game.hand)} roofs by storey {game.storeys}"
    if game.ending == "walls_used" and game.storeys < math.ceil((walls - 1) / WALL_MARKS):
        return f"{walls} walls cannot run out by storey {game.storeys}"
    return ""


def _turns(rows: list[TableRow], pack: Pack) -> list[LoggedTurn]:
    games: dict[str, list[LoggedTurn]] = {}
    # A turn names a player and not a seat, so a clumsiness by seat cannot stand in for a missing one.
    default, *others = dict.fromkeys(pack.settings.clumsiness)
    turns = every_row(rows, lambda row: log_entry(LoggedTurn, row, clumsiness=default))
    for row, turn in zip(rows, turns, strict=True):
        if others and "clumsiness" not in row.cells:
            _refuse(row, "the pack's clumsiness differs by seat, so each turn needs its own")
        before = games.setdefault(turn.game.removesuffix(".0"), [])
        _refuse(row, _impossible_turn(turn) or _impossible_after(before, turn, pack))
        before.append(turn)
    return [turn.model_copy(update={"game": game}) for game, turns in games.items() for turn in turns]


def _impossible_turn(turn: LoggedTurn) -> str:
    if turn.failed == "rhino":
        return "" if turn.rhino_moved else "the rhino brought the tower down, so rhino_moved must be 1"
    if not turn.walls:
        return "walls must be 1 or 2"
    if turn.failed == "second_roof" and turn.roofs != _MAX_ROOFS:
        return "a second roof brought the tower down, so roofs must be 2"
    return "" if turn.failed or turn.roofs else "the tower stood, so roofs must be 1 or 2"


def _impossible_after(before: list[LoggedTurn], turn: LoggedTurn, pack: Pack) -> str:
    game = [*before, turn]
    if before and before[-1].failed:
        return f"the tower of game {turn.game} has already fallen"
    if len({logged.player for logged in game}) > MAX_PLAYERS:
        return f"game {turn.game} now has more than {MAX_PLAYERS} players"
    if not before and turn.rhino_moved:
        return "the rhino cannot move on a game's first turn, when no roof is laid yet"
    if sum(logged.walls for logged in game) > pack.settings.walls:
        return f"game {turn.game} has now used more than the box's {pack.settings.walls} walls"
    if sum(logged.roofs for logged in game) > len(pack.deck("roofs")):
        return f"game {turn.game} has now used more than the deck's {len(pack.deck('roofs'))} roofs"
    return ""
