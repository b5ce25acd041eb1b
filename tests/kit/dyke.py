"""A tiny co-op whose win rates are known exactly.

Each seat builds or naps once, and a nap takes 3 off the dyke. Then a d20 is rolled for the flood, and the
table wins if the dyke is as high. So if all build, it wins 75%, 55% and 35% of games with 1, 2 and 3 players,
and 20 points more at the easy level. A flood that is higher by up to 4 is a leak, in round 2, and a higher
one is a breach, in round 1.
"""

from enum import IntEnum

from balance.kit.game import Position, figure, strategy

TITLE = "Dyke"
PLAYERS = 1, 3
COOPERATIVE = True

Level = IntEnum("Level", "EASY NORMAL HARD", start=-1)
Ending = IntEnum("Ending", "PLAYING DRY LEAK BREACH", start=0)
Move = IntEnum("Move", "BUILD NAP", start=0)


class Settings:
    paint: int = 3
    height: int = 15
    crowding: int = 4


class Options:
    level: Level = Level.NORMAL


class Game(Position):
    naps: int
    flood: int
    ending: Ending


def dyke(game, pack):
    return pack.height - pack.crowding * (pack.players - 1) - 4 * pack.level - 3 * game.naps


def list_moves(game, pack):
    yield Move.BUILD
    if not game.flood:
        yield Move.NAP


def make_move(game, pack, move):
    game.naps += move == Move.NAP
    if game.flood:
        game.ending = Ending.DRY if game.flood <= dyke(game, pack) else Ending.LEAK
        return
    if game.seat == pack.players - 1:
        game.flood = game.roll(20)
    if game.flood and game.flood > dyke(game, pack) + 4:
        game.ending = Ending.BREACH
    else:
        game.next_seat()


def is_over(game, pack):
    return game.ending != Ending.PLAYING


def has_won(game, pack):
    return game.ending == Ending.DRY


@figure
def ending(game, pack) -> Ending:
    return game.ending


@strategy
def keen(game, pack, move):
    return move == Move.BUILD
