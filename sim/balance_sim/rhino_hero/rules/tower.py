"""When the tower falls: a model, since no rulebook can say.

Each action fails with chance 1 - exp(-strain). That is the same as giving the tower one exponential endurance
and taking each strain from it, which needs one random number a game and pairs scenarios closely.
"""

import math

from balance_sim.chance import Stream, fraction
from balance_sim.kernel import kernel
from balance_sim.rhino_hero.rules.state import Chance, Components, Game

REFERENCE_STOREY = 10
_SURE_TO_FALL = 50.0  # a logarithm of strain, capped so that an absurd model cannot overflow


@kernel
def strain(game: Game, pack: Components, moving_rhino: bool) -> float:
    model, storey = pack.collapse, game.round_number
    logarithm = (
        model.level
        + pack.height_terms[storey]
        + model.one_wall * game.one_wall_storeys
        + model.rhino_move * moving_rhino
        + model.rhino_height * game.under_rhino / storey
        + model.clumsy * pack.clumsiness[game.builder]
    )
    return math.exp(min(logarithm, _SURE_TO_FALL))


@kernel
def draw_endurance(pack: Components, chance: Chance, stream: Stream) -> None:
    chance.endurance = -math.log(1 - fraction(stream, 0)) if pack.towers_fall else math.inf


@kernel
def falls(chance: Chance, load: float) -> bool:
    chance.endurance -= load
    return chance.endurance < 0
