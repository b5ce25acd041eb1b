"""Plays a scenario's games in compiled code."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.games import game_named
from balance.scenario import Scenario
from balance_sim.moves import Moves
from balance_sim.play import MAX_SEATS, play_loop
from balance_sim.records import dtype_of, new_record

_NO_TRACE = np.zeros(0, np.int64)
_compiled: dict[tuple[str, str], Callable[..., int]] = {}


@cache
def _signature(game_name: str) -> Any:
    from balance_sim.compiler.entries import strategy_signature

    game = game_named(game_name)
    return strategy_signature(game.rules.records.game, game.rules.records.pack, Moves, game.roster.mind)


class Engine:
    """A scenario made ready to play. Any number of threads may use one at once."""

    def __init__(self, scenario: Scenario, on_compile: Callable[[], None] = lambda: None) -> None:
        from balance_sim.compiler.entries import callable_entry, compile_entry, play_signature

        self._scenario = scenario
        rules, roster = scenario.game.rules, scenario.game.roster
        self._pack = rules.pack_record(scenario.setup)
        signature = _signature(rules.name)
        if (rules.name, "") not in _compiled:
            records = rules.records
            whole = play_signature(signature, records.state, records.chance, records.result)
            loop = compile_entry(play_loop(rules.name, rules.verbs), whole, [rules.sources], on_compile)
            _compiled[rules.name, ""] = callable_entry(loop)
        sources = [rules.sources, roster.sources, roster.sources.parent]
        for base in {seat.base for seat in scenario.seats}:
            if (rules.name, base) not in _compiled:
                choose = roster.builtins[base].choose
                _compiled[rules.name, base] = compile_entry(choose, signature, sources, on_compile)
        self._play = _compiled[rules.name, ""]
        choosers = [_compiled[rules.name, seat.base] for seat in scenario.seats]
        self._choosers = (*choosers, *choosers[:1] * (MAX_SEATS - len(choosers)))

    def play(self, seed: int, first_game: int, games: int) -> NDArray[Any]:
        """The results of that many games, numbered from `first_game`."""
        return self._run(seed, first_game, games, _NO_TRACE)[0]

    def moves(self, seed: int, first_game: int, games: int = 1) -> list[int]:
        """Every move of those games, forced ones included."""
        trace = np.zeros(self._run(seed, first_game, games, _NO_TRACE)[1], np.int64)
        self._run(seed, first_game, games, trace)
        return [int(move) for move in trace]

    def checksum(self, seed: int, games: int) -> str:
        """A hash of the first games' moves. It changes if a later version would play them differently."""
        return hashlib.sha256(np.array(self.moves(seed, 1, games), "<i8").tobytes()).hexdigest()[:16]

    def _run(self, seed: int, first_game: int, games: int, trace: NDArray[Any]) -> tuple[NDArray[Any], int]:
        game = self._scenario.game
        records = game.rules.records
        results = np.zeros(games, dtype_of(records.result))
        minds = game.roster.minds(self._scenario.seats)
        scratch: tuple[Any, ...] = (new_record(records.state), new_record(records.chance), new_record(Moves))
        rows = results.view(np.recarray)
        moves = self._play(
            self._choosers, minds, self._pack, *scratch, np.uint64(seed), first_game, rows, trace
        )
        return results, moves
