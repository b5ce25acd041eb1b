"""What the order of turns means to a seat."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.order import is_reversed, order_in_round
from balance_sim.dinosaur_island.rules.setting_changes import PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.kernel import kernel


@kernel
def low_score_advantage(game: Game, pack: Components) -> float:
    """The share of next round's laps in which fewer points mean an earlier turn, less those where a later."""
    settings, next_round = game.settings, game.round_number + 1
    if settings.turn_order != TurnOrder.SCORE:
        return 0.0
    research = order_in_round(settings, settings.research_order, next_round)
    market = order_in_round(settings, settings.market_order, next_round)
    backwards = 0
    for lap in range(pack.scientist_count):
        backwards += is_reversed(research, lap)
    for lap in range(pack.rules.market_turns):
        backwards += is_reversed(market, lap)
    return 1 - 2 * backwards / max(1, pack.scientist_count + pack.rules.market_turns)


@kernel
def rivals_turns_between(game: Game, pack: Components) -> int:
    """In research, from this turn to the seat's next."""
    if order_in_round(game.settings, game.settings.research_order, game.round_number) != PhaseOrder.SNAKE:
        return pack.players - 1
    still_to_move = pack.players - 1 - (game.turn - 1) % pack.players
    return 2 * still_to_move
