"""What the twists do to a game's figures, alone and in pairs."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from balance_reports.dinosaur_island.twists.evidence import (
    SHOWN,
    Advice,
    Combination,
    Effects,
    TwistsEvidence,
    size_of,
)
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import Grid
from balance_reports.page.heat_maps import chart_of, grid_of
from balance_reports.page.numbers import brief
from balance_reports.page.prose import amount, change_axis, counted, marked, moved, named
from balance_reports.page.report import Report, Row, Section
from balance_reports.stats.estimates import MIN_GAMES, Estimate, Sample
from balance_reports.stats.verdicts import clear_changes, is_noticeable

# What the parts of the report share: each combination's effects, and which of them are clear.


@dataclass(frozen=True)
class Contrast:
    """One kind of effect of one combination, on each figure."""

    of: Mapping[str, Estimate]  # empty if the combination has no such effect
    clear: Collection[str]  # the figures, after correcting for all the combinations


@dataclass(frozen=True)
class Measured:
    """A combination's effects, on one set of seeds."""

    ids: Combination
    name: str
    change: Contrast
    against_average: Contrast
    interaction: Contrast
    used: Estimate | None

    def columns(self, *kinds: str) -> Row:
        """The effects of these kinds, which are the names of the fields, as cells of a table."""
        found = {f"{name}_{kind}": each for kind in kinds for name, each in getattr(self, kind).of.items()}
        return found | {"used": self.used}


class Combinations:
    def __init__(self, evidence: TwistsEvidence, info: ScenarioInfo) -> None:
        self.cards = {row["id"]: row for row in info.pieces["twists"]}
        self.usual = evidence.no_twist  # in the first games
        # A run from before the study gave advice did not keep the fresh games' own figures.
        fresh_usual = evidence.advice and evidence.advice.fresh_usual
        self.fresh_usual = {name: fresh_usual.figures[name] for name in SHOWN} if fresh_usual else {}
        self.first_games, self.fresh_games = self.usual["rounds"].count, evidence.usual_seats[0].count
        self.first_note = f"From the first games, {self.first_games:,} with each."
        used = {each.ids: each.used.share() for each in evidence.screened if each.used}
        self.screened = self._measured(evidence.screened, used)
        self.fresh = {each.ids: each for each in self._measured(evidence.closer, {})}  # those played again
        self.singles = [each for each in self.screened if len(each.ids) == 1]
        self.pairs = [each for each in self.screened if len(each.ids) > 1]

    def name(self, ids: Combination) -> str:
        return " + ".join(marked(self.cards[each], self.cards[each]["label"]) for each in ids)

    def before_and_after(self, ids: Combination, figure: str) -> tuple[Estimate, Estimate]:
        """The figure with no twist and with these, in the fresh games. The second's interval is rough."""
        usual = SHOWN[figure].estimate((self.fresh_usual or self.usual)[figure])
        return usual, usual.shifted(self.fresh[ids].change.of[figure].value, usual.kind)

    def _measured(self, effects: Sequence[Effects], used: Mapping[Combination, Estimate]) -> list[Measured]:
        contrasts = zip(
            _contrasts([effect.change for effect in effects]),
            _contrasts([effect.against_average for effect in effects]),
            _contrasts([effect.interaction for effect in effects]),
            strict=True,
        )
        return [
            Measured(effect.ids, self.name(effect.ids), *own, used.get(effect.ids))
            for effect, own in zip(effects, contrasts, strict=True)
        ]


def _contrasts(samples: Sequence[Mapping[str, Sample]]) -> list[Contrast]:
    estimates = [{name: SHOWN[name].change(each) for name, each in own.items()} for own in samples]
    found = {(place, name): each for place, own in enumerate(estimates) for name, each in own.items()}
    clear = [(place, name) for place, name in clear_changes(found) if samples[place][name].count >= MIN_GAMES]
    return [Contrast(own, [name for at, name in clear if at == place]) for place, own in enumerate(estimates)]


def wrapped(name: str) -> str:
    return name.replace(" + ", " +\n")


# Every twist and pair: one matrix with a switch between figures, and the table behind it.


def pairs_section(found: Combinations, advice: Advice | None, *, as_matrix: bool) -> Section:
    table = _table(found, advice)
    headings = {"twists": "Twists"} | {name: each.label for name, each in SHOWN.items()}
    headings |= {
        name: f"Seat {name.removeprefix('seat_')}'s wins" for name in table[0] if name.startswith("seat_")
    }
    if not as_matrix:
        return Section(
            "pairs",
            "The game with each twist and combination",
            f"{found.first_note} * is a stand-in.",
            table,
            headings=headings,
        )
    views = {}
    for name, figure in SHOWN.items():
        changes = {each.ids: each.change.of[name] for each in found.screened}
        clear = [each.ids for each in found.screened if name in each.change.clear]
        views[figure.label] = _grid(found, changes, clear, change_axis(figure))
    if advice:
        changes = {each.ids: each.seats.changes[0] for each in advice.ranked}
        views["Seat 1's wins"] = _grid(
            found, changes, clear_changes(changes), "Change in seat 1's wins (percentage points)"
        )
    noticed = sum(
        "rounds" in pair.change.clear and is_noticeable(pair.change.of["rounds"], found.usual["rounds"])
        for pair in found.pairs
    )
    title = (
        f"Of {counted(len(found.pairs), 'pair')}, {noticed or 'none'} {'is' if noticed < 2 else 'are'} seen "
        "to change the length of a game noticeably"
    )
    note = (
        f"{found.first_note} Each cell is the change from a game with no twist. An outlined one is a twist "
        "alone, × is a pair that is not allowed, and grey is undecided."
    )
    return Section("pairs", title, note, table, chart_of(next(iter(views.values()))), headings, views=views)


def _table(found: Combinations, advice: Advice | None) -> list[Row]:
    """Absolute figures, with the game that has no twist first."""
    usual = {name: SHOWN[name].estimate(each) for name, each in found.usual.items()}
    seats: dict[Combination, list[Estimate]] = {}
    if advice:
        level = 1 / len(advice.usual.gaps)
        seats = {(): [gap.shifted(level, "share") for gap in advice.usual.gaps]}
        seats |= {each.ids: each.seats.shares for each in advice.ranked}

    def seat_cells(ids: Combination) -> Row:
        return {f"seat_{seat}": share for seat, share in enumerate(seats.get(ids, ()), start=1)}

    own = {each.ids: each.reading.figures for each in advice.ranked} if advice else {}
    rows = [{"twists": "No twist", **usual, **seat_cells(())}]
    for each in found.screened:
        # A change has a narrower interval than either side, so a run that kept only the changes gives none.
        absolute = {
            name: SHOWN[name].estimate(own[each.ids][name])
            if own
            else Estimate(usual[name].value + change.value, -math.inf, math.inf, usual[name].kind)
            for name, change in each.change.of.items()
        }
        rows.append(
            {
                "twists": each.name,
                **absolute,
                **seat_cells(each.ids),
                **each.columns("change", "against_average"),
            }
        )
    return rows


def _grid(
    found: Combinations, changes: Mapping[Combination, Estimate], clear: Collection[Combination], label: str
) -> Grid:
    """Each pair once, under the diagonal, on which the singles lie."""
    singles, played = found.singles, {frozenset(ids): ids for ids in changes}
    places = {
        (row.name, column.name): played.get(frozenset(row.ids + column.ids))
        for count, row in enumerate(singles, start=1)
        for column in singles[:count]
    }
    cells: dict[str, dict[str, Estimate]] = {single.name: {} for single in singles}
    for (row, column), ids in places.items():
        if ids:
            cells[row][column] = changes[ids]
    return grid_of(
        cells,
        label,
        columns=list(cells),
        greyed=[place for place, ids in places.items() if ids not in clear],
        marks={place: "×" for place, ids in places.items() if not ids},
        outlined=[(name, name) for name in cells],
        subjects={place: found.name(ids) for place, ids in places.items() if ids},
    )


# What the twists do to a game's figures, alone and together.

_FEW = 10  # rows


def effects(found: Combinations, name: str, some: Sequence[Measured], figure: str, where: str) -> Section:
    """`some` must all have been played again, since the title's figure is from fresh seeds."""
    shown = SHOWN[figure]
    title = f"{where}, none clearly changes {named(shown)}"
    clear = [each for each in some if figure in each.change.clear]
    if confirmed := [each for each in clear if found.fresh[each.ids].change.of[figure].excludes(0)]:
        top = max(confirmed, key=lambda each: abs(each.change.of[figure].value))
        most = " does most: it" if len(some) > 1 else ""
        title = f"{where}, {top.name}{most} takes {moved(shown, *found.before_and_after(top.ids, figure))}"
    elif clear:
        title = f"{where}, fresh games confirm no change in {named(shown)}"
    ranked = sorted(some, key=lambda each: each.change.of[figure].value)
    table = [{"twists": each.name, "change": each.change.of[figure], "used": each.used} for each in ranked]
    greyed = [wrapped(each.name) for each in some if figure not in each.change.clear]
    changes = {wrapped(each.name): each.change.of[figure] for each in ranked}
    note = (
        f"The title is from {counted(found.fresh_games, 'fresh game')}, and the chart and table from the "
        f"first {found.first_games:,}. Grey is undecided. A twist can lower scores just by ending the game "
        "sooner. In the table, 'used' is the share of seats that took up an optional twist."
    )
    chart = charts.dots({"": changes}, change_axis(shown), greyed=greyed)
    return Section(f"{name}_{figure}", title, note, table, chart)


def add_interactions(report: Report, found: Combinations) -> None:
    clear = [(pair, name) for pair in found.pairs for name in pair.interaction.clear]
    report.summary["interactions"] = [
        {"ids": each.ids, "figure": name, "interaction": each.interaction.of[name]} for each, name in clear
    ]
    if not found.pairs:
        return
    clear = [
        (each, name) for each, name in clear if is_noticeable(each.interaction.of[name], found.usual[name])
    ]
    odd = len({each.ids for each, _ in clear})
    title = (
        f"Of {counted(len(found.pairs), 'combination')}, {odd or 'none'} {'is' if odd < 2 else 'are'} seen "
        "to do "
        "noticeably more or less than the sum of the cards"
    )
    if len(found.pairs) == 1:
        title = (
            f"The combination {'does' if odd else 'is not seen to do'} noticeably more or less than the sum "
            "of its cards"
        )
    report.findings += [f"{title}.", *_largest_interaction(found, clear)]
    table = [
        {
            "twists": each.name,
            "figure": SHOWN[name].label,
            "beyond_the_sum": each.interaction.of[name],
            "on_fresh_games": found.fresh[each.ids].interaction.of[name] if each.ids in found.fresh else None,
        }
        for each, name in clear
    ]
    note = (
        f"{found.first_note} Corrected for the {len(found.pairs) * len(SHOWN)} comparisons, so that at most "
        "about one listed in twenty is luck."
    )
    report.sections.append(
        Section("interactions", title, note, table, filters=("figure",) if len(table) > _FEW else ())
    )


def _largest_interaction(found: Combinations, clear: Sequence[tuple[Measured, str]]) -> list[str]:
    def size(place: tuple[Measured, str]) -> float:
        each, name = place
        return size_of(each.interaction.of[name].value, found.usual[name])

    if not (again := [(each, name) for each, name in clear if each.ids in found.fresh]):
        return []
    top, name = max(again, key=size)
    together, beyond = found.fresh[top.ids].change.of[name], found.fresh[top.ids].interaction.of[name]
    if not beyond.excludes(0):  # fresh games do not confirm it
        return []
    summed = brief(together.shifted(-beyond.value, together.kind))
    return [
        f"{top.name} changes {named(SHOWN[name])} by {amount(SHOWN[name], together)}, where its cards "
        f"add up to {summed}."
    ]
