"""Rhino Hero with a start player drawn by lot."""

import numpy as np
import pytest

import balance
from balance_sim.core.chance import game_stream
from balance_sim.core.records import new_record
from balance_sim.rhino_hero.pack.packing import pack_record
from balance_sim.rhino_hero.rules.game import deal
from balance_sim.rhino_hero.rules.state import Chance, State
from tests.playing import play, scenario

LOT = "start_player=lot"
RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}


def starters(results):
    return results["turns"]["seat"][:, 0]


@pytest.mark.parametrize("players", [2, 5])
def test_every_seat_starts_equally_often(players):
    played = play(20_000, game="rhino-hero", players=players, changes=[LOT])
    assert np.bincount(starters(played)) / 20_000 == pytest.approx([1 / players] * players, abs=0.012)


def test_the_lot_changes_neither_the_deal_nor_the_tower():
    def dealt(changes, number):
        state, chance = new_record(State), new_record(Chance)
        pack = pack_record(scenario(game="rhino-hero", changes=changes, hand="7,5,4").setup)
        deal(state, pack, chance, game_stream(np.uint64(1), number))
        return state.hands["roofs"].tolist(), chance.order.tolist(), float(chance.endurance)

    assert [dealt([LOT], number) for number in range(8)] == [dealt([], number) for number in range(8)]


@pytest.mark.parametrize("strategy", ["balanced", "search"])
def test_a_game_whose_lot_falls_on_seat_1_is_the_usual_game(strategy):
    usual, drawn = (play(30, game="rhino-hero", strategy=strategy, changes=each) for each in ([], [LOT]))
    same = starters(drawn) == 0
    assert not starters(usual).any()
    assert 0 < same.sum() < len(same)
    assert (usual["seats"][same] == drawn["seats"][same]).all()


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    out, changes = tmp_path_factory.mktemp("family"), [LOT, "clumsiness=[1,-1,1]"]
    return balance.simulate(set=changes, hand="5,6,5", games=6000, out=out, **RHINO)


def test_simulate_tells_each_person_with_the_start_and_without(family, read_report):
    seats = family.rows("seats").collect()
    assert seats.filter("started")["game"].to_list() == list(range(1, 6001))
    wins = seats.filter("started")["win_share"].mean()
    assert family.summary["starter_win_share"]["value"] == pytest.approx(wins)
    for row in family.summary["seats"]:
        for key, started in (("when_starting", True), ("when_not_starting", False)):
            own = seats.filter(seat=row["seat"], started=started)
            assert row[key]["value"] == pytest.approx(own["win_share"].mean())
    assert family.tables["people"][["hand", "clumsiness"]].values.tolist() == [[5, 1], [6, -1], [5, 1]]
    text = read_report(family.folder)
    assert "stands for a person" in text
    assert "order of the first turn" not in text


def test_a_replay_says_who_starts(family):
    number = family.rows("seats").filter(seat=3, started=True).collect()["game"][0]
    set_up, first_turn = balance.replay(family.folder, number).text.split("== Storey 1 ==\n")
    assert "The lot falls on seat 3, who starts." in set_up
    assert first_turn.startswith("Seat 3 stands two walls")


def test_fairness_lightens_a_childs_hand_wherever_they_sit(tmp_path, undrawn, read_report):
    found = balance.fairness(set=[LOT, "clumsiness=[2,0]"], players=2, games=20_000, out=tmp_path, **RHINO)
    (setup,) = found.summary["setups"]
    child, adult = setup["recommended"]["hand"]
    assert (setup["verdict"], child < adult) == ("unfair", True)
    now, then = (abs(each["seats"][0]["win_share"]["value"] - 0.5) for each in (setup, setup["recommended"]))
    assert then < now / 2
    text = read_report(tmp_path)
    assert "The chart has the 20 most level." in text
    assert "order of the first turn" not in text
