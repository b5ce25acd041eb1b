"""One pass of the network over what a seat sees, which gives each of its moves a chance, and it a value."""

import math
from typing import Any

import numpy as np

from balance_sim.core.chance import Rng, Stream, below, branch, fraction
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, copy_record
from balance_sim.core.vectors import (
    add_lanes,
    add_rows,
    clear_lanes,
    rectified_dot,
    take_changes,
)
from balance_sim.kit.copying import copy_position
from balance_sim.kit.memory.imagining import imagine, see
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.moves import DETAIL_BITS, MAX_DETAILS
from balance_sim.kit.records import Components, Game, GameState
from balance_sim.kit.results import ask_rule, ranked_score
from balance_sim.kit.running.dispatch import Rule, detail_of
from balance_sim.kit.verbs import make_move
from balance_strategies.kit.encoding import (
    Encoder,
    Sight,
    Source,
    add_choice,
    add_number,
    add_value,
    encode_view,
    encoder_at,
    whole,
)
from balance_strategies.kit.records import AgentState, Workspace
from balance_strategies.network.experience import (
    NO_DESCRIPTION,
    Experience,
    experience_at,
    has_room,
    note_description,
    note_terms,
)
from balance_strategies.network.layers import (
    CACHE_BITS,
    OUTPUT_UNIT,
    Activations,
    Layers,
    layers_at,
    output_of,
    prepare_policy,
    prepare_value,
)

_IMAGINING = -7  # This is a source of chance within the seat's own stream.
# A key is never 0. That of a move is its code, and that of a trial has the kind, the sequel and two gains.
MOVE_KEY, TRIAL_KEY = 1 << 60, 1 << 61
_FIELD_BITS = 12
_FIELD_MASK, _MAX_GAIN = (1 << _FIELD_BITS) - 1, (1 << _FIELD_BITS - 1) - 1
_AGAIN, _RIVAL, _LEVEL = 0, 1, 3
_OPENINGS = np.uint64(1)  # This is a stream.
_HASH, _HASH_PRIME = 0x9E3779B1, (1 << 31) - 1
_SQUARINGS = 6
_LEAST_LOGIT = -40.0


@kernel
def own_score(game: GameState, pack: Components, seat: int) -> float:
    """The number that a seat works on: its score, or a co-op's progress."""
    if pack.is_cooperative and pack.has_progress:
        return ask_rule(game, pack, Rule.PROGRESS.value, 0)
    return ranked_score(game, pack, seat) if pack.has_score else 0.0


@kernel
def _scored_seats(pack: Components) -> int:
    return 1 if pack.is_cooperative or not pack.has_score else pack.players


@kernel
def look(game: Game, pack: Components, layers: Layers, workspace: Workspace, stream: Stream) -> int:
    """Bring the seat's accumulator up to what it sees, and return how many inputs have changed."""
    sight, work = workspace.sight, workspace.search_context.activations
    encoder, accumulator = encoder_at(sight.encoder), layers.accumulators[game.seat]
    sight.own, sight.players = game.seat, pack.players
    for place in range(pack.players):
        seat = game.seat + place
        sight.seats[place] = seat if seat < pack.players else seat - pack.players
    known = see(sight.seen, pack, game, game.seat)
    encode_view(sight, encoder, pack, known, layers.traits.sees_seat != 0)
    if encoder.score_peeks or layers.tried_kinds:
        imagine(sight.seen, pack, known, sight.desk, stream)
    _encode_scores(sight, encoder, pack, layers.traits.score_scale)
    if accumulator.is_stale:
        accumulator.is_stale = False
        clear_lanes(accumulator.inputs, encoder.lanes)
    count = take_changes(work.places, work.amounts, accumulator.inputs, sight.inputs, encoder.lanes)
    add_rows(accumulator.sums, accumulator.sums, layers.first, work.places, work.amounts, count)
    prepare_policy(layers, accumulator, 0, work)
    return count


@kernel
def _encode_scores(sight: Sight, encoder: Encoder, pack: Components, scale: float) -> None:
    seats = _scored_seats(pack)
    for place in range(seats):
        seat = sight.seats[place]
        sight.scores[place] = score = own_score(sight.seen, pack, seat)
        sight.sides[place] = (
            int(ask_rule(sight.seen, pack, Rule.SIDE.value, seat)) if pack.has_sides else seat
        )
        add_number(sight.inputs, encoder, encoder.features[encoder.scores[place]], whole(scale * score))
    best = -math.inf
    for place in range(1, seats):
        best = best if sight.sides[place] == sight.sides[0] else max(best, sight.scores[place])
    if best > -math.inf:
        add_number(
            sight.inputs, encoder, encoder.features[encoder.lead], whole(scale * (sight.scores[0] - best))
        )


@kernel
def _trial_key(sight: Sight, pack: Components, move: int, kind: int, scale: float) -> int:
    """Make a move in the imagined position, and sum up what it did at once."""
    trial, rivals, gift, best = sight.trial, 0, 0.0, -math.inf
    copy_position(trial, sight.seen, pack)
    make_move(trial, pack, move)
    own = own_score(trial, pack, sight.own)
    for place in range(1, _scored_seats(pack)):
        if sight.sides[place] != sight.sides[0]:
            score = own_score(trial, pack, sight.seats[place])
            rivals, gift, best = rivals + 1, gift + score - sight.scores[place], max(best, score)
    sequel = _AGAIN if trial.seat == sight.own else _RIVAL
    if trial.kit.is_over and pack.names_winners:
        sequel = _LEVEL - 1 + 2 * int(ask_rule(trial, pack, Rule.HAS_WON.value, sight.own))
    elif trial.kit.is_over:
        sequel = _LEVEL + (int(own > best) - int(own < best) if rivals else 0)
    key = kind << _FIELD_BITS | sequel
    for gain in (own - sight.scores[0], gift):
        key = key << _FIELD_BITS | max(-_MAX_GAIN, min(_MAX_GAIN, whole(scale * gain))) + _MAX_GAIN
    return key | TRIAL_KEY


def outcome_of(keys: Any) -> Any:
    """The keys of trials, less whose move comes next."""
    return np.where(keys >> 2 * _FIELD_BITS & _FIELD_MASK == _RIVAL, keys ^ _RIVAL << 2 * _FIELD_BITS, keys)


def shows_gain(keys: Any) -> Any:
    """Whether each trial changed the seat's own score."""
    return keys >> _FIELD_BITS & _FIELD_MASK != _MAX_GAIN


@kernel
def kind_of(encoder: Encoder, move: int) -> int:
    return (detail_of(move, encoder.kind_detail) if encoder.kind_detail != NONE else 0) - encoder.lowest_kind


@kernel
def _move_key(sight: Sight, encoder: Encoder, move: int) -> int:
    """The move's code, with each seat in it counted from the seat to move."""
    for place in range(MAX_DETAILS if encoder.seat_details else 0):
        seat = detail_of(move, place)
        if encoder.seat_details >> place & 1 and 0 <= seat < sight.players:
            move += (sight.players * int(seat < sight.own) - sight.own) << place * DETAIL_BITS
    return move | MOVE_KEY


@kernel
def _describe(sight: Sight, encoder: Encoder, key: int) -> None:
    """Fill the move's inputs from its key."""
    cells = sight.move_inputs
    if key & TRIAL_KEY:
        kind = encoder.kinds[key >> 3 * _FIELD_BITS & _FIELD_MASK]
        add_choice(cells, encoder, encoder.features[kind.sequel], key >> 2 * _FIELD_BITS & _FIELD_MASK)
        add_number(
            cells, encoder, encoder.features[kind.gain], (key >> _FIELD_BITS & _FIELD_MASK) - _MAX_GAIN
        )
        add_number(cells, encoder, encoder.features[kind.rivals_gain], (key & _FIELD_MASK) - _MAX_GAIN)
        return
    kind = encoder.kinds[kind_of(encoder, key)]
    cells[kind.input] = 1
    for place in range(MAX_DETAILS):
        if kind.details[place] != NONE:
            feature, value = encoder.features[kind.details[place]], detail_of(key, place)
            if feature.coding == Source.SEAT:
                value = sight.seats[value] if 0 <= value < sight.players else NONE
            elif feature.coding == Source.NUMBER and 0 <= value - feature.low < feature.count:
                cells[feature.first + value - feature.low] = 1
            add_value(cells, sight, encoder, feature, value)


@kernel
def _slot_of(key: int, layers: Layers, workspace: Workspace, is_logged: bool) -> int:
    """Return the place in the cache that holds a key's sums, and work them out if none does."""
    slot = (key % _HASH_PRIME * _HASH >> 32 - CACHE_BITS) & (1 << CACHE_BITS) - 1
    if layers.keys[slot] != key:
        sight, work, sums = workspace.sight, workspace.search_context.activations, layers.cache[slot]
        encoder = encoder_at(sight.encoder)
        _describe(sight, encoder, key)
        # The inputs are compared with zeros, which also clears them for the next move.
        count = take_changes(work.places, work.amounts, sight.move_inputs, work.zeros, encoder.move_lanes)
        for term in range(count):
            work.amounts[term] = -work.amounts[term]
        add_rows(sums.shifts, work.zeros, layers.moves, work.places, work.amounts, count)
        add_rows(sums.factors, work.zeros, layers.factors, work.places, work.amounts, count)
        layers.keys[slot] = key
        if is_logged:
            experience = experience_at(workspace.search_context.experience)
            layers.logged_as[slot] = note_description(experience, key, sums, work, count)
    return slot


@kernel
def _add_sums(layers: Layers, slot: int, work: Activations) -> None:
    add_lanes(work.with_move, 0, layers.cache[slot].shifts)
    add_lanes(work.factors, 0, layers.cache[slot].factors)


@kernel
def find_logits(
    pack: Components, moves: Moves, layers: Layers, workspace: Workspace, is_logged: bool
) -> None:
    """Fill the logits, in the position that was last looked at."""
    sight, context, traits = workspace.sight, workspace.search_context, layers.traits
    encoder, work = encoder_at(sight.encoder), context.activations
    for index in range(moves.count):
        move, tried_as = moves.codes[index], NO_DESCRIPTION
        copy_record(work.with_move, work.position)
        copy_record(work.factors, layers.logit)
        kind = kind_of(encoder, move)
        if layers.tried_kinds >> kind & 1:
            slot = _slot_of(
                _trial_key(sight, pack, move, kind, traits.score_scale), layers, workspace, is_logged
            )
            tried_as = layers.logged_as[slot]
            _add_sums(layers, slot, work)
        slot = _slot_of(_move_key(sight, encoder, move), layers, workspace, is_logged)
        _add_sums(layers, slot, work)
        context.logits[index] = rectified_dot(work.with_move, work.factors) * OUTPUT_UNIT
        if is_logged:
            experience = experience_at(context.experience)
            option = experience.options[experience.option_count + index]
            option.move, option.trial = layers.logged_as[slot], tried_as


@kernel
def exp(power: float) -> float:
    """e to a power of at most 0. It only adds and multiplies, so every processor gets the same bits."""
    small = max(power, _LEAST_LOGIT) / (1 << _SQUARINGS)
    result = 1 + small * (1 + small * (1 / 2 + small / 6))
    for _ in range(_SQUARINGS):
        result *= result
    return result


@kernel
def softmax(chances: Array[float], logits: Array[float], count: int, sharpness: float) -> None:
    top, total = logits[0], 0.0
    for index in range(1, count):
        top = max(top, logits[index])
    for index in range(count):
        chances[index] = exp(sharpness * (logits[index] - top))
        total += chances[index]
    for index in range(count):
        chances[index] *= 1 / total


@kernel
def drawn(chances: Array[float], count: int, draw: float) -> int:
    """The index at which the chances add up to more than the draw."""
    index = last = 0
    for place in range(count):
        draw -= chances[place]
        index += int(draw >= 0)
        last = place if chances[place] > 0 else last
    return min(index, last)


@kernel
def next_fraction(rng: Rng) -> float:
    rng.draws += 1
    return fraction(rng.stream, rng.draws)


@kernel
def _log_decision(
    experience: Experience, pack: Components, count: int, chosen: int, layers: Layers, workspace: Workspace
) -> None:
    context, seat = workspace.search_context, workspace.sight.own
    decision, work, first = (
        experience.decisions[experience.decision_count],
        context.activations,
        experience.option_count,
    )
    prepare_value(layers.heads[0], work)
    for place in range(pack.players):
        decision.outputs[place] = output_of(layers.heads[0], place, work)
        decision.outputs[MAX_SEATS + place] = output_of(layers.heads[0], MAX_SEATS + place, work)
    copy_record(decision.sums, layers.accumulators[seat].sums)
    copy_record(decision.position, work.position)
    copy_record(decision.hidden, work.hidden)
    decision.seat, decision.score = seat, workspace.sight.scores[0]
    decision.first_option, decision.end_option, decision.chosen = first, first + count, first + chosen
    for index in range(count):
        option = experience.options[first + index]
        option.chance, option.logit = context.chances[index], context.logits[index]
    experience.option_count += count
    experience.decision_count += 1


@kernel
def note_chances(game: Game, layers: Layers, workspace: Workspace) -> None:
    """Leave each seat's chance of winning in the game, as judged by the seat that has just looked."""
    sight, work = workspace.sight, workspace.search_context.activations
    prepare_value(layers.heads[0], work)
    for place in range(sight.players):
        game.chances[sight.seats[place]] = output_of(layers.heads[0], place, work)
    game.has_chances = layers.traits.win_weight > 0  # A network that plays for points has learnt none.


@kernel
def layers_of(agent: AgentState, workspace: Workspace) -> Layers:
    entrant = workspace.search_context.entrants[agent.entrant]
    return layers_at(entrant.networks[agent.context.game_number % entrant.count])


@kernel
def _random_opening(layers: Layers, game_number: int) -> int:
    """Half of the games of training open with some random moves, so that the network meets odd positions."""
    return below(_OPENINGS, game_number, 2 * layers.longest_opening + 1) - layers.longest_opening


def by_policy(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: Workspace) -> int:
    context, rng, layers = workspace.search_context, agent.context.rng, layers_of(agent, workspace)
    traits, is_logged = layers.traits, context.entrants[agent.entrant].is_learning
    if game.kit.moves_made > layers.patience or (
        is_logged and not has_room(experience_at(context.experience))
    ):
        return int(next_fraction(rng) * moves.count)
    if is_logged and game.kit.moves_made < _random_opening(layers, agent.context.game_number):
        return int(next_fraction(rng) * moves.count)
    changes = look(game, pack, layers, workspace, branch(rng.stream, _IMAGINING, agent.context.decisions))
    if is_logged:
        experience = experience_at(context.experience)
        decision = experience.decisions[experience.decision_count]
        decision.game, decision.first_term = (
            experience.games_before + agent.context.row,
            experience.term_count,
        )
        note_terms(experience, context.activations, changes)
        decision.end_term = experience.term_count
    if game.wants_chances:
        note_chances(game, layers, workspace)
    find_logits(pack, moves, layers, workspace, is_logged)
    sharpness = traits.sharpness
    if agent.weights.slip > 0:  # A person mostly errs between moves that are close.
        sharpness = 1 / (1 + agent.weights.slip)
    softmax(context.chances, context.logits, moves.count, sharpness)
    chosen = drawn(context.chances, moves.count, next_fraction(rng))
    if is_logged:
        _log_decision(experience_at(context.experience), pack, moves.count, chosen, layers, workspace)
    return chosen
