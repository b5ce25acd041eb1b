"""The inputs for the next round's turn order, in which the lowest on the track goes first."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.order import order_in_round
from balance_sim.dinosaur_island.rules.setting_changes import PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.kernel import kernel
from balance_sim.records import clear_record
from balance_strategies.dinosaur_island.learned.inputs import FEW, OrderInputs, capped, signed
from balance_strategies.dinosaur_island.learned.park import HALVES
from balance_strategies.dinosaur_island.learned.scratch import Scratch

_FAR = 100  # half points
_CLOSE = 5


@kernel
def observe_order(scratch: Scratch, game: Game, pack: Components, inputs: OrderInputs) -> None:
    clear_record(inputs)
    player, settings = game.players[game.seat], game.settings
    if pack.players == 1 or settings.turn_order != TurnOrder.SCORE:
        return
    own = HALVES * player.points + scratch.track_gain
    # Gaps are in half points, above 0 where this seat would go earlier. Ties keep their order: the odd half.
    least = least_if_paid = _FAR
    most, place = -_FAR, 0
    for seat in range(pack.players):
        if seat != game.seat:
            rival = scratch.rivals[seat]
            gap = rival.track - own + (1 if player.place < game.players[seat].place else -1)
            least, most, place = min(least, gap), max(most, gap), place + (gap <= 0)
            least_if_paid = min(least_if_paid, gap - HALVES * rival.diners * pack.rules.patron_points)
    if order_in_round(settings, settings.research_order, game.round_number + 1) == PhaseOrder.REVERSE:
        inputs.reversed_place, inputs.reversed_gap = pack.players - 1 - place, signed(-most, FEW)
        return
    inputs.place, inputs.is_first, inputs.is_last = place, place == 0, place == pack.players - 1
    inputs.is_surely_first = least_if_paid > 0
    inputs.gap, inputs.close_gap = signed(least // HALVES, FEW), signed(least, _CLOSE)
    inputs.last_gap = signed(most, _CLOSE)
    paid = HALVES * capped(scratch.seated // HALVES, player.food_seats) * pack.rules.patron_points
    inputs.gap_if_paid = signed(least + paid, _CLOSE)
    inputs.gap_if_all_paid = signed(least_if_paid + paid, _CLOSE)
