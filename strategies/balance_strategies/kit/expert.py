"""`expert`: a search with the network as its prior and its value.

Where nothing is hidden and there is no luck, it grows a tree. Elsewhere it tries the likeliest moves on the
same few deals.
"""

from balance_sim.core.chance import Stream, branch, fraction
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.kit.records import Components, Game
from balance_sim.kit.results import result
from balance_sim.kit.verbs import apply, copy, determinize, is_over, legal_moves
from balance_strategies.kit.encoding import encoder_at
from balance_strategies.kit.policy import (
    drawn,
    find_logits,
    layers_of,
    look,
    next_fraction,
    note_chances,
    softmax,
)
from balance_strategies.kit.records import AgentState, Workspace
from balance_strategies.network.layers import MAX_LEAD, Layers, output_of, prepare_value
from balance_strategies.network.tree import (
    MAX_DEPTH,
    UNTRIED,
    add_children,
    back_up,
    best_child,
    choose_by_visits,
    has_room,
    new_tree,
)
from balance_strategies.network.valuing import first_best

_DEALS, _CHOICES, _LOOKS = -8, -9, -10  # These are sources of chance within a stream.
PASSES = 300  # A search takes about this many passes of the network, unless `rollouts` says otherwise.
_CANDIDATES, _REACH = 4, 6.0  # At most so many moves are tried, all within so many logits of the likeliest.
_DEPTH = 4  # A rollout goes this many of the seat's own decisions deep. A review has too few passes for that.
_MIN_DEALS = 2
# The policy is taken to misjudge a move by so many spreads of the advantage, and the value by so many.
_POLICY_ERROR, _VALUE_ERROR = 0.3, 0.5
_EXPLORATION, _PRIOR_SHARPNESS = 1.0, 0.5  # These are the tree's, which also looks at unlikely moves.
_MAX_PASSES = 40  # A rollout that has not come back to the seat after this many passes is valued by a rival.


@kernel
def _value(layers: Layers, workspace: Workspace, place: int) -> float:
    """The value for the seat at this place after the one that last looked. The value must be prepared."""
    head, work, traits = layers.heads[0], workspace.search_context.activations, layers.traits
    lead = output_of(head, MAX_SEATS + place, work) + traits.score_weight * workspace.sight.scores[0]
    return traits.win_weight * output_of(head, place, work) + traits.lead_weight * lead


@kernel
def _final_value(layers: Layers, pack: Components, workspace: Workspace, seat: int) -> float:
    traits, row = layers.traits, workspace.result
    lead = (row.leads[seat] - traits.usual_lead) / traits.lead_unit
    lead = max(-MAX_LEAD, min(MAX_LEAD, lead)) if traits.win_weight else lead
    return traits.win_weight * row.seats[seat].win_share + traits.lead_weight * lead


@kernel
def _to_next_choice(pack: Components, workspace: Workspace, move: int) -> bool:
    """Make a move and any forced ones after it. Return whether the game is over, and if so, score it."""
    state, moves = workspace.state, workspace.moves
    while True:
        apply(state, pack, workspace.chance, move)
        if is_over(state.game):
            result(state, pack, workspace.result)
            return True
        legal_moves(state.game, pack, moves)
        if moves.count > 1:
            return False
        move = moves.codes[0]


@kernel
def _rollout(
    pack: Components, layers: Layers, workspace: Workspace, seat: int, move: int, depth: int, stream: Stream
) -> float:
    """Play on by the policy to the seat's own decision number `depth` from here, and return its value."""
    game, moves, context, passes = workspace.state.game, workspace.moves, workspace.search_context, 0
    while not _to_next_choice(pack, workspace, move):
        passes += 1
        workspace.rollouts += 1
        look(game, pack, layers, workspace, branch(stream, _LOOKS, passes))
        depth -= int(game.seat == seat)
        if depth == 0 or passes == _MAX_PASSES:
            prepare_value(layers.heads[0], context.activations)
            return _value(layers, workspace, (seat - game.seat) % pack.players)
        find_logits(pack, moves, layers, workspace, False)
        softmax(context.chances, context.logits, moves.count, layers.traits.sharpness)
        move = moves.codes[drawn(context.chances, moves.count, fraction(branch(stream, _CHOICES, 0), passes))]
    return _final_value(layers, pack, workspace, seat)


@kernel
def _fill_shortlist(count: int, agent: AgentState, workspace: Workspace) -> None:
    """List the likeliest moves, and leave their logits in the agent's scores, in the same order."""
    shortlist, logits = workspace.shortlist, workspace.search_context.logits
    reach, shortlist.count = _REACH + workspace.search_context.extra_reach, 0
    while shortlist.count < (count if workspace.search_context.extra_reach else min(count, _CANDIDATES)):
        index = first_best(logits, count)
        if shortlist.count and logits[index] < agent.scores[0] - reach:
            return
        shortlist.moves[shortlist.count], shortlist.wins[shortlist.count] = index, 0.0
        agent.scores[shortlist.count], logits[index] = logits[index], UNTRIED
        shortlist.count += 1


@kernel
def _on_shared_deals(
    game: Game,
    pack: Components,
    moves: Moves,
    agent: AgentState,
    layers: Layers,
    workspace: Workspace,
    stream: Stream,
) -> int:
    """Weigh each candidate's rollouts against its logit, by how much the rollouts vary from deal to deal."""
    shortlist, context, traits = workspace.shortlist, workspace.search_context, layers.traits
    _fill_shortlist(moves.count, agent, workspace)
    count, deals, scatter = shortlist.count, 0, 0.0
    if count == 1:
        return shortlist.moves[0]
    workspace.rollouts = 0
    while deals < _MIN_DEALS or workspace.rollouts + deals < agent.weights.rollouts:
        own, total, squares = branch(stream, _DEALS, deals), 0.0, 0.0
        determinize(workspace.deal, pack, workspace.chance, game, own)
        for place in range(count):
            copy(workspace.state, workspace.deal, pack)
            move, depth = moves.codes[shortlist.moves[place]], 1 if context.extra_reach else _DEPTH
            value = _rollout(pack, layers, workspace, game.seat, move, depth, own)
            shortlist.wins[place] += value
            total, squares = total + value, squares + value * value
        deals, scatter = deals + 1, scatter + squares - total * total / count
    mean = 0.0
    for place in range(count):
        mean += shortlist.wins[place] / count
    for place in range(count):
        scatter -= (shortlist.wins[place] - mean) ** 2 / deals
    noise, doubt = (
        max(0.0, scatter) / ((count - 1) * (deals - 1) * deals),
        (_POLICY_ERROR * traits.spread) ** 2,
    )
    weight = doubt / (doubt + noise + (_VALUE_ERROR * traits.spread) ** 2)
    for index in range(moves.count):
        context.values[index] = UNTRIED
    for place in range(count):
        found = context.values[shortlist.moves[place]] = shortlist.wins[place] / deals
        context.logits[place] = (1 - weight) * agent.scores[place] + weight * found / traits.temperature
    softmax(context.chances, context.logits, count, traits.sharpness)
    return shortlist.moves[drawn(context.chances, count, next_fraction(agent.context.rng))]


@kernel
def _by_tree(
    game: Game,
    pack: Components,
    moves: Moves,
    agent: AgentState,
    layers: Layers,
    workspace: Workspace,
    stream: Stream,
) -> int:
    tree, context, trial = workspace.tree, workspace.search_context, workspace.state.game
    determinize(workspace.deal, pack, workspace.chance, game, stream)
    prepare_value(layers.heads[0], context.activations)
    softmax(context.chances, context.logits, moves.count, _PRIOR_SHARPNESS)
    new_tree(tree, game.seat, moves, context.chances, _value(layers, workspace, 0))
    for _ in range(int(agent.weights.rollouts)):
        if not has_room(tree):
            break
        copy(workspace.state, workspace.deal, pack)
        node, depth, has_ended = 0, 0, False
        while tree.nodes[node].children and depth < MAX_DEPTH:
            node = tree.path[depth] = best_child(tree, node, _EXPLORATION)
            depth += 1
            if tree.nodes[node].forces_nothing:  # This spares listing the moves again.
                apply(workspace.state, pack, workspace.chance, tree.nodes[node].move)
            else:
                made = trial.kit.moves_made
                has_ended = _to_next_choice(pack, workspace, tree.nodes[node].move)
                tree.nodes[node].forces_nothing = not has_ended and trial.kit.moves_made == made + 1
        if not has_ended:
            look(trial, pack, layers, workspace, stream)
            prepare_value(layers.heads[0], context.activations)
        for seat in range(pack.players):
            place = (seat - trial.seat) % pack.players
            tree.values[seat] = (
                _final_value(layers, pack, workspace, seat) if has_ended else _value(layers, workspace, place)
            )
        if not (has_ended or tree.nodes[node].children):
            find_logits(pack, workspace.moves, layers, workspace, False)
            softmax(context.chances, context.logits, workspace.moves.count, _PRIOR_SHARPNESS)
            add_children(tree, node, trial.seat, workspace.moves, context.chances)
        back_up(tree, depth)
    return choose_by_visits(tree, context.values, next_fraction(agent.context.rng))


def by_expert(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: Workspace) -> int:
    layers, rng = layers_of(agent, workspace), agent.context.rng
    if game.kit.moves_made > layers.patience:
        return int(next_fraction(rng) * moves.count)
    stream = branch(rng.stream, _DEALS, agent.context.decisions)
    workspace.state.game.cut_off = pack.most_moves  # A line that would never end is no fault of the game.
    look(game, pack, layers, workspace, stream)
    if game.wants_chances:
        note_chances(game, layers, workspace)
    find_logits(pack, moves, layers, workspace, False)
    if encoder_at(workspace.sight.encoder).is_deterministic:
        return _by_tree(game, pack, moves, agent, layers, workspace, stream)
    return _on_shared_deals(game, pack, moves, agent, layers, workspace, stream)
