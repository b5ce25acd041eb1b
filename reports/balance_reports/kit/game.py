"""What the general reports say about a game that a user wrote."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from balance_reports.evidence.contest import EACH_FOR_ITSELF, Contest
from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.rows import quantile
from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.kit.course import add_course
from balance_reports.kit.factions import add_factions, reword_for_chosen
from balance_reports.kit.figures import WON, losses_by, measures_of, shares_of
from balance_reports.kit.parts import add_parts
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.prose import counted, listed, lower_first, plural, span
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.sections.networks import add_disagreement
from balance_reports.stats.estimates import FEW_GAMES, Estimate

_STANDARD_FIGURES = ("rounds", "score", "lead")  # Every such game has these figures.
_MAX_KEY_FIGURES = 2  # This many of the game's own figures become key figures.
_MAX_TITLE_SHARES = 3  # A section's title quotes this many shares.


def report_of(declared: Sequence[FigureInfo], file: str, contest: Contest = EACH_FOR_ITSELF) -> GameReport:
    measures = measures_of(declared, contest)
    return GameReport(
        measures,
        simulate=partial(_simulate, measures, declared),
        basis=partial(_basis, file),
        profile_unit="",
        profile_note="For an average seat, at the end of a game.",
    )


def _basis(file: str, info: ScenarioInfo) -> dict[str, str]:
    estimates = [key for key, setting in info.settings.items() if setting.low is not None]
    marked = f" It gives only an estimate for {listed(estimates)}." if estimates else ""
    return {"Rules": f"Those of {file}, of which the run keeps a copy.{marked}"}


def _simulate(
    measures: GameMeasures, declared: Sequence[FigureInfo], report: Report, sums: Sums, info: ScenarioInfo
) -> None:
    figures = measures.solo_figures if info.contest.is_for_score(info.players) else measures.figures
    found = {name: figures[name].estimate(sample) for name, sample in sums.overall("figures").items()}
    report.summary["figures"] = found
    if info.contest.is_cooperative:
        _add_losses(report, sums, declared, info)
    _add_length(report, sums, found["rounds"])
    if "score" in found:
        _add_score(report, found, info)
    if info.contest.is_for_score(info.players):
        add_disagreement(report, {"the average score": found["score"]})
    if parts := [figure for figure in declared if figure.is_part]:
        add_parts(report, sums, parts, info)
    found = {name: found[name] for name in found if name not in (part.name for part in parts)}
    own = [name for name in found if name not in _STANDARD_FIGURES]
    report.key_figures += [
        KeyFigure(hedged(found[name]), lower_first(figures[name].label)) for name in own[:_MAX_KEY_FIGURES]
    ]
    add_course(report, sums, declared, info)
    _add_figures(report, sums, {figures[name].label: estimate for name, estimate in found.items()})
    for figure in declared:
        if figure.is_dealt:
            add_factions(report, figure, sums, info)
        elif shares := shares_of(figure, sums):
            _add_shares(report, figure, shares, info)
    if any(figure.is_dealt for figure in declared):
        reword_for_chosen(report, info)


def _add_score(report: Report, found: dict[str, Estimate], info: ScenarioInfo) -> None:
    contest, score = info.contest, found["score"]
    if contest.is_for_score(info.players):
        best = "The lowest is the best." if contest.lowest_wins else ""
        report.answer = Statement(f"The average score is {hedged(score)}.", best)
    elif contest.is_cooperative:
        report.key_figures.append(KeyFigure(brief(score), "the score, on average"))
    elif contest.names_winners:  # The winner's score need not be the best, so its lead says little.
        report.key_figures.append(KeyFigure(brief(score), "the winner's score, on average"))
    else:
        end, way = ("lowest", "below") if contest.lowest_wins else ("highest", "above")
        whose = "winning side's" if contest.sides else end
        report.key_figures.append(KeyFigure(brief(score), f"the {whose} score, on average"))
        report.findings.append(f"The {whose} score is {brief(found['lead'])} {way} the next, on average.")


def _add_losses(report: Report, sums: Sums, declared: Sequence[FigureInfo], info: ScenarioInfo) -> None:
    """Show the lost games of a co-operative game by each named figure, such as how it ended."""
    outcomes = sums.counts("games", WON)
    for won, why in ((True, "A won game"), (False, "A lost game")):
        if outcomes[won]:
            report.games[why] = GameLink(sums.first_game(pl.col(WON) != won))
    report.summary["losses"] = {}
    for figure in declared:
        if figure.names and not figure.by_seat and outcomes[False]:
            shares = report.summary["losses"][figure.name] = _by_name(figure, losses_by(figure, sums), info)
            section = _shares_section(f"losses_by_{figure.name}", figure, shares, "lost games")
            if outcomes[False] < FEW_GAMES:
                section = replace(
                    section, title=f"{figure.label}, in only {counted(outcomes[False], 'lost game')}"
                )
            elif len(report.summary["losses"]) == 1:
                report.findings.append(f"{section.title}.")
            report.sections.append(section)


def _add_shares(report: Report, figure: FigureInfo, found: dict[int, Estimate], info: ScenarioInfo) -> None:
    shares = report.summary.setdefault("shares", {})[figure.name] = _by_name(figure, found, info)
    unit = "seats" if figure.by_seat else "games"
    report.sections.append(_shares_section(f"shares_of_{figure.name}", figure, shares, unit))


def _by_name(figure: FigureInfo, found: dict[int, Estimate], info: ScenarioInfo) -> dict[str, Estimate]:
    """The shares by the names of their values, with the largest first."""
    names = figure.names_in(info)
    labels = list(names.values())
    names = {
        value: name if labels.count(name) == 1 else f"{name} (row {value + 1})"
        for value, name in names.items()
    }
    ranked = sorted(found, key=lambda value: -found[value].value)
    return {names.get(value, str(value)): found[value] for value in ranked}


def _shares_section(name: str, figure: FigureInfo, shares: dict[str, Estimate], unit: str) -> Section:
    commonest = [f"{value} in {brief(share)}" for value, share in list(shares.items())[:_MAX_TITLE_SHARES]]
    title = f"{figure.label}: {listed(commonest)} of {unit}"
    table: list[Row] = [{"value": value, "share": share} for value, share in shares.items()]
    chart = charts.bars({"": shares}, f"Share of {unit} (%)") if len(shares) > 1 else None
    return Section(name, title, "A value that never came up is not listed.", table, chart)


def _add_length(report: Report, sums: Sums, mean: Estimate) -> None:
    rounds, moves = sums.counts("games", "rounds"), sums.sample("games", "moves").mean()
    typical_range = counted(span(quantile(rounds, 0.1), quantile(rounds, 0.9)), "round")
    report.summary["figures"] = report.summary["figures"] | {"moves": moves}
    report.key_figures.append(KeyFigure(brief(mean), f"{plural('round', brief(mean))} in an average game"))
    most = "Every game played lasts" if len(rounds) == 1 else "At least four games in five last"
    report.findings.append(
        f"{most} {typical_range}, and an average one takes {counted(brief(moves), 'move')}."
    )
    shares = {count: games.share() for count, games in sums.shares("games", "rounds").items()}
    table = [{"rounds": count, "share": share} for count, share in shares.items()]
    chart = charts.histogram({"": shares}, "Rounds", "Share of games (%)") if len(rounds) > 1 else None
    title = f"Most games last {typical_range}" if chart else f"{most} {typical_range}"
    note = "The round in which the game ended."
    report.sections.append(Section("rounds", title, note, table, chart))
    report.games |= {
        "A typical game": GameLink(sums.first_game((pl.col("rounds") - quantile(rounds, 0.5)).abs())),
        "The shortest": GameLink(sums.first_game(pl.col("moves"))),
        "The longest": GameLink(sums.first_game(-pl.col("moves"))),
    }


def _add_figures(report: Report, sums: Sums, found: dict[str, Estimate]) -> None:
    table: list[Row] = [{"figure": label, "average": estimate} for label, estimate in found.items()]
    note = "A figure that each seat has is averaged over the seats."
    report.sections.append(Section("figures", "The figures of an average game", note, table))
    by_seat = sums.samples["seats"]
    if len(by_seat) > 1 and "score" in by_seat[1]:
        table = [
            {"seat": seat, **{name: sample.mean() for name, sample in own.items()}}
            for seat, own in by_seat.items()
        ]
        scores = {f"Seat {row['seat']}": row["score"] for row in table}
        chart = charts.dots({"": scores}, "Average score", level=None)
        note = "The table has your own figures too." if len(by_seat[1]) > 1 else "At the end of a game."
        report.sections.append(Section("by_seat", "What each seat ends with", note, table, chart))
