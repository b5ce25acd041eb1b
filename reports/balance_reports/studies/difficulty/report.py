"""The report on how hard a co-operative game is."""

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief
from balance_reports.page.prose import listed, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Section, Statement
from balance_reports.sections.answers import Answer
from balance_reports.sections.basis import MORE_GAMES, keep_only_tables, new_report
from balance_reports.sections.networks import add_disagreement
from balance_reports.stats.estimates import FEW_GAMES, unpaired_change
from balance_reports.studies.difficulty.answers import (
    counts_answer,
    more_training,
    others_by_count,
    rate_answer,
    skill_row,
)
from balance_reports.studies.difficulty.evidence import Cell, DifficultyEvidence
from balance_reports.studies.difficulty.losses import (
    NO_CAUSES,
    cause_rows,
    causes_section,
    early_losses,
    lost_game,
    timing_rows,
    timing_section,
    why_lost,
)
from balance_reports.studies.difficulty.settings import add_settings
from balance_reports.studies.difficulty.words import (
    PRACTISED,
    by_skill,
    count_label,
    games_of,
    option_label,
    own_players,
    rate,
    value_words,
    with_players,
)

_HARDLY = 0.05  # An option that surely moves the win rate by less than this hardly matters.
_CHOOSE_A_RATE = Statement(
    "Decide how often you want the game won, and by whom.",
    "Given that range as its goal, this study finds the setting for each player count.",
)


def difficulty_report(found: DifficultyEvidence, game: GameReport, info: ScenarioInfo) -> Report:
    varied = {"players", *(cell.option for cell in found.cells)}
    counts = with_players(*found.usual).removeprefix("with ")
    phrases = [counts, *(phrase for topic, phrase in info.phrases.items() if topic not in varied)]
    report = new_report("how hard is it?", game, info, ", ".join(filter(None, phrases)))
    report.offers_doubt = False
    by_rate, by_count = rate_answer(found), counts_answer(found)
    _add_opening(report, found, by_rate, by_count)
    rates = (by_count.sections or by_rate.sections or [_bare_rates(found)])[0]
    report.sections += [rates, *_options_section(found), *causes_section(found), *timing_section(found)]
    _add_findings(report, found)
    _add_method(report, found)
    _add_summary(report, found, by_rate, by_count)
    if found.search:
        add_settings(report, found, found.search)
    report.games |= lost_game(found, found.hardest)
    if (main := found.main).wins.total:
        report.games[f"A win {with_players(main.players)}"] = GameLink(main.first_game(won=True), main.batch)
    if main.wins.count < FEW_GAMES:
        keep_only_tables(report)
        report.advice = MORE_GAMES
    return report


def _bare_rates(found: DifficultyEvidence) -> Section:
    rows = [{"players": players, **skill_row(found, cell)} for players, cell in found.usual.items()]
    return Section("win_rates", "Win rates", "", rows)


def _add_opening(report: Report, found: DifficultyEvidence, by_rate: Answer, by_count: Answer) -> None:
    """Open with a gap between the player counts, unless the rate itself has the more to say."""
    is_gap_first = by_count.verdict == "problem" or (
        by_count.verdict == "undecided" and by_rate.verdict == "fine"
    )
    first, second = (by_count, by_rate) if is_gap_first else (by_rate, by_count)
    report.answer = first.statement
    report.advice = first.advice if first.advice.sentence else _CHOOSE_A_RATE
    if is_gap_first:
        report.findings += [own for own in others_by_count(found) if own not in str(first.statement)]
    if second.verdict not in ("not applicable", "fine" if is_gap_first else ""):
        report.findings.append(str(second.statement))
    people = "People may do better or worse, so see which of them your playtests resemble."
    if found.main.experts or found.is_trained:
        report.trust = Statement(
            "Rely on the comparisons more than on any one rate.", f"Programs played. {people}"
        )
    else:
        report.trust = Statement(
            f"These rates rest on how well '{found.strategy}' plays, and no stronger players were tried.",
            "Trained players or people may do far better.",
        )
    if (training := more_training(found)) not in " ".join(report.sentences):
        report.trust = report.trust.plus(training)
    shown = {count_label(n).lower(): cell.wins for n, cell in found.usual.items()}
    if len(shown) > 1:
        labels = [f"of {games_of(players)} are won" for players in found.usual]
    else:
        shown = by_skill(found, found.main)
        labels = [f"won by {name}" for name in shown]
    report.key_figures += [
        KeyFigure(brief(wins.share()), label)
        for wins, label in zip(shown.values(), labels, strict=True)
        if not wins.share().is_vague
    ]


def _by_value(found: DifficultyEvidence, option: str, players: int) -> list[Cell]:
    """The set-ups of one player count that differ only in this option."""
    return [cell for cell in found.cells if cell.players == players and cell.option in ("", option)]


def _options(found: DifficultyEvidence) -> dict[str, list[Cell]]:
    """Each option's set-ups at the main player count, with the easiest first."""
    names = dict.fromkeys(cell.option for cell in found.cells if cell.option)
    cells = {option: _by_value(found, option, found.main.players) for option in names}
    return {
        option: sorted(own, key=lambda cell: -cell.wins.average) for option, own in cells.items() if own[1:]
    }


def _effect(found: DifficultyEvidence, option: str, cells: list[Cell]) -> str:
    easy, *_, hard = cells
    name, games = f"“{value_words(option)}”", games_of(easy.players)
    change = unpaired_change(easy.wins, hard.wins, is_share=True)
    if change.high < _HARDLY:
        return f"For {own_players(found)}, the option {name} makes hardly any difference to {games}"
    each = listed(
        f"{rate(cell.wins)} {f'with {name} ' * (cell is easy)}at {value_words(cell.options[option])}"
        for cell in cells
    )
    doubt = "" if change.low > 0 else ", which may be luck"
    # Practice may fail to undo a habit that an option makes wrong, but looking ahead shows it up.
    if hard.option and hard.experts and found.main.experts:
        usual = found.main.strongest.average - found.main.wins.average
        unlearnt = unpaired_change(hard.experts, hard.wins, is_share=True).low - usual
        if unlearnt > max(_HARDLY, change.value / 2):
            doubt = f". But experts win {rate(hard.experts)} there, so it may only need other play"
    return f"In {games}, {own_players(found)} win {each}{doubt}"


def _options_section(found: DifficultyEvidence) -> list[Section]:
    options = _options(found)
    if not options:
        return []
    cells: dict[str, list[Cell]] = {}
    for option, own in options.items():
        for value in own:
            label = option_label(value, option)
            every = (cell for players in found.usual for cell in _by_value(found, option, players))
            cells[label] = [cell for cell in every if option_label(cell, option) == label]
    rows = [
        {"option": label, "players": cell.players, **skill_row(found, cell)}
        for label, own in cells.items()
        for cell in own
    ]
    note = "Each option was changed alone, with the others at their usual values."
    if len(found.usual) > 1:
        grid = {label: {count_label(c.players): c.wins.share() for c in own} for label, own in cells.items()}
        columns = list(map(count_label, found.usual))
        chart = charts.heat_map(grid, f"Games won by {own_players(found)} (%)", columns=columns)
        note += " The figures have the other kinds of player too." * (len(by_skill(found, found.main)) > 1)
    else:
        series = {
            upper_first(kind): {label: by_skill(found, own[0])[kind].share() for label, own in cells.items()}
            for kind in by_skill(found, found.main)
        }
        chart = charts.bars(series, "Games won (%)")
    return [Section("options", "The win rate with each option", note, rows, chart)]


def _add_findings(report: Report, found: DifficultyEvidence) -> None:
    why, said = why_lost(found, found.hardest), " ".join(report.sentences)
    if why not in said and not ("commonest loss" in said and found.hardest is found.main):
        report.findings.append(f"{why}.")
    if not found.causes and found.hardest.losses:
        report.findings.append(NO_CAUSES)
    report.findings += early_losses(found)
    report.findings += [f"{_effect(found, *pair)}." for pair in _options(found).items()]
    report.findings += _about_strategies(found)
    rates = {f"the win rate {with_players(n)}": cell.wins.share() for n, cell in found.usual.items()}
    add_disagreement(report, rates)
    if found.left_out:
        report.findings.append(f"These were not played: {'; '.join(found.left_out)}.")


def _about_strategies(found: DifficultyEvidence) -> list[str]:
    """Say where the file's strategy took the trained players' place, or gives other studies other rates."""
    main, sentences = found.main, []
    if replaced := [cell for cell in found.cells if cell.strategy in cell.strategies]:
        names = listed(dict.fromkeys(f"'{cell.strategy}'" for cell in replaced))
        where = f"{len(replaced)} of the {len(found.cells)} set-ups" if found.cells[1:] else "this set-up"
        sentences.append(
            f"Your {names} beat the trained players in {where}, and so stands in for them there."
        )
    own = main.strategies.get("balanced")
    if own and main.wins.share().exceeds(own.share()):
        sentences.append(
            f"Your file's 'balanced' wins only {rate(own)} of {games_of(main.players)}. The other studies "
            "play by it unless you name another, so the game will look harder there."
        )
    return sentences


def _add_method(report: Report, found: DifficultyEvidence) -> None:
    main = found.main
    if main.experts or found.is_trained:
        told = [
            "The players are programs that taught themselves the game, and they cannot talk to each other."
        ]
        if own_players(found) == PRACTISED:
            told += ["Practised players make the moves that they have learnt are best."]
        told += ["Novices often err between moves that are close, and now and then blunder."]
        told += ["Experts also look ahead. They are slow, so they played fewer games."]
    else:
        told = [
            f"Every game was played by '{found.strategy}'. Novices make one move in three at random instead."
        ]
    report.basis["Players"] = " ".join(told)
    if found.is_trained and any(cell.option for cell in found.cells):
        report.basis["Options"] = (
            "Practice with an option helped the players, so they practised each set-up for equally long."
            if found.adapts_to_options
            else "The players were trained with the usual options. Practice with the others gained them "
            f"little {with_players(main.players)}, so they played those without it."
        )
    if found.left_out:
        report.basis["Left out"] = (
            "Each player count and option needs training, so only so many are played. A value is also left "
            "out if the rules fail with it, or the game then has rivals. Give one as an option to play it."
        )


def _add_summary(report: Report, found: DifficultyEvidence, by_rate: Answer, by_count: Answer) -> None:
    cells = sorted(found.cells, key=lambda cell: cell.players)
    report.summary |= {
        "cells": [
            {
                "players": cell.players,
                "options": cell.options,
                "win_rate": cell.wins.share(),
                "strategy": cell.strategy,
                "novice": cell.novices and cell.novices.share(),
                "expert": cell.experts and cell.strongest.share(),
                "strategies": {name: wins.share() for name, wins in cell.strategies.items()},
            }
            for cell in cells
        ],
        "losses": [
            {"players": cell.players, "options": cell.options, **row}
            for cell in cells
            for row in cause_rows(found, cell)
        ],
        "lost_by": [
            {"players": players, **row}
            for players, cell in found.usual.items()
            for row in timing_rows(found, cell)
        ],
        "verdict": by_rate.verdict,
        "player_counts": {
            "verdict": by_count.verdict,
            "gap": gap.figure if (gap := by_count.gauges.get("gap")) else None,
            "trained_on": [
                {"players": players, "win_rate": wins.share()} for players, wins in found.trained_on.items()
            ],
        },
    }
