"""Moves that need not be tried, since another legal move does the same or more."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Game, Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import gives_dna, is_colour
from balance_sim.kernel import kernel
from balance_sim.moves import kind_of, option_of, target_of, via_of


@kernel
def is_needless(game: Game, pack: Components, move: int) -> bool:
    """A scientist is wasted where a lower one would do as much, and of two equal dice one will do."""
    kind, target = kind_of(move), target_of(move)
    if game.question != Question.SCIENTIST or kind == Move.COLD_STORAGE:
        return False
    player = game.players[game.seat]
    lower = _next_lower(player, option_of(move))
    if kind == Move.CLAIM_DIE:
        return _has_twin(game, target) or (lower > 0 and _takes_as_much(game, pack, target, lower))
    if kind == Move.TAKE_RECIPE:
        return lower > 0 and lower >= pack.recipes[game.decks[target].showing[via_of(move)]].grade
    return lower > 0


@kernel
def _next_lower(player: Player, grade: int) -> int:
    """The highest grade below this among the unused scientists, or 0."""
    grade -= 1
    while grade > 0 and player.turns.scientists[grade] == 0:
        grade -= 1
    return grade


@kernel
def _has_twin(game: Game, index: int) -> bool:
    face = game.dice[index].face
    for earlier in range(index):
        other = game.dice[earlier].face
        is_same = (other.kind == face.kind) & (other.amount == face.amount) & (other.pips == face.pips)
        if is_same & (not game.dice[earlier].claimed):
            return True
    return False


@kernel
def _takes_as_much(game: Game, pack: Components, index: int, grade: int) -> bool:
    player, face = game.players[game.seat], game.dice[index].face
    if not gives_dna(face.kind):
        return grade >= pack.rules.special_face_grade
    return is_colour(face.kind) and face.amount * grade >= player.storage[face.kind] - player.dna[face.kind]
