import tomllib

import numpy as np
import pytest
import typer

from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import frames
from scripts import tune_weights
from tests.playing import play, scenario

pytestmark = pytest.mark.slow

STYLES = ["herbivores", "carnivores", "attractions", "workforce", "objective_rush", "reckless", "safe"]


@pytest.fixture(scope="module")
def parks():
    """Each way of playing in the middle seat, between two balanced players."""
    return {
        name: play(800, strategy=["balanced", name, "balanced"], objectives="long")["seats"][:, 1]
        for name in ["balanced", *STYLES]
    }


def recipes_taken(style):
    table = scenario(strategy=style, objectives="long")
    kinds = {row.id: row.kind for row in table.pack.deck("recipes")}
    bought = frames(table, Engine(table).play(1, 1, 200), 1, ["seats"])["seats"]["bought"].explode()
    return {kinds[each] for each in bought.drop_nulls() if each in kinds}


def test_herbivores_and_carnivores_keep_to_their_own_recipes():
    assert recipes_taken("herbivores") == {"herbivore"}
    assert recipes_taken("carnivores") == {"small_carnivore", "large_carnivore"}
    assert recipes_taken("balanced") == {"herbivore", "small_carnivore", "large_carnivore"}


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
    most = 0.1 if style == "herbivores" else 0.02  # nobody there will claim an objective of carnivores
    assert play(300, strategy=style, objectives="long")["reached_limit"].mean() < most


@pytest.mark.parametrize("style", STYLES)
def test_a_style_file_is_short_and_as_the_script_writes_it(style):
    text = (tune_weights.ROSTER.sources / "styles" / f"{style}.toml").read_text("utf-8")
    weights = tomllib.loads(text)["weights"]
    assert len(weights) <= 8
    assert all(value == round(value, 2) for value in weights.values())
    defining = tune_weights.STYLES[style].defining
    helping = {name: value for name, value in weights.items() if name not in defining}
    assert text == tune_weights.style_file(style, helping)


@pytest.mark.parametrize("frozen", ["balanced", "solo", "novice", "patient"])
def test_the_script_refuses_a_frozen_file(frozen):
    with pytest.raises(typer.BadParameter, match="not a style that may be tuned"):
        tune_weights.main([frozen])
