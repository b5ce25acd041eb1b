"""The checker can fail: each of its faults, on a sound position spoilt by hand. These run uncompiled."""

import numpy as np
import pytest

from balance_sim.core.chance import Rng
from balance_sim.core.moves import Moves, add_if
from balance_sim.core.records import dtype_of, new_record
from balance_sim.dinosaur_island.rules.decks import discard
from balance_sim.dinosaur_island.rules.state import OPENING, Owed, Phase, Place, Result
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Deck, Effect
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
        (["round_perks", Effect.SEATS], 1, Fault.PERKS),
        (["discounts", 0, "dollars"], 1, Fault.PERKS),
        (["discounts", 3, "basic"], 1, Fault.PERKS),
        (["round_discounts", 5, "advanced"], 1, Fault.PERKS),
        (["ability_count"], 0, Fault.ABILITIES),
        (["abilities", 0], 1, Fault.ABILITIES),
        (["whens"], 0, Fault.ABILITIES),
        (["rival_whens"], 1, Fault.ABILITIES),
        (["extra_excitement"], 1, Fault.EXCITEMENT),
        (["extra_threat"], 1, Fault.THREAT),
        (["security"], 0, Fault.SECURITY),
        (["own_workers"], -1, Fault.WORKERS),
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
        (["decks", Deck.HERBIVORES, "showing", 1], 2, Fault.FACE_UP),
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
        ([0, "ability_points"], 1, Fault.SCORE),
        ([0, "final_points"], 1, Fault.SCORE),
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
    "path",
    [
        *(["players", 1, "owed", name] for name in dtype_of(Owed).names),
        ["players", 1, "new_claims"],
        ["event", "times"],
        ["rivals_to_settle"],
    ],
    ids=str,
)
def test_anything_left_to_settle_as_a_phase_closes_is_noticed(path):
    table = Table(changes=["specialists.chef.ability=on die: money 1"]).finish()
    assert checker.check_position(table.game, table.pack) == Fault.NOTHING
    spoil(table.game, path, 1)
    assert checker.check_position(table.game, table.pack) == Fault.UNSETTLED


def test_a_perk_that_has_not_followed_its_count_is_noticed():
    table = Table(changes=["lab_board.tool_bench.ability=ongoing: seats 1 per money"])
    assert checker.check_position(table.game, table.pack) == Fault.NOTHING
    table.rival.money += 1
    assert checker.check_position(table.game, table.pack) == Fault.PERKS


def test_a_perk_that_outlasts_its_round_is_noticed():
    table = Table()
    table.me.perks[Effect.SEATS] = table.me.round_perks[Effect.SEATS] = 1
    assert checker.check_position(table.game, table.pack) == Fault.NOTHING
    table.game.phase, table.game.turn = Phase.CLEAN_UP, 0
    assert checker.check_position(table.game, table.pack) == Fault.PERKS


def test_a_round_that_begins_with_a_recipe_missing_is_noticed():
    table = Table(changes=["face_up_recipes=2"])
    discard(table.game.decks[Deck.HERBIVORES], 1)
    assert checker.check_position(table.game, table.pack) == Fault.NOTHING
    table.game.turn = OPENING
    assert checker.check_position(table.game, table.pack) == Fault.FACE_UP


def test_a_handicap_that_is_not_the_packs_is_noticed():
    row = Table(changes=["final_points=3"]).result()
    assert checker.check_result(row, Table().pack) == Fault.SCORE


@pytest.mark.parametrize(
    ("codes", "fault"), [([], Fault.NO_MOVE), ([1, 2, 1], Fault.REPEATED_MOVE), ([1, 2], Fault.NOTHING)]
)
def test_the_legal_moves_must_be_some_and_all_different(codes, fault):
    moves = new_record(Moves)
    for code in codes:
        add_if(moves, True, code)
    assert checker.check_moves(moves) == fault


def test_a_game_that_outlasts_the_steps_allowed_is_noticed(monkeypatch):
    monkeypatch.setattr(checker, "MAX_STEPS", 3)
    table, scratch = Table(), map(new_record, (Moves, Result, Rng, Tally))
    assert (
        checker.play_checked(table.state, table.pack, table.chance, *scratch, np.uint64(1), 1)
        == Fault.ENDLESS
    )
