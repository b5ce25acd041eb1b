"""For writing a game of your own. `guide.md` explains each name."""

from balance_sim.kit.public.cards import Deck, Hand, Pile
from balance_sim.kit.public.effects import Effects, effect, moment, resolve, total
from balance_sim.kit.public.fields import NONE, Array, Dealt, PerSeat, Players, Seat, Table
from balance_sim.kit.public.maps import Links
from balance_sim.kit.public.marks import between, example, figure, score_part, strategy, takes
from balance_sim.kit.public.position import Position
from balance_sim.kit.public.secrets import Secret, SeenBy
from balance_sim.kit.public.supply import Supply

__all__ = [
    "NONE",
    "Array",
    "Dealt",
    "Deck",
    "Effects",
    "Hand",
    "Links",
    "PerSeat",
    "Pile",
    "Players",
    "Position",
    "Seat",
    "Secret",
    "SeenBy",
    "Supply",
    "Table",
    "between",
    "effect",
    "example",
    "figure",
    "moment",
    "resolve",
    "score_part",
    "strategy",
    "takes",
    "total",
]
