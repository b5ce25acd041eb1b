"""Where each effect makes sense. One that could never act where it stands is refused."""

from balance_sim.dinosaur_island.pack.abilities.model import ATTRACTION_CLASSES, RECIPE_CLASSES, ParsedClause
from balance_sim.dinosaur_island.rules.clauses import Condition, When
from balance_sim.dinosaur_island.rules.state import Phase
from balance_sim.dinosaur_island.rules.vocabulary import (
    DNA_DISCOUNTS,
    EARLY_PERKS,
    GAINS,
    PLAYER_PERKS,
    TWIST_RULES,
    WORK,
    Effect,
)

PHASE_OF_EVENT = {
    When.DIE: Phase.RESEARCH,
    When.RECIPE: Phase.RESEARCH,
    **dict.fromkeys((When.BUILD, When.HIRE, When.UPGRADE, When.PASS), Phase.MARKET),
    **dict.fromkeys((When.CREATE, When.REFINE, When.SECURE, When.ENLARGE), Phase.WORKERS),
    When.EATEN: Phase.PARK,
    When.OBJECTIVE: Phase.CLEAN_UP,  # at the latest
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
