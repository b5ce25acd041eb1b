"""How often each faction or role wins: the rows of a table that the kit deals to the seats."""

from collections.abc import Mapping

from balance_reports.evidence.contest import lone_seats
from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.kit.figures import results_by_faction
from balance_reports.page import charts
from balance_reports.page.numbers import hedged
from balance_reports.page.prose import listed, lower_first, upper_first
from balance_reports.page.report import Report, Row, Section, Statement
from balance_reports.sections.networks import add_disagreement
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import largest

_MAX_DRAWN, _MAX_NAMED = 30, 4


def add_factions(report: Report, dealt: FigureInfo, sums: Sums, info: ScenarioInfo) -> None:
    """Add each faction's wins, or in a solo game that cannot be lost, its score."""
    is_for_score = info.contest.is_for_score(info.players)
    column, word = ("score", "Score") if is_for_score else ("win_share", "Wins")
    samples, sign = results_by_faction(dealt, sums, column), info.contest.sign if is_for_score else 1
    pieces = {piece["id"]: piece for piece in info.pieces[dealt.table]}
    labels = [piece["label"] for piece in pieces.values()]
    table: list[Row] = [
        {
            "id": name,
            "name": label if labels.count(label := pieces[name]["label"]) == 1 else f"{label} ({name})",
            "games": sample.count,
            column: sample.mean() if is_for_score else sample.share(),
        }
        for name, sample in sorted(samples.items(), key=lambda item: -sign * item[1].average)
    ]
    report.summary.setdefault("dealt", {})[dealt.name] = table
    noun, found = lower_first(dealt.label), {row["name"]: row[column] for row in table}
    title, note = f"{word} by {noun}", "Each figure is of the games in which that one was dealt."
    if info.has_chosen_factions:
        note += f" --factions chose for some seats, so this measures seat and {noun} together."
    elif len(table) > 1 and sums.games >= FEW_GAMES:
        title = _furthest_apart(found, noun, info)
        report.findings.insert(0, f"{title}.")
        note += " They were dealt by lot, so no seat or player favours one."
        add_disagreement(report, {f"the {word.lower()} as {name}": own for name, own in found.items()})
    axis = "Average score" if is_for_score else "Share of its games won (%)"
    chart = charts.bars({"": found}, axis) if 1 < len(table) <= _MAX_DRAWN else None
    shown = [row | {"does": pieces[row["id"]]["text"]} for row in table]
    headings = {"name": dealt.label, "does": "What it does", "games": "Games", column: word}
    section = Section(f"dealt_{dealt.name}", title, note, shown, chart, headings=headings)
    length = [other.name for other in report.sections].index("rounds")
    report.sections.insert(length, section)  # Who wins comes before how long it takes.


def _furthest_apart(found: Mapping[str, Estimate], noun: str, info: ScenarioInfo) -> str:
    """Name the highest and the lowest if they surely differ, allowing for their being picked out of many."""
    floors = {name: largest([own] * len(found)).low for name, own in found.items()}
    ceilings = {name: -largest([own.times(-1)] * len(found)).low for name, own in found.items()}
    top, bottom = max(floors, key=floors.__getitem__), min(ceilings, key=ceilings.__getitem__)
    contest, high, low = info.contest, hedged(found[top]), hedged(found[bottom])
    if not floors[top] > ceilings[bottom]:
        return f"No {noun} is shown to do better than another"
    # Roles that win and lose together have one figure, and naming only one of them would single it out.
    top, bottom = (
        " or ".join([name for name in found if found[name].value == found[end].value][:_MAX_NAMED])
        for end in (top, bottom)
    )
    if contest.is_for_score(info.players):
        return f"The {noun} matters: the average score is {high} as {top}, and {low} as {bottom}"
    who, holding = ("the table", "with") if contest.is_cooperative and info.players > 1 else ("a seat", "as")
    return f"The {noun} matters: {who} wins {high} of its games {holding} {top}, and {low} {holding} {bottom}"


def reword_for_chosen(report: Report, info: ScenarioInfo) -> None:
    """With factions tied to seats, a seat's wins say nothing of the order of play."""
    if not (info.has_chosen_factions and report.summary.get("verdict")) or info.has_trained_network:
        return
    sides = info.contest.sides or lone_seats(info.players)
    rows = report.summary["sides" if info.contest.sides else "seats"]
    wins = listed(
        f"{side.does('wins', 'win')} {hedged(row['win_share'])}"
        for side, row in zip(sides, rows, strict=True)
    )
    sentence = {
        "fair": "This match-up is even.",
        "unfair": "This match-up is uneven.",
        "undecided": "These games cannot tell whether this match-up is even.",
    }[report.summary["verdict"]]
    report.answer = Statement(sentence, f"{upper_first(wins)}. That is with {info.phrases['factions']}.")
    if report.summary["verdict"] != "undecided":
        report.advice = Statement(
            "Do not judge the seats or the factions by this, since it measures both together.",
            "Without --factions they are dealt by lot, which shows each apart.",
        )
