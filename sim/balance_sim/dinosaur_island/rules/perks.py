"""What a player's ongoing clauses add up to."""

from balance_sim.dinosaur_island.rules.clauses import EVERY_CLASS, Ability, ClauseEffect, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.counts import amount_of, holds
from balance_sim.dinosaur_island.rules.gains import add_class_discount
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.enum_sets import is_in
from balance_sim.kernel import kernel
from balance_sim.records import clear_record, copy_record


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
def keep_up(game: Game, pack: Components, player: Player) -> None:
    """Follow the counts and conditions. The park phase keeps the perks that it opened with."""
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
