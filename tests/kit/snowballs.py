"""A race with dice, which its settings turn into a snowball or into one of a snowball's look-alikes."""

RACE = """\
from enum import IntEnum
from balance.kit.game import *
PLAYERS = 1, 4
class Guild:
    pips: int
class Settings:
    rounds: int = 10
    leader_bonus: int = 0  # The leader gains this much as each round ends.
    early_factor: int = 1  # A roll in the first half counts this many times.
    jackpot: int = 0  # One roll in twenty gains this much more.
    giant_pips: int = 0  # The Giant adds this to each roll.
    pips: PerSeat = 0  # A seat adds this to each roll.
    hides_score: bool = False
    guilds: Table[Guild]
class Game(Position):
    rolled: Players[int]
    bonuses: Players[int]
    guild: Players[Dealt[Guild]]
    turns: int
class Move(IntEnum):
    ROLL = 0
    ROLL_TOO = 1
def list_moves(game, pack):
    yield Move.ROLL
    yield Move.ROLL_TOO
def make_move(game, pack, move):
    roll = game.roll(6) + pack.jackpot * (game.roll(20) == 1) + pack.pips[game.seat]
    roll += pack.giant_pips * pack.guilds[game.guild[game.seat]].pips
    game.rolled[game.seat] += roll * (pack.early_factor if 2 * game.round_number <= pack.rounds else 1)
    game.turns += 1
    if game.turns % pack.players == 0:
        best = max(game.rolled[seat] + game.bonuses[seat] for seat in range(pack.players))
        for seat in range(pack.players):
            game.bonuses[seat] += pack.leader_bonus * (game.rolled[seat] + game.bonuses[seat] == best)
    game.next_seat()
def is_over(game, pack):
    return game.round_number > pack.rounds
@score_part
def dice(game, pack, seat):
    return game.rolled[seat] * (is_over(game, pack) or not pack.hides_score)
@score_part
def leading(game, pack, seat):
    return game.bonuses[seat] * (is_over(game, pack) or not pack.hides_score)
@strategy
def balanced(game, pack, move):
    return 0
"""


def write_race(folder):
    (folder / "guilds.csv").write_text("id,name,pips\ngiant,Giant,1\nelf,Elf,0\ndwarf,Dwarf,0\nimp,Imp,0\n")
    (folder / "race.py").write_text(RACE)
    return folder / "race.py"
