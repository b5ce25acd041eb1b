"""The DNA that a dinosaur takes, after discounts."""

from balance_sim.dinosaur_island.rules.components import Recipe
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, DNA_KINDS, Effect
from balance_sim.kernel import kernel


@kernel
def dna_discounts(player: Player, deck: int) -> tuple[int, int]:
    """On basic and on advanced DNA. Below 0, that much more is due, of any colour."""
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
    """Each unit comes off the colour that the player could least spare. Returns the discount left."""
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
