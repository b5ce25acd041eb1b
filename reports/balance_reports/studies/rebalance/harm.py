"""Says what edits to a pack made worse, and what else they changed."""

from collections.abc import Mapping, Sequence

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.disruption import disruption
from balance_reports.evidence.figures import Figures
from balance_reports.evidence.goals import CARDS, FACTIONS, SEATS, STYLES, Confirmed, Goal, goal_difference
from balance_reports.page.prose import first_few, moved
from balance_reports.sections.goals import compared
from balance_reports.stats.estimates import unpaired_change
from balance_reports.stats.verdicts import clear_changes, is_noticeable
from balance_reports.studies.rebalance.evidence import Harm

ONE_NETWORK = "these players are one trained network, and another may have other habits"
_MAX_NAMED = 4
_ALWAYS = (SEATS, STYLES, CARDS, FACTIONS)
_HARMS: dict[Harm, str] = {
    "stopped": "some games could not be played to their end",
    "round limit": "more games hit the round limit",
    "longer": "games ran far longer",
    "shorter": "games ended far sooner",
    "priced out": "hardly anyone could take {} any more",
    "unmeasured": "the games could no longer measure {}",
    "no nearer": "{} came out no nearer to the middle of its deck",
    "no help": "the game came out no nearer to the goal",
}


def harm_text(harm: Harm, piece: str = "the piece") -> str:
    """Describe a harm in a clause."""
    return _HARMS[harm].format(piece)


def got_worse(sides: Confirmed, goals: Sequence[Goal], labels: Mapping[str, str]) -> list[str]:
    """Clauses on what got worse. The seats, styles, cards and factions are checked whatever the goals."""
    if not sides.has_enough_games:
        return []
    after, before = sides.found, sides.usual
    disrupted = disruption(after.figures, before.figures, [goal.name for goal in goals])
    watched = {name: Goal(text=name, name=name, is_share=name != CARDS, direction=-1) for name in _ALWAYS}
    watched |= {goal.name: goal for goal in goals if goal.name not in _ALWAYS}
    worse = [harm_text(disrupted)] if disrupted else []
    worse += [
        compared(goal, after, before, "before")
        for goal in watched.values()
        if goal_difference(goal.miss(after, before), goal.miss(before, before)).low > 0
    ]
    if after.cards and before.cards:
        if lost := [labels[name] for name in after.cards.priced_out(before.cards)]:
            worse.append(harm_text("priced out", first_few(lost, _MAX_NAMED)))
        if pushed := [labels[name] for name in after.cards.pushed_out(before.cards)]:
            worse.append(f"{first_few(pushed, _MAX_NAMED)} moved further out of line")
    return worse


def abandoned_pieces(
    after: Appraisal | None, before: Appraisal | None, labels: Mapping[str, str]
) -> list[str]:
    """A finding on any pieces that lost their buyers, which even one that is level with its deck may do."""
    unused = [labels[name] for name in after.abandoned(before)] if after and before else []
    finding = (
        f"With the new numbers, these players hardly ever choose {first_few(unused, _MAX_NAMED)} any more."
    )
    return [finding] if unused else []


def other_changes(sides: Confirmed, figures: Figures) -> list[str]:
    """Clauses on the figures that move surely and noticeably, the largest first."""
    if not sides.has_enough_games:
        return []
    after, before = sides.found.figures, sides.usual.figures
    changes = {
        name: unpaired_change(after[name], before[name], is_share=figure.is_share)
        for name, figure in figures.items()
        if not figure.contender and name in after  # A run of an earlier version has fewer figures.
    }
    sizes = {
        name: abs(changes[name].value) / (before[name].variance ** 0.5 or 1)
        for name in clear_changes(changes)
    }
    return [
        moved(figures[name], figures[name].estimate(before[name]), figures[name].estimate(after[name]))
        for name in sorted(sizes, key=sizes.__getitem__, reverse=True)
        if is_noticeable(changes[name], before[name])
    ]
