"""A game that a user wrote, as a run stores it and as it travels to a cluster."""

from typing import Any

from pydantic import Field

from balance_sim.packs.model import Model


class GameSource(Model):
    file: str = Field(pattern=r"^[^/\\]+$")  # its name
    code: str
    tables: dict[str, list[dict[str, Any]]]  # the rows of those beside it
    plain: bool = False  # whether it runs uncompiled
