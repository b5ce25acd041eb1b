"""The checker's part on abilities.

A kernel has no scratch array to recount into, so two lists are compared by sums with a weight for each entry.
"""

from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.dinosaur_island.rules.clauses import CLASSES, EVERY_CLASS, NO_ABILITY, When
from balance_sim.dinosaur_island.rules.counts import amount_of, holds
from balance_sim.dinosaur_island.rules.state import Phase, Question
from balance_sim.dinosaur_island.rules.vocabulary import NONE, PERKS, Effect

BASIC, ADVANCED, DOLLARS = DISCOUNT_KINDS = range(3)
KINDS = len(DISCOUNT_KINDS)
# Asked only when the last move and all that it set off are complete.
BETWEEN_MOVES = enum_set(
    (Question.SCIENTIST, Question.WORKER_SCIENTIST, Question.COPY_DIE, Question.MARKET, Question.WORK)
)


@kernel
def _weight(entry):
    return (entry + 1) * (entry + 1) * (entry + 1)


@kernel
def _ability_weight(ability):
    return 0 if ability == NO_ABILITY else _weight(int(ability))


@kernel
def _discount_weight(card_class, kind):
    return _weight(PERKS + card_class * KINDS + kind)


@kernel
def _abilities_of_cards(game, pack, player):
    total = 0
    for index in range(game.twist_count):
        total += _ability_weight(pack.twists[game.twists[index]].ability)
    for index in range(player.specialist_count):
        total += _ability_weight(pack.specialists[player.specialists[index]].ability)
    for index in range(player.attraction_count):
        total += _ability_weight(pack.attractions[player.attractions[index]].ability)
    for space in range(pack.lab_spaces):
        if player.lab[space] != NONE:
            total += _ability_weight(pack.tiles[player.lab[space]].ability)
    for index in range(player.exhibit_count):
        if player.exhibits[index].dinosaurs > 0:
            total += _ability_weight(pack.recipes[player.exhibits[index].recipe].ability)
    return total


@kernel
def abilities_hold(game, pack, player):
    """The abilities held are those of the cards in play."""
    total = whens = rival_whens = 0
    for index in range(player.ability_count):
        total += _ability_weight(player.abilities[index])
        ability = pack.abilities[player.abilities[index]]
        whens |= ability.whens
        rival_whens |= ability.rival_whens
    listening = player.whens == whens and player.rival_whens == rival_whens
    return listening and total == _abilities_of_cards(game, pack, player)


@kernel
def _effect_weight(effect):
    if effect.classes == EVERY_CLASS:
        return _weight(effect.effect)
    kind = DOLLARS
    if effect.effect == Effect.BASIC_DISCOUNT:
        kind = BASIC
    elif effect.effect == Effect.ADVANCED_DISCOUNT:
        kind = ADVANCED
    total = 0
    for card_class in range(CLASSES):
        if is_in(card_class, effect.classes):
            total += _discount_weight(card_class, kind)
    return total


@kernel
def _perks_of_cards(game, pack, player):
    total = 0
    for index in range(player.ability_count):
        ability = pack.abilities[player.abilities[index]]
        for number in range(ability.clause_count):
            clause = ability.clauses[number]
            if clause.when == When.ONGOING and holds(game, pack, player, clause):
                for each in range(clause.effect_count):
                    effect = clause.effects[each]
                    total += amount_of(game, pack, player, effect) * _effect_weight(effect)
    return total


@kernel
def _perks_held(perks, discounts):
    total = 0
    for effect in range(PERKS):
        total += perks[effect] * _weight(effect)
    for card_class in range(CLASSES):
        total += discounts[card_class].basic * _discount_weight(card_class, BASIC)
        total += discounts[card_class].advanced * _discount_weight(card_class, ADVANCED)
        total += discounts[card_class].dollars * _discount_weight(card_class, DOLLARS)
    return total


@kernel
def perks_hold(game, pack, player):
    """Perks and discounts are those of the ongoing clauses, and this round's until clean-up."""
    for_the_round = _perks_held(player.round_perks, player.round_discounts)
    if game.phase == Phase.CLEAN_UP and game.turn == 0 and for_the_round != 0:
        return False
    if player.varies and not is_in(game.question, BETWEEN_MOVES):
        return True
    return _perks_held(player.perks, player.discounts) == for_the_round + _perks_of_cards(game, pack, player)


@kernel
def all_is_settled(game, pack):
    """No choice is owed and no event awaits its abilities. Bonuses below 0 are forfeits, which wait."""
    for seat in range(pack.players):
        player, owed = game.players[seat], game.players[seat].owed
        gains = owed.storage | owed.paddocks | owed.basic_dna | owed.advanced_dna
        if gains != 0 or owed.bonuses > 0 or (owed.spend_basic | owed.spend_advanced) != 0:
            return False
        if pack.interacting and player.new_claims != 0:
            return False
    return game.event.times == 0 and game.rivals_to_settle == 0
