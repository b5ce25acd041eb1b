"""Determinization: a whole game drawn at random to fit what one seat can see, for playing ahead."""

from balance_sim.chance import Stream
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import shuffle_stack
from balance_sim.dinosaur_island.rules.state import Chance, Game, Phase, State
from balance_sim.dinosaur_island.rules.vocabulary import DECKS
from balance_sim.kernel import kernel
from balance_sim.records import clear_record, copy_record


@kernel
def determinize(state: State, pack: Components, chance: Chance, seen: Game, stream: Stream) -> None:
    game = state.game
    copy_record(game, seen)
    clear_record(state.history)
    chance.stream = stream
    for deck in range(DECKS):
        shuffle_stack(game, pack, chance, deck)
    state.first_worker = 0
    if game.phase == Phase.WORKERS:
        # No rival's work can be seen, so all of it is still to come.
        state.first_worker, game.turn = game.turn - 1, 1
        copy_record(state.spare, game.players[game.seat])
