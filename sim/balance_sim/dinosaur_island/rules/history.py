"""Records what happens in a game, for its result. Nothing here changes play."""

from balance_sim.core.kernel import kernel
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.scoring import first_and_last
from balance_sim.dinosaur_island.rules.state import State
from balance_sim.dinosaur_island.rules.vocabulary import MAX_BOARD_TILES, MAX_CARDS, Effect

CODES_PER_DECK = MAX_CARDS + MAX_BOARD_TILES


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
