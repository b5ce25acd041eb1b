"""Rhino Hero's name and options."""

from balance.base.flags import Flag
from balance.scenarios.entry import GameEntry

ENTRY = GameEntry(
    "rhino-hero",
    "balance.rhino_hero.spec:SPEC",
    (Flag("hand", "N", "The starting hand, or one a seat with commas.", adds_up=True),),
)
