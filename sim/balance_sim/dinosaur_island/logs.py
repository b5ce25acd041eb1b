"""Reads a designer's log of real games of Dinosaur Island."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from balance_sim.core.errors import require
from balance_sim.dinosaur_island.rules.vocabulary import MAX_PLAYERS, MAX_ROUNDS
from balance_sim.packs.model import Model, Number, Whole, from_text
from balance_sim.packs.rows import every_row, log_entry
from balance_sim.packs.tables.reading import read_table
from balance_sim.packs.tables.values import normalize

_A_DAY = 24 * 60


class Playtest(Model):
    players: Annotated[Whole, Field(ge=2, le=MAX_PLAYERS)]
    objectives: Annotated[Literal["short", "medium", "long"], from_text(normalize)]
    rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)]
    winning_score: Annotated[Whole, Field(ge=-1000, le=10_000)] | None = None
    minutes: Annotated[Number, Field(ge=1, le=_A_DAY)] | None = None


def read_playtests(path: Path) -> list[Playtest]:
    table = read_table(path, ("players", "objectives", "rounds"), optional=("winning_score", "minutes"))
    require(bool(table.rows), f"{path} has no games yet. Add a row for each.")
    return every_row(table.rows, lambda row: log_entry(Playtest, row))
