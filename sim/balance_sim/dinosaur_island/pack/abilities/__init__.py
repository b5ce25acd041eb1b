"""The parsed form of an ability, and how it is written back as a cell."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, CardClass, Condition, Count, When
from balance_sim.dinosaur_island.rules.vocabulary import Effect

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
