"""The options in the order of the user's goals, in one table of absolute figures."""

from collections.abc import Mapping

from balance_reports.document.prose import first_few, heading
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.figures import Figures
from balance_reports.measure.goals import Ranking, Reading, gain
from balance_reports.studies.sections.goals import all_wanted, column_of, each_compared

_MOST_NAMED = 3


def is_confirmed(ranking: Ranking) -> bool:
    own = ranking.confirmed.get("own")
    return bool(own and gain(ranking.goals, own.found, own.usual).low > 0)


def ranking_advice(ranking: Ranking) -> Statement:
    goals = all_wanted(ranking.goals, is_default=ranking.is_default)
    other = " --goal ranks by an aim of your own." if ranking.is_default else ""
    ranks, baseline = ranking.ranks(), next(iter(ranking.readings))
    if ranking.best is None:
        if all(ranks[name] > ranks[baseline] for name in ranks if name != baseline):
            which = "Every" if len(ranks) > 2 else "The"
            return Statement("Keep the game as it is.", f"{which} change is worse for {goals}.{other}")
        which = "No change is" if len(ranks) > 2 else "The change is not"
        sentence = (
            "Choose by your own taste." if ranking.is_default else "Keep the game as it is, on this evidence."
        )
        return Statement(sentence, f"{which} clearly better for {goals}.{other}")
    own = ranking.confirmed["own"]
    figures = each_compared(ranking.goals, own.found, own.usual, "now")
    if not is_confirmed(ranking):
        return Statement(
            "Play more games before you choose.",
            f"{ranking.best} ranks first for {goals}, but fresh games do not confirm it: {figures}.",
        )
    advice = Statement(f"Choose {ranking.best}.", f"It does most for {goals}. On fresh games, {figures}.")
    if rivals := [name for name, rank in ranks.items() if rank == 1 and name != ranking.best]:
        advice = advice.plus(f"{first_few(rivals, _MOST_NAMED)} may be as good.")
    return advice.plus(other.strip())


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
        "fresh": {
            lineup: _goals(ranking, each.found, each.usual) for lineup, each in ranking.confirmed.items()
        },
    }
    table = [{"rank": rank, "option": name, **_cells(ranking, name, figures)} for name, rank in ranks.items()]
    title = f"{ranking.best} ranks first" if ranking.best else "No change clearly ranks above the baseline"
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
