"""Rhino Hero's name and options."""

from balance.base.flags import Flag
from balance.scenarios.registry import GameEntry

ENTRY = GameEntry(
    "rhino-hero",
    "balance.rhino_hero.spec:SPEC",
    (
        Flag(
            "N",
            "The starting hand, or one a seat with commas.",
            keyword="hand",
            adds_up=True,
            is_ordered=True,
        ),
    ),
)
