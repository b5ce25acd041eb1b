import shutil
from collections import Counter
from dataclasses import replace

import pytest

from balance.runs.engine.games import Engine
from balance_sim.core.errors import InputError
from balance_sim.core.play import MAX_POOL
from tests.playing import scenario


def with_styles(count, folder):
    """Five players of Rhino Hero, who have that many styles."""
    five = scenario(5, game="rhino-hero")
    styles, roster = [f"slip_{number}" for number in range(count)], five.game.roster
    shutil.copytree(roster.sources / "styles", folder / "styles")
    for number, style in enumerate(styles):
        (folder / f"styles/{style}.toml").write_text(f"slip = {number / 10}")
    about = {**roster.about, **dict.fromkeys(styles, "")}
    roster = replace(roster, styles=tuple(styles), about=about, sources=folder)
    return replace(five, game=replace(five.game, roster=roster))


@pytest.mark.parametrize("count", range(1, MAX_POOL + 1))
def test_any_number_of_styles_fits_the_pool_and_is_drawn_evenly(count, tmp_path):
    mixed = with_styles(count, tmp_path).played_by("mixed")
    assert mixed.game.roster.most_players < len(mixed.seats) <= MAX_POOL
    entrants = (
        Engine(replace(mixed, game=scenario(game="rhino-hero").game))
        .play(1, 1, 12_000)["entrants"][:, :5]
        .ravel()
    )
    seated = Counter(mixed.seats[entrant].name for entrant in entrants)
    assert list(seated.values()) == pytest.approx([60_000 / count] * count, rel=0.06)


def test_more_styles_than_the_pool_holds_are_refused(tmp_path):
    with pytest.raises(InputError, match=f"the most is {MAX_POOL}"):
        with_styles(MAX_POOL + 1, tmp_path)
