"""Every public name has a docstring with an example, and the examples that are doctests hold."""

import doctest
import inspect
from importlib import import_module

import pytest

MODULES = ("balance", "balance.kit.game", "balance.kit.dinosaur_island", "balance.kit.rhino_hero")
PUBLIC = {
    f"{module.__name__}.{name}": (module, getattr(module, name))
    for module in map(import_module, MODULES)
    for name in module.__all__
    if inspect.isclass(getattr(module, name)) or inspect.isfunction(getattr(module, name))
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example(name):
    assert "Example" in (PUBLIC[name][1].__doc__ or "")


@pytest.mark.parametrize(
    "name", [name for name, (_, thing) in PUBLIC.items() if ">>>" in (thing.__doc__ or "")]
)
def test_an_example_gives_what_it_shows(name, cli, undrawn):
    module, thing = PUBLIC[name]
    names = {"balance": import_module("balance")} | {name: getattr(module, name) for name in module.__all__}
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), names, name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
