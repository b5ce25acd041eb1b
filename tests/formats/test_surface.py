"""The public names may grow, and never shrink. Add a new one to `surface.txt` once it is meant to stay."""

import inspect
from enum import Enum
from importlib import import_module
from pathlib import Path

import typer

import balance
from balance.base.options import StudyOptions
from balance.cli.commands import build_app
from balance.runs.studies import STUDIES

OF_EVERY_STUDY = (
    "name",
    "note",
    "doubt",
    "seed",
    "threads",
    "cluster",
    "out",
    "dry_run",
    "png",
    "open",
    "quiet",
)


def command_names(command, name):
    for parameter in command.params:
        yield f"{name} {parameter.opts[0]}"
    for word, below in getattr(command, "commands", {}).items():
        yield from command_names(below, f"{name} {word}")


def python_names():
    for module in map(
        import_module,
        ("balance", "balance.kit.dinosaur_island", "balance.kit.game", "balance.kit.rhino_hero"),
    ):
        for name in module.__all__:
            thing, place = getattr(module, name), f"{module.__name__}.{name}"
            yield place
            if inspect.isfunction(thing):
                taken = inspect.signature(thing).parameters
                yield from (
                    f"{place} {each}" for each in taken if each not in OF_EVERY_STUDY or name not in STUDIES
                )
            elif inspect.isclass(thing) and issubclass(thing, Enum):
                yield from (f"{place} {each.name}" for each in thing)
    yield from (f"study {name}" for name in OF_EVERY_STUDY if name in StudyOptions.flags())
    for kind in (balance.Move, balance.Result, balance.State):
        members = [*kind.__annotations__, *vars(kind)]
        yield from (f"balance.{kind.__name__} {member}" for member in members if not member.startswith("_"))


def surface():
    return {*command_names(typer.main.get_command(build_app()), "balance"), *python_names()}


def test_the_public_names_are_those_promised():
    promised = set()
    for line in Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines():
        owner, _, names = line.partition(":")
        promised |= {f"{owner} {name}" for name in names.split()} | ({owner} if "." in owner else set())
    assert surface() == promised
