"""Records, fixed arrays and calls by address, in compiled code."""

import ctypes
from typing import Annotated

import numba
import pytest
from numba import types
from numba.core.errors import TypingError

from balance_sim.compiler.cache import CACHE_VARIABLE
from balance_sim.compiler.entries import callable_entry, compile_entry, strategy_handle
from balance_sim.compiler.record_types import record_type
from balance_sim.core.kernel import FOREIGN_FUNCTION, ask, call_address, kernel
from balance_sim.core.records import Array, Small, clear_record, copy_record, dtype_of, new_record


class Seat:
    passed: bool
    money: int
    cards: Annotated[Array[Small], 3]


class Board:
    share: float
    seats: Annotated[Array[Seat], 2]
    bank: Seat


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))


def compiled(function, read_only=False):
    """A function of a board and a number."""
    return callable_entry(compile_entry(function, types.int64(record_type(Board, read_only), types.int64)))


def played_board():
    board = new_record(Board)
    board.share, board.bank.money = 0.5, 9
    board.seats[1].passed, board.seats[1].money = True, 2**40
    board.seats[1].cards[:] = 5, 6, -7
    return board


def test_a_type_has_the_layout_of_its_dtype():
    kind, dtype = record_type(Board), dtype_of(Board)
    assert kind.size == dtype.itemsize
    assert [kind.offset(name) for name in dtype.names] == [dtype.fields[name][1] for name in dtype.names]


def test_records_of_one_name_and_different_fields_are_different_types():
    one, other = (type("Twin", (), {"__annotations__": {"value": kind}}) for kind in (int, float))
    assert record_type(one) != record_type(other)


def test_nested_fields_are_read_and_written_in_place():
    @kernel
    def pay(seat, amount):
        seat.money += amount
        seat.cards[0] = len(seat.cards)

    def play(board, index):
        pay(board.seats[index], board.bank.money)
        return board.seats[index].cards[2]

    board, expected = played_board(), played_board()
    expected.seats[1].money, expected.seats[1].cards[0] = 2**40 + 9, 3
    assert compiled(play)(board, 1) == -7
    assert board == expected


def test_a_record_or_an_array_is_copied_and_cleared_without_its_neighbours():
    def move(board, index):
        copy_record(board.seats[0], board.seats[index])
        copy_record(board.bank.cards, board.seats[index].cards)
        clear_record(board.seats[index])
        clear_record(board.seats[0].cards)
        return 0

    board = played_board()
    compiled(move)(board, 1)
    assert [(seat.passed, seat.money, seat.cards.tolist()) for seat in (*board.seats, board.bank)] == [
        (True, 2**40, [0, 0, 0]),
        (False, 0, [0, 0, 0]),
        (False, 9, [5, 6, -7]),
    ]
    assert board.share == 0.5


def test_a_copy_between_different_records_does_not_compile():
    def mix(board, _):
        copy_record(board.bank, board)
        return 0

    with pytest.raises(TypingError, match="copy_record"):
        compiled(mix)


def test_a_misspelt_field_is_named_with_the_nearest_one():
    with pytest.raises(TypingError, match=r"no field 'mony' here.*money"):
        compiled(lambda board, _: board.bank.mony)


@pytest.mark.parametrize("index", [-1, 3])
def test_an_index_out_of_bounds_raises_when_bounds_are_checked(index, monkeypatch):
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)
    card = compiled(lambda board, index: board.seats[1].cards[index])
    assert card(played_board(), 2) == -7
    with pytest.raises(IndexError):
        card(played_board(), index)


def write_a_field(board, index):
    if index:
        board.seats[index].money = 1
    return board.bank.money


def write_an_item(board, index):
    if index:
        board.seats[index].cards[0] = 1
    return board.bank.money


@pytest.mark.parametrize("write", [write_a_field, write_an_item])
def test_a_read_only_record_can_be_read_and_not_written(write):
    board, entry = played_board(), compiled(write, read_only=True)
    assert entry(board, 0) == 9
    with pytest.raises(ValueError, match="read-only"):
        entry(board, 1)
    assert board == played_board()


def test_a_strategy_is_called_by_its_address_and_its_error_comes_back():
    def strategy(game, pack, moves, agent, workspace):
        if pack.money < 0:
            raise ValueError("in debt")
        agent.money = pack.money
        return moves.cards[1]

    def loop(board, address):
        return ask(address, board, board.bank, board.seats[1], board.seats[0], board)

    callee = compile_entry(strategy, types.int64(*map(record_type, (Board, Seat, Seat, Seat, Board))))
    board, entry = played_board(), compiled(loop)
    assert entry(board, strategy_handle(callee)) == 6
    assert board.seats[0].money == 9
    board.bank.money = -1
    with pytest.raises(ValueError, match="in debt"):
        entry(board, strategy_handle(callee))


def test_a_c_function_is_called_with_the_addresses_of_its_records():
    def loop(board, address):
        return call_address(address, board, board.bank, board.seats, 2)

    seen = []

    @FOREIGN_FUNCTION
    def callback(board, bank, seats, count):
        seen.append((bank - board, seats - board, count))
        return 42

    assert compiled(loop)(played_board(), ctypes.cast(callback, ctypes.c_void_p).value) == 42
    assert seen == [(dtype_of(Board).fields["bank"][1], dtype_of(Board).fields["seats"][1], 2)]
