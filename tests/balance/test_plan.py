"""The plan is written before a study plays, so it is held against what the study then does."""

import pytest

from tests.studies import SMALL, small_run

pytestmark = pytest.mark.usefixtures("undrawn")

# These decide as they go, so their plan is the most that they may play.
MIN_PLAYED = {"precision": 0.0, "fairness": 0.6, "components": 0.6, "rebalance": 0.3}


@pytest.mark.parametrize("name", SMALL)
def test_a_study_plays_the_games_that_it_planned(name, tmp_path):
    planned = small_run(name, tmp_path, dry_run=True).summary["plan"]["games"]
    played = small_run(name, tmp_path).summary["timing"]["games_played"]
    assert MIN_PLAYED.get(name, 0.98) * planned < played <= 1.02 * planned
