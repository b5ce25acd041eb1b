"""The language of abilities: parses a cell into clauses, and writes clauses back as a cell.

Parsing also checks that each effect can act where it stands. A mistake raises a `ValueError` that gives its
place in the cell.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from balance_sim.core.errors import suggestion
from balance_sim.dinosaur_island.pack.settings import ChangeableSettings, changeable_value
from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, CardClass, Condition, Count, When
from balance_sim.dinosaur_island.rules.state import Phase
from balance_sim.dinosaur_island.rules.vocabulary import (
    DNA_DISCOUNTS,
    EARLY_PERKS,
    GAINS,
    MAX_AMOUNT,
    MAX_EFFECT_AMOUNT,
    MAX_EFFECTS,
    MAX_WRITTEN_CLAUSES,
    PLAYER_PERKS,
    TWIST_RULES,
    WORK,
    Effect,
)
from balance_sim.packs.clauses import CELLS_REMEMBERED, is_empty, mistake_in_cell, number_in_cell
from balance_sim.packs.tables.values import normalize

Classes = frozenset[CardClass]

ATTRACTION_CLASSES: dict[str, Classes] = {
    card_class.name.lower(): frozenset([card_class])
    for card_class in (CardClass.RIDE, CardClass.FOOD, CardClass.MERCHANDISE)
}
RECIPE_CLASSES: dict[str, Classes] = {
    "herbivore": frozenset([CardClass.HERBIVORE]),
    "small_carnivore": frozenset([CardClass.SMALL_CARNIVORE]),
    "large_carnivore": frozenset([CardClass.LARGE_CARNIVORE]),
    "carnivore": frozenset([CardClass.SMALL_CARNIVORE, CardClass.LARGE_CARNIVORE]),
}
_CLASS_NAMES = {classes: name for name, classes in (ATTRACTION_CLASSES | RECIPE_CLASSES).items()}
_NO_PLURAL = ("food", "merchandise")
_COMPARISONS = {Condition.AT_LEAST: ">=", Condition.AT_MOST: "<="}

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

PHASE_OF_EVENT = {
    When.DIE: Phase.RESEARCH,
    When.RECIPE: Phase.RESEARCH,
    **dict.fromkeys((When.BUILD, When.HIRE, When.UPGRADE, When.PASS), Phase.MARKET),
    **dict.fromkeys((When.CREATE, When.REFINE, When.SECURE, When.ENLARGE), Phase.WORKERS),
    When.EATEN: Phase.PARK,
    When.OBJECTIVE: Phase.CLEAN_UP,  # This is the last phase in which an objective can be claimed.
}
# The worker phase is simultaneous, so nobody can react to a rival's work.
RIVAL_EVENTS = [event for event, phase in PHASE_OF_EVENT.items() if phase <= Phase.MARKET]
CLASSES_OF_EVENT = {When.BUILD: ATTRACTION_CLASSES, When.RECIPE: RECIPE_CLASSES, When.CREATE: RECIPE_CLASSES}
CLASSES_OF_EFFECT = {
    Effect.ATTRACTION_DISCOUNT: ATTRACTION_CLASSES,
    **dict.fromkeys((Effect.PADDOCK_DISCOUNT, *DNA_DISCOUNTS), RECIPE_CLASSES),
}
_MARKET_PERKS = (Effect.ATTRACTION_DISCOUNT, Effect.STACK_PURCHASES)
_LASTING_FORM = {Effect.THREAT: "guards -1", Effect.SECURITY: "guards 1", Effect.EXCITEMENT: "visitors 1"}

T = TypeVar("T")

_MOMENTS = {when.name.lower(): when for when in (When.ONCE, When.EACH_ROUND, When.ONGOING, When.AT_END)}
_EVENTS = {event.name.lower(): event for event in PHASE_OF_EVENT}
_EFFECTS = {effect.name.lower(): effect for effect in Effect if effect != Effect.SET}
_COUNTS = {count.name.lower(): count for count in Count}
_SETTINGS = {name: name for name in ChangeableSettings.model_fields}
_MAX_SETTING_WORDS = max(len(name.split("_")) for name in _SETTINGS)
_PLACES = {"first": Condition.FIRST, "last": Condition.LAST}


def class_name(classes: Classes, *, plural: bool = False) -> str:
    name = _CLASS_NAMES[classes]
    return f"{name}s" if plural and name not in _NO_PLURAL else name


def value_text(value: Any) -> str:
    return str(list(value) if isinstance(value, tuple) else value)


@dataclass(frozen=True)
class ParsedEffect:
    effect: Effect
    amount: int = 1
    count: Count | None = None
    per: int = 1
    classes: Classes = frozenset()
    setting: str = ""  # Only `Effect.SET` has a setting and a value.
    value: Any = None

    def __str__(self) -> str:
        if self.effect == Effect.SET:
            return f"set {self.setting} {value_text(self.value)}"
        words = [self.effect.name.lower(), str(self.amount)]
        if self.count is not None:
            words += ["per", *([str(self.per)] if self.per > 1 else []), self.count.name.lower()]
        if self.classes:
            words += ["for", class_name(self.classes, plural=True)]
        return " ".join(words)


@dataclass(frozen=True)
class ParsedClause:
    when: When
    effects: tuple[ParsedEffect, ...] = ()
    rival: bool = False
    classes: Classes = frozenset()
    condition: Condition = Condition.ALWAYS
    count: Count | None = None
    threshold: int = 0

    @property
    def is_event(self) -> bool:
        return self.when >= FIRST_EVENT

    @property
    def counts(self) -> set[Count]:
        named = (self.count, *(effect.count for effect in self.effects))
        return {count for count in named if count is not None}

    @property
    def varies(self) -> bool:
        return self.condition != Condition.ALWAYS or bool(self.counts)

    def __str__(self) -> str:
        words = ["each_round" if self.when == When.ROUND_END else self.when.name.lower()]
        if self.is_event:
            words = ["on rival" if self.rival else "on", *words]
        if self.classes:
            words.append(class_name(self.classes))
        if self.count is not None:
            words.append(f"if {self.count.name.lower()} {_COMPARISONS[self.condition]} {self.threshold}")
        elif self.condition != Condition.ALWAYS:
            words.append(f"if {self.condition.name.lower()}")
        return f"{' '.join(words)}: {effects_cell(self.effects)}"


def effects_cell(effects: Iterable[ParsedEffect]) -> str:
    return " + ".join(map(str, effects))


def ability_cell(clauses: Iterable[ParsedClause]) -> str:
    return "; ".join(map(str, clauses))


def mistake_at(token: Token, problem: str) -> ValueError:
    return mistake_in_cell(token.start_pos or 0, token, problem)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", start=list(_SHAPES))


def parse_tree(text: str, start: str) -> Tree[Token]:
    """Parse a cell by `grammar.lark`. `start` is `ability`, or `column` for the effects of one clause."""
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
    raise mistake_in_cell(position, found, expected)


def misplacement(effect: Effect, clause: ParsedClause, *, on_twist: bool) -> str:
    """Why the effect cannot stand in that clause; empty if it can."""
    if effect in WORK:
        return "it belongs under a lab tile's effect"
    if effect == Effect.SET:
        fits = on_twist and clause.when in (When.ONCE, When.ROUND_END)
        return "" if fits else "it belongs under a plot twist's once or each_round"
    if effect in TWIST_RULES:
        fits = on_twist and clause.when == When.ONGOING and clause.condition == Condition.ALWAYS
        return "" if fits else "it belongs under a plot twist's ongoing, with no 'if'"
    if clause.when == When.AT_END:
        return "" if effect == Effect.POINTS else "at_end gives only points"
    if effect in GAINS and clause.when == When.ONGOING:
        lasting = f". While a card is kept, write {_LASTING_FORM[effect]}" if effect in _LASTING_FORM else ""
        return f"it belongs under once or each_round, or an event{lasting}"
    return _misplaced_perk(effect, clause) if effect in PLAYER_PERKS else ""


def _misplaced_perk(effect: Effect, clause: ParsedClause) -> str:
    if clause.when == When.ONCE:
        return "it belongs under ongoing"
    if clause.is_event and PHASE_OF_EVENT[clause.when] > _last_phase_to_gain(effect):
        return "a perk from an event lasts for the round, and this one would come too late to act"
    return ""


def _last_phase_to_gain(perk: Effect) -> Phase:
    if perk in _MARKET_PERKS:
        return Phase.MARKET
    return Phase.RESEARCH if perk in EARLY_PERKS else Phase.WORKERS


@lru_cache(CELLS_REMEMBERED)
def parse_ability(text: str, *, on_twist: bool = False) -> tuple[ParsedClause, ...]:
    """Parse a cell of the column `ability`."""
    trees: list[Any] = [] if is_empty(text) else parse_tree(text, "ability").children
    if len(trees) > MAX_WRITTEN_CLAUSES:
        first_extra = _first_token(trees[MAX_WRITTEN_CLAUSES])
        raise mistake_at(first_extra, f"at most {MAX_WRITTEN_CLAUSES} clauses fit in one cell")
    clauses = []
    for name, condition, effects in (tree.children for tree in trees):
        clause = _with_condition(_timing(name.children, on_twist=on_twist), condition)
        clauses.append(_with_effects(clause, effects.children, on_twist=on_twist))
    return tuple(clauses)


@lru_cache(CELLS_REMEMBERED)
def parse_column(text: str, column: str, *, on_twist: bool = False) -> ParsedClause:
    """Parse a cell of the column `once`, `each_round` or `ongoing` into the clause that it is short for."""
    trees: list[Any] = [] if is_empty(text) else parse_tree(text, "column").children
    return _with_effects(_moment(_MOMENTS[column], on_twist=on_twist), trees, on_twist=on_twist)


def _first_token(tree: Tree[Token]) -> Token:
    return next(tree.scan_values(lambda value: isinstance(value, Token)))


def _named(words: Sequence[Token], valid: Mapping[str, T], what: str, *, any_number: bool = False) -> T:
    """Look up the name that the words spell. With `any_number`, singular and plural are the same name."""
    name = normalize(" ".join(words))
    for form in (name, f"{name}s", name.removesuffix("s")) if any_number else (name,):
        if form in valid:
            return valid[form]
    phrase = words[0].update(value=" ".join(words))
    raise mistake_at(phrase, f"expected {what}. {suggestion(name, valid)}")


def _number(token: Token, what: str, least: int, most: int) -> int:
    return number_in_cell(token.start_pos or 0, token, what, least, most)


def _moment(when: When, *, on_twist: bool) -> ParsedClause:
    return ParsedClause(When.ROUND_END if on_twist and when == When.EACH_ROUND else when)


def _timing(words: list[Token], *, on_twist: bool) -> ParsedClause:
    if normalize(words[0]) != "on":
        what = "once, each_round, ongoing, at_end or 'on' and an event"
        valid = _MOMENTS | {f"on {name}": event for name, event in _EVENTS.items()}
        return _moment(_named(words, valid, what), on_twist=on_twist)
    rival = len(words) > 1 and normalize(words[1]) == "rival"
    after = words[2:] if rival else words[1:]
    if not after:
        raise mistake_at(words[-1], "expected an event after it, such as build")
    event = _named(after[:1], _EVENTS, "an event")
    if rival and event not in RIVAL_EVENTS:
        names = ", ".join(allowed.name.lower() for allowed in RIVAL_EVENTS)
        raise mistake_at(after[0], f"expected a rival's event of research or the market: {names}")
    classes = _classes(after[1:], CLASSES_OF_EVENT.get(event), event.name.lower())
    return ParsedClause(event, rival=rival, classes=classes)


def _classes(words: list[Token], valid: Mapping[str, Classes] | None, owner: str) -> Classes:
    if not words:
        return frozenset()
    if normalize(words[0]) == "each":
        raise mistake_at(words[0], "expected a class. 'For each' is written 'per': points 2 per food")
    if valid is None:
        raise mistake_at(words[0], f"expected nothing more, since '{owner}' takes no class")
    return _named(words, valid, "a class", any_number=True)


def _with_condition(clause: ParsedClause, condition: Any) -> ParsedClause:
    if condition is None:
        return clause
    name, comparison, number = condition.children
    if comparison is None:
        what = "first, last, or a test such as 'dinosaurs >= 6'"
        return replace(clause, condition=_named(name.children, _PLACES, what))
    return replace(
        clause,
        condition=Condition.AT_LEAST if comparison in (">=", "≥") else Condition.AT_MOST,
        count=_named(name.children, _COUNTS, "a count", any_number=True),
        threshold=_number(number, "a number", 0, MAX_AMOUNT),
    )


def _with_effects(clause: ParsedClause, trees: list[Any], *, on_twist: bool) -> ParsedClause:
    effects: list[ParsedEffect] = []
    for tree in trees:
        if len(effects) == MAX_EFFECTS:
            raise mistake_at(_first_token(tree), f"at most {MAX_EFFECTS} effects fit in one clause")
        effect = _setting(tree.children) if tree.data == "setting" else _effect(*tree.children)
        if problem := misplacement(effect.effect, clause, on_twist=on_twist):
            raise mistake_at(_first_token(tree), f"this cannot stand here: {problem}")
        effects.append(effect)
    return replace(clause, effects=tuple(effects))


def _effect(name: Any, amount: Token | None, per: Any, only_for: Any) -> ParsedEffect:
    effect, most = ParsedEffect(_named(name.children, _EFFECTS, "an effect")), MAX_EFFECT_AMOUNT
    if amount is not None:
        least = 0 if effect.effect == Effect.LATE_HOOLIGANS else -most
        effect = replace(effect, amount=_number(amount, "an amount", least, most))
    if per is not None:
        if effect.effect in TWIST_RULES:
            raise mistake_at(_first_token(per), "expected no 'per' on a rule for the whole table")
        number, counted = per.children
        effect = replace(
            effect,
            count=_named(counted.children, _COUNTS, "a count", any_number=True),
            per=_number(number, "a number", 1, most) if number is not None else 1,
        )
    if only_for is not None:
        valid = CLASSES_OF_EFFECT.get(effect.effect)
        effect = replace(
            effect, classes=_classes(only_for.children[0].children, valid, effect.effect.name.lower())
        )
    return effect


def _setting(tokens: list[Token]) -> ParsedEffect:
    """Parse a `set` effect: that word, the setting's name in one word or several, and its value."""
    _, *rest = tokens
    lengths = range(min(len(rest), _MAX_SETTING_WORDS), 0, -1)
    length = next((n for n in lengths if normalize(" ".join(rest[:n])) in _SETTINGS), 1)
    name = _named(rest[:length] or tokens, _SETTINGS, "a setting of the bag, the prices or the order")
    if length == len(rest):
        raise mistake_at(rest[-1], "expected a value after it")
    try:
        value = changeable_value(name, " ".join(rest[length:]))
    except ValueError as error:
        raise mistake_at(rest[length], str(error)) from None
    return ParsedEffect(Effect.SET, setting=name, value=value)
