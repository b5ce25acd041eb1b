"""One game of a user's, a move at a time and uncompiled: for replays, checks and first estimates."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from balance_sim.core.chance import Stream, below, branch, game_stream
from balance_sim.core.kernel import RuleError
from balance_sim.core.moves import Moves
from balance_sim.core.play import SEAT_SOURCES
from balance_sim.core.records import address_of, new_record
from balance_sim.kit import verbs
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.packing import pack_record
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.records import Chance, Result, State
from balance_sim.kit.running.plain import PlainRules, plain_rules
from balance_sim.ruleset import Setup


class Stepper:
    def __init__(self, game: Definition, setup: Setup, rules: PlainRules | None = None) -> None:
        self.game, self.setup, self._rules = game, setup, rules or plain_rules(game)
        self.pack = pack_record(game, setup, self._rules.address)
        self.state, self.chance, self._moves = new_record(State), new_record(Chance), new_record(Moves)
        # The same memory, as the game's own code sees it.
        self.position: Any = game.position_struct.from_address(address_of(self.state))
        self.own_pack: Any = game.pack_struct.from_address(address_of(self.pack))

    def begin(self, stream: Stream) -> None:
        verbs.new_game(self.state, self.pack, self.chance, stream)

    def legal_moves(self) -> list[int]:
        verbs.legal_moves(self.state.game, self.pack, self._moves)
        codes: list[int] = np.asarray(self._moves.codes)[: self._moves.count].tolist()
        return codes

    def make(self, move: int) -> None:
        verbs.apply(self.state, self.pack, self.chance, move)

    def result(self) -> Result:
        row = new_record(Result)
        verbs.result(self.state, self.pack, row)
        return row

    def at_random(self, number: int) -> Iterator[list[int]]:
        """Plays one game, and gives the legal moves of each position as it stands there."""
        stream = game_stream(np.uint64(0), number)
        choices = branch(stream, SEAT_SOURCES, 0)
        try:
            self.begin(stream)
            while not self.position.kit.is_over:
                yield (moves := self.legal_moves())
                self.make(moves[below(choices, self.position.kit.moves_made, len(moves))])
            self.result()
        except RuleError as error:
            raise self.explained(error, number) from None

    def explained(self, error: RuleError, number: int) -> Exception:
        return explained(
            self.game, error, Scene(self.setup, self.state, f"trial game {number}, with random moves,")
        )
