"""What a result rests on."""

from balance_reports.document.game import GameReport
from balance_reports.document.prose import who_played
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.studies.sections.seats import BY_LOT


def basis(game: GameReport, info: ScenarioInfo, *, checked: bool = False) -> dict[str, str]:
    """By heading: sampling error, the players and the data, kept apart."""
    other_players = (
        "Only the headline finding was checked with other players."
        if checked
        else "Whether the findings hold for weaker or stronger players was not tested here."
    )
    found = {
        "Sampling": "Figures in brackets, whiskers and bands are 95% intervals. They cover the luck of the "
        "games played and nothing else; the doubts below are usually larger.",
        "Players": f"{who_played(info)} These are programs, and people may play differently. {other_players}",
        **game.basis(info),
    }
    if game.starts_by_lot(info):
        found["Who starts"] = BY_LOT
    if info.changes:
        found["Your changes"] = f"{'; '.join(info.changes)}."
    return found | {f"Your {label}": f"{text[0].upper()}{text[1:]}." for label, text in info.reworded.items()}
