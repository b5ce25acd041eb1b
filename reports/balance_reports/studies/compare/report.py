"""The report on what changes do, and on how they rank by the user's goals."""

import math
from collections.abc import Collection, Mapping, Sequence

from balance_reports.evidence.figures import WIN_RATE, Figures
from balance_reports.evidence.goals import FACTIONS, SEATS, Ranking, Reading, gain, goal_difference
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import from_to
from balance_reports.page.prose import counted, first_few, heading, listed, lower_first, named
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement, more_games
from balance_reports.sections.basis import MORE_GAMES, new_report
from balance_reports.sections.checks import add_checks, has_other_players
from balance_reports.sections.goals import (
    all_wanted,
    column_of,
    compared,
    factions_section,
    goals_compared,
    with_experts,
)
from balance_reports.sections.networks import add_disagreement, add_networks, behind_goals
from balance_reports.sections.pieces import piece_names
from balance_reports.sections.seats import ONE_NETWORK, TRAIN_AGAIN
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import noticeable
from balance_reports.studies.compare.changes import (
    Changes,
    add_edited_cards,
    add_retuned,
    describe_move,
    figure_sections,
    is_vague,
    version_noun,
)
from balance_reports.studies.compare.evidence import ChangeEvidence, CompareEvidence, FigureChange

_MAX_NAMED = 3
# No player would notice a gain this small, in standard deviations of a game. For a share, it is two points.
_SLIGHT_SHARE, _SLIGHT_AMOUNT = 0.04, 0.2

_MAX_MENTIONED = 3  # The opening names at most this many changes, and this many figures of one change.
_OTHER_COUNT = "With another number of players, a {}'s change is that of its gap from an equal share."


def is_confirmed(ranking: Ranking) -> bool:
    own = ranking.confirmed.get("own")
    return bool(own and gain(ranking.goals, own.found, own.usual).low > 0)


def _without_best(ranking: Ranking, goals: str, same_games: Collection[str]) -> Statement:
    """The advice when no change ranks first. One that is not shown to be better may still be better."""
    baseline = ranking.usual
    gains = [
        gain(ranking.goals, reading, baseline)
        for name, reading in list(ranking.readings.items())[1:]
        if name not in same_games
    ]
    one, none = ("Every change", "No change") if len(gains) > 1 else ("The change", "The change")
    if not gains:
        return Statement("There is nothing to choose between.")
    if all(gained.high < 0 for gained in gains):
        return Statement("Keep the game as it is.", f"{one} is worse for {goals}.")
    if all(goal.has_range and goal.outcome(baseline, baseline) == "met" for goal in ranking.goals):
        return Statement(f"The game needs no change for {goals}.", "It meets that already.")
    slight = _SLIGHT_SHARE if any(goal.is_share for goal in ranking.goals) else _SLIGHT_AMOUNT
    if all(gained.high <= slight for gained in gains):
        verb = "does much" if len(gains) > 1 else "does little"
        return Statement("Choose by your own taste.", f"{none} {verb} for {goals}.")
    return more_games(MORE_GAMES.sentence, f"These games cannot tell which option is best for {goals}.")


def ranking_advice(ranking: Ranking, info: ScenarioInfo, same_games: Collection[str]) -> Statement:
    """The advice on which option to choose.

    `same_games` names the changes that are known to change nothing.
    """
    goals = all_wanted(ranking.goals, is_default=ranking.is_default)
    other = "--goal ranks by an aim of your own." if ranking.is_default else ""
    ranks = ranking.ranks()
    if info.has_trained_network and any(goal.name in (SEATS, FACTIONS) for goal in ranking.goals):
        first = f"With this one, {ranking.best} ranks first for {goals}." if is_confirmed(ranking) else ""
        return Statement(TRAIN_AGAIN.sentence, f"{ONE_NETWORK} {first}".strip())
    if ranking.best is None:
        return _without_best(ranking, goals, same_games).plus(other)
    if not is_confirmed(ranking):
        return more_games(
            "Play more games before you choose.",
            f"{ranking.best} ranks first for {goals}, but fresh games do not confirm it.",
        )
    own = ranking.confirmed["own"]
    figures = goals_compared(ranking.goals, own.found, own.usual, "now")
    advice = Statement(f"Choose {ranking.best}.", f"It does most for {goals}. On fresh games, {figures}.")
    if rivals := [name for name, rank in ranks.items() if rank == 1 and name != ranking.best]:
        advice = advice.plus(f"{first_few(rivals, _MAX_NAMED)} may be as good.")
    return advice.plus(other)


def add_ranking(report: Report, ranking: Ranking, figures: Figures, texts: Mapping[str, str]) -> None:
    """Add the options in rank order, with absolute figures.

    `texts` has each change as --with takes it, by name.
    """
    ranks = ranking.ranks()
    report.summary["goals"] = [goal.text for goal in ranking.goals]
    report.summary["ranking"] = [
        {
            "rank": rank,
            "name": name,
            "with": texts.get(name),
            "goals": _goals(ranking, ranking.readings[name]),
        }
        for name, rank in ranks.items()
    ]
    report.summary["best"] = ranking.best and {
        "name": ranking.best,
        "confirmed": is_confirmed(ranking),
        "fresh": {
            lineup: _goals(ranking, fresh.found, fresh.usual) for lineup, fresh in ranking.confirmed.items()
        },
    }
    table = [{"rank": rank, "option": name, **_cells(ranking, name, figures)} for name, rank in ranks.items()]
    title = f"{ranking.best} ranks first" if ranking.best else "No change clearly ranks above the baseline"
    if ranking.best and not is_confirmed(ranking):
        title += ", but fresh games do not confirm it"
    note = (
        f"By {all_wanted(ranking.goals, is_default=ranking.is_default)}. Options that the games cannot tell "
        "apart share a rank."
    )
    headings = {name: figures[name].label if name in figures else heading(name) for name in table[0]}
    report.sections.insert(0, Section("ranking", title, note, table, headings=headings))


def _goals(ranking: Ranking, found: Reading, baseline: Reading | None = None) -> list[Row]:
    return [
        {
            "goal": goal.text,
            "figure": goal.figure(found),
            "outcome": goal.outcome(found, baseline or ranking.usual),
        }
        for goal in ranking.goals
    ]


def _cells(ranking: Ranking, name: str, figures: Figures) -> Row:
    found = ranking.readings[name]
    cells: Row = {column_of(goal): goal.figure(found) for goal in ranking.goals}
    for goal in (goal for goal in ranking.goals if goal.has_range):
        cells[f"goal: {goal.text}"] = goal.outcome(found, ranking.usual)
    return cells | {
        key: figures[key].estimate(figure)
        for key, figure in found.figures.items()
        if key in figures and not (found.sides and figures[key].seat)
    }


def compare_report(
    evidence: CompareEvidence, game: GameReport, info: ScenarioInfo, differences: Mapping[str, Sequence[str]]
) -> Report:
    """Build the report. `differences` says what sets each change apart from the baseline, by name."""
    changes = Changes(evidence, game.measures.figures_at(info.players))
    top = changes.variants[evidence.headline_change]
    question = f"what {'do the changes' if len(changes.variants) > 1 else 'does the change'} do?"
    report = new_report(question, game, info, checked=has_other_players(evidence.checks))
    report.changes = []
    if report.basis.pop("Your changes", None):
        report.basis["The baseline"] = f"It differs from the shipped pack in this: {'; '.join(info.changes)}."
    report.basis["Your changes"] = " ".join(
        f"{name}: {'; '.join(difference) or 'nothing that changes play'}."
        for name, difference in differences.items()
    )
    report.basis["Pairing"] = (
        f"Both {version_noun(info)}s played the same seeds, and each interval is that of the difference "
        "game by game."
        if evidence.paired
        else "The runs have different seeds, so they are compared unpaired, with wider intervals."
    ) + " A change is called clear only after correcting for the number of figures and changes."
    reworded = [
        f"With {change.name}, {label} reads: {text}."
        for change in changes.variants
        for label, text in change.reworded.items()
    ]
    if reworded:
        report.basis["Rewritten pieces"] = " ".join(reworded)
    report.summary |= {
        "paired": evidence.paired,
        "changes": [_summary(changes, change) for change in changes.variants],
    }
    texts = {change.name: change.text or change.name for change in changes.variants}
    _add_answer(report, changes, evidence, info)
    _add_networks(report, changes, evidence.ranking, info)
    if any(map(_changes_player_count, changes.variants)):
        report.findings.append(_OTHER_COUNT.format("side" if info.contest.sides else "seat"))
    if others := [change.name for change in changes.variants if change.is_other_contest]:
        report.findings.append(
            f"With {listed(others)}, other seats win together, so the wins are not compared. "
            "The simulate study gives them."
        )
    report.sections += figure_sections(changes)
    if top.retuned or top.retrained:
        add_retuned(report, changes, top, evidence.headline_figure, info)
    report.sections += [differences_section(differences, info), _every_figure(changes)]
    if evidence.ranking:
        add_ranking(report, evidence.ranking, changes.figures, texts)
    if evidence.ranking and _is_of_factions(evidence.ranking):
        _add_factions(report, evidence.ranking, [own.name for own in changes.variants if own.is_same_game])
    if evidence.cards:
        _add_cards(report, evidence, game, info, texts)
    _add_trust(report, changes, evidence)
    report.games["A game before the change"] = GameLink(1)
    if evidence.paired:
        report.games["The same game after it"] = GameLink(1, _in_order(changes, evidence)[0].name)
    return report


def differences_section(differences: Mapping[str, Sequence[str]], info: ScenarioInfo) -> Section:
    table = [
        {"with": name, "what_differs": "; ".join(difference) or "nothing that changes play"}
        for name, difference in differences.items()
    ]
    return Section(
        "differences",
        "What was changed",
        f"Only what differs between the two {version_noun(info)}s is listed.",
        table,
        is_pick=True,
    )


def _in_order(changes: Changes, evidence: CompareEvidence) -> list[ChangeEvidence]:
    """The changes as the goals rank them, or with no goals, in the order in which they were given."""
    order = list(evidence.ranking.ranks()) if evidence.ranking else []
    return sorted(changes.variants, key=lambda change: order.index(change.name) if order else 0)


def _add_answer(report: Report, changes: Changes, evidence: CompareEvidence, info: ScenarioInfo) -> None:
    ordered, ranking = _in_order(changes, evidence), evidence.ranking
    noticed = [change for change in ordered if changes.noticed(change)]
    report.advice = (
        ranking_advice(ranking, info, [change.name for change in ordered if change.is_same_game])
        if ranking
        else Statement("Say what you want of the game, to have the options ranked.", "--goal does that.")
    )
    if len(ordered) == 1 or (ranking and ranking.best):
        first = ordered[0]
        report.answer, noticed = (
            _effect(changes, first),
            [change for change in noticed if change is not first],
        )
    else:
        first = (noticed or ordered)[0]
        verb = "make" if len(noticed) > 1 else "makes"
        report.answer = Statement(
            f"Of {len(ordered)} changes, {len(noticed) or 'none'} clearly {verb} a difference that a player "
            "would notice.",
            "" if noticed or all(map(_is_slight, ordered)) else _not_ruled_out(ordered),
        )
    if info.has_trained_network and any(changes.seats_among(changes.noticed(change)) for change in ordered):
        who = "sides" if info.contest.sides else "seats"
        report.answer = report.answer.plus(f"What happens to the {who} is for this one trained network.")
    seats = [change for change in noticed if changes.seats_among(changes.noticed(change))]
    most = sorted(seats, key=lambda change: -abs(change.figures[changes.noticed(change)[0]].change.value))[:1]
    mentioned = [change for change in noticed if change in (*noticed[:_MAX_MENTIONED], *most)]
    report.findings += [_effect(changes, change).sentence for change in mentioned]
    for name in changes.noticed(first)[: _MAX_MENTIONED + 1]:
        figure, cell = changes.figures[name], first.figures[name]
        if is_vague(figure, cell):
            continue
        values = from_to(figure.estimate(cell.before), figure.estimate(cell.after)).removeprefix("from ")
        label = lower_first(figure.label) + (f", with {first.name}" if len(ordered) > 1 else "")
        report.key_figures.append(KeyFigure(f"{values.replace(' to ', ' → ')} {figure.unit}".rstrip(), label))


def _effect(changes: Changes, change: ChangeEvidence) -> Statement:
    found, noticed = change.figures, changes.noticed(change)
    if noticed:
        first, *rest = (
            describe_move(changes.figures[name], found[name]) for name in noticed[:_MAX_MENTIONED]
        )
        return Statement(f"{change.name} takes {first}.", f"It also takes {listed(rest)}." if rest else "")
    if change.is_other_contest:
        return Statement(f"{change.name} changes who wins together.", "No other noticeable effect shows.")
    if change.is_same_game:
        return Statement(f"{change.name} changes nothing.", "It is the same game.")
    if all(cell.before == cell.after and not cell.change.value for cell in found.values()):
        return Statement(
            f"With {change.name}, no figure differs in any game.",
            "Either that changes too little to show in so few games, or these players never used it.",
        )
    if _is_slight(change):
        return Statement(f"{change.name} changes no figure by enough for a player to notice.")
    return Statement(f"No noticeable effect of {change.name} shows in these games.", _not_ruled_out([change]))


def _disputed(change: ChangeEvidence) -> dict[str, Estimate]:
    """The changes on which the networks disagree by enough for a player to notice."""
    return {
        name: cell.change
        for name, cell in change.figures.items()
        if (each := cell.change.by_network) and max(each) - min(each) >= noticeable(cell.change, cell.before)
    }


def _not_ruled_out(changes: Sequence[ChangeEvidence]) -> str:
    why = "The networks disagree too much" if any(map(_disputed, changes)) else "The games are too few"
    return f"{why} to rule one out."


def _add_networks(report: Report, changes: Changes, ranking: Ranking | None, info: ScenarioInfo) -> None:
    disputed = {
        f"what {change.name} does to {named(changes.figures[name])}": estimate
        for change in changes.variants
        for name, estimate in _disputed(change).items()
    }
    add_disagreement(report, disputed, however_small=True)
    if ranking and report.advice.asks_for_games:
        labels = piece_names(info)
        figures = {
            f"{what}, with {name}" if reading is not ranking.usual else what: estimate
            for name, reading in ranking.readings.items()
            for what, estimate in behind_goals(ranking.goals, reading, labels).items()
        }
        add_networks(report, figures, info)


def _is_slight(change: ChangeEvidence) -> bool:
    """Whether a change surely moves no figure noticeably.

    A figure that never varies must stay exactly the same.
    """
    return change.is_same_game or (
        not change.is_other_contest
        and all(
            max(-cell.change.low, cell.change.high) <= noticeable(cell.change, cell.before)
            or (cell.before == cell.after and not cell.before.variance and cell.before.count >= FEW_GAMES)
            for cell in change.figures.values()
        )
    )


def _is_of_factions(ranking: Ranking) -> bool:
    return any(goal.is_of_factions for goal in ranking.goals)


def _add_factions(report: Report, ranking: Ranking, same_games: Collection[str]) -> None:
    """Answer with the factions, since a change that levels them may move none of the other figures."""
    (_, usual), *changed = ranking.readings.items()
    report.sections.insert(1, factions_section({"As it is": usual, **dict(changed)}))
    names = [name for name in ranking.ranks() if name in dict(changed) and name not in same_games]
    if not names or usual.games < FEW_GAMES:
        return
    goal, name = next(goal for goal in ranking.goals if goal.is_of_factions), names[0]
    sides = ranking.confirmed.get("own") if name == ranking.best else None
    found, usual = (sides.found, sides.usual) if sides else (ranking.readings[name], usual)
    change = goal_difference(goal.figure(found), goal.figure(usual))
    sentence = f"{name} is not shown to make the factions more level, or less."
    if change.excludes(0):
        sentence = f"{name} makes the factions {'less' if change.value > 0 else 'more'} level."
    if goal.outcome(found, usual) == "met":
        sentence = f"With {name}, the factions are level."
    report.findings.insert(0, f"Apart from the factions: {report.answer}")
    is_in_advice = name == ranking.best and is_confirmed(ranking)
    detail = "" if is_in_advice else f"With it, {compared(goal, found, usual, 'now')}."
    report.answer = Statement(sentence, detail)


def _add_cards(
    report: Report, evidence: CompareEvidence, game: GameReport, info: ScenarioInfo, texts: Mapping[str, str]
) -> None:
    answer, advice = add_edited_cards(report, evidence.cards, game, info)
    for card in report.summary["cards"]:
        card["with"] = texts[card["with"]]
    has_own_goal = bool(evidence.ranking and not evidence.ranking.is_default)
    if has_own_goal:
        report.findings.insert(0, str(answer))
        return
    report.findings.insert(0, str(report.answer))
    report.answer, report.advice = answer, advice or report.advice


def _add_trust(report: Report, changes: Changes, evidence: CompareEvidence) -> None:
    top, figure = changes.variants[evidence.headline_change], changes.figures[evidence.headline_figure]
    if evidence.checks:
        what, claim = (
            f"The change in {lower_first(figure.label)} with {top.name}",
            f"What {top.name} does to {named(figure)}",
        )
        report.trust = add_checks(
            report,
            what,
            "percentage points" if figure.is_share else figure.unit,
            evidence.checks,
            claim=claim,
        )
    else:
        report.trust = Statement(
            "The largest change is one of strategy, so it was not checked with other players."
        )
    ranking = evidence.ranking
    if ranking and is_confirmed(ranking) and (experts := ranking.confirmed.get("expert")):
        report.trust = with_experts(ranking.goals, experts, "now")
    elif ranking and _is_of_factions(ranking):
        report.findings.append(str(report.trust))
        fresh = "Fresh games confirm the gain, but it" if is_confirmed(ranking) else "It"
        report.trust = Statement(f"{fresh} was not checked with stronger or weaker players.")


def _changes_player_count(change: ChangeEvidence) -> bool:
    return any(
        cell.change.value != cell.plain_change.value
        for cell in change.figures.values()
        if math.isfinite(cell.change.value)
    )


def _summary(changes: Changes, change: ChangeEvidence) -> Row:
    summary = {
        "name": change.name,
        "with": change.text or change.name,
        **_spelt_out(change.figures, changes.figures),
        "clear": changes.clear_figures(change),
    }
    if change.retuned:
        summary["retuned"] = _spelt_out(change.retuned.figures, changes.figures)
        summary["adapting_gains"] = change.retuned.adapting_gains
    if change.retrained:
        summary["retrained"] = _spelt_out(change.retrained.figures, changes.figures)
        summary["retraining_gains"] = change.retrained.adapting_gains
    return summary


def _spelt_out(found: Mapping[str, FigureChange], figures: Figures) -> Row:
    wins = {
        name: {
            "win_share": cell.after.share(),
            "win_share_change": cell.plain_change,
            "gap_change": cell.change,
        }
        for name, cell in found.items()
        if figures[name].contender
    }
    sides = [
        {"name": side.label, "seats": list(side.seats), **cells}
        for name, cells in wins.items()
        if (side := figures[name].side)
    ]
    others = {
        "win_rate" if figures[name] is WIN_RATE.get(name) else name: (figures[name], cell)
        for name, cell in found.items()
        if name not in wins
    }
    return {
        "seats": [
            {"seat": figures[name].seat, **cells} for name, cells in wins.items() if figures[name].seat
        ],
        **({"sides": sides} if sides else {}),
        **{name: figure.estimate(cell.after) for name, (figure, cell) in others.items()},
        **{f"{name}_change": cell.change for name, (_, cell) in others.items()},
    }


def _every_figure(changes: Changes) -> Section:
    table = [changes.row(change, name) for change in changes.variants for name in change.figures]
    note = (
        f"The games show a clear change in {sum(row['clear'] for row in table)} of "
        f"{counted(len(table), 'figure')}. A clear change may still be too small to notice."
    )
    filters = ("with", "figure", "clear") if len(changes.variants) > 1 else ()
    return Section("changes", "Every figure, before and after", note, table, filters=filters)
