"""The inputs for the seat's cards, by what they do, and for the cards on show."""

import numpy as np

from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.clauses import (
    CLASSES,
    EVERY_CLASS,
    FIRST_EVENT,
    Clause,
    ClauseEffect,
    Condition,
    When,
)
from balance_sim.dinosaur_island.rules.components import Components, Tile
from balance_sim.dinosaur_island.rules.counts import amount_of, count_of, holds
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.market import price_of, specialist_limit
from balance_sim.dinosaur_island.rules.state import Game, Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    COLOUR_GAINS,
    MARKET_DECKS,
    NONE,
    Deck,
    Effect,
)
from balance_strategies.dinosaur_island.learned.inputs import (
    COUNT_INPUTS,
    GAIN_INPUTS,
    KINDS,
    PERK_INPUTS,
    PERKS,
    RECIPE_CLASSES,
    HoldingInputs,
    ShowingInputs,
    SlotInputs,
    add_to,
    capped,
    signed,
)
from balance_strategies.dinosaur_island.learned.scratch import MAX_PLANNED, Slots

# Rare effects share the input of the one that they are most like.
_LIKE = {
    **dict.fromkeys(COLOUR_GAINS[:BASIC_KINDS], Effect.BASIC_DNA),
    **dict.fromkeys(COLOUR_GAINS[BASIC_KINDS:], Effect.ADVANCED_DNA),
    **dict.fromkeys((Effect.PATRON_SEATS, Effect.CHEF_SEATS), Effect.SEATS),
    **dict.fromkeys((Effect.PADDOCK_DISCOUNT, Effect.ATTRACTION_DISCOUNT), Effect.SECURITY_DISCOUNT),
    **dict.fromkeys((Effect.FREE_HIRE, Effect.HOOLIGAN_FEE, Effect.DIE_MONEY), Effect.MONEY),
    Effect.BONUS: Effect.PADDOCK,
    Effect.SEND_BACK: Effect.REDRAWS,
    Effect.RESCUES: Effect.GUARDS,
    Effect.BASIC_DISCOUNT: Effect.BASIC_DNA,
    Effect.ADVANCED_DISCOUNT: Effect.ADVANCED_DNA,
}
GAIN_OF = np.array(
    [
        GAIN_INPUTS.index(like) if (like := _LIKE.get(effect, effect)) in GAIN_INPUTS else NONE
        for effect in Effect
    ]
)
PERK_OF = np.array([PERK_INPUTS.index(effect) if effect in PERK_INPUTS else NONE for effect in Effect])
_PERK_EFFECTS = np.array(PERK_INPUTS, np.int64)
_COUNT_OF = np.array(
    [COUNT_INPUTS.index(count) if count in COUNT_INPUTS else NONE for count in range(max(COUNT_INPUTS) + 1)]
)
_LARGE_GOODS = enum_set(
    (Effect.ADVANCED_DNA, Effect.EXCITEMENT, Effect.WORKERS, Effect.PADDOCK, *COLOUR_GAINS[BASIC_KINDS:])
)
_THIRDS = 3  # There are three kinds of attraction, and three stacks of recipes.
_FEW = 8
_DEAR = 16  # A card of this many dollars or more has a cheapness of 0.


@kernel
def observe_showing(game: Game, pack: Components, inputs: ShowingInputs) -> None:
    clear_record(inputs)
    player = game.players[game.seat]
    for row in range(pack.row_count):
        card = game.decks[Deck.ATTRACTIONS].showing[row]
        if card != NONE:
            attraction = pack.attractions[card]
            price = price_of(pack, player, Deck.ATTRACTIONS.value, card, game.settings.row_prices[row])
            inputs.cheapest[attraction.kind] = max(inputs.cheapest[attraction.kind], _DEAR - price)
            inputs.attractions[attraction.kind] += 1
            inputs.most_seats = max(inputs.most_seats, min(4, attraction.seats))
        card = game.decks[Deck.SPECIALISTS].showing[row]
        if card != NONE:
            inputs.most_workers = max(inputs.most_workers, min(3, pack.specialists[card].workers))
        inputs.lab_upgrades += game.decks[Deck.LAB_UPGRADES].showing[row] != NONE
    for stack in range(RECIPE_CLASSES - 1):
        for place in range(pack.rules.face_up_recipes):
            inputs.recipes[stack] |= game.decks[MARKET_DECKS + stack].showing[place] != NONE


@kernel
def observe_holdings(game: Game, pack: Components, player: Player, inputs: HoldingInputs) -> None:
    clear_record(inputs)
    inputs.workers = capped(workers(pack, player), 12)
    inputs.many_workers = capped(workers(pack, player) - 5, _FEW)
    inputs.specialists = player.specialist_count
    inputs.specialist_room = capped(specialist_limit(game, pack) - player.specialist_count, 4)
    inputs.must_fire, inputs.must_cover = game.question == Question.FIRE, game.question == Question.COVER
    inputs.free_hires = capped(player.free_hires, 2)
    for space in range(pack.lab_spaces):
        inputs.lab_room += player.lab[space] == NONE
    for kind in range(KINDS):
        inputs.attractions[kind] = capped(player.attraction_kinds[kind], _FEW)
    for index in range(PERKS):
        perk = _PERK_EFFECTS[index]
        inputs.perks[index] = signed(player.perks[perk] - player.round_perks[perk], _FEW)
    for card_class in range(CLASSES if pack.interacting else 0):
        add_to(inputs.class_discounts, 0, player.discounts[card_class].basic)
        add_to(inputs.class_discounts, 1, player.discounts[card_class].advanced)
        add_to(inputs.class_discounts, 2, player.discounts[card_class].dollars)
    for index in range(player.ability_count):
        ability = pack.abilities[player.abilities[index]]
        for number in range(ability.clause_count):
            if ability.clauses[number].when != When.ONCE:
                _clause(game, pack, player, ability.clauses[number], inputs)


@kernel
def _clause(game: Game, pack: Components, player: Player, clause: Clause, inputs: HoldingInputs) -> None:
    is_met = holds(game, pack, player, clause)
    if not is_met and clause.condition == Condition.AT_LEAST:
        missing = clause.threshold - count_of(game, pack, player, clause.count)
        inputs.dormant_distance = capped(inputs.dormant_distance + missing, 16)
    for index in range(clause.effect_count):
        effect = clause.effects[index]
        gain, amount = GAIN_OF[effect.effect], amount_of(game, pack, player, effect)
        if effect.count != NONE:
            _growth(clause, effect, inputs)
        if clause.when == When.AT_END:
            inputs.dormant_end_points = signed(inputs.dormant_end_points + amount * (not is_met), 16)
        elif gain == NONE:
            continue
        elif not is_met:
            add_to(inputs.dormant, gain, amount)
        elif clause.when >= FIRST_EVENT:
            add_to(inputs.from_events, gain, amount)
            _event(clause, effect.effect, amount, inputs)
        elif clause.when != When.ONGOING:
            add_to(inputs.income, gain, amount)


@kernel
def _goods(effect: int, amount: int) -> int:
    """A rough size for an amount of any effect. Large goods count double, and threat counts as a loss."""
    return -amount if effect == Effect.THREAT else amount * (2 if is_in(effect, _LARGE_GOODS) else 1)


@kernel
def _growth(clause: Clause, effect: ClauseEffect, inputs: HoldingInputs) -> None:
    counted = inputs.end_points_per if clause.when == When.AT_END else inputs.gains_per
    add_to(counted, _COUNT_OF[effect.count], -(-2 * _goods(effect.effect, effect.amount) // effect.per))


@kernel
def _event(clause: Clause, effect: int, amount: int, inputs: HoldingInputs) -> None:
    thirds = _THIRDS if clause.classes == EVERY_CLASS else 0
    for card_class in range(CLASSES):
        thirds += is_in(card_class, clause.classes)
    amount = _goods(effect, amount) * thirds
    event = int(clause.when != When.DIE) if clause.rival else clause.when - FIRST_EVENT
    if effect == Effect.MONEY and clause.rival:
        add_to(inputs.rival_event_money, event, amount)
    elif effect == Effect.POINTS and clause.rival:
        add_to(inputs.rival_event_points, event, amount)
    elif clause.rival:
        add_to(inputs.rival_event_goods, event, amount)
    elif effect == Effect.MONEY:
        add_to(inputs.event_money, event, amount)
    elif effect == Effect.POINTS:
        add_to(inputs.event_points, event, amount)
    else:
        add_to(inputs.event_goods, event, amount)


@kernel
def observe_slots(slots: Slots, game: Game, pack: Components, inputs: SlotInputs, only_open: bool) -> None:
    """Fill the inputs for the lab's slots, and `slots` with those for dinosaurs.

    A tile that waits for a space counts as if it had one.
    """
    clear_record(inputs)
    player, slots.create = game.players[game.seat], 0
    for space in range(pack.lab_spaces):
        if player.lab[space] != NONE:
            used = player.turns.slots_used[space] if only_open else 0
            _tile(slots, pack.tiles[player.lab[space]], used, inputs)
    if game.question == Question.COVER:
        _tile(slots, pack.tiles[game.card], 0, inputs)
    slots.refine = inputs.refine


@kernel
def _tile(slots: Slots, tile: Tile, used: int, inputs: SlotInputs) -> None:
    for slot in range(min(used, tile.slots - 1) if tile.unlimited else used, tile.slots):
        amount, needed = tile.amounts[slot], tile.workers[slot]
        if tile.effect == Effect.REFINE:
            inputs.refine = capped(inputs.refine + 1, _FEW)
        elif tile.effect == Effect.CREATE or tile.effect == Effect.REPEAT:
            _create_slot(slots, needed, inputs)
            inputs.repeats = capped(inputs.repeats + (tile.effect == Effect.REPEAT), _FEW)
        elif tile.effect == Effect.TOOL_BENCH:
            inputs.bench, inputs.bench_discount = 1, signed(inputs.bench_discount + amount, _FEW)
        elif tile.effect == Effect.BUY_SECURITY:
            inputs.security = signed(inputs.security + amount + 1, _FEW)
        elif GAIN_OF[tile.effect] != NONE:
            add_to(inputs.gifts if needed <= 1 else inputs.dear_gifts, GAIN_OF[tile.effect], amount)


@kernel
def _create_slot(slots: Slots, needed: int, inputs: SlotInputs) -> None:
    if slots.create < MAX_PLANNED:
        slots.create_workers[slots.create] = needed
        slots.create += 1
        inputs.create, inputs.create_workers = slots.create, capped(inputs.create_workers + needed, 12)
