"""`random`, `greedy`, `balanced` and `search` play the first release's packs move for move, in every version.

The first release wrote `checksums.json`. Never write it again: better play goes under a new name.
"""

import hashlib
import json
from pathlib import Path

import pytest

from balance.engine.frames import frames
from balance.engine.games import Engine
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
