"""The report on the edits, and on what they did."""

from collections.abc import Mapping, Sequence

from balance_reports.evidence.goals import CARDS, FACTIONS, SEATS, STYLES, Confirmed, Goal, Outcome, gain
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, shown
from balance_reports.page.prose import counted, listed, lower_first, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement, more_games
from balance_reports.sections.basis import new_report
from balance_reports.sections.goals import (
    all_wanted,
    compared,
    factions_section,
    figure_of,
    seat_shares,
    wanted,
)
from balance_reports.sections.networks import add_networks, behind_goals
from balance_reports.sections.pieces import piece_names, scoreless_advice
from balance_reports.stats.slopes import UNKNOWN
from balance_reports.studies.rebalance.edits import (
    STAND_IN_NOTE,
    adapted_players,
    aim,
    amounts,
    card_rows,
    cards_outcome,
    cards_sections,
    errata,
    errata_file,
    goals_with,
    label_of,
    obstacles,
    varied_piece_findings,
)
from balance_reports.studies.rebalance.evidence import Edit, RebalanceEvidence
from balance_reports.studies.rebalance.harm import (
    ONE_NETWORK,
    abandoned_pieces,
    got_worse,
    harm_text,
    other_changes,
)

ERRATA_FILE = "errata.txt"
_FRESH = "Every figure is from fresh games, played after the search had ended."
_FIGURES = {
    SEATS: "the seats' widest gap from an equal share",
    FACTIONS: "the factions' widest gap from level",
    STYLES: "the best style's lead over an equal share",
    CARDS: "a typical piece's distance from the middle of its deck",
}
_EDIT_HEADINGS = {"what": "What", "number": "Its number", "before": "Was"}
_MAX_NAMED, _MIN_FOR_TABLE = 3, 3
_HAS: dict[Outcome, str] = {"met": "has", "missed": "does not have", "undecided": "is not shown to have"}


def rebalance_report(
    evidence: RebalanceEvidence,
    game: GameReport,
    info: ScenarioInfo,
    pack_folder: str,
    *,
    has_one_network: bool,
) -> Report:
    labels = piece_names(info)
    report = new_report("which numbers should change?", game, info)
    report.offers_doubt = False
    worse = got_worse(evidence.own, evidence.goals, labels)
    worse_adapted = got_worse(evidence.adapted, evidence.goals, labels) if evidence.adapted else []
    against = obstacles(evidence, labels, has_one_network=has_one_network)
    report.summary |= {
        "pack": pack_folder,
        "ready_to_print": bool(evidence.edits) and not against,
        "not_ready_because": against,
        "edits": list(map(_edit_summary, evidence.edits)),
        "dropped": [
            {**_edit_summary(dropped.edit), "because": harm_text(dropped.harm)}
            for dropped in evidence.dropped
        ],
        "goals": [_goal_summary(goal, evidence) for goal in evidence.goals],
        "worse": [*worse, *(f"for adapted players, {clause}" for clause in worse_adapted)],
        "cards": card_rows(evidence, labels, every=True),
    }
    report.files[ERRATA_FILE] = errata_file(evidence.edits, against, game, info)
    outcomes = dict.fromkeys(_outcome(goal, evidence, labels) for goal in evidence.goals)
    report.answer = Statement(_answer(evidence, against), " ".join(outcomes).strip())
    report.key_figures += _key_figures(evidence)
    report.findings += varied_piece_findings(evidence, labels, game.worth_unit)
    if evidence.edits:
        report.advice, report.trust = _advice(evidence, against, game, info), _trust(evidence, worse_adapted)
        report.findings += _side_effects(evidence, worse, game, info)
        report.findings += abandoned_pieces(evidence.own.found.cards, evidence.own.usual.cards, labels)
        report.sections.append(_errata_section(evidence, game, info, pack_folder, is_ready=not against))
        report.basis["Players"] += f" {_how_adapted(evidence)}"
        report.games["A game before the edits"] = GameLink(1, f"before@{evidence.lineup}")
        report.games["The same deal after them"] = GameLink(1, f"after@{evidence.lineup}")
    else:
        report.advice = _advice_without_edits(evidence, has_one_network=has_one_network)
        report.games["A game as it is"] = GameLink(1)
    undecided = goals_with("undecided", evidence)
    are_apart = [goal.name for goal in undecided] not in ([SEATS], [FACTIONS])
    add_networks(report, behind_goals(undecided, evidence.own.found, labels), info, are_apart=are_apart)
    if evidence.dropped:
        _add_dropped(report, evidence, game, info)
    report.sections += [_goals_section(evidence), *cards_sections(evidence, labels, game)]
    if any(goal.is_of_factions for goal in evidence.goals):
        after = {"After": evidence.own.found} if evidence.edits else {}
        report.sections.append(factions_section({"Before": evidence.own.usual, **after}))
    report.basis["The search"] = (
        "It measures what one unit of each number does, solves for the fewest and smallest whole-number "
        "edits, plays them, and mends what is still off, up to three times. Every figure here is from fresh "
        "seeds."
    )
    return report


def _figure(goal: Goal) -> str:
    if goal.of_sides:
        return "the sides' widest gap from an equal share"
    return figure_of(goal) if goal.label else _FIGURES[goal.name]


def _edit_summary(edit: Edit) -> Row:
    return {"key": edit.key, "before": edit.before, "after": edit.after, "stand_in": edit.is_stand_in}


def _sides(goal: Goal, sides: Confirmed) -> Row:
    before, after = (
        goal.figure(side) if sides.has_enough_games else UNKNOWN for side in (sides.usual, sides.found)
    )
    outcome = sides.outcome(goal)
    return {"before": before, "after": after, "met": outcome == "met", "outcome": outcome}


def _goal_summary(goal: Goal, evidence: RebalanceEvidence) -> Row:
    adapted = _sides(goal, evidence.adapted) if evidence.adapted and goal.name != STYLES else None
    return {"goal": goal.text, **_sides(goal, evidence.own), "adapted": adapted}


def _answer(evidence: RebalanceEvidence, against: Sequence[str]) -> str:
    if against:
        return f"{'These edits are' if len(evidence.edits) > 1 else 'This edit is'} not ready: {against[0]}."
    if evidence.edits:
        return (
            f"With {counted(len(evidence.edits), 'edit')}, the game has {listed(map(aim, evidence.goals))}."
        )
    # A goal with only a direction asks for an edit, so the game as it is can neither meet nor miss it.
    steps = [goal for goal in evidence.goals if goal.label and goal.direction]
    clauses = [
        f"{verb} {listed(aims, 'and' if outcome == 'met' else 'or')}"
        for outcome, verb in _HAS.items()
        if (aims := [aim(goal) for goal in goals_with(outcome, evidence) if goal not in steps])
    ]
    state = f"the game {listed(clauses, 'but' if goals_with('met', evidence) else 'and')}"
    if not steps:
        return f"As it is, {state}."
    unfound = f"No edit was shown to give {listed(map(aim, steps), 'or')}"
    return f"{unfound}; as it is, {state}." if clauses else f"{unfound}."


def _advice_without_edits(evidence: RebalanceEvidence, *, has_one_network: bool) -> Statement:
    cards = evidence.own.found.cards
    if goals_with("missed", evidence):
        return Statement(
            "Let other numbers change, or search on more games.", "No edit that was allowed is shown to help."
        )
    if undecided := goals_with("undecided", evidence):
        if cards and cards.is_scoreless and [goal.name for goal in undecided] == [CARDS]:
            return Statement(scoreless_advice(cards))
        return more_games("Play more games before you keep the game as it is, or change it.")
    if has_one_network:
        return Statement(
            "Check with other players before you keep the game as it is.", f"{upper_first(ONE_NETWORK)}."
        )
    return Statement(
        "Change nothing.", f"That is for {all_wanted(evidence.goals, is_default=evidence.is_default)}."
    )


def _advice(
    evidence: RebalanceEvidence, against: Sequence[str], game: GameReport, info: ScenarioInfo
) -> Statement:
    if against:
        also = f"Also, {'; '.join(against[1 : 1 + _MAX_NAMED])}. " if against[1:] else ""
        return Statement(
            f"Do not print {'these edits' if len(evidence.edits) > 1 else 'this edit'} yet.",
            f"{also}The run's pack and {ERRATA_FILE} hold only a draft, to test further.",
        )
    lines, guesses = errata(evidence.edits, game, info), sum(edit.is_stand_in for edit in evidence.edits)
    starred = " A star marks an edit to a stand-in." if guesses else ""
    if len(lines) < _MIN_FOR_TABLE:
        goals = all_wanted(evidence.goals, is_default=evidence.is_default)
        return Statement(f"Print this: “{'. '.join(lines)}.”", f"That is for {goals}.{starred}")
    return Statement(
        "Print the errata below.",
        f"They are in {ERRATA_FILE} too, and in a pack that is ready to play.{starred}",
    )


def _outcome(goal: Goal, evidence: RebalanceEvidence, labels: Mapping[str, str]) -> str:
    sides = evidence.own
    after, before = sides.found, sides.usual
    if not sides.has_enough_games:
        return f"{upper_first(counted(int(after.games), 'game'))} are too few to give a figure."
    if goal.name == CARDS and after.cards:
        return cards_outcome(evidence, after.cards, labels)
    if sides.outcome(goal) == "undecided":
        what = _figure(goal)
        return f"In {after.games:,} games, {what} is {shown(goal.figure(after))}."
    text = compared(goal, after, before, "before")
    return f"In {after.games:,} games, {text if evidence.edits else text.partition(', against')[0]}."


def _key_figures(evidence: RebalanceEvidence) -> list[KeyFigure]:
    noun = "edit" if len(evidence.edits) == 1 else "edits"
    figures = [KeyFigure(str(len(evidence.edits)), noun)]
    sides = [evidence.own.usual, evidence.own.found][: 2 if evidence.edits else 1]
    for goal in evidence.goals:
        # A key figure has no interval beside it, so an undecided one is left out.
        if evidence.own.outcome(goal) == "undecided":
            continue
        if goal.name == CARDS:
            counts = (str(len(side.cards.out_of_line)) for side in sides if side.cards)
            figures.append(KeyFigure(" → ".join(counts), "pieces out of line"))
        elif goal.label:
            values = (brief(goal.figure(side)) for side in sides)
            figures.append(KeyFigure(" → ".join(values), lower_first(goal.label)))
        elif goal.name == FACTIONS:
            values = (brief(goal.figure(side)).lstrip("+").partition(" ")[0] for side in sides)
            figures.append(KeyFigure(" → ".join(values), "points from level, for the furthest faction"))
        elif goal.name == SEATS:
            figures.append(
                KeyFigure(seat_shares(sides[-1]), f"wins by {'side' if goal.of_sides else 'seat'}")
            )
    return figures


def _side_effects(
    evidence: RebalanceEvidence, worse: list[str], game: GameReport, info: ScenarioInfo
) -> list[str]:
    goals = {goal.name for goal in evidence.goals}
    figures = {
        name: figure for name, figure in game.measures.figures_at(info.players).items() if name not in goals
    }
    if not evidence.own.has_enough_games:
        return []
    text = f"What got worse: {'; '.join(worse)}." if worse else "Nothing that was measured clearly got worse."
    subject = "The edits also take" if len(evidence.edits) > 1 else "The edit also takes"
    return [text, *(f"{subject} {change}." for change in other_changes(evidence.own, figures)[:_MAX_NAMED])]


def _add_dropped(report: Report, evidence: RebalanceEvidence, game: GameReport, info: ScenarioInfo) -> None:
    first, count = evidence.dropped[0], len(evidence.dropped)
    (line,) = errata([first.edit], game, info)
    report.findings.append(
        f"{f'{count} edits were' if count > 1 else 'One edit was'} played and dropped. "
        f"With “{line}”, {harm_text(first.harm)}."
    )
    table = [
        _edit_row(dropped.edit, game, info) | {"because": harm_text(dropped.harm)}
        for dropped in evidence.dropped
    ]
    note = "The pack does not have them, and no figure in this report is from games with them."
    headings = {**_EDIT_HEADINGS, "after": "Tried", "because": "Dropped because"}
    report.sections.append(
        Section("dropped", f"{counted(count, 'edit')} dropped", note, table, headings=headings)
    )


def _how_adapted(evidence: RebalanceEvidence) -> str:
    if evidence.adapted_by == "training" and not evidence.training_games:
        return "The adapted players are networks that trained on for as long with the edits as without."
    if evidence.adapted_by == "training":
        return (
            "The adapted players are the network: as it was before the edits, and after them trained on "
            f"{evidence.training_games:,} games of the edited pack."
        )
    who = "The adapted players" if evidence.adapted_by else "These players"
    return f"{who} search the game as it is, so they adapt to an edit with no training."


def _trust(evidence: RebalanceEvidence, worse: list[str]) -> Statement:
    sides, goals = evidence.adapted, [goal for goal in evidence.goals if goal.name != STYLES]
    if sides is None or not goals:
        return Statement(_FRESH, "" if evidence.adapted_by else _how_adapted(evidence))
    gained, who = gain(goals, sides.found, sides.usual), adapted_players(evidence)
    harm = f"Worse for those players: {'; '.join(worse)}. " if worse else ""
    if not (sides.has_enough_games and gained.excludes(0)):
        return Statement(f"The games cannot tell whether it holds for {who}.", f"{harm}{_FRESH}")
    text = listed(compared(goal, sides.found, sides.usual, "before") for goal in goals)
    missed = [aim(goal) for goal in goals if sides.outcome(goal) == "missed"]
    text += f". They do not have {listed(missed, 'or')}" if missed else ""
    sentence = f"The game gets {'better' if gained.value > 0 else 'worse'} for {who}"
    if evidence.adapted_by == "training" and evidence.training_games:
        sentence += ", but another network might disagree"
    return Statement(f"{sentence}.", f"For those players, {text}. {harm}{_FRESH}")


def _edit_row(edit: Edit, game: GameReport, info: ScenarioInfo) -> Row:
    before, after = amounts(edit, game)
    number = edit.column.replace("_", " ")
    return {"what": label_of(edit, info), "number": number, "before": before, "after": after, "key": edit.key}


def _errata_section(
    evidence: RebalanceEvidence, game: GameReport, info: ScenarioInfo, folder: str, *, is_ready: bool
) -> Section:
    table = [_edit_row(edit, game, info) for edit in evidence.edits]
    note = f"The run's {folder}/ folder has them all."
    if any(edit.is_stand_in for edit in evidence.edits):
        note += f" {STAND_IN_NOTE}"
    title = f"{'Errata' if is_ready else 'A draft, not ready to print'}: {counted(len(table), 'edit')}"
    headings = {**_EDIT_HEADINGS, "after": "Make it" if is_ready else "Tried"}
    return Section("edits", title, note + game.price_note, table, headings=headings)


def _goals_section(evidence: RebalanceEvidence) -> Section:
    lineups = {"these players": evidence.own} | (
        {"adapted players": evidence.adapted} if evidence.adapted else {}
    )
    table = [
        {
            "goal": wanted(goal),
            "players": who,
            **{key: cell for key, cell in _sides(goal, sides).items() if key != "met"},
        }
        for goal in evidence.goals
        for who, sides in lineups.items()
        if goal.name != STYLES or sides.found.styles
    ]
    met = sum(_sides(goal, evidence.own)["met"] for goal in evidence.goals)
    note = " ".join(
        f"For the {'sides' if goal.of_sides else goal.name}, the figure is {_figure(goal)}."
        for goal in evidence.goals
        if not goal.label
    )
    title = f"Goals met: {met} of {len(evidence.goals)}"
    if len(evidence.goals) == 1:
        title = f"The goal is {'met' if met else 'not shown to be met'}"
    return Section("goals", title, note, table)
