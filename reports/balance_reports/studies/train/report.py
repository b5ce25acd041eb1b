"""The report on a network's training."""

from collections.abc import Mapping, Sequence

from balance_reports.evidence.matches import places_in
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import from_to
from balance_reports.page.prose import counted, listed, plural
from balance_reports.page.report import GameLink, Report, Row, Section, Statement
from balance_reports.sections.basis import new_report
from balance_reports.sections.pieces import piece_names
from balance_reports.sections.progress import Wording, add_progress
from balance_reports.sections.skill import add_players_check
from balance_reports.stats.estimates import Estimate, trial_effect
from balance_reports.stats.verdicts import benjamini_hochberg
from balance_reports.studies.train.evidence import Taken, Takings, TrainEvidence

_WORDING = Wording("training", "trained", "games", "Games of training")
_MAX_NAMED = 2
_MAX_DRAWN = 8  # The chart shows this many pieces at each end.


def train_report(evidence: TrainEvidence, game: GameReport, info: ScenarioInfo, network_file: str) -> Report:
    report = new_report("what did training find?", game, info)
    report.offers_doubt = False
    who = "A new network" if evidence.from_nothing else f"The network of '{evidence.start}'"
    how = "in every seat" if info.contest.is_cooperative else "against itself"
    if evidence.is_kept is not None:
        who = (
            "Each of several new networks" if evidence.from_nothing else f"Each network of '{evidence.start}'"
        )
        how = "mostly against itself" if info.contest.has_rivals(info.players) else "by itself"
    before = (
        f" It is compared with '{evidence.start}', which is 'before' here." if evidence.from_nothing else ""
    )
    report.basis["Players"] = (
        f"{who} played this pack and set-up {how}, and learnt from how "
        f"the games went. It may be weaker at others.{before} The intervals leave out the luck of the "
        "training itself: run it with another --seed to see that."
    )
    ahead = ", with 'expert:' before it for the look-ahead too" if game.looks_ahead else ""
    use = (
        f"It is in the run's folder as {network_file}: give its path to --strategy{ahead}. Its habits may "
        "favour a seat or a card, so train a second before you take them for facts of the game."
    )
    add_progress(report, evidence, evidence.start, info, _WORDING, use)
    if evidence.is_kept is not None:
        _add_own_players(report, evidence, network_file)
    if evidence.takings:
        _add_takings(report, evidence.takings, piece_names(info))
    seats = [seat + 1 for seat in places_in(info.contest, info.players)[0]]
    report.games[f"The trained player in {plural('seat', len(seats))} {listed(seats)}"] = GameLink(1)
    report.summary["network_file"] = network_file
    return report


def _add_own_players(report: Report, evidence: TrainEvidence, network_file: str) -> None:
    """Add what only a user's game has: players that are kept, and their check."""
    report.summary["kept"] = evidence.is_kept
    if evidence.wins:
        report.summary |= {"start_win_share": evidence.wins[0].share(), "win_share": evidence.wins[1].share()}
    file = f"It is in the run's folder as {network_file}"
    is_stronger = report.summary["verdict"] == "stronger"
    if evidence.is_kept and is_stronger:
        report.advice = Statement(
            "Play with the trained player, which is now 'learned'.",
            f"{file} too, and --strategy takes that on any computer.",
        )
    elif evidence.is_kept:
        report.advice = report.advice.plus("It is kept as 'learned', and the next training goes on from it.")
    elif is_stronger:
        report.advice = Statement(
            "To play with the trained player, name its file.",
            f"{file}: give its path to --strategy. It has not become 'learned', since the players of a study "
            "may be as strong.",
        )
    if evidence.check:
        add_players_check(report, evidence.check, "trained")


def _change(taken: Taken) -> Estimate:
    return trial_effect(taken.change, is_share=True)


def _rows(found: Sequence[Taken], names: Mapping[str, str]) -> list[Row]:
    clear = benjamini_hochberg([_change(taken).p_value for taken in found])
    return [
        {
            "id": ",".join(taken.ids),
            "name": " with ".join(names[name] for name in taken.ids),
            "before": taken.before.share(),
            "after": taken.after.share(),
            "change": _change(taken),
            "clear": is_clear,
        }
        for taken, is_clear in zip(found, clear, strict=True)
    ]


def _describe_rows(rows: Sequence[Row]) -> str:
    return listed(f"{row['name']} ({from_to(row['before'], row['after'])})" for row in rows)


def _add_takings(report: Report, takings: Takings, names: Mapping[str, str]) -> None:
    pieces, pairs = _rows(takings.pieces, names), _rows(takings.pairs, names)
    report.summary |= {"pieces": pieces, "pairs": pairs}
    more = [row for row in pieces if row["clear"] and row["change"].value > 0]
    less = [row for row in pieces[::-1] if row["clear"] and row["change"].value < 0]
    together = [row for row in pairs if row["clear"] and row["change"].value > 0]
    sentences = [
        f"It now takes {_describe_rows(rows[:_MAX_NAMED])} in {word} games."
        for word, rows in (("more", more), ("fewer", less))
        if rows
    ]
    if together:
        sentences.append(
            f"Of pairs held by one seat, the one that rose most is {_describe_rows(together[:1])}."
        )
    report.findings += sentences or ["No piece is clearly taken more or less often than before."]
    note = (
        "The share of games in which some seat takes the piece, at a table of each network on the same "
        "seeds. Half of the games put the rows in order, and the other half give the figures. "
        "* is a stand-in."
    )
    drawn = [*pieces[:_MAX_DRAWN], *pieces[_MAX_DRAWN:][-_MAX_DRAWN:]]
    unclear = [row["name"] for row in drawn if not row["clear"]]
    changes = {"": {row["name"]: row["change"] for row in drawn}}
    chart = (
        charts.dots(changes, "Change in games that take it (percentage points)", greyed=unclear)
        if drawn
        else None
    )
    title = (
        f"Of {counted(len(pieces), 'piece')}, it clearly takes {len(more)} more often and {len(less)} less"
    )
    report.sections.append(Section("takings", title, note, pieces, chart))
    if pairs:
        note = (
            "The share of games in which one seat takes both. These are the pairs that rose most beyond what "
            "their two pieces would explain alone, measured again on other games."
        )
        title = f"{together[0]['name']} is taken together more often" if together else "No pair clearly rose"
        report.sections.append(Section("pairs", title, note, pairs, is_pick=True))
