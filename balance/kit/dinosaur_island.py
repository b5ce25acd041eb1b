"""For writing a Dinosaur Island strategy. `docs/own-strategies.md` lists the fields that it may read.

`NONE` is a number that stands for no card, deck, DNA, exhibit or effect.

Example:
    from balance.kit.dinosaur_island import NONE, Deck, Move

    def choose(game, pack, moves):
        for move in moves:
            if move.kind == Move.CREATE and move.deck != NONE and move.deck != Deck.HERBIVORES:
                move.worth += 2
"""

from balance_sim.dinosaur_island.rules.clauses import CardClass, Condition, Count, When, concerns
from balance_sim.dinosaur_island.rules.components import ability_of
from balance_sim.dinosaur_island.rules.counts import count_of
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.park import uncovered_threat
from balance_sim.dinosaur_island.rules.scoring import final_score
from balance_sim.dinosaur_island.rules.state import Phase
from balance_sim.dinosaur_island.rules.vocabulary import NONE, AttractionKind, Deck, Dna, Effect, Face, Family

__all__ = [
    "NONE",
    "AttractionKind",
    "CardClass",
    "Condition",
    "Count",
    "Deck",
    "Dna",
    "Effect",
    "Face",
    "Family",
    "Move",
    "Phase",
    "When",
    "ability_of",
    "concerns",
    "count_of",
    "final_score",
    "uncovered_threat",
]
