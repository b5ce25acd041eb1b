"""Steps through a scenario's games in compiled code, and asks a strategy about any position in them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from balance.base.threads import StuckError, unless_stuck
from balance.runs.engine.games import Lineup, OnCompile, answer_problem, as_argument, pack_record, preparing
from balance.scenarios.scenario import Scenario
from balance_sim.core.chance import Stream, game_stream
from balance_sim.core.kernel import RuleError
from balance_sim.core.moves import Moves
from balance_sim.core.play import Verbs, seat_players, take_seat
from balance_sim.core.records import as_record, as_structure, clear_record, new_record
from balance_sim.core.stepping import Stepper
from balance_sim.ruleset import Fault, Ruleset
from balance_strategies.roster import Strategy

_entries: dict[Callable[..., Any], Callable[..., Any]] = {}


def compiled_verbs(rules: Ruleset, on_compile: OnCompile) -> Verbs:
    """Each verb is compiled when it is first called, so that nobody waits for one that is not needed."""
    # Numba is slow to import, and many commands play no game.
    from balance.runs.engine.signatures import verb_signatures
    from balance_sim.compiler.entries import callable_entry, compile_entry, is_compiling

    if not is_compiling():
        return rules.verbs
    signatures = verb_signatures(rules.records)

    def call(name: str, *arguments: Any) -> None:
        verb = getattr(rules.verbs, name)
        if verb not in _entries:
            with preparing:
                _entries[verb] = callable_entry(
                    compile_entry(verb, signatures[name], [rules.sources], on_compile)
                )
        _entries[verb](*map(as_argument, arguments))

    compiled: dict[str, Any] = {name: partial(call, name) for name in signatures}
    return replace(rules.verbs, **compiled)


def new_stepper(scenario: Scenario, on_compile: OnCompile = lambda: None) -> Stepper:
    """A compiled game that has yet to be started."""
    rules = scenario.game.rules
    with preparing:
        pack = as_structure(pack_record(rules, scenario.setup))
    return Stepper(rules.records, compiled_verbs(rules, on_compile), pack)


def seated_strategies(scenario: Scenario, stream: Stream) -> list[Strategy]:
    """Each seat's strategy in one game. A mixed lineup draws them as the batch loop does."""
    outcome, agents = (
        new_record(scenario.game.rules.records.result),
        scenario.game.roster.agents(scenario.seats),
    )
    seat_players(outcome, agents, len(agents), scenario.players, stream)
    return [scenario.seats[outcome.entrants[seat]] for seat in range(scenario.players)]


def diagnosis(
    scenario: Scenario, seed: int, number: int, game: Stepper, action: Callable[[], object]
) -> Exception:
    """Explain why a user's rules failed in `action`, which is done again on `game` with another pack."""
    diagnose = scenario.game.rules.diagnose

    def play_again(pack: Any) -> None:
        game.pack = pack
        action()

    return diagnose(Fault(scenario.setup, seed, number, game.state, play_again)) if diagnose else RuleError()


class Adviser(Lineup):
    """One strategy, which can be asked about any position. It thinks on a copy of the game."""

    def __init__(self, scenario: Scenario, strategy: Strategy, on_compile: OnCompile = lambda: None) -> None:
        assert not strategy.restriction, "Only the batch loop restricts a seat."
        super().__init__(scenario.seated([strategy]), on_compile)
        self.game = new_stepper(scenario, on_compile)
        self._agent = scenario.game.roster.agents([strategy])[0]
        self._buffers = self.scratch(as_record(self.game.records.state, self.game.state))
        self.workspace = self._buffers.workspace
        self.call = self._bound(self._pack)

    def _bound(self, pack: Any) -> Callable[[], int]:
        """A call of the strategy on `self.game`, which gives an index into the legal moves."""
        moves = as_record(Moves, self.game.legal)
        return self.strategy_call(0, self._buffers.state.game, pack, moves, self._agent, self.workspace)

    def choose_afresh(self, position: Stepper) -> int:
        """The index of the strategy's move, if it has no memory of how the game came to this position."""
        self.game.copy_from(position)
        clear_record(self._agent.context)
        return int(self.call()) if len(self.game.legal_moves()) > 1 else 0


class Player(Adviser):
    """One strategy in one seat of one game. It picks the move that it would pick in the batch loop.

    A strategy keeps notes and reads on in its own random stream, and begins both afresh in each round. So
    it is first asked, in order, about the seat's earlier decisions in the round that it has not yet seen.
    Its answer then depends only on the moves that were made, and not on when it was asked before.
    """

    def __init__(
        self, scenario: Scenario, strategy: Strategy, seed: int, number: int, seat: int, on_compile: OnCompile
    ) -> None:
        super().__init__(scenario, strategy, on_compile)
        self._scenario, self._seed, self._number, self._seat = scenario, seed, number, seat
        self._stream = game_stream(np.uint64(seed), number)
        self._restart()

    def choose(self, position: Stepper) -> int:
        """The move to make, where it is this seat's turn. After an error, the player must not be used."""
        follow = partial(self._follow, position.history, position.round_number)

        def again() -> None:
            self.call = self._bound(self.game.pack)
            self._restart()
            follow()

        try:
            return unless_stuck(follow, self._agent.tobytes) if self._seats[0].code else follow()
        except StuckError as error:
            raise self._failure(f"has not answered {error}") from None
        except RuleError:
            raise diagnosis(self._scenario, self._seed, self._number, self.game, again) from None

    def _restart(self) -> None:
        self.game.start(self._stream)
        clear_record(self._agent.context)
        self._choice: int | None = None  # The choice is cached, or asking twice would be two decisions.

    def _follow(self, moves: Sequence[int], round_number: int) -> int:
        game = self.game
        if moves[: len(game.history)] != game.history:
            self._restart()
        for move in moves[len(game.history) :]:
            if game.seat == self._seat and self._choice is None:
                self._decide(is_needed=game.round_number == round_number)
            game.apply(move)
            self._choice = None
        if self._choice is None:
            self._choice = self._decide(is_needed=True)
        return self._choice

    def _decide(self, *, is_needed: bool) -> int:
        """A forced move is no decision. A decision that is not needed is counted, and not thought about."""
        moves, index = self.game.legal_moves(), 0
        if len(moves) > 1:
            take_seat(self._agent.context, self._stream, self._seat, self.game.round_number)
            self._agent.context.game_number = self._number
            index = int(self.call()) if is_needed else 0
            if not 0 <= index < len(moves):
                raise self._failure(answer_problem(index, len(moves), self._buffers.calls.get(self._seat)))
        return moves[index]

    def _failure(self, problem: str) -> Exception:
        when = f"at move {len(self.game.history) + 1}"
        return self._stopped(self._seat, self._seed, self._number, when, problem)
