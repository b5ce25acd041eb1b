"""The strategies that Dinosaur Island ships with."""

from pathlib import Path

from balance_strategies.choosing import choose_at_random
from balance_strategies.dinosaur_island import balanced, greedy
from balance_strategies.dinosaur_island.mind import Mind
from balance_strategies.dinosaur_island.weights import Weights
from balance_strategies.roster import Builtin, Roster

ROSTER = Roster(
    mind=Mind,
    weights=Weights,
    builtins={
        "random": Builtin(choose_at_random, "Picks evenly among the legal moves."),
        "greedy": Builtin(greedy.choose, "Takes whatever would score most if the game ended this round."),
        "balanced": Builtin(balanced.choose, "Values each move by what it should add to the final score."),
    },
    sources=Path(__file__).parent,
)
