"""Splits a cell by the grammar, and says where one that does not fit goes wrong."""

from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from balance_sim.errors import shortened

_QUOTED = 20  # characters of the text at fault
_END = "$END"
_EXPECTED = {
    "WORD": "a word",
    "NUMBER": "a number",
    "COMPARISON": "'>=', '<='",
    "_IF": "'if'",
    "_PER": "'per'",
    "_FOR": "'for'",
    "_COLON": "':'",
    "_PLUS": "'+'",
    "_SEMICOLON": "';'",
    _END: "the end",
}
_SHAPES = {
    "ability": "A clause reads like 'on build: money 1'",
    "column": "Write each word, then its amount: seats 1 + guards 2",
}


def mistake_at(token: Token, problem: str) -> ValueError:
    return _mistake(token.start_pos or 0, token, problem)


def _mistake(position: int, text: str, problem: str) -> ValueError:
    return ValueError(f"at character {position + 1} ('{shortened(text, _QUOTED)}'), {problem}")


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", start=list(_SHAPES))


def parse_tree(text: str, start: str) -> Tree[Token]:
    """`start` is `ability`, or `column` for the effects of one clause."""
    parser: Any = _parser().parse_interactive(text, start)
    try:
        tree: Tree[Token] = parser.resume_parse()
    except UnexpectedCharacters as error:
        position, found = error.pos_in_stream or 0, error.char
    except UnexpectedToken as error:
        position, found = (
            (len(text), "") if error.token.type == _END else (error.token.start_pos, error.token)
        )
    else:
        return tree
    accepted = parser.accepts()
    *others, last = [phrase for name, phrase in _EXPECTED.items() if name in accepted]
    expected = f"expected {', '.join(others)}{' or ' if others else ''}{last}. {_SHAPES[start]}"
    if not found:
        raise ValueError(f"at character {position + 1} (the end), {expected}")
    raise _mistake(position, found, expected)
