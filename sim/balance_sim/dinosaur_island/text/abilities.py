"""Abilities in plain English."""

from balance_sim.dinosaur_island.pack.abilities.model import (
    ATTRACTION_CLASSES,
    Classes,
    ParsedClause,
    ParsedEffect,
    class_name,
)
from balance_sim.dinosaur_island.rules.clauses import Condition, Count, When
from balance_sim.dinosaur_island.rules.vocabulary import COLOUR_GAINS, PLAYER_PERKS, Effect
from balance_sim.dinosaur_island.text.effects import meaning

_MOMENTS = {
    When.ONCE: "once",
    When.EACH_ROUND: "as each round begins",
    When.ROUND_END: "as each round ends",
    When.ONGOING: "",
    When.AT_END: "at final scoring",
    When.EATEN: "for each of your visitors eaten",
}
# The verb for you and for a rival, and its object, which a class replaces.
_EVENTS = {
    When.BUILD: ("build", "builds", "an attraction"),
    When.HIRE: ("hire", "hires", "a specialist"),
    When.UPGRADE: ("buy", "buys", "a lab upgrade"),
    When.RECIPE: ("take", "takes", "a recipe"),
    When.CREATE: ("create", "creates", "a dinosaur"),
    When.DIE: ("claim", "claims", "a die"),
    When.REFINE: ("refine", "refines", "DNA"),
    When.SECURE: ("buy", "buys", "security"),
    When.ENLARGE: ("buy", "buys", "a bigger paddock"),
    When.PASS: ("pass", "passes", "in the market"),
    When.OBJECTIVE: ("claim", "claims", "an objective"),
}
# One of what is counted, and several.
_UNITS = {
    Count.EXCITEMENT: ("level of excitement", "{n} excitement"),
    Count.DINOSAURS: ("dinosaur", "{n} dinosaurs"),
    Count.DNA: ("DNA in storage", "{n} DNA in storage"),
    Count.GATE_MONEY: ("$1 from patrons in the last park phase", "${n} from patrons in the last park phase"),
    Count.PATRON_POINTS: (
        "point from patrons in the last park phase",
        "{n} VP from patrons in the last park phase",
    ),
    Count.LAB_UPGRADES: ("lab upgrade", "{n} lab upgrades"),
    Count.ATTRACTIONS: ("attraction", "{n} attractions"),
    Count.SPECIES: ("species", "{n} species"),
    Count.RIDES: ("ride", "{n} rides"),
    Count.FOOD: ("food attraction", "{n} food attractions"),
    Count.MERCHANDISE: ("merchandise attraction", "{n} merchandise attractions"),
    Count.LARGE_CARNIVORES: ("large carnivore", "{n} large carnivores"),
    Count.FULL_PADDOCKS: ("full paddock", "{n} full paddocks"),
    Count.SAFE_ROUND: ("last park phase with no patron eaten", "{n} last park phases with no patron eaten"),
    Count.SPECIALISTS: ("specialist", "{n} specialists"),
    Count.SECURITY: ("level of security", "{n} levels of security"),
    Count.HERBIVORES: ("herbivore", "{n} herbivores"),
    Count.SMALL_CARNIVORES: ("small carnivore", "{n} small carnivores"),
    Count.CARNIVORES: ("carnivore", "{n} carnivores"),
    Count.EXHIBITS: ("exhibit", "{n} exhibits"),
    Count.WORKERS: ("worker", "{n} workers"),
    Count.MONEY: ("$1 held", "${n} held"),
    Count.THREAT: ("level of threat", "{n} threat"),
    Count.ROUND: ("round so far", "{n} rounds so far"),
}
# Effects whose wording is a noun, and so needs a verb.
_THINGS = (Effect.MONEY, Effect.BASIC_DNA, Effect.ADVANCED_DNA, Effect.BONUS, *COLOUR_GAINS)
_SAFE_ROUND_TESTS = {
    (Condition.AT_LEAST, 1): "no patron was eaten in your last park phase",
    (Condition.AT_MOST, 0): "a patron was eaten in your last park phase, or you have had none",
}


def clause_text(clause: ParsedClause) -> str:
    effects = ", ".join(effect_text(effect, clause) for effect in clause.effects)
    return ", ".join(filter(None, (_when_text(clause), condition_text(clause), effects)))


def _when_text(clause: ParsedClause) -> str:
    if clause.when in _MOMENTS:
        return _MOMENTS[clause.when]
    yours, theirs, thing = _EVENTS[clause.when]
    if clause.classes:
        thing = f"a {_class_text(clause.classes)}" + (" recipe" if clause.when == When.RECIPE else "")
    return f"whenever a rival {theirs} {thing}" if clause.rival else f"whenever you {yours} {thing}"


def _class_text(classes: Classes) -> str:
    name = class_name(classes)
    return f"{name} attraction" if name in ATTRACTION_CLASSES and name != "ride" else name.replace("_", " ")


def condition_text(clause: ParsedClause) -> str:
    if clause.condition == Condition.ALWAYS:
        return ""
    word = "while" if clause.when == When.ONGOING else "if"
    at_least, n = clause.condition == Condition.AT_LEAST, clause.threshold
    if clause.count is None:
        return f"{word} you are {clause.condition.name.lower()} in the round's turn order"
    if clause.count == Count.ROUND:
        return f"from round {n}" if at_least else f"up to round {n}"
    if clause.count == Count.SAFE_ROUND and (clause.condition, n) in _SAFE_ROUND_TESTS:
        return f"{word} {_SAFE_ROUND_TESTS[clause.condition, n]}"
    one, several = _UNITS[clause.count]
    amount = f"1 {one}" if n == 1 and "$" not in one else several.format(n=n).removesuffix(" held")
    return f"{word} you have {'at least' if at_least else 'at most'} {amount}"


def effect_text(effect: ParsedEffect, clause: ParsedClause, amount: int | None = None) -> str:
    """As the card says it; or given the amount that it came to, as it happened."""
    if effect.effect == Effect.SET:
        value = ", ".join(map(str, effect.value)) if isinstance(effect.value, tuple) else effect.value
        return f"the setting {effect.setting} becomes {value} for everyone"
    shown = effect.amount if amount is None else amount
    text = ("gain " if effect.effect in _THINGS and shown >= 0 else "") + meaning(effect.effect, shown)
    if effect.classes:
        text += f" ({_class_text(effect.classes)}s only)"
    if effect.count is not None and amount is None:
        one, several = _UNITS[effect.count]
        text += f" for each {one}" if effect.per == 1 else f" for every {several.format(n=effect.per)}"
    if effect.effect in PLAYER_PERKS and clause.when != When.ONGOING:
        text += " in the next round" if clause.when == When.ROUND_END else " for the round"
    return text
