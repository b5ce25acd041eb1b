from collections import Counter
from dataclasses import replace

import pytest

from balance.runs.engine.games import Engine
from balance_sim.core.errors import InputError
from balance_sim.core.play import MAX_POOL
from tests.playing import scenario


def with_styles(count):
    """Five players of Rhino Hero, who have that many styles."""
    five = scenario(5, game="rhino-hero")
    styles = {f"slip_{number}": {"slip": number / 10} for number in range(count)}
    roster = five.game.roster
    about = {**roster.about, **dict.fromkeys(styles, "")}
    roster = replace(roster, styles=tuple(styles), about=about, kept_styles=styles)
    return replace(five, game=replace(five.game, roster=roster))


@pytest.mark.parametrize("count", range(1, MAX_POOL + 1))
def test_any_number_of_styles_fits_the_pool_and_is_drawn_evenly(count):
    mixed = with_styles(count).played_by("mixed")
    assert mixed.game.roster.most_players < len(mixed.seats) <= MAX_POOL
    entrants = Engine(mixed).play(1, 1, 12_000)["entrants"][:, :5].ravel()
    seated = Counter(mixed.seats[entrant].name for entrant in entrants)
    assert list(seated.values()) == pytest.approx([60_000 / count] * count, rel=0.06)


def test_more_styles_than_the_pool_holds_are_refused():
    with pytest.raises(InputError, match=f"the most is {MAX_POOL}"):
        with_styles(MAX_POOL + 1)
