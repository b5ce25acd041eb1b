"""Rhino Hero's name and options."""

from balance.base.flags import Flag
from balance.games.entry import GameEntry

ENTRY = GameEntry(
    "rhino-hero",
    "balance.games.rhino_hero.spec:SPEC",
    (Flag("hand", "N", "The starting hand, or one a seat with commas.", adds_up=True),),
)
