"""The cards that a change touches, before and after."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import shown
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.compare import EditedCard
from balance_reports.measure.trials import PieceTrials
from balance_reports.stats.changes import trial_effect
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.tiers import surely_above
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.sections.pieces import piece_row

_SHOWN = ("offered", "taken", "first_round", "lead_effect", "win_share_effect")
_MOST_DRAWN = 20


class _Judged(NamedTuple):
    card: EditedCard
    too_good: bool


def add_edited_cards(report: Report, cards: Sequence[EditedCard], game: GameReport) -> None:
    """They go first, since equal players share a broken card equally, and level seats say nothing of it."""
    effects = {str(index): trial_effect(card.after.margin) for index, card in enumerate(cards)}
    too_good = surely_above(effects, game.measures.tolerance or 1)
    judged = [_Judged(card, index in too_good) for index, card in zip(effects, cards, strict=True)]
    judged.sort(key=lambda each: (each.too_good, _moved(each.card)), reverse=True)
    report.summary["cards"] = [
        {
            "with": card.change,
            "id": card.id,
            "name": card.name,
            "too_good": is_too_good,
            "before": _cells(card.before),
            "after": _cells(card.after),
            "styles": _styles(card),
        }
        for card, is_too_good in judged
    ]
    report.findings.insert(0, _finding(judged, game))
    sections = [_cards_section(judged, game)]
    if _styles(judged[0].card):
        sections.append(_styles_section(judged[0].card))
    report.sections[:0] = sections


def _moved(card: EditedCard) -> float:
    before, after = (side.margin.average if side.margin.count else 0.0 for side in (card.before, card.after))
    return abs(after - before)


def _cells(side: PieceTrials) -> Row:
    row = piece_row(side)
    return {key: row[key] for key in _SHOWN}


def _styles(card: EditedCard) -> dict[str, Estimate]:
    return {name: each.mean("share_change") for name, each in card.styles.items() if each.count > 1}


def _finding(judged: Sequence[_Judged], game: GameReport) -> str:
    card, too_good = judged[0]
    opening = f"{card.name} with {card.change}"
    if too_good:
        opening = f"{card.name} is too good with {card.change}, whatever the seats show"
    sentences = [f"{opening}: {_told(card.after, game)}; before, {_told(card.before, game)}."]
    if styles := _styles(card):
        sentences.append(f"{_style_gain(styles)}.")
    if len(judged) > 1:
        sentences.append(f"{len(judged) - 1} more in the table.")
    return " ".join(sentences)


def _told(side: PieceTrials, game: GameReport) -> str:
    if not side.offered.total:
        return "it is never offered"
    when = f", first in round {side.first_round.average:.1f}" if side.taken.total else ""
    return (
        f"it is taken in {shown(side.taken.share())} of the games that offer it{when}, and is worth "
        f"{shown(trial_effect(side.margin))} {game.margin_unit} of lead"
    )


def _style_gain(styles: Mapping[str, Estimate]) -> str:
    best = max(clear_changes(styles), key=lambda name: styles[name].value, default="")
    if best and styles[best].value > 0:
        return f"The style that gains most is {best}, by {shown(styles[best])} points"
    return "No style clearly gains"


def _cards_section(judged: Sequence[_Judged], game: GameReport) -> Section:
    table = []
    for card, too_good in judged:
        sides = {"before": _cells(card.before), "after": _cells(card.after)}
        figures = {f"{key}_{side}": cells[key] for key in _SHOWN for side, cells in sides.items()}
        table.append({"card": card.name, "with": card.change, "too_good": too_good, **figures})
    several = len({card.change for card, _ in judged}) > 1
    drawn = {
        f"{card.name}\n{card.change}" if several else card.name: card for card, _ in judged[:_MOST_DRAWN]
    }
    series = {
        "Before": {label: trial_effect(card.before.margin) for label, card in drawn.items()},
        "After": {label: trial_effect(card.after.margin) for label, card in drawn.items()},
    }
    top, too_good = judged[0]
    title = f"{top.name} is too good after the change" if too_good else f"{top.name}, before and after"
    note = "What taking the card at a random offer does, against barring it to that seat."
    return Section(
        "cards", title, note, table, charts.dots(series, f"Effect on the lead ({game.margin_unit})")
    )


def _styles_section(card: EditedCard) -> Section:
    styles = _styles(card)
    table = [{"style": name, "win_share_change": each} for name, each in styles.items()]
    chart = charts.dots({"": styles}, "Change in win share (points)")
    return Section(
        "card_styles", _style_gain(styles), f"With {card.change}, at tables drawn by lot.", table, chart
    )
