"""The network's inputs for the rivals, with what each could add to its park this round, and for the next turn
order.
"""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, clear_record, copy_record, same_record
from balance_sim.dinosaur_island.rules.components import Components, Objective, PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.gains import dna_held, workers
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.order import order_in_round
from balance_sim.dinosaur_island.rules.park import open_seats, patron_seats
from balance_sim.dinosaur_island.rules.scoring import empty_exhibits, final_score
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player, before_park
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    NONE,
    Effect,
    Face,
    Family,
    gives_dna,
    is_colour,
)
from balance_strategies.dinosaur_island.learned.dinosaurs import (
    add_to_plan,
    observe_breeding,
    planned_progress,
)
from balance_strategies.dinosaur_island.learned.dna import REFINED_FROM, top_scientist, total_grades
from balance_strategies.dinosaur_island.learned.inputs import (
    FEW,
    INPUT_CAP,
    OrderInputs,
    RivalInputs,
    capped,
    signed,
)
from balance_strategies.dinosaur_island.learned.pace import NEVER, market_turns_left, time_to_claim
from balance_strategies.dinosaur_island.learned.park import HALVES, planned_visitors, uncovered
from balance_strategies.dinosaur_island.learned.scratch import (
    Breeding,
    RaceStanding,
    Rival,
    RivalCache,
    Scratch,
)

_FAR = 100  # The unit is half a point.
_CLOSE = 5

_WORKERS_PER_DINOSAUR = 2  # This includes the dinosaur's refining or its paddock.


@kernel
def observe_order(scratch: Scratch, game: Game, pack: Components, inputs: OrderInputs) -> None:
    """Fill the inputs for the next round's turn order, in which the lowest on the track goes first."""
    clear_record(inputs)
    player, settings = game.players[game.seat], game.settings
    if pack.players == 1 or settings.turn_order != TurnOrder.SCORE:
        return
    own = HALVES * player.points + scratch.track_gain
    # Gaps are in half points, and above 0 where this seat would go earlier. Tied seats keep their order,
    # which the odd half point stands for.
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


@kernel
def standing(game: Game, pack: Components, player: Player) -> int:
    """The score now, without the penalty for empty exhibits, which there may be time to fill."""
    return final_score(game, pack, player) + empty_exhibits(player) * pack.rules.empty_exhibit_penalty


@kernel
def observe_rivals(scratch: Scratch, game: Game, pack: Components, inputs: Array[RivalInputs]) -> None:
    player = game.players[game.seat]
    scratch.outlook.market_turns = market_turns_left(game, pack, game.seat)
    if _has_changed(scratch.rival_cache, game, pack):
        _assess_rivals(scratch, game, pack, scratch.rival_cache.inputs)
    copy_record(inputs, scratch.rival_cache.inputs)
    own = standing(game, pack, player)
    for seat in range(pack.players):
        if seat != game.seat:
            rival = scratch.rivals[seat]
            inputs[rival.rank].lead = signed((rival.score - own) // 2, 20)
            inputs[rival.rank].track_lead = signed(game.players[seat].points - player.points, 8)


@kernel
def _has_changed(rival_cache: RivalCache, game: Game, pack: Components) -> bool:
    """Whether the rivals must be worked out again.

    Outside the market and the worker phase they always must, so the cache never outlasts a game.
    """
    closed = 0
    for index in range(game.goal_count):
        closed |= int(game.goals[index].claimed_round != 0) << index
    moment = game.round_number, game.phase, game.turn, game.seat, game.threat_pips, closed
    has_changed = game.phase != Phase.MARKET and game.phase != Phase.WORKERS
    is_kept = not has_changed
    for index in range(len(moment)):
        has_changed |= rival_cache.moment[index] != moment[index]
        rival_cache.moment[index] = moment[index]
    for seat in range(pack.players if is_kept else 0):
        if seat != game.seat and (
            has_changed or not same_record(rival_cache.players[seat], game.players[seat])
        ):
            copy_record(rival_cache.players[seat], game.players[seat])
            has_changed = True
    return has_changed


@kernel
def _assess_rivals(scratch: Scratch, game: Game, pack: Components, inputs: Array[RivalInputs]) -> None:
    clear_record(inputs)
    clear_record(scratch.rival_wants)
    for seat in range(pack.players):
        if seat != game.seat:
            _assess_rival(scratch, game, pack, game.players[seat], scratch.rivals[seat])
    total = scratch.best_rival = 0
    for seat in range(pack.players):
        if seat != game.seat:
            rival = scratch.rivals[seat]
            rival.rank = _rank(scratch, game, pack, seat)
            _describe(game, pack, game.players[seat], inputs[rival.rank])
            _prospects(rival, inputs[rival.rank])
            total += rival.prospect
            if rival.rank == 0:
                scratch.best_rival, scratch.leader = rival.prospect, seat
    scratch.rival_score = (scratch.best_rival + total / max(1, pack.players - 1)) / 2
    _note_progress(scratch, game, pack)


@kernel
def _assess_rival(scratch: Scratch, game: Game, pack: Components, player: Player, rival: Rival) -> None:
    clear_record(rival)
    rival.outlook.market_turns = market_turns_left(game, pack, player.seat)
    rival.score, rival.track = standing(game, pack, player), HALVES * player.points
    if before_park(game.phase):
        _plan(scratch, game, pack, player, rival)
        _expect_park(scratch, game, pack, player, rival)
    elif game.phase == Phase.PARK and player.place >= game.turn - pack.players:
        rival.seated = HALVES * player.visitors.seated_patrons
        rival.diners = min(player.food_seats, player.visitors.seated_patrons)
    gain = rival.seated * pack.rules.patron_points - HALVES * rival.eaten * pack.rules.eaten_penalty
    rival.track, rival.prospect = rival.track + gain, rival.score + rival.outlook.plan.points + gain // HALVES


@kernel
def _plan(scratch: Scratch, game: Game, pack: Components, player: Player, rival: Rival) -> None:
    refines = creates = 0
    for space in range(pack.lab_spaces):
        if player.lab[space] != NONE:
            tile = pack.tiles[player.lab[space]]
            refines += tile.slots * (tile.effect == Effect.REFINE)
            creates += tile.slots * (tile.effect == Effect.CREATE)
    breeding = scratch.breeding
    observe_breeding(breeding, pack, player, refines, scratch.rival_breeding, False)
    for index in range(min(breeding.count, creates)):
        dinosaur = breeding.dinosaurs[index]
        add_to_plan(
            rival.outlook.plan, pack.recipes[player.exhibits[dinosaur.exhibit].recipe], dinosaur.others == 0
        )
    rival.next_points = scratch.rival_breeding.next_points
    rival.outlook.next_nearness = scratch.rival_breeding.next_nearness
    if game.phase == Phase.RESEARCH and breeding.next_exhibit != NONE:
        _note_wants(scratch, breeding, game, pack, player)


@kernel
def _note_wants(scratch: Scratch, breeding: Breeding, game: Game, pack: Components, player: Player) -> None:
    """Add to `scratch.rival_wants` how much of the rival's missing DNA each die would give, counted in basic
    DNA.
    """
    recipe, grade = pack.recipes[player.exhibits[breeding.next_exhibit].recipe], top_scientist(player)
    for index in range(game.die_count if grade > 0 else 0):
        kind, amount = game.dice[index].face.kind, game.dice[index].face.amount
        if is_colour(kind):
            short = recipe.dna[kind] - breeding.stock.dna[kind]
        else:
            short = (
                breeding.nearest.missing_basic if kind == Face.BASIC else breeding.nearest.missing_advanced
            )
        size = 1 if kind < BASIC_KINDS or kind == Face.BASIC else REFINED_FROM
        scratch.rival_wants[index] += capped(short, amount * grade) * size * gives_dna(kind)


@kernel
def _expect_park(scratch: Scratch, game: Game, pack: Components, player: Player, rival: Rival) -> None:
    plan = rival.outlook.plan
    rival.visitors, seated = planned_visitors(scratch, pack, player, plan)
    spare = workers(pack, player) + player.turns.extra_workers - _WORKERS_PER_DINOSAUR * plan.dinosaurs
    secured = capped(spare, (player.money + spare) // 2)
    rival.eaten = capped(
        uncovered(player, game.threat_pips) + plan.threat - secured, rival.visitors // HALVES
    )
    rival.seated = max(0, seated - HALVES * rival.eaten)
    rival.diners = min(player.food_seats, rival.seated // HALVES)


@kernel
def _rank(scratch: Scratch, game: Game, pack: Components, seat: int) -> int:
    own, rank = scratch.rivals[seat].prospect, 0
    for other in range(pack.players):
        theirs = scratch.rivals[other].prospect
        rank += other != game.seat and (theirs > own or (theirs == own and other < seat))
    return rank


@kernel
def _prospects(rival: Rival, inputs: RivalInputs) -> None:
    inputs.coming, inputs.eaten = capped(rival.seated // HALVES, INPUT_CAP), min(FEW, rival.eaten)
    inputs.creatable, inputs.points = (
        rival.outlook.plan.dinosaurs,
        capped(rival.outlook.plan.points // 2, FEW),
    )
    inputs.next_points, inputs.next_nearness = rival.next_points, rival.outlook.next_nearness


@kernel
def _describe(game: Game, pack: Components, rival: Player, inputs: RivalInputs) -> None:
    inputs.is_there, inputs.money = 1, capped(rival.money // 2, 20)
    inputs.excitement = capped(rival.excitement + rival.perks[Effect.VISITORS], INPUT_CAP)
    inputs.seats = capped(open_seats(rival) + patron_seats(rival), INPUT_CAP)
    inputs.place = rival.place
    inputs.uncovered = signed(rival.threat - rival.security - rival.perks[Effect.GUARDS], 10)
    inputs.basic_dna = capped(dna_held(rival, 0, BASIC_KINDS), 20)
    inputs.advanced_dna = capped(dna_held(rival, BASIC_KINDS, DNA_KINDS), FEW)
    inputs.workers = capped(workers(pack, rival), FEW)
    room = 0
    for index in range(1, rival.exhibit_count):
        exhibit = rival.exhibits[index]
        room += (exhibit.paddock - exhibit.dinosaurs) * pack.recipes[exhibit.recipe].points
    inputs.room, inputs.empty = capped(room // 2, FEW), capped(empty_exhibits(rival), 4)
    inputs.exhibits, inputs.lab_upgrades = capped(rival.exhibit_count, 8), capped(rival.lab_upgrades, 8)
    inputs.specialists, inputs.free_spaces = rival.specialist_count, capped(rival.free_spaces, 16)
    if game.phase == Phase.RESEARCH:
        inputs.turns_left = capped(total_grades(rival.turns.scientists), FEW)
        inputs.top_scientist = top_scientist(rival)


@kernel
def _note_progress(scratch: Scratch, game: Game, pack: Components) -> None:
    """Record the rivals' best progress towards each open objective."""
    for index in range(game.goal_count):
        goal, race = game.goals[index], scratch.races[index]
        clear_record(race)
        race.seat, race.time = game.seat, NEVER
        for seat in range(pack.players if goal.claimed_round == 0 else 0):
            if seat != game.seat:
                _enter_race(scratch, game, pack, game.players[seat], goal.objective, race)
                race.is_claimed |= game.players[seat].claimed[index]


@kernel
def _enter_race(
    scratch: Scratch, game: Game, pack: Components, player: Player, objective: Objective, race: RaceStanding
) -> None:
    rival = scratch.rivals[player.seat]
    now, planned = _progress(game, pack, player, rival, objective)
    if race.seat == game.seat or (now, player.money) > (race.progress, game.players[race.seat].money):
        race.seat, race.turns = player.seat, rival.outlook.market_turns
    race.progress, race.planned = max(race.progress, now), max(race.planned, planned)
    time = time_to_claim(game, pack, player, rival.outlook, objective, objective.threshold - planned)
    if time < race.time + (player.seat == scratch.leader):
        race.time, race.is_leader = time, player.seat == scratch.leader


@kernel
def _progress(
    game: Game, pack: Components, player: Player, rival: Rival, objective: Objective
) -> tuple[int, int]:
    """A rival's progress as it stands, and with its plan."""
    if objective.family == Family.GATE_MONEY:
        food = rival.diners * game.settings.food_price
        taken = rival.visitors * game.settings.gate_price // HALVES + player.visitors.money
        return player.excitement * game.settings.gate_price, taken + food
    if objective.family == Family.PATRON_POINTS:
        points = pack.rules.patron_points
        return min(player.excitement, open_seats(player)) * points, rival.seated * points // HALVES
    now = progress(player, objective)
    return now, now + planned_progress(rival.outlook.plan, objective.family)
