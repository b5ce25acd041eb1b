"""The report on what changes do."""

from collections.abc import Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import counted, listed
from balance_reports.document.report import GameReport, Report, Row, ScenarioInfo, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import Figure, Figures, differences, measure, unpaired_change
from balance_reports.measure.rows import Rows
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import discoveries
from balance_reports.studies.sections.edited_cards import add_edited_cards
from balance_reports.studies.sections.robustness import add_checks
from balance_reports.studies.simulate import basis

_MOST_TOLD = 3  # changes, and figures of one change
_MOST_CHARTS, _CHARTS_OF_ONE_CHANGE = 6, 4
_FEWEST_FINDINGS = 3
_OTHER_COUNT = "With another number of players, a seat's change is that of its gap from an equal share."


def beyond_level(name: str, change: Estimate, level_change: float) -> Estimate:
    """Every seat wins less when a player joins. Only the change in its gap from an equal share is news."""
    return change.shifted(-level_change, change.kind) if name.startswith("seat_") else change


def gather(
    changed: Rows, baseline: Rows, figures: Figures, *, paired: bool = True, level_change: float = 0
) -> Row:
    """Each figure before and after, its change, and how large that is beside the spread between games."""
    before, after = measure(baseline, figures), measure(changed, figures)
    if paired:
        changes = {
            name: figures[name].change(each) for name, each in differences(changed, baseline, figures).items()
        }
    else:
        changes = {name: unpaired_change(after[name], before[name], figures[name]) for name in figures}
    told = {name: beyond_level(name, change, level_change) for name, change in changes.items()}
    return {
        name: {
            "before": before[name],
            "after": after[name],
            "plain_change": changes[name],
            "change": told[name],
            "size": _size(told[name], before[name], after[name]),
        }
        for name in figures
    }


def _size(change: Estimate, before: Sample, after: Sample) -> float:
    """What is sure of the change, in standard deviations of a game."""
    sure = 0.0 if not change.excludes(0) else min(abs(change.low), abs(change.high))
    return float(sure / (max(before.variance, after.variance) ** 0.5 or 1.0))


def headline(changes: Sequence[Row]) -> tuple[int, str]:
    """The change and the figure that moved most."""
    places = [(index, name) for index, change in enumerate(changes) for name in change["figures"]]
    return max(places, key=lambda place: changes[place[0]]["figures"][place[1]]["size"])


def _told(figure: Figure, change: Estimate) -> str:
    return f"{change}{' points' * figure.is_share} in {figure.label.lower()}"


def _other_count(change: Row) -> bool:
    """Whether it changes the number of players."""
    seat = change["figures"].get("seat_1")
    return bool(seat and seat["change"].value != seat["plain_change"].value)


def compare_report(evidence: Evidence, game: GameReport, facts: ScenarioInfo) -> Report:
    changes, figures = evidence["changes"], game.figures_at(facts.players)
    cards = evidence["cards"]
    report = Report(
        f"{facts.title}: what does the change do?",
        f"against {facts.description}",
        basis=basis(game, facts, checked=bool(evidence["checks"])),
    )
    report.basis["Pairing"] = (
        "Both sides played the same seeds, and each interval is that of the difference game by game."
        if evidence["paired"]
        else "The runs have different seeds, so they are compared unpaired, with wider intervals."
    ) + " A change is called clear only after correcting for the number of figures and changes."
    cells = [cell for change in changes for cell in change["figures"].values()]
    for cell, clear in zip(cells, discoveries([cell["change"].p_value for cell in cells]), strict=True):
        cell["clear"] = clear
    report.summary |= {
        "paired": evidence["paired"],
        "changes": [_summary(change, figures) for change in changes],
    }
    report.findings += _findings(changes, figures, 1 if "retuned" in changes[0] or cards else _MOST_TOLD)
    if any(map(_other_count, changes)):
        report.findings[0] += f" {_OTHER_COUNT}"
        report.basis["Seats"] = _OTHER_COUNT
    _add_charts(report, changes, figures, evidence["sweeps"])
    if "retuned" in changes[0]:
        _add_retuned(report, evidence, figures)
    report.sections.append(_every_figure(changes, figures))
    if cards:
        add_edited_cards(report, cards, game)
    index, name = evidence["headline"]
    if evidence["checks"]:
        what = f"The change in {figures[name].label.lower()} with {changes[index]['with']}"
        add_checks(report, what, "points" * figures[name].is_share, evidence["checks"])
    else:
        report.findings.append(
            "The largest change is one of strategy, so it was not checked with other players."
        )
    report.findings += game.caveat(facts)
    if len(report.findings) < _FEWEST_FINDINGS:
        report.findings.append(report.basis["Pairing"])
    report.games_to_replay["A game before the change"] = 1
    return report


def _summary(change: Row, figures: Figures) -> Row:
    def spelt_out(found: Mapping[str, Row]) -> Row:
        seats = [
            {
                "seat": int(name.removeprefix("seat_")),
                "win_share": cell["after"].share(),
                "win_share_change": cell["plain_change"],
                "gap_change": cell["change"],
            }
            for name, cell in found.items()
            if name.startswith("seat_")
        ]
        others = {name: cell for name, cell in found.items() if not name.startswith("seat_")}
        levels = {name: figures[name].estimate(cell["after"]) for name, cell in others.items()}
        return {
            "seats": seats,
            **levels,
            **{f"{name}_change": cell["change"] for name, cell in others.items()},
        }

    summary = {
        "with": change["with"],
        **spelt_out(change["figures"]),
        "clear": [name for name, cell in change["figures"].items() if cell["clear"]],
    }
    if "retuned" in change:
        summary |= {"retuned": spelt_out(change["retuned"]), "adapting_gains": change["exploit"]}
    return summary


def _findings(changes: Sequence[Row], figures: Figures, most: int) -> list[str]:
    def largest(change: Row) -> float:
        return float(max(cell["size"] for cell in change["figures"].values()))

    moved = [change for change in changes if any(cell["clear"] for cell in change["figures"].values())]
    told = changes if len(changes) <= most else sorted(changes, key=largest, reverse=True)[: max(1, most - 1)]
    findings = [_finding(change, figures) for change in told]
    if len(told) < len(changes):
        findings.insert(
            0,
            f"{len(moved)} of the {len(changes)} changes clearly move some figure; the largest "
            f"{'follow' if len(told) > 1 else 'follows'}.",
        )
    return findings


def _finding(change: Row, figures: Figures) -> str:
    found = change["figures"]
    clear = sorted((name for name in found if found[name]["clear"]), key=lambda name: -found[name]["size"])
    seats = [name for name in found if name.startswith("seat_")]
    seat = max(seats, key=lambda name: abs(found[name]["change"].value), default=next(iter(found)))
    if all(cell["change"].half_width == 0 == cell["change"].value for cell in found.values()):
        return (
            f"With {change['with']}, no figure differs in any game. Either that changes nothing, or these "
            "players never used it."
        )
    if not clear:
        return (
            f"With {change['with']}, no figure clearly moves; the "
            f"{'largest ' * bool(seats)}shift{' among the seats' * bool(seats)} is "
            f"{_told(figures[seat], found[seat]['change'])}."
        )
    named = list(dict.fromkeys([*clear[:_MOST_TOLD], *[seat] * (seat in clear)]))
    level = "" if seat in clear or not seats else " No seat's win share clearly moves."
    return (
        f"With {change['with']}, the largest changes are "
        f"{listed(_told(figures[name], found[name]['change']) for name in named)}.{level}"
    )


def _add_charts(report: Report, changes: Sequence[Row], figures: Figures, sweeps: Sequence[str]) -> None:
    shared = [name for name in figures if all(name in change["figures"] for change in changes)]
    seats = [name for name in shared if name.startswith("seat_")]
    others = sorted(
        set(shared) - set(seats), key=lambda name: (-max(c["figures"][name]["size"] for c in changes), name)
    )
    most = _MOST_CHARTS if len(changes) > 1 else _CHARTS_OF_ONE_CHANGE
    groups = [[name] for name in seats] if len(sweeps) == 2 or not seats else [seats]
    for group in [*groups, *([name] for name in others[: most - 1])]:
        cells = [(change, name, change["figures"][name]) for change in changes for name in group]
        change, name, top = max(cells, key=lambda each: abs(each[2]["change"].value))
        title = f"With {change['with']}: {_told(figures[name], top['change'])}"
        if not any(cell["clear"] for *_, cell in cells):
            title = f"No clear change in {'win shares' if len(group) > 1 else figures[name].label.lower()}"
        table = [_row(each, figures[key], cell) for each, key, cell in cells]
        note = (
            "Before the change: "
            + listed(
                f"{figures[key].label.lower()} {figures[key].estimate(changes[0]['figures'][key]['before'])}"
                for key in group
            )
            + "."
        )
        report.sections.append(
            Section(
                "seats" if len(group) > 1 else name,
                title,
                note,
                table,
                _chart(changes, {key: figures[key] for key in group}, sweeps),
            )
        )


def _chart(changes: Sequence[Row], figures: Figures, sweeps: Sequence[str]) -> charts.Chart:
    name, figure = next(iter(figures.items()))
    what = "win share" if len(figures) > 1 else figure.label.lower()
    axis = f"Change in {what}" + " (points)" * figure.is_share
    if len(sweeps) == 2:
        cells: dict[str, dict[str, Estimate]] = {}
        for change in changes:
            cells.setdefault(f"{sweeps[0]} = {change['at'][0]:g}", {})[f"{change['at'][1]:g}"] = change[
                "figures"
            ][name]["change"]
        unclear = {
            (f"{sweeps[0]} = {c['at'][0]:g}", f"{c['at'][1]:g}")
            for c in changes
            if not c["figures"][name]["clear"]
        }
        return heat_map(cells, f"{sweeps[1]}\n{axis}; grey is undecided", greyed=unclear)
    labels = {key: each.label.removesuffix("'s wins") * (len(figures) > 1) for key, each in figures.items()}
    if sweeps:
        curves = {labels[key]: {c["at"][0]: c["figures"][key]["change"] for c in changes} for key in figures}
        return charts.lines(curves, sweeps[0], axis, level=(0, "No change"), from_zero=False)
    # A lone change is named in the title.
    rows = {c["with"].replace(";", "\n") if len(changes) > 1 else "Change": c["figures"] for c in changes}
    series = {labels[key]: {row: found[key]["change"] for row, found in rows.items()} for key in figures}
    undecided = [row for row, found in rows.items() if not any(found[key]["clear"] for key in figures)]
    return charts.dots(series, axis, greyed=undecided)


def _row(change: Row, figure: Figure, cell: Row) -> Row:
    levels = {side: figure.estimate(cell[side]) for side in ("before", "after")}
    return {
        "with": change["with"],
        "figure": figure.label,
        **levels,
        "change": cell["change"],
        "clear": cell["clear"],
    }


def _every_figure(changes: Sequence[Row], figures: Figures) -> Section:
    table = [
        _row(change, figures[name], cell) for change in changes for name, cell in change["figures"].items()
    ]
    title = f"{sum(row['clear'] for row in table)} of {counted(len(table), 'figure')} clearly move"
    return Section("changes", title, "A change in a share is in points.", table)


def _add_retuned(report: Report, evidence: Evidence, figures: Figures) -> None:
    changes, (index, name) = evidence["changes"], evidence["headline"]
    top, figure = changes[index], figures[name]
    adapting = (
        f" Adapting alone is worth {top['exploit']} points of win share more under the change than without "
        "it."
    )
    report.findings.append(
        f"With both sides retuned on {top['tuning_games']:,} games each, {top['with']} gives "
        f"{_told(figure, top['retuned'][name]['change'])}, "
        f"against {top['figures'][name]['change']} with frozen players.{adapting if top['exploit'] else ''}"
    )
    table = [
        {
            "with": change["with"],
            "figure": figures[key].label,
            "frozen": cell["change"],
            "retuned": change["retuned"][key]["change"],
        }
        for change in changes
        for key, cell in change["figures"].items()
    ]
    series = {
        label: {c["with"]: c[key][name]["change"] for c in changes if name in c[key]}
        for label, key in (("Frozen players", "figures"), ("Retuned players", "retuned"))
    }
    axis = f"Change in {figure.label.lower()}" + " (points)" * figure.is_share
    note = "The intervals leave out the luck of the tuning itself: run it with another --seed to see that."
    title = f"With players who adapt: {_told(figure, top['retuned'][name]['change'])}"
    report.sections.append(Section("retuned", title, note, table, charts.dots(series, axis)))
