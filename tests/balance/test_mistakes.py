import shlex

import pytest

import balance
from balance.base.values import game_count
from tests.playing import python

MISTAKES = {
    "simulat": "simulate",
    "simulate --player 3": "--players",
    "simulate --players three": "--players",
    "simulate --players 7": "1 to 4",
    "simulate --game dinosaur": "dinosaur-island",
    "simulate --objectives lng": "'long'",
    "simulate --twists paid_dies": "'paid_dice'",
    "simulate --twists fast_market,stale_market": "conflict",
    "simulate --hand 5": "--hand does not apply",
    "simulate --strategy gredy": "'greedy'",
    "simulate --strategy greedy,random": "2 strategies for 3 players",
    "simulate --games 0": "--games",
    "simulate --games 1.5": "--games",
    "simulate --seed -1": "--seed",
    "simulate --threads 0": "--threads",
    "simulate --margin nan": "--margin",
    "simulate --set start_mony=3": "'start_money'",
    "simulate --set attractions.photos.cost=-1": "least is 0",
    "simulate --pack nowhere": "nowhere",
    "replay nowhere 1": "not a run",
    "report .": "not a run",
    "list twits": "'twists'",
}


@pytest.mark.parametrize(("command", "hint"), MISTAKES.items())
def test_a_mistake_exits_with_2_and_names_the_cause(cli, tmp_path, command, hint):
    done = cli(*shlex.split(command))
    assert (done.code, done.out) == (2, "")
    assert hint in done.err
    assert len(done.err.splitlines()) <= 2
    assert not any(tmp_path.iterdir())


def test_help_and_mistakes_wait_for_no_heavy_library(tmp_path):
    script = (
        "import shlex, sys; from balance.cli import run\n"
        "run(['--help']); assert not {'numpy', 'pydantic'} & set(sys.modules)\n"
        "for command in ['simulate --help', *sys.argv[1:]]: run(shlex.split(command))\n"
        "print({'numba', 'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    assert python("-c", script, *MISTAKES, cwd=tmp_path).endswith("set()\n")


@pytest.mark.parametrize("text", ["100000", "100k", "1e5", "100,000", "0.1M", 100_000, 1e5])
def test_a_count_may_be_typed_in_any_usual_way(text):
    assert game_count(text) == 100_000


def test_a_run_or_a_strangers_files_are_never_overwritten(cli, tmp_path, island_run):
    (tmp_path / "report.html").write_text("mine")
    for out, cause in ((".", "other files"), ("report.html", "is a file"), (island_run.folder, "a run")):
        done = cli("simulate", "--games", 1, "--out", out)
        assert done.code == 2
        assert cause in done.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_misspelt_keyword_is_not_ignored():
    with pytest.raises(balance.InputError, match="'seed'"):
        balance.simulate(sed=1)


def test_a_hint_points_at_the_real_cause(cli, tmp_path):
    with pytest.raises(balance.InputError, match="Did you mean 'players'"):
        balance.simulate(player=3)
    (tmp_path / "fit").mkdir()
    (tmp_path / "fit/settings.toml").write_text("[collapse]\nlevel = -4")
    assert "Use it with --game rhino-hero" in cli("simulate", "--pack", "fit").err
    (tmp_path / "slip.py").write_text(
        "from balance.kit.dinosaur_island import Move\n"
        "def choose(game, pack, moves):\n    return int(moves[0].kind == Move.SECURITY)"
    )
    assert "Move has no SECURITY. The nearest is SECURE" in cli("simulate", "--strategy", "slip.py").err
    assert not list(tmp_path.glob("balance-runs/*"))
