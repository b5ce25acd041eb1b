"""How the network observes any user's game, by a list of features.

A move is tried on a copy with a fixed random stream. If the move involved no chance, the inputs describe the
position after it. Otherwise they describe the position before, and what that one outcome changed. A large
position has no room for every change, and gives its last fields as they are after that outcome.
"""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.kit.copying import copy_position
from balance_sim.kit.knowledge import Memory, luck_at
from balance_sim.kit.memory.following import copy_memory
from balance_sim.kit.memory.imagining import add_remembered, imagine, mark_unknown, see
from balance_sim.kit.public.cards import MAX_CARDS, cards_at, wide
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.moves import MAX_DETAILS
from balance_sim.kit.records import (
    Chance,
    Components,
    Game,
    GameState,
    State,
    byte_at,
    flag_at,
    real_at,
    whole_at,
)
from balance_sim.kit.results import ranked_score
from balance_sim.kit.running.dispatch import detail_of
from balance_sim.kit.verbs import apply, is_over, legal_moves, make_move
from balance_strategies.kit.forecast import redraw_chance
from balance_strategies.kit.format1_records import Feature, FeatureSource, Inputs, Scratch, Storage
from balance_strategies.network.layers import Layers
from balance_strategies.network.observer import Observer, Rollouts
from balance_strategies.network.valuing import NetworkWorkspace, first_best

STAGES = ("own turn next", "a rival's turn next", "over", "luck")
_OWN_TURN, _RIVALS_TURN, _OVER, _CHANCE = range(len(STAGES))
_FIXED_STREAM = np.uint64(687)  # This stream's first rolls are middling.
_FIXED_ROLLS = 1 << 56  # No round reaches this count of rolls, so a die shows the same in every position.
_FIXED_POINT_SCALE = 8  # A real number is read in eighths.
_LARGE = 1e9
_SIGN_BIT = 128


class _Workspace(NetworkWorkspace, Protocol):
    state: State
    chance: Chance
    moves: Moves
    scratch: Scratch
    memory: Memory


def _build(value_moves: Callable[..., None]) -> Callable[..., bool]:
    """Build the rollout that finds every seat's value in a position of a replay.

    The network knows a position only as a seat sees it at its own choice. So the rollout plays on until each
    seat has had one.
    """

    @kernel
    def roll_out(
        pack: Components, agent: object, layers: Layers, workspace: _Workspace, stream: Stream
    ) -> bool:
        game, moves, search_context = workspace.state.game, workspace.moves, workspace.search_context
        if is_over(game):
            return False
        copy_memory(game.memory, workspace.memory, pack)
        redraw_chance(game, pack, stream)
        waiting, is_noting = (1 << pack.players) - 1, not search_context.forecast.is_before_move
        while not is_over(game):
            legal_moves(game, pack, moves)
            best = 0
            if moves.count > 1:
                value_moves(game, pack, moves, layers, workspace, 0.0, True)
                best = first_best(search_context.values, moves.count)
                if is_noting and waiting >> game.seat & 1:
                    search_context.forecast.latest[game.seat] = search_context.values[best]
                    waiting -= 1 << game.seat
                if not waiting:
                    break
            apply(workspace.state, pack, workspace.chance, moves.codes[best])
            is_noting = True
        return True

    return roll_out


ROLLOUTS = Rollouts(_build, count=24)


@kernel
def _to_int(real: float) -> int:
    return int(max(-_LARGE, min(_LARGE, real))) if real == real else 0


@kernel
def _number(within: object, offset: int, feature: Feature) -> int:
    if feature.storage == Storage.REAL:
        return _to_int(_FIXED_POINT_SCALE * real_at(within, offset).value)
    if feature.storage == Storage.FLAG:
        return int(flag_at(within, offset).value)
    if feature.storage == Storage.BYTE:
        return (int(byte_at(within, offset).value) ^ _SIGN_BIT) - _SIGN_BIT
    number = whole_at(within, offset).value
    return int(number == feature.wanted) if feature.is_test else number


@kernel
def _column(pack: Components, feature: Feature, card: int) -> int:
    return _number(pack, feature.column + card * feature.row_size, feature) if 0 <= card < MAX_CARDS else 0


@kernel
def _read(scratch: Scratch, within: object, pack: Components, feature: Feature, own: int) -> int:
    if max(feature.place, feature.named) >= pack.players:
        return 0
    seat, source = (own + feature.place) % pack.players, feature.source
    offset = feature.offset + seat * feature.stride
    if source == FeatureSource.FIELD:
        return _number(within, offset, feature)
    if source == FeatureSource.SEAT_FIELD or source == FeatureSource.WHOSE_FIELD:
        named = whole_at(within, offset).value
        is_named = named == (own + feature.named) % pack.players
        return 1 if is_named else -1 if source == FeatureSource.WHOSE_FIELD and named != NONE else 0
    if source == FeatureSource.CARD_FIELD:
        return _column(pack, feature, whole_at(within, offset).value)
    if source == FeatureSource.PILE_SIZE:
        return int(cards_at(within, offset).length)
    if source == FeatureSource.PILE_TOP:
        cards = cards_at(within, offset)
        return _column(pack, feature, wide(cards.cells[cards.length - 1])) if cards.length else 0
    if source == FeatureSource.PILE_SUM:
        cards, total = cards_at(within, offset), 0
        for index in range(cards.length):
            total += _column(pack, feature, wide(cards.cells[index]))
        return total
    return _read_table(scratch, pack, feature, seat)


@kernel
def _read_table(scratch: Scratch, pack: Components, feature: Feature, seat: int) -> int:
    if feature.source == FeatureSource.SCORE:
        return _to_int(scratch.scores[seat])
    if feature.source == FeatureSource.LEAD:
        best = -math.inf if pack.players > 1 else 0.0
        for rival in range(pack.players):
            best = best if rival == seat else max(best, scratch.scores[rival])
        return _to_int(scratch.scores[seat] - best)
    return int(seat == feature.wanted) if feature.source == FeatureSource.OWN_SEAT else 1


@kernel
def _fill(
    scratch: Scratch, within: object, pack: Components, own: int, first: int, end: int, inputs: Inputs
) -> None:
    """Fill the inputs of the features from `first` up to `end`."""
    for index in range(first, end):
        feature = scratch.features[index]
        number = _read(scratch, within, pack, feature, own)
        for place in range(feature.first_input, feature.end_input):
            bucket = scratch.buckets[place]
            part = max(bucket.low, min(bucket.high, number)) - max(bucket.low, min(bucket.high, 0))
            inputs.cells[place] = part if bucket.divisor == 1 else part // bucket.divisor


@kernel
def _observe_position(
    scratch: Scratch, position: GameState, pack: Components, own: int, inputs: Inputs
) -> None:
    for seat in range(pack.players):
        scratch.scores[seat] = ranked_score(position, pack, seat)
    _fill(scratch, position, pack, own, 0, scratch.position_features, inputs)


@kernel
def observe(scratch: Scratch, game: Game, pack: Components, inputs: Inputs) -> int:
    known = see(scratch.seen, pack, game, game.seat)
    if scratch.feature_count > scratch.move_end:
        view = scratch.trial
        copy_position(view, scratch.seen, pack)
        mark_unknown(view, pack, known)
        _fill(scratch, view, pack, game.seat, scratch.move_end, scratch.tops_end, inputs)
        add_remembered(view, pack, known)
        _fill(scratch, view, pack, game.seat, scratch.tops_end, scratch.feature_count, inputs)
    imagine(scratch.seen, pack, known, scratch.desk, _FIXED_STREAM)
    for seat in range(MAX_SEATS):
        scratch.seen.kit.rolls[seat] = _FIXED_ROLLS
    _observe_position(scratch, scratch.seen, pack, game.seat, inputs)
    return _OWN_TURN


@kernel
def observe_move(
    scratch: Scratch, game: Game, pack: Components, inputs: Inputs, move: int
) -> tuple[int, float]:
    trial, count = scratch.trial, scratch.position_inputs
    copy_position(trial, scratch.seen, pack)
    make_move(trial, pack, move)
    for place in range(MAX_DETAILS):
        scratch.details.values[place] = detail_of(move, place)
    _fill(scratch, scratch.details, pack, game.seat, scratch.position_features, scratch.move_end, inputs)
    baseline = 1 / pack.players
    if scratch.has_chance and _met_chance(scratch.seen, trial, pack):
        _observe_position(scratch, trial, pack, game.seat, scratch.tried)
        for place in range(scratch.change_inputs):
            inputs.cells[count + place] = int(scratch.tried.cells[place]) - int(inputs.cells[place])
        for place in range(scratch.change_inputs, count):
            inputs.cells[place] = scratch.tried.cells[place]
        return _CHANCE, baseline
    _observe_position(scratch, trial, pack, game.seat, inputs)
    if trial.kit.is_over:
        return _OVER, baseline
    return _OWN_TURN if trial.seat == game.seat else _RIVALS_TURN, baseline


@kernel
def _met_chance(before: GameState, after: GameState, pack: Components) -> bool:
    for seat in range(pack.players):
        if after.kit.rolls[seat] != before.kit.rolls[seat]:
            return True
    for index in range(pack.pile_count):
        offset, luck = pack.hidden[index].offset, pack.hidden[index].luck
        if luck and cards_at(after, offset).length < cards_at(before, offset).length:
            return True
        if luck and luck_at(after, luck).shuffles != luck_at(before, luck).shuffles:
            return True
    return False


OBSERVER = Observer(
    Inputs,
    STAGES,
    unit=0.03,
    observe=observe,
    observe_move=observe_move,
    rollouts=ROLLOUTS,
)
