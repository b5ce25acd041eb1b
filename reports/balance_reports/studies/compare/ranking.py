"""The options in the order of the user's goals, in one table of absolute figures."""

from collections.abc import Collection, Mapping

from balance_reports.document.prose import first_few, heading
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.figures import Figures
from balance_reports.measure.goals import SEATS, Ranking, Reading, gain
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.studies.sections.few_games import MORE_GAMES
from balance_reports.studies.sections.goals import all_wanted, column_of, each_compared
from balance_reports.studies.sections.seats import ONE_NETWORK, TRAIN_AGAIN

_MOST_NAMED = 3
# A gain that no player would notice, in standard deviations of a game. The first is two points of a share.
_SLIGHT_SHARE, _SLIGHT_AMOUNT = 0.04, 0.2


def is_confirmed(ranking: Ranking) -> bool:
    own = ranking.confirmed.get("own")
    return bool(own and gain(ranking.goals, own.found, own.usual).low > 0)


def _without_best(ranking: Ranking, goals: str, same_games: Collection[str]) -> Statement:
    """A change that is not shown to be better is not thereby shown to be no better."""
    usual = ranking.usual
    gains = [
        gain(ranking.goals, reading, usual)
        for name, reading in list(ranking.readings.items())[1:]
        if name not in same_games
    ]
    one, none = ("Every change", "No change") if len(gains) > 1 else ("The change", "The change")
    if not gains:
        return Statement("There is nothing to choose between.")
    if all(gained.high < 0 for gained in gains):
        return Statement("Keep the game as it is.", f"{one} is worse for {goals}.")
    if all(goal.has_range and goal.outcome(usual, usual) == "met" for goal in ranking.goals):
        return Statement(f"The game needs no change for {goals}.", "It meets that already.")
    slight = _SLIGHT_SHARE if any(goal.is_share for goal in ranking.goals) else _SLIGHT_AMOUNT
    if all(gained.high <= slight for gained in gains):
        verb = "does much" if len(gains) > 1 else "does little"
        return Statement("Choose by your own taste.", f"{none} {verb} for {goals}.")
    return Statement(MORE_GAMES.sentence, f"These games cannot tell which option is best for {goals}.")


def ranking_advice(ranking: Ranking, info: ScenarioInfo, same_games: Collection[str]) -> Statement:
    """`same_games` names the changes that are known to change nothing."""
    goals = all_wanted(ranking.goals, is_default=ranking.is_default)
    other = "--goal ranks by an aim of your own." if ranking.is_default else ""
    ranks = ranking.ranks()
    if info.has_trained_network and any(goal.name == SEATS for goal in ranking.goals):
        first = f"With this one, {ranking.best} ranks first for {goals}." if is_confirmed(ranking) else ""
        return Statement(TRAIN_AGAIN.sentence, f"{ONE_NETWORK} {first}".strip())
    if ranking.best is None:
        return _without_best(ranking, goals, same_games).plus(other)
    if not is_confirmed(ranking):
        return Statement(
            "Play more games before you choose.",
            f"{ranking.best} ranks first for {goals}, but fresh games do not confirm it.",
        )
    own = ranking.confirmed["own"]
    figures = each_compared(ranking.goals, own.found, own.usual, "now")
    advice = Statement(f"Choose {ranking.best}.", f"It does most for {goals}. On fresh games, {figures}.")
    if rivals := [name for name, rank in ranks.items() if rank == 1 and name != ranking.best]:
        advice = advice.plus(f"{first_few(rivals, _MOST_NAMED)} may be as good.")
    return advice.plus(other)


def add_ranking(report: Report, ranking: Ranking, figures: Figures, texts: Mapping[str, str]) -> None:
    """`texts` has each change as --with takes it, by name."""
    ranks = ranking.ranks()
    report.summary["goals"] = [goal.text for goal in ranking.goals]
    report.summary["ranking"] = [
        {
            "rank": rank,
            "name": name,
            "with": texts.get(name),
            "goals": _goals(ranking, ranking.readings[name]),
        }
        for name, rank in ranks.items()
    ]
    report.summary["best"] = ranking.best and {
        "name": ranking.best,
        "confirmed": is_confirmed(ranking),
        "fresh": {
            lineup: _goals(ranking, each.found, each.usual) for lineup, each in ranking.confirmed.items()
        },
    }
    table = [{"rank": rank, "option": name, **_cells(ranking, name, figures)} for name, rank in ranks.items()]
    title = f"{ranking.best} ranks first" if ranking.best else "No change clearly ranks above the baseline"
    if ranking.best and not is_confirmed(ranking):
        title += ", but fresh games do not confirm it"
    note = (
        f"By {all_wanted(ranking.goals, is_default=ranking.is_default)}. Options that the games cannot tell "
        "apart share a rank."
    )
    headings = {name: figures[name].label if name in figures else heading(name) for name in table[0]}
    report.sections.insert(0, Section("ranking", title, note, table, headings=headings))


def _goals(ranking: Ranking, found: Reading, usual: Reading | None = None) -> list[Row]:
    return [
        {
            "goal": goal.text,
            "figure": goal.figure(found),
            "outcome": goal.outcome(found, usual or ranking.usual),
        }
        for goal in ranking.goals
    ]


def _cells(ranking: Ranking, name: str, figures: Figures) -> Row:
    found = ranking.readings[name]
    cells: Row = {column_of(goal): goal.figure(found) for goal in ranking.goals}
    for goal in (each for each in ranking.goals if each.has_range):
        cells[f"goal: {goal.text}"] = goal.outcome(found, ranking.usual)
    return cells | {key: figures[key].estimate(each) for key, each in found.figures.items() if key in figures}
