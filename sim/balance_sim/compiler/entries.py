"""Compiles the functions that Python calls: the loop that plays games, and each strategy."""

import gc
import inspect
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_name
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.errors import TypingError
from numba.core.runtime import rtsys
from numba.extending import overload, register_jitable

from balance_sim.compiler import gradient_code, record_types, vector_code  # noqa: F401  (they teach Numba)
from balance_sim.compiler.cache import (
    cache_folder,
    edited_since,
    is_intact,
    modules_in,
    note_checksum,
    sources_hash,
)
from balance_sim.compiler.linking import (
    EntryCompiler,
    KernelCompiler,
    UnrollingCompiler,
    can_link,
    can_replace_cache,
)
from balance_sim.core import kernel, records
from balance_sim.core.errors import suggestion

# Without Numba's runtime nothing can be allocated, and no time goes on counting references.
# Nothing calls our code as a C function, and building a wrapper for each kernel is slow.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_GC_THRESHOLDS = (50_000, 20, 100)  # These are the garbage collector's thresholds during a compile.
_PACKAGE = Path(__file__).parents[1]
_compiling = threading.RLock()

IS_USERS = "is_users__"  # This name, among its globals, marks a function that a user wrote.

OnCompile = Callable[[], None]


def _options(pipeline: type) -> dict[str, Any]:
    """Numba's options for our code. Its stock pipeline plays the same games, more slowly."""
    return {**_OPTIONS, "pipeline_class": pipeline} if can_link() else _OPTIONS


@contextmanager
def compiling() -> Iterator[None]:
    """Hold the compiler for this thread, with every kernel imported so far made known to Numba."""
    with _compiling, _fewer_collections(), _keeping_bounds_checks():
        _register_kernels()
        yield


def _register_kernels() -> None:
    while kernel.unregistered:
        register_jitable(**_options(KernelCompiler))(kernel.unregistered.pop())
    while records.unregistered_readers:
        record_types.register_reader(*records.unregistered_readers.pop())

    while records.unregistered_pointers:
        record_types.register_pointer(*records.unregistered_pointers.pop())


def _checked_options() -> dict[str, Any]:
    """The options for a user's code, which may make lists, and in which a division by zero must raise."""
    return _options(KernelCompiler) | {"error_model": "python", "forceinline": True, "_nrt": True}


def checked_kernel(function: kernel.F, *, is_inlined: bool = True) -> kernel.F:
    """Unless it `is_inlined`, LLVM decides whether to copy the function into its callers."""
    register_jitable(**_checked_options() | {"forceinline": is_inlined})(function)
    return function


def checked_overload(choose: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel whose code `choose` gives, from the Numba types of its arguments."""

    def call(*_: Any) -> Any:
        raise NotImplementedError("only compiled code calls this")

    overload(call, jit_options=_checked_options(), strict=False)(choose)
    return call


def checked_method(name: str, compiled_form: Callable[[Any], Any]) -> Callable[..., Any]:
    """A kernel that calls the method of this name of a structure, which is its first argument."""

    def choose(owner: Any, *_: Any, **__: Any) -> Any:
        if not hasattr(owner, "struct"):  # The owner is one of Numba's own types, such as a list.
            return eval(f"lambda owner, *arguments: owner.{name}(*arguments)", {IS_USERS: True})
        methods = getattr(owner.struct, "methods__", {})
        if name not in methods:
            raise TypingError(f"{owner} has no method '{name}'. {suggestion(name, methods)}")
        return compiled_form(methods[name])

    return checked_overload(choose)


@contextmanager
def _keeping_bounds_checks() -> Iterator[None]:
    """Keep the bounds checks of a user's code, which NUMBA_BOUNDSCHECK=0 would turn off."""
    numba.config.reload_config()
    previous, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, numba.config.BOUNDSCHECK or None
    try:
        yield
    finally:
        numba.config.BOUNDSCHECK = previous


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Collect garbage less often.

    Compiling makes millions of objects, and searching them for cycles again and again is slow.
    """
    previous = gc.get_threshold()
    gc.set_threshold(*_GC_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*previous)


def compile_entry(
    function: Callable[..., Any],
    signature: Any,
    sources: Iterable[Path] = (),
    on_compile: OnCompile = lambda: None,
    *,
    is_users: bool = False,
) -> Callable[..., Any]:
    """Compile a function that Python will call, or load it from the cache.

    `sources` are the modules and folders of the kernels that it calls, besides those of `entry_sources`.
    """
    if numba.config.DISABLE_JIT:
        return function
    sources = entry_sources(function, sources)
    options = _options(UnrollingCompiler) | {"_nrt": True} if is_users else _options(EntryCompiler)
    # The kernels are made known only if the cache lacks the code, since that takes a tenth of a second.
    before_compiling = event.install_listener(
        "numba:compile", _CompileListener(_register_kernels, on_compile)
    )
    with _compiling, _fewer_collections(), _keeping_bounds_checks(), before_compiling:
        folder = cache_folder(f"{sources_hash(sources)}-{_build_variant()}")
        compiled = numba.njit(nogil=True, **options)(function)
        if folder is not None and not edited_since(kernel.IMPORTED_AT, sources):
            _cache_in(folder, compiled)
        compiled.compile(signature)
    compiled.disable_compile()
    entry: Callable[..., Any] = compiled
    return entry


def entry_sources(function: Callable[..., Any], sources: Iterable[Path]) -> list[Path]:
    """The files that an entry point's cache key covers: the modules that all games share, `sources`, and the
    modules in the function's own folder.
    """
    shared = [*modules_in(_PACKAGE), *(_PACKAGE / name for name in ("core", "compiler", "packs"))]
    return [*shared, *sources, *modules_in(Path(inspect.getfile(function)).parent)]


def _build_variant() -> str:
    """The part of the cache key that names the processor and the compiler's mode.

    Machines of several kinds may share one home folder.
    """
    parts = [numba.config.CPU_NAME or get_host_cpu_name()]
    if numba.config.BOUNDSCHECK:
        parts.append("checked")
    if not can_link():
        parts.append("stock")
    return "-".join(parts)


def _cache_in(folder: Path, compiled: Any) -> None:
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        if can_replace_cache():
            compiled._cache = _ForgivingCache(compiled.py_func)
        else:
            compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = before


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache in which a damaged file or a full disk only costs a compile. Numba's own raises."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """The key of a compiled function, without the closure's pickle that Numba adds, which varies by run.

        The folder's name already covers the code.
        """
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load compiled code.

        Numba's own method first imports all that a compile would need, which takes half a second.
        """
        try:
            rtsys.initialize(context)
            return (
                self._load_overload(signature, context) if all(map(is_intact, self._code_files())) else None
            )
        except Exception:  # Unpickling can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            for code in self._code_files():
                if not is_intact(code):
                    code.unlink()
            super().save_overload(signature, compiled)
            for code in self._code_files():
                note_checksum(code)

    def _code_files(self) -> list[Path]:
        return [
            path
            for path in Path(self.cache_path).glob("*.nbc")
            if path.name.startswith(f"{self._impl.filename_base}.")
        ]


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


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Calls back once if Numba really compiles, and not when it loads from the cache."""

    def __init__(self, *calls: OnCompile) -> None:
        self._waiting = list(calls)

    def on_start(self, _: object) -> None:
        while self._waiting:
            self._waiting.pop()()

    def on_end(self, _: object) -> None:
        """Numba requires this hook."""
