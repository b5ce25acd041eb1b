"""Who wins: sides, co-operative games, the lowest score, and scores in parts."""

import polars as pl
import pytest

import balance
from balance.base.progress import Progress
from balance.runs.replays import stored_game
from balance.runs.store.folder import RunFolder
from balance.runs.watching import watched_game
from tests.kit.games import QUICK_SEARCH, marked_line, play, table

pytestmark = pytest.mark.usefixtures("undrawn")
QUIET = {"seed": 1, "quiet": True, "threads": 1}
PLAIN = {**QUIET, "plain_python": True}

# Each seat moves once. `luck` is from 1 to 100, and `points` says whether a seat jumped.
ONE_ROUND = """
PLAYERS = 1, 6
class Game(Position):
    points: Players[int]
    luck: int
def set_up(game, pack):
    game.luck = game.roll(100)
def make_move(game, pack, move):
    game.points[game.seat] = move + 0
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 1
"""
NO_SCORE = "del score\n"
ODD_AND_EVEN = "def side(game, pack, seat):\n    return seat % 2\n"


def scoring(scores, sides, more=""):
    return f"""{ONE_ROUND}
def side(game, pack, seat):
    return {sides}[seat]
def score(game, pack, seat):
    return {scores}[seat]
{more}"""


def value(estimate):
    return estimate["value"]


@pytest.mark.parametrize(
    ("scores", "sides", "more", "shares"),
    [
        ((5, 3, 5, 3), (0, 1, 0, 1), "", [1, 0, 1, 0]),
        ((9, 6, 1, 5), (0, 1, 0, 1), "", [0, 1, 0, 1]),
        ((5, 4, 4, 4), (7, 2, 2, 2), "", [1, 0, 0, 0]),
        ((0.1, 0.1, 0.1, 0.1), (0, 1, 1, 1), "", [0.5] * 4),
        ((2, 2, 1, 2, 2), (0, 0, 1, 2, 2), "", [0.5, 0.5, 0, 0.5, 0.5]),
        ((5, 3, 5, 3), (0, 1, 0, 1), "LOWEST_WINS = True", [0, 1, 0, 1]),
        ((4, 4, 4, 4), (0, 1, 0, 1), "def tie_break(game, pack, seat):\n    return seat", [0, 1, 0, 1]),
        ((9, 0, 9, 0), (0, 1, 0, 1), "def has_won(game, pack, seat):\n    return seat == 3", [0, 1, 0, 1]),
        ((9, 0, 9, 0), (0, 1, 0, 1), "def has_won(game, pack, seat):\n    return False", [0] * 4),
    ],
    ids=["shared", "own", "unequal", "unequal tie", "three", "lowest", "tie-break", "named", "all lose"],
)
def test_partners_win_together(game_file, scores, sides, more, shares):
    path = game_file(scoring(scores, sides, more))
    results = play(path, 1, players=len(shares), plain=True)
    assert results["seats"]["win_share"][0, : len(shares)].tolist() == shares


FIFTY_THREE = f"""{ONE_ROUND}{ODD_AND_EVEN}
def score(game, pack, seat):
    return 10 * ((game.luck <= 40 + pack.goal) == (seat % 2 == 0))
"""


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize(("goal", "verdict"), [(13, "unfair"), (10, "fair")])
def test_the_verdict_is_on_the_sides(game_file, tmp_path, players, goal, verdict):
    summary = balance.simulate(
        game=game_file(FIFTY_THREE),
        players=players,
        set=f"goal={goal}",
        strategy="random",
        games=100_000,
        out=tmp_path / "run",
        **QUIET,
    ).summary
    first = (40 + goal) / 100
    assert [side["seats"] for side in summary["sides"]] == [[1, 3], [2, 4][: players - 2]]
    assert [value(side["win_share"]) for side in summary["sides"]] == pytest.approx(
        [first, 1 - first], abs=0.005
    )
    assert summary["verdict"] == verdict
    assert (
        summary["answer"]
        == {"unfair": "Seats 1 and 3 have an advantage.", "fair": "The sides are fair."}[verdict]
    )
    assert (value(summary["figures"]["score"]), value(summary["figures"]["lead"])) == (10, 10)


TRAITOR = f"""{ONE_ROUND}{NO_SCORE}
Team = IntEnum("Team", "LOYAL TRAITOR", start=0)
class Game(Position):
    points: Players[int]
    luck: int
    traitor: int
def set_up(game, pack):
    game.luck, game.traitor = game.roll(100), game.roll(pack.goal) - 1
def side(game, pack, seat):
    return Team.TRAITOR if seat == game.traitor else Team.LOYAL
def has_won(game, pack, seat):
    return (game.luck <= 50) == (seat == game.traitor)
"""


@pytest.mark.slow
def test_dealt_sides_are_judged_and_so_are_the_seats(game_file, tmp_path):
    def summary_with(goal):
        return balance.simulate(
            game=game_file(TRAITOR),
            players=4,
            set=f"goal={goal}",
            strategy="random",
            games=40_000,
            out=tmp_path / str(goal),
            **QUIET,
        ).summary

    always = summary_with(4)
    assert [(side["name"], side["seats"]) for side in always["sides"]] == [("Loyal", []), ("Traitor", [])]
    assert [value(side["win_share"]) for side in always["sides"]] == pytest.approx([0.5, 0.5], abs=0.01)
    assert (always["verdict"], always["seat_verdict"], "one_side" in always) == ("fair", "fair", False)
    half = summary_with(8)
    assert value(half["one_side"]["games"]) == pytest.approx(0.5, abs=0.01)
    assert half["verdict"] == "fair"


@pytest.mark.slow
def test_a_seat_that_is_never_the_traitor_has_an_edge(game_file, tmp_path):
    path = game_file(TRAITOR.replace("luck <= 50", "luck <= 20"))
    options = {"players": 4, "set": "goal=3", "strategy": "random", "games": 20_000}
    summary = balance.simulate(game=path, **options, out=tmp_path / "run", **QUIET).summary
    assert [value(seat["win_share"]) for seat in summary["seats"]] == pytest.approx(
        [0.6] * 3 + [0.8], abs=0.015
    )
    assert (summary["verdict"], summary["seat_verdict"]) == ("unfair", "unfair")
    assert summary["answer"] == "The Loyal side has a big advantage."


@pytest.mark.slow
def test_a_side_that_is_in_some_games_has_its_own_equal_share(game_file, tmp_path):
    code = f"""{ONE_ROUND}{NO_SCORE}
def side(game, pack, seat):
    return seat % (2 + (game.luck > 40))
def has_won(game, pack, seat):
    return side(game, pack, seat) == game.luck % (2 + (game.luck > 40))
"""
    options = {"players": 6, "strategy": "random", "games": 40_000}
    summary = balance.simulate(game=game_file(code), **options, out=tmp_path / "run", **QUIET).summary
    assert [value(side["win_share"]) for side in summary["sides"]] == pytest.approx(
        [0.4, 0.4, 1 / 3], abs=0.01
    )
    assert summary["verdict"] == "fair"


CO_OP = f"""{ONE_ROUND}{NO_SCORE}
COOPERATIVE = True
Ending = IntEnum("Ending", "SAVED FIRE FLOOD")
@figure
def ending(game, pack):
    return Ending.SAVED if game.luck <= 10 * pack.goal else Ending.FIRE if game.luck <= 90 else Ending.FLOOD
def has_won(game, pack):
    return ending(game, pack) == Ending.SAVED
"""


@pytest.mark.parametrize("players", [1, 3])
def test_a_co_op_has_a_win_rate_and_reasons_for_its_losses(game_file, tmp_path, cli, players):
    path = game_file(CO_OP)
    result = balance.simulate(
        game=path, players=players, strategy="random", games=1500, out=tmp_path / "run", **PLAIN
    )
    summary, games, seats = result.summary, result.rows("games").collect(), result.rows("seats").collect()
    assert value(summary["win_rate"]) == pytest.approx(games["won"].mean()) == pytest.approx(0.6, abs=0.04)
    assert not {"seats", "sides", "verdict"} & summary.keys()
    losses = {name: value(share) for name, share in summary["losses"]["ending"].items()}
    assert losses == pytest.approx({"Fire": 0.75, "Flood": 0.25}, abs=0.06)
    assert "score" not in seats.columns
    assert seats.join(games, on="game").select((pl.col("win_share") == pl.col("won")).all()).item()

    floods = games.filter(pl.col("ending") == 3)["game"]
    found = cli("replay", result.folder, "--where", "ending = 'flood' AND NOT won").out
    assert found.startswith(f"{len(floods)} of 1,500 games") and "Flood" in found
    assert "Did you mean 'Flood'?" in cli("replay", result.folder, "--where", "ending = 'flod'").err
    told = cli("replay", result.folder, floods[0]).out
    loses = "Seat 1 loses." if players == 1 else "Seat 1 loses with the table."
    assert "Ending: Flood." in told and loses in told and "share" not in told

    path.unlink()
    assert RunFolder.open(result.folder).description.info.contest.is_cooperative


def test_a_co_op_that_is_never_won_shares_nothing(game_file, tmp_path):
    options = {"game": game_file(CO_OP), "players": 2, "set": "goal=0"}
    summary = balance.simulate(**options, strategy="random", games=50, out=tmp_path / "run", **PLAIN).summary
    assert (value(summary["win_rate"]), summary["answer"]) == (0, "The table won none of 50 games.")
    state = balance.start(**options, seed=1, plain_python=True)
    while not state.is_over:
        state.apply(state.legal_moves()[0])
    assert (state.winners, state.scores, state.sides) == ([], {}, [[1, 2]])


def test_precision_is_of_the_win_rate(game_file, tmp_path):
    options = {"game": game_file(CO_OP), "players": 2, "strategy": "random", "precision": 4, "games": 4000}
    rate = balance.simulate(**options, out=tmp_path / "run", **PLAIN).summary["win_rate"]
    assert 0.025 < (rate["high"] - rate["low"]) / 2 <= 0.04


def test_one_side_for_all_is_a_co_op_and_a_side_for_each_is_none(game_file):
    path = game_file(f"""{ONE_ROUND}
def side(game, pack, seat):
    return 0 if pack.players == 2 else seat if pack.players == 3 else seat // 2
def has_won(game, pack, seat):
    return game.luck > 50
""")
    two, three, five = (table(path, players=players, plain=True).contest for players in (2, 3, 5))
    assert (two.is_cooperative, two.sides, three.is_cooperative, three.sides) == (True, (), False, ())
    assert [side.seats for side in five.sides] == [(1, 2), (3, 4), (5,)]


def jumps(path, players):
    """Whether each seat jumped in a game of searches, and that game."""
    state, made = (
        balance.start(game=path, players=players, strategy=QUICK_SEARCH, seed=1, plain_python=True),
        [],
    )
    while not state.is_over:
        move = state.ask()
        made.append(move == state.legal_moves()[1])
        state.apply(move)
    return made, state


def test_a_search_helps_its_partner_at_a_cost_to_itself(game_file):
    code = f"""{ONE_ROUND}{ODD_AND_EVEN}
def score(game, pack, seat):
    return 20 + 5 * game.points[(seat + 2) % 4] - game.points[seat]
"""
    made, state = jumps(game_file(code), 4)
    assert (made, state.sides) == ([True] * 4, [[1, 3], [2, 4]])
    assert jumps(game_file(code.replace(ODD_AND_EVEN, ""), "rivals"), 4)[0] == [False] * 4


@pytest.mark.parametrize("players", [1, 3])
def test_a_search_seeks_the_lowest_score(game_file, players):
    code = f"""{ONE_ROUND}
LOWEST_WINS = True
def score(game, pack, seat):
    return 7 + seat - 2 * game.points[seat]
"""
    made, state = jumps(game_file(code), players)
    assert (made, state.winners) == ([True] * players, [1])
    assert state.scores == {seat: 4 + seat for seat in range(1, players + 1)}


HOPELESS = f"""{ONE_ROUND}{NO_SCORE}
COOPERATIVE = True
def has_won(game, pack):
    return game.points[0] == 0 and pack.goal == 6
def progress(game, pack):
    return 1000 * sum(game.points)
"""


def test_progress_guides_a_search_but_never_outweighs_the_win(game_file):
    assert jumps(game_file(HOPELESS.replace("== 6", "== 7")), 5)[0] == [True] * 5
    made, state = jumps(game_file(HOPELESS, "winnable"), 2)
    assert (made[0], state.winners) == (False, [1, 2])


def test_the_check_of_skill_sets_a_table_against_a_random_one(game_file, tmp_path):
    path = game_file(HOPELESS + "def has_won(game, pack):\n    return sum(game.points) == 2\n")
    options = PLAIN | {"strategy": QUICK_SEARCH}
    summary = balance.simulate(game=path, players=2, games=100, out=tmp_path / "run", **options).summary
    (skill,) = summary["skill"]
    assert (value(skill["against_random"]), skill["barely_better"]) == (1, False)
    assert skill["random"]["low"] < 1 / 4 < skill["random"]["high"]


PARTS = f'''{ONE_ROUND}
LOWEST_WINS = True
@score_part
def strokes(game, pack, seat):
    """Strokes taken"""
    return 10 + 2 * seat
@score_part
def water(game, pack, seat):
    return 3 * seat
'''


@pytest.mark.parametrize("extra", [0, 4])
def test_parts_show_where_the_points_come_from(game_file, tmp_path, cli, extra):
    own = f"def score(game, pack, seat):\n    return 10 + 5 * seat + {extra}\n" if extra else NO_SCORE
    options = {"players": 3, "strategy": "random", "games": 40}
    summary = balance.simulate(game=game_file(PARTS + own), **options, out=tmp_path / "run", **PLAIN).summary
    parts = {part["part"]: (value(part["all"]), value(part["winners"])) for part in summary["score_parts"]}
    assert parts == {"Strokes taken": (12, 10), "Water": (3, 0)} | (
        {"Not in any part": (4, 4)} if extra else {}
    )
    assert (value(summary["figures"]["score"]), value(summary["figures"]["lead"])) == (10 + extra, 5)
    assert "The lowest score is 5 below the next, on average." in summary["findings"]
    told = cli("replay", tmp_path / "run", 1).out
    assert f"Seat 1 scores {10 + extra} (Strokes taken: 10), and wins." in told
    assert f"Seat 3 scores {20 + extra} (Strokes taken: 14; Water: 6)." in told


@pytest.mark.parametrize(
    "code",
    [
        "def side(game, pack, card):\n    return -1\n"
        "def tie_break(game, pack, seat):\n    return side(game, pack, 0)",
        "@figure\ndef side(game, pack, seat):\n    return 0",
        "def progress(game, pack):\n    return str(game.seat)\n"
        "def describe(game, pack):\n    return progress(game, pack)",
        "def has_won(game, pack, seat):\n    return game.points[seat] >= 6\n"
        "def is_over(game, pack):\n    return has_won(game, pack, 0) or has_won(game, pack, 1)",
        "LOWEST_WINS = True\ndef score(game, pack, seat):\n    return game.points[seat] * LOWEST_WINS",
        "SIDES = 6\nsides = 2\n@figure\ndef won(game, pack):\n    return 1",
    ],
    ids=["side", "figure", "progress", "has_won", "LOWEST_WINS", "alike"],
)
def test_a_file_may_use_the_names_for_its_own_ends(game_file, code):
    usual, own = (
        play(game_file(more, name), 30, plain=True) for more, name in (("", "usual"), (code, "own"))
    )
    assert own["seats"]["win_share"].tolist() == usual["seats"]["win_share"].tolist()


RIVER = f"""{ONE_ROUND}
def side(game, pack, seat):  # here
    return game.points[seat]
def score(game, pack, seat):
    return seat + side(game, pack, seat)
"""


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("COOPERATIVE = True  # here", "needs a function has_won"),
        ("COOPERATIVE = 'yes'  # here", "write 'COOPERATIVE = True'"),
        ("def has_won(game, pack):  # here\n    return True", "needs either 'COOPERATIVE = True'"),
        (f"{ODD_AND_EVEN}def has_won(game, pack):  # here\n    return True", r"has_won\(game, pack, seat\)"),
        (f"{CO_OP}def side(game, pack, seat):  # here\n    return 0", "has no sides"),
        ("def side(game, seat):  # here\n    return 0", r"side\(game, pack, seat\)"),
        ("def side(game, pack, seat):  # here\n    return NONE", "whole number from 0"),
        ("def side(game, pack, seat):  # here\n    return 0", "could never lose"),
        (f"{CO_OP}LOWEST_WINS = True  # here", "define a function score"),
        ("@score_part\ndef gold(game, pack):  # here\n    return 0", r"gold\(game"),
        (RIVER, "rename it"),
    ],
)
def test_a_mistake_is_refused_with_its_line(game_file, tmp_path, code, problem):
    path = game_file(code)
    with pytest.raises(balance.InputError, match=f"line {marked_line(path)}: .*{problem}"):
        balance.simulate(
            game=path, players=4 if code == RIVER else 2, strategy="random", out=tmp_path / "run", **PLAIN
        )


def test_the_line_that_a_refusal_gives_declares_the_teams(game_file, tmp_path):
    options = {"players": 4, "strategy": "random", "games": 10, "out": tmp_path / "run", **PLAIN}
    code = FIFTY_THREE.replace(ODD_AND_EVEN, "")
    with pytest.raises(balance.InputError, match="they are a team") as refusal:
        balance.simulate(game=game_file(code), **options)
    line = str(refusal.value).split("'")[1]
    sides = balance.simulate(game=game_file(code + line), **options).summary["sides"]
    assert [side["seats"] for side in sides] == [[1, 3], [2, 4]]


def test_fairness_refuses_a_co_op(game_file):
    with pytest.raises(balance.InputError, match="all win or all lose"):
        balance.fairness(game=game_file(CO_OP), players=2, **PLAIN)


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4])
def test_fairness_finds_the_handicap_of_a_side(game_file, tmp_path, players):
    code = f"""{ONE_ROUND}{ODD_AND_EVEN}
HANDICAP = "start"
class Settings:
    start: PerSeat = 0
def score(game, pack, seat):
    own = sum(pack.start[other] for other in range(seat % 2, pack.players, 2))
    return 5 * own + (75.5 if seat % 2 == 0 else game.luck)
"""
    options = {"players": players, "strategy": "random", "games": 40_000}
    (setup,) = balance.fairness(game=game_file(code), **options, out=tmp_path / "run", **QUIET).summary[
        "setups"
    ]
    assert [value(side["win_share"]) for side in setup["sides"]] == pytest.approx([0.75, 0.25], abs=0.01)
    assert setup["recommended"]["start"] == {3: [0, 5, 0], 4: [0, 3, 0, 2]}[players]
    assert (setup["verdict"], setup["recommended"]["verdict"]) == ("unfair", "fair")


@pytest.mark.slow
@pytest.mark.parametrize(
    "code", [TRAITOR, CO_OP, PARTS + NO_SCORE, HOPELESS], ids=["sides", "co-op", "parts", "progress"]
)
def test_compiled_and_plain_results_are_the_same(game_file, code):
    compiled, plain = (play(game_file(code), 40, players=4, plain=plain) for plain in (False, True))
    assert compiled.tobytes() == plain.tobytes()


def watched(result, number=1):
    folder = RunFolder.open(result.folder)
    return watched_game(stored_game(folder, folder.stored(), number, Progress(quiet=True)), lambda: None)


@pytest.mark.parametrize(
    ("code", "verdict", "places"),
    [
        (scoring((3, 5, 3, 5), (0, 1, 0, 1)), "Seats 2 and 4 win, with 5 VP.", [1, 1, 2, 2]),
        (
            scoring((1, 5, 2, 5), (0, 1, 0, 1), "LOWEST_WINS = True"),
            "Seats 1 and 3 win, with 1.5 VP a seat.",
            [1, 1, 2, 2],
        ),
        (scoring((3, 3, 3, 3), (0, 1, 1, 1)), "Seat 1 shares the win with seats 2, 3 and 4.", [1] * 4),
        (TRAITOR + "def has_won(game, pack, seat):\n    return False", "Nobody wins.", [1] * 4),
        (CO_OP + "def has_won(game, pack):\n    return False", "The table loses.", [1] * 4),
    ],
    ids=["sides", "lowest", "tie", "all lose", "co-op"],
)
def test_a_replay_ends_by_sides(game_file, tmp_path, code, verdict, places):
    options = {"players": 4, "strategy": "random", "games": 2}
    game = watched(balance.simulate(game=game_file(code), **options, out=tmp_path / "run", **PLAIN))
    assert (game.result, [placing.place for placing in game.placings]) == (verdict, places)
    assert any(placing.has_won for placing in game.placings) == (
        " win" in verdict and "Nobody" not in verdict
    )


@pytest.mark.slow
@pytest.mark.parametrize("is_co_op", [False, True])
def test_a_replay_has_the_true_chance_before_the_last_roll(game_file, tmp_path, is_co_op):
    """No choice matters, and the first side or the table wins 70 games in 100."""
    code = f"""{ONE_ROUND}{NO_SCORE}
def set_up(game, pack):
    pass
def make_move(game, pack, move):
    game.next_seat()
    game.luck = game.roll(100) if game.round_number > 3 else 0
def is_over(game, pack):
    return game.round_number > 3
"""
    if is_co_op:
        code += "COOPERATIVE = True\ndef has_won(game, pack):\n    return game.luck <= 70\n"
    else:
        code += f"{ODD_AND_EVEN}def has_won(game, pack, seat):\n    return (game.luck <= 70) != seat % 2\n"
    options = {"game": game_file(code), "players": 4, **QUIET}
    trained = balance.train(**options, games=30_000, out=tmp_path / "trained").folder / "trained.npz"
    game = watched(balance.simulate(**options, strategy=str(trained), games=2, out=tmp_path / "run"))
    assert game.steps[1].chances == pytest.approx([0.7] * 4 if is_co_op else [0.7, 0.3] * 2, abs=0.07)
    assert set(game.steps[-1].chances) <= {0, 1}
