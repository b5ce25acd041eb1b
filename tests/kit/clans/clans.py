"""Each clan rolls one die, so its wins can be worked out by hand. As the table stands, all are level."""

from enum import IntEnum

from balance.kit.game import Dealt, PerSeat, Players, Position, Table, strategy

PLAYERS = 1, 4


class Clan:
    pips: int
    opening: int  # It counts only in the first seat.
    prey: "Clan"


class Settings:
    bite: int = 0  # A clan gains this much if its prey is at the table.
    head_start: PerSeat = 0
    clans: Table[Clan]


class Player:
    clan: Dealt[Clan]
    pips: int


class Game(Position):
    players: Players[Player]


class Move(IntEnum):
    ROLL = 0
    STUMBLE = 1


def list_moves(game, pack):
    yield Move.ROLL
    yield Move.STUMBLE


def make_move(game, pack, move):
    player = game.players[game.seat]
    clan = pack.clans[player.clan]
    player.pips = game.roll(20) + pack.head_start[game.seat] + (clan.opening if game.seat == 0 else 0)
    player.pips += clan.pips if move == Move.ROLL else 0
    player.pips += pack.bite * sum(other.clan == clan.prey for other in game.players)
    game.next_seat()


def is_over(game, pack):
    return game.round_number > 1


def score(game, pack, seat):
    return game.players[seat].pips


@strategy
def balanced(game, pack, move):
    return 1.0 if move == Move.ROLL else 0.0


@strategy
def eager(game, pack, move):  # A study that is given this one trains no experts.
    return balanced(game, pack, move)
