"""Describes a pack's pieces, effects and abilities in plain English."""

from typing import Any

from balance_sim.dinosaur_island.pack.abilities import (
    ATTRACTION_CLASSES,
    Classes,
    ParsedClause,
    ParsedEffect,
    class_name,
)
from balance_sim.dinosaur_island.pack.schema import (
    AbilityRow,
    AttractionRow,
    DieRow,
    GoalRow,
    RecipeRow,
    SpecialistRow,
    TileRow,
    UpgradeRow,
)
from balance_sim.dinosaur_island.rules.clauses import Condition, Count, When
from balance_sim.dinosaur_island.rules.vocabulary import COLOUR_GAINS, PLAYER_PERKS, Dna, Effect

# In these texts, {n} is the effect's amount, and {signed} is the amount with its sign.
_MEANINGS = {
    Effect.MONEY: "${n}",
    Effect.BASIC_DNA: "any {n} basic DNA",
    Effect.ADVANCED_DNA: "any {n} advanced DNA",
    Effect.STORAGE: "storage {signed}",
    Effect.SECURITY: "security {signed}, free",
    Effect.PADDOCK: "paddock {signed}, free",
    Effect.EXCITEMENT: "excitement {signed}",
    Effect.WORKERS: "workers {signed}",
    Effect.FREE_HIRE: "the next {n} hired free",
    Effect.BONUS: "{n} free bonus (security, a paddock or basic DNA)",
    Effect.SEATS: "capacity {signed}",
    Effect.PATRON_SEATS: "capacity for patrons only {signed}",
    Effect.CHEF_SEATS: "with a food attraction, capacity for patrons only {signed}",
    Effect.VISITORS: "visitors drawn {signed}",
    Effect.SEND_BACK: "return {n} of the visitors drawn, hooligans first",
    Effect.REDRAWS: "redraw up to {n} hooligans",
    Effect.DOUBLING: "patrons score double at {n} attraction",
    Effect.GUARDS: "security {signed} in the park phase",
    Effect.RESCUES: "{n} fewer eaten",
    Effect.HOOLIGAN_FEE: "hooligans pay ${n}",
    Effect.SECURITY_DISCOUNT: "security costs ${n} less",
    Effect.PADDOCK_DISCOUNT: "paddocks cost ${n} less",
    Effect.ATTRACTION_DISCOUNT: "attractions cost ${n} less",
    Effect.DIE_MONEY: "claiming a die pays ${n}",
    Effect.STORAGE_EXCITEMENT: "the round's first cold storage gives excitement {signed}",
    Effect.DIE_COPIES: "copy {n} rival's DNA die a round",
    Effect.WORKER_SCIENTISTS: "{n} worker a round may act as a scientist",
    Effect.STACK_PURCHASES: "{n} purchase a game from a face-down stack",
    Effect.SPECIALIST_LIMIT: "specialist limit changes by {n}",
    Effect.DICE: "dice in the game change by {n}",
    Effect.DISCARD_ROWS: "rows discarded at clean-up change by {n}",
    Effect.LATE_HOOLIGANS: "no hooligans in round 1, and at most {n} in round 2",
    Effect.REFINE: "refine two basic DNA into one advanced",
    Effect.CREATE: "create a dinosaur",
    Effect.TOOL_BENCH: "buy security +1 or a paddock +1, ${n} off",
    Effect.BUY_SECURITY: "buy security +1, ${n} off",
    Effect.REPEAT: "repeat the first slot of another tile",
    Effect.POINTS: "{signed} VP",
    Effect.THREAT: "threat {signed}",
    **{colour: f"{{n}} {colour.name.lower()} DNA" for colour in COLOUR_GAINS},
    Effect.BASIC_DISCOUNT: "dinosaurs take {n} basic DNA less",
    Effect.ADVANCED_DISCOUNT: "dinosaurs take {n} advanced DNA less",
}
# These texts serve an amount below 0 where a minus sign would read badly. {n} is the amount without its sign.
_DRAWBACKS = {
    Effect.MONEY: "pay ${n}",
    Effect.BASIC_DNA: "lose any {n} basic DNA",
    Effect.ADVANCED_DNA: "lose any {n} advanced DNA",
    Effect.SECURITY: "security {signed}",
    Effect.PADDOCK: "paddock {signed}",
    Effect.FREE_HIRE: "lose {n} free hire",
    Effect.BONUS: "forfeit the next {n} free bonus",
    Effect.SEND_BACK: "return {n} fewer of the visitors drawn",
    Effect.REDRAWS: "redraw {n} fewer hooligans",
    Effect.DOUBLING: "patrons score double at {n} attraction fewer",
    Effect.RESCUES: "{n} more eaten in an escape",
    Effect.HOOLIGAN_FEE: "each hooligan costs you ${n}",
    Effect.SECURITY_DISCOUNT: "security costs ${n} more",
    Effect.PADDOCK_DISCOUNT: "paddocks cost ${n} more",
    Effect.ATTRACTION_DISCOUNT: "attractions cost ${n} more",
    Effect.DIE_MONEY: "claiming a die costs ${n}",
    Effect.DIE_COPIES: "copy {n} fewer of the rivals' DNA dice a round",
    Effect.WORKER_SCIENTISTS: "{n} worker fewer a round may act as a scientist",
    Effect.STACK_PURCHASES: "{n} purchase fewer from a face-down stack",
    Effect.SPECIALIST_LIMIT: "specialist limit changes by {signed}",
    Effect.DICE: "dice in the game change by {signed}",
    Effect.DISCARD_ROWS: "rows discarded at clean-up change by {signed}",
    **{colour: f"lose {{n}} {colour.name.lower()} DNA" for colour in COLOUR_GAINS},
    Effect.BASIC_DISCOUNT: "dinosaurs take any {n} basic DNA more",
    Effect.ADVANCED_DISCOUNT: "dinosaurs take any {n} advanced DNA more",
}

_MOMENTS = {
    When.ONCE: "once",
    When.EACH_ROUND: "as each round begins",
    When.ROUND_END: "as each round ends",
    When.ONGOING: "",
    When.AT_END: "at final scoring",
    When.EATEN: "for each of your visitors eaten",
}
# Each event has a verb for you, a verb for a rival, and an object, which a class of card replaces.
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
# Each count has a singular and a plural.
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
# The wording of these effects is a noun, and so needs a verb.
_THINGS = (Effect.MONEY, Effect.BASIC_DNA, Effect.ADVANCED_DNA, Effect.BONUS, *COLOUR_GAINS)
_SAFE_ROUND_TESTS = {
    (Condition.AT_LEAST, 1): "no patron was eaten in your last park phase",
    (Condition.AT_MOST, 0): "a patron was eaten in your last park phase, or you have had none",
}

_COUNTED = {
    "excitement": "excitement {n}",
    "dinosaurs": "{n} dinosaurs",
    "dna": "{n} DNA in storage",
    "gate_money": "${n} from patrons in a round",
    "patron_points": "{n} points from patrons in a round",
    "lab_upgrades": "{n} lab upgrades",
    "attractions": "{n} attractions",
    "species": "{n} species",
    "rides": "{n} rides",
    "food": "{n} food attractions",
    "merchandise": "{n} merchandise attractions",
    "large_carnivores": "{n} large carnivores",
    "safe_round": "no patron eaten in a round",
    "specialists": "{n} specialists",
    "security": "security {n}",
    "full_paddocks": "{n} full paddocks of size {size} or more",
}


def meaning(effect: Effect, amount: int) -> str:
    text = _DRAWBACKS[effect] if amount < 0 and effect in _DRAWBACKS else _MEANINGS[effect]
    return text.format(n=abs(amount), signed=f"{amount:+}".replace("-", "−"))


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
    """An effect as its card states it, or with `amount`, as it happened."""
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


def objective_text(row: GoalRow) -> str:
    text = _COUNTED[row.family].format(n=row.threshold, size=row.paddock_size)
    return (
        text.replace("attractions", "attraction")
        .replace("paddocks", "paddock")
        .replace("carnivores", "carnivore")
        if row.threshold == 1
        else text
    )


def _own_cost(row: Any) -> list[str]:
    cost = row.cost if isinstance(row, SpecialistRow | UpgradeRow) else 0
    return [f"costs ${cost:+} on top of its row"] if cost else []


def tile_text(row: TileRow) -> str:
    effect, slots = Effect[row.effect.upper()], zip(row.slots, row.slot_amounts, strict=True)
    return "; ".join(f"[{workers}] {meaning(effect, amount)}" for workers, amount in slots)


def recipe_text(row: RecipeRow) -> str:
    kinds = [*(kind.name.lower() for kind in Dna), "any_basic", "any_advanced"]
    return ", ".join(f"{getattr(row, kind)} {kind.replace('_', ' ')}" for kind in kinds if getattr(row, kind))


def explain(row: Any) -> str:
    match row:
        case DieRow():
            return ", ".join(f"{amount} {kind.name.lower()}/{pips}" for amount, kind, pips in row.faces)
        case GoalRow():
            return objective_text(row)
    return "; ".join([*_printed(row), *_own_cost(row), *map(clause_text, row.clauses)])


def _printed(row: AbilityRow) -> list[str]:
    """What a card is, apart from its ability."""
    match row:
        case RecipeRow():
            figures = f"excitement {row.excitement}, threat {row.threat}, {row.points} VP"
            return [f"{row.kind.replace('_', ' ')}: {recipe_text(row)}", figures]
        case AttractionRow():
            return [f"{row.kind}: ${row.cost}, capacity {row.seats}, {row.points} VP"]
        case TileRow():
            return [tile_text(row)]
        case SpecialistRow() if row.workers:
            return [f"workers +{row.workers}"]
    return []
