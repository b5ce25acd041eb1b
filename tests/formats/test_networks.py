"""Network files of a user's game, stored as they were written. Never write them again."""

from pathlib import Path

import pytest

from balance.runs.engine.games import Engine
from balance_strategies.network.files import read_networks
from tests.kit.games import table
from tests.kit.training import share_among, trained
from tests.watching import watch, win_shares

pytestmark = pytest.mark.slow

STORED = Path(__file__).with_name("networks")
VILLAGE, FORMAT_1, FORMAT_2 = STORED / "village.py", str(STORED / "format1.npz"), str(STORED / "format2.npz")


def write_format_2():
    """Wrote the stored file. Only while the format is unreleased may it be called again."""
    Path(FORMAT_2).write_bytes(trained(table(VILLAGE, players=3), 150_000, count=2).network_file)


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


def test_a_stored_file_of_format_2_opens_with_all_its_inputs_and_its_skill():
    scenario = table(VILLAGE, FORMAT_2, 3)
    layout, learned = scenario.game.roster.layout(scenario.setup), scenario.seats[0]
    networks = read_networks(learned.network_file, scenario.game.name)
    assert len(networks) == 2
    for network in networks:
        assert set(network.inputs) <= set(layout.position.names)
        assert set(network.move_inputs) <= set(layout.moves.names)
    assert share_among(scenario, learned, scenario.strategy("balanced"), 1000) > 0.45


@pytest.mark.parametrize("network", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
def test_a_stored_network_reviews_its_games(network):
    ((game, watched),) = watch(table(VILLAGE, network, 3), 1)
    assert watched.steps[1].options[0].worth == "best"
    assert watched.steps[0].chances == pytest.approx([1 / 3] * 3, abs=0.3)
    assert watched.steps[-1].chances == win_shares(game)
