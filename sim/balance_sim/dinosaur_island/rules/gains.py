"""What cards and dice give a player, and the choices that some gains leave open."""

from balance_sim.dinosaur_island.rules.components import Components, Effects
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, DNA_KINDS, Effect, is_ongoing
from balance_sim.kernel import kernel
from balance_sim.moves import Moves, kind_of, offer, offer_if, target_of


@kernel
def workers(pack: Components, player: Player) -> int:
    return min(pack.rules.max_workers, player.own_workers + player.hired_workers)


@kernel
def gain_dna(player: Player, kind: int, amount: int) -> None:
    """DNA over the storage limit is lost."""
    player.dna[kind] = min(player.storage[kind], player.dna[kind] + amount)


@kernel
def excite(pack: Components, player: Player, amount: int) -> None:
    player.excitement = min(pack.rules.max_excitement, player.excitement + amount)


@kernel
def receive(pack: Components, player: Player, effect: int, amount: int) -> None:
    if effect == Effect.MONEY:
        player.money += amount
    elif effect == Effect.BASIC_DNA:
        player.owed.basic_dna += amount
    elif effect == Effect.ADVANCED_DNA:
        player.owed.advanced_dna += amount
    elif effect == Effect.STORAGE:
        player.owed.storage += amount
    elif effect == Effect.SECURITY:
        player.security += amount
    elif effect == Effect.PADDOCK:
        player.owed.paddocks += amount
    elif effect == Effect.EXCITEMENT:
        player.extra_excitement += amount
        excite(pack, player, amount)
    elif effect == Effect.WORKERS:
        player.own_workers = min(pack.rules.max_workers, player.own_workers + amount)
    elif effect == Effect.FREE_HIRE:
        player.free_hires += amount
    elif effect == Effect.BONUS:
        player.owed.bonuses += amount
    elif is_ongoing(effect):
        player.perks[effect] += amount


@kernel
def receive_all(pack: Components, player: Player, effects: Effects) -> None:
    for index in range(effects.count):
        receive(pack, player, effects.effect[index], effects.amount[index])


@kernel
def storage_room(player: Player, first: int, end: int) -> int:
    """How much more DNA of the kinds from `first` up to `end` would fit."""
    room = 0
    for kind in range(first, end):
        room += player.storage[kind] - player.dna[kind]
    return room


@kernel
def can_raise_storage(pack: Components, player: Player) -> bool:
    for kind in range(DNA_KINDS):
        if player.storage[kind] < pack.rules.max_storage:
            return True
    return False


@kernel
def can_enlarge(pack: Components, player: Player) -> bool:
    for index in range(player.exhibit_count):
        if player.exhibits[index].paddock < pack.max_paddock:
            return True
    return False


@kernel
def next_owed(pack: Components, player: Player) -> Question:
    """The next choice that the player owes. A gain with nowhere to go is lost."""
    owed = player.owed
    if owed.spend_basic > 0:
        return Question.SPEND_BASIC
    if owed.spend_advanced > 0:
        return Question.SPEND_ADVANCED
    if owed.storage > 0 and can_raise_storage(pack, player):
        return Question.STORAGE
    if owed.paddocks > 0 and can_enlarge(pack, player):
        return Question.PADDOCK
    if owed.basic_dna > 0 and storage_room(player, 0, BASIC_KINDS) > 0:
        return Question.BASIC_DNA
    if owed.advanced_dna > 0 and storage_room(player, BASIC_KINDS, DNA_KINDS) > 0:
        return Question.ADVANCED_DNA
    owed.storage = owed.paddocks = owed.basic_dna = owed.advanced_dna = 0
    return Question.BONUS if owed.bonuses > 0 else Question.NOTHING


@kernel
def offer_owed(pack: Components, player: Player, question: int, moves: Moves) -> None:
    if question == Question.STORAGE:
        for kind in range(DNA_KINDS):
            offer_if(moves, player.storage[kind] < pack.rules.max_storage, Move.RAISE_STORAGE, kind, 0)
    elif question == Question.PADDOCK:
        for index in range(player.exhibit_count):
            offer_if(moves, player.exhibits[index].paddock < pack.max_paddock, Move.FREE_PADDOCK, index, 0)
    elif question == Question.BONUS:
        offer(moves, Move.TAKE_BONUS, Effect.SECURITY.value, 0)
        offer_if(moves, can_enlarge(pack, player), Move.TAKE_BONUS, Effect.PADDOCK.value, 0)
        offer(moves, Move.TAKE_BONUS, Effect.BASIC_DNA.value, 0)
    else:
        _offer_dna(player, question, moves)


@kernel
def _offer_dna(player: Player, question: int, moves: Moves) -> None:
    basic = question == Question.BASIC_DNA or question == Question.SPEND_BASIC
    spending = question == Question.SPEND_BASIC or question == Question.SPEND_ADVANCED
    for kind in range(0 if basic else BASIC_KINDS, BASIC_KINDS if basic else DNA_KINDS):
        if spending:
            offer_if(moves, player.dna[kind] > 0, Move.SPEND_DNA, kind, 0)
        else:
            offer_if(moves, player.dna[kind] < player.storage[kind], Move.GAIN_DNA, kind, 0)


@kernel
def settle_owed(pack: Components, player: Player, move: int) -> None:
    kind, target, owed = kind_of(move), target_of(move), player.owed
    if kind == Move.RAISE_STORAGE:
        owed.storage -= 1
        player.storage[target] += 1
    elif kind == Move.FREE_PADDOCK:
        owed.paddocks -= 1
        player.exhibits[target].paddock += 1
    elif kind == Move.TAKE_BONUS:
        owed.bonuses -= 1
        receive(pack, player, target, pack.rules.bonus_dna if target == Effect.BASIC_DNA else 1)
    elif kind == Move.GAIN_DNA:
        player.dna[target] += 1
        if target < BASIC_KINDS:
            owed.basic_dna -= 1
        else:
            owed.advanced_dna -= 1
    else:
        player.dna[target] -= 1
        if target < BASIC_KINDS:
            owed.spend_basic -= 1
        else:
            owed.spend_advanced -= 1
