"""What keeps the edits from being ready to print."""

from collections.abc import Mapping

from balance_reports.document.prose import counted, first_few, listed, lower_first
from balance_reports.measure.goals import CARDS, STYLES, Goal, Outcome, gain
from balance_reports.measure.rebalance import RebalanceEvidence, harm_of
from balance_reports.stats.tiers import Tier
from balance_reports.studies.sections.goals import wanted
from balance_reports.studies.sections.harm import ONE_NETWORK, got_worse, harm_text

_MAX_NAMED = 3


def aim(goal: Goal) -> str:
    """What the game has if the goal is met. One with only a direction is met by any sure step that way."""
    if goal.label and goal.direction:
        return f"a {'higher' if goal.direction > 0 else 'lower'} figure for {lower_first(goal.label)}"
    return wanted(goal)


def goals_with(outcome: Outcome, evidence: RebalanceEvidence) -> list[Goal]:
    return [goal for goal in evidence.goals if evidence.own.outcome(goal) == outcome]


def obstacles(evidence: RebalanceEvidence, labels: Mapping[str, str], *, has_one_network: bool) -> list[str]:
    """Clauses, the gravest first. With none, fresh games have confirmed the edits."""
    if not evidence.edits:
        return []
    if not evidence.own.has_enough_games:
        return ["the games are too few to judge by"]
    found = [
        *_harms(evidence, labels),
        *(_missed(goal, evidence) for goal in goals_with("missed", evidence)),
        *got_worse(evidence.own, evidence.goals, labels),
        *_doubts(evidence, labels),
        *_for_adapted_players(evidence, labels),
        *([ONE_NETWORK] if has_one_network else []),
    ]
    return list(dict.fromkeys(found))


def _mended(evidence: RebalanceEvidence) -> list[str]:
    """The pieces that were edited for the cards' sake."""
    return list(dict.fromkeys(edit.id for edit in evidence.edits if edit.id in evidence.varied))


def _harms(evidence: RebalanceEvidence, labels: Mapping[str, str]) -> list[str]:
    """A run before format 6 kept such edits."""
    harms = {piece: harm_of([piece], [], evidence.own) for piece in _mended(evidence)}
    return [harm_text(harm, labels[piece]) for piece, harm in harms.items() if harm]


def _missed(goal: Goal, evidence: RebalanceEvidence) -> str:
    cards = evidence.own.found.cards
    if goal.name != CARDS or not cards:
        return f"the game does not have {aim(goal)}"
    out = cards.out_of_line
    fixed = " that may not change" if set(evidence.varied).isdisjoint(out) else ""
    return f"{counted(len(out), 'piece')}{fixed} {'is' if len(out) == 1 else 'are'} out of line"


def _doubts(evidence: RebalanceEvidence, labels: Mapping[str, str]) -> list[str]:
    after, before = evidence.own.found, evidence.own.usual
    if undecided := goals_with("undecided", evidence):
        return [f"the game is not shown to have {listed(map(aim, undecided), 'or')}"]
    if all(goal.outcome(before, before) == "met" for goal in evidence.goals):
        return ["fresh games find the goal met with no edit at all"]
    if not (after.cards and before.cards):
        return []
    unproven = [
        labels[piece]
        for piece in _mended(evidence)
        if after.cards.tiers[piece] != Tier.SOUND and not after.cards.approach(piece, before.cards).low > 0
    ]
    return [f"no gain is shown for {first_few(unproven, _MAX_NAMED)}"] if unproven else []


def _for_adapted_players(evidence: RebalanceEvidence, labels: Mapping[str, str]) -> list[str]:
    if evidence.stops_adapted:
        return [f"for {adapted_players(evidence)}, {harm_text('stopped')}"]
    sides, goals = evidence.adapted, [goal for goal in evidence.goals if goal.name != STYLES]
    if sides and (got_worse(sides, goals, labels) or gain(goals, sides.found, sides.usual).high < 0):
        return [f"the game got worse for {adapted_players(evidence)}"]
    return []


def adapted_players(evidence: RebalanceEvidence) -> str:
    if evidence.adapted_by == "training":
        return "one network that was trained on the edited game"
    return "players who adapt to the edited game"
