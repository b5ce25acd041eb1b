"""Names pieces, describes how they were judged, and turns their trials into rows of a table."""

from collections.abc import Mapping, Sequence

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.trials import PieceTrials
from balance_reports.page.game import GameReport
from balance_reports.page.prose import counted, first_few, marked
from balance_reports.page.report import Row
from balance_reports.stats.estimates import trial_effect
from balance_reports.stats.tiers import Tier

_MAX_NAMED = 3


def piece_row(piece: PieceTrials) -> Row:
    return {
        "lead_effect": trial_effect(piece.margin),
        "win_share_effect": trial_effect(piece.win_share, is_share=True),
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


def worth_in(info: ScenarioInfo) -> str:
    """What a piece's effect is an effect on, as a chart's axis says it. More is always better."""
    contest = info.contest
    if contest.names_winners:
        return "the win rate" if contest.is_cooperative else "the chance of winning"
    if contest.lowest_wins and info.players == 1:
        return "the points saved"
    return "the side's lead" if contest.sides else "the lead"


def no_effect(appraisal: Appraisal) -> str:
    changed = "how a game ended" if appraisal.is_by_wins else "anyone's lead"
    return f"In these games, taking a piece or going without it never changed {changed}."


def scoreless_advice(appraisal: Appraisal) -> str:
    if appraisal.is_by_wins:
        return "Change the game or its players until it can go either way, and measure again."
    return "Let the score show what breaks ties, and measure again."


def measure_text(tolerance: float, game: GameReport, info: ScenarioInfo) -> str:
    contest, measure = info.contest, "its lead over the best rival"
    if contest.names_winners or (contest.lowest_wins and info.players == 1):
        measure = worth_in(info)
    elif contest.sides:
        measure = "its side's lead over the best other side"
    is_reversed = contest.lowest_wins and not contest.names_winners
    lowest = "The lowest score wins, so a piece that lowers it has a positive effect. " if is_reversed else ""
    return (
        "At a random offer in a game, play goes on twice: with the piece taken, and with it barred to "
        f"that seat alone. The difference in {measure}, in {game.worth_unit}, is its effect. {lowest}"
        "Most pieces lose a little when forced at a random moment, so each is set against the median of its "
        f"own deck. It is sound within {tolerance:g} of that, and out of line only if it is surely further."
    )


def unjudged_text(appraisal: Appraisal, names: Mapping[str, str]) -> str:
    """Sentences on the pieces that the games could not judge, if there are any."""
    undecided, unseen = (
        [names[piece] for piece, found in appraisal.tiers.items() if found == tier]
        for tier in (Tier.UNDECIDED, Tier.UNTRIED)
    )
    sentences = []
    if appraisal.is_foregone:
        sentences.append("No seat's result ever varied in these games, so wins cannot judge the pieces.")
    elif appraisal.is_scoreless:
        sentences.append("The pieces change who wins only by a tie-break, so the score cannot judge them.")
    elif undecided:
        sentences.append(f"{counted(len(undecided), 'piece')} could not be judged either way.")
        likely = [
            names[piece]
            for piece, value in appraisal.undecided.items()
            if value.low > appraisal.tolerance or value.high < -appraisal.tolerance
        ]
        if likely:
            sentences.append(
                f"{first_few(likely, _MAX_NAMED)} {'look' if likely[1:] else 'looks'} out of line, but among "
                "so many pieces that may be luck."
            )
    if unseen:
        sentences.append(f"No game gave anyone the chance to take {first_few(unseen, _MAX_NAMED)}.")
    return " ".join(sentences)


def strictly_better_text(pairs: Sequence[tuple[str, str]], names: Mapping[str, str]) -> str:
    """Say which pieces are strictly better than others.

    Each pair holds two ids, with the better piece first.
    """
    worse: dict[str, list[str]] = {}
    for better, other in pairs:
        worse.setdefault(better, []).append(names[other])
    clauses = [
        f"{names[name]} is strictly better than {first_few(others, _MAX_NAMED)}"
        for name, others in worse.items()
    ]
    return "; ".join(clauses[:_MAX_NAMED]) + (
        f"; and so on, for {len(clauses)} in all" if len(clauses) > _MAX_NAMED else ""
    )
