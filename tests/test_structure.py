"""What import-linter cannot see of the layout."""

import ast
import inspect
import re
from pathlib import Path

import pytest
import typer

import balance
from balance.cli.commands import build_app
from balance.runs.studies import STUDIES

ROOT = Path(__file__).parent.parent
SOURCES = [
    path for folder in ("balance", "sim", "strategies", "reports") for path in (ROOT / folder).rglob("*.py")
]
SLOW_TO_IMPORT = (
    *("numba", "distributed", "cma", "filelock", "rich", "importlib", "matplotlib", "chardet", "pandas"),
    *("cloudpickle", "scipy", "openpyxl", "balance_sim.packs.workbook", "balance_sim.packs.tables.xlsx"),
    *("balance_sim.packs.tables.ods", "balance.runs.engine.signatures", "balance_sim.compiler"),
    "balance_sim.kit.running.compiled",
)
GAME_WORDS = re.compile(r"dinosaur|rhino|\b(objectives?|twists?|roofs?)\b", re.IGNORECASE)
# The first names the default game, and the second reads old runs.
MAY_NAME_GAMES = ("balance/base/flags.py", "balance/runs/migrations/")


def late_imports(path):
    """Each module that a function imports, with the function's name."""
    for function in ast.walk(ast.parse(path.read_bytes())):
        for node in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
            if isinstance(node, ast.ImportFrom):
                yield function.name, node.module
            elif isinstance(node, ast.Import):
                yield from ((function.name, alias.name) for alias in node.names)


def test_a_function_imports_only_what_would_slow_the_start():
    """The command line and its pool of drawing processes start before it is known what a command needs."""
    below_cli = [path for path in SOURCES if path.parent.name != "cli" and path.stem != "drawing_process"]
    found = [(path.name, module) for path in below_cli for _, module in late_imports(path)]
    assert found
    assert [(file, module) for file, module in found if not module.startswith(SLOW_TO_IMPORT)] == []


def test_shared_code_names_no_game_but_in_an_example():
    names = [path.relative_to(ROOT).as_posix() for path in SOURCES]
    shared = [name for name in names if not (GAME_WORDS.search(name) or name.startswith(MAY_NAME_GAMES))]
    code = {
        name: re.sub(r"example: ClassVar = \{.*?\}", "", (ROOT / name).read_text("utf-8")) for name in shared
    }
    assert len(shared) > 100
    assert [name for name in shared if GAME_WORDS.search(code[name])] == []


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_takes_the_same_options_as_a_command_and_as_a_function(name):
    command = typer.main.get_command(build_app(name)).commands[name]
    function = getattr(balance, name)
    keywords = inspect.signature(function).parameters.keys()
    assert keywords == {parameter.name for parameter in command.params} - {"json"}
    assert all(f"\n    {keyword}: " in function.__doc__ for keyword in keywords)
    assert f"Example:\n    balance.{name}(" in function.__doc__
