"""What the twists do to a game's figures, alone and together."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import counted
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.dinosaur_island.twists import SHOWN
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.dinosaur_island.twists.combinations import Study, columns, wrapped


def effects(study: Study, name: str, rows: Sequence[Row], figure: str, where: str) -> Section:
    """`rows` must all have been played again, since the title's figure is from fresh seeds."""
    top, label = max(rows, key=lambda row: abs(row["change"][figure].value)), SHOWN[figure].label.lower()
    title = f"{where}, none clearly changes the {label}"
    if top["change_clear"][figure]:
        again = study.fresh(top)["change"][figure]
        title = f"{where}, {study.name(top)} changes the {label} most: {again} on fresh seeds"
    ranked = sorted(rows, key=lambda row: row["change"][figure].value)
    table = [
        {"twists": study.name(row), "change": row["change"][figure], **columns(row, ())} for row in ranked
    ]
    greyed = [wrapped(study.name(row)) for row in rows if not row["change_clear"][figure]]
    changes = {wrapped(row["twists"]): row["change"] for row in table}
    note = (
        "The chart is the first pass, and grey is undecided. A twist can lower scores just by ending the "
        "game sooner. In the table, 'used' is the share of seats that took up an optional twist."
    )
    chart = charts.dots({"": changes}, f"Change in {label}", greyed=greyed)
    return Section(f"{name}_{figure}", title, note, table, chart)


def pair_map(study: Study, figure: str) -> Section:
    """The singles lie on the diagonal."""
    names = {row["ids"][0]: study.name(row) for row in study.singles}
    found = {frozenset(row["ids"]): row for row in study.screened}
    places = {(names[a], names[b]): found.get(frozenset((a, b))) for a in names for b in names}
    cells: dict[str, dict[str, Estimate]] = {name: {} for name in names.values()}
    for (one, other), row in places.items():
        cells[one] |= {other: row["change"][figure]} if row else {}
    label = SHOWN[figure].label.lower()
    chart = heat_map(
        cells,
        f"Change in {label}" + " (points)" * SHOWN[figure].is_share,
        columns=list(cells),
        greyed=[place for place, row in places.items() if row and not row["change_clear"][figure]],
        marks={place: "×" for place, row in places.items() if row is None},
        outlined=[(name, name) for name in cells],
    )
    table = [{"twist": name, **{column: row.get(column) for column in cells}} for name, row in cells.items()]
    note = (
        "Against no twist. The outlined diagonal is each twist alone, × is a conflict, * a stand-in, and "
        "grey is undecided."
    )
    clear = sum(row["change_clear"][figure] for row in study.pairs)
    title = f"Of the {counted(len(study.pairs), 'pair')}, {clear or 'none'} clearly change{'s' * (clear < 2)}"
    return Section(f"map_{figure}", f"{title} the {label}", note, table, chart)


def add_interactions(report: Report, study: Study) -> None:
    clear = [(row, name) for row in study.pairs for name in SHOWN if row["interaction_clear"][name]]
    report.summary["interactions"] = [
        {"ids": row["ids"], "figure": name, "interaction": row["interaction"][name]} for row, name in clear
    ]
    if not study.pairs:
        return
    odd = len({tuple(row["ids"]) for row, _ in clear})
    title = (
        f"Of the {counted(len(study.pairs), 'combination')}, {odd or 'none'} clearly "
        f"{'does' if odd < 2 else 'do'} more or less than the sum of the cards"
    )
    if len(study.pairs) == 1:
        differs = "clearly differs" if odd else "does not clearly differ"
        title = f"The combination {differs} from the sum of its cards"
    report.findings.append(f"{title}.{_largest_interaction(study, clear)}")
    table = [
        {
            "twists": study.name(row),
            "figure": SHOWN[name].label,
            "beyond_the_sum": row["interaction"][name],
            "on_fresh_seeds": study.fresh(row).get("interaction", {}).get(name),
        }
        for row, name in clear
    ]
    note = (
        f"Corrected for the {len(study.pairs) * len(SHOWN)} comparisons, so that at most about one listed in "
        "twenty is luck."
    )
    report.sections.append(Section("interactions", title, note, table))


def _largest_interaction(study: Study, clear: Sequence[tuple[Row, str]]) -> str:
    def size(place: tuple[Row, str]) -> float:
        row, name = place
        return float(abs(row["interaction"][name].value) / (study.usual[name].variance ** 0.5 or 1))

    if not (again := [(row, name) for row, name in clear if study.fresh(row)]):
        return ""
    row, name = max(again, key=size)
    together, beyond = (study.fresh(row)[kind][name] for kind in ("change", "interaction"))
    summed = together.shifted(-beyond.value, together.kind).plain
    return (
        f" {study.name(row)} departs most: on fresh seeds it changes the {SHOWN[name].label.lower()} by "
        f"{together.plain}{' points' * SHOWN[name].is_share}, where its cards alone add up to {summed}. "
        f"The gap is {beyond}{', which does not confirm it' * (not beyond.excludes(0))}."
    )
