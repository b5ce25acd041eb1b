"""The sections on what each change does to its cards and to the figures, even after players adapt."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from balance_reports.evidence.appraisal import usual_tolerance
from balance_reports.evidence.figures import WIN_RATE, Figure, Figures
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.trials import PieceTrials
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.prose import change_axis, listed, moved, named
from balance_reports.page.report import Report, Row, Section, Statement
from balance_reports.sections.goals import shares_by_side
from balance_reports.sections.pieces import piece_row, worth_in
from balance_reports.stats.estimates import MIN_GAMES, Estimate, trial_effect, unpaired_change
from balance_reports.stats.tiers import surely_above
from balance_reports.stats.verdicts import clear_changes, is_noticeable
from balance_reports.studies.compare.evidence import (
    ChangeEvidence,
    CompareEvidence,
    EditedCard,
    FigureChange,
    Retuned,
)

_SHOWN = ("offered", "taken", "first_round", "lead_effect", "win_share_effect")
_MAX_DRAWN = 20

_MAX_CHARTS, _CHARTS_OF_ONE_CHANGE = 6, 4
_LABELS = {"frozen": "Frozen players", "retuned": "Retuned players", "retrained": "Retrained network"}
_NOTE = "The intervals leave out the luck of the adapting itself: run it with another --seed to see that."


class _Judged(NamedTuple):
    card: EditedCard
    too_good: bool


def add_edited_cards(
    report: Report, cards: Sequence[EditedCard], game: GameReport, info: ScenarioInfo
) -> tuple[Statement, Statement | None]:
    """Add the cards' sections. Return what became of the card that moved most, and advice if it is too good.

    The cards go first, since equal players share a broken one equally, and level seats say nothing of it.
    """
    effects = {str(index): trial_effect(card.after.margin) for index, card in enumerate(cards)}
    too_good = [
        index
        for index in surely_above(effects, usual_tolerance(game.measures))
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
    sections = [_cards_section(judged, game, info)]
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
    contest = game.measures.contest
    if is_too_good:
        seats = ", whatever the sides show" if contest.sides else ", whatever the seats show"
        return Statement(
            f"{card.name} is too good with {card.change}{'' if contest.is_cooperative else seats}.", detail
        )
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
    unit = game.worth_unit + (" of wins" if game.measures.contest.names_winners else "")
    return f"{taken}, and taking it is worth {hedged(trial_effect(side.margin))} {unit}".rstrip()


def _style_gain(styles: Mapping[str, Estimate]) -> str:
    best = max(clear_changes(styles), key=lambda name: styles[name].value, default="")
    if best and styles[best].value > 0:
        return f"The style that gains most is {best}, by {brief(styles[best])} of wins"
    return "No style clearly gains"


def _cards_section(judged: Sequence[_Judged], game: GameReport, info: ScenarioInfo) -> Section:
    table, shown = [], [key for key in _SHOWN if key != "lead_effect" or not info.contest.names_winners]
    for card, too_good in judged:
        sides = {"before": _cells(card.before), "after": _cells(card.after)}
        figures = {f"{key}_{side}": cells[key] for key in shown for side, cells in sides.items()}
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
        "cards", title, note, table, charts.dots(series, f"Effect on {worth_in(info)} ({game.worth_unit})")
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


class Changes:
    """The changes, and which effects are clear after correcting for the number of figures and changes."""

    def __init__(self, evidence: CompareEvidence, figures: Figures) -> None:
        self.variants, self.figures, self.sweeps = evidence.changes, figures, evidence.sweeps
        found = {
            (change.name, name): cell.change
            for change in self.variants
            for name, cell in change.figures.items()
        }
        # A handful of games that happen to lie close together would pass Student's test.
        is_enough = all(enough_games(change.figures.values()) for change in self.variants)
        self._clear = set(clear_changes(found)) if is_enough else set()

    def is_clear(self, change: ChangeEvidence, figure: str) -> bool:
        return (change.name, figure) in self._clear

    def clear_figures(self, change: ChangeEvidence) -> list[str]:
        return [name for name in change.figures if self.is_clear(change, name)]

    def noticed(self, change: ChangeEvidence) -> list[str]:
        """The figures that move surely and noticeably.

        The seat or side that moves most comes first, or a co-op's win rate, then the rest by size.
        """
        found = change.figures
        names = [
            name
            for name in self.clear_figures(change)
            if is_noticeable(found[name].change, found[name].before)
        ]
        seats = sorted(self.seats_among(names), key=lambda name: -abs(found[name].change.value))
        others = (name for name in names if name not in seats)
        return [*seats[:1], *sorted(others, key=lambda name: (not self.is_win_rate(name), -found[name].size))]

    def is_win_rate(self, name: str) -> bool:
        return self.figures[name] is WIN_RATE.get(name)

    def seats_among(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.figures[name].contender]

    def row(self, change: ChangeEvidence, name: str) -> Row:
        figure, cell = self.figures[name], change.figures[name]
        return {
            "with": change.name,
            "figure": figure.label,
            "before": figure.estimate(cell.before),
            "after": figure.estimate(cell.after),
            "change": cell.change,
            "clear": self.is_clear(change, name),
        }


def enough_games(cells: Iterable[FigureChange]) -> bool:
    return max((min(cell.before.count, cell.after.count) for cell in cells), default=0) >= MIN_GAMES


def describe_move(figure: Figure, cell: FigureChange) -> str:
    before, after = figure.estimate(cell.before), figure.estimate(cell.after)
    if is_vague(figure, cell):
        return f"{named(figure)} {'up' if after.value > before.value else 'down'}"
    return moved(figure, before, after)


def is_vague(figure: Figure, cell: FigureChange) -> bool:
    """Whether the games show at most which way a share moves."""
    return figure.is_share and any(side.share().is_vague for side in (cell.before, cell.after))


def figure_sections(changes: Changes) -> list[Section]:
    shared = [name for name in changes.figures if all(name in change.figures for change in changes.variants)]
    seats = changes.seats_among(shared) or list(filter(changes.is_win_rate, shared))
    others = sorted(
        set(shared) - set(seats),
        key=lambda name: (-max(change.figures[name].size for change in changes.variants), name),
    )
    most = _MAX_CHARTS if len(changes.variants) > 1 else _CHARTS_OF_ONE_CHANGE
    groups = [[name] for name in seats] if len(changes.sweeps) == 2 or not seats else [seats]
    moving = [name for name in others if any(name in changes.noticed(change) for change in changes.variants)]
    return [
        _section(changes, group) for group in [*groups, *([name] for name in moving[: most - 1])] if group
    ]


def _section(changes: Changes, group: Sequence[str]) -> Section:
    """The section for one figure, or for all the seats together."""
    figures, places = changes.figures, list(product(changes.variants, group))
    unit = "side" if figures[group[0]].side else "seat"
    title = f"No clear change in {f'which {unit} wins' if len(group) > 1 else named(figures[group[0]])}"
    if clear := [place for place in places if changes.is_clear(*place)]:
        top, name = max(clear, key=lambda place: abs(place[0].figures[place[1]].change.value))
        title = f"{top.name} takes {describe_move(figures[name], top.figures[name])}"
    values = {key: hedged(figures[key].estimate(changes.variants[0].figures[key].before)) for key in group}
    before = listed(f"{named(figures[key])} {value}" for key, value in values.items())
    if sides := {side.noun: value for key, value in values.items() if (side := figures[key].side)}:
        before = f"wins of {shares_by_side(sides)}"
    table = [changes.row(*place) for place in places]
    chart = _grid(changes, group[0]) if len(changes.sweeps) == 2 else _chart(changes, group)
    return Section(
        "seats" if len(group) > 1 else group[0], title, f"Before the change: {before}.", table, chart
    )


def _grid(changes: Changes, name: str) -> charts.Chart:
    """The heat map of one figure, for a sweep of two values."""
    down, across = changes.sweeps
    cells: dict[str, dict[str, Estimate]] = {}
    unclear = set()
    for change in changes.variants:
        row, column = f"{down} = {change.at[0]:g}", f"{change.at[1]:g}"
        cells.setdefault(row, {})[column] = change.figures[name].change
        if not changes.is_clear(change, name):
            unclear.add((row, column))
    return heat_map(
        cells,
        f"{change_axis(changes.figures[name])}, with {across} across. Grey is undecided.",
        greyed=unclear,
    )


def _chart(changes: Changes, group: Sequence[str]) -> charts.Chart:
    axis, labels = change_axis(changes.figures[group[0]]), {group[0]: ""}
    if len(group) > 1:
        axis = "Change in wins (percentage points)"
        labels = {name: changes.figures[name].contender for name in group}
    if changes.sweeps:
        curves = {
            labels[name]: {change.at[0]: change.figures[name].change for change in changes.variants}
            for name in group
        }
        return charts.lines(curves, changes.sweeps[0], axis, level=(0, "No change"), from_zero=False)
    if len(changes.variants) == 1:
        return _before_and_after(changes, group)
    rows = {change.name.replace(";", "\n"): change for change in changes.variants}
    series = {
        labels[name]: {row: change.figures[name].change for row, change in rows.items()} for name in group
    }
    undecided = [
        row for row, change in rows.items() if not any(changes.is_clear(change, name) for name in group)
    ]
    return charts.dots(series, axis, greyed=undecided)


def _before_and_after(changes: Changes, group: Sequence[str]) -> charts.Chart:
    figures, found = {name: changes.figures[name] for name in group}, changes.variants[0].figures
    series = {
        "Before": {figure.label: figure.estimate(found[name].before) for name, figure in figures.items()},
        "After": {figure.label: figure.estimate(found[name].after) for name, figure in figures.items()},
    }
    first = figures[group[0]]
    return charts.bars(series, "Share of games (%)" if first.is_share else first.unit)


def version_noun(info: ScenarioInfo) -> str:
    """The word for one of the scenarios that are compared. In a game of teams, a side is a team."""
    return "version" if info.contest.sides else "side"


def _adapted(change: ChangeEvidence) -> dict[str, Retuned]:
    found = {"retuned": change.retuned, "retrained": change.retrained}
    return {how: adapted for how, adapted in found.items() if adapted}


def _sides(change: ChangeEvidence) -> dict[str, dict[str, FigureChange]]:
    return {"frozen": change.figures} | {how: adapted.figures for how, adapted in _adapted(change).items()}


def _effect(figure: Figure, cell: FigureChange) -> str:
    if cell.change.excludes(0) and enough_games([cell]):
        return f"takes {describe_move(figure, cell)}"
    return f"does not clearly change {named(figure)}"


def add_retuned(report: Report, changes: Changes, top: ChangeEvidence, name: str, info: ScenarioInfo) -> None:
    """Add what the changes do once the players have adapted. `name` is the headline figure."""
    figure, version = changes.figures[name], version_noun(info)
    for how, found in _adapted(top).items():
        who = f"both {version}s retuned" if how == "retuned" else f"one network retrained for each {version}"
        report.findings.append(f"With {who}, {top.name} {_effect(figure, found.figures[name])}.")
        if found.adapting_gains and found.adapting_gains.excludes(0):
            adapter = "side" if info.contest.sides else "player"
            report.findings.append(
                f"The change moves what a lone {adapter} gains by adapting, by {brief(found.adapting_gains)}."
            )
    table = [
        {
            "with": change.name,
            "figure": changes.figures[key].label,
            **{how: found[key].change for how, found in _sides(change).items()},
        }
        for change in changes.variants
        for key in change.figures
    ]
    series = {
        _LABELS[how]: {
            change.name: _sides(change)[how][name].change
            for change in changes.variants
            if name in change.figures
        }
        for how in _sides(top)
    }
    first = next(iter(_adapted(top).values()))
    title = f"With players who adapt, it {_effect(figure, first.figures[name])}"
    report.sections.append(
        Section(
            "retuned",
            title,
            f"Each {version} adapted on {first.tuning_games:,} games. {_NOTE}",
            table,
            charts.dots(series, change_axis(figure)),
        )
    )
