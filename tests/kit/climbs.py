"""One small game as several kinds of contest, each with answers that can be worked out by hand.

Every seat takes one card, and then one die is rolled. Rocket is worth 4 pips, and every other card nothing.
"""

CARDS = "id,lift,cost\ntwig,1,1\nrope,2,2\nplank,3,3\nhook,4,4\nrocket,5,1\n"
ROLES = "id,is_traitor,copies_4,copies_5,copies_6\nloyal,no,3,4,4\ntraitor,yes,1,1,2\n"
GUILDS = "id,name,copies,pips\nmason,Mason,1,0\nsmith,Smith,1,0\ngiant,Stone Giant,1,8\nserf,Serf,3,0\n"
COMMON = """\
from enum import IntEnum
from typing import NamedTuple
from balance.kit.game import *
class Card:
    lift: int
    cost: int
class Settings:
    ease: int = 0
    bonus: PerSeat = 0
    cards: Table[Card]
class Player:
    pips: int
class Game(Position):
    players: Players[Player]
    die: int
class Move(NamedTuple):
    card: Card
class Weights:
    liking: float = between(-0.01, -1, 1)
    whim: float = between(0, -1, 1)
def worth(pack, card):
    return pack.cards[card].lift - pack.cards[card].cost
def list_moves(game, pack):
    for card in range(len(pack.cards)):
        yield Move(card)
def make_move(game, pack, move):
    game.players[game.seat].pips = worth(pack, move.card) + pack.bonus[game.seat]
    if game.seat == pack.players - 1:
        game.die = game.roll(20)
    game.next_seat()
def is_over(game, pack):
    return game.die > 0
@takes(Card)
def taken(game, pack, move):
    return move.card
@strategy
def keen(game, pack, move):
    return worth(pack, move.card)
@strategy
def balanced(game, pack, move, weights):
    return weights.liking * worth(pack, move.card)
"""
WITH_GUILDS = """
class Guild:
    pips: int
class Settings(Settings):
    guilds: Table[Guild]
class Player(Player):
    guild: Dealt[Guild]
class Game(Position):
    players: Players[Player]
    die: int
"""
KINDS = {
    # Seats 1 and 3 win half the games, and 5% more for each pip that they are ahead.
    "teams": """
PLAYERS = 4
HANDICAP = "bonus"
def side(game, pack, seat):
    return seat % 2
def score(game, pack, seat):
    return game.players[seat].pips + game.players[(seat + 2) % 4].pips + (10.5 if seat % 2 else game.die)
""",
    # The table wins 30% of games, and 5% more for each pip.
    "co_op": """
PLAYERS = 1, 3
COOPERATIVE = True
def has_won(game, pack):
    return game.die <= 6 + pack.ease + sum(player.pips for player in game.players)
Ending = IntEnum("Ending", "SUMMIT STORM BAD_FALL", start=0)
@figure
def ending(game, pack) -> Ending:
    return Ending.SUMMIT if has_won(game, pack) else Ending.BAD_FALL if game.die > 18 else Ending.STORM
""",
    # A pip takes 1 off the score.
    "lowest": """
PLAYERS = 1, 2
LOWEST_WINS = True
def score(game, pack, seat):
    return (30.5 if seat else 20 + game.die) - game.players[seat].pips
""",
    # The loyal win 70% of games, and 2.5% more for each pip that they are ahead.
    "traitor": """
PLAYERS = 4, 6
Side = IntEnum("Side", "LOYAL TRAITORS", start=0)
class Role:
    is_traitor: bool
class Settings(Settings):
    roles: Table[Role]
class Player(Player):
    role: Secret[Dealt[Role]]
class Game(Position):
    players: Players[Player]
    die: int
def side(game, pack, seat) -> Side:
    return Side.TRAITORS if pack.roles[game.players[seat].role].is_traitor else Side.LOYAL
def has_won(game, pack, seat):
    pips = sum((1 - 2 * side(game, pack, s)) * game.players[s].pips for s in range(pack.players))
    return (2 * game.die <= 28 + pack.ease + pips) == (side(game, pack, seat) == Side.LOYAL)
""",
    # Each seat wins half the games, and the Stone Giant wins 90%.
    "guilds": WITH_GUILDS
    + """
PLAYERS = 1, 2
def score(game, pack, seat):
    return pack.guilds[game.players[seat].guild].pips + (10.5 if seat else game.die)
""",
}


def write_climb(folder, kind, more=""):
    for name, text in {"cards": CARDS, "roles": ROLES, "guilds": GUILDS}.items():
        (folder / f"{name}.csv").write_text(text)
    path = folder / f"{kind}.py"
    path.write_text(COMMON + KINDS[kind] + more)
    return path
