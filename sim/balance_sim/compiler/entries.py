"""Compiles the functions that Python calls: the loop that plays games, and each strategy."""

import inspect
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_name
from numba import types
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from balance_sim import kernel
from balance_sim.compiler.cache import cache_folder, edited_since, sources_hash
from balance_sim.compiler.linking import EntryCompiler, KernelCompiler
from balance_sim.compiler.record_types import record_type
from balance_sim.moves import Moves
from balance_sim.trials import Ledger, Tally, Trial

# Without Numba's runtime nothing can be allocated, and no time goes on counting references.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_SHARED_SOURCES = (Path(__file__).parent, Path(__file__).parent.parent)
_compiling = threading.RLock()

OnCompile = Callable[[], None]


def strategy_signature(game: type, pack: type, moves: type, agent: type, workspace: type) -> Any:
    return types.int64(*map(record_type, (game, pack, moves, agent, workspace)))


def play_signature(strategy: Any, state: type, chance: type, result: type) -> Any:
    """The signature of the loop in `play.py`."""
    _, pack, moves, agent, workspace = strategy.args
    scratch = (record_type(state), record_type(chance), moves, workspace)
    results = record_type(result)[::1]
    return types.int64(
        types.int64[::1], agent[::1], pack, *scratch, types.uint64, types.int64, results, types.int64[::1]
    )


def trial_signature(table: type, pack: type, workspace: type) -> Any:
    """The signature of the loop in `trials.py`."""
    records = map(record_type, (table, table, pack, Moves, workspace, Ledger))
    found = (record_type(Trial)[::1], record_type(Tally)[::1])
    return types.int64(types.int64[::1], *records, types.boolean[::1], types.uint64, types.int64, *found)


@contextmanager
def compiling() -> Iterator[None]:
    """One thread at a time, with every kernel imported so far made known to Numba."""
    with _compiling:
        while kernel.unregistered:
            register_jitable(pipeline_class=KernelCompiler, **_OPTIONS)(kernel.unregistered.pop())
        yield


def compile_entry(
    function: Callable[..., Any],
    signature: Any,
    sources: Iterable[Path] = (),
    on_compile: OnCompile = lambda: None,
) -> Callable[..., Any]:
    """Compile a function that Python will call, or load it from the cache.

    `sources` are the folders of the kernels that it calls, besides its own and the shared ones.
    """
    if numba.config.DISABLE_JIT:
        return function
    folders = dict.fromkeys([*_SHARED_SOURCES, Path(inspect.getfile(function)).parent, *sources])
    # Machines of several kinds may share one home folder.
    flavour = f"-{numba.config.CPU_NAME or get_host_cpu_name()}{'-checked' * bool(numba.config.BOUNDSCHECK)}"
    folder = cache_folder(sources_hash(folders) + flavour)
    with compiling(), event.install_listener("numba:compile", _Announcer(on_compile)):
        compiled = numba.njit(nogil=True, pipeline_class=EntryCompiler, **_OPTIONS)(function)
        if folder is not None and not edited_since(kernel.IMPORTED_AT, folders):
            compiled._cache = _ForgivingCache(function, folder)
        compiled.compile(signature)
    compiled.disable_compile()
    entry: Callable[..., Any] = compiled
    return entry


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Numba's own raises on a damaged file or a full disk. Either should only cost a compile."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = before

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def strategy_handle(compiled: Any) -> Any:
    """What `ask` takes: a compiled strategy's address, or with the JIT off, the function itself."""
    if not is_compiling():
        return compiled
    (result,) = compiled.overloads.values()
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def is_compiling() -> bool:
    return not numba.config.DISABLE_JIT


def callable_entry(compiled: Any) -> Callable[..., Any]:
    """A compiled function as Python can call it. Its arguments' types are taken on trust, unchecked."""
    entry: Callable[..., Any] = (
        compiled if numba.config.DISABLE_JIT else compiled.get_overload(compiled.signatures[0])
    )
    return entry


class _Announcer(event.Listener):  # type: ignore[misc]
    """Calls back once if Numba really compiles, and not when it loads from the cache."""

    def __init__(self, on_compile: OnCompile) -> None:
        self._waiting = [on_compile]

    def on_start(self, _: object) -> None:
        while self._waiting:
            self._waiting.pop()()

    def on_end(self, _: object) -> None:
        """Numba requires this hook."""
