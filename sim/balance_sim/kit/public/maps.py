"""Maps: the links between a table's rows, the distances over them, and the neighbours on a grid."""

from collections.abc import Sequence
from typing import Any

NEIGHBOURS, DISTANCES = "neighbours__", "distances__"  # Each row of a map has fields of these names.


class Links:
    """The type of a column that joins a table's rows into a map. Its cell lists other rows, by id or by name.

    A link that is typed in one row works both ways, unless it is written `>market`. The rules read the column
    as the list of a place's neighbours, in the table's order. The table gains the method `distance`.

    Example:
        class Place:
            links: Links

        def list_moves(game, pack):
            for place in pack.places[game.pawn].links:
                if pack.places.distance(place, pack.places.harbour) <= 3:
                    yield Move(place)
    """


class Map:
    """The methods of a table that has a column of `Links`."""

    length: int
    cells: Any

    def distance(self, start: int, goal: int, blocked: Any = None) -> int:
        """Return the fewest links from `start` to `goal`, or the number of places if there is no way.

        `blocked` has an entry for each place, and the way enters no place whose entry is true. Without it,
        the distance is looked up.
        """
        places = self.length
        if not (0 <= start < places and 0 <= goal < places):
            raise IndexError("a distance needs two places of this table, and neither may be NONE")
        if blocked is None:
            return int(self.cells[start].distances__[goal])
        if len(blocked) != places:
            raise ValueError("blocked needs an entry for each place, as in an Array[bool, Place]")
        # The first half holds each place's distance, and the second the queue of a breadth-first search.
        found = [places] * (2 * places)
        found[start], found[places], first, end = 0, start, places, places + 1
        while first < end and found[goal] == places:
            here = found[first]
            first += 1
            for place in self.cells[here].neighbours__:
                if found[place] == places and not blocked[place]:
                    found[place], found[end] = found[here] + 1, place
                    end += 1
        return found[goal]


class Grid:
    """The methods of an `Array` with two lengths."""

    def neighbours(self: Any, x: int, y: int, diagonal: bool = False) -> list[tuple[int, int]]:
        """Return the cells beside `[x][y]` as pairs: up to four, or with `diagonal`, up to eight."""
        if not (0 <= x < len(self) and 0 <= y < len(self[0])):
            raise IndexError("that cell is off the grid")
        cells = []
        for a in range(max(0, x - 1), min(len(self), x + 2)):
            for b in range(max(0, y - 1), min(len(self[0]), y + 2)):
                if (a != x or b != y) and (diagonal or a == x or b == y):
                    cells.append((a, b))
        return cells


def distances_from(start: int, neighbours: Sequence[Sequence[int]]) -> list[int]:
    far = [len(neighbours)] * len(neighbours)
    far[start], queue = 0, [start]
    for here in queue:
        for place in neighbours[here]:
            if far[place] == len(neighbours):
                far[place] = far[here] + 1
                queue.append(place)
    return far
