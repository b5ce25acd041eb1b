"""The report on the edits, and on what they did."""

from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import brief, shown
from balance_reports.document.prose import counted, first_few, listed, lower_first, marked, upper_first
from balance_reports.document.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.measure.goals import CARDS, SEATS, STYLES, Confirmed, Goal, gain
from balance_reports.measure.rebalance import RebalanceEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.studies.rebalance.errata import STAND_IN_NOTE, amounts, errata, errata_file, label_of
from balance_reports.studies.rebalance.harm import got_worse, other_changes
from balance_reports.studies.sections.basis import new_report
from balance_reports.studies.sections.goals import all_wanted, compared, seat_shares, wanted

ERRATA_FILE = "errata.txt"
_FRESH = "Every figure is from fresh games, played after the edits were chosen."
_FIGURES = {
    SEATS: "For the seats, the figure is the widest gap from an equal share.",
    STYLES: "For the styles, the figure is the best one's lead over an equal share.",
    CARDS: "For the cards, the figure is a typical piece's distance from the middle of its deck.",
}
_MOST_NAMED, _MOST_DRAWN, _FEWEST_FOR_TABLE = 3, 40, 3


def rebalance_report(
    evidence: RebalanceEvidence, game: GameReport, info: ScenarioInfo, pack_folder: str
) -> Report:
    labels = {row["id"]: marked(row, row["label"]) for rows in info.pieces.values() for row in rows}
    report = new_report("which numbers should change?", game, info)
    report.offers_doubt = False
    worse = got_worse(evidence.own, evidence.goals, labels)
    worse_adapted = got_worse(evidence.adapted, evidence.goals, labels) if evidence.adapted else []
    report.summary |= {
        "pack": pack_folder,
        "edits": [
            {"key": each.key, "before": each.before, "after": each.after, "stand_in": each.is_stand_in}
            for each in evidence.edits
        ],
        "goals": [_goal_summary(goal, evidence) for goal in evidence.goals],
        "worse": [*worse, *(f"for adapted players, {each}" for each in worse_adapted)],
        "cards": _cards(evidence, labels, every=True),
    }
    report.files[ERRATA_FILE] = errata_file(evidence.edits, game, info)
    report.answer, report.advice = _answer(evidence, labels), _advice(evidence, game, info)
    report.key_figures += _key_figures(evidence)
    report.findings += _each_varied(evidence, labels, game.margin_unit)
    report.games["A game before the edits"] = GameLink(1)
    if evidence.edits:
        report.trust = _trust(evidence, worse_adapted)
        report.findings += _side_effects(evidence, worse, game, info)
        report.sections.append(_errata_section(evidence, game, info, pack_folder))
        report.basis["Players"] += f" {_how_adapted(evidence)}"
        report.games["The same deal after them"] = GameLink(1, "after@fresh")
    report.sections += [_goals_section(evidence), *_cards_sections(evidence, labels, game)]
    report.basis["The search"] = (
        "It measures what one unit of each number does, solves for the fewest and smallest whole-number "
        "edits, plays them, and mends what is still off, up to three times. Every figure here is from fresh "
        "seeds."
    )
    return report


def _sides(goal: Goal, sides: Confirmed) -> Row:
    outcome = goal.outcome(sides.found, sides.usual)
    return {
        "before": goal.figure(sides.usual),
        "after": goal.figure(sides.found),
        "met": outcome == "met",
        "outcome": outcome,
    }


def _goal_summary(goal: Goal, evidence: RebalanceEvidence) -> Row:
    adapted = _sides(goal, evidence.adapted) if evidence.adapted and goal.name != STYLES else None
    return {"goal": goal.text, **_sides(goal, evidence.own), "adapted": adapted}


def _answer(evidence: RebalanceEvidence, labels: Mapping[str, str]) -> Statement:
    def those(outcome: str) -> str:
        return listed(
            wanted(goal) for goal in evidence.goals if _sides(goal, evidence.own)["outcome"] == outcome
        )

    who = f"With {counted(len(evidence.edits), 'edit')}, the game" if evidence.edits else "As it is, the game"
    verbs = {"met": "has", "undecided": "is not yet shown to have", "missed": "does not have"}
    sentence = (
        f"{who} {listed((f'{verb} {those(each)}' for each, verb in verbs.items() if those(each)), 'but')}."
    )
    if _mended_all_it_could(evidence):
        sentence = f"{who} has no card surely out of line among those that may change."
    return Statement(sentence, " ".join(_outcome(goal, evidence, labels) for goal in evidence.goals))


def _mended_all_it_could(evidence: RebalanceEvidence) -> bool:
    """Whether only pieces that --vary left out keep the one goal, `cards`, from being met."""
    cards = evidence.own.found.cards
    if cards is None or [goal.name for goal in evidence.goals] != [CARDS] or not evidence.edits:
        return False
    return bool(cards.out_of_line) and set(evidence.varied).isdisjoint(cards.out_of_line)


def _each_varied(evidence: RebalanceEvidence, labels: Mapping[str, str], unit: str) -> list[str]:
    """Where only a few pieces may change, they are what was asked about."""
    after, before = evidence.own.found.cards, evidence.own.usual.cards
    if not (after and before) or len(evidence.varied) > _MOST_NAMED:
        return []
    return [
        f"Against its deck, {labels[name]} is worth {shown(after.values[name])} {unit}"
        + (f", where it was {shown(before.values[name])}." if evidence.edits else ".")
        for name in evidence.varied
        if name in after.values and name in before.values
    ]


def _advice(evidence: RebalanceEvidence, game: GameReport, info: ScenarioInfo) -> Statement:
    goals = f"That is for {all_wanted(evidence.goals, is_default=evidence.is_default)}."
    if not evidence.edits:
        outcomes = {_sides(goal, evidence.own)["outcome"] for goal in evidence.goals}
        if "missed" in outcomes:
            return Statement(
                "Let more numbers change, with --vary.", "No edit that was allowed is shown to help."
            )
        return Statement(
            "Change nothing.", goals + ("" if outcomes == {"met"} else " More --games would tell more.")
        )
    lines = errata(evidence.edits, game, info)
    guesses = sum(each.is_stand_in for each in evidence.edits)
    starred = (
        f" Of the edits, {guesses} {'is' if guesses == 1 else 'are'} to stand-ins, marked *."
        if guesses
        else ""
    )
    if len(lines) < _FEWEST_FOR_TABLE:
        return Statement(f"Print this: “{'. '.join(lines)}.”", f"{goals}{starred}")
    return Statement(
        "Print the errata below.",
        f"They are in {ERRATA_FILE} too, and in a pack that is ready to play.{starred}",
    )


def _outcome(goal: Goal, evidence: RebalanceEvidence, labels: Mapping[str, str]) -> str:
    after, before = evidence.own.found, evidence.own.usual
    if goal.name != CARDS or not (after.cards and before.cards):
        told = compared(goal, after, before, "before")
        return f"{upper_first(told if evidence.edits else told.partition(', against')[0])}."
    out, count = after.cards.out_of_line, after.cards.count_out_of_line()
    were = f", against {len(before.cards.out_of_line)} before" if evidence.edits else ""
    told = (
        f"Of {counted(len(after.cards.tiers), 'piece')}, {len(out) or 'none'} "
        f"{'are' if len(out) > 1 else 'is'} surely out of line{were}; {count.high - count.value:g} undecided."
    )
    if 2 * (count.high - count.value) > len(after.cards.tiers):
        told += " More --games would decide more."
    for why, is_varied in (("Still out of line", True), ("Out of line, with nothing that may change", False)):
        if some := [labels[name] for name in out if (name in evidence.varied) == is_varied]:
            told += f" {why}: {first_few(some, _MOST_NAMED)}."
    return told


def _key_figures(evidence: RebalanceEvidence) -> list[KeyFigure]:
    figures = [KeyFigure(str(len(evidence.edits)), "edit" if len(evidence.edits) == 1 else "edits")]
    sides = [evidence.own.usual, evidence.own.found][: 2 if evidence.edits else 1]
    for goal in evidence.goals:
        if goal.name == CARDS:
            counts = (str(len(each.cards.out_of_line)) for each in sides if each.cards)
            figures.append(KeyFigure(" → ".join(counts), "pieces out of line"))
        elif goal.label:
            figures.append(
                KeyFigure(" → ".join(brief(goal.figure(each)) for each in sides), lower_first(goal.label))
            )
        elif goal.name == SEATS:
            figures.append(KeyFigure(seat_shares(sides[-1]), "wins by seat"))
    return figures


def _side_effects(
    evidence: RebalanceEvidence, worse: list[str], game: GameReport, info: ScenarioInfo
) -> list[str]:
    goals = {goal.name for goal in evidence.goals}
    figures = {
        name: each for name, each in game.measures.figures_at(info.players).items() if name not in goals
    }
    told = [f"What got worse: {each}." for each in worse] or ["Nothing that was measured clearly got worse."]
    return told + [
        f"The edits also take {each}." for each in other_changes(evidence.own, figures)[:_MOST_NAMED]
    ]


def _how_adapted(evidence: RebalanceEvidence) -> str:
    if evidence.adapted_by == "training":
        return (
            "The adapted players are the network: as it was before the edits, and after them trained on "
            f"{evidence.training_games:,} games of the edited pack."
        )
    who = "The adapted players" if evidence.adapted else "These players"
    return f"{who} search the game as it is, so they adapt to an edit with no training."


def _trust(evidence: RebalanceEvidence, worse: list[str]) -> Statement:
    sides, goals = evidence.adapted, [goal for goal in evidence.goals if goal.name != STYLES]
    if sides is None or not goals:
        return Statement(
            _FRESH,
            "" if sides else _how_adapted(evidence),
        )
    gained = gain(goals, sides.found, sides.usual)
    sentence = "The games are too few to tell whether it holds for players who adapt to the edits."
    if gained.excludes(0):
        sentence = (
            f"It {'also helps' if gained.value > 0 else 'does harm'} among players who adapt to the edits."
        )
    told = [compared(goal, sides.found, sides.usual, "before") for goal in goals]
    harm = "".join(f" Worse for them: {each}." for each in worse if each not in told)
    return Statement(
        sentence,
        f"For them, {'; '.join(told)}.{harm} {_FRESH}",
    )


def _errata_section(
    evidence: RebalanceEvidence, game: GameReport, info: ScenarioInfo, folder: str
) -> Section:
    table = [
        {
            "what": label_of(edit, info),
            "number": edit.column.replace("_", " "),
            **dict(zip(("before", "after"), amounts(edit, game), strict=True)),
            "key": edit.key,
        }
        for edit in evidence.edits
    ]
    note = f"The run's {folder}/ folder has them all, ready for --pack."
    if any(each.is_stand_in for each in evidence.edits):
        note += f" {STAND_IN_NOTE}"
    headings = {"what": "What", "number": "Its number", "before": "Was", "after": "Make it"}
    return Section(
        "edits", f"Errata: {counted(len(table), 'edit')}", note + game.price_note, table, headings=headings
    )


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
    note = " ".join(_FIGURES[goal.name] for goal in evidence.goals if not goal.label)
    title = f"Goals met: {met} of {len(evidence.goals)}"
    if len(evidence.goals) == 1:
        title = f"The goal is {'met' if met else 'not shown to be met'}"
    return Section("goals", title, note, table)


def _cards(evidence: RebalanceEvidence, labels: Mapping[str, str], *, every: bool) -> list[Row]:
    """Unless `every`, only those that were edited, or are out of line on either side."""
    before, after = evidence.own.usual.cards, evidence.own.found.cards
    adapted = evidence.adapted.found.cards if evidence.adapted else None
    unedited = evidence.adapted.usual.cards if evidence.adapted else None
    if not (before and after):
        return []
    edited = [each.id for each in evidence.edits if each.id in after.values]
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


def _cards_sections(
    evidence: RebalanceEvidence, labels: Mapping[str, str], game: GameReport
) -> list[Section]:
    rows, after = _cards(evidence, labels, every=False), evidence.own.found.cards
    if not (rows and after):
        return []
    drawn = sorted(rows[:_MOST_DRAWN], key=lambda row: -row["against_deck_before"].value)
    sides = ("before", "after") if evidence.edits else ("before",)
    series = {
        side.capitalize(): {row["name"]: row[f"against_deck_{side}"] for row in drawn} for side in sides
    }
    chart = charts.dots(series, f"Value against its deck ({game.margin_unit})", margin=after.tolerance)
    headings = {"name": "Piece"} | {
        f"{column}_{side}": f"{label} {told}"
        for column, label in (("against_deck", "Worth"), ("taken", "Taken"))
        for side, told in (("before", "before"), ("after", "after"), ("adapted", "among adapted players"))
    }
    note = "The pieces that were edited or are out of line. A sound piece lies within the band."
    return [Section("cards", "The pieces against their decks", note, rows, chart, headings)]
