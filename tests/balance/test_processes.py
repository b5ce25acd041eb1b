"""What only a real process shows: signals, a shared cache, and a machine with nowhere to write."""

import os
import signal
import sys
from subprocess import PIPE, Popen

import pytest

import balance
from tests.playing import python, until
from tests.studies import outcome

pytestmark = pytest.mark.slow

GAMES = 1_000_000
RHINO = ["-m", "balance", "simulate", "--game", "rhino-hero", "--seed", "3", "--threads", "1"]
QUICK_TO_COMPILE = ["--games", 500, "--strategy", "random"]
STUCK = """from pathlib import Path


def choose(game, pack, moves):
    Path("thinking").touch()
    while True:
        pass
"""


def start(folder, *arguments, **options):
    # A shell's background job ignores Ctrl-C, and would hand that on.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        command = [sys.executable, *RHINO, *map(str, arguments)]
        return Popen(command, cwd=folder, stdout=PIPE, stderr=PIPE, text=True, **options)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_and_a_kill_lose_no_finished_chunk(tmp_path):
    whole = balance.simulate(game="rhino-hero", games=GAMES, seed=3, out=tmp_path / "whole", quiet=True)
    for name in ("SIGINT", "SIGKILL"):
        process, run = start(tmp_path, "--games", GAMES, "--out", name), tmp_path / name
        until(lambda run=run: len(list(run.glob("games/*.parquet"))) > 1)
        process.send_signal(getattr(signal, name))
        said = process.communicate()[1]
        if name == "SIGINT":
            assert process.returncode == 130
            assert said.endswith("Stopped.\nThe finished games are kept. To go on: balance resume SIGINT\n")
        resumed = balance.resume(run, quiet=True)
        assert outcome(resumed) == outcome(whole)
        assert 0 < resumed.summary["timing"]["games_played"] < GAMES
        assert not list(run.rglob("*.part"))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_a_strategy_that_never_answers(tmp_path):
    (tmp_path / "stuck.py").write_text(STUCK)
    process = start(tmp_path, "--strategy", "stuck.py", "--plain-python")
    try:
        until((tmp_path / "thinking").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
        process.communicate()


def test_two_runs_share_a_cold_cache_and_a_damaged_one_only_costs_a_compile(tmp_path):
    environment = {**os.environ, "BALANCE_CACHE_DIR": str(tmp_path / "cache")}
    both = [start(tmp_path, *QUICK_TO_COMPILE, env=environment) for _ in range(2)]
    findings = [each.communicate()[0].split("Report:")[0] for each in both]
    assert [each.returncode for each in both] == [0, 0]
    assert len(list(tmp_path.glob("balance-runs/*/report.html"))) == 2
    damaged = list(tmp_path.glob("cache/**/*.nbc"))
    for path in damaged:
        os.truncate(path, 100)
    findings.append(python(*RHINO, *QUICK_TO_COMPILE, cwd=tmp_path, env=environment).split("Report:")[0])
    assert damaged
    assert len(set(findings)) == 1


def test_it_runs_with_no_home_and_no_cache(tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")  # which not even root can make
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "BALANCE_"))}
    process = start(tmp_path, *QUICK_TO_COMPILE, "--quiet", env={**kept, "HOME": nowhere})
    findings, complaints = process.communicate()
    assert (process.returncode, complaints, "Report:" in findings) == (0, "", True)


def test_a_compiled_strategy_that_never_answers_ends_the_command(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "def choose(game, pack, moves):\n    while moves[0].luck >= 0:\n        moves[0].worth += 1\n"
    )
    process = start(tmp_path, "--strategy", "stuck.py", env={**os.environ, "BALANCE_STUCK_SECONDS": "1"})
    try:
        assert "'stuck' in seat 1 stopped game 1 of seed 3" in process.communicate(timeout=120)[1]
        assert process.returncode == 2
    finally:
        process.kill()


def test_a_run_whose_reader_has_gone_still_writes_its_report(tmp_path):
    process = start(tmp_path, "--games", 200, "--out", "run")
    process.stdout.close()
    process.stderr.close()
    process.wait(120)
    assert (tmp_path / "run/report.html").exists()


def test_a_command_tells_its_findings_first_and_its_second_process_draws_the_same_charts(tmp_path):
    process = start(tmp_path, "--games", 200, "--quiet", "--out", "run")
    said = process.communicate()[0]
    assert said.index("Answer:") < said.index("Report:")
    here = balance.simulate(game="rhino-hero", games=200, seed=3, out=tmp_path / "here", quiet=True).folder
    drawn = [
        {path.name: path.read_bytes() for path in each.glob("charts/*")} for each in (tmp_path / "run", here)
    ]
    assert drawn[0] == drawn[1] != {}


def test_a_small_question_loads_none_of_scipys_slow_parts(tmp_path):
    script = (
        "import sys, balance; balance.simulate(game='rhino-hero', games=200, seed=1, quiet=True); "
        "print({'scipy.optimize', 'scipy.stats'} & set(sys.modules))"
    )
    assert python("-c", script, cwd=tmp_path).strip() == "set()"
