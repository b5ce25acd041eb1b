"""The inputs that the seat's move does not change: the moment and the settings."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.components import Components, PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.order import order_in_round
from balance_sim.dinosaur_island.rules.state import Game, Phase
from balance_sim.dinosaur_island.rules.vocabulary import MARKET_DECKS, Effect
from balance_strategies.dinosaur_island.learned.dna import total_grades
from balance_strategies.dinosaur_island.learned.inputs import FEW, INPUT_CAP, TableInputs, capped, signed
from balance_strategies.dinosaur_island.learned.pace import market_turns_left
from balance_strategies.dinosaur_island.learned.scratch import Scratch

SHARE_OF = 32  # The hooligans are counted among this many visitors.
_PADDOCK_SIZES = 3  # The prices of this many paddock sizes are summed.


@kernel
def observe_table(scratch: Scratch, game: Game, pack: Components, inputs: TableInputs) -> None:
    clear_record(inputs)
    settings = game.settings
    scratch.hooligan_share = SHARE_OF * settings.hooligans // max(1, settings.patrons + settings.hooligans)
    inputs.hooligans = scratch.hooligan_share
    _moment(game, pack, inputs)
    _orders(game, pack, inputs)
    _settings(game, pack, inputs)


@kernel
def rounds_to_limit(game: Game, pack: Components) -> int:
    limit = pack.rules.round_limit
    return (min(limit, pack.solo_rounds) if pack.solo_rounds else limit) - game.round_number


@kernel
def _moment(game: Game, pack: Components, inputs: TableInputs) -> None:
    inputs.players[pack.players - 1] = 1
    inputs.round_number = min(FEW, game.round_number)
    for index in range(len(inputs.early_rounds)):
        inputs.early_rounds[index] = game.round_number <= index + 1
    for index in range(len(inputs.last_rounds)):
        inputs.last_rounds[index] = rounds_to_limit(game, pack) <= index + 1
    inputs.in_research, inputs.in_market = game.phase == Phase.RESEARCH, game.phase == Phase.MARKET
    inputs.in_work, inputs.in_park = game.phase == Phase.WORKERS, game.phase == Phase.PARK
    inputs.in_clean_up = game.phase == Phase.CLEAN_UP
    if game.phase == Phase.MARKET:
        inputs.market_turns = market_turns_left(game, pack, game.seat)
    if game.phase == Phase.MARKET or game.phase == Phase.WORKERS:
        inputs.pips = capped(game.threat_pips, FEW)


@kernel
def _orders(game: Game, pack: Components, inputs: TableInputs) -> None:
    settings, place = game.settings, game.players[game.seat].place
    research = order_in_round(settings, settings.research_order, game.round_number)
    market = order_in_round(settings, settings.market_order, game.round_number)
    inputs.place, inputs.is_first, inputs.is_last = place, place == 0, place == pack.players - 1
    inputs.research_order[0] = research == PhaseOrder.REVERSE
    inputs.research_order[1] = research == PhaseOrder.SNAKE
    inputs.market_order[0], inputs.market_order[1] = market == PhaseOrder.REVERSE, market == PhaseOrder.SNAKE
    inputs.turn_order[0] = settings.turn_order == TurnOrder.FIXED
    inputs.turn_order[1] = settings.turn_order == TurnOrder.ROTATE
    if game.phase == Phase.RESEARCH or game.phase == Phase.MARKET:
        after = pack.players - 1 - (game.turn - 1) % pack.players
        snakes = (research if game.phase == Phase.RESEARCH else market) == PhaseOrder.SNAKE
        inputs.rival_turns = 2 * after if snakes else pack.players - 1


@kernel
def _settings(game: Game, pack: Components, inputs: TableInputs) -> None:
    settings, rules = game.settings, pack.rules
    inputs.patrons = capped((settings.patrons - game.lost_patrons) // 4, INPUT_CAP)
    inputs.gate_price, inputs.food_price = capped(settings.gate_price, 4), capped(settings.food_price, 6)
    inputs.pass_money = capped(settings.pass_money, 6)
    inputs.row_prices = capped(settings.row_prices[0] + settings.row_prices[max(0, pack.row_count - 1)], 16)
    prices = 0
    for size in range(_PADDOCK_SIZES):
        prices += settings.paddock_prices[size]
    inputs.paddock_prices = capped(prices, 20)
    inputs.patron_points = capped(rules.patron_points, 3)
    inputs.eaten_penalty = capped(rules.eaten_penalty, 4)
    inputs.dollar_points = min(15, INPUT_CAP // rules.dollars_per_point)
    inputs.dice = signed(game.die_count - 2 * pack.players, 5)
    inputs.discard_rows = capped(rules.discard_rows + game.perks[Effect.DISCARD_ROWS], 4)
    inputs.scientist_grades, inputs.top_grade = capped(total_grades(pack.scientists), FEW), pack.top_grade
    inputs.market_length = rules.market_turns
    for stack in range(len(inputs.stacked_recipes)):
        inputs.stacked_recipes[stack] = min(4, game.decks[MARKET_DECKS + stack].in_stack)
