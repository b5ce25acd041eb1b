"""Working space that the loop hands to every strategy, since none may allocate."""

from typing import Annotated

from balance_sim.moves import Moves
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array
from balance_strategies.network.records import Thinking
from balance_strategies.search import Shortlist


class SharedWorkspace:
    """The base of a game's workspace. The game adds the rest of `SearchWorkspace` and `UserWorkspace`."""

    thinking: Thinking  # first, where it is aligned
    addresses: Annotated[Array[int], MAX_SEATS]  # of each seat's own function, where a user wrote one
    shortlist: Shortlist
    rollouts: int  # spent on the last decision
    moves: Moves
