"""The sections on what the twists do to a game's figures, alone and in pairs."""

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
from balance_reports.page.charts import Grid, chart_of, grid_of
from balance_reports.page.numbers import brief
from balance_reports.page.prose import amount, change_axis, counted, marked, moved, named
from balance_reports.page.report import Report, Row, Section
from balance_reports.stats.estimates import MIN_GAMES, Estimate, Sample
from balance_reports.stats.verdicts import clear_changes, is_noticeable

_MAX_UNFILTERED_ROWS = 10  # A table with more rows than this gets a filter.


@dataclass(frozen=True)
class Contrast:
    """One kind of effect of one combination, on each figure."""

    of: Mapping[str, Estimate]  # This is empty if the combination has no such effect.
    clear: Collection[str]  # These figures change clearly, after correcting for the number of combinations.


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
        """The effects of these kinds as cells of a table. Each kind is the name of a field."""
        found = {
            f"{name}_{kind}": estimate for kind in kinds for name, estimate in getattr(self, kind).of.items()
        }
        return found | {"used": self.used}


class Combinations:
    def __init__(self, evidence: TwistsEvidence, info: ScenarioInfo) -> None:
        self.cards = {row["id"]: row for row in info.pieces["twists"]}
        self.usual = evidence.no_twist  # These are the figures with no twist, in the first games.
        # A run from before the study gave advice did not keep the fresh games' own figures.
        fresh_usual = evidence.advice and evidence.advice.fresh_usual
        self.fresh_usual = {name: fresh_usual.figures[name] for name in SHOWN} if fresh_usual else {}
        self.first_games, self.fresh_games = self.usual["rounds"].count, evidence.usual_seats[0].count
        self.first_note = f"From the first games, {self.first_games:,} with each."
        used = {
            combination.ids: combination.used.share() for combination in evidence.screened if combination.used
        }
        self.screened = self._measured(evidence.screened, used)
        # These combinations were played again on fresh seeds.
        self.fresh = {combination.ids: combination for combination in self._measured(evidence.closer, {})}
        self.singles = [combination for combination in self.screened if len(combination.ids) == 1]
        self.pairs = [combination for combination in self.screened if len(combination.ids) > 1]

    def name(self, ids: Combination) -> str:
        return " + ".join(marked(self.cards[twist], self.cards[twist]["label"]) for twist in ids)

    def before_and_after(self, ids: Combination, figure: str) -> tuple[Estimate, Estimate]:
        """The figure with no twist and with these twists, in the fresh games.

        The second interval is rough.
        """
        baseline = SHOWN[figure].estimate((self.fresh_usual or self.usual)[figure])
        return baseline, baseline.shifted(self.fresh[ids].change.of[figure].value, baseline.kind)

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
    estimates = [{name: SHOWN[name].change(sample) for name, sample in own.items()} for own in samples]
    found = {(place, name): estimate for place, own in enumerate(estimates) for name, estimate in own.items()}
    clear = [(place, name) for place, name in clear_changes(found) if samples[place][name].count >= MIN_GAMES]
    return [Contrast(own, [name for at, name in clear if at == place]) for place, own in enumerate(estimates)]


def wrapped(name: str) -> str:
    return name.replace(" + ", " +\n")


def pairs_section(found: Combinations, advice: Advice | None, *, as_matrix: bool) -> Section:
    table = _table(found, advice)
    headings = {"twists": "Twists"} | {name: figure.label for name, figure in SHOWN.items()}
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
        changes = {combination.ids: combination.change.of[name] for combination in found.screened}
        clear = [combination.ids for combination in found.screened if name in combination.change.clear]
        views[figure.label] = _grid(found, changes, clear, change_axis(figure))
    if advice:
        changes = {candidate.ids: candidate.seats.changes[0] for candidate in advice.ranked}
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
    """The table of absolute figures, starting with the game that has no twist."""
    baseline = {name: SHOWN[name].estimate(sample) for name, sample in found.usual.items()}
    seats: dict[Combination, list[Estimate]] = {}
    if advice:
        level = 1 / len(advice.usual.gaps)
        seats = {(): [gap.shifted(level, "share") for gap in advice.usual.gaps]}
        seats |= {candidate.ids: candidate.seats.shares for candidate in advice.ranked}

    def seat_cells(ids: Combination) -> Row:
        return {f"seat_{seat}": share for seat, share in enumerate(seats.get(ids, ()), start=1)}

    own = {candidate.ids: candidate.reading.figures for candidate in advice.ranked} if advice else {}
    rows = [{"twists": "No twist", **baseline, **seat_cells(())}]
    for combination in found.screened:
        # A change has a narrower interval than either side, so a run that kept only changes gives no
        # interval.
        absolute = {
            name: SHOWN[name].estimate(own[combination.ids][name])
            if own
            else Estimate(baseline[name].value + change.value, -math.inf, math.inf, baseline[name].kind)
            for name, change in combination.change.of.items()
        }
        rows.append(
            {
                "twists": combination.name,
                **absolute,
                **seat_cells(combination.ids),
                **combination.columns("change", "against_average"),
            }
        )
    return rows


def _grid(
    found: Combinations, changes: Mapping[Combination, Estimate], clear: Collection[Combination], label: str
) -> Grid:
    """A matrix with each pair once, under the diagonal, and the single twists on the diagonal."""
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


def effects(found: Combinations, name: str, some: Sequence[Measured], figure: str, where: str) -> Section:
    """The section on one figure.

    All of `some` must have been played again, since the title quotes fresh seeds.
    """
    shown = SHOWN[figure]
    title = f"{where}, none clearly changes {named(shown)}"
    clear = [combination for combination in some if figure in combination.change.clear]
    if confirmed := [
        combination for combination in clear if found.fresh[combination.ids].change.of[figure].excludes(0)
    ]:
        top = max(confirmed, key=lambda combination: abs(combination.change.of[figure].value))
        most = " does most: it" if len(some) > 1 else ""
        title = f"{where}, {top.name}{most} takes {moved(shown, *found.before_and_after(top.ids, figure))}"
    elif clear:
        title = f"{where}, fresh games confirm no change in {named(shown)}"
    ranked = sorted(some, key=lambda combination: combination.change.of[figure].value)
    table = [
        {"twists": combination.name, "change": combination.change.of[figure], "used": combination.used}
        for combination in ranked
    ]
    greyed = [wrapped(combination.name) for combination in some if figure not in combination.change.clear]
    changes = {wrapped(combination.name): combination.change.of[figure] for combination in ranked}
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
        {"ids": pair.ids, "figure": name, "interaction": pair.interaction.of[name]} for pair, name in clear
    ]
    if not found.pairs:
        return
    clear = [
        (pair, name) for pair, name in clear if is_noticeable(pair.interaction.of[name], found.usual[name])
    ]
    odd = len({pair.ids for pair, _ in clear})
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
            "twists": pair.name,
            "figure": SHOWN[name].label,
            "beyond_the_sum": pair.interaction.of[name],
            "on_fresh_games": found.fresh[pair.ids].interaction.of[name] if pair.ids in found.fresh else None,
        }
        for pair, name in clear
    ]
    note = (
        f"{found.first_note} Corrected for the {len(found.pairs) * len(SHOWN)} comparisons, so that at most "
        "about one listed in twenty is luck."
    )
    report.sections.append(
        Section(
            "interactions",
            title,
            note,
            table,
            filters=("figure",) if len(table) > _MAX_UNFILTERED_ROWS else (),
        )
    )


def _largest_interaction(found: Combinations, clear: Sequence[tuple[Measured, str]]) -> list[str]:
    def size(place: tuple[Measured, str]) -> float:
        pair, name = place
        return size_of(pair.interaction.of[name].value, found.usual[name])

    if not (again := [(pair, name) for pair, name in clear if pair.ids in found.fresh]):
        return []
    top, name = max(again, key=size)
    together, beyond = found.fresh[top.ids].change.of[name], found.fresh[top.ids].interaction.of[name]
    if not beyond.excludes(0):  # Fresh games do not confirm the interaction.
        return []
    summed = brief(together.shifted(-beyond.value, together.kind))
    return [
        f"{top.name} changes {named(SHOWN[name])} by {amount(SHOWN[name], together)}, where its cards "
        f"add up to {summed}."
    ]
