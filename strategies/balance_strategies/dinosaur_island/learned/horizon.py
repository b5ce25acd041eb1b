"""Where `expert` looks ahead: in the market, to the end of its own work, before which there is no chance.

Looking ahead from research or from work gains far less for its time.
"""

from balance_sim.dinosaur_island.rules.state import Game, Phase, Question, before_park
from balance_sim.kernel import kernel
from balance_strategies.network.observer import Horizon, Turn

_MARKET_CANDIDATES = 2


@kernel
def candidates(seen: Game) -> int:
    return _MARKET_CANDIDATES if seen.question == Question.MARKET else 1


@kernel
def turn(seen: Game, game: Game) -> int:
    if not before_park(game.phase) or game.round_number > seen.round_number:
        return Turn.BEYOND.value
    is_hidden = game.phase == Phase.WORKERS and game.seat != seen.seat
    return Turn.SKIPPED.value if is_hidden else Turn.PLAYED.value


HORIZON = Horizon(candidates, turn)
