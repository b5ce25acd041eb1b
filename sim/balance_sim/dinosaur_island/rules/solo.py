"""Solo play: the objectives that the player keeps, scores and discards, and the automaton."""

from balance_sim.core.chance import branch, shuffle
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, offer, target_of
from balance_sim.core.records import copy_record
from balance_sim.dinosaur_island.rules.components import Components, face_up
from balance_sim.dinosaur_island.rules.decks import discard
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.objectives import counts_one_round, progress
from balance_sim.dinosaur_island.rules.state import DISCARDED, Chance, Game, Goal, Phase, Question, Source
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, NONE


@kernel
def run_automaton(game: Game, pack: Components, chance: Chance) -> None:
    """Play the automaton's top card, which takes dice and items away.

    Its deck is every solo card that was not kept.
    """
    shuffle(chance.order, pack.objective_set.count, branch(chance.stream, Source.AUTOMATON.value, 0))
    game.automaton_card, above = NONE, game.round_number - 1
    for place in range(pack.objective_set.count):
        card = chance.order[place]
        if not _was_kept(game, card):
            if above == 0:
                game.automaton_card = card
                _remove_items(game, pack, card)
            above -= 1


@kernel
def _was_kept(game: Game, card: int) -> bool:
    for index in range(game.goal_count):
        if game.goals[index].card == card:
            return True
    return False


@kernel
def _remove_items(game: Game, pack: Components, card: int) -> None:
    removals = pack.removals[card]
    for index in range(game.die_count):
        game.dice[index].claimed = removals.dice >> index & 1 == 1
    for deck in range(DECKS):
        for row in range(face_up(pack, deck)):
            if removals.rows[deck] >> row & 1:
                discard(game.decks[deck], row)


@kernel
def price_objectives(game: Game, pack: Components) -> None:
    """An open objective is worth what this round pays."""
    for index in range(game.goal_count):
        if game.goals[index].claimed_round == 0:
            game.goals[index].objective.points = pack.solo_points[max(1, game.round_number) - 1]


@kernel
def note_park(game: Game) -> None:
    """Record which objectives are met before the visitors leave, for those that count a single round."""
    game.scored_this_round = 0
    for index in range(game.goal_count):
        goal = game.goals[index]
        goal.met_in_park = progress(game.players[0], goal.objective) >= goal.objective.threshold


@kernel
def is_met(game: Game, goal: Goal) -> bool:
    if goal.claimed_round != 0:
        return False
    if counts_one_round(goal.objective.family):
        return goal.met_in_park
    return progress(game.players[0], goal.objective) >= goal.objective.threshold


@kernel
def ask_to_score(game: Game) -> None:
    """Ask the player to score an objective. Having none left forfeits the bonus, as a discard does."""
    for index in range(game.goal_count):
        if game.goals[index].claimed_round == 0:
            game.question = Question.OBJECTIVE
            return
    game.bonus_lost = True


@kernel
def offer_moves(game: Game, moves: Moves) -> None:
    scoring = game.phase == Phase.CLEAN_UP
    for index in range(game.goal_count):
        if scoring and is_met(game, game.goals[index]):
            offer(moves, Move.SCORE_OBJECTIVE, index, 0)
        if game.goals[index].claimed_round == 0 and game.scored_this_round == 0:
            offer(moves, Move.DROP_OBJECTIVE, index, 0)
    if game.scored_this_round > 0:
        offer(moves, Move.STOP_SCORING, 0, 0)


@kernel
def make_move(game: Game, move: int) -> None:
    kind, index, player = kind_of(move), target_of(move), game.players[0]
    goal = game.goals[index]
    if kind == Move.SCORE_OBJECTIVE:
        goal.claimed_round, player.claimed[index] = game.round_number, True
        player.points += goal.objective.points
        player.new_claims += 1
        game.scored_this_round += 1
        game.just_scored = True
    elif game.phase == Phase.SET_UP:
        game.goal_count -= 1
        if index < game.goal_count:
            copy_record(goal, game.goals[game.goal_count])
    elif kind == Move.DROP_OBJECTIVE:
        goal.claimed_round, game.bonus_lost = DISCARDED, True
