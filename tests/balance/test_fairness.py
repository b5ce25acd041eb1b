import pytest

import balance

pytestmark = pytest.mark.slow

RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}


def gap(seats):
    return max(abs(seat["win_share"]["value"] - 1 / len(seats)) for seat in seats)


@pytest.fixture(scope="module")
def rich_seat(tmp_path_factory):
    rich = {"players": 2, "objectives": "short", "set": {"start_money": [15, 45]}}
    return balance.fairness(**rich, games=1500, seed=1, out=tmp_path_factory.mktemp("rich"), quiet=True)


def test_a_seat_given_30_dollars_more_is_found_and_has_it_taken_back(rich_seat, read_report):
    (setup,) = rich_seat.summary["setups"]
    first, second = setup["recommended"]["start_money"]
    assert setup["verdict"] == "unfair"
    assert setup["seats"][1]["win_share"]["low"] > 0.55
    assert first == 15 and second < 35
    assert gap(setup["recommended"]["seats"]) < gap(setup["seats"]) / 2
    assert setup["one_more"]["score"]["low"] > 0
    read_report(rich_seat.folder)


def test_page_of_an_unfair_set_up_is_sound(rich_seat, open_report):
    open_report(rich_seat.folder)


def test_seats_inside_the_margin_keep_their_rule(tmp_path):
    found = balance.fairness(players=2, margin=20, games=2000, out=tmp_path, **RHINO)
    (setup,) = found.summary["setups"]
    assert (setup["verdict"], setup["recommended"]["hand"]) == ("fair", setup["hand"])
    assert setup["fixes"][0]["set"] == []


@pytest.fixture(scope="module")
def every_count(tmp_path_factory):
    return balance.fairness(all=True, games=4000, out=tmp_path_factory.mktemp("all"), **RHINO)


def test_all_covers_every_player_count_and_the_report_can_be_built_again(every_count, read_report):
    setups = {each["players"]: each for each in every_count.summary["setups"]}
    assert [setup["hand"] for setup in setups.values()] == [[7] * 2, [5] * 3, [5] * 4, [5] * 5]
    assert (setups[3]["verdict"], setups[3]["recommended"]["hand"][0]) == ("unfair", 6)
    assert every_count.summary["checks"]["novice"]["finding"] == "holds"
    assert every_count.summary["checks"]["expert"]["finding"] == "holds"
    assert balance.report(every_count.folder).summary == every_count.summary
    read_report(every_count.folder)


def test_page_of_every_player_count_is_sound(every_count, open_report):
    open_report(every_count.folder)


def test_two_games_decide_nothing(tmp_path):
    found = balance.fairness(games=2, out=tmp_path, **RHINO)
    assert found.summary["setups"][0]["verdict"] == "undecided"
    assert found.summary["setups"][0]["fixes"][0]["verdict"] == "undecided"


def test_fixes_are_ranked_for_every_skill_and_can_be_played(rich_seat, tmp_path):
    first, *rest = rich_seat.summary["setups"][0]["fixes"]
    assert list(first["tables"]) == ["novice", "balanced", "expert"]
    assert {lever for fix in (first, *rest) for lever in fix["levers"]} >= {"money", "points", "order"}
    options = {"players": 2, "objectives": "short", "set": ["start_money=[15,45]", *first["set"]]}
    played = balance.simulate(**options, games=1500, seed=2, out=tmp_path, quiet=True)
    assert gap(played.summary["seats"]) < gap(rich_seat.summary["setups"][0]["seats"]) / 2


def test_only_the_levers_named_are_tried(tmp_path, undrawn, cli):
    few = {"players": 2, "objectives": "short", "games": 100, "quiet": True}
    fixes = balance.fairness(lever="points", **few, seed=1, out=tmp_path / "run").summary["setups"][0][
        "fixes"
    ]
    assert {change.partition("=")[0] for fix in fixes for change in fix["set"]} == {"final_points"}
    assert "'money'" in cli("fairness", "--lever", "mony").err


def test_a_parent_and_two_children_are_evened_out_with_like_hands_for_the_children(tmp_path, undrawn):
    found = balance.fairness(set="clumsiness=[0,1,1]", lever="hand", games=8000, out=tmp_path, **RHINO)
    (setup,) = found.summary["setups"]
    parent, one, other = setup["recommended"]["hand"]
    assert parent > one == other
    assert gap(setup["recommended"]["seats"]) < gap(setup["seats"]) / 2
