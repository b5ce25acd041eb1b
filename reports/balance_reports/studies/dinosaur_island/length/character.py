"""How a long game differs from a short one: its scores, its endings, and the styles that it suits."""

from collections.abc import Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.numbers import from_to
from balance_reports.document.prose import amount, heading, listed, moved, upper_first
from balance_reports.document.report import Report, Section
from balance_reports.measure.dinosaur_island.figures import FIGURES
from balance_reports.measure.dinosaur_island.length import LENGTHS, CellEvidence, LengthEvidence
from balance_reports.stats.changes import paired_change, unpaired_change
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.dinosaur_island.length.cells import estimate_of

_MOVES = ("winning_score", "comeback")
_CHARTS = {  # each figure's axis, and the other figures of its table
    "winning_score": ("VP", ("margin", "points_a_round")),
    "comeback": ("Won by the seat that was last at half-time (%)", ()),
    "sudden_end": ("Last round claims two or more objectives (%)", ()),
}


def add_character(report: Report, evidence: LengthEvidence, focus: Sequence[CellEvidence]) -> None:
    short, _, long = focus
    gains = {
        name: paired_change(each, is_share=True) for name, each in evidence.style_gains.items() if each.count
    }
    best = max(clear_changes(gains), key=lambda name: gains[name].value, default=None)
    styles = "no style clearly gains from the longer game"
    if best and gains[best].value > 0:
        wins = from_to(evidence.styles["short"][best].share(), evidence.styles["long"][best].share())
        styles = f"the style that gains most from a long game is {best}, whose wins go {wins}"
    changes = {
        name: unpaired_change(long.figures[name], short.figures[name], is_share=FIGURES[name].is_share)
        for name in _MOVES
    }
    if moves := listed(
        moved(FIGURES[name], estimate_of(short, name), estimate_of(long, name))
        for name in clear_changes(changes)
    ):
        report.findings.append(f"Going from short to long takes {moves}.")
    report.findings.append(f"{upper_first(styles)}.")
    report.sections += [_figure_section(name, evidence.cells, short, long) for name in _CHARTS]
    report.sections.append(_sources_section(focus))
    _add_styles(report, upper_first(styles), evidence, gains, short.players)


def _figure_section(
    name: str, cells: Sequence[CellEvidence], short: CellEvidence, long: CellEvidence
) -> Section:
    axis, others = _CHARTS[name]
    series = {
        length.capitalize(): {
            f"{cell.players} players": estimate_of(cell, name) for cell in cells if cell.objectives == length
        }
        for length in LENGTHS
    }
    table = [
        {
            "players": cell.players,
            "objectives": cell.objectives,
            **{key: estimate_of(cell, key) for key in (name, *others)},
        }
        for cell in cells
    ]
    title = (
        f"{FIGURES[name].label}: {amount(FIGURES[name], estimate_of(short, name))} in a short game, "
        f"{amount(FIGURES[name], estimate_of(long, name))} in a long one"
    )
    return Section(
        name, title, f"The title is for {short.players} players.", table, charts.bars(series, axis)
    )


def _sources_section(focus: Sequence[CellEvidence]) -> Section:
    sources = {
        heading(name): {cell.objectives: cell.sources[name].mean() for cell in focus}
        for name in focus[0].sources
    }
    grows = max(sources, key=lambda name: sources[name]["long"].value - sources[name]["short"].value)
    title = f"A longer game adds most to the VP from {grows.lower()}"
    if not sources[grows]["long"].low > sources[grows]["short"].high:
        title = "A longer game does not clearly add to any one source of VP"
    table = [{"source": name, **each} for name, each in sources.items()]
    note = f"For an average seat among {focus[0].players} players."
    return Section("sources", title, note, table, heat_map(sources, "VP"))


def _add_styles(
    report: Report, title: str, evidence: LengthEvidence, gains: Mapping[str, Estimate], players: int
) -> None:
    shares = {
        length: {name: each.share() for name, each in evidence.styles[length].items() if each.count}
        for length in LENGTHS
    }
    table = report.summary["styles"] = [
        {
            "style": name,
            **{length: each.get(name) for length, each in shares.items()},
            "long_less_short": gain,
        }
        for name, gain in gains.items()
    ]
    series = {length.capitalize(): each for length, each in shares.items()}
    chart = charts.dots(series, "Wins for each seat held (%)", level=(100 / players, "Equal share"))
    report.sections.append(Section("styles", title, "At tables drawn by lot from the styles.", table, chart))
