"""Rough costs of a user's game, from what a few random games of it count."""

from balance.games.spec import Costs
from balance_sim.own_game.packing import GUIDE
from balance_sim.own_game.probe import Probe, probe
from balance_sim.own_game.reading.definition import Definition
from balance_sim.ruleset import Setup

# In seconds: for a move, and for a line of the game's file.
_COMPILED, _PLAIN = (12e-9, 0.6e-9), (12e-6, 0.25e-6)
_A_VALUE, _AN_EXAMPLE = 0.8e-6, 6e-6  # by a network, and for it to learn from
_A_VIEW, _A_CARD = 60e-9, 6e-9  # to deal the unseen cards again
_AFFORDABLE = 250e-6  # a game may take this long before a study plays fewer by default
_SIMULATE_SECONDS, _TUNING_SECONDS = 5, 100
_MOST_TUNING_GAMES = 2_000_000
_KEPT = 256

_probes: dict[tuple[Definition, int, str, str], Probe] = {}


def probe_of(game: Definition, setup: Setup) -> Probe:
    key = game, setup.players, setup.pack.fingerprint(), repr(setup.options)
    if key not in _probes:
        if len(_probes) >= _KEPT:
            _probes.clear()
        _probes[key] = probe(game, setup)
    return _probes[key]


def costs_of(game: Definition, setup: Setup, *, plain: bool) -> Costs:
    found, (a_move, a_line) = probe_of(game, setup), _PLAIN if plain else _COMPILED
    at_random = (found.moves + 1) * a_move + found.lines * a_line
    trying = found.choices * at_random / (found.moves + 1)  # every legal move, once
    cards = sum(row.copies for rows in setup.pack.tables.values() for row in rows)
    trying += found.decisions * (_A_VIEW + cards * _A_CARD)
    is_guided = any(each.name == GUIDE for each in game.functions.strategies)
    usual = at_random + (trying if is_guided else 0)
    learned = at_random + 2 * trying + found.choices * _A_VALUE
    return Costs(
        seconds_a_game=lambda _: usual,
        decisions_a_seat=max(1, round(found.decisions / setup.players)),
        searched_share=1,
        # Each halving tries every move that is left, which comes to about twice the moves in all.
        fewest_rollouts=0 if is_guided else 2 * found.choices / max(1, found.decisions),
        patience=_AFFORDABLE / usual,
        simulate_seconds=_SIMULATE_SECONDS,
        tuning_games=int(min(_MOST_TUNING_GAMES, _TUNING_SECONDS / (at_random + trying))),
        learned_factor=learned / usual,
        expert_factor=learned / usual,
        training_factor=(learned + found.decisions * _AN_EXAMPLE) / usual,
    )
