"""Plunder, a game invented for the tests: its name and its option.

Players take turns to take one of two chests on show, until each has taken `--picks`. The most gold wins.
"""

from balance.base.flags import Flag
from balance.scenarios.registry import GameEntry

_OPTIONS = (Flag("N", "The chests that each player takes. Default: 2.", keyword="picks", kind=int),)

ENTRY = GameEntry("plunder", "tests.third_game.plunder.spec:SPEC", _OPTIONS)
BARE_ENTRY = GameEntry("bare-plunder", "tests.third_game.plunder.spec:BARE_SPEC", _OPTIONS)
