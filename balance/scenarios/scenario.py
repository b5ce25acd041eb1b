"""A scenario: all that decides how a seed's games go. Checked once, and what a run records."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.base.inputs import pack_folder
from balance.base.options import DEFAULT_GAME, Changes, Names, change_list, names, round_down, whole
from balance.games.registry import GAMES, Game, game_named
from balance.scenarios.seatings import told_apart
from balance_sim.errors import InputError, require
from balance_sim.packs.differences import describe_changes
from balance_sim.packs.loading import change_pack, load_pack, pack_from_json
from balance_sim.packs.model import Pack
from balance_sim.play import MAX_POOL
from balance_sim.ruleset import Setup
from balance_sim.tables import word
from balance_strategies.roster import MIXED, Strategy

if TYPE_CHECKING:
    pass

_CHUNK_SECONDS = 1.0
_PATIENCE = 20  # how many times the usual wait a default may take
_PLAIN_SECONDS = 300e-6  # for a decision in plain Python


@dataclass(frozen=True)
class Scenario:
    game: Game
    setup: Setup
    seats: tuple[Strategy, ...]  # with more of these than players, each game draws its own from them

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def is_mixed(self) -> bool:
        return len(self.seats) > self.players

    @property
    def seat_names(self) -> list[str]:
        return [MIXED] * self.players if self.is_mixed else [seat.name for seat in self.seats]

    @property
    def pack(self) -> Pack:
        return self.setup.pack

    @property
    def seconds_a_game(self) -> float:
        """Roughly, on one core."""
        usual = self.game.seconds_a_game(self.setup)
        decisions = self.game.decisions_a_seat
        # A rollout is half a game on average, and about half of the decisions need none.
        searching = (
            sum(seat.weights["rollouts"] for seat in self.seats if seat.kernel == "search") * decisions / 4
        )
        return usual * (1 + searching) + sum(seat.plain for seat in self.seats) * decisions * _PLAIN_SECONDS

    @property
    def chunk_games(self) -> int:
        """Few enough that a stop loses about a second of play."""
        return max(1, min(self.game.chunk_games, int(_CHUNK_SECONDS / self.seconds_a_game)))

    def usual_games(self, games: int) -> int:
        """A default number of games, cut down for players as slow as `search`."""
        slower = self.seconds_a_game / self.game.seconds_a_game(self.setup)
        return round_down(games * min(1, _PATIENCE / slower))

    def describe(self) -> str:
        return self.game.rules.describe(self.setup)

    def headline(self) -> str:
        return f"{self.game.rules.title}: {self.describe()}"

    def slug(self) -> str:
        """For a folder's name."""
        return "-".join([self.game.rules.name, *re.findall(r"\w+", ",".join(self.describe().split(",")[:2]))])

    def facts(self) -> "ScenarioInfo":
        from balance_reports.document.report import ScenarioInfo

        rules = self.game.rules
        settings = {key: entry.model_dump() for key, entry in self.pack.entries.items()}
        pieces = {
            table: [{**row.model_dump(), "label": row.label, "text": rules.explain(row)} for row in rows]
            for table, rows in self.pack.tables.items()
        }
        strategies = self.seat_names
        return ScenarioInfo(
            rules.title,
            self.describe(),
            strategies,
            self.setup.options,
            settings,
            pieces,
            describe_changes(load_pack(rules.schema), self.pack),
        )

    def but(
        self,
        *,
        players: int | None = None,
        changes: Sequence[str] = (),
        pack: Pack | None = None,
        **options: Any,
    ) -> "Scenario":
        """The same with something changed, checked again."""
        alone = (self.players == 1, (self.players if players is None else players) == 1)
        require(
            alone[0] == alone[1], "A solo game has other rules, and cannot be set against one with rivals."
        )
        pack = pack or self.pack
        pack = change_pack(self.game.rules.schema, pack, changes) if changes else pack
        setup = _setup(
            self.game, self.players if players is None else players, pack, {**self.setup.options, **options}
        )
        if self.is_mixed:
            return replace(self, setup=setup)
        alike = len(set(self.seat_names)) == 1
        return replace(
            self, setup=setup, seats=_seated(self.seats[:1] if alike else self.seats, setup.players)
        )

    def strategy(self, name: str, *, plain: bool = False) -> Strategy:
        return self.game.strategy(name, plain=plain, players=self.players)

    def require_rivals(self, study: str, instead: str = "simulate and compare work for one player") -> None:
        require(self.players > 1, f"{study} makes no sense for one player: {instead}.")

    def played_by(self, strategy: Names, *, plain: bool = False) -> "Scenario":
        if [word(name) for name in names(strategy)] == [MIXED]:
            return replace(self, seats=tuple(self.game.roster.for_players(self.players).pool()))
        return self.seated(_distinct([self.strategy(name, plain=plain) for name in names(strategy)]))

    def seated(self, seats: Sequence[Strategy]) -> "Scenario":
        return replace(self, seats=_seated(seats, self.players))

    def to_json(self, keep: Callable[[str, Any], Any]) -> dict[str, Any]:
        """`keep` stores a pack or a strategy in the list of that name, and returns its place."""
        return {
            "game": self.game.rules.name,
            "rules_version": self.game.rules.version,
            "pack_hash": self.pack.fingerprint(),
            "players": self.players,
            "options": dict(self.setup.options),
            "strategies": [keep("strategies", seat.model_dump()) for seat in self.seats],
            "pack": keep("packs", self.pack.to_json()),
        }

    @cached_property
    def text(self) -> str:
        """All of it, as JSON."""
        return json.dumps(self.to_json(lambda _, part: part))

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to a cluster in the form in which it is stored."""
        return _from_text, (self.text,)

    @staticmethod
    def from_json(stored: Mapping[str, Any], kept: Mapping[str, Any]) -> "Scenario":
        game = game_named(stored["game"])
        pack = pack_from_json(game.rules.schema, kept["packs"][stored["pack"]])
        seats = [Strategy.model_validate(kept["strategies"][seat]) for seat in stored["strategies"]]
        setup = _setup(game, stored["players"], pack, stored["options"])
        return Scenario(
            game,
            setup,
            tuple(seats) if setup.players < len(seats) <= MAX_POOL else _seated(seats, setup.players),
        )


@lru_cache
def _from_text(text: str) -> Scenario:
    stored = json.loads(text)
    kept = {"packs": [stored["pack"]], "strategies": stored["strategies"]}
    return Scenario.from_json(stored | {"pack": 0, "strategies": range(len(kept["strategies"]))}, kept)


@dataclass(frozen=True)
class Table:
    """The options that describe a table, as the user gave them."""

    game: str
    players: int
    strategy: Names
    pack: str | Path | None
    set: Changes
    options: Mapping[str, Any]  # each game's own; None where not given
    plain_python: bool = False

    def scenario(self) -> Scenario:
        game = game_named(self.game)
        try:
            pack = user_pack(game, self.pack, self.set)
        except InputError:
            other = likely_game(Path(self.pack).expanduser()) if self.pack else None
            if other and other is not game:
                raise InputError(
                    f"{self.pack} is a pack of {other.rules.title}. Use it with --game {other.rules.name}."
                ) from None
            raise
        given = {name: value for name, value in self.options.items() if value is not None}
        setup = _setup(game, self.players, pack, given)
        return Scenario(game, setup, ()).played_by(self.strategy, plain=self.plain_python)

    def flags(self) -> dict[str, Any]:
        """The same as command-line options."""
        options = {
            name: ",".join(map(str, value)) or "none" if isinstance(value, list | tuple) else value
            for name, value in self.options.items()
        }
        strategy = ",".join(names(self.strategy))
        return {
            "game": None if self.game == DEFAULT_GAME else self.game,
            "players": self.players,
            **options,
            "strategy": strategy,
            "pack": self.pack,
            "set": change_list(self.set),
            "plain_python": self.plain_python,
        }


def user_pack(game: Game, folder: str | Path | None, changes: Changes) -> Pack:
    """The shipped pack, under `--pack` and `--set`."""
    schema = game.rules.schema
    return load_pack(schema, None if folder is None else pack_folder(schema, folder), change_list(changes))


def likely_game(folder: Path) -> Game | None:
    """The one whose tables the folder holds, or failing that, whose settings it reads as."""
    stems = {each.name.lower().partition(".")[0] for each in folder.glob("*")}
    games = [game_named(name) for name in GAMES]
    for game in games:
        if stems & game.rules.schema.tables.keys():
            return game
    for game in games:
        with suppress(InputError):
            user_pack(game, folder, ())
            return game
    return None


def _setup(game: Game, players: int, pack: Pack, options: Mapping[str, Any]) -> Setup:
    rules = game.rules
    players = whole(players, f"--players for {rules.title}", rules.players[0], rules.players[-1])
    for name in options:
        if name not in rules.options:
            raise InputError(f"--{name} does not apply to {rules.title}.")
    return rules.resolve(Setup(players, pack, {**rules.options, **options}))


def _seated(strategies: Sequence[Strategy], players: int) -> tuple[Strategy, ...]:
    if len(strategies) not in (1, players):
        raise InputError(
            f"--strategy names {len(strategies)} strategies for {players} players. "
            "Give one, or one for each seat."
        )
    return tuple(strategies) * (players // len(strategies))


def _distinct(seats: list[Strategy]) -> list[Strategy]:
    """Two different files of one name must not pass for one strategy."""
    different = [seat for number, seat in enumerate(seats) if seat not in seats[:number]]
    apart = told_apart(different)
    return [apart[different.index(seat)] for seat in seats]
