"""What must hold of any game. Each test raises if it fails, and otherwise counts what it tried."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from balance.engine.games import Engine
from balance.games.registry import game_of
from balance.scenarios.scenario import Scenario
from balance_sim.chance import branch, game_stream
from balance_sim.errors import require
from balance_sim.moves import Moves
from balance_sim.records import new_record
from balance_strategies.roster import DEFAULT, SEARCH

_SEED = 1
_SECONDS, _MOST_GAMES = 0.1, 2000  # for each strategy in each set-up
_UNCOMPILED_GAMES = 2
_POSITIONS = 60  # of one game, in which hidden cards are dealt again


def _tables(scenario: Scenario, *, searching: bool) -> list[Scenario]:
    roster = scenario.game.roster
    names = ["random", DEFAULT, *(roster.styles if scenario.game.source else ())]
    tables = [scenario.played_by(name) for name in dict.fromkeys(names)]
    return [each for each in tables if searching or each.seats[0].kernel != SEARCH]


def _uncompiled(scenario: Scenario) -> Scenario:
    source = scenario.game.source
    return replace(scenario, game=game_of(source.model_copy(update={"plain": True}))) if source else scenario


def _with(scenario: Scenario) -> str:
    return f"With {scenario.describe()} and '{scenario.seats[0].name}'"


def require_ending_and_repeating(scenario: Scenario) -> int:
    played = 0
    for table in _tables(scenario, searching=True):
        games = min(_MOST_GAMES, int(_SECONDS / table.seconds_a_game))
        if games < 2 and table.seats[0].kernel == SEARCH:
            continue
        engine, games = Engine(table), max(2, games)
        whole, later = engine.play(_SEED, 1, games), engine.play(_SEED, 1 + games // 2, games - games // 2)
        require(
            whole[games // 2 :].tobytes() == later.tobytes(),
            f"{_with(table)}, one seed gave two different games. Something is remembered outside the "
            "position: keep all that changes in Game.",
        )
        played += games
    return played


def require_same_uncompiled(scenario: Scenario) -> int:
    tables = _tables(scenario, searching=False)
    for table in tables:
        engines = Engine(table), Engine(_uncompiled(table), compiled=False)
        (results, moves), (plain_results, plain_moves) = (
            each.traced(_SEED, 1, _UNCOMPILED_GAMES) for each in engines
        )
        untraced = engines[0].play(_SEED, 1, _UNCOMPILED_GAMES)
        same = next(
            (n for n, pair in enumerate(zip(moves, plain_moves, strict=False)) if pair[0] != pair[1]), None
        )
        require(
            same is None and results.tobytes() == plain_results.tobytes() == untraced.tobytes(),
            f"{_with(table)}, the first games of seed {_SEED} go otherwise uncompiled, "
            f"{'in their results' if same is None else f'from move {same + 1}'}. Look for a number beyond "
            "64 bits, a whole number to a power below 0, or a variable that is read before it is set.",
        )
    return len(tables) * _UNCOMPILED_GAMES


def require_no_leak(scenario: Scenario) -> int:
    """Dealing again what the seat to move cannot see changes neither its moves nor any player's choice."""
    plain, checked = _uncompiled(scenario), 0
    rules, tables = plain.game.rules, _tables(plain, searching=False)
    pack = rules.pack_record(plain.setup)
    other, chance = new_record(rules.records.state), new_record(cast(type[object], rules.records.chance))
    for checked, state in enumerate(
        _positions(plain, pack, Engine(scenario).moves(_SEED, 1)[:_POSITIONS]), 1
    ):
        rules.verbs.determinize(other, pack, chance, state.game, branch(np.uint64(_SEED), 0, checked))
        require(
            _choices(tables, pack, state.game) == _choices(tables, pack, other.game),
            f"With {scenario.describe()}, at move {checked} of game 1 of seed {_SEED}, the moves or a "
            "strategy's choice depend on cards that the seat cannot see.",
        )
    return checked


def _positions(scenario: Scenario, pack: Any, moves: list[int]) -> Iterator[Any]:
    rules = scenario.game.rules
    state, chance = new_record(rules.records.state), new_record(cast(type[object], rules.records.chance))
    rules.verbs.new_game(state, pack, chance, game_stream(np.uint64(_SEED), 1))
    for move in moves:
        yield state
        rules.verbs.apply(state, pack, chance, move)


def _choices(tables: list[Scenario], pack: Any, game: Any) -> list[int]:
    """The legal moves, and then each table's choice among them."""
    spec, moves = tables[0].game, new_record(Moves)
    spec.rules.verbs.legal_moves(game, pack, moves)
    chosen = [
        spec.roster.kernels[each.seats[0].kernel](game, pack, moves, spec.roster.agents(each.seats)[0], None)
        for each in tables
    ]
    return [*np.asarray(moves.codes)[: moves.count].tolist(), *chosen]
