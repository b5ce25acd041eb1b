import numpy as np
import pytest

from tests.playing import play

STYLES = ["herbivores", "carnivores", "attractions", "workforce", "objective_rush", "reckless", "safe"]


@pytest.fixture(scope="module")
def parks():
    """Each way of playing in the middle seat, between two balanced players."""
    return {
        name: play(800, strategy=["balanced", name, "balanced"], objectives="long")["seats"][:, 1]
        for name in ["balanced", *STYLES]
    }


def test_herbivores_keeps_no_carnivore(parks):
    assert parks["herbivores"]["carnivores"].mean() < 0.05 < 2 < parks["balanced"]["carnivores"].mean()


def test_carnivores_has_the_most_carnivores_for_its_dinosaurs(parks):
    shares = {name: park["carnivores"].sum() / park["dinosaurs"].sum() for name, park in parks.items()}
    assert max(shares, key=shares.get) == "carnivores"


@pytest.mark.parametrize(
    ("style", "trait", "lead"),
    [
        ("attractions", lambda park: park["attractions"], 1),
        ("workforce", lambda park: park["workers"] + park["lab_upgrades"], 1),
        ("objective_rush", lambda park: park["objectives"], 0.3),
        ("reckless", lambda park: park["eaten"], 4),
        ("safe", lambda park: -1 * (park["eaten"] > 0), 0.2),
    ],
)
def test_a_style_shows_its_trait_more_than_any_other(parks, style, trait, lead):
    shown = {name: np.mean(trait(park)) for name, park in parks.items()}
    assert max(shown, key=shown.get) == style
    assert shown[style] > shown["balanced"] + lead


@pytest.mark.parametrize("style", [*STYLES, "patient", "novice"])
def test_a_table_of_one_style_finishes_its_games(style):
    assert play(300, strategy=style, objectives="long")["reached_limit"].mean() < 0.02
