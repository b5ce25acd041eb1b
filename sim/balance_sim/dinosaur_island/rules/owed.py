"""The choices that some gains and losses leave open, made one unit at a time."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, offer, offer_if, target_of
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import dna_held, receive
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, DNA_KINDS, Effect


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
    if owed.spend_basic > 0 and dna_held(player, 0, BASIC_KINDS) > 0:
        return Question.SPEND_BASIC
    if owed.spend_advanced > 0 and dna_held(player, BASIC_KINDS, DNA_KINDS) > 0:
        return Question.SPEND_ADVANCED
    owed.spend_basic = owed.spend_advanced = 0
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
