"""Rhino Hero's name and options."""

from balance.base.flags import Flag
from balance.scenarios.registry import GameEntry

ENTRY = GameEntry(
    "rhino-hero",
    "balance.rhino_hero.spec:SPEC",
    (
        Flag(
            "N",
            "The size of the starting hand: one number for all seats, or one per seat, such as 5,5,4.",
            keyword="hand",
            adds_up=True,
            is_ordered=True,
        ),
    ),
)
