"""Claiming objectives, and the end of the game."""

from balance_sim.core.kernel import kernel
from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.gains import dna_held
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import DNA_KINDS, AttractionKind, Family


@kernel
def stored_dna(player: Player) -> int:
    return dna_held(player, 0, DNA_KINDS)


@kernel
def full_paddocks(player: Player, least_size: int) -> int:
    full = 0
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        full += (exhibit.dinosaurs == exhibit.paddock) & (exhibit.paddock >= least_size)
    return full


@kernel
def progress(player: Player, objective: Objective) -> int:
    """How much the player has of what the objective counts."""
    count = family_count(player, objective.family, objective.paddock_size)
    return objective.threshold * count if objective.family == Family.SAFE_ROUND else count


@kernel
def family_count(player: Player, family: int, paddock_size: int) -> int:
    if family == Family.EXCITEMENT:
        return player.excitement
    if family == Family.DINOSAURS:
        return player.dinosaurs
    if family == Family.DNA:
        return stored_dna(player)
    if family == Family.GATE_MONEY:
        return player.visitors.money
    if family == Family.PATRON_POINTS:
        return player.visitors.scoring
    if family == Family.LAB_UPGRADES:
        return player.lab_upgrades
    if family == Family.ATTRACTIONS:
        return player.attraction_count
    if family == Family.SPECIES:
        return player.species
    if family == Family.RIDES:
        return player.attraction_kinds[AttractionKind.RIDE]
    if family == Family.FOOD:
        return player.attraction_kinds[AttractionKind.FOOD]
    if family == Family.MERCHANDISE:
        return player.attraction_kinds[AttractionKind.MERCHANDISE]
    if family == Family.LARGE_CARNIVORES:
        return player.large_carnivores
    if family == Family.SAFE_ROUND:
        return int(player.visitors.unharmed)
    if family == Family.SPECIALISTS:
        return player.specialist_count
    if family == Family.SECURITY:
        return player.security
    if family == Family.FULL_PADDOCKS:
        return full_paddocks(player, paddock_size)
    return 0


@kernel
def counts_one_round(family: int) -> bool:
    return family == Family.GATE_MONEY or family == Family.PATRON_POINTS or family == Family.SAFE_ROUND


@kernel
def claim_objectives(game: Game, player: Player) -> None:
    """A player claims an open objective the moment they meet it."""
    for index in range(game.goal_count):
        goal = game.goals[index]
        if goal.claimed_round == 0 and progress(player, goal.objective) >= goal.objective.threshold:
            player.new_claims += not player.claimed[index]
            player.claimed[index] = True


@kernel
def close_objectives(game: Game, pack: Components) -> None:
    """Close the objectives that anyone claimed in the phase that is ending. Set-up counts as round 1."""
    for index in range(game.goal_count):
        goal = game.goals[index]
        for seat in range(pack.players):
            if goal.claimed_round == 0 and game.players[seat].claimed[index]:
                goal.claimed_round = max(1, game.round_number)


@kernel
def enough_claimed(game: Game, pack: Components) -> bool:
    if pack.solo_rounds:
        return game.round_number >= pack.solo_rounds
    unclaimed = 0
    for index in range(game.goal_count):
        unclaimed += game.goals[index].claimed_round == 0
    return unclaimed <= pack.rules.objectives_left
