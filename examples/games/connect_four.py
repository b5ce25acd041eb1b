"""Connect Four: drop a disc into a column. Four in a line win, and a full board is a draw."""

from typing import NamedTuple

from balance.kit.game import NONE, Array, Position, Seat, figure

PLAYERS = 2
COLUMNS, ROWS = 7, 6
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


class Settings:
    line: int = 4  # discs in a line that win


class Game(Position):
    board: Array[Seat, COLUMNS, ROWS]  # from the bottom up
    heights: Array[int, COLUMNS]
    discs: int
    winner: Seat


class Move(NamedTuple):
    column: int


def list_moves(game, pack):
    for column in range(COLUMNS):
        if game.heights[column] < ROWS:
            yield Move(column)


def run_from(game, column, row, across, up):
    """How many of the mover's discs follow that cell in one direction."""
    count = 0
    column, row = column + across, row + up
    while 0 <= column < COLUMNS and 0 <= row < ROWS and game.board[column][row] == game.seat:
        count, column, row = count + 1, column + across, row + up
    return count


def make_move(game, pack, move):
    column, row = move.column, game.heights[move.column]
    game.board[column][row] = game.seat
    game.heights[column] += 1
    game.discs += 1
    for across, up in DIRECTIONS:
        if (
            1 + run_from(game, column, row, across, up) + run_from(game, column, row, -across, -up)
            >= pack.line
        ):
            game.winner = game.seat
    game.next_seat()


def is_over(game, pack):
    return game.winner != NONE or game.discs == COLUMNS * ROWS


def score(game, pack, seat):
    return game.winner == seat


@figure
def drawn(game, pack) -> bool:
    """Draws"""
    return game.winner == NONE


def describe(game, pack):
    marks = {NONE: ".", 0: "x", 1: "o"}
    return "\n".join(" ".join(marks[column[row]] for column in game.board) for row in reversed(range(ROWS)))
