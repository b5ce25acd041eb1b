"""A figure that is an enum, a seat or a card has shares by name, and no average."""

import polars as pl
import pytest

import balance

pytestmark = pytest.mark.usefixtures("undrawn")

FIGURES = """
class Ending(IntEnum):
    CLOSE = 3
    WALK_OVER = 7
class Game(Position):
    points: Players[int]
    last_to_move: Seat
def make_move(game, pack, move):
    game.points[game.seat] += game.roll(4) if move == Move.JUMP else 1
    game.last_to_move = game.seat
    game.next_seat()
@figure
def ending(game, pack) -> Ending:
    return Ending.WALK_OVER if min(game.points) < 4 else Ending.CLOSE
@figure
def unannotated(game, pack):
    return Ending.WALK_OVER if min(game.points) < 4 else Ending.CLOSE
@figure
def finisher(game, pack):
    return game.last_to_move
@figure
def prize(game, pack, seat) -> Card:
    return 2 if game.points[seat] >= pack.goal else NONE
@figure
def total(game, pack):
    return sum(game.points)
"""


@pytest.mark.parametrize("no_rows", [False, True])
def test_each_value_gets_its_share(game_file, tmp_path, read_report, no_rows):
    options = {"game": game_file(FIGURES), "strategy": "random", "games": 200, "seed": 1, "quiet": True}
    options["plain_python"] = True
    result = balance.simulate(**options, no_rows=no_rows, out=tmp_path / "run")
    seats = balance.simulate(**options, out=tmp_path / "rows").rows("seats").collect()
    walk_overs = (seats.group_by("game").agg(pl.col("score").min())["score"] < 4).mean()
    first = seats.filter(seat=1)["win_share"].mean()
    shares = {
        figure: {name: share["value"] for name, share in named.items()}
        for figure, named in result.summary["shares"].items()
    }
    assert 0.1 < walk_overs < 0.9
    assert shares["ending"] == pytest.approx({"Walk over": walk_overs, "Close": 1 - walk_overs})
    assert shares["unannotated"] == shares["ending"]
    assert shares["finisher"] == pytest.approx({"Seat 1": first, "Seat 2": 1 - first})
    assert shares["prize"] == {"Cat": 0.5, "No card": 0.5}
    assert set(result.summary["figures"]) == {"rounds", "moves", "score", "lead", "total"}
    assert "Walk over" in read_report(result.folder)
