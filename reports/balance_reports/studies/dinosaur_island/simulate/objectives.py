"""How often each objective of Dinosaur Island is claimed, and when."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.heat_maps import heat_map
from balance_reports.document.prose import counted, marked
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.rows import quantile, sample_of
from balance_reports.measure.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.measure.sums import Sums
from balance_reports.stats.estimates import share_of
from balance_reports.studies.dinosaur_island.basis import objectives_in_play

_MOST_COLUMNS = 10


def claim_rounds(sums: Sums) -> dict[str, Counter[int]]:
    """For each objective, the games by the round of its claim, which is 0 if it was never claimed."""
    rounds: dict[str, Counter[int]] = defaultdict(Counter)
    for (objective, number), games in sums.counts("claims", "objective", "claimed_round").items():
        rounds[objective][number] = games
    return rounds


def objective_names(cards: Sequence[PieceInfo]) -> dict[str, str]:
    names = {row["id"]: marked(row, row["name"] or row["text"]) for row in cards}
    distinct = len(set(names.values())) == len(names)
    return names if distinct else {objective: f"{objective}: {name}" for objective, name in names.items()}


def add_objectives(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    rounds = claim_rounds(sums)
    names = objective_names(objectives_in_play(info))
    table: list[Row] = [
        {
            "id": objective,
            "objective": names[objective],
            "dealt": games.total(),
            "claimed": share_of(games.total() - games[0], games.total()),
            "round_if_claimed": sample_of({n: count for n, count in games.items() if n}).mean(),
        }
        for objective, games in rounds.items()
    ]
    table.sort(key=lambda row: -row["claimed"].value)
    report.summary["objectives"] = table
    usual = sum(row["claimed"].value >= 0.5 for row in table)
    verb = "is claimed in most of its" if usual == 1 else "are claimed in most of their"
    title = f"{usual} of the {counted(len(table), 'objective')} {verb} games"
    chart = charts.bars({"": {row["objective"]: row["claimed"] for row in table}}, "Claimed, when dealt (%)")
    note = (
        "A game ends with an objective still open, so the hardest one dealt often goes unclaimed. * is a "
        "stand-in."
    )
    report.sections.append(Section("objectives", title, note, table, chart))
    _add_timing(report, sums, {row["objective"]: rounds[row["id"]] for row in table})


def _add_timing(report: Report, sums: Sums, rounds: dict[str, Counter[int]]) -> None:
    """Out of all games in which it was dealt, so that games which ended first do not make it look quick."""
    last = quantile(sums.counts("games", "rounds"), 0.98)
    columns = sorted(range(last, 0, -math.ceil(last / _MOST_COLUMNS)))
    shares = {
        name: {by: share_of(sum(games[n] for n in range(1, by + 1)), games.total()) for by in columns}
        for name, games in rounds.items()
    }
    shares = dict(sorted(shares.items(), key=lambda item: -sum(each.value for each in item[1].values())))
    table = [
        {"objective": name, **{f"by_round_{n}": s for n, s in by.items()}} for name, by in shares.items()
    ]
    halfway = [next((n for n, share in by.items() if share.value >= 0.5), 0) for by in shares.values()]
    title = "No objective is claimed in even half of its games"
    if any(halfway):
        title = f"The quickest objectives are usually gone by round {min(filter(None, halfway))}"
    note = "Out of all the games in which the objective was dealt."
    report.sections.append(Section("claims", title, note, table, heat_map(shares, "Claimed by round (%)")))
