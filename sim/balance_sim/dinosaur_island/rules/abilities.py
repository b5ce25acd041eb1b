"""Abilities coming into play, leaving it, and acting.

An event is a move, an escape or a claim, and never something that an ability gives. So no ability sets off
another, except through the claim of an objective, which each player can make once.
"""

from balance_sim.core.kernel import is_in, kernel
from balance_sim.dinosaur_island.rules.clauses import (
    EVERY_CLASS,
    NO_ABILITY,
    Clause,
    ClauseEffect,
    When,
    concerns,
)
from balance_sim.dinosaur_island.rules.components import Components, change_setting
from balance_sim.dinosaur_island.rules.counts import amount_of, holds
from balance_sim.dinosaur_island.rules.gains import add_class_discount, receive
from balance_sim.dinosaur_island.rules.perks import refresh_perks
from balance_sim.dinosaur_island.rules.state import Game, Player, State, note_effect
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Effect


@kernel
def hold_ability(player: Player, ability: int) -> None:
    if ability != NO_ABILITY:
        player.abilities[player.ability_count] = ability
        player.ability_count += 1


@kernel
def gain_ability(state: State, pack: Components, player: Player, ability: int) -> None:
    """A card comes into play: its ongoing clauses take force, and its `once` clauses act."""
    if ability != NO_ABILITY:
        hold_ability(player, ability)
        refresh_perks(state.game, pack, player)
        _act(state, pack, player, ability, When.ONCE.value, NONE, False)


@kernel
def lose_ability(game: Game, pack: Components, player: Player, ability: int) -> None:
    if ability == NO_ABILITY:
        return
    found = False
    for index in range(player.ability_count - 1):
        found |= player.abilities[index] == ability
        if found:
            player.abilities[index] = player.abilities[index + 1]
    player.ability_count -= 1
    refresh_perks(game, pack, player)


@kernel
def fire(state: State, pack: Components, player: Player, when: int) -> None:
    """Trigger the player's clauses for one moment of the game, in the order in which they were gained."""
    if is_in(when, player.whens):
        for index in range(player.ability_count):
            _act(state, pack, player, player.abilities[index], when, NONE, False)


@kernel
def note_event(game: Game, pack: Components, when: int, card_class: int, new_ability: int) -> None:
    """Record an event of the seat to move.

    `new_ability` came into play by that event, and so does not react to it.
    """
    if pack.interacting:
        event = game.event
        event.when, event.card_class, event.times = when, card_class, 1
        event.witnesses = game.players[game.seat].ability_count - (new_ability != NO_ABILITY)


@kernel
def react(state: State, pack: Components) -> bool:
    """Run one step of the reactions to a completed move. Returns False if none is left."""
    game = state.game
    player = game.players[game.seat]
    if game.event.times > 0:
        game.event.times -= 1
        _react_to_event(state, pack, player)
    elif player.new_claims > 0:
        player.new_claims -= 1
        fire(state, pack, player, When.OBJECTIVE.value)
    elif game.rivals_to_settle:
        game.seat = _next_to_settle(game)
    else:
        return False
    return True


@kernel
def react_to_own_event(state: State, pack: Components, player: Player) -> None:
    event = state.game.event
    if is_in(event.when, player.whens):
        for index in range(event.witnesses):
            _act(state, pack, player, player.abilities[index], event.when, event.card_class, False)


@kernel
def _react_to_event(state: State, pack: Components, player: Player) -> None:
    game, event = state.game, state.game.event
    react_to_own_event(state, pack, player)
    for place in range(pack.players):
        rival = game.players[game.order[place]]
        if rival.seat != player.seat and is_in(event.when, rival.rival_whens):
            game.rivals_to_settle |= 1 << place
            for index in range(rival.ability_count):
                _act(state, pack, rival, rival.abilities[index], event.when, event.card_class, True)


@kernel
def _next_to_settle(game: Game) -> int:
    """Take the next rival whose ability has acted, and who may now have a choice to make or an objective to
    claim.
    """
    place = 0
    while not is_in(place, game.rivals_to_settle):
        place += 1
    game.rivals_to_settle -= 1 << place
    return game.order[place]


@kernel
def _act(
    state: State, pack: Components, player: Player, ability: int, when: int, card_class: int, rival: bool
) -> None:
    for number in range(pack.abilities[ability].clause_count):
        clause = pack.abilities[ability].clauses[number]
        if _answers(clause, when, card_class, rival) and holds(state.game, pack, player, clause):
            for index in range(clause.effect_count):
                effect = clause.effects[index]
                amount = amount_of(state.game, pack, player, effect)
                given = _give(state.game, pack, player, effect, amount)
                note_effect(state.journal, player.seat, ability, number, index, amount, given)


@kernel
def _answers(clause: Clause, when: int, card_class: int, rival: bool) -> bool:
    return clause.when == when and clause.rival == rival and concerns(clause.classes, card_class)


@kernel
def _give(game: Game, pack: Components, player: Player, effect: ClauseEffect, amount: int) -> int:
    """Apply one effect to the player. Returns how much of the amount was given or paid."""
    if effect.effect == Effect.SET:
        change_setting(game.settings, pack.setting_changes[amount])
    elif effect.classes != EVERY_CLASS:
        add_class_discount(player.discounts, effect, amount)
        add_class_discount(player.round_discounts, effect, amount)
    else:
        return receive(pack, player, effect.effect, amount)
    return amount


@kernel
def end_points(game: Game, pack: Components, player: Player) -> int:
    """What the player's `at_end` clauses would score now."""
    points = 0
    if is_in(When.AT_END.value, player.whens):
        for index in range(player.ability_count):
            ability = pack.abilities[player.abilities[index]]
            for number in range(ability.clause_count):
                points += clause_end_points(game, pack, player, ability.clauses[number])
    return points


@kernel
def clause_end_points(game: Game, pack: Components, player: Player, clause: Clause) -> int:
    points = 0
    if clause.when == When.AT_END and holds(game, pack, player, clause):
        for index in range(clause.effect_count):
            points += amount_of(game, pack, player, clause.effects[index])
    return points
