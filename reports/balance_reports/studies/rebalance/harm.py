"""What the edits made worse, and what else they changed."""

from collections.abc import Mapping, Sequence

from balance_reports.document.prose import first_few, moved
from balance_reports.measure.figures import Figures
from balance_reports.measure.goals import CARDS, SEATS, STYLES, Confirmed, Goal, difference
from balance_reports.stats.changes import unpaired_change
from balance_reports.stats.verdicts import clear_changes, is_noticeable
from balance_reports.studies.sections.goals import compared

_MOST_NAMED = 4
_ALWAYS = (SEATS, STYLES, CARDS)


def got_worse(sides: Confirmed, goals: Sequence[Goal], labels: Mapping[str, str]) -> list[str]:
    """Clauses. The seats, the styles and the cards are looked at whatever the goals."""
    after, before = sides.found, sides.usual
    watched = {name: Goal(text=name, name=name, is_share=name != CARDS, direction=-1) for name in _ALWAYS}
    watched |= {goal.name: goal for goal in goals if goal.name not in _ALWAYS}
    worse = [
        compared(goal, after, before, "before")
        for goal in watched.values()
        if difference(goal.miss(after, before), goal.miss(before, before)).low > 0
    ]
    if after.cards and before.cards:
        sizes = [
            {name: each.times(-1 if each.value < 0 else 1) for name, each in side.values.items()}
            for side in (after.cards, before.cards)
        ]
        pushed = [
            labels[name]
            for name in after.cards.out_of_line
            if difference(sizes[0][name], sizes[1][name]).low > 0
        ]
        if pushed:
            worse.append(f"{first_few(pushed, _MOST_NAMED)} moved out of line")
    return worse


def other_changes(sides: Confirmed, figures: Figures) -> list[str]:
    """Clauses, for the figures that move surely and enough to notice, the largest first."""
    after, before = sides.found.figures, sides.usual.figures
    changes = {
        name: unpaired_change(after[name], before[name], is_share=each.is_share)
        for name, each in figures.items()
        if not each.seat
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
