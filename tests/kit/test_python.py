"""A line of a game's file does what Python does, or is refused with its place, compiled or not."""

import json
import math
import sys
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest

import balance
from balance.kit import _spec as spec
from balance_sim.kit.reading import definition
from tests.kit.fuzzing.comparing import compare
from tests.kit.games import SMALLEST, marked_line, play, table

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]
EITHER_WAY = pytest.mark.parametrize("plain", [False, True], ids=["compiled", "plain"])

POSITION = """
import math
class Phase(IntEnum):
    DAY = 0
    NIGHT = 1
class Hero:
    health: int
class Player:
    hand: Hand[Card]
    deck: Deck[Card]
class Game(Position):
    points: Players[int]
    players: Players[Player]
    pile: Pile[Card]
    grid: Array[int, 2, 2] = ((1, 2), (3, 4))
    tenths: Array[float, 10] = 0.1
    hero: Hero
    rival: Hero
    owner: Seat
    flag: bool
    phase: Phase
    trump: Phase
    one: int = 1
    result: float
RUN = [1, 2]
PAIRS = [(1, 0), (0, 1), (2, -1)]
def swap(items, one, other):
    items[one], items[other] = items[other], items[one]
def deal(game):
    game.players[0].hand.add(1)
    game.players[1].hand.add(2)
    return game.players[0], game.players[1]
"""
RESULTS = {
    "a, b = deal(game); a.hand, b.hand = b.hand, a.hand; return 10 * a.hand[0] + b.hand[0]": 21,
    "a, b = deal(game); a.hand, game.pile = game.pile, a.hand; return 10 * game.pile[0] + len(a.hand)": 10,
    "g = game.grid; g[0], g[1] = g[1], g[0]; return 10 * g[0][0] + g[1][0]": 31,
    "deal(game); p = game.players; p[0], p[1] = p[1], p[0]; return 10 * p[0].hand[0] + p[1].hand[0]": 21,
    "game.hero.health = 7; game.rival = game.hero; return game.rival.health": 7,
    "a, b = deal(game); held = a.hand; b.hand = held; held.clear(); return b.hand[0]": 1,
    "a, b = deal(game); game.pile.add(1); return 10 * (a.hand == game.pile) + (b.hand == game.pile)": 10,
    "return 10 * (game.grid[0] == [1, 2]) + (game.grid[0] != game.grid[1])": 11,
    "game.owner = 1; swap(game.grid, 0, game.owner); return 10 * game.grid[0][0] + game.grid[1][0]": 31,
    "return 10 * (sorted(game.grid[0]) == RUN) + (game.grid[0] == RUN)": 11,
    "return sum(place * item for place, item in enumerate(RUN, start=3))": 11,
    "for a, b in PAIRS: game.one = 10 * game.one + a - b\nreturn game.one + a": 1095,
    "return max(a - b for a, b in PAIRS) + 10 * sum(a for a, b in PAIRS if b)": 23,
    "return any(b < 0 for a, b in PAIRS) + 10 * len([a for a, b in PAIRS if a])": 21,
    "a, b = deal(game); a.deck.add(0); a.deck.add(1); a.deck.add(2); a.deck.deal(b.hand, 2); "
    "return 10 * (b.hand == [2, 2, 1]) + (a.deck == [0])": 11,
    "game.points[1] = 5; return game.points[game.seat - 1] + game.points[-1]": 10,
    "game.trump = NONE; return game.trump": -1,
    "return 8 * 2**-game.one": 4,
    "return round(0.15 * game.one, 1)": 0.1,
    "return round(2.675 * game.one, 2)": 2.67,
    "return sum(game.tenths) >= 1": sys.version_info >= (3, 12),
    "return ~(game.one > 0) + -7 // (2 * game.one)": -6,
    # A deck that is assigned keeps its own luck, so the two do not shuffle alike.
    "a, b = deal(game); a.deck.fill(pack.cards); b.deck = a.deck; a.deck.shuffle(); b.deck.shuffle(); "
    "return 10 * len(b.deck) + (a.deck == b.deck)": 150,
}
REFUSALS = {
    "game.points[game.owner] += 5": "the index is NONE",
    "seat = game.owner; game.grid[0][seat] = 1": "the index is NONE",
    "below = -game.one; game.result = 2**below": "negative power",
    "game.result = (game.one << 62) * 4 % 1001": "64 bits",
    "game.result = math.factorial(21 * game.one)": "64 bits",
    "game.result = math.sqrt(-game.one)": "ValueError",
    "game.flag += 1; game.flag += 1": "a bool holds True or False, and not 2",
    "game.phase += 1; game.phase += 1": "Phase has no member 2",
    "game.phase -= 1": "Phase has no member -1",
    "game.result = Phase(game.one + 1)": "not a valid Phase",
    "if game.flag: late = 1\ngame.result = late": "UnboundLocalError",
}


@pytest.fixture(scope="module")
def write_cases(tmp_path_factory):
    """Writes one game for all those cases. Its score is the answer of the one that `goal` picks."""

    def write(cases):
        code, calls = SMALLEST + POSITION, ""
        for number, case in enumerate(cases):
            code += (
                f"def case_{number}(game, pack):\n{indent(case, '    ')}  # case {number}.\n    return 0\n"
            )
            calls += f"    if pack.goal == {number}:\n        game.result = case_{number}(game, pack)\n"
        code += f"def set_up(game, pack):\n{calls}def score(game, pack, seat):\n    return game.result\n"
        folder = tmp_path_factory.mktemp("cases")
        (folder / "cards.csv").write_text("id,copies,cost\nant,5,1\nbee,5,2\ncat,5,3\n")
        (folder / "mine.py").write_text(code + "def is_over(game, pack):\n    return game.round_number > 1\n")
        return folder / "mine.py"

    return write


@pytest.fixture(scope="module")
def cases(write_cases):
    return write_cases([*RESULTS, *REFUSALS])


def answer(path, number, plain):
    return play(path, 1, changes=[f"goal={number}"], plain=plain)["scores"][0, 0]


@EITHER_WAY
@pytest.mark.parametrize("code", RESULTS)
def test_a_line_gives_what_python_gives(cases, code, plain):
    assert answer(cases, list(RESULTS).index(code), plain) == pytest.approx(float(RESULTS[code]))


@EITHER_WAY
@pytest.mark.parametrize("code", REFUSALS)
def test_a_line_that_cannot_do_so_stops_the_game(cases, code, plain):
    number = len(RESULTS) + list(REFUSALS).index(code)
    with pytest.raises(balance.InputError, match=rf"(?s)^mine.py, line \d+: .*# case {number}\.") as caught:
        answer(cases, number, plain)
    assert REFUSALS[code] in str(caught.value)


_ARGUMENTS = {
    **dict.fromkeys(("comb", "perm", "gcd", "lcm"), "12 * n, 8"),
    **dict.fromkeys(
        ("atan2", "copysign", "fmod", "hypot", "isclose", "nextafter", "pow", "remainder"), "x, 1.7"
    ),
    **dict.fromkeys(("dist", "sumprod"), "(x, 2.0), (0.3, 5.5)"),
    **dict.fromkeys(("factorial", "isqrt"), "17 * n"),
    **dict.fromkeys(("fsum", "prod"), "[x, 0.1, 0.7]"),
    "acosh": "x + 1",
    "fma": "x, 0.1, 0.7",
    "ldexp": "x, 3",
}


def test_every_function_of_math_compiles_and_gives_pythons_last_digit(write_cases):
    lines = ["n = game.one", "x = 0.3 * n"]
    for name in (
        name for name in dir(math) if name.islower() and name[0] != "_" and callable(vars(math)[name])
    ):
        call = f"math.{name}({_ARGUMENTS.get(name, 'x')})"
        lines.append(f"assert {call} == {eval(call, {'math': math, 'n': 1, 'x': 0.3})!r}")
    assert answer(write_cases(["\n".join([*lines, "return 7"])]), 0, plain=False) == 7


def moving(*lines):
    return "def make_move(game, pack, move):\n" + indent("\n".join([*lines, "game.next_seat()"]), "    ")


def listing(*lines):
    return "def list_moves(game, pack):\n" + indent("\n".join(lines), "    ")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (listing("yield Move.STEP", "Move.JUMP  # here"), "put 'yield' before it"),
        ("def more(game):\n    yield Move.JUMP\n" + listing("yield 0", "more(game)  # here"), "'yield from'"),
        (listing("return Move.STEP  # here"), "offered by 'yield'"),
        (listing("yield Move.STEP", "return [Move.JUMP]  # here"), "drops what is returned"),
        (moving("game.one == 2  # here"), "write one ="),
        (moving("sorted(game.points)  # here"), "does nothing"),
        (moving("game.next_seat  # here"), "game.next_seat()"),
        (moving("if game.players[0].deck.can_draw:  # here", "    pass"), "deck.can_draw()"),
        ("import numpy as np\n" + moving("game.one = np.random.randint(9)  # here"), "game.roll"),
        ("import numpy\nSIDES = numpy.random.default_rng().integers(2)  # here", "game.roll"),
        ("from time import time\n" + moving("game.result = time()  # here"), "the clock"),
        ("SEEN = []\n" + moving("SEEN.append(move)  # here"), "carry over"),
        (
            moving("a, b = deal(game)", "kept = a.hand", "a.hand = b.hand", "b.hand = kept  # here"),
            "Swap two",
        ),
        (
            "def turn(game):\n    game.grid[0], game.grid[1] = game.grid[1], game.grid[0]\n"
            + moving("rows = [row for row in game.grid]", "turn(game)", "game.one = rows[0][0]  # here"),
            "rows may hold what line",
        ),
        (
            moving("for card in game.pile:  # here", "    game.pile = game.players[0].hand"),
            "what it goes over",
        ),
        (moving("game.grid[1], game.grid[0] = game.grid  # here"), "write out each value"),
        ("@figure\ndef luck(game, pack) -> flaot:  # here\n    return 0", "flaot"),
    ],
)
def test_a_slip_is_refused_as_the_file_is_read(game_file, code, cause):
    path = game_file(POSITION + code + "\n")
    with pytest.raises(balance.InputError, match=f"^mine.py, line {marked_line(path)}: ") as caught:
        table(path)
    assert cause in str(caught.value)


@EITHER_WAY
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (listing("game.one += 1  # here", "yield Move.STEP"), "list_moves changes the position"),
        ("def score(game, pack, seat):\n    return game.roll()  # here", "score changes the position"),
        (moving("game.points[0] += game.roll(3.5)  # here"), "a whole number is needed"),
    ],
)
def test_a_rule_that_does_what_it_may_not_is_refused(game_file, code, cause, plain):
    path = game_file(POSITION + code + "\n")
    with pytest.raises(balance.InputError, match=f"^mine.py, line {marked_line(path)}: .*{cause}"):
        play(path, 1, plain=plain)


ROUNDS = """
PLAYERS = 3
def set_up(game, pack):
    game.seat = game.roll(3) - 1 if pack.goal == 0 else 0
    for _ in range(pack.goal == 1):
        game.next_seat()
def make_move(game, pack, move):
    game.points[game.seat] += 1
    if pack.goal == 2 and game.seat == 0:
        game.seat = 1
        return
    game.next_seat()
    if pack.goal == 3 and game.seat == 0 and game.round_number == 2:
        game.next_seat()
def is_over(game, pack):
    return game.round_number > 4
"""


@EITHER_WAY
@pytest.mark.parametrize(
    ("goal", "turns"),
    [(0, [4, 4, 4]), (1, [4, 4, 4]), (2, [4, 4, 4]), (3, [3, 4, 4])],
    ids=["a roll picks who starts", "set_up passes the turn", "a seat is set by hand", "a turn is lost"],
)
def test_rounds_are_counted_from_whoever_starts_them(game_file, goal, turns, plain):
    scores = play(game_file(ROUNDS), 20, changes=[f"goal={goal}"], plain=plain)["scores"]
    assert np.unique(scores[:, :3], axis=0).tolist() == [turns]


def test_a_constant_from_a_file_is_read_afresh_and_an_older_run_refuses_to_replay(
    cli, game_file, monkeypatch
):
    code = "import json\nfrom pathlib import Path\nSTEP = json.loads(Path('board.json').read_text())\n"
    path = game_file(code + moving("game.points[game.seat] += STEP * (1 + game.seat)") + "\n")
    runs = {}
    for step in (6, 20):
        Path("board.json").write_text(json.dumps(step))
        runs[step] = balance.simulate(game=path, strategy="random", games=5, quiet=True)
        assert set(runs[step].rows("seats").collect()["score"]) == {0, step}
    assert cli("replay", runs[20].folder, 1).code == 0
    monkeypatch.setattr(definition, "_definitions", {})  # as in a new process
    spec._spec.cache_clear()
    done = cli("replay", runs[6].folder, 1)
    assert (done.code, "have changed since these games were played" in done.err) == (2, True), done.err
    Path("board.json").write_text("6")
    assert cli("replay", runs[6].folder, 1).code == 0


@pytest.mark.parametrize(("seed", "asks"), [(1, False), (2, False), (3, True)])
def test_generated_games_play_as_on_pythons_own_lists_and_objects(seed, asks, tmp_path):
    counts, faults = compare(seed, tmp_path, asks)
    assert not faults, "\n\n".join(faults)
    assert counts["moves alike"] > 50, counts
