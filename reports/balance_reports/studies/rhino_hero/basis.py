"""The model, stand-ins and rulings that a result of Rhino Hero rests on."""

from balance_reports.document.prose import listed, stand_ins
from balance_reports.measure.rhino_hero.model import TERMS, is_calibrated
from balance_reports.measure.scenario_info import ScenarioInfo


def _fitted(info: ScenarioInfo) -> str:
    """A fit gives each setting a range, so one without was set afterwards."""
    own = [term for term in TERMS if info.settings[f"collapse.{term}"].low is None]
    return "fitted to your logged games" + (f" but for your own {listed(own)}" if own else "")


def caveat(info: ScenarioInfo) -> str:
    guessed, roofs = stand_ins(info.pieces["roofs"])
    deck = f", and {guessed} of the {roofs} roofs are our guesses (stand-ins)" if guessed else ""
    model = f"comes from a model {_fitted(info)}" if is_calibrated(info) else "comes from an assumed model"
    return f"The chance that the tower falls {model}{deck}."


def basis(info: ScenarioInfo) -> dict[str, str]:
    guessed, roofs = stand_ins(info.pieces["roofs"])
    values = listed(f"{term} {info.setting(f'collapse.{term}'):g}" for term in TERMS)
    origin = _fitted(info) if is_calibrated(info) else "an assumption"
    deck = f"No count of the real deck was found, so {guessed} of the {roofs} roofs are estimates."
    return {
        "The collapse model": "No rulebook can say when a tower falls. Each action fails with a chance that "
        "grows with the height, the one-wall storeys, the rhino and the builder's clumsiness. This is "
        f"{origin}, with {values}. The calibrate study fits it to a log of your own games.",
        "Stand-ins": deck if guessed else "The deck is your own.",
        "Rulings": "Where the rulebook is silent we ruled. The rulings that matter most: after a double, the "
        "second roof gives the symbol and the walls; a neighbour who gives away their last roof wins; and "
        "the storey that falls does not count towards the height.",
    }
