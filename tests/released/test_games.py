"""`random`, `greedy`, `balanced` and `search` play the first release's packs move for move, in every version.

The first release wrote `checksums.json`. Never write it again: better play goes under a new name.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import frames
from balance.runs.engine.trials import TrialEngine
from balance.scenarios.options import ScenarioOptions

PINNED = json.loads(Path(__file__).with_name("checksums.json").read_bytes())
PACKS = Path(__file__).parents[1] / "formats/1"


def name(case):
    parts = [case["game"], case["players"], case["strategy"], *case["options"].values()]
    return "-".join(map(str, [*parts, *(key for key in ("pack", "set") if key in case)]))


def digest(frame):
    return hashlib.sha256(json.dumps(frame.rows()).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", PINNED["cases"], ids=name)
def test_the_moves_and_rows_are_the_released_ones(case):
    pack = PACKS / case["pack"] if "pack" in case else None
    scenario = ScenarioOptions(
        case["game"], case["players"], case["strategy"], pack, case.get("set", ()), case["options"]
    ).scenario()
    engine = Engine(scenario)
    assert engine.checksum(case["seed"], case["games"]) == case["moves"]
    # A later version may add columns.
    columns = PINNED["columns"][case["game"] + (" solo" if case["players"] == 1 else "")]
    rows = frames(scenario, engine.play(case["seed"], 1, case["games"]), 1, columns)
    assert {table: digest(rows[table].select(columns[table].split())) for table in columns} == case["rows"]


def test_every_frozen_strategy_is_pinned_at_every_player_count():
    pinned = {
        (case["game"], case["players"], strategy)
        for case in PINNED["cases"]
        for strategy in case["strategy"].split(",")
    }
    for game, counts in (("dinosaur-island", range(1, 5)), ("rhino-hero", range(2, 6))):
        for strategy in ("random", "greedy", "balanced", "search"):
            assert {(game, players, strategy) for players in counts} <= pinned


# From the first release, which played both arms of every trial to the end.
TRIALS = [
    ("dinosaur-island", "balanced", 150, "e26f4d00d8fe615a"),
    ("dinosaur-island", "novice", 150, "7d9db112bde7e9c6"),
    ("dinosaur-island", "random", 150, "9a89fbbf7afa7540"),
    ("rhino-hero", "balanced", 3000, "420100fd1dee9c23"),
    ("rhino-hero", "greedy", 3000, "25a1421969fb0bd0"),
    ("rhino-hero", "search", 60, "d0f5b3429049ba0e"),
]


@pytest.mark.parametrize(("game", "strategy", "games", "checksum"), TRIALS)
def test_trials_end_as_the_released_ones(game, strategy, games, checksum):
    scenario = ScenarioOptions(game, 3, strategy, None, (), {}).scenario()
    trials = TrialEngine(scenario, list(scenario.pieces.rows), lambda: None).trials(1, 1, games)["trials"]
    columns = np.array([trials[name] for name in ("seat", "round", "margin_taken", "margin_barred")], "<f8")
    assert hashlib.sha256(columns.tobytes()).hexdigest()[:16] == checksum
