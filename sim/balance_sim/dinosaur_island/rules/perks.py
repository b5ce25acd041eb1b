"""What a player's ongoing clauses add up to, and the DNA that a dinosaur costs after their discounts."""

from balance_sim.core.kernel import is_in, kernel
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules.clauses import EVERY_CLASS, Ability, ClauseEffect, When
from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.counts import amount_of, holds
from balance_sim.dinosaur_island.rules.gains import add_class_discount
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, DNA_KINDS, NONE, Effect


@kernel
def dna_discounts(player: Player, deck: int) -> tuple[int, int]:
    """The player's discounts on basic and on advanced DNA. Below 0, that much more is due, of any colour."""
    basic, advanced = player.perks[Effect.BASIC_DISCOUNT], player.perks[Effect.ADVANCED_DISCOUNT]
    if deck == NONE:
        return basic, advanced
    return basic + player.discounts[deck].basic, advanced + player.discounts[deck].advanced


@kernel
def has_dna_for(player: Player, recipe: Recipe) -> bool:
    basic, advanced = dna_discounts(player, recipe.deck)
    short_basic = short_advanced = 0
    spare_basic, spare_advanced = basic - recipe.any_basic, advanced - recipe.any_advanced
    for kind in range(BASIC_KINDS):
        over_basic = player.dna[kind] - recipe.dna[kind]
        over_advanced = player.dna[BASIC_KINDS + kind] - recipe.dna[BASIC_KINDS + kind]
        short_basic, short_advanced = short_basic - min(0, over_basic), short_advanced - min(0, over_advanced)
        spare_basic, spare_advanced = spare_basic + over_basic, spare_advanced + over_advanced
    colours = (short_basic <= max(0, basic)) & (short_advanced <= max(0, advanced))
    return colours & (spare_basic >= 0) & (spare_advanced >= 0)


@kernel
def apply_discounts(player: Player, recipe: Recipe) -> None:
    """Turn a copy of a recipe into what the player would pay for it now."""
    basic, advanced = dna_discounts(player, recipe.deck)
    if basic != 0:
        recipe.any_basic = max(0, recipe.any_basic - _waive_colours(player, recipe, 0, basic))
        recipe.basic = max(0, recipe.basic - basic)
    if advanced != 0:
        left = _waive_colours(player, recipe, BASIC_KINDS, advanced)
        recipe.any_advanced = max(0, recipe.any_advanced - left)
        recipe.advanced = max(0, recipe.advanced - advanced)


@kernel
def _waive_colours(player: Player, recipe: Recipe, first: int, discount: int) -> int:
    """Take a discount off the colours that the player can least spare. Returns the discount that is left."""
    while discount > 0:
        scarcest, least = NONE, 0
        for kind in range(first, first + BASIC_KINDS):
            over = player.dna[kind] - recipe.dna[kind]
            if recipe.dna[kind] > 0 and (scarcest == NONE or over < least):
                scarcest, least = kind, over
        if scarcest == NONE:
            break
        recipe.dna[scarcest] -= 1
        discount -= 1
    return discount


@kernel
def pay_dna(player: Player, recipe: Recipe) -> None:
    for kind in range(DNA_KINDS):
        player.dna[kind] -= recipe.dna[kind]
    player.owed.spend_basic += recipe.any_basic
    player.owed.spend_advanced += recipe.any_advanced


@kernel
def refresh_perks(game: Game, pack: Components, player: Player) -> None:
    """Work out afresh all that follows from the abilities that the player holds."""
    copy_record(player.perks, player.round_perks)
    copy_record(player.discounts, player.round_discounts)
    player.whens = player.rival_whens = 0
    player.varies = False
    for index in range(player.ability_count):
        ability = pack.abilities[player.abilities[index]]
        player.whens |= ability.whens
        player.rival_whens |= ability.rival_whens
        player.varies |= ability.varies
        if is_in(When.ONGOING.value, ability.whens):
            _add_ongoing(game, pack, player, ability)


@kernel
def refresh_varying_perks(game: Game, pack: Components, player: Player) -> None:
    """Refresh the perks that depend on counts and conditions.

    The park phase keeps the perks that it opened with.
    """
    if player.varies and game.phase != Phase.PARK:
        refresh_perks(game, pack, player)


@kernel
def end_round_perks(game: Game, pack: Components, player: Player) -> None:
    clear_record(player.round_perks)
    clear_record(player.round_discounts)
    refresh_perks(game, pack, player)


@kernel
def _add_ongoing(game: Game, pack: Components, player: Player, ability: Ability) -> None:
    for number in range(ability.clause_count):
        clause = ability.clauses[number]
        if clause.when == When.ONGOING and holds(game, pack, player, clause):
            for index in range(clause.effect_count):
                effect = clause.effects[index]
                _add_perk(player, effect, amount_of(game, pack, player, effect))


@kernel
def _add_perk(player: Player, effect: ClauseEffect, amount: int) -> None:
    if effect.classes == EVERY_CLASS:
        player.perks[effect.effect] += amount
    else:
        add_class_discount(player.discounts, effect, amount)
