"""`search`: tries the best-looking moves by playing the game out, for any game.

Each rollout starts from a determinization of what the seat can see, and has `balanced` in every seat. The
candidates get common random numbers, and share the rollouts by sequential halving: the worse half is dropped
after each stage.
"""

from collections.abc import Callable
from typing import Annotated, Protocol

from balance_sim.core.chance import Stream, branch
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES, Moves
from balance_sim.core.play import MAX_SEATS, Outcome, Verbs, play_none, take_seat
from balance_sim.core.records import (
    Array,
    GameRecord,
    Items,
    PackRecord,
    StateRecord,
    clear_record,
    copy_record,
)
from balance_strategies.core.choosing import AgentRecord, best_move
from balance_strategies.network.records import SearchContext

# This is a source of chance within the seat's own stream, separate from its tie-breaks.
_DETERMINIZATION = -2
_TRIED = -1e18  # A move that is already a candidate gets this score.
_FIRST_LOOK = 3  # If all moves got equal rewards in this many rollouts, they are taken to be the same.


class Shortlist:
    """The candidates, best first."""

    count: int
    moves: Annotated[Array[int], MAX_MOVES]  # These are indexes into the legal moves.
    # This is each move's total reward so far, less its handicap for looking worse.
    wins: Annotated[Array[float], MAX_MOVES]


class SearchWorkspace(Protocol):
    """The fields of a game's workspace in which `search` plays its rollouts."""

    shortlist: Shortlist
    rollouts: int
    moves: Moves

    @property
    def state(self) -> StateRecord: ...
    @property
    def chance(self) -> object: ...
    @property
    def result(self) -> Outcome: ...
    @property
    def agents(self) -> Items[AgentRecord]: ...


@kernel
def fill_shortlist(shortlist: Shortlist, move_count: int, agent: AgentRecord, room: int) -> None:
    weights, scores = agent.weights, agent.scores
    best = scores[best_move(scores, move_count, agent.context.rng)]
    shortlist.count = 0
    for place in range(min(move_count, int(weights.candidates), room)):
        index = best_move(scores, move_count, agent.context.rng)
        if best - scores[index] > weights.reach:
            return
        shortlist.moves[place] = index
        shortlist.wins[place] = -weights.trust * (best - scores[index]) - weights.loyalty * (place > 0)
        shortlist.count += 1
        scores[index] = _TRIED


@kernel
def drop_worse_half(shortlist: Shortlist) -> None:
    for unsorted in range(1, shortlist.count):
        move, wins, place = shortlist.moves[unsorted], shortlist.wins[unsorted], unsorted
        while place > 0 and shortlist.wins[place - 1] < wins:
            shortlist.moves[place], shortlist.wins[place] = (
                shortlist.moves[place - 1],
                shortlist.wins[place - 1],
            )
            place -= 1
        shortlist.moves[place], shortlist.wins[place] = move, wins
    shortlist.count = (shortlist.count + 1) // 2


@kernel
def stages_left(candidates: int) -> int:
    stages = 0
    while candidates > 1:
        candidates, stages = (candidates + 1) // 2, stages + 1
    return stages


def searcher(
    name: str,
    verbs: Verbs,
    score_moves: Callable[..., None],
    *,
    fine_rewards: bool,
    play_on: Callable[..., int] | None = None,
    play_out: Callable[..., int] = play_none,
    min_tries: int = 0,
) -> Callable[..., int]:
    """Build `search` for one game, from its verbs and the kernel with which `balanced` scores moves.

    With `fine_rewards`, different games seldom have equal rewards, so equal rewards show that moves
    transpose. `play_on` replaces the best score as the way to choose in a rollout, and `play_out` may make
    those choices in bulk. Each stage gives every candidate at least `min_tries` rollouts, even beyond the
    budget. If that is 0, the budget limits the candidates.
    """
    determinize, legal_moves, apply = verbs.determinize, verbs.legal_moves, verbs.apply
    is_over, result = verbs.is_over, verbs.result

    @kernel
    def best_scored(game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord) -> int:
        score_moves(game, pack, moves, agent)
        return best_move(agent.scores, moves.count, agent.context.rng)

    choose = play_on or best_scored

    @kernel
    def rollout(
        seen: GameRecord, pack: PackRecord, move: int, workspace: SearchWorkspace, stream: Stream
    ) -> float:
        game, moves = workspace.state.game, workspace.moves
        determinize(workspace.state, pack, workspace.chance, seen, stream)
        for seat in range(pack.players):
            clear_record(workspace.agents[seat].context)
        apply(workspace.state, pack, workspace.chance, move)
        play_out(workspace.state, pack)
        while not is_over(game):
            legal_moves(game, pack, moves)
            index = 0
            if moves.count > 1:
                agent = workspace.agents[game.seat]
                take_seat(agent.context, stream, game.seat, game.round_number)
                index = choose(game, pack, moves, agent)
            apply(workspace.state, pack, workspace.chance, moves.codes[index])
        result(workspace.state, pack, workspace.result)
        return workspace.result.rewards[seen.seat]

    @kernel
    def try_candidates(
        game: GameRecord, pack: PackRecord, moves: Moves, workspace: SearchWorkspace, stream: Stream
    ) -> bool:
        """One rollout of each candidate. Returns whether it told any two apart."""
        shortlist, first, differed = workspace.shortlist, 0.0, False
        for place in range(shortlist.count):
            reward = rollout(game, pack, moves.codes[shortlist.moves[place]], workspace, stream)
            shortlist.wins[place] += reward
            first = reward if place == 0 else first
            differed |= reward != first
        workspace.rollouts += shortlist.count
        return differed

    def search(
        game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, workspace: SearchWorkspace
    ) -> int:
        shortlist = workspace.shortlist
        score_moves(game, pack, moves, agent)
        fill_shortlist(
            shortlist, moves.count, agent, moves.count if min_tries else int(agent.weights.rollouts)
        )
        for seat in range(pack.players):
            copy_record(workspace.agents[seat].weights, agent.weights)
        stream = branch(agent.context.rng.stream, _DETERMINIZATION, agent.context.decisions)
        workspace.rollouts = tries = 0
        differed = not fine_rewards
        while shortlist.count > 1:
            budget = (int(agent.weights.rollouts) - workspace.rollouts) // stages_left(shortlist.count)
            for _ in range(max(min_tries, budget // shortlist.count)):
                differed |= try_candidates(game, pack, moves, workspace, branch(stream, 0, tries))
                tries += 1
                if tries == _FIRST_LOOK and not differed:
                    break
            drop_worse_half(shortlist)
            shortlist.count = shortlist.count if differed else 1
        return shortlist.moves[0]

    search.__qualname__ = f"search_{name}"  # Numba names its cache files after the function.
    return search


class SharedWorkspace:
    """Working space that the loop hands to every strategy, since none may allocate.

    This is the base of a game's workspace. The game adds the rest of `SearchWorkspace` and `UserWorkspace`.
    """

    search_context: SearchContext  # This field comes first, where it is aligned.
    # A seat that a user's function plays has that function's address here.
    addresses: Annotated[Array[int], MAX_SEATS]
    shortlist: Shortlist
    rollouts: int  # The last decision spent this many rollouts.
    moves: Moves
