"""Phase 5: the new turn order, the market's refill, and the twists that act as a round ends."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules import solo
from balance_sim.dinosaur_island.rules.abilities import fire
from balance_sim.dinosaur_island.rules.clauses import When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import discard, fill_gaps, slide_to_cheapest
from balance_sim.dinosaur_island.rules.order import reorder
from balance_sim.dinosaur_island.rules.perks import end_round_perks
from balance_sim.dinosaur_island.rules.scoring import note_standings
from balance_sim.dinosaur_island.rules.state import Chance, Game, Player, Question, State
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, MARKET_DECKS, MAX_GRADE, Effect


@kernel
def begin(game: Game, pack: Components, chance: Chance) -> None:
    if pack.solo_rounds:
        solo.note_park(game)
    reorder(game, pack)
    stale_rows = min(pack.row_count, pack.rules.discard_rows + game.perks[Effect.DISCARD_ROWS])
    for deck in range(MARKET_DECKS):
        for row in range(stale_rows):
            discard(game.decks[deck], row)
        slide_to_cheapest(game.decks[deck], pack.row_count)
    for deck in range(DECKS):
        fill_gaps(game, pack, chance, deck)
    for seat in range(pack.players):
        player = game.players[seat]
        game.bag_patrons += player.visitors.patrons
        game.bag_hooligans += player.visitors.hooligans
        copy_record(player.last_park, player.visitors)
        ready_player(game, pack, player)


@kernel
def next_turn(state: State, pack: Components) -> bool:
    game = state.game
    if game.just_scored:
        game.just_scored, game.question = False, Question.OBJECTIVE
        return True
    if pack.solo_rounds and game.turn == pack.players:
        game.turn += 1
        solo.ask_to_score(game)
        return True
    if game.turn >= pack.players:
        note_standings(state, pack)
        return False
    game.seat = game.order[game.turn]
    game.turn += 1
    fire(state, pack, game.players[game.seat], When.ROUND_END.value)
    return True


@kernel
def ready_player(game: Game, pack: Components, player: Player) -> None:
    """Workers, scientists and visitors return, and perks for the round end."""
    clear_record(player.turns)
    clear_record(player.visitors)
    for grade in range(MAX_GRADE + 1):
        player.turns.scientists[grade] = pack.scientists[grade]
    end_round_perks(game, pack, player)
