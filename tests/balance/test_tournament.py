from collections import Counter
from itertools import pairwise

import pytest

import balance
from balance.scenarios.seatings import seating_orders

RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}


@pytest.mark.parametrize(
    ("entrants", "players"), [(2, 2), (2, 3), (2, 5), (3, 4), (4, 3), (8, 4), (6, 5), (9, 3)]
)
def test_everyone_has_each_seat_and_follows_each_rival_equally_often(entrants, players):
    orders = seating_orders(entrants, players)
    seats = Counter(place for order in orders for place in enumerate(order))
    follows = Counter(pair for order in orders for pair in pairwise(order) if pair[0] != pair[1])
    assert len(set(orders)) == len(orders)
    assert (len(seats), len(set(seats.values()))) == (entrants * players, 1)
    assert (len(follows), len(set(follows.values()))) == (entrants * (entrants - 1), 1)


def test_four_copies_of_one_strategy_come_out_level(tmp_path):
    summary = balance.tournament(*["balanced"] * 4, games=200, out=tmp_path, **RHINO).summary
    assert [each["win_share"]["value"] for each in summary["strategies"]] == pytest.approx([1 / 3] * 4)
    assert (summary["dominant"], summary["cycle"]) == (None, [])
    assert not any(each["decided"] for each in summary["match_ups"])
    assert any("do not clearly differ" in each for each in summary["findings"])


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    return balance.tournament("random", "balanced", games=2000, out=tmp_path_factory.mktemp("duel"), **RHINO)


def test_the_stronger_of_two_dominates_and_each_mix_is_told_apart(duel, read_report):
    summary = duel.summary
    assert (summary["dominant"], summary["games"]) == ("balanced", 6 * 2000)
    assert {each["table"] for each in summary["tables"]} == {"2 random + 1 balanced", "1 random + 2 balanced"}
    assert any("balanced dominates" in finding for finding in duel.findings)
    read_report(duel.folder)


def test_page_names_the_dominant_strategy(duel, open_report):
    assert "balanced dominates" in open_report(duel.folder).inner_text(".findings")


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    out = tmp_path_factory.mktemp("ladder")
    return balance.tournament(ladder=True, players=2, games=300, out=out, **RHINO)


def test_a_ladder_plays_neighbours_only(ladder, read_report):
    summary = ladder.summary
    names = ["random", "greedy", "novice", "balanced", "learned", "expert", "search"]
    assert [(each["below"], each["strategy"]) for each in summary["rungs"]] == list(pairwise(names))
    assert summary["games"] == 6 * 2 * 300
    read_report(ladder.folder)


def test_page_of_a_ladder_is_sound(ladder, open_report):
    open_report(ladder.folder)


def test_one_strategy_is_no_tournament(cli):
    refused = cli("tournament", "balanced")
    assert refused.code == 2
    assert "two strategies or more" in refused.err
