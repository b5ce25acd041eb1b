"""Writes out the functions of the words that a file defines in one line, by their text alone."""

import ast
import re

from balance_sim.kit.public.effects import EFFECT, MOMENT
from balance_sim.kit.reading.effects.words import ABOUT, THIS, KitNames
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.guards import statements

_BLANK = re.compile(r"\{([^\W\d]\w*)(?:: ?([^\W\d]\w*))?\}")
_FORMS = {
    MOMENT: 'upkeep = moment("At the start of your turn")',
    EFFECT: 'worth = effect("Worth {amount} VP.")',
}


def write_out_words(tree: ast.Module, kit: KitNames) -> None:
    """Replace each line such as `upkeep = moment("At the start of your turn")` by a marked function."""
    for place, node in enumerate(tree.body):
        call = node.value if isinstance(node, ast.Assign) else None
        if not isinstance(call, ast.Call) or (mark := kit.of(call.func)) not in _FORMS:
            continue
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(_, [ast.Constant(str() as text)], [])):
                try:
                    code = f"@{ast.unparse(call.func)}\n{_function(name, text, mark, node.lineno)}"
                    (tree.body[place],) = statements(code, node)
                except SyntaxError:
                    raise LineError(node.lineno, "give each blank in the text a plain name") from None
            case _:
                raise LineError(node.lineno, f"write it as {_FORMS[mark]}, or put @{mark} before a def")


def _function(name: str, text: str, mark: str, line: int) -> str:
    """Each blank is an argument. A moment's, or an effect's that has a type, must be what `about` is."""
    hints = {blank: hint for blank, hint in _BLANK.findall(text) if hint and hint != "int"}
    blanks = list(dict.fromkeys(blank for blank, _ in _BLANK.findall(text)))
    matched = [blank for blank in blanks if mark == MOMENT or blank in hints]
    if matched[1:] or {THIS, ABOUT, "game", "pack", "me"}.intersection(blanks):
        raise LineError(line, f"{name} takes too much for one line. Write it as a def, under @{mark}")
    arguments = [f"{blank}: {hints[blank]}" if blank in hints else blank for blank in blanks]
    parameters = ", ".join(["game", "pack", "me", *[ABOUT] * len(matched), *arguments])
    docstring = repr(_BLANK.sub(r"{\1}", text))
    if not matched:
        return f"def {name}({parameters}):\n {docstring}"
    test = f"{ABOUT} == {matched[0]}"
    if mark == MOMENT:
        return f"def {name}({parameters}):\n {docstring}\n return {test}"
    amount = next((blank for blank in blanks if blank not in matched), "1")
    return f"def {name}({parameters}) -> int:\n {docstring}\n return {amount} if {test} else 0"
