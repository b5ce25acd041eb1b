"""A study refuses the kinds of game that it would get wrong, and no others."""

from pathlib import Path

import pytest

import balance
from balance.runs.studies import STUDIES
from tests.kit.games import HARBOUR, QUICK_SEARCH, WITH_CARDS, marked_line, play

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]
SMALL = {"games": 4, "seed": 1, "quiet": True, "plain_python": True, "threads": 1}

COOPERATIVE = "def score(game, pack, seat):  # here\n    return sum(game.points)\n"
NEVER_WON = "def score(game, pack, seat):  # here\n    return sum(game.points) > 1000\n"
WON_BY_SKILL = """
def make_move(game, pack, move):
    game.points[game.seat] += move == Move.STEP
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 20
def score(game, pack, seat):  # here
    return game.points[seat] + game.points[1 - seat] == 40
@strategy
def balanced(game, pack, move):
    return move == Move.STEP
"""
TEAMS_OF_FOUR = """
PLAYERS = 3, 4
def score(game, pack, seat):  # here
    return game.points[seat] + (game.points[(seat + 2) % 4] if pack.players == 4 else 0)
"""
WITH_A_HAND = """
class Player:
    points: int
    kept: Hand[Card]  # here
class Game(Position):
    players: Players[Player]
    last_taken: Card
def is_over(game, pack):
    return game.round_number > 2
def score(game, pack, seat):
    return sum(game.players[seat].kept)
"""


def adding(card, more="pass"):
    return f"""{WITH_A_HAND}
def make_move(game, pack, move):
    card = {card}
    game.players[game.seat].kept.add(card)
    {more}
    game.next_seat()
"""


FROM_A_PUBLIC_PILE = """
class Player:
    points: int
    left: Pile[Card]
    bid: Hand[Card]  # here
class Game(Position):
    players: Players[Player]
def set_up(game, pack):
    for player in game.players:
        for card in range(3):
            player.left.add(card)
def make_move(game, pack, move):
    me = game.players[game.seat]
    me.bid.add(me.left.pop(-move))
    if game.seat == 1:
        game.players[game.players[1].bid.pop() > game.players[0].bid.pop()].points += 1
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 2
def score(game, pack, seat):
    return game.players[seat].points
"""
ROLLED_AT_THE_START = f"""{adding("0")}
def set_up(game, pack):
    for player in game.players:
        player.kept.add(game.roll(3) - 1)
"""


@pytest.mark.parametrize(
    ("code", "options", "reason"),
    [
        (COOPERATIVE, {}, "the game is co-operative"),
        (NEVER_WON, {}, "the game is co-operative"),
        (WON_BY_SKILL, {"strategy": "balanced"}, "the game is co-operative"),
        (TEAMS_OF_FOUR, {"players": 4}, "seats 1 and 3 had the same score in all"),
        (adding("int(move)"), {}, "For a sealed choice, write .*ask_all"),
        (FROM_A_PUBLIC_PILE, {}, "For a sealed choice, write .*ask_all"),
        (adding("game.roll(3) - 1"), {}, "For a secret roll, draw it from a Deck"),
        (ROLLED_AT_THE_START, {}, "For a secret roll, draw it from a Deck"),
    ],
    ids=[
        "co-op",
        "never won",
        "won by skill",
        "teams",
        "sealed",
        "from a pile",
        "rolled",
        "rolled at the start",
    ],
)
def test_it_is_refused_with_its_reason_and_line(game_file, tmp_path, code, options, reason):
    path = game_file(code)
    with pytest.raises(balance.InputError, match=f"line {marked_line(path)}: .*{reason}"):
        balance.simulate(game=path, **{"strategy": "random", **options}, **SMALL, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("study", [name for name, study in STUDIES.items() if not study.game])
def test_every_study_refuses(cli, study):
    Path("cards.csv").write_bytes(HARBOUR.with_name("cards.csv").read_bytes())
    code = HARBOUR.read_text("utf-8") + "\n\ndef score(game, pack, seat):\n    return game.round_number\n"
    if study == "factions":
        code = code.replace("class Player:", "class Player:\n    patron: Dealt[Card]").replace(
            "from balance.kit.game import ",
            "from balance.kit.game import Dealt\nfrom balance.kit.game import ",
        )
    Path("together.py").write_text(f"{code}\n\ndef tie_break(game, pack, seat):\n    return 0\n", "utf-8")
    more = {"compare": ["--with", "players=2"], "tournament": ["random", "balanced"]}.get(study, [])
    assert "the game is co-operative" in cli(study, *more, "--game", "together.py", "--plain-python").err


def test_teams_on_one_side_of_a_comparison_are_refused(game_file, tmp_path):
    with pytest.raises(balance.InputError, match="with 4 players, seats 1 and 3"):
        balance.compare(game=game_file(TEAMS_OF_FOUR), strategy="random", with_="players=4", **SMALL)


FACE_DOWN_FROM_THE_HAND = f"""{WITH_CARDS}
class Player:
    points: int
    hand: Hand[Card]
    chosen: Hand[Card]
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
def make_move(game, pack, move):
    player = game.players[game.seat]
    player.chosen.add(player.hand.pop(-move))
    player.points += player.chosen[-1]
    game.next_seat()
"""


@pytest.mark.parametrize(
    "code",
    [
        TEAMS_OF_FOUR,
        "def score(game, pack, seat):\n    return 0\n",
        f"{COOPERATIVE}def tie_break(game, pack, seat):\n    return game.points[seat]\n",
        f"PLAYERS = 1\n{adding('int(move)')}",
        adding("int(move)", "game.last_taken = card"),
        adding("game.roll(3) - 1", "game.last_taken = card"),
        FACE_DOWN_FROM_THE_HAND,
    ],
    ids=["rivals", "all tie", "one winner", "solo", "taken openly", "rolled openly", "face down"],
)
def test_what_only_looks_like_one_is_played(game_file, tmp_path, code):
    result = balance.simulate(game=game_file(code), strategy="random", **SMALL, out=tmp_path / "run")
    assert result.summary["games"] == SMALL["games"]


def test_a_short_search_finds_the_one_winning_move_among_many(game_file):
    code = """
    class Move(NamedTuple):
        number: int
    class Game(Position):
        winning: int
        won: bool
    def set_up(game, pack):
        game.winning = game.roll(300)
    def list_moves(game, pack):
        for number in range(1, 301):
            yield Move(number)
    def make_move(game, pack, move):
        game.won = move.number == game.winning
        game.next_seat()
    def is_over(game, pack):
        return game.seat == 1
    def score(game, pack, seat):
        return game.won == (seat == 0)
    """
    assert play(game_file(code), 50, strategy=QUICK_SEARCH)["seats"]["win_share"][:, 0].tolist() == [1] * 50
