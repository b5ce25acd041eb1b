"""For writing a Dinosaur Island strategy. `docs/own-strategies.md` lists the fields that it may read."""

from balance_sim.dinosaur_island.limits import NONE
from balance_sim.dinosaur_island.moves import Move
from balance_sim.dinosaur_island.park import uncovered_threat
from balance_sim.dinosaur_island.scoring import final_score
from balance_sim.dinosaur_island.state import Phase
from balance_sim.dinosaur_island.vocabulary import AttractionKind, Deck, Dna, Effect, Face, Family

__all__ = [
    "NONE",
    "AttractionKind",
    "Deck",
    "Dna",
    "Effect",
    "Face",
    "Family",
    "Move",
    "Phase",
    "final_score",
    "uncovered_threat",
]
