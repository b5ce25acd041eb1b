"""Optimises an entry point and all its kernels once, as one program.

Left alone, Numba optimises and emits every small function by itself, and again inside each of its callers.
"""

import copy
from functools import cache
from operator import attrgetter
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target

# These are the private names of Numba's that this package overrides or reads. An override of a renamed method
# is never called, and raises nothing. So if one name is gone, the stock pipeline or cache is used.

LIBRARY_HOOKS = (
    "codegen.set_env",
    "enable_object_caching",
    "finalize",
    "_codegen._data_layout",
    "_codegen._tm",
    "_final_module",
    "_finalized",
    "_get_module_for_linking",
    "_linking_libraries",
    "_optimize_final_module",
    "_optimize_functions",
)
COMPILER_HOOKS = ("compile_extra",)
LLVM_HOOKS = ("create_pass_builder", "create_pipeline_tuning_options")
CACHE_HOOKS = ("flush", "load_overload", "_load_overload", "save_overload", "_index_key")
DISPATCHER_HOOKS = ("_cache",)

_OPTIMISATION = 3
_CHECKED_OPTIMISATION = 1  # Bounds checks are for tests, which spend longer compiling than playing.


def _has_all(owner: object, names: tuple[str, ...]) -> bool:
    try:
        attrgetter(*names)(owner)
    except AttributeError:
        return False
    return True


@cache
def can_link() -> bool:
    """Whether this Numba has the private names that the pipelines below rely on."""
    library = cpu_target.target_context.codegen().create_library("probe")
    return (
        _has_all(library, LIBRARY_HOOKS) and _has_all(Compiler, COMPILER_HOOKS) and _has_all(llvm, LLVM_HOOKS)
    )


@cache
def can_replace_cache() -> bool:
    """Whether this Numba would use a cache class of ours."""
    return _has_all(FunctionCache, CACHE_HOOKS) and _has_all(numba.njit(lambda: None), DISPATCHER_HOOKS)


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code, kept as unoptimised IR until an entry point links it."""

    @property
    def codegen(self) -> Any:
        """A part is never loaded, so it has no global into which Numba could write its environment."""
        unloaded = copy.copy(self._codegen)
        unloaded.set_env = lambda name, environment: None
        return unloaded

    def finalize(self) -> None:
        self._finalized = True

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _get_module_for_linking(self) -> Any:
        whole = self._final_module.clone()
        for library in _callees(self, {}):
            if isinstance(library, _KernelLibrary):
                whole.link_in(library._final_module, preserve=True)
        for library in _callees(self, {}):
            if not isinstance(library, _KernelLibrary):
                whole.link_in(library._get_module_for_linking(), preserve=True)
        for function in whole.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr
        return whole


def _callees(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    for callee in library._linking_libraries:
        if callee not in found:
            found[callee] = None
            if isinstance(callee, _KernelLibrary):
                _callees(callee, found)
    return found


class _EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    """An entry point's code. Its kernels become private to it, which lets LLVM inline them freely."""

    unrolls = False

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.linkonce_odr:
                # An internal function would keep its name in the engine. Code that is loaded later would then
                # call this copy, which has been optimised for its callers here, in place of its own.
                function.linkage = llvm.Linkage.private
        level = _CHECKED_OPTIMISATION if numba.config.BOUNDSCHECK else _OPTIMISATION
        # Our loops are a few steps long: vectorised, games ran 40% slower, and unrolled, 14%.
        tuning = llvm.create_pipeline_tuning_options(speed_level=level)
        tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
        tuning.loop_unrolling = self.unrolls
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class KernelCompiler(Compiler):  # type: ignore[misc]
    library = _KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class EntryCompiler(KernelCompiler):
    library = _EntryLibrary


class _UnrolledLibrary(_EntryLibrary):
    unrolls = True


class UnrollingCompiler(KernelCompiler):
    """The pipeline for a user's rules, which are small, and loop over arrays of a known length."""

    library = _UnrolledLibrary
