"""The strategies that Rhino Hero ships with."""

from pathlib import Path

from balance_strategies.choosing import choose_at_random
from balance_strategies.rhino_hero import balanced, greedy
from balance_strategies.rhino_hero.weights import Mind, Weights
from balance_strategies.roster import Builtin, Roster

ROSTER = Roster(
    mind=Mind,
    weights=Weights,
    builtins={
        "random": Builtin(choose_at_random, "Picks evenly among the kinds of roof in its hand."),
        "greedy": Builtin(greedy.choose, "Sheds roofs as fast as it can."),
        "balanced": Builtin(balanced.choose, "Races too, but passes danger on and keeps symbols for ties."),
    },
    sources=Path(__file__).parent,
)
