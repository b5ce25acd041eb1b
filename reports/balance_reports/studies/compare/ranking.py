"""The options in the order of the user's goals, in one table of absolute figures."""

from collections.abc import Mapping

from balance_reports.document.prose import first_few
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.figures import Figures
from balance_reports.measure.goals import Ranking, Reading, gain
from balance_reports.studies.sections.goals import all_wanted, column_of, each_compared, with_experts

_MOST_NAMED = 3


def ranking_finding(ranking: Ranking) -> str:
    goals = all_wanted(ranking.goals, is_default=ranking.is_default)
    ranks, baseline = ranking.ranks(), next(iter(ranking.readings))
    if ranking.best is None:
        if all(ranks[name] > ranks[baseline] for name in ranks if name != baseline):
            which = "every" if len(ranks) > 2 else "the"
            return f"For {goals}, keep the game as it is: {which} change is worse."
        which = "no change is" if len(ranks) > 2 else "the change is not"
        return f"For {goals}, {which} clearly better than the game as it is."
    own = ranking.confirmed["own"]
    figures = each_compared(ranking.goals, own.found, own.usual, "now")
    if gain(ranking.goals, own.found, own.usual).low <= 0:
        return f"For {goals}, {ranking.best} ranks first, but fresh seeds do not confirm it: {figures}."
    finding = f"For {goals}, choose {ranking.best}. On fresh seeds, {figures}."
    if rivals := [name for name, rank in ranks.items() if rank == 1 and name != ranking.best]:
        finding += f" {first_few(rivals, _MOST_NAMED)} may be as good."
    if experts := ranking.confirmed.get("expert"):
        finding += f" {with_experts(ranking.goals, experts, 'now')}"
    return finding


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
    report.sections.insert(0, Section("ranking", title, note, table))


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
