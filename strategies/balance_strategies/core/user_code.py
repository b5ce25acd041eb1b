"""A user's strategy in Python: how compiled code calls it, and which files it imports.

The strategy is called as a C function, with each legal move described by name.
"""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from balance_sim.core.chance import branch, fraction
from balance_sim.core.kernel import call_address
from balance_sim.core.moves import Moves
from balance_sim.core.records import Array, GameRecord, Items, PackRecord
from balance_sim.packs.tables.text import read_text
from balance_strategies.core.choosing import AgentRecord, best_move

# The function returns these in place of an index. None is near anything that a user would return by mistake.
BY_WORTH, RAISED, NOT_A_NUMBER = -(2**62), -(2**62) + 1, -(2**62) + 2
_USERS_DRAWS = -3  # `luck` is drawn from this source within the seat's own stream.

_NEVER_THE_USERS = {*sys.stdlib_module_names, "balance", "numba", "numpy"}


class Choice:
    """A legal move as a user's strategy sees it. Each game adds what the move does."""

    number: int  # This is the move's place in the list, from 0.
    worth: float  # This starts as `balanced` scores the move, and the user may change it.
    luck: float  # This is a random number from 0 to 1.


class UserWorkspace(Protocol):
    """The fields of a game's workspace through which a user's function is called."""

    addresses: Array[int]

    @property
    def choices(self) -> Items[Choice]: ...


def asker(name: str, score_moves: Callable[..., None], describe: Callable[..., None]) -> Callable[..., int]:
    """The strategy that hands one game's decisions to a user's function."""

    def ask(
        game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, workspace: UserWorkspace
    ) -> int:
        score_moves(game, pack, moves, agent)
        stream = branch(agent.context.rng.stream, _USERS_DRAWS, agent.context.decisions)
        for index in range(moves.count):
            choice = workspace.choices[index]
            describe(game, pack, moves.codes[index], choice)
            choice.number, choice.worth, choice.luck = index, agent.scores[index], fraction(stream, index)
        answer = call_address(workspace.addresses[game.seat], game, pack, workspace.choices, moves.count)
        if answer != BY_WORTH:
            return answer
        for index in range(moves.count):
            agent.scores[index] = workspace.choices[index].worth
            if agent.scores[index] != agent.scores[index]:
                return NOT_A_NUMBER
        return best_move(agent.scores, moves.count, agent.context.rng)

    ask.__qualname__ = f"ask_{name}"  # Numba names its cache files after the function.
    return ask


def modules_beside(path: Path) -> list[Path]:
    """The modules in a file's folder that it imports, directly or through one another."""
    found = [path]
    for file in found:
        beside = (path.with_name(f"{name}.py") for name in sorted(_imports(file) - _NEVER_THE_USERS))
        found += [module for module in beside if module.is_file() and module not in found]
    return found[1:]


def _imports(path: Path) -> set[str]:
    names = set()
    with suppress(SyntaxError, ValueError, RecursionError):  # Loading the file reports these errors later.
        for node in ast.walk(ast.parse(read_text(path))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.add(node.module)
    return names
