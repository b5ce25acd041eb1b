"""Records declared as classes, and moves packed into integers."""

from typing import Annotated, ClassVar

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance_sim.core.moves import Moves, encode, kind_of, offer, option_of, target_of, via_of
from balance_sim.core.records import (
    Array,
    Medium,
    Small,
    clear_record,
    copy_record,
    dtype_of,
    new_record,
    new_records,
)


class Seat:
    passed: bool
    money: int
    cards: Annotated[Array[Small], 3]


class Board:
    limit: ClassVar[int] = 4
    share: float
    stream: np.uint64
    total: Medium
    bank: Seat
    seats: Annotated[Array[Seat], 2]


def played_board():
    board = new_record(Board)
    board.share, board.stream = 0.5, np.uint64(2**64 - 1)
    board.bank.passed = True
    board.seats[1].money += 2**40
    board.seats[1].cards[2] = 7
    return board


def test_annotations_give_the_fields_and_their_widths():
    seat = np.dtype([("passed", "?"), ("money", "i8"), ("cards", "i2", (3,))], align=True)
    fields = [("share", "f8"), ("stream", "u8"), ("total", "i4"), ("bank", seat), ("seats", seat, (2,))]
    assert dtype_of(Board) == np.dtype(fields, align=True)
    assert dtype_of(Seat).fields["money"][1] == 8


@pytest.mark.parametrize("name", ["size", "round", "data", "item", "max"])
def test_a_field_that_numpy_would_shadow_is_refused(name):
    with pytest.raises(TypeError, match=rf"Clash\.{name} would read NumPy's own"):
        dtype_of(type("Clash", (), {"__annotations__": {name: int}}))


def test_nested_fields_are_written_in_place():
    board = played_board()
    assert [seat.money for seat in board.seats] == [0, 2**40]
    assert list(board.seats[1].cards) == [0, 0, 7]
    assert board.stream == 2**64 - 1


def test_attributes_lie_where_compiled_code_reads_them():
    board = played_board()
    board.bank.money = 9
    (compiled,) = np.frombuffer(bytes(memoryview(board)), dtype_of(Board))
    assert (compiled["bank"]["money"], compiled["seats"][1]["cards"][2]) == (9, 7)


def test_a_misspelt_field_is_neither_read_nor_written():
    seat = played_board().seats[1]
    with pytest.raises(AttributeError, match="mony"):
        print(seat.mony)
    with pytest.raises(AttributeError, match="mony"):
        seat.mony = 1


def test_new_records_are_zero_and_separate():
    seats = new_records(Seat, 3)
    seats[1].money = 5
    assert list(seats["money"]) == [0, 5, 0]


def test_a_copy_is_whole_and_shares_nothing():
    source, target = played_board(), new_record(Board)
    copy_record(target, source)
    assert target == played_board()
    source.seats[1].cards[2] = 9
    assert target.seats[1].cards[2] == 7


def test_a_part_is_copied_or_cleared_without_its_neighbours():
    board = played_board()
    copy_record(board.seats[0], board.seats[1])
    clear_record(board.seats[1])
    assert [seat.cards[2] for seat in board.seats] == [7, 0]
    assert board.bank.passed


def test_a_cleared_record_is_as_new():
    board = played_board()
    assert board != new_record(Board)
    clear_record(board)
    assert board == new_record(Board)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.tuples(*[st.integers(0, 255)] * 4))
def test_a_move_gives_back_its_details(details):
    move = encode(*details)
    assert (kind_of(move), target_of(move), option_of(move), via_of(move)) == details


def test_moves_are_listed_in_the_order_offered():
    moves = new_record(Moves)
    offer(moves, 1, 2, 3)
    offer(moves, 4, 5, 6)
    assert list(moves.codes[: moves.count]) == [encode(1, 2, 3, 0), encode(4, 5, 6, 0)]


def test_an_array_field_is_copied_and_cleared_uncompiled_too():
    class Pair:
        first: Annotated[Array[int], 2]
        second: Annotated[Array[int], 2]

    pair = new_record(Pair)
    pair.first[:] = 3, 4
    copy_record(pair.second, pair.first)
    clear_record(pair.first)
    assert (pair.first.tolist(), pair.second.tolist()) == ([0, 0], [3, 4])
