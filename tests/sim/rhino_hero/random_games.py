"""Random games on sane and absurd tables. As a script, it plays them all compiled and prints a digest."""

import hashlib
import json
import sys

from numpy.lib.recfunctions import structured_to_unstructured

from tests.playing import play
from tests.sim.rhino_hero.table import only

STEADY = "towers_fall=false"
_ABSURD = {
    "only doubles": {"changes": [*only(double_1=15, double_2=16), STEADY]},
    "mostly doubles": {"changes": [*only(double_1=25, skip_1=3, draw_2=3), STEADY], "hand": 3},
    "only skips": {"changes": only(skip_1=31)},
    "only rhinos": {"changes": [*only(rhino_1=31), "clumsiness=-10"]},
    "drawing the pile dry": {"changes": [*only(draw_1=100, draw_2=25), "draw_roofs=125", STEADY], "hand": 2},
    "the tallest tower": {
        "changes": [*only(plain_1=100, reverse_1=25), "walls=100", "foundation=expert", STEADY],
        "hand": 25,
    },
    "a start by lot": {"changes": ["start_player=lot"]},
    "two walls": {"changes": ["walls=2"]},
    "five roofs": {"changes": only(rhino_2=2, double_1=3), "hand": 1},
    "an overflowing model": {"changes": ["collapse.height=-100", "collapse.clumsy=100", "clumsiness=10"]},
}
_SHIPPED = {
    f"hand {hand}, {side}": {"hand": hand, "changes": [f"foundation={side}", f"collapse.level={level}"]}
    for hand, level in ((1, 3), (2, -3), (None, -3), (6, -9))
    for side in ("easy", "expert")
}
TABLES = {
    f"{name}, {players} players": {"game": "rhino-hero", "players": players, **table}
    for name, table in (_SHIPPED | _ABSURD).items()
    for players in range(2, 6)
}


def digests(games):
    """By table. Each seats the three strategies in turn."""
    found = {}
    for name, table in TABLES.items():
        strategies = (["random", "balanced", "greedy"] * 2)[: table["players"]]
        played = play(games, strategy=strategies, **table)
        found[name] = hashlib.sha256(structured_to_unstructured(played, float).tobytes()).hexdigest()
    return found


if __name__ == "__main__":
    print(json.dumps(digests(int(sys.argv[1]))))
