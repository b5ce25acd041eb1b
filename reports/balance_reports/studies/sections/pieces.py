"""Pieces' names, and a piece's trials as the cells of a table."""

from balance_reports.document.prose import marked
from balance_reports.document.report import Row
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.trials import PieceTrials
from balance_reports.stats.changes import trial_effect


def piece_row(piece: PieceTrials) -> Row:
    return {
        "lead_effect": trial_effect(piece.margin),
        "win_share_effect": trial_effect(piece.win_share, "share_change"),
        "score_effect": trial_effect(piece.score),
        "lead_early": trial_effect(piece.early),
        "lead_late": trial_effect(piece.late),
        "lead_chosen": trial_effect(piece.chosen),
        "lead_forced": trial_effect(piece.forced),
        "offered": piece.offered.share(),
        "taken": piece.taken.share(),
        "first_round": piece.first_round.mean(),
        "owner_win_share": piece.owners.share(),
        "trials": piece.margin.count,
    }


def piece_names(info: ScenarioInfo) -> dict[str, str]:
    """Each piece's name by its id. A star marks a piece none of whose copies is known."""
    rows = [row for table in info.pieces.values() for row in table]
    rows.sort(key=lambda row: row["source"] != "estimated")
    return {row["id"]: marked(row, row["label"]) for row in rows}
