import re
from pathlib import Path

import pytest

import balance
from balance.runs.engine.games import Engine
from balance.scenarios.registry import registered_games
from tests.playing import play, python, scenario

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAD = "def choose(game, pack, moves):\n"


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.py"):
        (tmp_path / name).write_text(text, "utf-8")
        return str(tmp_path / name)

    return write


def simulate(cli, strategy, *options):
    return cli(
        "simulate",
        "--game",
        "rhino-hero",
        "--games",
        200,
        "--seed",
        1,
        "--quiet",
        "--strategy",
        strategy,
        *options,
    )


@pytest.mark.parametrize(
    "path",
    [
        each
        for game in registered_games()
        for each in sorted((EXAMPLES / game).iterdir())
        if each.suffix in (".py", ".toml")
    ],
    ids=lambda path: path.name,
)
def test_each_example_plays_its_own_way(path):
    game = path.parent.name
    # No shipped card scores at the end, which is all that the collector looks for.
    changes = ["specialists.*.ability=at_end: points 1 per dinosaurs"] if path.stem == "collector" else []
    own, usual = (scenario(game=game, strategy=each, changes=changes) for each in (str(path), "balanced"))
    assert Engine(own).checksum(1, 50) != Engine(usual).checksum(1, 50)


def test_a_strategy_plays_in_a_process_that_has_played_a_users_game():
    """The strategy must not be linked to the game's copies of Numba's routines, which would crash it."""
    script = (
        "import sys; from balance.runs.engine.games import Engine; from tests.playing import scenario\n"
        "Engine(scenario(game=sys.argv[1], strategy='random')).play(1, 1, 5)\n"
        "print(len(Engine(scenario(game='dinosaur-island', strategy=sys.argv[2])).play(1, 1, 5)))"
    )
    files = EXAMPLES / "games/harbour/harbour.py", EXAMPLES / "dinosaur-island/collector.py"
    assert python("-c", script, *files, cwd=EXAMPLES.parent) == "5\n"


def test_the_foodie_builds_more_food(tmp_path, undrawn):
    strategy = [str(EXAMPLES / "dinosaur-island/foodie.py"), "balanced"]
    result = balance.simulate(players=2, strategy=strategy, games=300, seed=1, out=tmp_path)
    food = ["ice_cream", "rex_mex", "snack_stand", "lemonadasarus", "genesplice_dogs", "restaurant"]
    bought = result.rows("seats").select("seat", "bought").explode("bought").collect()
    seats = bought.filter(bought["bought"].is_in(food))["seat"]
    assert (seats == 1).sum() > 1.5 * (seats == 2).sum()


@pytest.mark.parametrize("game", registered_games())
def test_a_strategy_that_leaves_all_to_balanced_plays_as_balanced(written, game):
    mine = Engine(scenario(game=game, strategy=written(HEAD + "    pass\n")))
    assert mine.checksum(1, 30) == Engine(scenario(game=game)).checksum(1, 30)


def test_an_edit_always_takes_effect(written):
    first = play(50, game="rhino-hero", strategy=written(HEAD + "    return 0\n"))
    last = play(50, game="rhino-hero", strategy=written(HEAD + "    return moves[-1]\n"))
    assert (first["storeys"] != last["storeys"]).any()


def test_plain_python_plays_the_same_games(cli, written, undrawn):
    mine = written(
        HEAD + "    for move in moves:\n        move.worth += move.luck * (game.hand_sizes[0] > 2)\n"
    )
    assert (
        simulate(cli, mine, "--json").json["seats"]
        == simulate(cli, mine, "--json", "--plain-python").json["seats"]
    )


def test_plain_python_gets_numpys_own_records_and_so_may_pickle_them(cli, written, undrawn):
    mine = written(
        f"import pickle\n{HEAD}"
        "    stored = pickle.dumps((game, pack, moves))\n"
        "    assert b'balance' not in stored\n"
        "    assert pickle.loads(stored)[0].seat == game.seat\n"
    )
    done = simulate(cli, mine, "--plain-python", "--games", 3)
    assert done.code == 0, done.err


def test_a_run_replays_after_the_strategys_file_is_gone(cli, written, undrawn):
    mine = written(HEAD + "    return len(moves) - 1\n")
    assert simulate(cli, mine, "--out", "run").code == 0
    Path(mine).unlink()
    assert "Seats: mine, mine, mine" in cli("replay", "run", 7).out


def test_one_that_always_passes_still_ends(written):
    games = play(20, strategy=written(HEAD + "    return len(moves) - 1\n"))
    assert games["reached_limit"].all()


FAULTS = {
    "raise ValueError('no')": r"raised ValueError: no \(mine.py, line 3\)",
    "return 99": "returned the illegal move 99",
    "return -1": "returned the illegal move -1",
    "return game.hand_sizes[pack.players + 20]": r"raised IndexError.*line 3",
    "game.direction = -1": r"wrote to the position \(mine.py, line 3\)",
    "game.hand_sizes[1] += 5": "wrote to the position",
    "pack.collapse.level = 0.0": "wrote to the position",
    "moves[0].worth = float('nan')": "not a number",
}


@pytest.mark.parametrize("options", [(), ("--plain-python",)], ids=["compiled", "plain"])
@pytest.mark.parametrize(("line", "problem"), FAULTS.items())
def test_a_faulty_strategy_stops_the_run_with_its_name_the_game_and_the_move(
    cli, written, line, problem, options
):
    mine = written(f"{HEAD}    if game.round_number == 11:\n        {line}\n")
    done = simulate(cli, f"balanced,{mine},balanced", *options)
    assert (done.code, done.out) == (2, "")
    assert re.fullmatch(
        rf"The strategy 'mine' in seat 2 stopped game \d+ of seed 1 at move \d+: it .*{problem}.*\n", done.err
    )


UNCOMPILABLE = {
    HEAD + "    x = 1\n    return game.hand_size[0]\n": "line 3 cannot be compiled: There is no field",
    "def helper(game):\n    return game.storeys\n"
    + HEAD
    + "    return helper(game)\n": "line 2 cannot be compiled: There is no field 'storeys'",
    "import json\n" + HEAD + "    json.dumps(1)\n": "line 3 cannot be compiled: Unknown attribute 'dumps'",
    HEAD + "    import math\n": "line 2 cannot be compiled",
    HEAD + "    return 0.5\n": "must return a move",
}


@pytest.mark.parametrize(("code", "problem"), UNCOMPILABLE.items())
def test_what_cannot_be_compiled_gets_its_line_its_reason_and_a_way_on(cli, written, code, problem):
    done = simulate(cli, written(code))
    assert done.code == 2
    assert problem in done.err
    assert "--plain-python" in done.err
    assert len(done.err.splitlines()) == 2


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("mine.py", "def choose(:\n", "mine.py, line 1"),
        ("mine.py", "x = 1\n", "must define"),
        ("mine.py", "import nowhere\n", "No module named 'nowhere' (mine.py, line 1)"),
        ("mine.py", "from balance.kit.dinosaur_island import Move\n", "another game's kit"),
        ("mine.toml", "[weights]\nsave_dubble = 1", "Did you mean 'save_double'?"),
        ("mine.toml", "[weights]\nsave_double = 7", "save_double: 7.0 is too high"),
        ("mine.toml", "[weights]\nsave_double = 'lots'", "not a number"),
        ("mine.toml", "base = 'balenced'", "Did you mean 'balanced'?"),
        ("mine.toml", "base = 'random'\nrace = 1", "no weights"),
        ("mine.toml", "game = 'dinosaur-island'", "is for dinosaur-island"),
        ("mine.toml", "format = 2", "format 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cli, written, name, text, problem):
    done = simulate(cli, written(text, name))
    assert done.code == 2
    assert problem in done.err


def test_a_weights_file_changes_only_what_it_names_however_it_is_typed(written):
    usual = scenario(game="rhino-hero", strategy="novice").seats[0]
    for text in ('base = "novice"\n[weights]\nrace = 0.5\n', "\ufeffBase = “Novice”\r\nRace = '0,5'\r\n"):
        mine = scenario(game="rhino-hero", strategy=written(text, "mine.toml")).seats[0]
        assert (mine.name, mine.weights) == ("mine", {**usual.weights, "race": 0.5})


def test_an_empty_weights_file_does_not_pass_for_balanced(cli, written):
    refused = simulate(cli, written("", "mine.toml"))
    assert refused.code == 2
    assert "mine.toml is empty" in refused.err


@pytest.mark.parametrize("study", ["simulate", "components"])
def test_one_that_never_answers_is_named_with_its_game(cli, written, monkeypatch, study):
    monkeypatch.setenv("BALANCE_STUCK_SECONDS", "1")
    path = written(f"{HEAD}    while moves[0].luck < 0.002:\n        pass\n")
    options = ["--game", "rhino-hero", "--games", 500, "--seed", 1, "--threads", 1, "--plain-python"]
    stuck = cli(study, *options, "--strategy", path)
    path = written(f"{HEAD}    if moves[0].luck < 0.002:\n        return -1\n")
    failed = cli(study, *options, "--strategy", path)
    where = re.search(r"The strategy 'mine' in seat \d stopped game \d+ of seed \d+", failed.err)[0]
    assert (stuck.code, where in stuck.err, "has not answered for 1 s" in stuck.err) == (2, True, True)


def test_one_that_never_loads_is_named(cli, written, monkeypatch):
    monkeypatch.setenv("BALANCE_STUCK_SECONDS", "0.3")
    assert "mine.py has been loading for 0.3 s" in simulate(cli, written("while True:\n    pass\n")).err


def test_a_helper_that_its_author_compiled_has_its_indexes_checked(cli, written):
    helper = "from numba import njit\n@njit\ndef size(game, seat):\n    return game.hand_sizes[seat]\n"
    refusal = simulate(cli, written(f"{helper}{HEAD}    moves[0].worth += size(game, 10**9)\n"))
    assert (refusal.code, "IndexError" in refusal.err, "mine.py, line 4" in refusal.err) == (2, True, True)


def test_it_may_import_a_file_beside_it_print_and_have_a_dataclass(cli, written, undrawn):
    helpers = written("def last(moves):\n    return len(moves) - 1\n", "helpers.py")
    head = (
        "from __future__ import annotations\nfrom dataclasses import dataclass\nimport helpers\n"
        "print('loaded')\n@dataclass\nclass Taste:\n    back: int = 0\nTASTE = Taste()\n"
    )
    path = written(f"{head}{HEAD}    return helpers.last(moves) - TASTE.back\n")
    found = simulate(cli, path, "--json", "--out", "run").json
    alone = written(f"{HEAD}    return len(moves) - 1\n")
    assert found["seats"] == simulate(cli, alone, "--json", "--plain-python").json["seats"]
    Path(helpers).unlink()
    assert cli("replay", "run", 7).code == 0
    assert cli("resume", "run", "--games", 300, "--json").json["games"] == 300
