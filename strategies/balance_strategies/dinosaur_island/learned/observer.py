"""Tries a move on a copy of what the seat can see, and works out again the inputs that it may change."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.game import make_move
from balance_sim.dinosaur_island.rules.moves import Move, is_solo_move
from balance_sim.dinosaur_island.rules.state import Game, Phase, State, before_park, before_work
from balance_sim.dinosaur_island.rules.vocabulary import DNA_KINDS
from balance_sim.enum_sets import enum_set, is_in
from balance_sim.kernel import kernel
from balance_sim.moves import kind_of, target_of
from balance_sim.records import clear_record, copy_record
from balance_strategies.dinosaur_island.learned.breeding import observe_breeding
from balance_strategies.dinosaur_island.learned.dice import observe_dice
from balance_strategies.dinosaur_island.learned.follow_up import follow_up
from balance_strategies.dinosaur_island.learned.holdings import (
    observe_holdings,
    observe_showing,
    observe_slots,
)
from balance_strategies.dinosaur_island.learned.horizon import HORIZON
from balance_strategies.dinosaur_island.learned.inputs import Inputs
from balance_strategies.dinosaur_island.learned.moves import MoveInputs, describe_move
from balance_strategies.dinosaur_island.learned.order import observe_order
from balance_strategies.dinosaur_island.learned.park import HALVES, observe_lead, observe_park, workers_now
from balance_strategies.dinosaur_island.learned.plan import observe_plan
from balance_strategies.dinosaur_island.learned.races import observe_races
from balance_strategies.dinosaur_island.learned.rivals import observe_rivals, standing
from balance_strategies.dinosaur_island.learned.rollouts import ROLLOUTS
from balance_strategies.dinosaur_island.learned.scratch import Breeding, Scratch
from balance_strategies.dinosaur_island.learned.stock import wild_dna
from balance_strategies.dinosaur_island.learned.store import observe_store
from balance_strategies.dinosaur_island.learned.table import observe_table, rounds_to_limit
from balance_strategies.dinosaur_island.learned.timing import observe_timing
from balance_strategies.network.observer import Observer

POINT = 1 / 16  # as a reward
_LAST_SPREAD, _SPREAD_A_ROUND = 2.7, 3.5  # in points; fitted to who won, at every player count and length
_WIN = 8  # points, on top of the lead
# Or a leader whose lead grows would never end the game.
_LAST_FREE_ROUND, _ROUND_COST = 9, 3  # and the points that each later round costs every seat
_PHASES = ("research", "market", "workers", "park")
_PHASE_COUNT = len(_PHASES)
_LAST_ROUND, _SOLO = 1, 2  # the second and third set of stages
_TAKES_A_CARD = enum_set((Move.TAKE_RECIPE, Move.BUY, Move.BUY_FROM_STACK, Move.DISCARD))
_CHANGES_EXHIBITS = enum_set((Move.TAKE_RECIPE, Move.CREATE, Move.ENLARGE, Move.FREE_PADDOCK))
_CHANGES_CARDS = enum_set((Move.BUY, Move.BUY_FROM_STACK, Move.BUY_LEVEL_TWO, Move.FIRE, Move.COVER))


@kernel
def observe(scratch: Scratch, game: Game, pack: Components, inputs: Inputs) -> int:
    player, scratch.has_copy = game.players[game.seat], False
    observe_table(scratch, game, pack, inputs.table)
    observe_rivals(scratch, game, pack, inputs.rivals)
    observe_showing(game, pack, inputs.showing)
    observe_holdings(game, pack, player, inputs.holdings)
    observe_slots(scratch.slots, game, pack, inputs.slots, False)
    _observe_open_slots(scratch, game, pack, inputs)
    copy_record(scratch.slots_before, scratch.slots)
    observe_dice(scratch, game, pack, inputs.dice)
    observe_breeding(scratch.breeding_before, pack, player, scratch.slots.refine, inputs.breeding, True)
    observe_store(scratch.breeding_before, player, inputs.store)
    return _observe_prospects(scratch, scratch.breeding_before, game, pack, inputs)[0]


@kernel
def observe_move(
    scratch: Scratch, seen: Game, pack: Components, inputs: Inputs, move: int
) -> tuple[int, float]:
    game, kind = scratch.state.game, kind_of(move)
    if not scratch.has_copy:
        copy_record(game, seen)
        scratch.has_copy = True
    make_own_move(scratch.state, pack, move)
    _update_cards(scratch, seen, pack, inputs, kind)
    if game.phase == Phase.RESEARCH:
        observe_dice(scratch, game, pack, inputs.dice)
    breeding = _update_dna(scratch, seen, pack, inputs, kind)
    stage, baseline = _observe_prospects(scratch, breeding, game, pack, inputs)
    _take_back(scratch.state, seen, move)
    return stage, baseline


@kernel
def _update_cards(scratch: Scratch, seen: Game, pack: Components, inputs: Inputs, kind: int) -> None:
    game = scratch.state.game
    player, before = game.players[game.seat], seen.players[seen.seat]
    has_new_card = is_in(kind, _CHANGES_CARDS)
    if is_in(kind, _TAKES_A_CARD) or pack.interacting or has_new_card:
        observe_showing(game, pack, inputs.showing)
    has_gained = player.own_workers != before.own_workers or player.free_hires != before.free_hires
    if has_new_card or has_gained or pack.interacting or player.ability_count != before.ability_count:
        observe_holdings(game, pack, player, inputs.holdings)
    copy_record(scratch.slots, scratch.slots_before)
    has_new_tile = player.lab_upgrades != before.lab_upgrades
    if has_new_tile:
        observe_slots(scratch.slots, game, pack, inputs.slots, False)
    if has_new_tile or game.phase == Phase.WORKERS:
        _observe_open_slots(scratch, game, pack, inputs)


@kernel
def _update_dna(scratch: Scratch, seen: Game, pack: Components, inputs: Inputs, kind: int) -> Breeding:
    player, before = scratch.state.game.players[seen.seat], seen.players[seen.seat]
    dna_differs = storage_differs = False
    for colour in range(DNA_KINDS):
        dna_differs |= player.dna[colour] != before.dna[colour]
        storage_differs |= player.storage[colour] != before.storage[colour]
    dna_differs |= is_in(kind, _CHANGES_EXHIBITS) or pack.interacting or wild_dna(player) != wild_dna(before)
    breeding = scratch.breeding_before
    if dna_differs or scratch.slots.refine != scratch.slots_before.refine:
        breeding = scratch.breeding
        observe_breeding(breeding, pack, player, scratch.slots.refine, inputs.breeding, True)
    if dna_differs or storage_differs:
        observe_store(breeding, player, inputs.store)
    return breeding


@kernel
def make_own_move(state: State, pack: Components, move: int) -> None:
    make_move(state, pack, move)
    follow_up(state, pack)


@kernel
def _take_back(state: State, seen: Game, move: int) -> None:
    """Restores what the inputs or another move would read, which is far less than the whole game."""
    game, kind, target = state.game, kind_of(move), target_of(move)
    if is_solo_move(kind):
        copy_record(game, seen)
        return
    copy_record(game.players[seen.seat], seen.players[seen.seat])
    copy_record(game.event, seen.event)
    game.question, game.card, game.discard_row = seen.question, seen.card, seen.discard_row
    game.cold_storage_used = seen.cold_storage_used
    state.history.purchases[seen.seat].count = 0
    if kind == Move.CLAIM_DIE:
        game.dice[target].claimed = False
    elif is_in(kind, _TAKES_A_CARD):
        copy_record(game.decks[target], seen.decks[target])


@kernel
def _observe_prospects(
    scratch: Scratch, breeding: Breeding, game: Game, pack: Components, inputs: Inputs
) -> tuple[int, float]:
    """The groups that any move may change. Returns the stage and the baseline."""
    player = game.players[game.seat]
    observe_plan(scratch, breeding, game, pack, workers_now(game, pack, player), inputs.plan)
    # In research the held die is still to be settled, and someone will probably claim the worst.
    pips = inputs.dice.second_pips if game.phase == Phase.RESEARCH else game.threat_pips
    observe_park(scratch, game, pack, pips, inputs.park)
    score = standing(game, pack, player)
    observe_lead(scratch, game, pack, score, inputs.park)
    observe_order(scratch, game, pack, inputs.order)
    scratch.outlook.next_nearness = inputs.breeding.next_nearness
    needed = observe_races(scratch, game, pack, inputs.races)
    observe_timing(scratch, game, pack, needed, inputs.timing)
    is_last = needed == 0 or rounds_to_limit(game, pack) <= 0
    # Money by the dollar, and what this round should still bring, leave the network few steps to smooth out.
    odd_dollars = player.money % pack.rules.dollars_per_point / pack.rules.dollars_per_point
    prospect = score + odd_dollars + scratch.outlook.plan.points + scratch.track_gain / HALVES
    return _stage(game, pack, is_last), (prospect - scratch.rival_score) * POINT


@kernel
def _observe_open_slots(scratch: Scratch, game: Game, pack: Components, inputs: Inputs) -> None:
    """Once the seat's work is done, the plan is for the next round, with all its slots."""
    if before_work(game.phase):
        copy_record(inputs.open_slots, inputs.slots)
    elif workers_now(game, pack, game.players[game.seat]) > 0:
        observe_slots(scratch.slots, game, pack, inputs.open_slots, True)
    else:
        clear_record(inputs.open_slots)
        scratch.slots.refine = inputs.slots.refine


@kernel
def _stage(game: Game, pack: Components, is_last: bool) -> int:
    phase = max(0, game.phase - Phase.RESEARCH.value) if before_park(game.phase) else _PHASE_COUNT - 1
    return phase + _PHASE_COUNT * (_SOLO if pack.solo_rounds else _LAST_ROUND if is_last else 0)


def rewards(results: NDArray[Any], players: int) -> NDArray[Any]:
    """The lead over a point between the best rival and the mean, and more for a win. Alone, the score."""
    scores = results["scores"][:, :players]
    if players == 1:
        return np.asarray(scores * POINT)
    rivals = np.stack([np.delete(scores, seat, axis=1) for seat in range(players)], axis=1)
    lead = scores - (rivals.max(axis=2) + rivals.mean(axis=2)) / 2
    win = _WIN * (results["seats"]["win_share"][:, :players] - 1 / players)
    delay = _ROUND_COST * np.maximum(0, results["rounds"] - _LAST_FREE_ROUND)
    return np.asarray((lead + win - delay[:, None]) * POINT)


def win_chances(values: NDArray[Any], rounds_left: float) -> NDArray[Any]:
    """A softmax of the expected leads. The longer there is to go, the less a lead counts."""
    weights = np.exp((values - values.max()) / POINT / (_LAST_SPREAD + _SPREAD_A_ROUND * rounds_left**0.5))
    return np.asarray(weights / weights.sum())


OBSERVER = Observer(
    inputs=Inputs,
    stages=tuple(f"{phase}{when}" for when in ("", ", last round", ", solo") for phase in _PHASES),
    observe=observe,
    observe_move=observe_move,
    move_inputs=MoveInputs,
    describe_move=describe_move,
    rewards=rewards,
    win_chances=win_chances,
    counts_points=True,
    horizon=HORIZON,
    rollouts=ROLLOUTS,
    unit=POINT,
)
