"""Plunder, a game invented for the tests: its name and its option.

Players take turns to take one of two chests on show, until each has taken `--picks`. The most gold wins.
"""

from balance.base.flags import Flag
from balance.scenarios.entry import GameEntry

_OPTIONS = (Flag("picks", "N", "The chests that each player takes. Default: 2.", int),)

ENTRY = GameEntry("plunder", "tests.third_game.plunder.spec:SPEC", _OPTIONS)
BARE_ENTRY = GameEntry("bare-plunder", "tests.third_game.plunder.spec:BARE_SPEC", _OPTIONS)
