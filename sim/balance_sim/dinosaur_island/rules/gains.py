"""What cards and dice give a player, or take away.

A cost that cannot be met is paid as far as possible. A loss of storage or of paddock space falls where it
hurts least.
"""

from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.core.records import Array
from balance_sim.dinosaur_island.rules.clauses import CLASSES, ClauseEffect
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.state import Discounts, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    NONE,
    Effect,
    colour_of,
    is_colour_gain,
    is_ongoing,
)

MIN_SECURITY = 1
# These gains leave the player a choice.
_CHOSEN = enum_set((Effect.BASIC_DNA, Effect.ADVANCED_DNA, Effect.STORAGE, Effect.PADDOCK, Effect.BONUS))


@kernel
def lower_storage(player: Player, amount: int) -> int:
    """Lower storage limits, a unit at a time from the one with most room under it. Returns the units lost."""
    for lost in range(amount):
        emptiest, most = NONE, NONE
        for kind in range(DNA_KINDS):
            room = player.storage[kind] - player.dna[kind]
            if player.storage[kind] > 0 and room > most:
                emptiest, most = kind, room
        if emptiest == NONE:
            return lost
        player.storage[emptiest] -= 1
        player.dna[emptiest] = min(player.dna[emptiest], player.storage[emptiest])
    return amount


@kernel
def shrink_paddocks(player: Player, amount: int) -> int:
    """Shrink paddocks, a unit at a time from the emptiest, and never below its dinosaurs or 1.

    Returns the units lost.
    """
    for lost in range(amount):
        emptiest, most = NONE, 0
        for index in range(player.exhibit_count):
            exhibit = player.exhibits[index]
            room = exhibit.paddock - max(1, exhibit.dinosaurs)
            if room > most:
                emptiest, most = index, room
        if emptiest == NONE:
            return lost
        player.exhibits[emptiest].paddock -= 1
    return amount


@kernel
def workers(pack: Components, player: Player) -> int:
    return min(pack.rules.max_workers, player.own_workers + player.hired_workers)


@kernel
def within(held: int, amount: int, least: int, most: int) -> int:
    """The part of a gain or a loss that keeps the amount held between its limits."""
    return max(least, min(most, held + amount)) - held


@kernel
def gain_dna(player: Player, kind: int, amount: int) -> int:
    """Add DNA up to the storage limit, and return how much was added. The rest is lost."""
    given = within(player.dna[kind], amount, 0, player.storage[kind])
    player.dna[kind] += given
    return given


@kernel
def gain_money(player: Player, amount: int) -> int:
    given = max(amount, -player.money)
    player.money += given
    return given


@kernel
def excite(pack: Components, player: Player, amount: int) -> int:
    given = within(player.excitement, amount, 0, pack.rules.max_excitement)
    player.excitement += given
    return given


@kernel
def receive(pack: Components, player: Player, effect: int, amount: int) -> int:
    """Give an effect, and return how much was given, or below 0, paid.

    A perk lasts until the round's clean-up.
    """
    if effect == Effect.MONEY:
        return gain_money(player, amount)
    if is_colour_gain(effect):
        return gain_dna(player, colour_of(effect), amount)
    if is_ongoing(effect):
        player.perks[effect] += amount
        player.round_perks[effect] += amount
        return amount
    if is_in(effect, _CHOSEN):
        return _owe(player, effect, amount) if amount >= 0 else -_take_back(player, effect, -amount)
    return _move_track(pack, player, effect, amount)


@kernel
def _move_track(pack: Components, player: Player, effect: int, amount: int) -> int:
    given = amount
    if effect == Effect.SECURITY:
        given = max(amount, MIN_SECURITY - player.security)
        player.security += given
    elif effect == Effect.EXCITEMENT:
        given = excite(pack, player, amount)
        player.extra_excitement += given
    elif effect == Effect.THREAT:
        given = max(amount, -player.threat)
        player.threat += given
        player.extra_threat += given
    elif effect == Effect.WORKERS:
        given = within(player.own_workers, amount, 0, pack.rules.max_workers)
        player.own_workers += given
    elif effect == Effect.FREE_HIRE:
        given = max(amount, -player.free_hires)
        player.free_hires += given
    elif effect == Effect.POINTS:
        player.points += given
        player.ability_points += given
    return given


@kernel
def _owe(player: Player, effect: int, amount: int) -> int:
    if effect == Effect.BASIC_DNA:
        player.owed.basic_dna += amount
    elif effect == Effect.ADVANCED_DNA:
        player.owed.advanced_dna += amount
    elif effect == Effect.STORAGE:
        player.owed.storage += amount
    elif effect == Effect.PADDOCK:
        player.owed.paddocks += amount
    else:
        player.owed.bonuses += amount
    return amount


@kernel
def _take_back(player: Player, effect: int, amount: int) -> int:
    owed = player.owed
    if effect == Effect.BASIC_DNA:
        amount = min(amount, max(0, dna_held(player, 0, BASIC_KINDS) - owed.spend_basic))
        owed.spend_basic += amount
    elif effect == Effect.ADVANCED_DNA:
        amount = min(amount, max(0, dna_held(player, BASIC_KINDS, DNA_KINDS) - owed.spend_advanced))
        owed.spend_advanced += amount
    elif effect == Effect.STORAGE:
        amount = lower_storage(player, amount)
    elif effect == Effect.PADDOCK:
        amount = shrink_paddocks(player, amount)
    else:
        owed.bonuses -= amount  # The player forfeits the next bonuses.
    return amount


@kernel
def add_class_discount(discounts: Array[Discounts], effect: ClauseEffect, amount: int) -> None:
    for card_class in range(CLASSES):
        if not is_in(card_class, effect.classes):
            continue
        if effect.effect == Effect.BASIC_DISCOUNT:
            discounts[card_class].basic += amount
        elif effect.effect == Effect.ADVANCED_DISCOUNT:
            discounts[card_class].advanced += amount
        else:
            discounts[card_class].dollars += amount


@kernel
def dna_held(player: Player, first: int, end: int) -> int:
    held = 0
    for kind in range(first, end):
        held += player.dna[kind]
    return held
