"""The pieces that the study's players seldom take, as `learned` finds them."""

from collections.abc import Mapping
from enum import StrEnum

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.prose import counted, first_few
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.components import ComponentsEvidence
from balance_reports.measure.trials import PieceTrials
from balance_reports.stats.changes import trial_effect
from balance_reports.stats.estimates import MIN_GAMES
from balance_reports.stats.tiers import SELDOM

_MOST_NAMED = 3
_MOST_DRAWN = 30


class Opinion(StrEnum):
    """The values are those of `summary.json`."""

    USED = "learned uses it"
    WEAK = "weak for learned too"
    UNDECIDED = "undecided"


def opinion_of(trials: PieceTrials, own: PieceTrials) -> Opinion:
    """To be used, a piece must surely be taken more than in `own`, and not surely lose when it is."""
    if min(trials.taken.count, own.taken.count) < MIN_GAMES:
        return Opinion.UNDECIDED
    taken = trials.taken.share()
    if taken.low > SELDOM and taken.exceeds(own.taken.share()) and not trial_effect(trials.chosen).high < 0:
        return Opinion.USED
    is_weak = taken.high < SELDOM and trial_effect(trials.margin).high < 0
    return Opinion.WEAK if is_weak else Opinion.UNDECIDED


def add_second_opinion(
    report: Report, evidence: ComponentsEvidence, names: Mapping[str, str], game: GameReport
) -> None:
    found = dict(sorted(evidence.second_opinion.items(), key=lambda each: -each[1].taken.share().low))
    rows: dict[str, Row] = {
        name: {
            "name": names[name],
            "opinion": opinion_of(trials, evidence.pieces[name]).value,
            "taken": evidence.pieces[name].taken.share(),
            "learned_takes": trials.taken.share(),
            "lead_effect": trial_effect(evidence.pieces[name].margin),
            "learned_lead_effect": trial_effect(trials.margin),
            "learned_lead_chosen": trial_effect(trials.chosen),
        }
        for name, trials in found.items()
    }
    report.summary["second_opinion"] = [{"id": name, **row} for name, row in rows.items()]
    used, weak = (
        [row["name"] for row in rows.values() if row["opinion"] == each]
        for each in (Opinion.USED, Opinion.WEAK)
    )
    title = (
        f"Of {counted(len(rows), 'piece')} that these players seldom took, one trained network uses "
        f"{len(used) or 'none'} and finds {len(weak) or 'none'} weak too"
    )
    note = (
        f"'Seldom' is under {SELDOM:.0%} of the games that offer it. The network, 'learned', taught "
        "itself, and shares no judgement with the other strategies. Another network might differ, so it "
        f"confirms nothing. Effects are on the lead, in {game.margin_unit}."
    )
    drawn = list(rows.values())[:_MOST_DRAWN]
    series = {
        label: {row["name"]: row[key] for row in drawn}
        for label, key in (("These players", "taken"), ("The network", "learned_takes"))
    }
    chart = charts.dots(series, "Games that take it, of those that offer it (%)", level=None)
    report.sections.append(Section("second_opinion", title, note, list(rows.values()), chart))
    if used:
        report.findings.append(
            f"One trained network does use {first_few(used, _MOST_NAMED)}, so these players may "
            "be missing something."
        )
    if weak:
        report.findings.append(
            f"One trained network passes over {first_few(weak, _MOST_NAMED)} too, but another might not."
        )
