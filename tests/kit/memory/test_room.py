"""How much room piles take, and what fits in a position."""

import ctypes

import numpy as np
import pytest

from balance.runs.engine.stepping import new_stepper
from balance_sim.kit.probe import PlainStepper
from tests.kit.games import HARBOUR, WITH_CARDS, table


def rooms(path):
    return {
        leaf.name: leaf.struct.room__
        for leaf in table(path).game.definition.leaves
        if hasattr(leaf.struct, "room__")
    }


def test_a_pile_that_is_only_dealt_to_has_room_for_the_copies_and_any_other_for_255():
    scenario = table(HARBOUR)
    copies, found = sum(row.copies for row in scenario.pack.tables["cards"]), rooms(HARBOUR)
    assert found.pop("players.built") == 255
    assert all(copies <= room < 2 * copies for room in found.values())


@pytest.mark.parametrize(
    "line",
    [
        "game.deck.fill(pack.cards)",
        "game.deck.discard(0)",
        "hand = game.players[0].hand; hand.add(0)",
        "game.players[0].hand = game.players[1].hand",
    ],
)
def test_a_pile_keeps_room_for_255_if_cards_may_multiply(game_file, line):
    path = game_file(WITH_CARDS.replace("    game.next_seat()", f"    {line}\n    game.next_seat()"))
    assert set(rooms(path).values()) == {255}


def test_a_large_board_eighty_piles_and_a_deck_of_2000_kinds_play_and_are_remembered(game_file, tmp_path):
    path = game_file("""
        PLAYERS = 8
        class Player:
            hand: Hand[Card, 12]
            piles: Array[Pile[Card, 100], 9]
        class Game(Position):
            players: Players[Player]
            board: Array[int, 19, 19, 4, 6]
            deck: Deck[Card]
        def set_up(game, pack):
            game.deck.fill(pack.cards)
        def make_move(game, pack, move):
            game.deck.remove(1999 - game.seat)
            game.players[game.seat].hand.add(1999 - game.seat)
            game.players[game.seat].hand.move_to(game.players[game.seat].piles[move])
            game.next_seat()
        def is_over(game, pack):
            return game.round_number > 1
        def score(game, pack, seat):
            return sum(sum(pile) for pile in game.players[seat].piles)
    """)
    (tmp_path / "cards.csv").write_text("id,cost\n" + "".join(f"card{row},1\n" for row in range(2000)))
    stepper = new_stepper(table(path, plain=True))
    list(stepper.play_at_random(np.uint64(1)))
    assert stepper.result().scores[:8] == list(range(1999, 1991, -1))
    assert (stepper.state.game.memory.lapses, stepper.state.game.memory.seats[0].count) == (0, 1992)


def test_a_copy_leaves_the_spare_room_alone():
    scenario = table(HARBOUR)
    one, other = (PlainStepper(scenario.game.definition, scenario.setup) for _ in range(2))
    one.start(np.uint64(1))
    size = ctypes.sizeof(one.position)
    other.state.game.rest[size] = 7
    other.copy_from(one)
    assert (bytes(other.position), other.state.game.rest[size]) == (bytes(one.position), 7)


def test_the_new_ways_to_move_cards_keep_their_order(game_file):
    scenario = table(game_file(WITH_CARDS))
    stepper = PlainStepper(scenario.game.definition, scenario.setup)
    stepper.start(np.uint64(1))
    deck, hand = stepper.position.deck, stepper.position.players[0].hand
    deck.clear()
    hand.clear()
    for card in (0, 1):
        hand.add(card)
    hand.add_under(2)
    hand.move_to(deck)
    assert (list(hand), list(deck), deck.top(2), deck.top(9)) == ([], [2, 0, 1], [1, 0], [1, 0, 2])
    deck.move_to(deck.discards, 2)
    deck.stack_discards()
    assert (list(deck), list(deck.discards)) == ([0, 1, 2], [])
