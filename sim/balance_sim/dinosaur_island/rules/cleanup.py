"""Phase 5: the new turn order, the market's refill, and the twists that act as a round ends."""

from balance_sim.dinosaur_island.rules import solo
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import discard, fill_gaps, slide_to_cheapest
from balance_sim.dinosaur_island.rules.gains import receive_all
from balance_sim.dinosaur_island.rules.history import note_standings
from balance_sim.dinosaur_island.rules.limits import MAX_GRADE
from balance_sim.dinosaur_island.rules.state import Chance, Game, Player, State
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, MARKET_DECKS, PERKS, Effect
from balance_sim.kernel import kernel
from balance_sim.records import clear_record


@kernel
def begin(game: Game, pack: Components, chance: Chance) -> None:
    if pack.solo_rounds:
        solo.note_park(game)
    _reorder(game, pack)
    stale_rows = min(pack.row_count, pack.rules.discard_rows + game.perks[Effect.DISCARD_ROWS])
    for deck in range(MARKET_DECKS):
        for row in range(stale_rows):
            discard(game.decks[deck], row)
        slide_to_cheapest(game.decks[deck], pack.row_count)
    for deck in range(DECKS):
        fill_gaps(game, pack, chance, deck, pack.row_count if deck < MARKET_DECKS else 1)
    for seat in range(pack.players):
        player = game.players[seat]
        game.bag_patrons += player.visitors.patrons
        game.bag_hooligans += player.visitors.hooligans
        ready_player(game, pack, player)


@kernel
def next_turn(state: State, pack: Components) -> bool:
    game = state.game
    if pack.solo_rounds and game.turn == pack.players:
        game.turn += 1
        solo.ask_to_score(game)
        return True
    if game.turn >= pack.players:
        note_standings(state, pack)
        return False
    game.seat = game.order[game.turn]
    game.turn += 1
    for index in range(game.twist_count):
        receive_all(pack, game.players[game.seat], pack.twists[game.twists[index]].each_round)
    return True


@kernel
def _reorder(game: Game, pack: Components) -> None:
    """From the lowest score to the highest. Tied players keep their order."""
    for unsorted in range(1, pack.players):
        seat, place = game.order[unsorted], unsorted
        while place > 0 and game.players[game.order[place - 1]].points > game.players[seat].points:
            game.order[place] = game.order[place - 1]
            place -= 1
        game.order[place] = seat


@kernel
def ready_player(game: Game, pack: Components, player: Player) -> None:
    """Workers, scientists and visitors return, and what a lab slot gave for the round ends."""
    clear_record(player.turns)
    clear_record(player.visitors)
    for grade in range(MAX_GRADE + 1):
        player.turns.scientists[grade] = pack.scientists[grade]
    for effect in range(PERKS):
        player.perks[effect] = game.perks[effect]
    for index in range(player.specialist_count):
        receive_all(pack, player, pack.specialists[player.specialists[index]].ongoing)
