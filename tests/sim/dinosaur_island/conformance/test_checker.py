"""The checker can fail: each of its faults, on a sound position spoilt by hand. These run uncompiled."""

import numpy as np
import pytest

from balance_sim.chance import Rng
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.results import Result
from balance_sim.dinosaur_island.rules.state import Place
from balance_sim.dinosaur_island.rules.vocabulary import Deck, Effect
from balance_sim.moves import Moves, add_if
from balance_sim.records import new_record
from tests.sim.dinosaur_island.conformance import checker
from tests.sim.dinosaur_island.conformance.checker import Fault, Tally
from tests.sim.dinosaur_island.table import Table


def sound():
    table = Table().give("ice_cream", "tour_guide", "guard_post").breed("allosaurus")
    # Giving a card puts the one that it displaced in the box, where the checker would miss it.
    places = table.game.decks["place"]
    places[(places == Place.BOX) & table.pack.decks["in_play"]] = Place.DISCARDS
    return table


def spoil(record, path, value):
    *parents, last = path
    for key in parents:
        record = record[key]
    record[last] = value


def test_a_sound_position_and_its_result_pass():
    table = sound()
    assert checker.check_position(table.game, table.pack) == Fault.NOTHING
    assert checker.check_result(table.result(), table.pack) == Fault.NOTHING


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        (["money"], -1, Fault.MONEY),
        (["dna", 0], 5, Fault.DNA),
        (["dna", 3], -1, Fault.DNA),
        (["storage", 0], 11, Fault.DNA),
        (["hired_workers"], 0, Fault.WORKERS),
        (["turns", "workers_left"], -1, Fault.WORKERS),
        (["exhibits", 1, "dinosaurs"], 2, Fault.PADDOCKS),
        (["exhibits", 1, "paddock"], 5, Fault.PADDOCKS),
        (["excitement"], 5, Fault.EXCITEMENT),
        (["threat"], 2, Fault.THREAT),
        (["dinosaurs"], 3, Fault.DINOSAURS),
        (["species"], 2, Fault.DINOSAURS),
        (["large_carnivores"], 0, Fault.DINOSAURS),
        (["seats"], 3, Fault.SEATS),
        (["food_seats"], 0, Fault.SEATS),
        (["attraction_kinds", 0], 1, Fault.ATTRACTIONS),
        (["attraction_points"], 1, Fault.ATTRACTIONS),
        (["free_spaces"], 11, Fault.SPACES),
        (["perks", Effect.SEATS], 0, Fault.PERKS),
        (["perks", Effect.SEATS], 2, Fault.PERKS),
        (["visitors", "seated_patrons"], 1, Fault.VISITORS),
        (["lab_upgrades"], 2, Fault.TILES),
        (["lab", 2], NONE, Fault.TILES),
    ],
    ids=str,
)
def test_a_spoilt_player_is_noticed(path, value, fault):
    table = sound()
    spoil(table.me, path, value)
    assert checker.check_position(table.game, table.pack) == fault


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        (["order", 1], 0, Fault.ORDER),
        (["bag_patrons"], 69, Fault.VISITORS),
        (["bag_hooligans"], 11, Fault.VISITORS),
        (["decks", Deck.HERBIVORES, "in_stack"], 4, Fault.CARDS),
        (["decks", Deck.HERBIVORES, "showing", 0], NONE, Fault.CARDS),
        (["decks", Deck.HERBIVORES, "place", 1], Place.BOX, Fault.CARDS),
        (["level_two_left", 0], 3, Fault.TILES),
    ],
    ids=str,
)
def test_a_spoilt_table_is_noticed(path, value, fault):
    table = sound()
    spoil(table.game, path, value)
    assert checker.check_position(table.game, table.pack) == fault


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        ([0, "money_points"], 0, Fault.SCORE),
        ([0, "win_share"], 0.5, Fault.WIN_SHARES),
        ([1, "win_share"], 1, Fault.WIN_SHARES),
    ],
    ids=str,
)
def test_a_spoilt_result_is_noticed(path, value, fault):
    table = sound()
    row = table.result()
    spoil(row.seats, path, value)
    assert checker.check_result(row, table.pack) == fault


@pytest.mark.parametrize(
    ("codes", "fault"), [([], Fault.NO_MOVE), ([1, 2, 1], Fault.REPEATED_MOVE), ([1, 2], Fault.NOTHING)]
)
def test_the_legal_moves_must_be_some_and_all_different(codes, fault):
    moves = new_record(Moves)
    for code in codes:
        add_if(moves, True, code)
    assert checker.check_moves(moves) == fault


def test_a_game_that_outlasts_the_steps_allowed_is_noticed(monkeypatch):
    monkeypatch.setattr(checker, "MOST_STEPS", 3)
    table, scratch = Table(), map(new_record, (Moves, Result, Rng, Tally))
    assert (
        checker.play_checked(table.state, table.pack, table.chance, *scratch, np.uint64(1), 1)
        == Fault.ENDLESS
    )
