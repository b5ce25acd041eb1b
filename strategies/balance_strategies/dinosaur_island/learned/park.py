"""The inputs for the seat's money and park, and for what it has left to do this round."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.park import doubled_seats, open_seats, patron_seats
from balance_sim.dinosaur_island.rules.scoring import empty_exhibits
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, before_park, before_work
from balance_sim.dinosaur_island.rules.vocabulary import MAX_GRADE, Effect
from balance_sim.dinosaur_island.rules.workers import security_price
from balance_strategies.dinosaur_island.learned.dna import top_scientist, total_grades, wild_dna
from balance_strategies.dinosaur_island.learned.inputs import FEW, INPUT_CAP, ParkInputs, capped, signed
from balance_strategies.dinosaur_island.learned.scratch import RoundPlan, Scratch
from balance_strategies.dinosaur_island.learned.table import SHARE_OF

HALVES = 2  # Expected visitors are counted in halves.
_MONEY_EDGES = (0, 2, 4, 6, 9, 13, 20, 45)
_MONEY_INPUTS = len(_MONEY_EDGES) - 1
_MAX_HALVES = 50


@kernel
def workers_now(game: Game, pack: Components, player: Player) -> int:
    """The workers that the seat has yet to place this round."""
    if before_work(game.phase):
        return max(0, workers(pack, player) + player.turns.extra_workers)
    return player.turns.workers_left if game.phase == Phase.WORKERS and not player.turns.stopped else 0


@kernel
def observe_park(scratch: Scratch, game: Game, pack: Components, pips: int, inputs: ParkInputs) -> None:
    """Fill the park's inputs, and `scratch` with the visitors that the plan would bring."""
    clear_record(inputs)
    player = game.players[game.seat]
    for bucket in range(_MONEY_INPUTS):
        inputs.money[bucket] = capped(
            player.money - _MONEY_EDGES[bucket], _MONEY_EDGES[bucket + 1] - _MONEY_EDGES[bucket]
        )
    _tracks(scratch, game, pack, player, inputs)
    _turns(game, pack, player, inputs)
    scratch.visitors = scratch.seated = scratch.track_gain = 0
    if before_park(game.phase):
        _visitors(scratch, pack, player, pips, inputs)
        _with_plan(scratch, game, pack, pips, inputs)
    else:
        inputs.odd_dollars = min(FEW, player.money % pack.rules.dollars_per_point)


@kernel
def _tracks(scratch: Scratch, game: Game, pack: Components, player: Player, inputs: ParkInputs) -> None:
    inputs.excitement = capped(player.excitement, INPUT_CAP)
    inputs.excitement_room = capped(player.excitement + 6 - pack.rules.max_excitement, 6)
    inputs.seats, inputs.food_seats = capped(player.seats, INPUT_CAP), capped(player.food_seats, FEW)
    inputs.dinosaurs = capped(player.dinosaurs, 20)
    inputs.free_spaces, inputs.few_spaces = capped(player.free_spaces, 16), capped(4 - player.free_spaces, 4)
    empty, penalty = empty_exhibits(player), pack.rules.empty_exhibit_penalty
    inputs.empty_penalty = capped(empty * penalty // 2, INPUT_CAP)
    inputs.unfilled_penalty = capped((empty - scratch.outlook.plan.filled) * penalty // 2, INPUT_CAP)
    inputs.security = capped(player.security, 20)
    inputs.security_price = capped(security_price(game.settings, player, 0), 8)
    beyond = player.threat - player.security
    inputs.uncovered[0], inputs.uncovered[1] = capped(-beyond, 5), capped(beyond, 2)
    inputs.uncovered[2] = capped(beyond - 2, FEW)


@kernel
def _turns(game: Game, pack: Components, player: Player, inputs: ParkInputs) -> None:
    if game.phase == Phase.RESEARCH:
        for grade in range(1, MAX_GRADE + 1):
            inputs.scientists += player.turns.scientists[grade]
        inputs.scientist_grades = min(FEW, total_grades(player.turns.scientists))
        inputs.top_scientist = top_scientist(player)
    left, owed = workers_now(game, pack, player), player.owed
    inputs.workers_now, inputs.few_workers = min(FEW, left), capped(3 - left, 3)
    inputs.is_done = left == 0
    inputs.owed_storage, inputs.owed_paddocks = capped(owed.storage, 6), capped(owed.paddocks, 4)
    basic, advanced = wild_dna(player)
    inputs.owed_basic, inputs.owed_advanced = capped(basic, FEW), capped(advanced, 8)
    inputs.owed_bonuses = capped(owed.bonuses, 4)
    inputs.owed_spending = capped(owed.spend_basic + 2 * owed.spend_advanced, 8)


@kernel
def _expected_visitors(scratch: Scratch, player: Player, excitement: int, seats: int) -> tuple[int, int, int]:
    """The expected patrons drawn, those of them seated, and the seats left empty, all in halves."""
    perks = player.perks
    drawn = HALVES * max(0, excitement + perks[Effect.VISITORS])
    hooligans = (drawn * scratch.hooligan_share + SHARE_OF // 2) // SHARE_OF
    sent_back = min(drawn, HALVES * max(0, perks[Effect.SEND_BACK]))
    hooligans = max(0, hooligans - sent_back - HALVES * max(0, perks[Effect.REDRAWS]))
    patrons = drawn - sent_back - hooligans
    room = max(0, HALVES * seats - hooligans) + HALVES * patron_seats(player)
    return patrons, min(patrons, room), max(0, room - patrons)


@kernel
def planned_visitors(scratch: Scratch, pack: Components, player: Player, plan: RoundPlan) -> tuple[int, int]:
    """The patrons drawn and those seated, in halves, once the plan's dinosaurs are there."""
    excitement = min(pack.rules.max_excitement, player.excitement + plan.excitement)
    seats = open_seats(player) + plan.dinosaurs * pack.rules.dinosaur_seats
    patrons, seated, _ = _expected_visitors(scratch, player, excitement, seats)
    return patrons, seated


@kernel
def uncovered(player: Player, pips: int) -> int:
    return player.threat + pips - player.security - player.perks[Effect.GUARDS] - player.perks[Effect.RESCUES]


@kernel
def _visitors(scratch: Scratch, pack: Components, player: Player, pips: int, inputs: ParkInputs) -> None:
    patrons, seated, spare = _expected_visitors(scratch, player, player.excitement, open_seats(player))
    inputs.visitors, inputs.seated = capped(patrons, _MAX_HALVES), capped(seated, _MAX_HALVES)
    inputs.spare_seats = min(FEW, spare)
    if player.perks[Effect.DOUBLING] > 0:
        doubled, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING])
        inputs.doubled = capped(min(doubled, seated // HALVES), FEW)
    inputs.eaten = capped(min(uncovered(player, pips), patrons // HALVES + 1), FEW)
    inputs.spare_security = capped(-uncovered(player, pips), 3)


@kernel
def _with_plan(scratch: Scratch, game: Game, pack: Components, pips: int, inputs: ParkInputs) -> None:
    player, plan = game.players[game.seat], scratch.outlook.plan
    scratch.visitors, scratch.seated = planned_visitors(scratch, pack, player, plan)
    exposed = capped(uncovered(player, pips) + plan.threat, FEW)
    inputs.planned_seated, inputs.planned_eaten = capped(scratch.seated, _MAX_HALVES), exposed
    spare = inputs.workers_now - plan.workers - exposed
    inputs.spare_workers, inputs.missing_workers = capped(spare, 6), capped(-spare, 6)
    secured = capped(inputs.workers_now - plan.workers, exposed)
    lost = min(exposed - secured, scratch.visitors // HALVES)
    scratch.seated = max(0, scratch.seated - HALVES * lost)
    scratch.track_gain = scratch.seated * pack.rules.patron_points - HALVES * lost * pack.rules.eaten_penalty
    cost = plan.paddock_cost + secured * inputs.security_price
    inputs.planned_cost, inputs.planned_shortfall = capped(cost, 20), capped(cost - player.money, FEW)


@kernel
def observe_lead(scratch: Scratch, game: Game, pack: Components, score: int, inputs: ParkInputs) -> None:
    if pack.players == 1:
        return
    inputs.lead = signed((score - scratch.best_rival) // 2, 20)
    inputs.close_lead = signed(
        score + scratch.track_gain // HALVES + scratch.outlook.plan.points - scratch.best_rival, 10
    )
