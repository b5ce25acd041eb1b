"""Plays a scenario's games in compiled code."""

import hashlib
import threading
from collections.abc import Callable
from functools import lru_cache, partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import balance_strategies
from balance.base.threads import StuckError, unless_stuck
from balance.scenarios.game_spec import GameSpec
from balance.scenarios.scenario import Scenario
from balance.scenarios.user_code import PlainCall, user_code
from balance_sim.compiler.cache import modules_in
from balance_sim.core.errors import InputError
from balance_sim.core.kernel import RuleError
from balance_sim.core.moves import Moves
from balance_sim.core.play import AT_RANDOM, Standing, TracedMove, Verbs, chooser, play_loop
from balance_sim.core.records import address_of, dtype_of, new_record, new_records
from balance_sim.ruleset import Fault, Ruleset, Setup
from balance_strategies.core.choosing import choose_at_random
from balance_strategies.core.user_code import NOT_A_NUMBER, RAISED

OnCompile = Callable[[], None]

_MOVES_PER_GAME = 2000  # A trace starts with room for this many, and grows if that is too few.
_HASHED_SEATS = 5  # A checksum covers at least this many seats, to match those that runs have stored.
_entries: dict[tuple[Verbs, object], tuple[Any, Any]] = {}
preparing = threading.RLock()  # This lock makes a process compile each thing once, whatever its threads.


class Trace(NamedTuple):
    """The room in which the loop notes the moves of its games. What is not wanted has none."""

    moves: NDArray[Any]
    traced_moves: NDArray[Any] = new_records(TracedMove, 0)
    standings: NDArray[Any] = new_records(Standing, 0)


NO_TRACE = Trace(np.zeros(0, np.int64))


class StrategyError(InputError):
    """A user's strategy raised, wrote to the position or chose no legal move."""


def strategy_sources(game: GameSpec) -> list[Path]:
    """The paths that a strategy's kernels may come from: its game's two folders, and the shared modules."""
    shared = Path(balance_strategies.__file__).parent
    return [game.rules.sources, game.roster.sources, shared / "core", shared / "network", *modules_in(shared)]


def _entry(game: GameSpec, kernel: Callable[..., int] | None, on_compile: OnCompile) -> Any:
    """A strategy, or with None the game's loop, compiled once a process and cached between them."""
    # Numba is slow to import, and many commands play no game.
    from balance.runs.engine.signatures import play_signature, strategy_signature
    from balance_sim.compiler.entries import callable_entry, compile_entry, strategy_handle

    rules, roster = game.rules, game.roster
    if kernel is choose_at_random:
        return AT_RANDOM
    key = rules.verbs, kernel  # Two games or two strategies may share their code.
    if key not in _entries:
        if kernel is None:
            signature = play_signature(rules.records, roster.agent, roster.workspace)
            loop = compile_entry(
                play_loop(rules.sources.name, rules.verbs), signature, [rules.sources], on_compile
            )
            _entries[key] = callable_entry(loop), loop
        else:
            signature = strategy_signature(rules.records, roster.agent, roster.workspace)
            strategy = compile_entry(kernel, signature, strategy_sources(game), on_compile)
            _entries[key] = strategy_handle(strategy), strategy  # The second keeps the code alive.
    return _entries[key][0]


def _uncompiled(kernel: Callable[..., int]) -> Any:
    return AT_RANDOM if kernel is choose_at_random else kernel


@lru_cache(256)  # A task may play hundreds of set-ups in turn.
def pack_record(rules: Ruleset, setup: Setup) -> Any:
    """The pack as a record. It is cached, since packing takes as long as forty games."""
    return rules.pack_record(setup)


def as_argument(value: Any) -> Any:
    """A record or a C structure as its bytes, for compiled code. A number stays as it is.

    NumPy spells out a record's layout whenever it lends its memory, which takes longer than most calls.
    """
    return value if isinstance(value, Integral) else np.frombuffer(value, np.uint8)


class Lineup:
    """A scenario's pack and its seats' strategies, made ready to be called."""

    def __init__(
        self, scenario: Scenario, on_compile: OnCompile = lambda: None, *, compiled: bool = True
    ) -> None:
        game, seats = self._game, self._seats = scenario.game, scenario.seats
        self._setup = scenario.setup
        assert not scenario.awaits_network, "A Trainer must first give the seats their networks."
        with preparing:
            from balance_sim.compiler.entries import is_compiling

            self._pack = pack_record(game.rules, scenario.setup)
            # Users' code is compiled first, so that a mistake in it shows without a wait.
            self._addresses = [
                user_code(game, seat).address() if seat.code and not seat.plain and is_compiling() else 0
                for seat in seats
            ]
            self._choosers = np.array(
                [
                    _entry(game, kernel, on_compile) if compiled else _uncompiled(kernel)
                    for kernel in map(game.roster.kernel_of, seats)
                ]
            )
            self._restrictions = {
                number: seat.restriction.record(game.rules, scenario.pack)
                for number, seat in enumerate(seats)
                if seat.restriction
            }

    def _agents(self) -> NDArray[Any]:
        """A fresh record for each seat's strategy, with the address of any restriction."""
        agents = self._game.roster.agents(self._seats)
        for number, record in self._restrictions.items():
            agents["context"]["compliance"]["restriction"][number] = address_of(record)
        return agents

    def scratch(self, state: Any = None) -> "Buffers":
        """The buffers that one thread plays in: the given state or a new one, and the seats' workspace."""
        roster = self._game.roster
        state = new_record(self._game.rules.records.state) if state is None else state
        roster.prepare_state(state, self._seats)
        workspace: Any = new_record(roster.workspace)
        calls = {
            number: PlainCall(user_code(self._game, seat), state.game, self._pack, workspace.choices)
            for number, seat in enumerate(self._seats)
            if seat.code
        }
        for number, call in calls.items():
            workspace.addresses[number] = self._addresses[number] or call.address
        # Laying out a network's inputs parses Python, which two threads cannot safely do at once.
        with preparing:
            networks = roster.seat_networks(workspace, self._seats, self._setup)
        return Buffers(state, workspace, calls, networks)

    def strategy_call(self, seat: int, *arguments: Any) -> Callable[[], int]:
        """A call of one seat's strategy from Python, on the game, pack, moves, agent and workspace given."""
        from balance_sim.compiler.entries import callable_entry, is_compiling

        verbs, strategy = self._game.rules.verbs, self._choosers[seat]
        if strategy == AT_RANDOM or not is_compiling():
            return partial(chooser(verbs), strategy, *arguments)
        _, compiled = _entries[verbs, self._game.roster.kernel_of(self._seats[seat])]
        return partial(callable_entry(compiled), *map(as_argument, arguments))

    def _stopped(self, seat: int, seed: int, game: int, when: str, problem: str) -> StrategyError:
        who = f"The strategy '{self._seats[seat].name}' in seat {seat + 1}"
        return StrategyError(f"{who} stopped game {game:,} of seed {seed} {when}: it {problem}.")


class Engine(Lineup):
    """A scenario made ready to play whole games. Any number of threads may use one at once."""

    def __init__(
        self, scenario: Scenario, on_compile: OnCompile = lambda: None, *, compiled: bool = True
    ) -> None:
        super().__init__(scenario, on_compile, compiled=compiled)
        game = scenario.game
        with preparing:
            from balance_sim.compiler.entries import is_compiling

            self._play = (
                _entry(game, None, on_compile) if compiled else play_loop(game.name, game.rules.verbs)
            )
            self._is_compiled = compiled and is_compiling()

    def play(self, seed: int, first_game: int, games: int) -> NDArray[Any]:
        """The results of that many games, numbered from `first_game`."""
        return self.run(seed, first_game, games, NO_TRACE, self.scratch())[0]

    def moves(self, seed: int, first_game: int, games: int = 1) -> list[int]:
        """Every move of those games, forced ones included."""
        return [int(move) for move in self.traced(seed, first_game, games)[1]]

    def checksum(self, seed: int, games: int) -> str:
        """A hash of the first games' moves and scores.

        It changes if a later version plays them differently.
        """
        results, moves = self.traced(seed, 1, games)
        played = (
            moves.astype("<i8").tobytes()
            + results["scores"][:, : max(_HASHED_SEATS, self._setup.players)].astype("<f8").tobytes()
        )
        return hashlib.sha256(played).hexdigest()[:16]

    def traced(self, seed: int, first_game: int, games: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Play the games, and return their results and every move."""
        room = games * _MOVES_PER_GAME
        while True:
            trace = Trace(np.zeros(room, np.int64))
            results, made = self.run(seed, first_game, games, trace, self.scratch())
            if made <= room:
                return results, trace.moves[:made]
            room = made

    def run(
        self, seed: int, first_game: int, games: int, trace: Trace, scratch: "Buffers"
    ) -> tuple[NDArray[Any], int]:
        """Play the games, and return their results and how many moves were made."""
        records = self._game.rules.records
        result: type = records.result
        results, agents = np.zeros(games, dtype_of(result)), self._agents()
        moves, rows = new_record(Moves), results.view(np.recarray)
        chance: object = new_record(records.chance)

        def play(pack: Any, first: int, games: int) -> int:
            given = pack, scratch.state, chance, moves, scratch.workspace
            singles = map(as_argument, given) if self._is_compiled else given
            return int(
                self._play(self._choosers, agents, *singles, np.uint64(seed), first, rows[:games], *trace)
            )

        made = self._watched(play, seed, first_game, games, scratch.state, agents)
        if made < 0:
            seat, row = int(scratch.state.game.seat), -made - 1
            problem = answer_problem(
                int(agents[seat].context.answer), int(moves.count), scratch.calls.get(seat)
            )
            raise self._stopped(seat, seed, first_game + row, f"at move {results['decisions'][row]}", problem)
        return results, made

    def _watched(
        self, play: Callable[[Any, int, int], int], seed: int, first: int, games: int, state: Any, agents: Any
    ) -> int:
        """Call `play` through `_diagnosed`. If a user's strategy stops answering, say which and where."""
        playing = partial(self._diagnosed, play, seed, first, games, state)
        if not any(seat.code for seat in self._seats):
            return playing()
        contexts = agents["context"]
        try:
            return unless_stuck(playing, contexts.tobytes)
        except StuckError as error:
            seat, row = int(state.game.seat), int(contexts["row"].max())
            when = f"in round {state.game.round_number}"
            raise self._stopped(seat, seed, first + row, when, f"has not answered {error}") from None

    def _diagnosed(
        self, play: Callable[[Any, int, int], int], seed: int, first: int, games: int, state: Any
    ) -> int:
        """Call `play` with the pack and those games. If a user's rules fail in one, say how."""
        try:
            return play(self._pack, first, games)
        except RuleError:
            if self._game.rules.diagnose is None:
                raise
        for number in range(first, first + games):
            try:
                play(self._pack, number, 1)
            except RuleError:
                break
        fault = Fault(self._setup, seed, number, state, lambda pack: play(pack, number, 1))
        raise self._game.rules.diagnose(fault)


class Buffers(NamedTuple):
    state: Any
    workspace: Any
    # Compiled code holds the addresses of the rest, so they must outlive the play.
    calls: dict[int, PlainCall]  # These are keyed by seat.
    networks: object


def answer_problem(answer: int, legal: int, call: PlainCall | None) -> str:
    if answer == NOT_A_NUMBER:
        return "gave a move a worth that is not a number"
    if answer != RAISED or call is None:
        return f"returned the illegal move {answer}, where the moves are numbered 0 to {legal - 1}"
    if not call.problem:
        # Compiled code keeps no traceback, so the same question is put again to plain Python.
        call.ask(legal)
    return (
        call.problem
        or "raised an error when compiled, most likely from a negative index or a division by zero"
    )
