"""Writes small game files from the grammar of ordinary statements in `grammar.toml`."""

import re
import tomllib
from pathlib import Path
from textwrap import indent

HEAD = """\
import math
from enum import IntEnum
from typing import NamedTuple
from balance.kit.game import *
PLAYERS = 3
PRICES = [3, 1, 4, 1]
STEPS = ((1, 0), (0, 1), (-1, 2))
class Suit(IntEnum):
    SUN = 0
    MOON = 1
    STAR = 2
class Card:
    cost: int
class Settings:
    cards: Table[Card]
class Player:
    coins: int
    mood: float
    hand: Hand[Card]
    dice: Array[int, 4]
    def worth(self, extra=1):
        return self.coins + len(self.hand) * extra
class Game(Position):
    players: Players[Player]
    row: Array[int, 4]
    grid: Array[int, 2, 4]
    pile: Pile[Card]
    total: int
    share: float
    flag: bool
    suit: Suit
    owner: Seat
class Move(NamedTuple):
    case: int
def set_up(game, pack):
    for player in game.players:
        player.coins, player.mood = game.roll(12) - 4, game.roll(40) / 20
        for place in range(4):
            player.dice[place] = game.roll()
        for _ in range(game.roll(4)):
            player.hand.add(game.roll(3) - 1)
    for place in range(4):
        game.row[place], game.grid[place % 2][place] = game.roll(9) - 3, game.roll(3)
        game.pile.add(game.roll(3) - 1)
    game.total, game.share, game.flag = game.roll(9) - 3, game.roll(20) / 10 - 0.45, game.roll(2) == 1
    game.seat, game.owner = game.roll(3) - 1, game.roll(4) - 2
def bump(game, amount=1):
    game.total += amount
    return game.total
def richest(game):
    return max(game.players, key=lambda player: player.coins)
def swap(items, one, other):
    items[one], items[other] = items[other], items[one]
def reseat(game, one, other):
    game.players[one], game.players[other] = game.players[other], game.players[one]
def trade(one, other):
    one.hand, other.hand = other.hand, one.hand
def is_over(game, pack):
    return False
def score(game, pack, seat):
    return 0
"""
_FIRST = "a, b, x, me, items = game.row[0], game.total, game.share, game.players[game.seat], list(game.row)"
_LAST = "game.grid[0][1], game.grid[1][0], me.mood, game.grid[1][2] = a, b, x, sum(items) + len(items)"

_RULES = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text())
_DEPTH = 2
# In a game that asks, these take the place of some of the plain numbers and tests.
_QUESTIONS = {
    "int": ["game.ask(1, case=range(3))", "haggle(game, me)", "game.ask_all(case=[2, 1])[1]"],
    "bool": ["(game.ask(2, case=[0, 1]) == 1)"],
}
_HAGGLE = """\
def haggle(game, player):
    player.coins += game.ask(game.seat, case=player.hand, optional=True)
    return player.coins
"""


def _expanded(text, rng, depth, asks):
    same = {}

    def expand(found):
        name, is_same = found.groups()
        if name in ("block", "lap"):
            lines = ["<statement>"] * rng.randint(1, 2) + ["if <bool>:\n    <jump>"] * (name == "lap")
            rng.shuffle(lines)
            return "\n" + indent(_expanded("\n".join(lines), rng, depth - 1, asks), "    ")
        goes_on = "deeper" in _RULES[name] and depth > 0 and (name == "statement" or rng.random() < 0.6)
        inner = depth - bool(goes_on and name != "statement")
        is_question = asks and name in _QUESTIONS and not goes_on and rng.random() < 0.25
        forms = _QUESTIONS[name] if is_question else _RULES[name]["deeper" if goes_on else "plain"]
        code = _expanded(rng.choice(forms), rng, inner, asks)
        return same.setdefault(name, code) if is_same else code

    return re.sub(r"<([a-z]+)(=?)>", expand, text)


def new_case(rng, asks):
    """The body of a function of `game` and `pack`."""
    body = _expanded("\n".join(["<statement>"] * rng.randint(1, 3)), rng, _DEPTH, asks)
    return "\n".join([_FIRST, body, _LAST])


def game_code(cases):
    """A game with a move for each case."""
    code = HEAD + _HAGGLE * any("haggle" in case for case in cases)
    for number, case in enumerate(cases):
        code += f"def case_{number}(game, pack):\n{indent(case, '    ')}\n"
    code += f"def list_moves(game, pack):\n    for case in range({len(cases)}):\n        yield Move(case)\n"
    code += "def make_move(game, pack, move):\n"
    return code + "".join(
        f"    if move.case == {number}:\n        case_{number}(game, pack)\n" for number in range(len(cases))
    )
