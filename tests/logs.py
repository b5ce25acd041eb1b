"""Logs of Rhino Hero, simulated from known settings."""

import polars as pl

from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import frames
from tests.playing import scenario


def simulated(games, seed=1, changes=(), players=3, hand=5):
    """A log of games and a log of their turns."""
    table = scenario(players, game="rhino-hero", changes=changes, hand=hand)
    rows = frames(table, Engine(table).play(seed, 1, games), 1, ("games", "turns"))
    clumsiness = pl.Series(table.pack.settings.clumsiness)
    turns = rows["turns"].with_columns(
        clumsiness=clumsiness.gather((rows["turns"]["seat"] - 1) % len(clumsiness))
    )
    return rows["games"].select(players=players, hand=hand, storeys="storeys", ending="ending"), turns


def turn_log(turns):
    return turns.select(
        "game",
        pl.col("seat").alias("player"),
        "walls",
        pl.col("rhino_moved").cast(int),
        "roofs",
        "failed",
        "clumsiness",
    )
