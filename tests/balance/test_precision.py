import pytest

import balance

pytestmark = pytest.mark.slow

RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}
STUDIES = {
    "simulate": ({}, lambda summary: [each["win_share"] for each in summary["seats"]]),
    "fairness": ({}, lambda summary: [each["win_share"] for each in summary["setups"][0]["seats"]]),
    "tournament": ({}, lambda summary: [each["win_share"] for each in summary["strategies"]]),
    "compare": (
        {"with_": "hand=4"},
        lambda summary: [each["win_share_change"] for each in summary["changes"][0]["seats"]],
    ),
}


def widest(estimates):
    return max(100 * (estimate["high"] - estimate["low"]) / 2 for estimate in estimates)


@pytest.mark.parametrize("study", STUDIES)
def test_it_stops_at_the_precision_and_at_the_same_game_on_any_threads(tmp_path, study, undrawn):
    options, headline = STUDIES[study]
    one, three = (
        getattr(balance, study)(
            precision=1.5, games=20_000, threads=threads, out=tmp_path / str(threads), **options, **RHINO
        ).summary
        for threads in (1, 3)
    )
    assert {**one, "timing": None} == {**three, "timing": None}
    assert 1.2 < widest(headline(one)) <= 1.5


def test_games_caps_it_and_the_run_says_so(cli, undrawn):
    done = cli("simulate", "--game", "rhino-hero", "--seed", 1, "--precision", 0.1, "--games", 500, "--json")
    assert done.json["games"] == 500
    assert "short of the precision" in done.err
