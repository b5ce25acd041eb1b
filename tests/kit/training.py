"""Tiny trainings of a user's game, whose size is counted in decisions."""

from dataclasses import replace

import numpy as np

from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.games import Engine
from balance.runs.self_play import SelfPlay
from balance_strategies.network.layers import Network, Traits
from balance_strategies.training.learner import random_weights


def self_play(scenario, decisions, seed=1, count=1, **options):
    training = SelfPlay(scenario, 1, seed, count=count, **options)
    return replace(training, seconds=decisions / training.decisions)


def finished(training, threads=1):
    *_, networks = training.run(ThreadExecutor(threads, lambda: None), lambda *_: None)
    return networks


def trained(scenario, decisions, **options):
    """Gives `learned`, after that many decisions."""
    training = self_play(scenario, decisions, **options)
    return training.player(finished(training))


def share_among(scenario, player, rival, games):
    """The player's win share alone among copies of the rival, over every seat."""
    seats = range(scenario.players)
    tables = (scenario.seated([player if other == seat else rival for other in seats]) for seat in seats)
    results = (Engine(table).play(99, 1, games)["seats"]["win_share"] for table in tables)
    return sum(shares[:, seat].mean() for seat, shares in enumerate(results)) / len(seats)


def untrained(scenario, **traits):
    """Gives a network with random weights for every input of the game, so that each one shows in its play."""
    layout = scenario.game.roster.layout(scenario.setup)
    sizes = (np.array(inputs.sizes) for inputs in (layout.position, layout.moves))
    weights = random_weights(*sizes, np.random.default_rng(0))
    traits = dict.fromkeys(Traits.__annotations__, 1.0) | {"score_weight": 0.0} | traits
    return Network(tuple(layout.position.names), tuple(layout.moves.names), weights, traits)


def spelt(experience, entries, size):
    """Gives a row of inputs for each decision or description, from its terms."""
    spans = (slice(entry["first_term"], entry["end_term"]) for entry in entries)
    return np.array([np.bincount(experience["places"][at], experience["amounts"][at], size) for at in spans])


def player_of(scenario, *networks):
    return SelfPlay(scenario, 0, 0).player(networks)


def expert_of(learned, rollouts=20):
    return learned.looking_ahead().with_weights({"rollouts": rollouts})
