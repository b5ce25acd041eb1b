"""Scenarios and games for tests that need no run folder."""

import subprocess
import sys
import time

from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions


def scenario(players=3, strategy="balanced", changes=(), game="dinosaur-island", **options):
    return ScenarioOptions(game, players, strategy, None, changes, options).scenario()


def play(games, seed=1, **table):
    return Engine(scenario(**table)).play(seed, 1, games)


def python(*arguments, **options):
    """Runs Python in a new process, and returns what it printed."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def until(condition):
    """Waits for another process. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
