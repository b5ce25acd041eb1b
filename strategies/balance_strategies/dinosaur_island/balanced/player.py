"""`balanced`: values each move by what it should add to the final score."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, target_of
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules.clauses import Count, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.objectives import counts_one_round, stored_dna
from balance_sim.dinosaur_island.rules.solo import is_met
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, Question, is_owed
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Family
from balance_strategies.core.choosing import best_with_slips
from balance_strategies.dinosaur_island.balanced.abilities import note_counts, note_synergy
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.lab import score_work
from balance_strategies.dinosaur_island.balanced.market import score_losses, score_market
from balance_strategies.dinosaur_island.balanced.plan import make_plan, note_costs
from balance_strategies.dinosaur_island.balanced.prices import set_prices
from balance_strategies.dinosaur_island.balanced.races import rounds_to, watch_rivals, weigh_objectives
from balance_strategies.dinosaur_island.balanced.research import score_copy, score_research
from balance_strategies.dinosaur_island.balanced.small_choices import score_diners, score_owed

_FIRST_CARD = 1000.0  # These points put scoring one solo card ahead of any discard.
_MIN_GAIN = 0.1  # A solo card in the hand is never worth more than it scores now.


@kernel
def score_objectives(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Score the moves on a solo game's objectives.

    The card that is furthest from being met is dropped. A card that may not stay met is scored first, and
    further cards are scored if they gain more than the bonus that they risk.
    """
    more = _gain_from_the_rest(game, pack, agent)
    for index in range(moves.count):
        kind, target = kind_of(moves.codes[index]), target_of(moves.codes[index])
        family = game.goals[target].objective.family
        if kind == Move.DROP_OBJECTIVE:
            agent.scores[index] = rounds_to(game, pack, game.players[0], target, agent.weights)
            agent.scores[index] += agent.weights.solo_hoard * (family == Family.DNA)
        elif kind == Move.SCORE_OBJECTIVE:
            fleeting = counts_one_round(family) or family == Family.DNA
            agent.scores[index] = (_FIRST_CARD if game.scored_this_round == 0 else more) * (
                2 if fleeting else 1
            )
        else:
            agent.scores[index] = 0.0


@kernel
def _gain_from_the_rest(game: Game, pack: Components, agent: AgentState) -> float:
    """The gain from scoring every other card that is met now, against keeping them for the last rounds."""
    still_open = met = 0
    for index in range(game.goal_count):
        still_open += game.goals[index].claimed_round == 0
        met += is_met(game, game.goals[index])
    spare = still_open - (pack.solo_rounds - game.round_number)
    gain = 0.0
    for card in range(met):
        gain += (
            pack.solo_points[game.round_number - 1] - pack.solo_points[max(0, pack.solo_rounds - 1 - card)]
        )
    at_stake = not game.bonus_lost and 0 <= spare < met
    return gain + _MIN_GAIN - pack.rules.solo_bonus * agent.weights.solo_bonus_odds * at_stake


def choose(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: object) -> int:
    score_moves(game, pack, moves, agent)
    return best_with_slips(moves.count, agent)


@kernel
def score_moves(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Fill `agent.scores` with each legal move's worth in points."""
    _refresh_estimates(game, pack, agent)
    question = game.question
    if is_owed(question):
        score_owed(game, pack, moves, agent)
    elif question == Question.OBJECTIVE:
        score_objectives(game, pack, moves, agent)
    elif question == Question.WORK:
        score_work(game, pack, moves, agent)
    elif question == Question.MARKET:
        score_market(game, pack, moves, agent)
    elif question == Question.COPY_DIE:
        score_copy(game, pack, moves, agent)
    elif question == Question.DINERS:
        score_diners(game, pack, moves, agent)
    elif game.phase == Phase.RESEARCH:
        score_research(game, pack, moves, agent)
    else:
        score_losses(game, pack, moves, agent)


@kernel
def _refresh_estimates(game: Game, pack: Components, agent: AgentState) -> None:
    """Refresh the cached estimates: those of the rivals once a phase, and those of the seat's own park
    whenever it has grown.
    """
    player = game.players[game.seat]
    dna = stored_dna(player)
    new_phase = agent.context.noted != game.phase + 1
    if new_phase:
        # Only an ability can change the settings during a game.
        if pack.interacting or agent.context.noted == 0:
            copy_record(agent.settings, game.settings)
        agent.context.noted = game.phase + 1
        watch_rivals(game, pack, agent)
    if new_phase or agent.seen_holdings != _holdings(pack, player, agent):
        _replan(game, pack, agent)
    else:
        if pack.interacting:  # What a discount waives depends on the DNA held.
            note_costs(pack, player, agent)
        agent.races[Family.DNA].missing -= dna - agent.seen_dna
    agent.seen_dna = dna
    if agent.races[Family.DNA].missing <= 0:
        agent.races[Family.DNA].prize = agent.races[Family.DNA].step = 0.0


@kernel
def _replan(game: Game, pack: Components, agent: AgentState) -> None:
    player = game.players[game.seat]
    if pack.interacting:
        note_counts(game, pack, agent)
        clear_record(agent.synergy)
    weigh_objectives(game, pack, agent)
    set_prices(game, pack, agent)
    if pack.interacting:
        note_synergy(pack, player, agent)
        if _changes_prices(agent):
            weigh_objectives(game, pack, agent)
            set_prices(game, pack, agent)
    agent.seen_holdings = _holdings(pack, player, agent)
    # Diners need no plan, and only an ability can raise another question in their phase.
    if game.question != Question.DINERS or pack.interacting:
        note_costs(pack, player, agent)
        make_plan(game, pack, agent)


@kernel
def _changes_prices(agent: AgentState) -> bool:
    """Whether the synergy touches anything that the prices depend on, so that they must be set again."""
    counts = agent.synergy.counts
    if counts[Count.MONEY] != 0 or counts[Count.THREAT] != 0:
        return True
    if counts[Count.GATE_MONEY] != 0 or counts[Count.PATRON_POINTS] != 0:
        return True
    return (
        event_worth(agent, When.EATEN.value, NONE) != 0 or event_worth(agent, When.OBJECTIVE.value, NONE) != 0
    )


@kernel
def _holdings(pack: Components, player: Player, agent: AgentState) -> int:
    built = player.exhibit_count + player.dinosaurs + player.attraction_count + player.lab_upgrades
    counted = agent.races[Family.SPECIALISTS].prize + agent.races[Family.SECURITY].prize > 0
    return (
        built
        + pack.interacting * player.ability_count
        + counted * (player.specialist_count + player.security)
    )
