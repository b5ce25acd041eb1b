"""`balanced`: values each move by what it should add to the final score."""

from balance_sim.dinosaur_island.rules.clauses import Count, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.objectives import stored_dna
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, Question, is_owed
from balance_sim.dinosaur_island.rules.vocabulary import Family
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.records import clear_record, copy_record
from balance_strategies.choosing import best_with_slips
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.lab import score_work
from balance_strategies.dinosaur_island.balanced.market import score_losses, score_market
from balance_strategies.dinosaur_island.balanced.plan import make_plan, note_costs
from balance_strategies.dinosaur_island.balanced.prices import set_prices
from balance_strategies.dinosaur_island.balanced.races import watch_rivals, weigh_objectives
from balance_strategies.dinosaur_island.balanced.research import score_copy, score_research
from balance_strategies.dinosaur_island.balanced.small_choices import score_diners, score_owed
from balance_strategies.dinosaur_island.balanced.solo import score_objectives
from balance_strategies.dinosaur_island.balanced.synergy import note_counts, survey_synergy


def choose(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: object) -> int:
    score_moves(game, pack, moves, agent)
    return best_with_slips(moves.count, agent)


@kernel
def score_moves(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Fill `agent.scores` with each legal move's worth in points."""
    _take_stock(game, pack, agent)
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
def _take_stock(game: Game, pack: Components, agent: AgentState) -> None:
    """Look at the rivals once a phase, and at one's own park whenever it has grown."""
    player = game.players[game.seat]
    dna = stored_dna(player)
    new_phase = agent.context.noted != game.phase + 1
    if new_phase:
        if pack.interacting or agent.context.noted == 0:  # only an ability changes them in a game
            copy_record(agent.settings, game.settings)
        agent.context.noted = game.phase + 1
        watch_rivals(game, pack, agent)
    if new_phase or agent.seen_holdings != _holdings(pack, player, agent):
        _replan(game, pack, agent)
    else:
        if pack.interacting:  # what a discount waives depends on the DNA held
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
        survey_synergy(pack, player, agent)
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
    """Synergy is judged at the prices, and these parts of it are in the prices too."""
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
