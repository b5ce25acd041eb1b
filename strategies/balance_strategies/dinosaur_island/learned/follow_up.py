"""What follows a move at once for the seat that made it. The network values a position after that."""

from balance_sim.dinosaur_island.rules.abilities import gain_ability, react_to_own_event
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.objectives import claim_objectives
from balance_sim.dinosaur_island.rules.perks import keep_up
from balance_sim.dinosaur_island.rules.state import Question, State
from balance_sim.kernel import kernel


@kernel
def follow_up(state: State, pack: Components) -> None:
    """A specialist who waits for a place is given one."""
    game = state.game
    player = game.players[game.seat]
    if game.question == Question.FIRE:
        player.hired_workers += pack.specialists[game.card].workers
        gain_ability(state, pack, player, pack.specialists[game.card].ability)
    elif game.question == Question.COVER:
        player.lab_upgrades += 1
        gain_ability(state, pack, player, pack.tiles[game.card].ability)
    if game.event.times > 0:
        react_to_own_event(state, pack, player)
    keep_up(game, pack, player)
    if not pack.solo_rounds:
        claim_objectives(game, player)
