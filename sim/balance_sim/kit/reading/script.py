"""Runs a game's file, and says where in it a mistake is."""

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from balance_sim.core.errors import InputError, shortened
from balance_sim.kit.reading import checks
from balance_sim.kit.reading.calls import Calls
from balance_sim.kit.reading.errors import LineError, told
from balance_sim.kit.reading.guards import guarded
from balance_sim.kit.reading.imports import unrepeatable_lines
from balance_sim.kit.reading.slips import slips_in


class Script:
    def __init__(self, file: str, code: str) -> None:
        self.file, self.code = file, code
        # Tracebacks and Numba's messages quote this text, and not whatever file now has its name.
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        try:
            self.tree = ast.parse(code, file)
            program = compile(guarded(self.tree, is_compiled=False), file, "exec", dont_inherit=True)
        except SyntaxError as error:
            raise self.mistake(error.lineno, error.msg) from None
        self.calls = Calls(self.tree)
        self.refuse([*unrepeatable_lines(self.tree, self.calls), *slips_in(self.tree, self.calls)])
        self.names = self._run(program)
        self.names |= checks.IN_PLAY

    def _run(self, program: Any) -> dict[str, Any]:
        module = ModuleType("balance_game")
        sys.modules[module.__name__] = module  # where `dataclass` looks for it
        vars(module).update(checks.WHILE_LOADING)
        try:
            exec(program, vars(module))
        except (Exception, SystemExit) as error:
            raise self.mistake(self.line_of_error(error), self.told(error)) from None
        finally:
            sys.modules.pop(module.__name__, None)
        return vars(module)

    def refuse(self, problems: Iterable[tuple[int, str]]) -> None:
        """Raises the first of those mistakes, each of which is a line and a problem."""
        if found := sorted(problems, key=lambda problem: problem[0]):
            raise self.mistake(*found[0])

    def mistake(self, line: int | None, problem: str) -> InputError:
        ending = "" if problem.endswith((".", "?")) else "."
        return InputError(f"{self.place(line)}: {problem}{ending}{self.quoted(line)}")

    def place(self, line: int | None) -> str:
        return f"{self.file}, line {line}" if line else self.file

    def quoted(self, line: int | None) -> str:
        """The line's text, on a line of its own."""
        lines = self.code.split("\n")
        return f"\n    {shortened(lines[line - 1].strip(), 110)}" if line and line <= len(lines) else ""

    def told(self, error: BaseException) -> str:
        return told(error, self.file, self.tree)

    def comment_on(self, line: int | None) -> str:
        """At the end of a field's line, where it says what the field is."""
        return self.code.split("\n")[line - 1].partition("#")[2].strip() if line else ""

    def line_of_error(self, error: BaseException) -> int | None:
        if isinstance(error, LineError):
            return error.line
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, RecursionError):  # its last frame may not have begun
            del frames[-2:]
        return next((frame.lineno for frame in reversed(frames) if frame.filename == self.file), None)

    def line_of(self, *path: str) -> int | None:
        """Where a name is defined: one of the file's, or a class and one of its fields."""
        body, line = self.tree.body, None
        for name in path:
            node = next((each for each in reversed(body) if name in defined_by(each)), None)
            body, line = getattr(node, "body", []), getattr(node, "lineno", line)
        return line

    def is_own(self, thing: Any) -> bool:
        """Whether a function or a class was written in the file."""
        is_defined = inspect.isfunction(thing) or inspect.isclass(thing)
        return is_defined and thing.__module__ == self.names["__name__"]


def defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = getattr(node, "targets", [getattr(node, "target", None)])
    return [target.id for target in targets if isinstance(target, ast.Name)]
