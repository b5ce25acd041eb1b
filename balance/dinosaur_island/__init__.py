"""Dinosaur Island's name and options."""

from balance.base.flags import Flag
from balance.scenarios.entry import GameEntry

ENTRY = GameEntry(
    "dinosaur-island",
    "balance.dinosaur_island.spec:SPEC",
    (
        Flag(
            "objectives",
            "LENGTH",
            "short, medium (default) or long; or ids with commas.",
            usual=("short", "medium", "long"),
            adds_up=True,
        ),
        Flag("twists", "IDS", "random (default), none, or ids with commas.", adds_up=True),
    ),
)
