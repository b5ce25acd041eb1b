"""Working space that the loop hands to every strategy, since none may allocate."""

from typing import Annotated

from balance_sim.moves import Moves
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array
from balance_strategies.search import Shortlist


class SharedWorkspace:
    """Each game adds its own `choices`, and a determinized `state`, `chance`, `result` and `agents`."""

    addresses: Annotated[Array[int], MAX_SEATS]  # of each seat's own function, where a user wrote one
    shortlist: Shortlist
    rollouts: int  # spent on the last decision
    moves: Moves
