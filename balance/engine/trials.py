"""Plays a scenario's games as trials of the pieces on offer."""

from collections.abc import Collection
from functools import cache
from typing import Annotated, Any

import numpy as np

from balance.engine.games import Engine, OnCompile, preparing
from balance.games.registry import game_named
from balance.games.spec import GameSpec
from balance.scenarios.scenario import Scenario
from balance_sim.errors import require
from balance_sim.moves import Moves
from balance_sim.play import MAX_POOL
from balance_sim.records import Array, dtype_of, new_record, new_records
from balance_sim.ruleset import Columns, Labels
from balance_sim.trials import MAX_PIECES, NO_PIECE, Arm, Ledger, Tally, Trial, trial_loop

TABLES = ("trials", "offers")
_loops: dict[str, Any] = {}


@cache
def _table_record(game_name: str) -> type:
    """All that must be saved in order to play on from a position again."""
    game = game_named(game_name)
    records, agents = game.rules.records, Annotated[Array[game.roster.agent], MAX_POOL]  # type: ignore[name-defined]
    fields = {"state": records.state, "chance": records.chance, "result": records.result, "agents": agents}
    return type("Table", (), {"__annotations__": fields})


def _loop(game: GameSpec, on_compile: OnCompile) -> Any:
    from balance_sim.compiler.entries import callable_entry, compile_entry, trial_signature

    rules = game.rules
    if rules.name not in _loops:
        signature = trial_signature(_table_record(rules.name), rules.records.pack, game.roster.workspace)
        _loops[rules.name] = compile_entry(
            trial_loop(rules.name, rules.verbs), signature, [rules.sources], on_compile
        )
    return callable_entry(_loops[rules.name])


class TrialEngine(Engine):
    def __init__(self, scenario: Scenario, pieces: Collection[str], on_compile: OnCompile) -> None:
        super().__init__(scenario, on_compile)
        self._ids = [row.id for _, row in scenario.game.rules.pieces(scenario.pack)]
        require(
            len(self._ids) <= MAX_PIECES, f"A pack on trial may have {MAX_PIECES} different pieces at most."
        )
        self._wanted = np.array([name in pieces for name in self._ids], bool)
        with preparing:
            self._trials = _loop(scenario.game, on_compile)

    def trials(self, seed: int, first_game: int, games: int) -> dict[str, Columns]:
        """A row for each game that offered a wanted piece, and one for each piece over all these games."""
        table, saved = new_records(_table_record(self._game.rules.name), 2)
        workspace = self._workspace(table.state)
        table.agents[: len(self._seats)] = self._game.roster.agents(self._seats)
        trials, tallies = new_records(Trial, games), new_records(Tally, len(self._ids))
        scratch = (table, saved, self._pack, new_record(Moves), workspace.record, new_record(Ledger))
        failed = self._trials(
            self._choosers, *scratch, self._wanted, np.uint64(seed), first_game, trials, tallies
        )
        if failed:
            seat = int(table.state.game.seat)
            problem = "raised, wrote to the position or chose no legal move; simulate will say which"
            raise self._stopped(seat, seed, first_game - failed - 1, "while a card was on trial", problem)
        made = trials["piece"] != NO_PIECE
        trials = trials[made]
        arms = {
            f"{name}_{arm}": trials[arm][name]
            for arm in ("taken", "barred")
            for name in dtype_of(Arm).names or ()
        }
        return {
            "trials": {
                "game": np.flatnonzero(made) + first_game,
                "piece": Labels(trials["piece"], self._ids or [""]),
                "seat": trials["seat"] + 1,
                "round": trials["round_number"],
                "chosen": trials["chosen"],
                **arms,
            },
            "offers": {
                "game": np.full(len(tallies), first_game),
                "piece": Labels(np.arange(len(tallies)), self._ids or [""]),
                **{name: tallies[name] for name in dtype_of(Tally).names or ()},
            },
        }
