"""What costs a compile, and what does not."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import balance_sim
import balance_strategies
from balance.runs.engine.games import strategy_sources
from balance_sim.compiler.cache import CACHE_VARIABLE, sources_hash
from balance_sim.compiler.entries import compile_entry, entry_sources
from tests.playing import python

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
# Prints the entries that each edit would recompile. It compiles nothing, and edits only copies.
STALE_ENTRIES = """
import pathlib, sys
from balance.runs.engine import games, trials
from balance_sim.compiler import entries
from balance_sim.compiler.cache import sources_hash
from tests.playing import scenario

asked = {}
def note(function, signature, sources, on_compile):
    asked[current] = entries.entry_sources(function, sources)
entries.compile_entry = note
entries.callable_entry = entries.strategy_handle = id
for name in ("dinosaur-island", "rhino-hero"):
    game = scenario(game=name).game
    for kernel in ("", *game.roster.kernels):
        current = f"{name}:{kernel or 'loop'}"
        games._entry(game, game.roster.kernels.get(kernel), None)
    current = f"{name}:trials"
    trials._loop(game, game.rules.records.state, None)
for edited in map(pathlib.Path, sys.argv[1:]):
    before = {entry: sources_hash(sources) for entry, sources in asked.items()}
    edited.write_bytes(edited.read_bytes() + b"# edited")
    print(*(entry for entry, sources in asked.items() if sources_hash(sources) != before[entry]))
"""


def double(number):
    return 2 * number


def compiles():
    """How many compiles it takes to get `double`, as in a new run."""
    said = []
    assert compile_entry(double, "int64(int64)", on_compile=lambda: said.append(1))(21) == 42
    return len(said)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("kind", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_file_costs_one_compile(cache, kind, kept):
    assert [compiles(), compiles()] == [1, 0]
    (file,) = cache.rglob(f"*.{kind}")
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert [compiles(), compiles()] == [1, 0]


def test_without_its_hooks_numbas_own_cache_is_used_in_our_folder(cache, monkeypatch):
    monkeypatch.setattr("balance_sim.compiler.entries.can_replace_cache", lambda: False)
    monkeypatch.delattr("balance_sim.compiler.entries._ForgivingCache")
    assert [compiles(), compiles()] == [1, 0]
    assert len(list(cache.rglob("*.nbc"))) == 1


def test_an_edit_recompiles_only_the_entries_that_can_reach_it(tmp_path):
    for package in (balance_sim, balance_strategies):
        shutil.copytree(package.__path__[0], tmp_path / package.__name__)
    strategies, loops = (
        ("greedy", "balanced", "learned", "search", "own"),
        ("loop", "trials"),
    )

    def entries(kernels, *games):
        return {f"{game}:{kernel}" for game in games for kernel in kernels}

    island, rhino = "dinosaur-island", "rhino-hero"
    expected = {
        "balance_sim/dinosaur_island/rules/park.py": entries(strategies + loops, island),
        "balance_sim/rhino_hero/rules/game.py": entries(strategies + loops, rhino),
        "balance_sim/core/chance.py": entries(strategies + loops, island, rhino),
        "balance_sim/compiler/linking.py": entries(strategies + loops, island, rhino),
        "balance_strategies/dinosaur_island/balanced/lab.py": entries(strategies, island),
        "balance_strategies/rhino_hero/balanced.py": entries(strategies, rhino),
        "balance_strategies/network/layers.py": entries(strategies, island, rhino),
        "balance_strategies/training/learner.py": set(),
        "balance_strategies/core/choosing.py": entries(strategies, island, rhino),
    }
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    edited = [tmp_path / name for name in expected]
    lines = python(
        "-c", STALE_ENTRIES, *edited, cwd=ROOT, env={**os.environ, "PYTHONPATH": path}
    ).splitlines()
    assert {name: set(line.split()) for name, line in zip(expected, lines, strict=True)} == expected


def test_a_game_in_one_file_elsewhere_depends_on_that_file_and_the_shared_kernels(tmp_path):
    own = SimpleNamespace(sources=tmp_path / "game")
    own.sources.mkdir()
    (own.sources / "nim.py").write_text("heaps = 3")
    sources = entry_sources(double, strategy_sources(SimpleNamespace(rules=own, roster=own)))
    shared = Path(balance_strategies.__file__).parent
    assert {shared / "core", shared / "search.py"} <= set(sources)
    before = sources_hash(sources)
    (tmp_path / "unrelated.py").write_text("heaps = 5")
    assert sources_hash(sources) == before
    (own.sources / "nim.py").write_text("heaps = 4")
    assert sources_hash(sources) != before
