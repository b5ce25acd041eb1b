"""Network files of a user's game, stored as they were written. Never write them again."""

from pathlib import Path

import pytest

from balance.runs.engine.games import Engine
from tests.kit.games import table
from tests.watching import watch, win_shares

pytestmark = pytest.mark.slow

STORED = Path(__file__).with_name("networks")
VILLAGE, FORMAT_1 = STORED / "village.py", str(STORED / "format1.npz")


# The release that trained the network gave these checksums.
@pytest.mark.parametrize(
    ("players", "seats", "changes", "checksum"),
    [
        (3, [FORMAT_1], [], "d0cb6624badbad03"),
        (2, [FORMAT_1], [], "bfda11604ea283dd"),
        (3, [FORMAT_1, "balanced", "random"], [], "86e38dd94448c294"),
        (3, [FORMAT_1], ["cards.mill.cost=5"], "935f82f2f26d8ff2"),
    ],
)
def test_a_released_network_plays_the_games_that_it_played(players, seats, changes, checksum):
    assert Engine(table(VILLAGE, seats, players, changes)).checksum(1, 200) == checksum


@pytest.mark.parametrize("network", [FORMAT_1])
def test_a_stored_network_reviews_its_games(network):
    ((game, watched),) = watch(table(VILLAGE, network, 3), 1)
    assert watched.steps[1].options[0].worth == "best"
    assert watched.steps[0].chances == pytest.approx([1 / 3] * 3, abs=0.3)
    assert watched.steps[-1].chances == win_shares(game)
