"""Which piece a move takes, for studies of what the pieces are worth."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from balance_sim.kernel import kernel
from balance_sim.moves import kind_of, option_of, target_of, via_of
from balance_sim.trials import NO_PIECE


@kernel
def piece_of(game: Game, pack: Components, move: int) -> int:
    kind, target = kind_of(move), target_of(move)
    if kind == Move.BUY or kind == Move.TAKE_RECIPE:
        return pack.decks[target].pieces[
            game.decks[target].showing[option_of(move) if kind == Move.BUY else via_of(move)]
        ]
    if kind == Move.BUY_FROM_STACK:
        return pack.decks[target].pieces[option_of(move)]
    if kind == Move.BUY_LEVEL_TWO:
        return pack.decks[Deck.LAB_UPGRADES].pieces[pack.level_two[target].tile]
    return NO_PIECE


@kernel
def on_show(move: int) -> bool:
    """A face-down stack holds dozens of cards, which would swamp the market's offers."""
    return kind_of(move) != Move.BUY_FROM_STACK
