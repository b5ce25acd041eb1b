"""Runs a game's file, and says where in it a mistake is."""

import ast
import builtins
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from balance_sim.core.errors import InputError, shortened
from balance_sim.kit.reading import checks
from balance_sim.kit.reading.calls import Calls, reads
from balance_sim.kit.reading.effects.blame import blame
from balance_sim.kit.reading.effects.interpreter import add_effects
from balance_sim.kit.reading.errors import LineError, error_text, is_added
from balance_sim.kit.reading.guards import guarded
from balance_sim.kit.reading.imports import unrepeatable_lines
from balance_sim.kit.reading.questions import saving
from balance_sim.kit.reading.questions.rewriting import resumable
from balance_sim.kit.reading.questions.stack import KERNELS
from balance_sim.kit.reading.sayings import read_sayings, unsayable
from balance_sim.kit.reading.shorthands import write_out
from balance_sim.kit.reading.showing import with_showing
from balance_sim.kit.reading.slips import slips_in


class Script:
    def __init__(self, file: str, code: str, *, has_only_rivals: bool = False) -> None:
        """With `has_only_rivals`, names such as `side` are the file's own, and the highest score wins."""
        self.file, self.code, self.has_only_rivals = file, code, has_only_rivals
        # Tracebacks and Numba's messages quote this text, and not whatever file now has its name.
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        try:
            self.tree = ast.parse(code, file)
            self.sayings = read_sayings(self.tree)
            self.ids = write_out(self.tree)
            with_showing(self.tree)
            self.effects = add_effects(self.tree)
            self.questions = resumable(self.tree, is_compiled=False)
            program = compile(
                guarded(self.questions.tree, is_compiled=False), file, "exec", dont_inherit=True
            )
        except LineError as error:
            raise self.mistake(error.line, str(error)) from None
        except SyntaxError as error:
            raise self.mistake(error.lineno, error.msg) from None
        self.calls = Calls(self.tree)
        self.refuse([*unrepeatable_lines(self.tree, self.calls), *slips_in(self.tree, self.calls)])
        self.names = self._run(program)
        self.names |= checks.IN_PLAY | KERNELS | saving.helpers(self.names)
        self.refuse(unsayable(self.tree, self.calls, {*self.names, *vars(builtins)}) if self.sayings else ())

    def _run(self, program: Any) -> dict[str, Any]:
        module = ModuleType("balance_game")
        sys.modules[module.__name__] = module  # `dataclass` looks for a class's module in `sys.modules`.
        vars(module).update(checks.WHILE_LOADING)
        try:
            exec(program, vars(module))
        except (Exception, SystemExit) as error:
            raise self.mistake(self.line_of_error(error), self.error_text(error)) from None
        finally:
            sys.modules.pop(module.__name__, None)
        return vars(module)

    def refuse(self, problems: Iterable[tuple[int, str]]) -> None:
        """Raise the problem that has the lowest line number, if there is any."""
        if found := sorted(problems, key=lambda problem: problem[0]):
            raise self.mistake(*found[0])

    def mistake(self, line: int | None, problem: str) -> InputError:
        ending = "" if problem.endswith((".", "?")) else "."
        return InputError(f"{self.place(line)}: {problem}{ending}{self.quoted(line)}")

    def place(self, line: int | None) -> str:
        return f"{self.file}, line {line}" if line else self.file

    def quoted(self, line: int | None) -> str:
        """Return the line's text, indented on a new line, for the end of a message."""
        lines = self.code.split("\n")
        return f"\n    {shortened(lines[line - 1].strip(), 110)}" if line and line <= len(lines) else ""

    def error_text(self, error: BaseException) -> str:
        text, cards = error_text(error, self.file, self.tree), blame(error, self.file, self.effects)
        return f"{text}{'' if text.endswith(('.', '?')) else '.'} {cards}" if cards else text

    def comment_on(self, line: int | None) -> str:
        """Return the comment at the end of a field's line, which describes the field."""
        return self.code.split("\n")[line - 1].partition("#")[2].strip() if line else ""

    def line_of_error(self, error: BaseException) -> int | None:
        if isinstance(error, LineError):
            return error.line
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, RecursionError):  # The last frame of a RecursionError may not have begun to run.
            del frames[-2:]
        own = [frame for frame in frames if frame.filename == self.file and not is_added(frame.name)]
        return own[-1].lineno if own else None

    def line_of(self, *path: str) -> int | None:
        """Return the line that defines a top-level name, or a field if `path` is a class and that field."""
        body, line = self.tree.body, None
        for name in path:
            node = next((statement for statement in reversed(body) if name in defined_by(statement)), None)
            body, line = getattr(node, "body", []), getattr(node, "lineno", line)
        return line

    def uses(self, name: str) -> bool:
        """Return whether the file itself reads one of its top-level names."""
        parts = (top.body if isinstance(top, ast.ClassDef) else [top] for top in self.tree.body)
        return any(reads(statement, name) for part in parts for statement in part)

    def is_own(self, thing: Any) -> bool:
        """Return whether `thing` is a function or a class that was written in the file."""
        is_defined = inspect.isfunction(thing) or inspect.isclass(thing)
        return is_defined and thing.__module__ == self.names["__name__"]


def defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = getattr(node, "targets", [getattr(node, "target", None)])
    return [target.id for target in targets if isinstance(target, ast.Name)]
