"""The settings that the kernels read, each with the range that they can play."""

from typing import Annotated

from pydantic import Field

from balance_sim.packs.model import Model, Number

Term = Annotated[Number, Field(ge=-100, le=100)]


class Collapse(Model):
    """The collapse model. This class is also its record."""

    level: Term
    height: Term
    one_wall: Term
    rhino_move: Term
    rhino_height: Term
    clumsy: Term
