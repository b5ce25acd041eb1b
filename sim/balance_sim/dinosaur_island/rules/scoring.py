"""A game's scores and its result, with the history of rounds and purchases that the result holds.

Final scoring also says who leads a game in progress. The history does not affect play.
"""

import math

from balance_sim.core.kernel import kernel
from balance_sim.core.play import Standing
from balance_sim.core.records import copy_record
from balance_sim.dinosaur_island.rules.abilities import end_points
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.objectives import enough_claimed
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, Result, SeatResult, State
from balance_sim.dinosaur_island.rules.vocabulary import MAX_BOARD_TILES, MAX_CARDS, Effect

_CLEAR_LEAD = 12.0  # A lead of this many points earns most of the reward.
_SOLO_REWARD = 0.025  # A solo point earns about what a point is worth in a close game with rivals.

CODES_PER_DECK = MAX_CARDS + MAX_BOARD_TILES


@kernel
def exhibit_points(pack: Components, player: Player) -> int:
    points = 0
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        points += pack.recipes[exhibit.recipe].points * exhibit.dinosaurs
    return points


@kernel
def empty_exhibits(player: Player) -> int:
    starting_exhibit = 1
    return player.exhibit_count - starting_exhibit - player.species


@kernel
def objective_points(game: Game, player: Player) -> int:
    points = 0
    for index in range(game.goal_count):
        if player.claimed[index]:
            points += game.goals[index].objective.points
    return points


@kernel
def solo_bonus(game: Game, pack: Components) -> int:
    """The bonus that a solo game earns as it ends. Its objectives' points are on the track already."""
    return pack.rules.solo_bonus * (game.phase == Phase.OVER and not game.bonus_lost)


@kernel
def final_score(game: Game, pack: Components, player: Player) -> int:
    """The player's score if the game ended now.

    Args:
        game: The game that the strategy was given.
        pack: The pack that the strategy was given.
        player: One of `game.players`.

    Example:
        own_score = final_score(game, pack, game.players[game.seat])
    """
    return (
        player.points
        + player.attraction_points
        + exhibit_points(pack, player)
        - empty_exhibits(player) * pack.rules.empty_exhibit_penalty
        + (solo_bonus(game, pack) if pack.solo_rounds else objective_points(game, player))
        + player.money // pack.rules.dollars_per_point
        + end_points(game, pack, player)
        + pack.starts[player.seat].final_points
    )


@kernel
def standing(state: State, pack: Components, found: Standing) -> None:
    for seat in range(pack.players):
        found.scores[seat] = final_score(state.game, pack, state.game.players[seat])


@kernel
def first_and_last(game: Game, pack: Components) -> tuple[int, int]:
    """The seats that would be first and last if scored now, a bit each. Money breaks a tie."""
    first = last = 0
    best = worst = (0, 0)
    for seat in range(pack.players):
        rank = (final_score(game, pack, game.players[seat]), game.players[seat].money)
        if seat == 0 or rank > best:
            best, first = rank, 0
        if seat == 0 or rank < worst:
            worst, last = rank, 0
        first |= int(rank == best) << seat
        last |= int(rank == worst) << seat
    return first, last


@kernel
def win_share(winners: int, seat: int, players: int) -> float:
    count = 0
    for other in range(players):
        count += winners >> other & 1
    return (winners >> seat & 1) / count


@kernel
def result(state: State, pack: Components, row: Result) -> None:
    game = state.game
    row.rounds = game.round_number
    row.reached_limit = not enough_claimed(game, pack)
    row.solo_bonus = pack.solo_rounds > 0 and not game.bonus_lost
    row.twist_count = game.twist_count
    for index in range(game.twist_count):
        row.twists[index] = game.twists[index]
    for index in range(game.goal_count):
        goal = row.goals[index]
        goal.card, goal.claimed_round, goal.claimers = (
            game.goals[index].card,
            game.goals[index].claimed_round,
            0,
        )
        for seat in range(pack.players):
            goal.claimers += game.players[seat].claimed[index]
    winners, _ = first_and_last(game, pack)
    for seat in range(pack.players):
        row.seats[seat].win_share = win_share(winners, seat, pack.players)
        row.seats[seat].bought_in_round_1 = state.history.purchases[seat].in_round_1
        _note_points(game, pack, game.players[seat], row.seats[seat])
        _note_park(game, pack, game.players[seat], row.seats[seat])
    for seat in range(pack.players):
        row.scores[seat] = row.seats[seat].score
        row.rewards[seat] = (
            row.scores[seat] * _SOLO_REWARD if pack.solo_rounds else _reward(row, seat, pack.players)
        )
    copy_record(row.history, state.history)


@kernel
def _reward(row: Result, seat: int, players: int) -> float:
    """A reward from 0 to 1 that rises with the lead over the best rival, which says more than a win or a loss
    does.
    """
    lead = math.inf
    for rival in range(players):
        if rival != seat:
            lead = min(lead, row.seats[seat].score - row.seats[rival].score)
    return (1 + lead / math.sqrt(lead * lead + _CLEAR_LEAD * _CLEAR_LEAD)) / 2


@kernel
def _note_points(game: Game, pack: Components, player: Player, row: SeatResult) -> None:
    rules = pack.rules
    row.score = final_score(game, pack, player)
    row.start_points = pack.starts[player.seat].points
    row.final_points = pack.starts[player.seat].final_points
    row.ability_points = player.ability_points + end_points(game, pack, player)
    row.eaten_points = -player.eaten * rules.eaten_penalty
    row.visitor_points = player.points - row.start_points - row.eaten_points - player.ability_points
    row.exhibit_points = exhibit_points(pack, player)
    row.empty_exhibit_points = -empty_exhibits(player) * rules.empty_exhibit_penalty
    row.attraction_points = player.attraction_points
    row.objective_points = objective_points(game, player)
    if pack.solo_rounds:
        row.visitor_points -= row.objective_points
        row.objective_points += solo_bonus(game, pack)
    row.money_points = player.money // rules.dollars_per_point


@kernel
def _note_park(game: Game, pack: Components, player: Player, row: SeatResult) -> None:
    row.money = player.money
    row.dinosaurs = player.dinosaurs
    row.large_carnivores = player.large_carnivores
    row.exhibits = player.exhibit_count
    row.empty_exhibits = empty_exhibits(player)
    row.attractions = player.attraction_count
    row.lab_upgrades = player.lab_upgrades
    row.workers = workers(pack, player)
    row.excitement = player.excitement
    row.threat = player.threat
    row.security = player.security
    row.eaten = player.eaten
    row.specialists = player.specialist_count
    row.dice_claimed = player.dice_claimed
    row.cold_storages = player.cold_storages
    row.objectives = 0
    for index in range(game.goal_count):
        row.objectives += player.claimed[index]


@kernel
def purchase_code(deck: int, card: int) -> int:
    return deck * CODES_PER_DECK + card


@kernel
def note_purchase(state: State, deck: int, card: int) -> None:
    purchases = state.history.purchases[state.game.seat]
    purchases.cards[purchases.count] = purchase_code(deck, card)
    purchases.count += 1
    purchases.in_round_1 += state.game.round_number == 1


@kernel
def note_park(state: State, pack: Components) -> None:
    game = state.game
    summary = state.history.rounds[game.round_number - 1]
    for seat in range(pack.players):
        player = game.players[seat]
        summary.money += player.money
        summary.excitement += player.excitement
        summary.threat += player.threat
        summary.danger += player.threat + game.threat_pips
        summary.security += player.security + player.perks[Effect.GUARDS]
        summary.eaten += player.visitors.eaten


@kernel
def note_standings(state: State, pack: Components) -> None:
    summary = state.history.rounds[state.game.round_number - 1]
    summary.leaders, summary.trailers = first_and_last(state.game, pack)
