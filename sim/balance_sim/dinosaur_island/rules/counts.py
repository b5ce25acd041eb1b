"""What a clause counts in a park: whether its condition holds, and how much it gives."""

from balance_sim.core.kernel import kernel
from balance_sim.dinosaur_island.rules.clauses import Clause, ClauseEffect, Condition, Count
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.objectives import family_count
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import MAX_AMOUNT, NONE, Deck

_ANY_PADDOCK_SIZE = 1


@kernel
def count_of(game: Game, pack: Components, player: Player, count: int) -> int:
    """How much the player has of something that abilities count.

    Gate money, patron points and a safe round are those of the last finished park phase.

    Args:
        game: The game that the strategy was given.
        pack: The pack that the strategy was given.
        player: One of `game.players`.
        count: A `Count`.

    Example:
        herbivores = count_of(game, pack, game.players[game.seat], Count.HERBIVORES)
    """
    if count == Count.GATE_MONEY:
        return player.last_park.money
    if count == Count.PATRON_POINTS:
        return player.last_park.scoring
    if count == Count.SAFE_ROUND:
        return int(player.last_park.unharmed)
    if count == Count.HERBIVORES:
        return _dinosaurs_of(player, Deck.HERBIVORES.value)
    if count == Count.SMALL_CARNIVORES:
        return _dinosaurs_of(player, Deck.SMALL_CARNIVORES.value)
    if count == Count.CARNIVORES:
        return _dinosaurs_of(player, Deck.SMALL_CARNIVORES.value) + player.large_carnivores
    if count == Count.EXHIBITS:
        return player.exhibit_count
    if count == Count.WORKERS:
        return workers(pack, player)
    if count == Count.MONEY:
        return player.money
    if count == Count.THREAT:
        return player.threat
    if count == Count.ROUND:
        return max(1, game.round_number)
    return family_count(player, count, _ANY_PADDOCK_SIZE)


@kernel
def _dinosaurs_of(player: Player, deck: int) -> int:
    dinosaurs = 0
    for index in range(player.exhibit_count):
        dinosaurs += player.exhibits[index].dinosaurs * (player.exhibits[index].deck == deck)
    return dinosaurs


@kernel
def holds(game: Game, pack: Components, player: Player, clause: Clause) -> bool:
    """Whether a clause's condition is met."""
    if clause.condition == Condition.ALWAYS:
        return True
    if clause.condition == Condition.FIRST:
        return player.place == 0
    if clause.condition == Condition.LAST:
        return player.place == pack.players - 1
    count = count_of(game, pack, player, clause.count)
    return count >= clause.threshold if clause.condition == Condition.AT_LEAST else count <= clause.threshold


@kernel
def amount_of(game: Game, pack: Components, player: Player, effect: ClauseEffect) -> int:
    """The amount that an effect gives now. It is capped, since `money 2 per money` would soon overflow."""
    if effect.count == NONE:
        return effect.amount
    amount = effect.amount * (count_of(game, pack, player, effect.count) // effect.per)
    return max(-MAX_AMOUNT, min(MAX_AMOUNT, amount))
