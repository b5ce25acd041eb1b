"""The sections of the `length` report on how long and short games differ, on playtests, and on objectives."""

import math
from collections.abc import Mapping, Sequence

from balance_reports.dinosaur_island.figures import FIGURES
from balance_reports.dinosaur_island.length.evidence import (
    LENGTHS,
    CellEvidence,
    LengthEvidence,
    LoggedPlaytest,
    ObjectiveEvidence,
    half_claimed,
    plays_like,
    playtest_gap,
)
from balance_reports.dinosaur_island.simulate.course import objective_names
from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.numbers import brief, from_to, shown
from balance_reports.page.prose import amount, counted, heading, listed, moved, span, upper_first
from balance_reports.page.report import Report, Row, Section
from balance_reports.stats.estimates import MIN_GAMES, Estimate, paired_change, share_of, unpaired_change
from balance_reports.stats.verdicts import clear_changes

_MOVES = ("winning_score", "comeback")
_CHARTS = {  # Each figure has the label of its axis, and the other figures of its table.
    "winning_score": ("VP", ("margin", "points_a_round")),
    "comeback": ("Won by the seat that was last at half-time (%)", ()),
    "sudden_end": ("Last round claims two or more objectives (%)", ()),
}
# Real and simulated games that are within these gaps agree, for a designer's purposes.
_CLOSE = {"rounds": 1.0, "winning_score": 15.0}
_MAX_NAMED = 2
_MAX_ROUNDS = 10  # The table of claims has a column for at most this many rounds.


def cell_name(cell: CellEvidence) -> str:
    return f"{cell.players} players, {cell.objectives}"


def estimate_of(cell: CellEvidence, figure: str) -> Estimate:
    return FIGURES[figure].estimate(cell.figures[figure])


def add_character(report: Report, evidence: LengthEvidence, focus: Sequence[CellEvidence]) -> None:
    short, _, long = focus
    gains = {
        name: paired_change(gain, is_share=True) for name, gain in evidence.style_gains.items() if gain.count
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
        if any(cell.sources[name].squares for cell in focus)
    }
    grows = max(sources, key=lambda name: sources[name]["long"].value - sources[name]["short"].value)
    title = f"A longer game adds most to the VP from {grows.lower()}"
    if not sources[grows]["long"].low > sources[grows]["short"].high:
        title = "A longer game does not clearly add to any one source of VP"
    table = [{"source": name, **source} for name, source in sources.items()]
    note = f"For an average seat among {focus[0].players} players."
    return Section("sources", title, note, table, heat_map(sources, "VP"))


def _add_styles(
    report: Report, title: str, evidence: LengthEvidence, gains: Mapping[str, Estimate], players: int
) -> None:
    shares = {
        length: {name: wins.share() for name, wins in evidence.styles[length].items() if wins.count}
        for length in LENGTHS
    }
    table = report.summary["styles"] = [
        {
            "style": name,
            **{length: share.get(name) for length, share in shares.items()},
            "long_less_short": gain,
        }
        for name, gain in gains.items()
    ]
    series = {length.capitalize(): share for length, share in shares.items()}
    chart = charts.dots(series, "Wins for each seat held (%)", level=(100 / players, "Equal share"))
    report.sections.append(Section("styles", title, "At tables drawn by lot from the styles.", table, chart))


def _agreement(gap: Estimate, figure: str) -> str:
    if -_CLOSE[figure] <= gap.low and gap.high <= _CLOSE[figure]:
        return "agree"
    return "disagree" if gap.excludes(0) else "cannot tell"


def add_playtests(report: Report, playtests: Sequence[LoggedPlaytest], cells: Sequence[CellEvidence]) -> None:
    gaps = {figure: gap for figure in _CLOSE if (gap := playtest_gap(playtests, cells, figure))}
    verdicts = {figure: _agreement(gap, figure) for figure, gap in gaps.items()}
    report.summary["playtests"] = {
        "games": len(playtests),
        **{figure: {"gap": gap, "verdict": verdicts[figure]} for figure, gap in gaps.items()},
    }
    phrases = {"agree": "agree", "disagree": "disagree", "cannot tell": "may or may not agree"}
    sentences = [
        f"Your {counted(len(playtests), 'playtest')} and our games {phrases[verdicts[figure]]} on the "
        f"{figure.replace('_', ' ')}, where they differ by {shown(gap)}"
        for figure, gap in gaps.items()
    ]
    report.findings[:0] = [f"{sentence}." for sentence in sentences]
    ours = {(cell.players, cell.objectives): cell.figures for cell in cells}
    table = [
        {
            **game.model_dump(),
            **{
                f"simulated_{figure}": ours[game.players, game.objectives][figure].mean() for figure in _CLOSE
            },
        }
        for game in playtests
    ]
    note = (
        f"They agree if the gap is surely within {_CLOSE['rounds']:g} round, or {_CLOSE['winning_score']:g} "
        "VP."
    )
    report.sections.insert(1, Section("playtests", sentences[0], note, table, is_pick=True))


def add_objectives(report: Report, evidence: LengthEvidence, info: ScenarioInfo) -> None:
    first, again = map(plays_like, evidence.paces)
    misfits = {name: like for name, like in first.items() if again.get(name) == like}
    cards = {row["id"]: row for row in info.pieces["objectives"]}
    report.summary["objectives"], labels = [], dict[str, str]()
    for length in LENGTHS:
        labels |= objective_names([row for row in cards.values() if row["length"] == length])
        found = dict(sorted(evidence.objectives[length].items(), key=lambda item: _slowness(item[1])))
        table = [
            _row(name, labels[name], length, objective, misfits.get(name, length))
            for name, objective in found.items()
        ]
        for row in table if evidence.played_on else ():
            longer = evidence.paces[1][length].get(row["id"])
            row["half_claimed_playing_on"] = half_claimed(longer) if longer else None
        report.summary["objectives"] += table
        labelled = {labels[name]: objective for name, objective in found.items()}
        report.sections += [
            _claims_section(length, labelled, info.players),
            _lengthening_section(length, labelled, table),
        ]
    if misfits:
        clause = _misfits(misfits, cards, labels, len(report.summary["objectives"]))
        report.findings.append(f"With {info.players} players, {clause}.")
        table = [
            {"objective": labels[name], "printed_as": cards[name]["length"], "plays_like": like}
            for name, like in misfits.items()
        ]
        note = f"By when half of all games claim it, with {info.players} players, on two sets of games."
        report.sections.insert(1, Section("misfits", "Objectives that play like another length", note, table))
    else:
        report.findings.append(
            f"With {info.players} players, no objective clearly plays like another length."
        )


def _slowness(objective: ObjectiveEvidence) -> tuple[float, float]:
    return half_claimed(objective).value, sum(objective.unclaimed.values()) / objective.dealt


def _misfits(
    misfits: Mapping[str, str], cards: Mapping[str, PieceInfo], labels: Mapping[str, str], total: int
) -> str:
    # Published cards come first, since a stand-in's pace says nothing about the game in the box.
    named = sorted(misfits, key=lambda name: (cards[name]["source"] == "estimated", name))
    likes = listed(
        f"'{labels[name]}' ({cards[name]['length']}) like a {misfits[name]} one"
        for name in named[:_MAX_NAMED]
    )
    such = ", such as" if len(named) > _MAX_NAMED else ":"
    verb = "plays" if len(misfits) == 1 else "play"
    return f"{len(misfits)} of the {total} objectives {verb} like another length{such} {likes}"


def _row(name: str, label: str, length: str, found: ObjectiveEvidence, like: str) -> Row:
    return {
        "id": name,
        "objective": label,
        "length": length,
        "claimed": share_of(sum(found.claimed.values()), found.dealt),
        "shared": found.shared.share(),
        "half_claimed_by": half_claimed(found),
        "lengthens": found.lengthens,
        "plays_like": like,
    }


def _claims_section(length: str, found: Mapping[str, ObjectiveEvidence], players: int) -> Section:
    """The section on when objectives are claimed. `found` is keyed by label, with the quickest first."""
    last = min(
        _MAX_ROUNDS,
        max(at for objective in found.values() for at in (*objective.claimed, *objective.unclaimed)),
    )
    cells = {
        label: {
            by: share_of(sum(count for at, count in objective.claimed.items() if at <= by), objective.dealt)
            for by in range(1, last + 1)
        }
        for label, objective in found.items()
    }
    table = [
        {"objective": label, **{f"by_round_{by}": share for by, share in cell.items()}}
        for label, cell in cells.items()
    ]
    labels = list(found)
    title = f"{length.capitalize()}: '{labels[0]}' goes first, and '{labels[-1]}' last"
    if not half_claimed(found[labels[0]]).high < half_claimed(found[labels[-1]]).low:
        title = f"{length.capitalize()}: when each objective is claimed"
    note = f"With {players} players: per cent of all the games in which it was dealt. * is a stand-in."
    return Section(f"claims_{length}", title, note, table, heat_map(cells, "Claimed by round (%)"))


def _lengthening_section(
    length: str, found: Mapping[str, ObjectiveEvidence], table: Sequence[Row]
) -> Section:
    ranked = sorted(found.items(), key=lambda item: item[1].lengthens.value)
    changes = {
        label: objective.lengthens for label, objective in ranked if math.isfinite(objective.lengthens.value)
    }
    clear = [label for label in clear_changes(changes) if found[label].dealt >= MIN_GAMES]
    title = f"{length.capitalize()}: no objective clearly lengthens or shortens the game"
    if clear:
        least, most = brief(changes[clear[0]]), brief(changes[clear[-1]])
        title = f"{length.capitalize()}: an objective that clearly matters adds {span(least, most)} rounds"
    note = (
        "Games with the objective against games without it. The table also gives how often a claim is "
        "shared, and what length it plays like."
    )
    chart = charts.dots({"": changes}, "Rounds added when it is dealt", greyed=changes.keys() - clear)
    return Section(f"objectives_{length}", title, note, table, chart if changes else None)
