"""A replay tells what abilities do."""

from random import Random

import pytest

from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.ruleset import Setup
from tests.sim.dinosaur_island import random_packs
from tests.sim.dinosaur_island.table import packed, stream


def told(*changes, players=2, pick=lambda codes: codes[-1]):
    """The lines of a short game. Passing and stopping come last, so by default nobody does anything."""
    rows, _ = packed(players, "paid_dice", "long", (*changes, "round_limit=2", "solo_points=[9, 9]"))
    options = {"objectives": "long" if players > 1 else None, "twists": "paid_dice"}
    narrator = RULESET.narrator(RULESET.resolve(Setup(players, rows, options)), False)
    narrator.start(stream(1))
    while not narrator.is_over:
        narrator.apply(pick(narrator.legal_moves()))
    return [event["text"] for passage in narrator.passages for event in passage.events]


def twist(ability):
    return f"twists.paid_dice.ability={ability}"


def test_each_act_follows_its_move_and_says_what_could_not_be_paid_or_stored():
    lines = told(twist("on pass: money -99 + green 3 + security -1; on rival pass: points 1 per 2 dna"))
    at = lines.index("Seat 1 passes, and takes $2.")
    assert lines[at + 1 : at + 3] == [
        "Paid dice acts for seat 1: pay $99 (has $17), gain 3 green DNA (room for 2), "
        "security −1 (can lose 0).",
        "Paid dice acts for seat 2: +1 VP.",
    ]


def test_a_setting_is_told_once_and_not_for_each_seat_and_round():
    lines = told(twist("each_round: set gate_price 3"))
    assert [line for line in lines if " acts " in line] == [
        "Paid dice acts for seat 1: the setting gate_price becomes 3 for everyone."
    ]


def test_an_ongoing_clause_is_told_as_it_changes_and_for_each_copy():
    tile = "lab_board.tool_bench"
    lines = told(f"{tile}.ability=ongoing if round <= 1: seats 2", f"{tile}.copies=2")
    assert [line for line in lines if "now gives seat 1" in line] == [
        *["Tool Bench now gives seat 1: capacity +2."] * 2,
        *["Tool Bench now gives seat 1: nothing."] * 2,
    ]


def test_a_loss_at_the_gate_is_told_as_one():
    lines = told(twist("ongoing: hooligan_fee -2"), "patrons=0")
    assert any("(patrons 0, hooligans 1), loses $2," in line for line in lines)


def test_final_scoring_names_the_card_and_the_handicap():
    lines = told(twist("at_end: points 3 per dinosaur"), "final_points=[0, 4]")
    assert "Paid dice scores 3 VP for seat 2 (at final scoring, +3 VP for each dinosaur)." in lines
    assert "3 from abilities, 4 as a handicap" in lines[-1]


@pytest.mark.parametrize("players", [1, 3])
def test_a_game_with_a_random_pack_is_told_to_its_end(players):
    rng = Random(players)
    lines = told(*random_packs.pack(rng), players=players, pick=rng.choice)
    assert lines[-1].startswith(f"Seat {players} scores ")
    assert any(" acts for seat " in line for line in lines)
    assert [line for line in lines if "{" in line or "$-" in line or "np." in line] == []
