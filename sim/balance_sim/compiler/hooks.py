"""Checks that Numba still has the private names which the compiler overrides or reads.

An override of a renamed method is never called, and raises nothing. So where one name is gone, none is used.
"""

from functools import cache
from operator import attrgetter

import llvmlite.binding as llvm
import numba
from numba.core.caching import FunctionCache
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target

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


def _has_all(owner: object, names: tuple[str, ...]) -> bool:
    try:
        attrgetter(*names)(owner)
    except AttributeError:
        return False
    return True


@cache
def can_link() -> bool:
    """Whether the pipelines of `linking.py` would work with this Numba."""
    library = cpu_target.target_context.codegen().create_library("probe")
    return (
        _has_all(library, LIBRARY_HOOKS) and _has_all(Compiler, COMPILER_HOOKS) and _has_all(llvm, LLVM_HOOKS)
    )


@cache
def can_replace_cache() -> bool:
    """Whether this Numba would use a cache class of ours."""
    return _has_all(FunctionCache, CACHE_HOOKS) and _has_all(numba.njit(lambda: None), DISPATCHER_HOOKS)
