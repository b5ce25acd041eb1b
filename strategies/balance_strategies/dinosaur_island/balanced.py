"""`balanced`: values each move by what it should add to the final score."""

from balance_sim.dinosaur_island.components import Components
from balance_sim.dinosaur_island.objectives import stored_dna
from balance_sim.dinosaur_island.state import Game, Phase, Player, Question
from balance_sim.dinosaur_island.vocabulary import Family
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_strategies.choosing import best_with_slips
from balance_strategies.dinosaur_island.lab import score_work
from balance_strategies.dinosaur_island.market import score_losses, score_market
from balance_strategies.dinosaur_island.mind import Mind
from balance_strategies.dinosaur_island.plan import make_plan
from balance_strategies.dinosaur_island.prices import set_prices
from balance_strategies.dinosaur_island.races import watch_rivals, weigh_objectives
from balance_strategies.dinosaur_island.research import score_copy, score_research
from balance_strategies.dinosaur_island.small_choices import score_diners, score_owed
from balance_strategies.dinosaur_island.solo import score_objectives


def choose(game: Game, pack: Components, moves: Moves, mind: Mind, desk: object) -> int:
    score_moves(game, pack, moves, mind)
    return best_with_slips(moves.count, mind)


@kernel
def score_moves(game: Game, pack: Components, moves: Moves, mind: Mind) -> None:
    """Fill `mind.scores` with each legal move's worth in points."""
    _take_stock(game, pack, mind)
    question = game.question
    if question >= Question.STORAGE:
        score_owed(game, pack, moves, mind)
    elif question == Question.OBJECTIVE:
        score_objectives(game, pack, moves, mind)
    elif question == Question.WORK:
        score_work(game, pack, moves, mind)
    elif question == Question.MARKET:
        score_market(game, pack, moves, mind)
    elif question == Question.COPY_DIE:
        score_copy(game, pack, moves, mind)
    elif question == Question.DINERS:
        score_diners(game, pack, moves, mind)
    elif game.phase == Phase.RESEARCH:
        score_research(game, pack, moves, mind)
    else:
        score_losses(game, pack, moves, mind)


@kernel
def _take_stock(game: Game, pack: Components, mind: Mind) -> None:
    """Look at the rivals once a phase, and at one's own park whenever it has grown."""
    player = game.players[game.seat]
    new_phase = mind.sitting.noted != game.phase + 1
    if new_phase:
        mind.sitting.noted = game.phase + 1
        watch_rivals(game, pack, mind)
    if new_phase or mind.seen_holdings != _holdings(player, mind):
        weigh_objectives(game, pack, mind)
        mind.seen_holdings = _holdings(player, mind)
        set_prices(game, pack, mind)
        make_plan(game, pack, mind)
    else:
        mind.races[Family.DNA].missing -= stored_dna(player) - mind.seen_dna
    mind.seen_dna = stored_dna(player)
    if mind.races[Family.DNA].missing <= 0:
        mind.races[Family.DNA].prize = mind.races[Family.DNA].step = 0.0


@kernel
def _holdings(player: Player, mind: Mind) -> int:
    built = player.exhibit_count + player.dinosaurs + player.attraction_count + player.lab_upgrades
    counted = mind.races[Family.SPECIALISTS].prize + mind.races[Family.SECURITY].prize > 0
    return built + counted * (player.specialist_count + player.security)
