"""Refuses a game whose figures would be wrong, since it has partners or secrets that it does not declare."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.kit._leaks import require_no_leaked_secret
from balance.kit._spec import OwnSpec
from balance.runs.engine.games import Engine, OnCompile
from balance.scenarios.scenario import Scenario
from balance_sim.core.errors import GameStoppedError, listed
from balance_sim.core.kernel import RuleError
from balance_sim.kit.dealing import FACTIONS
from balance_sim.kit.leaking_variables import require_open_variables
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.script import Script
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.dispatch import Rule
from balance_sim.kit.running.plain import plain_rules
from balance_sim.ruleset import Setup

_SEED = 0  # The seed is fixed, so that a game is refused by every study or by none.
_FIRST_GAMES, _MAX_GAMES = 4, 1000
_MIN_RANDOM_GAMES = 200  # Fewer games could all end in a draw by chance.
_SECONDS = 1.0  # Each kind of player is tried for about this long on one core.


def require_supported(scenarios: Iterable[Scenario], on_compile: OnCompile) -> None:
    """Refuse an unsupported game.

    Every player count and choice of options is tried, since only some may have teams.
    """
    setups: dict[str, Scenario] = {}
    for scenario in scenarios:
        options = scenario.setup.options
        if scenario.dealt:  # The first deal stands for the other seatings.
            options = {name: value for name, value in options.items() if name != FACTIONS}
        setups.setdefault(repr((scenario.game.rules.version, scenario.players, options)), scenario)
    for scenario in setups.values():
        if isinstance(scenario.game, OwnSpec) and scenario.players > 1:
            with suppress(GameStoppedError):  # The study names a game of its own in which that happens.
                require_no_leaked_secret(scenario.game.definition, scenario.setup)
                require_open_variables(scenario.game.definition, scenario.setup)
                _require_contest(scenario, scenario.game.definition, on_compile)


def _require_contest(scenario: Scenario, game: Definition, on_compile: OnCompile) -> None:
    contest, script = scenario.contest, game.script
    if contest.names_winners:
        return
    if not game.functions.winning.has_sides:
        _require_rivals(scenario, script, on_compile)
    elif len(contest.sides) == 1:
        raise script.mistake(
            script.line_of("side"),
            f"with {scenario.players} players, every seat is on one side, which could never lose. Say when "
            "it has won, with a function has_won(game, pack, seat)",
        )
    elif contest.has_dealt_sides and script.uses("side") and _wanders(game, scenario.setup):
        raise script.mistake(
            script.line_of("side"),
            "the kit takes side(game, pack, seat) for a seat's team, but here seats change sides in play and "
            "do not share a score. If it means something else, rename it. If it is the team, say who wins, "
            "with a function has_won(game, pack, seat)",
        )


def _wanders(game: Definition, setup: Setup) -> bool:
    """Whether `side` looks like a helper for a place, such as the side of a river, and not like a team."""
    stepper, seats = PlainStepper(game, setup), range(setup.players)
    changes = differs = False
    for number in range(1, _FIRST_GAMES + 1):
        deals = set()
        for _ in stepper.random_game(number):
            with suppress(RuleError):  # A team need not be known before the end.
                deals.add(
                    tuple(ask_rule(stepper.state.game, stepper.pack, Rule.SIDE, seat) for seat in seats)
                )
        plain_rules(game).take_failure()
        row = stepper.result()
        changes |= len(deals) > 1
        differs |= len({(row.sides[seat], row.scores[seat]) for seat in seats}) > len(
            set(row.sides[: setup.players])
        )
    return changes and differs


def _require_rivals(scenario: Scenario, script: Script, on_compile: OnCompile) -> None:
    """Refuse undeclared partners: seats that always end alike, though their result varies by game."""
    players = scenario.players
    pairs, outcomes = list(combinations(range(players), 2)), []
    for results in _games(scenario, on_compile):
        outcomes.append(np.stack([results["scores"], results["seats"]["win_share"]], axis=2)[:, :players])
        pairs = [
            (one, other) for one, other in pairs if (outcomes[-1][:, one] == outcomes[-1][:, other]).all()
        ]
        if not pairs:
            return
    scores = np.concatenate(outcomes)[:, :, 0]
    is_all = len(pairs) == players * (players - 1) // 2
    partners = [pair for pair in pairs if np.ptp(scores[:, pair[0]]) > 0]
    line = script.line_of("score")
    if is_all and (partners or _scores_the_table(script)):
        raise script.mistake(
            line,
            "every seat gets the same score, so the game is co-operative, and a game that the table lost "
            "would count as a shared win. Add the line 'COOPERATIVE = True', and a function "
            "'def has_won(game, pack):' that returns whether the table has won",
        )
    if partners:
        seats = [
            seat + 1
            for seat in sorted({seat for pair in partners if partners[0][0] in pair for seat in pair})
        ]
        firsts = [min([seat, *(one for one, other in partners if other == seat)]) for seat in range(players)]
        sides = f"{tuple(sorted(set(firsts)).index(first) for first in firsts)}[seat]"
        if len(scenario.game.rules.players) > 1:
            sides += f" if pack.players == {players} else seat"
        raise script.mistake(
            line,
            f"with {players} players, seats {listed(seats)} had the same score in all {len(scores):,} "
            "games that were tried, so they are a team, and would count as rivals who tie. Add the function "
            f"'def side(game, pack, seat): return {sides}'",
        )


def _games(scenario: Scenario, on_compile: OnCompile) -> Iterator[NDArray[Any]]:
    """Yield the results of growing batches: of random players, then of the study's own, who may do better."""
    at_random = scenario.played_by("random")
    own = replace(scenario, seats=tuple(map(scenario.game.roster.without_training, scenario.seats)))
    for table, least in ((at_random, _MIN_RANDOM_GAMES), (own, _FIRST_GAMES)):
        games, played = int(min(_MAX_GAMES, max(least, _SECONDS / table.seconds_per_game))), 0
        engine = Engine(table, on_compile)
        while played < games:
            more = min(games - played, max(_FIRST_GAMES, played))
            yield engine.play(_SEED, played + 1, more)
            played += more


def _scores_the_table(script: Script) -> bool:
    """Whether `score` reads the position and not the seat, as in a co-op that nobody has yet won."""
    functions = [
        node for node in script.tree.body if isinstance(node, ast.FunctionDef) and node.name == "score"
    ]
    if not functions:
        return False
    game, _, seat = (argument.arg for argument in functions[-1].args.args)
    read = {node.id for node in ast.walk(functions[-1]) if isinstance(node, ast.Name)}
    return game in read and seat not in read
