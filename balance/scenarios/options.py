"""Builds a scenario from the options that the user gave."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from balance.base.flags import DEFAULT_GAME
from balance.base.inputs import Inputs
from balance.base.options import StudyOptions
from balance.base.values import Changes, Names, change_list
from balance.scenarios.game_spec import GameSpec
from balance.scenarios.registry import game_named, game_of, registered_game, registered_games
from balance.scenarios.scenario import Scenario, options_among, valid_setup
from balance_sim.core.errors import InputError
from balance_sim.packs.loading import change_pack, shipped_pack
from balance_sim.packs.model import Pack
from balance_sim.packs.sources import resemblance
from balance_strategies.roster import DEFAULT

_DEFAULT_PLAYERS = 3


@dataclass(frozen=True)
class ScenarioOptions:
    game: str | Path = DEFAULT_GAME
    players: int | None = None
    strategy: Names = DEFAULT
    pack: str | Path | None = None
    set: Changes = ()
    # This holds only the options that were given.
    game_options: Mapping[str, Any] = field(default_factory=dict)
    plain_python: bool = False
    inputs: Inputs = field(default_factory=Inputs, compare=False)

    @staticmethod
    def of(options: StudyOptions, inputs: Inputs) -> "ScenarioOptions":
        return ScenarioOptions(
            options.game,
            options.players,
            options.strategy,
            options.pack or None,
            options.set,
            options.game_options,
            options.plain_python,
            inputs,
        )

    @property
    def player_count(self) -> int:
        allowed = self.spec().rules.players
        return min(max(_DEFAULT_PLAYERS, allowed[0]), allowed[-1]) if self.players is None else self.players

    def spec(self) -> GameSpec:
        if self.inputs.game:
            return game_of(self.inputs.game)
        if self.inputs.resumed:
            return registered_game(str(self.game))
        game = game_named(self.game, plain=self.plain_python)
        self.inputs.game = game.source
        return game

    def user_pack(self) -> Pack:
        """The shipped pack, with `--pack` and `--set` applied."""
        schema = self.spec().rules.schema
        pack = shipped_pack(schema)
        pack = pack if self.pack is None else self.inputs.pack(schema, pack, self.pack)
        return change_pack(schema, pack, change_list(self.set))

    def scenario(self) -> Scenario:
        game = self.spec()
        changes, options = options_among(game, change_list(self.set))
        try:
            pack = replace(self, set=changes).user_pack()
        except InputError:
            other = likely_game(self.inputs.path_of(self.pack)) if self.pack and not game.source else None
            if other and other.name != game.name:
                raise InputError(
                    f"{self.pack} is a pack of {other.rules.title}. Use it with --game {other.name}."
                ) from None
            raise
        setup = valid_setup(game, self.player_count, pack, {**self.game_options, **options})
        return Scenario(game, setup, ()).played_by(self.strategy, self.inputs, plain=self.plain_python)


def likely_game(path: Path) -> GameSpec | None:
    """The game whose tables a pack holds, or failing that, the game whose settings it holds."""
    games = [game_named(name) for name in registered_games()]
    scores = [resemblance(game.rules.schema, path) for game in games]
    return games[scores.index(max(scores))] if any(max(scores)) else None
