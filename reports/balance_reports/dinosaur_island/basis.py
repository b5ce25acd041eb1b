"""The stand-ins and rulings that a result of Dinosaur Island rests on."""

from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.page.prose import listed, stand_ins

_DECKS = ("recipes", "attractions", "lab_upgrades", "specialists")


def _length(info: ScenarioInfo) -> str | None:
    """The length that objectives are dealt from, which the first chosen id sets.

    None means all three lengths.
    """
    first = (info.options["objectives"] or "").partition(",")[0]
    return next((row["length"] for row in info.pieces["objectives"] if row["id"] == first), first) or None


def objectives_in_play(info: ScenarioInfo) -> list[PieceInfo]:
    if info.players == 1:
        return list(info.pieces["solo_cards"])
    chosen = (info.options["objectives"] or "").split(",")
    dealt_too = len(chosen) < info.players + info.setting("extra_objectives")
    lengths = {row["length"] for row in info.pieces["objectives"] if _length(info) in (None, row["length"])}
    return [
        row
        for row in info.pieces["objectives"]
        if row["id"] in chosen or (dealt_too and row["length"] in lengths)
    ]


def _in_play(info: ScenarioInfo) -> dict[str, list[PieceInfo]]:
    twists = info.options["twists"]
    return {
        f"{_length(info) or ''} objectives".lstrip(): objectives_in_play(info),
        **{
            deck.replace("_", " "): [
                row
                for row in info.pieces[deck]
                if row.get("min_players", 1) <= max(2, info.players) and row.get("kind") != "starting"
            ]
            for deck in _DECKS
        },
        "plot twists": [row for row in info.pieces["twists"] if twists == "random" or row["id"] in twists],
    }


def _counts(info: ScenarioInfo) -> list[str]:
    counts = {name: stand_ins(pieces) for name, pieces in _in_play(info).items()}
    return [f"{guessed} of the {total} {name}" for name, (guessed, total) in counts.items() if guessed]


def caveat(info: ScenarioInfo) -> str:
    guessed, total = stand_ins([piece for pieces in _in_play(info).values() for piece in pieces])
    if not guessed:
        return ""
    return (
        f"{guessed} of the {total} cards and tiles in play are our guesses (stand-ins, marked *). The "
        "published game may differ."
    )


def basis(info: ScenarioInfo) -> dict[str, str]:
    counts = _counts(info)
    stand_in_text = (
        f"{listed(counts)} in play are estimates, since their real values are not public. They are marked * "
        "where they are named."
    )
    found = {"Stand-ins": stand_in_text if counts else "No piece in play is a stand-in."}
    if info.players == 1:
        found["The automaton"] = (
            "What each solo card removes is unknown, so every card's removals are stand-ins."
        )
    return found | {
        "Rulings": "Where the rulebook is silent we ruled. The rulings that matter most: only the number of "
        "free park spaces counts, not their shape; the box's dinosaurs and paddock tiles never run out; "
        "covered and level II tiles count as lab upgrades; food money counts as money from patrons; and a "
        f"game still going after round {info.setting('round_limit')} is scored as it stands.",
    }
