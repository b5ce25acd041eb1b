"""Numba's private hooks: they are called today, and the same games are played when one is gone."""

import os
from pathlib import Path

import pytest
from numba.core.caching import Cache
from numba.core.codegen import CPUCodeLibrary, JITCPUCodegen

from balance_sim.compiler import entries, linking
from balance_sim.compiler.cache import CACHE_VARIABLE
from balance_sim.core.kernel import kernel
from tests.playing import python

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
OVERRIDES = [
    (linking._KernelLibrary, "codegen"),
    (linking._KernelLibrary, "finalize"),
    (linking._KernelLibrary, "_optimize_functions"),
    (linking._KernelLibrary, "_get_module_for_linking"),
    (linking._EntryLibrary, "_optimize_final_module"),
    (linking.KernelCompiler, "compile_extra"),
    (entries._ForgivingCache, "load_overload"),
    (entries._ForgivingCache, "save_overload"),
]
# Renames a method and Numba's calls of it, as a new release might.
WITH_A_RENAMED_HOOK = """
import inspect, sys, pytest
from numba.core.codegen import CPUCodeLibrary as Library

old, new = "_optimize_final_module", "_optimise"
for method in filter(inspect.isfunction, vars(Library).values()):
    names = tuple(new if name == old else name for name in method.__code__.co_names)
    method.__code__ = method.__code__.replace(co_names=names)
setattr(Library, new, getattr(Library, old))
delattr(Library, old)

from balance_sim.compiler import linking
linking.KernelCompiler.compile_extra = None  # so that any use of our pipelines fails
sys.exit(pytest.main(["-n0", "-q", "tests/released/test_games.py", "-k", "rows and rhino"]))
"""


@pytest.mark.parametrize(("owner", "name"), OVERRIDES, ids=[name for _, name in OVERRIDES])
def test_numba_calls_each_override(owner, name, tmp_path, monkeypatch):
    calls, override = [], vars(owner)[name]
    is_property = isinstance(override, property)

    def spy(*arguments):
        calls.append(name)
        return (override.fget if is_property else override)(*arguments)

    @kernel
    def inner(number):
        return number + 1

    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(owner, name, property(spy) if is_property else spy)
    assert entries.compile_entry(lambda number: 2 * inner(number), "int64(int64)")(2) == 6
    assert calls


@pytest.mark.parametrize(
    ("check", "owner", "name"),
    [
        (linking.can_link, CPUCodeLibrary, "_optimize_functions"),
        (linking.can_link, CPUCodeLibrary, "_get_module_for_linking"),
        (linking.can_link, JITCPUCodegen, "set_env"),
        (linking.can_replace_cache, Cache, "flush"),
    ],
)
def test_a_missing_hook_is_noticed(check, owner, name, monkeypatch):
    uncached = check.__wrapped__
    assert uncached()
    for base in owner.__mro__:
        if name in vars(base):
            monkeypatch.delattr(base, name)
    assert not uncached()


def test_the_stock_pipeline_plays_the_released_rhino_hero_games(tmp_path):
    said = python("-c", WITH_A_RENAMED_HOOK, cwd=ROOT, env={**os.environ, CACHE_VARIABLE: str(tmp_path)})
    assert " passed" in said
    assert {folder.name.rpartition("-")[2] for folder in (tmp_path / "kernels").iterdir()} == {"stock"}
