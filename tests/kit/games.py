"""The example games, and the least that a game's file can be."""

import re
from pathlib import Path

from balance.base.progress import Progress
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.games import Engine
from balance.runs.trainer import Trainer
from balance.scenarios.options import ScenarioOptions
from tests.studies import EXAMPLES

PIG, CONNECT_FOUR, HARBOUR = (
    EXAMPLES / "games" / name for name in ("pig.py", "connect_four.py", "harbour/harbour.py")
)
QUICK_SEARCH = str(Path(__file__).with_name("quick.toml"))
SMALLEST = """\
from enum import Enum, IntEnum
from typing import NamedTuple
from balance.kit.game import *
PLAYERS = 2
class Card:
    cost: int
class Settings:
    goal: int = 6
    cards: Table[Card]
class Game(Position):
    points: Players[int]
class Move(IntEnum):
    STEP = 0
    JUMP = 1
def list_moves(game, pack):
    yield Move.STEP
    yield Move.JUMP
def make_move(game, pack, move):
    game.points[game.seat] += game.roll(4) if move == Move.JUMP else 1
    game.next_seat()
def is_over(game, pack):
    return max(game.points) >= pack.goal
def score(game, pack, seat):
    return game.points[seat]
"""
WITH_CARDS = """
class Player:
    points: int
    hand: Hand[Card]
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    shown: int
def set_up(game, pack):
    game.deck.fill(pack.cards)
    for player in game.players:
        game.deck.deal(player.hand, 3)
def make_move(game, pack, move):
    game.players[game.seat].points += 1 + move
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 3
def score(game, pack, seat):
    return game.players[seat].points
"""


def table(game, strategy="random", players=None, changes=(), plain=False, **options):
    return ScenarioOptions(game, players, strategy, None, changes, options, plain).scenario()


def with_players(scenario, seconds=None):
    """Gives the seats the networks that a study would."""
    return Trainer(seconds, Progress(quiet=True)).with_players(scenario, ThreadExecutor(1, lambda: None))


def play(game, games, seed=1, **options):
    return Engine(table(game, **options)).play(seed, 1, games)


def scripted(path):
    """If the file has a `play_game`, takes out the three functions whose place it takes."""
    if "def play_game" in (code := path.read_text()):
        path.write_text(re.sub(r"def (list_moves|make_move|is_over)\(.*\n(    .*\n)+", "", code))
    return path


def marked_line(path):
    """The number of the line that ends in '# here'."""
    return next(n for n, line in enumerate(path.read_text().splitlines(), 1) if line.endswith("# here"))
