"""Every mistake in a game's file is told with its line, and with what to do."""

import pytest

import balance
from balance.runs.engine.games import Engine
from tests.kit.games import QUICK_SEARCH, WITH_CARDS, marked_line, table

pytestmark = pytest.mark.usefixtures("undrawn")


def refusal(path, action):
    with pytest.raises(balance.InputError) as caught:
        action()
    message = str(caught.value)
    assert message.startswith(f"mine.py, line {marked_line(path)}:"), message
    return message


def field(line):
    return f"class Game(Position):\n    points: Players[int]\n    {line}  # here"


def setting(line):
    return f"class Settings:\n    goal: int = 6\n    {line}  # here"


def moving(*lines, before=""):
    body = [*lines, "game.points[game.seat] += 1", "game.next_seat()"]
    return f"{before}\ndef make_move(game, pack, move):\n" + "".join(f"    {line}\n" for line in body)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def broken(:  # here", "syntax"),
        ("x = 1 / 0  # here", "ZeroDivisionError"),
        ("while True:  # here\n    pass", "never to end"),
        ("import random  # here", "game.roll"),
        ("from numpy import random  # here", "game.roll"),
        ("PLAYERS = 2, 9  # here", "from 1 to 8"),
        ("PLAYERS = 2, 4, 6  # here", "from 1 to 8"),
        ("def setup(game, pack):  # here\n    pass", "Did you mean 'set_up'"),
        ("HANDICAPS = 'goal'  # here", "Did you mean 'HANDICAP'"),
        ("HANDICAP = 'goal'  # here", "PerSeat"),
        ("def score(game, seat):  # here\n    return 0", "score(game, pack, seat)"),
        ("class Game:  # here\n    points: int", "Game(Position)"),
        ("class Move(Enum):  # here\n    GO = 1", "IntEnum"),
        ("class Move(NamedTuple):\n    word: str  # here", "must be an int"),
        (field("board: list[int]"), "Array[int, 6]"),
        (field("board: Array[int]"), "its length"),
        (field("name: str"), "no text"),
        (field("seat: int"), "already"),
        (field("count = 3"), "its type"),
        (field("hand: Hand[Card]"), "needs an owner"),
        (field("deck: Deck"), "Deck[Card]"),
        (field("dice: Array[int, 3] = (1, 2)"), "3 of them"),
        (field("coins: int = 1.5"), "starting value"),
        ("class Game(Position):\n    board: Array[int, 200, 200]  # here", "part is board, with 320,000"),
        (setting("coins: int"), "usual value"),
        (setting("coins: int = 'many'"), "many"),
        (setting("players: int = 3"), "already"),
        (setting("coins: int = between(9, 0, 5)"), "inside the range"),
        ("class Boat:\n    size: int\n" + setting("boats: Table[Boat]"), "no boats.csv"),
        ("class Options:\n    seed: int = 1  # here", "--seed"),
        ("class Weights:\n    greed: float = 1  # here", "between"),
        ("@strategy\ndef search(game, pack, move):  # here\n    return 0", "other than"),
        ("@figure\ndef rounds(game, pack):  # here\n    return 0", "already"),
        ("@takes  # here\ndef taken(game, pack, move):\n    return 0", "@takes(Card)"),
    ],
)
def test_a_mistake_that_shows_without_playing(game_file, code, cause):
    path = game_file(code + "\n")
    assert cause in refusal(path, lambda: table(path))


@pytest.mark.parametrize(
    ("code", "causes"),
    [
        (
            moving("game.points[2] = 1  # here"),
            ["trial game 1", "at move 1 (seat 1: ", "2 entries, and none at 2"],
        ),
        (moving("x = pack.cards[NONE].cost  # here"), ["none at -1, which is NONE"]),
        (
            moving("mark(game)", before=field("row: Array[int, 4]").removesuffix("  # here"))
            + "def mark(game):\n    game.row[game.seat + 4] = 1  # here",
            ["game.row has 4 entries, and none at 4", "called from line"],
        ),
        (moving("game.pionts[0] = 1  # here"), ["Did you mean 'points'"]),
        (moving("game.pionts = 1  # here"), ["pionts"]),
        (moving("game.points[0] = 3 / 2  # here"), ["Divide with //"]),
        (moving("pack.goal = 1  # here"), ["pack cannot be changed"]),
        (moving("while True:  # here", "    pass"), ["never to end"]),
        (moving("make_move(game, pack, move)  # here"), ["RecursionError"]),
        ("def list_moves(game, pack):  # here\n    return []", ["at move 1", "gave no move"]),
        ("def list_moves(game, pack):  # here\n    yield 'step'", ["whole numbers"]),
        (
            "MOST_MOVES = 50\ndef is_over(game, pack):  # here\n    return False",
            ["after 50 moves", "MOST_MOVES"],
        ),
        ("def make_move(game, pack, move):  # here\n    game.seat += 1", ["at move 2", "outside 0 to 1"]),
        ("def score(game, pack, seat):  # here\n    pass", ["at its end", "must return a number"]),
        (WITH_CARDS + "def set_up(game, pack):\n    game.deck.draw()  # here", ["in its set-up", "can_draw"]),
    ],
)
def test_a_common_mistake_in_the_rules_shows_before_anything_is_compiled(game_file, code, causes):
    path = game_file(code + "\n")
    message = refusal(path, lambda: balance.simulate(game=path, dry_run=True))
    assert [cause for cause in causes if cause not in message] == []


RARE = moving(
    "if game.roll(3000) == 1:",
    "    if pack.goal == 7:",
    "        game.points[game.seat + 2] = 0  # an index",
    "    if pack.goal == 8:",
    "        game.points[0] //= game.seat - game.seat  # a division",
    "    while pack.goal == 9:  # a loop",
    "        pass",
    "    if pack.goal == 10:",
    "        if game.seat > 5:",
    "            card = pack.cards[0]",
    "        game.points[0] = card.cost  # a variable",
    "    if pack.goal == 11:",
    "        game.points[0] = -1000000",
    "        game.points[1] = -1000000",
    "    queue = [0] * int(pack.goal == 13)",
    "    for each in queue:  # a list",
    "        queue.append(each)",
    "    if pack.goal == 12:",
    "        raise ValueError(f'no {game.round_number}')  # a raise",
    before="@takes(Card)\ndef taken(game, pack, move):\n    return move",
)


@pytest.mark.parametrize(
    ("study", "strategy", "goal", "causes"),
    [
        ("simulate", "random", 7, ["IndexError", "# an index", "of seed 1 stopped at move"]),
        ("simulate", "random", 8, ["ZeroDivisionError", "# a division"]),
        ("simulate", "random", 9, ["never to end", "# a loop"]),
        ("simulate", "random", 10, ["UnboundLocalError", "# a variable"]),
        ("simulate", "random", 11, ["had not ended in 10,000 moves", "def is_over"]),
        ("simulate", QUICK_SEARCH, 12, ["ValueError: no ", "thought ahead", "# a raise"]),
        ("simulate", "balanced", 12, ["ValueError: no ", "players were training", "# a raise"]),
        ("simulate", "random", 13, ["never to end", "# a list"]),
        ("components", "random", 7, ["IndexError", "# an index"]),
    ],
)
def test_a_rare_mistake_stops_compiled_play_with_its_game_move_and_line(
    game_file, cli, study, strategy, goal, causes
):
    options = ["--strategy", strategy, "--set", f"goal={goal}", "--seed", 1, "--games", 5000]
    done = cli(study, "--game", game_file(RARE), *options)
    assert (done.code, [cause for cause in causes if cause not in done.err]) == (2, []), done.err
    assert "trial game" not in done.err


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (moving("seen = set(game.points)  # here"), "sorted(set("),
        (moving("seen = {}  # here"), "a dict"),
        (moving("print(move)  # here"), "balance replay"),
        (moving("x = [0] * 2", "x[0] += 0.5  # here"), "Begin it with 0.0"),
        (moving("if move == 'step':  # here", "    pass"), "IntEnum"),
        (moving("x = fall(3)", before="def fall(n):\n    return n and fall(n - 1)  # here"), "calls itself"),
        (moving("game.points[0] += PRICES[1]  # here", before="PRICES = {1: 0}"), "PRICES cannot be used"),
        (moving("if game.seat > 5:", "    game.points[0] = 3 / 2  # here"), "Divide with //"),
        (moving("if game.seat > 5:", "    game.points[0] = game.pionts[0]  # here"), "Did you mean 'points'"),
        (moving("if game.seat > 5:", "    game.points[0] = move.cost  # here"), "pack.cards[card].cost"),
        (moving("if game.seat > 5:", "    pack.goal = 1  # here"), "pack cannot be changed"),
        (moving("if game.seat > 5:", "    game.points.add(1)  # here"), "no method 'add'"),
        (moving("x = 0", "if game.seat:", "    x = game.points", "y = x  # here"), "x holds both"),
    ],
)
def test_a_line_that_will_not_compile_is_shown_and_runs_in_plain_python(game_file, code, cause):
    path = game_file(code)
    message = refusal(path, lambda: Engine(table(path)))
    assert cause in message
    assert "--plain-python" in message
    assert Engine(table(path, plain=True)).play(1, 1, 2)["moves"].tolist() == [11, 11]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("fairness", "HANDICAP"),
        ("components", "@takes"),
        ("tune", "class Weights"),
        ("simulate --strategy mixed", "@strategy"),
        ("simulate --doubt 5", "between"),
        ("simulate --strategy mine.py", "@strategy"),
        ("simulate --players 3", "from 2 to 2"),
        ("simulate --hand 3", "does not apply to Mine"),
        ("twists", "dinosaur-island only"),
    ],
)
def test_a_study_that_lacks_its_part_says_which_to_add(game_file, cli, command, advice):
    done = cli(*command.split(), "--game", game_file())
    assert (done.code, advice in done.err) == (2, True), done.err


def test_every_line_that_is_sure_not_to_compile_is_shown_at_once(game_file):
    path = game_file(moving("seen = {}  # here", "print(move)"))
    message = refusal(path, lambda: Engine(table(path)))
    assert f"line {marked_line(path) + 1}: print()" in message


def test_every_mistake_in_a_table_is_shown_at_once(game_file):
    path = game_file()
    path.with_name("cards.csv").write_text("id,cost\nant,some\nbee,2\ncat,\n")
    with pytest.raises(balance.InputError, match=r"(?s)line 2, column cost.*line 4, column cost"):
        table(path)
