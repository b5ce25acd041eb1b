"""`balance.start`: a game to step through from Python."""

from collections.abc import Callable, Iterable
from contextlib import closing
from copy import copy
from dataclasses import dataclass, replace
from numbers import Integral
from os import PathLike, fspath
from typing import Any

import numpy as np

from balance.base.flags import DEFAULT_GAME
from balance.base.inputs import Inputs
from balance.base.options import StudyOptions
from balance.base.progress import Progress
from balance.base.values import Changes, Names, parse_int, seed_or_fresh, thread_count
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.stepping import Player, diagnosis, new_stepper, seated_strategies
from balance.runs.trainer import Trainer
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import options_of
from balance.scenarios.scenario import Scenario
from balance_sim.core.chance import game_stream
from balance_sim.core.errors import InputError, listed, require, shortened, unknown
from balance_sim.core.kernel import RuleError
from balance_sim.core.stepping import Stepper
from balance_strategies.roster import DEFAULT, Strategy

_KEYWORDS = ("game", "players", "strategy", "pack", "set", "seed", "number", "moves", "plain_python")
_MAX_LISTED = 8  # An error names this many of the legal moves.
_MAX_NUMBER = 2**62


@dataclass(frozen=True)
class Move:
    """A move in one position, as `State.legal_moves`, `State.ask` and `State.history` give it.

    Attributes:
        seat: The seat that makes it, from 1.
        text: What it does, in the words of a replay. Printing a move shows this.
        code: A whole number by which `start(moves=...)` can make it again. It is no place in a list.

    Example:
        for move in balance.start().legal_moves():
            print(move.seat, move.text)
    """

    seat: int
    text: str
    code: int

    def __str__(self) -> str:
        return self.text


class State:
    """A game in progress, which `balance.start` gives. Seats count from 1.

    Attributes:
        seed: With the set-up and `number`, this decides every shuffle and every roll.
        number: Which game of that seed it is. A study with this seed deals that game alike.
        players: How many seats there are.
        strategies: The name of each seat's own strategy, which `ask()` consults.
        history: Every move so far, forced ones included. It hides nothing; see `history_for`.

    Example:
        state = balance.start(seed=1)
        while not state.is_over:
            state.apply(state.ask())
        state.winners
    """

    seed: int
    number: int
    players: int
    strategies: tuple[str, ...]
    history: tuple[Move, ...]

    def __init__(self, scenario: Scenario, seed: int, number: int, plain_python: bool) -> None:
        self.seed, self.number, self.players = seed, number, scenario.players
        self._scenario, self._plain_python = scenario, plain_python
        progress = Progress()
        self._on_compile = progress.compiling
        self._stream = game_stream(np.uint64(seed), number)
        self._seats = seated_strategies(scenario, self._stream)
        self.strategies = tuple(strategy.name for strategy in self._seats)
        self.history = ()
        self._asked: dict[tuple[int, str], Player] = {}  # Copies share these, since each is slow to make.
        self._trainer = Trainer(None, progress, is_brief=True)
        self._game = new_stepper(scenario, self._on_compile)
        self._game = self._on_copy(lambda game: game.start(self._stream))[0]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended. Example: `while not state.is_over: ...`."""
        return self._game.is_over

    @property
    def seat(self) -> int | None:
        """The seat to move, or None once the game is over. Example: `state.view(state.seat)`."""
        return None if self.is_over else self._game.seat + 1

    @property
    def round(self) -> int:
        """The number of the round that is being played. Example: `while state.round < 3: ...`."""
        return self._game.round_number

    @property
    def scores(self) -> dict[int, float]:
        """Each seat's final score, as the game counts it, if it has one. Example: `state.scores[1]`."""
        contest, scores = self._scenario.contest, self._result().scores[: self.players]
        return {seat: contest.sign * score + 0.0 for seat, score in enumerate(scores, 1) if contest.has_score}

    @property
    def sides(self) -> list[list[int]]:
        """The seats that won or lost together, once the game is over. Example: `[1, 3] in state.sides`."""
        contest, result, seats = self._scenario.contest, self._result(), range(1, self.players + 1)
        numbers = result.sides if contest.sides or contest.is_cooperative else seats
        own = dict(zip(seats, numbers, strict=False))
        return [[seat for seat in seats if own[seat] == number] for number in dict.fromkeys(own.values())]

    @property
    def winners(self) -> list[int]:
        """The seats that won or shared the win. A lost co-op has none. Example: `1 in state.winners`."""
        seats = self._result().seats
        return [seat + 1 for seat in range(self.players) if seats[seat].win_share]

    def legal_moves(self) -> list[Move]:
        """The moves of the seat to move. There is at least one until the game is over, and then none.

        Example:
            state.apply(random.choice(state.legal_moves()))
        """
        return self._moves(self._codes())

    def apply(self, move: Move | str) -> None:
        """Make a move, and play on to the next one. An illegal move raises, and changes nothing.

        Args:
            move: One of `legal_moves()`, or its text.

        Example:
            state.apply(state.legal_moves()[0])
        """
        require(
            isinstance(move, Move | str),
            f"Give one of legal_moves(), or its text, and not {shortened(repr(move))}.",
        )
        self._make(self._legal(move))

    def undo(self) -> Move:
        """Take back the last move, and return it. The same luck is then still to come.

        Example:
            state.apply(state.undo())
        """
        require(bool(self.history), "No move has been made, so there is none to take back.")
        *earlier, last = self.history
        self._game = self._on_copy(lambda game: game.play(self._stream, [move.code for move in earlier]))[0]
        self.history = tuple(earlier)
        return last

    def copy(self) -> "State":
        """A game that goes on by itself from here. It has the same hidden cards and the same luck to come.

        Example:
            trial = state.copy()
            trial.apply(trial.ask("greedy"))
        """
        return copy(self)  # A move replaces the stepper and never changes it, so copies can share it.

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def view(self, seat: int) -> dict[str, Any]:
        """What one seat can see, as plain data. It has `seat`, `to_move`, `round` and the game's own keys.

        Args:
            seat: Any seat, whether it is to move or not.

        Example:
            print(state.view(2))
        """
        seat = parse_int(seat, "The seat", 1, self.players)
        seen = self._scenario.game.rules.observation(self._scenario.setup, self._game, seat - 1)
        return {"seat": seat, "to_move": self.seat, "round": self.round, **seen}

    def history_for(self, seat: int) -> tuple[Move, ...]:
        """The moves so far as one seat saw them, in a game of your own.

        A rival's move goes without a detail that went into a secret or face down, and then its code is -1.

        Args:
            seat: Any seat, whether it is to move or not.

        Example:
            print([move.text for move in state.history_for(2)])
        """
        seat, rules = parse_int(seat, "The seat", 1, self.players), self._scenario.game.rules
        if rules.seen_move is None:
            raise InputError(f"{rules.title} does not say what a seat sees of a move. Use view() or history.")
        before, after, seen = self._game.copy(), self._game.copy(), []
        after.start(self._stream)
        for move in self.history:
            before.copy_from(after)
            after.apply(move.code)
            text = rules.seen_move(self._scenario.setup, before, after, seat - 1)
            seen.append(move if text == move.text else Move(move.seat, text, -1))
        return tuple(seen)

    def ask(self, strategy: str | PathLike[str] | None = None) -> Move:
        """The move that a strategy would make now, from what the seat to move can see. Nothing changes.

        The answer depends only on the moves so far. With the seats' own strategies, they are a study's moves.
        In a game of your own, a network is the one that studies have kept. If there is none for this set-up,
        it first trains for a few seconds.

        Args:
            strategy: A built-in name, or a .toml, .py or .npz file. By default it is the seat's own.

        Example:
            print(state.ask("expert"))
        """
        require(not self.is_over, "The game is over, so there is no move to ask for.")
        seat = self._game.seat
        if strategy is None:
            asked = self._seats[seat]
        else:
            is_name = isinstance(strategy, str | PathLike)
            require(is_name, f"Give a strategy's name or its file, and not {shortened(repr(strategy))}.")
            asked = self._scenario.strategy(fspath(strategy), plain=self._plain_python)
        # A player is put back only once it has answered. So none is used after an error, or by two threads.
        key = seat, asked.model_dump_json()
        player = self._asked.pop(key, None) or Player(
            self._scenario, self._with_network(asked), self.seed, self.number, seat, self._on_compile
        )
        code = player.choose(self._game)
        self._asked[key] = player
        return self._moves([code])[0]

    def _with_network(self, strategy: Strategy) -> Strategy:
        if not strategy.awaits_network:
            return strategy
        with closing(ThreadExecutor(thread_count(None), self._on_compile)) as executor:
            return self._trainer.with_players(self._scenario.seated([strategy]), executor).seats[0]

    def __repr__(self) -> str:
        now = "over" if self.is_over else f"seat {self.seat} to move in round {self.round}"
        made = f"{len(self.history):,} move{'' if len(self.history) == 1 else 's'}"
        return f"<{self._scenario.headline()}; game {self.number:,} of seed {self.seed}; {made}; {now}>"

    def _on_copy(self, action: Callable[[Stepper], Any]) -> tuple[Stepper, Any]:
        """Act on a copy of the game, so that a failure leaves this one whole. Give it and the answer."""
        game = self._game.copy()
        try:
            return game, action(game)
        except RuleError:
            game.copy_from(self._game)
            raise diagnosis(self._scenario, self.seed, self.number, game, lambda: action(game)) from None

    def _result(self) -> Any:
        require(self.is_over, "The game is not over, so it has no scores or winners yet.")
        return self._on_copy(Stepper.result)[1]

    def _codes(self) -> list[int]:
        """A user's rules may list one move twice."""
        return [] if self.is_over else list(dict.fromkeys(self._on_copy(Stepper.legal_moves)[1]))

    def _moves(self, codes: list[int]) -> list[Move]:
        texts = self._scenario.game.rules.move_texts(self._scenario.setup, self._game, codes)
        return [Move(self._game.seat + 1, text, code) for text, code in zip(texts, codes, strict=True)]

    def _legal(self, given: object) -> Move:
        """The legal move that is given as itself, by its text or by its code."""
        shown = shortened(repr(given.text if isinstance(given, Move) else given))
        require(not self.is_over, f"The game is over, so {shown} cannot be played.")
        codes = self._codes()
        if isinstance(given, str):
            found = [move for move in self._moves(codes) if move.text.casefold() == given.strip().casefold()]
            require(len(found) < 2, f"{len(found)} moves read {shown}. Give one of legal_moves() itself.")
        elif isinstance(given, Move):
            # A code may have meant another move in the position that it came from, so all of it must match.
            found = [
                move for move in self._moves([code for code in codes if code == given.code]) if move == given
            ]
            shown += f" by seat {given.seat}"
        else:
            found = self._moves([code for code in codes if isinstance(given, Integral) and code == given])
        if not found:
            legal = listed([repr(move.text) for move in self._moves(codes)], _MAX_LISTED)
            raise InputError(
                f"{shown} is not legal as move {len(self.history) + 1}. Seat {self.seat} has {legal}."
            )
        return found[0]

    def _make(self, move: Move) -> None:
        self._game = self._on_copy(lambda game: game.apply(move.code))[0]
        self.history += (move,)


def start(
    game: str | PathLike[str] = DEFAULT_GAME,
    *,
    players: int | None = None,
    strategy: Names = DEFAULT,
    pack: str | PathLike[str] | None = None,
    set: Changes = (),
    seed: int | None = None,
    number: int = 1,
    moves: Iterable[Move | str | int] = (),
    plain_python: bool = False,
    **game_options: Any,
) -> State:
    """Set up one game, to play a move at a time. Its set-up, seed, number and moves are all that it is.

    Args:
        game: A shipped game's name, or your own game's .py file.
        players: How many play. By default it is 3, or the nearest that the game allows.
        strategy: What `ask()` consults: a name or a file, a list with one for each seat, or "mixed".
        pack: A folder, workbook or zip of your own tables and settings.
        set: Changes to the pack, as a study takes them.
        seed: The same seed deals the same game. By default it is a fresh one.
        number: Which of that seed's games to play, from 1.
        moves: Moves to make at once, as the `history` of a game, or as its texts or codes.
        plain_python: Whether to run your .py game or strategy uncompiled.
        game_options: The game's own options, each by its keyword, as a study takes them.

    Example:
        state = balance.start(players=2, seed=1)
        state.apply(state.legal_moves()[0])
        print(state.ask("greedy"))
    """
    shared = {"game": game, "players": players, "strategy": strategy, "pack": pack, "set": set, "seed": seed}
    options = StudyOptions.read((), shared | {"plain_python": plain_python})
    setup = ScenarioOptions.of(options, Inputs())
    own = [flag.keyword for flag in options_of(setup.spec())]
    for name in game_options:
        if name not in own:
            raise unknown("option of start", name, [*_KEYWORDS, *own])
    setup = replace(setup, game_options=StudyOptions.read((), game_options).game_options)
    require(
        isinstance(moves, Iterable) and not isinstance(moves, str),
        f"moves needs a list of moves, not {shortened(repr(moves))}.",
    )
    number = parse_int(number, "number", 1, _MAX_NUMBER)
    state = State(setup.scenario(), seed_or_fresh(options.seed), number, options.plain_python)
    for move in moves:
        state._make(state._legal(move))
    return state
