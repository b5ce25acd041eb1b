"""Plays a scenario's games as trials of the pieces on offer."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any

import numpy as np

from balance.runs.engine.games import Engine, OnCompile, as_argument, preparing
from balance.scenarios.batch import WEIGHTS
from balance.scenarios.game_spec import GameSpec
from balance.scenarios.scenario import Scenario
from balance_sim.core.errors import require
from balance_sim.core.moves import Moves
from balance_sim.core.play import MAX_POOL, MAX_SEATS, Verbs
from balance_sim.core.records import Array, dtype_of, new_record, new_records
from balance_sim.core.restrictions import MAX_PIECES
from balance_sim.core.stepping import Records
from balance_sim.core.trials import (
    NO_GROUP,
    NO_PIECE,
    Arm,
    Fingerprint,
    Ledger,
    PieceTally,
    Trial,
    trial_loop,
)
from balance_sim.ruleset import Columns, Labels

_pool_sizes: dict[str, int] = {}
_loops: dict[tuple[Verbs, type], Any] = {}


@cache
def _position_record(records: Records, agent: type, count: int) -> type:
    """The record class of one game's `Snapshot`, with room for `count` agents."""
    agents = Annotated[Array[agent], count]  # type: ignore[valid-type]
    fields = {
        "state": records.state,
        "chance": records.chance,
        "result": records.result,
        "fingerprint": Fingerprint,
        "agents": agents,
    }
    return type("Snapshot", (), {"__annotations__": fields})


def _agent_count(scenario: Scenario) -> int:
    """How many agents a position holds. Room for the roster's pool lets one compile serve every scenario."""
    roster = scenario.game.roster
    if scenario.game.source:  # All users' games share their code.
        return MAX_SEATS if len(scenario.seats) <= MAX_SEATS else MAX_POOL
    if roster.game not in _pool_sizes:
        _pool_sizes[roster.game] = len(roster.pool()) if roster.styles else roster.most_players
    return max(_pool_sizes[roster.game], len(scenario.seats))


def _loop(game: GameSpec, position: type, on_compile: OnCompile) -> Any:
    # Numba is slow to import, and many commands play no game.
    from balance.runs.engine.signatures import trial_signature
    from balance_sim.compiler.entries import callable_entry, compile_entry

    rules = game.rules
    if (rules.verbs, position) not in _loops:
        signature = trial_signature(rules.records, position, game.roster.workspace)
        loop = trial_loop(rules.sources.name, rules.verbs)
        _loops[rules.verbs, position] = compile_entry(loop, signature, [rules.sources], on_compile)
    return callable_entry(_loops[rules.verbs, position])


def _groups(pieces: Sequence[str], twins: Mapping[str, str], count: int) -> dict[str, int]:
    """Deal the pieces into `count` groups in turn. Twins share their trials, so they stay together."""
    places: dict[str, int] = {}
    return {name: places.setdefault(twins.get(name, name), len(places)) % count for name in pieces}


class TrialEngine(Engine):
    def __init__(
        self, scenario: Scenario, pieces: Sequence[str], on_compile: OnCompile, trials_a_game: int = 1
    ) -> None:
        rules, roster = scenario.game.rules, scenario.game.roster
        require(bool(rules.pieces and rules.verbs.piece_of), f"{rules.title} has no pieces to put on trial.")
        super().__init__(scenario, on_compile)
        self._ids = [row.id for _, row in rules.pieces_in(scenario.pack)]
        require(
            len(self._ids) <= MAX_PIECES,
            f"A pack on trial may have {MAX_PIECES:,} different pieces at most, not {len(self._ids):,}.",
        )
        groups = _groups(pieces, scenario.pieces.twins, trials_a_game)
        self._groups = np.array([groups.get(name, NO_GROUP) for name in self._ids], np.int64)
        self._trials_a_game, self._sign = trials_a_game, scenario.contest.sign
        self._networks = scenario.networks
        with preparing:
            self._position = _position_record(rules.records, roster.agent, _agent_count(scenario))
            self._trials = _loop(scenario.game, self._position, on_compile)

    def _new_trials(self, games: int) -> Any:
        return new_records(Trial, games * self._trials_a_game).reshape(games, self._trials_a_game)

    def _trial_player(self, seed: int) -> Callable[[int, Any, Any], None]:
        """Return a function that fills trials and tallies from a given game on."""
        position: Any = new_record(self._position)
        saved = new_records(self._position, self._trials_a_game)
        scratch, ledger = self.scratch(position.state), new_record(Ledger)
        position.agents[: len(self._seats)] = self._agents()
        # These are converted once, since games may be played one at a time, and each is quicker than that.
        given: Callable[[Any], Any] = as_argument if self._is_compiled else lambda record: record
        records = position, self._pack, new_record(Moves), scratch.workspace, ledger
        snapshot, own_pack, *working = map(given, records)
        state, agents = position.state, position["agents"]

        def play(first_game: int, trials: Any, tallies: Any) -> None:
            def run(pack: Any, first: int, games: int) -> int:
                pack = own_pack if pack is self._pack else given(pack)
                rest = self._groups, np.uint64(seed), first, trials[:games], tallies
                return int(self._trials(self._choosers, snapshot, saved, pack, *working, *rest))

            failed = self._watched(run, seed, first_game, len(trials), state, agents)
            if failed:
                # The workspace has only the networks' addresses, so `play` must hold on to all of `scratch`.
                seat = int(scratch.state.game.seat)
                problem = "raised, wrote to the position or chose no legal move; simulate will say which"
                raise self._stopped(seat, seed, first_game - failed - 1, "while a card was on trial", problem)

        return play

    def trials(self, seed: int, first_game: int, games: int) -> dict[str, Columns]:
        """Tables with a row for each trial, and a row for each piece over each network's games.

        The second kind has the number of the first of those games.
        """
        play = self._trial_player(seed)
        pieces, networks = len(self._ids), min(games, self._networks)
        trials, tallies = self._new_trials(games), new_records(PieceTally, networks * pieces)
        # Networks take turns game by game, and each has its own tallies.
        step = games if networks == 1 else 1
        for row in range(0, games, step):
            own = row % networks * pieces
            play(first_game + row, trials[row : row + step], tallies[own : own + pieces])
        made = trials["piece"] != NO_PIECE
        trials, numbers = trials[made], np.nonzero(made)[0] + first_game
        for arm in ("taken", "barred"):  # The engine turns a score's sign if the lowest wins.
            trials[arm]["score"] *= self._sign
        arms = {
            f"{name}_{arm}": trials[arm][name]
            for arm in ("taken", "barred")
            for name in dtype_of(Arm).names or ()
        }
        return {
            "trials": {
                "game": numbers,
                "piece": Labels(trials["piece"], self._ids or [""]),
                "seat": trials["seat"] + 1,
                "round": trials["round_number"],
                "chosen": trials["chosen"],
                **arms,
            },
            WEIGHTS: {"game": numbers, "weight": trials["weight"]},
            "offers": {
                "game": np.repeat(first_game + np.arange(networks), pieces),
                "piece": Labels(np.tile(np.arange(pieces), networks), self._ids or [""]),
                **{name: tallies[name] for name in dtype_of(PieceTally).names or ()},
            },
        }
