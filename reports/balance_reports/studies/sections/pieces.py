"""A piece's trials, as the cells of a table."""

from balance_reports.document.report import Row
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
