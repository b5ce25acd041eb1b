"""The stand-ins and rulings that a result of Dinosaur Island rests on."""

from balance_reports.document.prose import listed, stand_ins
from balance_reports.document.report import Row, ScenarioInfo

_DECKS = ("recipes", "attractions", "lab_upgrades", "specialists")


def _length(facts: ScenarioInfo) -> str | None:
    """That which objectives are dealt from, or None in a study of all three. The first chosen id sets it."""
    first = (facts.options["objectives"] or "").partition(",")[0]
    return next((row["length"] for row in facts.pieces["objectives"] if row["id"] == first), first) or None


def objectives_in_play(facts: ScenarioInfo) -> list[Row]:
    if facts.players == 1:
        return list(facts.pieces["solo_cards"])
    chosen = (facts.options["objectives"] or "").split(",")
    dealt_too = len(chosen) < facts.players + facts.setting("extra_objectives")
    lengths = {row["length"] for row in facts.pieces["objectives"] if _length(facts) in (None, row["length"])}
    return [
        row
        for row in facts.pieces["objectives"]
        if row["id"] in chosen or (dealt_too and row["length"] in lengths)
    ]


def _in_play(facts: ScenarioInfo) -> dict[str, list[Row]]:
    twists = facts.options["twists"]
    return {
        f"{_length(facts) or ''} objectives".lstrip(): objectives_in_play(facts),
        **{
            deck.replace("_", " "): [
                row
                for row in facts.pieces[deck]
                if row.get("min_players", 1) <= max(2, facts.players) and row.get("kind") != "starting"
            ]
            for deck in _DECKS
        },
        "plot twists": [row for row in facts.pieces["twists"] if twists == "random" or row["id"] in twists],
    }


def _counts(facts: ScenarioInfo) -> list[str]:
    counts = {name: stand_ins(pieces) for name, pieces in _in_play(facts).items()}
    return [f"{guessed} of the {total} {name}" for name, (guessed, total) in counts.items() if guessed]


def caveat(facts: ScenarioInfo) -> list[str]:
    if not (counts := _counts(facts)):
        return []
    return [
        f"All of this rests on stand-ins for cards whose real values we do not have: {listed(counts)} in "
        "play. The published game may differ."
    ]


def basis(facts: ScenarioInfo) -> dict[str, str]:
    counts = _counts(facts)
    stand_in_text = f"{listed(counts)} in play are estimates, marked * where they are named."
    return {
        "Stand-ins": stand_in_text if counts else "No piece in play is a stand-in.",
        **(
            {
                "The automaton": (
                    "What each solo card removes is unknown, so every card's removals are stand-ins."
                )
            }
            if facts.players == 1
            else {}
        ),
        "Rulings": "Where the rulebook is silent we ruled. The rulings that matter most: only the number of "
        "free park spaces counts, not their shape; the box's dinosaurs and paddock tiles never run out; "
        "covered and level II tiles count as lab upgrades; food money counts as money from patrons; and a "
        f"game still going after round {facts.setting('round_limit')} is scored as it stands.",
    }
