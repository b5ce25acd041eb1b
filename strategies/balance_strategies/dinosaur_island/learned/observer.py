"""How the network observes Dinosaur Island, and where it looks ahead.

A move is tried on a copy of what the seat can see, and only the inputs that it may change are worked out
again.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.core.moves import Moves, kind_of, target_of
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules.abilities import gain_ability, react_to_own_event
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import shuffle_stack
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.game import apply, is_over, legal_moves, make_move, play_on
from balance_sim.dinosaur_island.rules.moves import Move, is_solo_move
from balance_sim.dinosaur_island.rules.objectives import claim_objectives
from balance_sim.dinosaur_island.rules.owed import next_owed
from balance_sim.dinosaur_island.rules.perks import refresh_varying_perks
from balance_sim.dinosaur_island.rules.state import (
    Chance,
    Game,
    Phase,
    Question,
    State,
    before_park,
    before_work,
)
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, DNA_KINDS
from balance_strategies.dinosaur_island.learned.dinosaurs import observe_breeding, observe_plan
from balance_strategies.dinosaur_island.learned.dna import observe_dice, observe_store, wild_dna
from balance_strategies.dinosaur_island.learned.holdings import (
    observe_holdings,
    observe_showing,
    observe_slots,
)
from balance_strategies.dinosaur_island.learned.inputs import Inputs
from balance_strategies.dinosaur_island.learned.moves import MoveInputs, describe_move
from balance_strategies.dinosaur_island.learned.park import HALVES, observe_lead, observe_park, workers_now
from balance_strategies.dinosaur_island.learned.races import observe_races, observe_timing
from balance_strategies.dinosaur_island.learned.rivals import observe_order, observe_rivals, standing
from balance_strategies.dinosaur_island.learned.scratch import Breeding, Scratch
from balance_strategies.dinosaur_island.learned.table import observe_table, rounds_to_limit
from balance_strategies.network.layers import Layers
from balance_strategies.network.observer import Horizon, LookAheadAction, Observer, Rollouts
from balance_strategies.network.valuing import NetworkWorkspace, first_best

# `expert` looks ahead from the market to the end of its own work, since there is no chance on the way.
# Looking ahead from research or from work gains far less for its time.
_MARKET_CANDIDATES = 2

POINT = 1 / 16  # One point of score is worth this much reward.
# The spreads are in points, and were fitted to who won at every player count and length.
_LAST_SPREAD, _SPREAD_PER_ROUND = 2.7, 3.5
_WIN = 8  # A win is worth this many points on top of the lead.
# Each round after the last free one costs every seat some points. Otherwise a leader whose lead grows would
# never end the game.
_LAST_FREE_ROUND, _ROUND_COST = 9, 3
_PHASES = ("research", "market", "workers", "park")
_PHASE_COUNT = len(_PHASES)
_LAST_ROUND, _SOLO = 1, 2  # These number the second and the third set of stages.
_TAKES_A_CARD = enum_set((Move.TAKE_RECIPE, Move.BUY, Move.BUY_FROM_STACK, Move.DISCARD))
_CHANGES_EXHIBITS = enum_set((Move.TAKE_RECIPE, Move.CREATE, Move.ENLARGE, Move.FREE_PADDOCK))
_CHANGES_CARDS = enum_set((Move.BUY, Move.BUY_FROM_STACK, Move.BUY_LEVEL_TWO, Move.FIRE, Move.COVER))


@kernel
def question_of(game: Game) -> int:
    return game.question


@kernel
def candidates(seen: Game) -> int:
    return _MARKET_CANDIDATES if seen.question == Question.MARKET else 1


@kernel
def turn(seen: Game, game: Game) -> int:
    if not before_park(game.phase) or game.round_number > seen.round_number:
        return LookAheadAction.BEYOND.value
    is_hidden = game.phase == Phase.WORKERS and game.seat != seen.seat
    return LookAheadAction.SKIPPED.value if is_hidden else LookAheadAction.PLAYED.value


HORIZON = Horizon(candidates, turn)


@kernel
def follow_up(state: State, pack: Components) -> None:
    """Apply what follows a move at once for the seat that made it, before the network values the position.

    A specialist or a tile that waits for a place counts as having one.
    """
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
    refresh_varying_perks(game, pack, player)
    if not pack.solo_rounds:
        claim_objectives(game, player)


class _Workspace(NetworkWorkspace, Protocol):
    state: State
    chance: Chance
    moves: Moves


@kernel
def _is_between_roll_and_park(game: Game, pack: Components) -> bool:
    is_rolled = game.phase == Phase.RESEARCH and game.turn > pack.players
    return is_rolled or game.phase == Phase.MARKET or game.phase == Phase.WORKERS


@kernel
def _ask_to_work(game: Game, pack: Components, place: int) -> None:
    """Make it that seat's turn. One that has finished is left with the move that stops."""
    game.seat = game.order[place]
    player = game.players[game.seat]
    if place >= game.turn:
        player.turns.workers_left = max(0, workers(pack, player) + player.turns.extra_workers)
    elif player.turns.stopped:
        player.turns.workers_left = 0
    owed = next_owed(pack, player)
    game.question = Question.WORK if owed == Question.NOTHING else owed


def _build(value_moves: Callable[..., None]) -> Callable[..., bool]:
    """Build the rollout that finds every seat's value in a position of a replay.

    The network knows a position only as a seat sees it at its own choice, so the rollout plays on until each
    seat has had one. From the park to the next roll, that involves chance. In the worker phase all seats
    choose at once, so nothing is played.
    """

    @kernel
    def best_move(pack: Components, layers: Layers, workspace: _Workspace, is_noted: bool) -> int:
        """The network's best move. With `is_noted`, its value is recorded as the seat's forecast."""
        game, moves, search_context = workspace.state.game, workspace.moves, workspace.search_context
        legal_moves(game, pack, moves)
        if moves.count == 1 and not is_noted:
            return moves.codes[0]
        value_moves(game, pack, moves, layers, workspace, layers.efforts[game.question].reach, is_noted)
        best = first_best(search_context.values, moves.count)
        if is_noted:
            search_context.forecast.latest[game.seat] = search_context.values[best]
        return moves.codes[best]

    @kernel
    def roll_out(
        pack: Components, agent: object, layers: Layers, workspace: _Workspace, stream: Stream
    ) -> bool:
        state, chance = workspace.state, workspace.chance
        game, waiting = state.game, (1 << pack.players) - 1
        if is_over(game):
            return False
        clear_record(state.history)
        has_chance = not _is_between_roll_and_park(game, pack)
        if has_chance:
            chance.stream = stream
            for deck in range(DECKS):
                shuffle_stack(game, pack, chance, deck)
        if workspace.search_context.forecast.is_before_move and game.question != Question.NOTHING:
            make_move(state, pack, best_move(pack, layers, workspace, False))
        if game.phase == Phase.WORKERS and game.turn > 0:
            follow_up(state, pack)
            game.event.times = 0
        else:
            play_on(state, pack, chance)
        while waiting and game.phase != Phase.WORKERS and not is_over(game):
            is_noted = is_in(game.seat, waiting) and _is_between_roll_and_park(game, pack)
            waiting -= int(is_noted) << game.seat
            apply(state, pack, chance, best_move(pack, layers, workspace, is_noted))
        for place in range(pack.players if game.phase == Phase.WORKERS else 0):
            if is_in(game.order[place], waiting):
                _ask_to_work(game, pack, place)
                best_move(pack, layers, workspace, True)
        return has_chance

    return roll_out


ROLLOUTS = Rollouts(_build, count=12)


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
    """Undo a move.

    Only what the inputs or another move would read is restored, which is far less than the whole game.
    """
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
    """Fill the groups of inputs that any move may change. Returns the stage and the baseline."""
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
    # The baseline counts single dollars and what this round should still bring, which leaves the network few
    # jumps to smooth out.
    odd_dollars = player.money % pack.rules.dollars_per_point / pack.rules.dollars_per_point
    prospect = score + odd_dollars + scratch.outlook.plan.points + scratch.track_gain / HALVES
    return _stage(game, pack, is_last), (prospect - scratch.rival_score) * POINT


@kernel
def _observe_open_slots(scratch: Scratch, game: Game, pack: Components, inputs: Inputs) -> None:
    """Fill the inputs for the open slots.

    Once the seat's work is done, the plan is for the next round, with all its slots.
    """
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
    """Each seat's reward: its lead over the midpoint of the best rival and the rivals' mean, plus a bonus for
    a win and less a cost for a long game.

    In a solo game, the reward is the score.
    """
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
    weights = np.exp((values - values.max()) / POINT / (_LAST_SPREAD + _SPREAD_PER_ROUND * rounds_left**0.5))
    return np.asarray(weights / weights.sum())


OBSERVER = Observer(
    inputs=Inputs,
    stages=tuple(f"{phase}{when}" for when in ("", ", last round", ", solo") for phase in _PHASES),
    observe=observe,
    observe_move=observe_move,
    move_inputs=MoveInputs,
    describe_move=describe_move,
    questions=tuple(question.name.lower() for question in Question),
    question_of=question_of,
    rewards=rewards,
    win_chances=win_chances,
    counts_points=True,
    horizon=HORIZON,
    rollouts=ROLLOUTS,
    unit=POINT,
)
