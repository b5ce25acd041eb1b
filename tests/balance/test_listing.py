import pytest

from balance.scenarios.registry import registered_games


@pytest.mark.parametrize("game", registered_games())
def test_every_kind_can_be_listed(cli, game):
    for kind in cli("list", "--game", game).out.split():
        rows = cli("list", kind, "--game", game, "--json").json
        assert rows[-1]["id"] in cli("list", kind, "--game", game).out
        assert all(row["about"] for row in rows)


def test_a_listing_shows_grades_and_the_users_changes(cli):
    twists = {row["id"]: row for row in cli("list", "twists", "--json").json}
    assert (twists["paid_dice"]["source"], twists["rich_start"]["source"]) == ("published", "estimated")
    settings = {row["id"]: row for row in cli("list", "settings", "--set", "pass_money=3", "--json").json}
    assert (settings["pass_money"]["value"], settings["pass_money"]["source"]) == (3, "user")
