"""The collapse model, against figures worked out without the engine."""

import math

import numpy as np
import pytest
from scipy.stats import chisquare

from balance_sim.rhino_hero.rules.state import Action, Ending
from tests.playing import play
from tests.sim.rhino_hero.table import SPARE, Table, only

LEVEL_ALONE = [
    f"collapse.{term}=0" for term in ("height", "one_wall", "rhino_move", "rhino_height", "clumsy")
]
PLAIN = math.exp(-3)  # the strain of a plain action on storey 10


def strain_of(table, *roofs):
    return -math.log1p(-table.risk_of_turn(*roofs))


@pytest.mark.parametrize(
    ("storey", "one_wall", "plain", "rhino"), [(5, 1, 2.85, 9.49), (8, 2, 8.24, 26.32), (10, 3, 14.46, 42.88)]
)
def test_a_whole_turn_has_the_reference_risks(storey, one_wall, plain, rhino):
    tables = (
        Table(SPARE, SPARE, top=top, built=storey - 1, one_wall_storeys=one_wall)
        for top in ("plain/2", "rhino/2")
    )
    assert [round(100 * table.risk_of_turn("plain/2"), 2) for table in tables] == [plain, rhino]


def test_a_one_wall_storey_counts_from_its_walls_on_and_not_for_the_rhino():
    table = Table(SPARE, SPARE, top="rhino/1", built=9)
    expected = PLAIN * math.exp(0.4 * 0.9) * (math.exp(1.1) + 2 * math.exp(0.15))
    assert strain_of(table, "plain/2") == pytest.approx(expected)


def test_a_rhino_left_below_weighs_by_the_part_of_the_tower_under_him():
    table = Table(SPARE, SPARE, built=9, under_rhino=5)
    assert strain_of(table, "plain/2") == pytest.approx(2 * PLAIN * math.exp(0.4 * 0.5))


def test_a_second_roof_is_a_third_trial_on_the_same_storey():
    table = Table(f"double/1 {SPARE}", SPARE, built=9)
    assert strain_of(table, "double/1", "plain/2") == pytest.approx(3 * PLAIN)


def test_the_builders_clumsiness_counts_even_for_a_given_roof():
    table = Table("double/1 double/2", SPARE, built=9, changes=["clumsiness=[1,-1]"])
    assert strain_of(table, "double/1", "plain/2") == pytest.approx(3 * PLAIN * math.exp(0.7))


@pytest.mark.parametrize(("players", "hand"), [(2, 7), (3, 5), (5, 2), (4, 1), (3, 10)])
def test_plain_roofs_and_level_alone_follow_the_closed_form(players, hand):
    """Seat 1 is out first, unless 14 storeys use up the walls. Each action is the same trial."""
    games, turns = 100_000, min(14, players * (hand - 1) + 1)
    changes = [*only(plain_2=31), *LEVEL_ALONE]
    played = play(games, game="rhino-hero", strategy="random", players=players, hand=hand, changes=changes)
    fell = played["ending"] == Ending.COLLAPSE
    actions_done = 2 * played["storeys"] + (fell & (played["last_action"] == Action.ROOF))
    reached = np.exp(-PLAIN * np.arange(2 * turns + 1))
    expected = reached - np.append(reached[1:], 0)
    assert chisquare(np.bincount(actions_done), games * expected).pvalue > 0.001
    assert fell.mean() == pytest.approx(1 - math.exp(-2 * turns * PLAIN), abs=0.005)


@pytest.mark.parametrize(
    ("change", "share"), [("collapse.level=100", 1), ("collapse.level=-100", 0), ("towers_fall=false", 0)]
)
def test_towers_can_be_made_to_always_or_never_fall(change, share):
    assert (play(2000, game="rhino-hero", changes=[change])["ending"] == Ending.COLLAPSE).mean() == share
