"""Finds the games that meet a condition in SQL, which may ask about their seats too."""

import re

import polars as pl

from balance_reports.measure.rows import Rows

_WINNER = "winner"  # whether a seat won, or shared the win
_IN_LIST = re.compile(r"('[^']*')\s+(not\s+)?in\s+([a-z_]\w*)\b(?!\s*\()", re.IGNORECASE)


def _seats(rows: Rows) -> pl.LazyFrame:
    """A row for each seat, with its game's columns. Of two with one name, the seat's is `seat_NAME`."""
    games, seats = rows.scan("games"), rows.scan("seats")
    shared = set(games.collect_schema()) - {"game"}
    seats = seats.with_columns((pl.col("win_share") > 0).alias(_WINNER))
    return games.join(seats.rename(lambda name: f"seat_{name}" if name in shared else name), on="game")


def columns(rows: Rows) -> tuple[list[str], list[str]]:
    """Those of a game, and those of a seat."""
    games = rows.scan("games").collect_schema().names()
    return games, [
        name for name in (_seats(rows).collect_schema() if "seats" in rows.files else ()) if name not in games
    ]


def games_where(rows: Rows, condition: str, most: int) -> tuple[int, pl.DataFrame]:
    """How many games meet it, at some one seat if it asks about seats; and the first few."""
    sql = "SELECT game FROM self WHERE " + _IN_LIST.sub(
        lambda found: f"({found[2] or ''}array_contains({found[3]}, {found[1]}))", condition
    )
    words = set(re.findall(r"\w+", re.sub(r"'[^']*'", "", condition)))
    query = _seats if words.intersection(columns(rows)[1]) else "games"
    count, first = 0, list[int]()
    for part in rows.parts(query):
        numbers = part.sql(sql).collect()["game"].unique().sort()
        count, first = count + len(numbers), [*first, *numbers[:most]][:most]
    return count, rows.scan("games").filter(pl.col("game").is_in(first)).collect()
