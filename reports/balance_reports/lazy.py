"""Lets a package load a module when it is first named, since polars and SciPy are slow to import."""

from collections.abc import Collection
from importlib import import_module
from types import ModuleType


def submodule(package: str, name: str, modules: Collection[str]) -> ModuleType:
    if name not in modules:
        raise AttributeError(f"module '{package}' has no attribute '{name}'")
    return import_module(f"{package}.{name}")
