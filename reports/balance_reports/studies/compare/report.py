"""The report on what changes do."""

from collections.abc import Mapping, Sequence

from balance_reports.document.game import GameReport
from balance_reports.document.prose import counted, listed
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.compare import ChangeEvidence, CompareEvidence, FigureChange
from balance_reports.measure.figures import Figures
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.studies.compare.cards import add_edited_cards
from balance_reports.studies.compare.changes import Changes, told
from balance_reports.studies.compare.figures import figure_sections
from balance_reports.studies.compare.ranking import add_ranking, ranking_finding
from balance_reports.studies.compare.retuned import add_retuned
from balance_reports.studies.sections.basis import basis
from balance_reports.studies.sections.robustness import add_checks, has_other_players

_MOST_TOLD = 3  # changes, and figures of one change
_FEWEST_FINDINGS = 3
_OTHER_COUNT = "With another number of players, a seat's change is that of its gap from an equal share."


def compare_report(
    evidence: CompareEvidence, game: GameReport, info: ScenarioInfo, differences: Mapping[str, Sequence[str]]
) -> Report:
    """`differences` has what sets each change apart from the baseline, by name."""
    changes = Changes(evidence, game.measures.figures_at(info.players))
    top, figure = changes.each[evidence.headline_change], changes.figures[evidence.headline_figure]
    report = Report(
        f"{info.title}: what does the change do?",
        f"against {info.description}",
        basis=basis(game, info, checked=has_other_players(evidence.checks)),
    )
    if report.basis.pop("Your changes", None):
        report.basis["The baseline"] = f"It differs from the shipped pack in this: {'; '.join(info.changes)}."
    report.basis["Your changes"] = " ".join(
        f"{name}: {'; '.join(each) or 'nothing that changes play'}." for name, each in differences.items()
    )
    report.basis["Pairing"] = (
        "Both sides played the same seeds, and each interval is that of the difference game by game."
        if evidence.paired
        else "The runs have different seeds, so they are compared unpaired, with wider intervals."
    ) + " A change is called clear only after correcting for the number of figures and changes."
    reworded = [
        f"With {change.name}, {label} reads: {text}."
        for change in changes.each
        for label, text in change.reworded.items()
    ]
    if reworded:
        report.basis["Rewritten pieces"] = " ".join(reworded)
    report.summary |= {
        "paired": evidence.paired,
        "changes": [_summary(changes, each) for each in changes.each],
    }
    texts = {each.name: each.text or each.name for each in changes.each}
    is_adapted = top.retuned or top.retrained
    report.findings += _findings(changes, 1 if is_adapted or evidence.cards else _MOST_TOLD)
    if any(map(_changes_player_count, changes.each)):
        report.findings[0] += f" {_OTHER_COUNT}"
        report.basis["Seats"] = _OTHER_COUNT
    report.sections += figure_sections(changes)
    if is_adapted:
        add_retuned(report, changes, top, evidence.headline_figure)
    report.sections.append(_every_figure(changes))
    if evidence.cards:
        add_edited_cards(report, evidence.cards, game)
        for card in report.summary["cards"]:
            card["with"] = texts[card["with"]]
    if evidence.ranking:
        add_ranking(report, evidence.ranking, changes.figures, texts)
        # A goal that nobody asked for, and that no change serves, is not the news.
        is_news = evidence.ranking.best or not evidence.ranking.is_default
        place = int(bool(evidence.cards) and evidence.ranking.is_default) if is_news else len(report.findings)
        report.findings.insert(place, ranking_finding(evidence.ranking))
    if evidence.checks:
        what = f"The change in {figure.label.lower()} with {top.name}"
        add_checks(report, what, "points" if figure.is_share else "", evidence.checks)
    else:
        report.findings.append(
            "The largest change is one of strategy, so it was not checked with other players."
        )
    report.findings += game.caveat(info)
    if len(report.findings) < _FEWEST_FINDINGS:
        report.findings.append(report.basis["Pairing"])
    report.games_to_replay["A game before the change"] = 1
    return report


def _changes_player_count(change: ChangeEvidence) -> bool:
    seat = change.figures.get("seat_1")
    return seat is not None and seat.change.value != seat.plain_change.value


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
    seats = [
        {
            "seat": figures[name].seat,
            "win_share": cell.after.share(),
            "win_share_change": cell.plain_change,
            "gap_change": cell.change,
        }
        for name, cell in found.items()
        if figures[name].seat
    ]
    others = {name: cell for name, cell in found.items() if not figures[name].seat}
    return {
        "seats": seats,
        **{name: figures[name].estimate(cell.after) for name, cell in others.items()},
        **{f"{name}_change": cell.change for name, cell in others.items()},
    }


def _findings(changes: Changes, most: int) -> list[str]:
    if len(changes.each) <= most:
        return [_finding(changes, each) for each in changes.each]
    ranked = sorted(
        changes.each, key=lambda each: max(cell.size for cell in each.figures.values()), reverse=True
    )
    moved = sum(bool(changes.clear_figures(each)) for each in changes.each)
    opening = f"{moved} of the {len(changes.each)} changes clearly move some figure; the largest follows."
    return [f"{opening}{_seats_of_all(changes)}", _finding(changes, ranked[0])]


def _seats_of_all(changes: Changes) -> str:
    moves = [
        (each, name) for each in changes.each for name in changes.seats_among(changes.clear_figures(each))
    ]
    if not moves:
        return " No change clearly moves a seat's win share." if changes.seats_among(changes.figures) else ""
    change, seat = max(moves, key=lambda move: abs(move[0].figures[move[1]].change.value))
    largest = told(changes.figures[seat], change.figures[seat].change)
    return f" The seats move most with {change.name}: {largest}."


def _finding(changes: Changes, change: ChangeEvidence) -> str:
    found, figures = change.figures, changes.figures
    if all(cell.before == cell.after and not cell.change.value for cell in found.values()):
        why = "Either that changes too little to show in so few games, or these players never used it."
        why = "It is the same game." if change.is_same_game else why
        return f"With {change.name}, no figure differs in any game. {why}"
    clear = sorted(changes.clear_figures(change), key=lambda name: -found[name].size)
    seats = changes.seats_among(found)
    seat = max(seats, key=lambda name: abs(found[name].change.value), default=next(iter(found)))
    if not clear:
        shift = "largest shift among the seats" if seats else "shift"
        return (
            f"With {change.name}, no figure clearly moves; the {shift} is "
            f"{told(figures[seat], found[seat].change)}."
        )
    named = clear[:_MOST_TOLD]
    if seat in clear and seat not in named:
        named.append(seat)
    largest = listed(told(figures[name], found[name].change) for name in named)
    level = "" if seat in clear or not seats else " With it, no seat's win share clearly moves."
    return f"With {change.name}, the largest changes are {largest}.{level}"


def _every_figure(changes: Changes) -> Section:
    table = [changes.row(each, name) for each in changes.each for name in each.figures]
    title = f"{sum(row['clear'] for row in table)} of {counted(len(table), 'figure')} clearly move"
    return Section("changes", title, "A change in a share is in points.", table)
