"""Dinosaur Island's name and options."""

from balance.base.flags import Flag
from balance.scenarios.registry import GameEntry

ENTRY = GameEntry(
    "dinosaur-island",
    "balance.dinosaur_island.spec:SPEC",
    (
        Flag(
            "LENGTH",
            "short, medium (default) or long; or ids separated by commas.",
            keyword="objectives",
            choices=("short", "medium", "long"),
            adds_up=True,
        ),
        Flag("IDS", "random (default), none, or ids separated by commas.", keyword="twists", adds_up=True),
    ),
)
