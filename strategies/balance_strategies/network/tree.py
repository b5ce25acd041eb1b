"""The tree of a Monte Carlo tree search that a network guides, with AlphaZero's rule of selection (PUCT)."""

import math
from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES, Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, clear_record

MAX_NODES = 1 << 17
MAX_DEPTH = 256
UNTRIED = -1e9  # A move that was not tried has this in place of a logit or a value.
_UNTRIED_PENALTY = 0.1  # A move that was never tried is taken to be this much worse than its position.
_NEARLY_AS_GOOD = 0.8  # A move with this share of the most visits may be made too, so that games vary.


class Node:
    move: int  # This move leads here from the parent.
    prior: float
    visits: int
    total: float  # This sums the values for the seat that made the move.
    own_total: float  # This sums them for the seat that moves here.
    mover: int
    seat: int
    first_child: int
    children: int
    forces_nothing: bool  # A choice follows the move at once.


class Tree:
    count: int
    nodes: Annotated[Array[Node], MAX_NODES]  # The first is the root.
    path: Annotated[Array[int], MAX_DEPTH]
    values: Annotated[Array[float], MAX_SEATS]  # These are each seat's at the end of the path.


@kernel
def new_tree(tree: Tree, seat: int, moves: Moves, priors: Array[float], value: float) -> None:
    clear_record(tree.nodes[0])
    tree.count, tree.nodes[0].visits, tree.nodes[0].own_total = 1, 1, value
    add_children(tree, 0, seat, moves, priors)


@kernel
def has_room(tree: Tree) -> bool:
    return tree.count + MAX_MOVES <= MAX_NODES


@kernel
def add_children(tree: Tree, parent: int, seat: int, moves: Moves, priors: Array[float]) -> None:
    node = tree.nodes[parent]
    node.seat, node.first_child, node.children = seat, tree.count, moves.count
    for index in range(moves.count):
        child = tree.nodes[tree.count + index]
        clear_record(child)
        child.move, child.prior, child.mover = moves.codes[index], priors[index], seat
    tree.count += moves.count


@kernel
def best_child(tree: Tree, parent: int, exploration: float) -> int:
    node, best, top = tree.nodes[parent], 0, -math.inf
    untried, bonus = node.own_total / node.visits - _UNTRIED_PENALTY, exploration * math.sqrt(node.visits)
    for index in range(node.first_child, node.first_child + node.children):
        child = tree.nodes[index]
        score = (child.total / child.visits if child.visits else untried) + bonus * child.prior / (
            1 + child.visits
        )
        if score > top:
            best, top = index, score
    return best


@kernel
def back_up(tree: Tree, depth: int) -> None:
    for step in range(-1, depth):
        node = tree.nodes[tree.path[step] if step >= 0 else 0]
        node.visits += 1
        node.total += tree.values[node.mover]
        node.own_total += tree.values[node.seat]


@kernel
def choose_by_visits(tree: Tree, values: Array[float], draw: float) -> int:
    """Fill in the value of each of the root's moves, and pick among the most visited."""
    root, most, count = tree.nodes[0], 0, 0
    for index in range(root.children):
        child = tree.nodes[root.first_child + index]
        values[index], most = child.total / child.visits if child.visits else UNTRIED, max(most, child.visits)
    for index in range(root.children):
        count += int(tree.nodes[root.first_child + index].visits >= _NEARLY_AS_GOOD * most)
    left = int(draw * count)
    for index in range(root.children):
        left -= int(tree.nodes[root.first_child + index].visits >= _NEARLY_AS_GOOD * most)
        if left < 0:
            return index
    return 0
