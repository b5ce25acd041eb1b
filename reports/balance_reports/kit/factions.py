"""How often each faction or role wins: the rows of a table that the kit deals to the seats."""

from collections.abc import Mapping

from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.kit.figures import results_by_faction
from balance_reports.page import charts
from balance_reports.page.numbers import hedged
from balance_reports.page.prose import listed, lower_first
from balance_reports.page.report import Report, Row, Section, Statement
from balance_reports.stats.estimates import FEW_GAMES, Sample
from balance_reports.stats.verdicts import largest

_MAX_DRAWN = 30


def add_factions(report: Report, dealt: FigureInfo, sums: Sums, info: ScenarioInfo) -> None:
    pieces = {piece["id"]: piece for piece in info.pieces[dealt.table]}
    wins = dict(
        sorted(results_by_faction(dealt, sums, "win_share").items(), key=lambda item: -item[1].average)
    )
    labels = [piece["label"] for piece in pieces.values()]
    names = {
        name: piece["label"] if labels.count(piece["label"]) == 1 else f"{piece['label']} ({name})"
        for name, piece in pieces.items()
    }
    table: list[Row] = [
        {"id": name, "name": names[name], "games": won.count, "win_share": won.share()}
        for name, won in wins.items()
    ]
    report.summary.setdefault("dealt", {})[dealt.name] = table
    noun, is_chosen = lower_first(dealt.label), bool(info.options.get("factions"))
    title = f"Wins by {noun}"
    note = "Each is out of the games that it was dealt in."
    if is_chosen:
        note += f" --factions tied some to a seat, so this measures seat and {noun} together."
    elif len(wins) > 1 and sums.games >= FEW_GAMES:
        title = _furthest_apart({names[name]: won for name, won in wins.items()}, noun)
        report.findings.insert(0, f"{title}.")
        note += " They were dealt by lot, so no seat or player favours one."
    shares = {row["name"]: row["win_share"] for row in table}
    chart = charts.bars({"": shares}, "Share of its games won (%)") if 1 < len(table) <= _MAX_DRAWN else None
    shown = [row | {"does": pieces[row["id"]]["text"]} for row in table]
    headings = {"name": dealt.label, "does": "What it does", "games": "Games", "win_share": "Wins"}
    report.sections.append(Section(f"wins_by_{dealt.name}", title, note, shown, chart, headings=headings))


def _furthest_apart(ranked: Mapping[str, Sample], noun: str) -> str:
    """Name the best and the worst if they surely differ, allowing for their being picked out of many."""
    shares = {name: won.share() for name, won in ranked.items()}
    tops = {name: largest([share] * len(shares)).low for name, share in shares.items()}
    bottoms = {name: -largest([share.times(-1)] * len(shares)).low for name, share in shares.items()}
    best, worst = max(tops, key=tops.__getitem__), min(bottoms, key=bottoms.__getitem__)
    if tops[best] <= bottoms[worst]:
        return f"No {noun} is shown to win more often than another"
    return (
        f"The {noun} matters: {hedged(shares[best])} of games are won with {best}, "
        f"and {hedged(shares[worst])} with {worst}"
    )


def reword_for_chosen(report: Report, info: ScenarioInfo) -> None:
    """With factions tied to seats, a seat's wins say nothing of the order of play."""
    if not (info.options.get("factions") and report.summary.get("verdict")) or info.has_trained_network:
        return
    wins = listed(f"seat {row['seat']} wins {hedged(row['win_share'])}" for row in report.summary["seats"])
    sentence = {
        "fair": "This match-up is even.",
        "unfair": "This match-up is uneven.",
        "undecided": "These games cannot tell whether this match-up is even.",
    }[report.summary["verdict"]]
    report.answer = Statement(sentence, f"With {info.phrases['factions']}, {wins}.")
    if report.summary["verdict"] != "undecided":
        report.advice = Statement(
            "Do not judge the seats or the factions by this, since it measures both together.",
            "Without --factions they are dealt by lot, which shows each apart.",
        )
