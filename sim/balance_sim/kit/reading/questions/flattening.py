"""Gives each call that may stop at a question a statement of its own, within nothing but `if` and `while`.

Whatever Python would have evaluated before the call is first put in a variable, so that the order stays.
"""

import ast
from itertools import count
from typing import Any

from balance_sim.kit.reading.calls import assigned_in, last_name
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.guards import in_order
from balance_sim.kit.reading.questions.askers import ASKING, Askers
from balance_sim.kit.reading.questions.forms import question_of
from balance_sim.kit.reading.templates import filled, looped

_READ_WHOLE = ("sum", "min", "max", "list", "sorted", "set")  # These read a generator as they would a list.
_NOT_HERE = "a question cannot be asked within this. Ask it on a line of its own, and keep the answer"


class Flattener:
    def __init__(self, function: ast.FunctionDef, askers: Askers, details: dict[str, ast.AnnAssign]) -> None:
        self._askers, self._details, self._numbers = askers, details, count()
        self._variables = set(assigned_in([function]))
        self._walruses = {node.target.id for node in ast.walk(function) if isinstance(node, ast.NamedExpr)}
        self._out: list[Any] = []
        function.body = self._block(function.body)
        for node in ast.walk(function):
            if isinstance(node, ast.Call) and askers.is_question(node):
                raise LineError(node.lineno, _NOT_HERE)
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node is not function:
                raise LineError(node.lineno, f"a function that asks cannot hold {node.name}. Move that out")

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        outer, self._out = self._out, []
        for statement in body:
            self._statement(statement)
        flat, self._out = self._out, outer
        return flat

    def _new_name(self) -> str:
        self._variables.add(name := f"value{next(self._numbers)}__")
        return name

    def _write(self, code: str, origin: ast.AST, **parts: Any) -> list[Any]:
        self._out += (written := filled(code, origin, parts))
        return written

    def _kept(self, node: ast.expr) -> Any:
        """Evaluate the expression now, and return one that gives the same value later."""
        if isinstance(node, ast.Starred):
            return ast.Starred(self._kept(node.value), ast.Load())
        if isinstance(node, ast.Slice):
            return ast.Slice(*(part and self._kept(part) for part in (node.lower, node.upper, node.step)))
        owner = node.value if isinstance(node, ast.Attribute) else None
        is_constant = isinstance(owner, ast.Name) and owner.id not in self._variables
        is_name = isinstance(node, ast.Name) and node.id not in self._walruses
        if is_name or is_constant or isinstance(node, ast.Constant | ast.Lambda):
            return node
        return self._variable(self._value(node))

    def _variable(self, node: ast.expr) -> ast.Name:
        name = self._new_name()
        self._write(f"{name} = VALUE", node, VALUE=node)
        return _load(name, node)

    def _statement(self, node: Any) -> None:
        match node if self._askers.asks(node) else None:
            case ast.Expr() if self._is_own_call(node.value):
                node.value = self._asking_call(node.value)
            case ast.Expr() | ast.Return():
                node.value = self._value(node.value)
            case ast.Assert():
                node.test = self._test(node.test)
            case ast.AnnAssign():
                return self._statement(ast.copy_location(ast.Assign([node.target], node.value), node))
            case ast.Assign([ast.Tuple(names)], ast.Call() as call) if self._askers.is_question(call) and all(
                isinstance(name, ast.Name) for name in names
            ):
                node.value = self._question(call, len(names))
            case ast.Assign():
                is_late = any(map(self._askers.asks, node.targets))
                node.value = self._kept(node.value) if is_late else self._value(node.value)
                node.targets = list(map(self._value, node.targets))
            case ast.AugAssign():
                return self._augmented(node)
            case ast.If():
                node.test = self._test(node.test)
                node.body, node.orelse = self._block(node.body), self._block(node.orelse)
            case ast.While():
                return self._while(node)
            case ast.For():
                return self._for(node)
            case ast.Match():
                return self._match(node)
        return self._out.append(node)

    def _augmented(self, node: Any) -> None:
        """Python reads the target of `+=` before it evaluates the right side."""
        target = node.target
        if isinstance(target, ast.Name):
            node.value = self._value(node.value)
            self._out.append(node)
            return
        target.value = self._kept(target.value)
        if isinstance(target, ast.Subscript):
            target.slice = self._kept(target.slice)
        old = self._variable(ast.copy_location(type(target)(**{**vars(target), "ctx": ast.Load()}), target))
        node.target, node.value = ast.Name(old.id, ast.Store()), self._value(node.value)
        self._out += [node, ast.copy_location(ast.Assign([target], old), node)]

    def _while(self, node: ast.While) -> None:
        if not self._askers.asks(node.test):
            node.body, node.orelse = self._block(node.body), self._block(node.orelse)
            self._out.append(node)
            return
        goes_on = self._new_name()
        code = f"while True:\n {goes_on} = True if TEST else False\n if not {goes_on}:\n  break"
        loop = filled(code, node, {"TEST": node.test})[0]
        loop.body += node.body
        self._statement(loop)
        if node.orelse:
            self._write(f"if not {goes_on}: pass", node)[0].body = self._block(node.orelse)

    def _for(self, node: ast.For) -> None:
        """Go by an index, which can be saved, and not by an iterator."""
        if not any(map(self._askers.asks, [*node.body, *node.orelse])):
            node.iter = self._value(node.iter)
            self._out.append(node)
            return
        place = self._new_name()
        test, item = self._indexed(in_order(node.iter), place, set(assigned_in([node])))
        loop = self._write(
            f"{place} = 0\nwhile TEST:\n item = ITEM\n {place} += 1", node, TEST=test, ITEM=item
        )[1]
        loop.body[0].targets = [node.target]
        loop.body, loop.orelse = loop.body + self._block(node.body), self._block(node.orelse)

    def _indexed(self, items: Any, place: str, assigned: set[str]) -> list[Any]:
        """Return the test for whether the items have an entry at `place`, and the expression for it."""
        name = getattr(getattr(items, "func", None), "id", "")
        if isinstance(items, ast.GeneratorExp):
            raise LineError(items.lineno, "a loop with a question cannot go over a generator. Use [ and ]")
        if name == "zip" and not items.keywords:
            tests, entries = zip(*(self._indexed(part, place, assigned) for part in items.args), strict=True)
            test = ast.BoolOp(ast.And(), [*tests, ast.Constant(True)])
            return [test, ast.Tuple(list(entries), ast.Load())]
        if name == "enumerate":
            test, item = self._indexed(items.args[0], place, assigned)
            start = [*items.args[1:], *(keyword.value for keyword in items.keywords), ast.Constant(0)][0]
            parts = {"START": self._fixed(start, assigned), "ITEM": item}
            return [test, filled(f"(START + {place}, ITEM)", items, parts)[0].value]
        parts = {"ITEMS": self._fixed(items.args[0] if name == "reversed" else items, assigned)}
        code = f"{place} < len(ITEMS)\nentry__(ITEMS, {place})"
        if name == "reversed":
            parts["LAST"] = self._variable(filled("len(ITEMS) - 1", items, parts)[0].value)
            code = f"0 <= LAST - {place} < len(ITEMS)\nentry__(ITEMS, LAST - {place})"
        return [line.value for line in filled(code, items, parts)]

    def _fixed(self, node: ast.expr, assigned: set[str]) -> Any:
        """Return an expression that keeps the node's present value, though the loop assigns variables."""
        return self._variable(node) if getattr(node, "id", "") in assigned else self._kept(node)

    def _match(self, node: ast.Match) -> None:
        chosen, node.subject = self._new_name(), self._value(node.subject)
        self._write(f"{chosen} = 0", node)
        self._out.append(node)
        for number, case in enumerate(node.cases, 1):
            body, case.body = case.body, filled(f"{chosen} = {number}", case.pattern, {})
            self._write(f"if {chosen} == {number}: pass", node)[0].body = self._block(body)

    def _test(self, node: ast.expr) -> Any:
        """Flatten an expression of which only the truth matters, so that its parts may differ in type."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self._test(node.operand)
            return node
        if isinstance(node, ast.BoolOp) and self._askers.asks(node):
            code = "True if TEST else False"
            node.values = [filled(code, value, {"TEST": value})[0].value for value in node.values]
        return self._value(node)

    def _value(self, node: Any) -> Any:
        """Write the statements that must come first, and return an expression that cannot stop."""
        match node if node and self._askers.asks(node) else None:
            case None | ast.GeneratorExp() | ast.DictComp():
                return node
            case ast.BoolOp(operator, [first, *rest]):
                name, sign = self._new_name(), "not" if isinstance(operator, ast.Or) else ""
                later = ast.copy_location(ast.BoolOp(operator, rest), node) if rest[1:] else rest[0]
                code = f"{name} = FIRST\nif {sign} {name}:\n {name} = LATER"
                return self._through(filled(code, node, {"FIRST": first, "LATER": later}), name)
            case ast.IfExp(test, yes, no):
                name = self._new_name()
                code = f"if TEST:\n {name} = YES\nelse:\n {name} = NO"
                return self._through(filled(code, node, {"TEST": test, "YES": yes, "NO": no}), name)
            case ast.Compare(_, _, [_, *later]) if any(map(self._askers.asks, later)):
                raise LineError(node.lineno, _NOT_HERE)
            case ast.ListComp() | ast.SetComp():
                return self._list(node)
            case ast.Call():
                return self._call(node)
        return self._operands(node)

    def _through(self, body: list[Any], name: str) -> ast.Name:
        self._variables |= set(assigned_in(body))
        self._out += self._block(body)
        return _load(name, body[0])

    def _list(self, node: Any) -> Any:
        name = self._new_name()
        step = filled(f"{name}.append(ITEM)", node, {"ITEM": node.elt})
        items = self._through([*filled(f"{name} = []", node, {}), *looped(node, step)], name)
        return (
            filled("set(ITEMS)", node, {"ITEMS": items})[0].value if isinstance(node, ast.SetComp) else items
        )

    def _search(self, items: ast.GeneratorExp, *, is_any: bool) -> ast.Name:
        """Flatten `any` or `all`, which asks no more once its answer is known."""
        name, sign = self._new_name(), "" if is_any else "not"
        step = filled(f"if {sign} ITEM:\n {name} = {is_any}", items, {"ITEM": items.elt})
        loops = looped(items, step)
        for loop in [node for node in ast.walk(loops[0]) if isinstance(node, ast.For)]:
            loop.body += filled(f"if {sign} {name}:\n break", items, {})
        return self._through([*filled(f"{name} = {not is_any}", items, {}), *loops], name)

    def _call(self, node: Any) -> Any:
        if self._askers.is_question(node):
            return self._question(node)
        if self._is_own_call(node):
            return self._variable(self._asking_call(node))
        name, first = getattr(node.func, "id", ""), next(iter(node.args), None)
        if isinstance(first, ast.GeneratorExp) and self._askers.asks(first):
            if name in ("any", "all"):
                return self._search(first, is_any=name == "any")
            if name in _READ_WHOLE:
                node.args[0] = ast.copy_location(ast.ListComp(first.elt, first.generators), first)
        return self._operands(node)

    def _is_own_call(self, node: Any) -> bool:
        is_variable = isinstance(node, ast.Call) and getattr(node.func, "id", "") in self._variables
        return self._askers.may_stop(node) and not is_variable and not self._askers.is_question(node)

    def _asking_call(self, node: Any) -> Any:
        self._operands(node, keeps_all=True)
        setattr(node.func, "id" if isinstance(node.func, ast.Name) else "attr", last_name(node) + ASKING)
        return node

    def _question(self, call: ast.Call, width: int = 0) -> ast.Name:
        question, name = question_of(call, self._details), self._new_name()
        question.seat = question.seat and self._kept(question.seat)
        question.fixed = list(map(self._kept, question.fixed))
        options: Any = question.options
        if isinstance(options, ast.GeneratorExp) and self._askers.asks(options):
            options = ast.copy_location(ast.ListComp(options.elt, options.generators), options)
        question.options = self._value(options)
        question.optional = question.optional and self._kept(question.optional)
        self._out += question.lowered(name, width)
        return _load(name, call)

    def _operands(self, node: Any, *, keeps_all: bool = False) -> Any:
        """Flatten the parts of an expression that evaluates each of them, from left to right."""
        owners = [node]
        if isinstance(node, ast.Call):
            owners = [*([node.func] if isinstance(node.func, ast.Attribute) else []), node, *node.keywords]
        places: list[tuple[Any, Any]] = [
            (values, place) if isinstance(values, list) else (vars(owner), field)
            for owner in owners
            for field, values in ast.iter_fields(owner)
            for place, value in enumerate(values if isinstance(values, list) else [values])
            if isinstance(value, ast.expr) and field not in ("func", "target")
        ]
        asking = [number for number, (owner, key) in enumerate(places) if self._askers.asks(owner[key])]
        for number, (owner, key) in enumerate(places):
            is_early = keeps_all or number < asking[-1]
            owner[key] = self._kept(owner[key]) if is_early else self._value(owner[key])
        return node


def _load(name: str, origin: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name(name, ast.Load()), origin)
