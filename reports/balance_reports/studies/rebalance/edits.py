"""Describes the edits: the errata, what they did to the cards, and whether they are ready to print."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.goals import CARDS, STYLES, Goal, Outcome, gain
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import shown
from balance_reports.page.prose import counted, first_few, heading, listed
from balance_reports.page.report import Row, Section
from balance_reports.sections.goals import figure_of, wanted
from balance_reports.sections.pieces import no_effect, unjudged_text
from balance_reports.stats.tiers import Tier
from balance_reports.studies.rebalance.evidence import Edit, RebalanceEvidence, harm_of
from balance_reports.studies.rebalance.harm import ONE_NETWORK, got_worse, harm_text

STAND_IN_NOTE = "* The value before is a stand-in, and may not be the published game's."

_MAX_NAMED_EDITS = 3
_MAX_NAMED, _MAX_DRAWN = 3, 40


def label_of(edit: Edit, info: ScenarioInfo) -> str:
    rows = info.pieces.get(edit.table, ())
    label = next((row["label"] for row in rows if row["id"] == edit.id), heading(edit.key))
    return f"{label}*" if edit.is_stand_in else label


def amounts(edit: Edit, game: GameReport) -> tuple[str, str]:
    """The value before and after an edit, as they are printed."""
    before, after = (
        ", ".join(
            game.amount(edit.column or edit.key, value)
            for value in (side if isinstance(side, list) else [side])
        )
        for side in (edit.before, edit.after)
    )
    return before, after


def errata(edits: Sequence[Edit], game: GameReport, info: ScenarioInfo) -> list[str]:
    """A line for each edit, which names every piece that has it."""
    lines: dict[tuple[str, str], list[str]] = defaultdict(list)
    for edit in edits:
        before, after = amounts(edit, game)
        change = f"{edit.column.rpartition('.')[2].replace('_', ' ')} {after} (was {before})".lstrip()
        lines[edit.table or edit.key, change].append(label_of(edit, info))
    return [f"{listed(labels)}: {change}" for (_, change), labels in lines.items()]


def errata_file(edits: Sequence[Edit], obstacles: Sequence[str], game: GameReport, info: ScenarioInfo) -> str:
    """The text of the errata file. It may be passed on without the report, so it says if it is not ready."""
    if not edits:
        return f"{info.title}: no errata\n\nNo edit was confirmed. The report says whether any is needed.\n"
    opening = [f"{info.title}: errata"]
    if obstacles:
        opening = [f"{info.title}: a draft, not ready to print", "", f"Why not: {'; '.join(obstacles)}."]
    note = ["", STAND_IN_NOTE] if any(edit.is_stand_in for edit in edits) else []
    return "\n".join([*opening, "", *(f"- {line}." for line in errata(edits, game, info)), *note, ""])


def aim(goal: Goal) -> str:
    """What the game has if the goal is met. A goal with only a direction is met by any sure step that way."""
    if goal.label and goal.direction:
        return f"a {'higher' if goal.direction > 0 else 'lower'} {figure_of(goal).removeprefix('the ')}"
    return wanted(goal)


def goals_with(outcome: Outcome, evidence: RebalanceEvidence) -> list[Goal]:
    return [goal for goal in evidence.goals if evidence.own.outcome(goal) == outcome]


def obstacles(evidence: RebalanceEvidence, labels: Mapping[str, str], *, has_one_network: bool) -> list[str]:
    """Clauses on why the edits are not ready to print, the gravest first.

    With none, fresh games confirm them.
    """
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


def _edited_pieces(evidence: RebalanceEvidence) -> list[str]:
    """The pieces that were edited to meet the goal `cards`."""
    return list(dict.fromkeys(edit.id for edit in evidence.edits if edit.id in evidence.varied))


def _harms(evidence: RebalanceEvidence, labels: Mapping[str, str]) -> list[str]:
    """Clauses on the harm that the edits did.

    Fresh games must clear each edit, whatever the search believed.
    """
    harms = {piece: harm_of([piece], [], evidence.own) for piece in _edited_pieces(evidence)}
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
        for piece in _edited_pieces(evidence)
        if after.cards.tiers[piece] != Tier.SOUND and not after.cards.approach(piece, before.cards).low > 0
    ]
    return [f"no gain is shown for {first_few(unproven, _MAX_NAMED_EDITS)}"] if unproven else []


def _for_adapted_players(evidence: RebalanceEvidence, labels: Mapping[str, str]) -> list[str]:
    if evidence.stops_adapted:
        return [f"for {adapted_players(evidence)}, {harm_text('stopped')}"]
    sides, goals = evidence.adapted, [goal for goal in evidence.goals if goal.name != STYLES]
    if sides and (got_worse(sides, goals, labels) or gain(goals, sides.found, sides.usual).high < 0):
        return [f"the game got worse for {adapted_players(evidence)}"]
    return []


def adapted_players(evidence: RebalanceEvidence) -> str:
    if evidence.adapted_by == "training" and evidence.training_games:
        return "one network that was trained on the edited game"
    return "players who adapt to the edited game"


def cards_outcome(evidence: RebalanceEvidence, after: Appraisal, labels: Mapping[str, str]) -> str:
    before, out = evidence.own.usual.cards, after.out_of_line
    were = f", against {len(before.out_of_line) or 'none'} before" if before and evidence.edits else ""
    sentences = [
        f"Of {counted(len(after.tiers), 'piece')}, {len(out) or 'none'} "
        f"{'are' if len(out) > 1 else 'is'} surely out of line{were}."
    ]
    sentences += [no_effect(after)] if after.never_changes_lead else []
    for why, is_varied in (("Out of line", True), ("Out of line, with nothing that may change", False)):
        if some := [labels[name] for name in out if (name in evidence.varied) == is_varied]:
            sentences.append(f"{why}: {first_few(some, _MAX_NAMED)}.")
    return " ".join([*sentences, unjudged_text(after, labels)]).strip()


def varied_piece_findings(evidence: RebalanceEvidence, labels: Mapping[str, str], unit: str) -> list[str]:
    """A sentence on each piece that may change, if there are few, since those were then the question."""
    after, before = evidence.own.found.cards, evidence.own.usual.cards
    varied = dict.fromkeys(evidence.varied)
    if not (after and before) or len(varied) > _MAX_NAMED:
        return []
    return [
        f"Against its deck, {labels[name]} is worth {shown(after.values[name])} {unit}"
        + (
            f", where it was {shown(before.values[name])}."
            if evidence.edits and before.is_measured(name)
            else "."
        )
        for name in varied
        if name in after.values and after.is_measured(name)
    ]


def card_rows(evidence: RebalanceEvidence, labels: Mapping[str, str], *, every: bool) -> list[Row]:
    """The rows of the cards' table.

    Unless `every`, it has only the edited cards and those out of line on either side.
    """
    before, after = evidence.own.usual.cards, evidence.own.found.cards
    adapted = unedited = None
    if evidence.adapted and evidence.adapted.has_enough_games:
        adapted, unedited = evidence.adapted.found.cards, evidence.adapted.usual.cards
    if not (before and after):
        return []
    edited = [edit.id for edit in evidence.edits if edit.id in after.values]
    return [
        {
            "id": name,
            "name": labels[name],
            "edited": name in edited,
            "against_deck_before": before.values[name],
            "against_deck_after": after.values[name],
            "against_deck_adapted": adapted and adapted.values[name],
            "against_deck_adapted_before": unedited and unedited.values[name],
            "taken_adapted_before": unedited and unedited.taken[name].share(),
            "taken_before": before.taken[name].share(),
            "taken_after": after.taken[name].share(),
            "taken_adapted": adapted and adapted.taken[name].share(),
            "tier_before": before.tiers[name].value,
            "tier_after": after.tiers[name].value,
        }
        for name in (
            after.values if every else dict.fromkeys([*edited, *after.out_of_line, *before.out_of_line])
        )
    ]


def cards_sections(evidence: RebalanceEvidence, labels: Mapping[str, str], game: GameReport) -> list[Section]:
    rows = card_rows(evidence, labels, every=False)
    before, after = evidence.own.usual.cards, evidence.own.found.cards
    if not (rows and before and after):
        return []
    measured = [row for row in rows if before.is_measured(row["id"])]
    drawn = sorted(measured[:_MAX_DRAWN], key=lambda row: -row["against_deck_before"].value)
    sides = ("before", "after") if evidence.edits else ("before",)
    series = {
        side.capitalize(): {row["name"]: row[f"against_deck_{side}"] for row in drawn} for side in sides
    }
    chart = charts.dots(series, f"Value against its deck ({game.worth_unit})", margin=after.tolerance)
    headings = {"name": "Piece"} | {
        f"{column}_{side}": f"{label} {when}"
        for column, label in (("against_deck", "Worth"), ("taken", "Taken"))
        for side, when in (("before", "before"), ("after", "after"), ("adapted", "among adapted players"))
    }
    note = "The pieces that were edited or are out of line. A sound piece lies within the band."
    return [
        Section("cards", "The pieces against their decks", note, rows, chart if drawn else None, headings)
    ]
