"""What the twists do to a game's figures, alone and together."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import rounded, shown
from balance_reports.document.prose import change_axis, counted
from balance_reports.document.report import Report, Section
from balance_reports.measure.dinosaur_island.twists import SHOWN, size_of
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations, Measured, wrapped


def effects(found: Combinations, name: str, some: Sequence[Measured], figure: str, where: str) -> Section:
    """`some` must all have been played again, since the title's figure is from fresh seeds."""
    top, label = max(some, key=lambda each: abs(each.change.of[figure].value)), SHOWN[figure].label.lower()
    title = f"{where}, none clearly changes the {label}"
    if figure in top.change.clear:
        again = found.fresh[top.ids].change.of[figure]
        title = f"{where}, {top.name} changes the {label} most: {shown(again)} on fresh seeds"
    ranked = sorted(some, key=lambda each: each.change.of[figure].value)
    table = [{"twists": each.name, "change": each.change.of[figure], "used": each.used} for each in ranked]
    greyed = [wrapped(each.name) for each in some if figure not in each.change.clear]
    changes = {wrapped(each.name): each.change.of[figure] for each in ranked}
    note = (
        "The chart is the first pass, and grey is undecided. A twist can lower scores just by ending the "
        "game sooner. In the table, 'used' is the share of seats that took up an optional twist."
    )
    chart = charts.dots({"": changes}, f"Change in {label}", greyed=greyed)
    return Section(f"{name}_{figure}", title, note, table, chart)


def pair_map(found: Combinations, figure: str) -> Section:
    """A matrix of the pairs, with the singles on its diagonal."""
    names = {each.ids[0]: each.name for each in found.singles}
    played = {frozenset(each.ids): each for each in found.screened}
    places = {(names[a], names[b]): played.get(frozenset((a, b))) for a in names for b in names}
    cells: dict[str, dict[str, Estimate]] = {name: {} for name in names.values()}
    for (one, other), each in places.items():
        if each:
            cells[one][other] = each.change.of[figure]
    chart = heat_map(
        cells,
        change_axis(SHOWN[figure]),
        columns=list(cells),
        greyed=[place for place, each in places.items() if each and figure not in each.change.clear],
        marks={place: "×" for place, each in places.items() if each is None},
        outlined=[(name, name) for name in cells],
    )
    table = [{"twist": name, **{column: row.get(column) for column in cells}} for name, row in cells.items()]
    note = (
        "Against no twist. The outlined diagonal is each twist alone, × is a conflict, * a stand-in, and "
        "grey is undecided."
    )
    clear = sum(figure in each.change.clear for each in found.pairs)
    title = (
        f"Of the {counted(len(found.pairs), 'pair')}, {clear or 'none'} clearly "
        f"{'changes' if clear < 2 else 'change'} the {SHOWN[figure].label.lower()}"
    )
    return Section(f"map_{figure}", title, note, table, chart)


def add_interactions(report: Report, found: Combinations) -> None:
    clear = [(each, name) for each in found.pairs for name in each.interaction.clear]
    report.summary["interactions"] = [
        {"ids": each.ids, "figure": name, "interaction": each.interaction.of[name]} for each, name in clear
    ]
    if not found.pairs:
        return
    odd = len({each.ids for each, _ in clear})
    title = (
        f"Of the {counted(len(found.pairs), 'combination')}, {odd or 'none'} clearly "
        f"{'does' if odd < 2 else 'do'} more or less than the sum of the cards"
    )
    if len(found.pairs) == 1:
        differs = "clearly differs" if odd else "does not clearly differ"
        title = f"The combination {differs} from the sum of its cards"
    report.findings.append(f"{title}.{_largest_interaction(found, clear)}")
    table = [
        {
            "twists": each.name,
            "figure": SHOWN[name].label,
            "beyond_the_sum": each.interaction.of[name],
            "on_fresh_seeds": found.fresh[each.ids].interaction.of[name] if each.ids in found.fresh else None,
        }
        for each, name in clear
    ]
    note = (
        f"Corrected for the {len(found.pairs) * len(SHOWN)} comparisons, so that at most about one listed in "
        "twenty is luck."
    )
    report.sections.append(Section("interactions", title, note, table))


def _largest_interaction(found: Combinations, clear: Sequence[tuple[Measured, str]]) -> str:
    def size(place: tuple[Measured, str]) -> float:
        each, name = place
        return size_of(each.interaction.of[name].value, found.usual[name])

    if not (again := [(each, name) for each, name in clear if each.ids in found.fresh]):
        return ""
    top, name = max(again, key=size)
    together, beyond = found.fresh[top.ids].change.of[name], found.fresh[top.ids].interaction.of[name]
    summed = rounded(together.shifted(-beyond.value, together.kind))
    return (
        f" {top.name} departs most: on fresh seeds it changes the {SHOWN[name].label.lower()} by "
        f"{rounded(together)}{' points' if SHOWN[name].is_share else ''}, where its cards alone add up to "
        f"{summed}. The gap is {shown(beyond)}{'' if beyond.excludes(0) else ', which does not confirm it'}."
    )
