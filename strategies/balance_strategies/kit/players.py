"""The kernels that choose: by a strategy in the game's file, and by search."""

from dataclasses import replace

from balance_sim.core.chance import branch, fraction, next_below
from balance_sim.core.kernel import call_rule, is_in, kernel
from balance_sim.core.moves import Moves
from balance_sim.kit.copying import copy_position
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.records import Components, Game, GameState, State
from balance_sim.kit.verbs import VERBS, at_random, determinize_position, determinize_to_play_out, play_out
from balance_strategies.core.choosing import best_move, best_with_slips
from balance_strategies.kit.records import AgentState, Workspace
from balance_strategies.search import searcher

_VIEW, _LAPSES = -5, -6  # These are sources of chance within the seat's own stream.
_ROLLOUT_VERBS = replace(VERBS, determinize=determinize_to_play_out)


@kernel
def _score(
    position: GameState, trial: GameState, pack: Components, moves: Moves, agent: AgentState, rule: int
) -> None:
    """Score each move by one of the game's strategies.

    If the strategy may make the move and look, each gets its own copy of the position.
    """
    weights = agent.weights.own
    for index in range(moves.count):
        if is_in(rule, pack.changing):
            copy_position(trial, position, pack)
            agent.scores[index] = call_rule(pack.rules, trial, pack, weights, rule, moves.codes[index])
        else:
            agent.scores[index] = call_rule(pack.rules, position, pack, weights, rule, moves.codes[index])


@kernel
def _score_as_seen(game: Game, pack: Components, moves: Moves, agent: AgentState, rule: int) -> None:
    if not is_in(rule, pack.peeking):  # It reads only what is the same in every determinization.
        _score(game, game.trial, pack, moves, agent, rule)
        return
    stream = branch(agent.context.rng.stream, _VIEW, agent.context.decisions)
    determinize_position(game.seen, pack, game, game.desk, stream)
    _score(game.seen, game.trial, pack, moves, agent, rule)


@kernel
def _lapses(agent: AgentState) -> bool:
    stream = branch(agent.context.rng.stream, _LAPSES, 0)
    return fraction(stream, agent.context.decisions) < agent.weights.lapses


def by_strategy(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: Workspace) -> int:
    if _lapses(agent):
        return next_below(agent.context.rng, moves.count)
    _score_as_seen(game, pack, moves, agent, agent.rule)
    return best_with_slips(moves.count, agent)


@kernel
def _prior_scores(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    if pack.guide != NONE:
        _score_as_seen(game, pack, moves, agent, pack.guide)
        return
    for index in range(moves.count):
        agent.scores[index] = 0.0


@kernel
def _play_on(game: Game, pack: Components, moves: Moves, agent: AgentState) -> int:
    """Choose a move in a rollout, whose game is already determinized."""
    if pack.guide == NONE:
        return at_random(game, moves, agent)
    _score(game, game.trial, pack, moves, agent, pack.guide)
    return best_move(agent.scores, moves.count, agent.context.rng)


@kernel
def _play_out(state: State, pack: Components) -> int:
    return play_out(state, pack) if pack.guide == NONE else 0


_search = kernel(
    searcher(
        "kit",
        _ROLLOUT_VERBS,
        _prior_scores,
        fine_rewards=False,
        play_on=_play_on,
        play_out=_play_out,
        min_tries=1,
    )
)


def by_search(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: Workspace) -> int:
    if _lapses(agent):
        return next_below(agent.context.rng, moves.count)
    return _search(game, pack, moves, agent, workspace)
