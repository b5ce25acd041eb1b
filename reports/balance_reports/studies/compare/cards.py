"""The sections on the cards that a change edits, before and after it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from balance_reports.evidence.trials import PieceTrials
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.report import Report, Row, Section, Statement
from balance_reports.sections.pieces import piece_row
from balance_reports.stats.estimates import MIN_GAMES, Estimate, trial_effect, unpaired_change
from balance_reports.stats.tiers import surely_above
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.compare.evidence import EditedCard

_SHOWN = ("offered", "taken", "first_round", "lead_effect", "win_share_effect")
_MAX_DRAWN = 20


class _Judged(NamedTuple):
    card: EditedCard
    too_good: bool


def add_edited_cards(
    report: Report, cards: Sequence[EditedCard], game: GameReport
) -> tuple[Statement, Statement | None]:
    """Add the cards' sections. Return what became of the card that moved most, and advice if it is too good.

    The cards go first, since equal players share a broken one equally, and level seats say nothing of it.
    """
    effects = {str(index): trial_effect(card.after.margin) for index, card in enumerate(cards)}
    too_good = [
        index
        for index in surely_above(effects, game.measures.tolerance or 1)
        if cards[int(index)].after.margin.count >= MIN_GAMES
    ]
    judged = [_Judged(card, index in too_good) for index, card in zip(effects, cards, strict=True)]
    judged.sort(key=lambda entry: (entry.too_good, _moved(entry.card)), reverse=True)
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
    sections = [_cards_section(judged, game)]
    if _styles(judged[0].card):
        sections.append(_styles_section(judged[0].card))
        report.findings.append(f"{sections[-1].title}.")
    report.sections[:0] = sections
    card, is_too_good = judged[0]
    advice = Statement(f"Do not print {card.name} like this.")
    return _answer(card, game, is_too_good=is_too_good), advice if is_too_good else None


def _moved(card: EditedCard) -> float:
    before, after = (side.margin.average if side.margin.count else 0.0 for side in (card.before, card.after))
    return abs(after - before)


def _cells(side: PieceTrials) -> Row:
    row = piece_row(side)
    return {key: row[key] for key in _SHOWN}


def _styles(card: EditedCard) -> dict[str, Estimate]:
    return {name: style.mean("share_change") for name, style in card.styles.items() if style.count > 1}


def _answer(card: EditedCard, game: GameReport, *, is_too_good: bool) -> Statement:
    detail = f"Now {_describe_trials(card.after, game)}. Before, {_describe_trials(card.before, game)}."
    if is_too_good:
        return Statement(f"{card.name} is too good with {card.change}, whatever the seats show.", detail)
    if min(card.before.margin.count, card.after.margin.count) < MIN_GAMES:
        return Statement(f"With {card.change}, {card.name} is not shown to be too good.", detail)
    change = unpaired_change(card.after.margin, card.before.margin)
    effect = (
        "not clearly stronger or weaker"
        if not change.excludes(0)
        else "stronger"
        if change.value > 0
        else "weaker"
    )
    return Statement(f"With {card.change}, {card.name} is {effect}.", detail)


def _describe_trials(side: PieceTrials, game: GameReport) -> str:
    if not side.offered.total:
        return "none of these games offered it"
    taken = f"it is taken in {hedged(side.taken.share())} of the games that offer it"
    if side.margin.count < MIN_GAMES:
        return f"{taken}, and the trials are too few to say what that is worth"
    return f"{taken}, and taking it is worth {hedged(trial_effect(side.margin))} {game.margin_unit}".rstrip()


def _style_gain(styles: Mapping[str, Estimate]) -> str:
    best = max(clear_changes(styles), key=lambda name: styles[name].value, default="")
    if best and styles[best].value > 0:
        return f"The style that gains most is {best}, by {brief(styles[best])} of wins"
    return "No style clearly gains"


def _cards_section(judged: Sequence[_Judged], game: GameReport) -> Section:
    table = []
    for card, too_good in judged:
        sides = {"before": _cells(card.before), "after": _cells(card.after)}
        figures = {f"{key}_{side}": cells[key] for key in _SHOWN for side, cells in sides.items()}
        table.append({"card": card.name, "with": card.change, "too_good": too_good, **figures})
    several = len({card.change for card, _ in judged}) > 1
    drawn = {f"{card.name}\n{card.change}" if several else card.name: card for card, _ in judged[:_MAX_DRAWN]}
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
    table = [{"style": name, "win_share_change": style} for name, style in styles.items()]
    chart = charts.dots({"": styles}, "Change in wins (percentage points)")
    return Section(
        "card_styles",
        _style_gain(styles),
        f"With {card.change}, at tables drawn by lot.",
        table,
        chart,
        is_pick=True,
    )
