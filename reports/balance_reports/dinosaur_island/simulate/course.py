"""The sections on how games of Dinosaur Island unfold: the objectives' claims, the rounds and the lead."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from balance_reports.dinosaur_island.basis import objectives_in_play
from balance_reports.dinosaur_island.figures import ROUND_FIGURES
from balance_reports.evidence.course import Lead
from balance_reports.evidence.rows import quantile, sample_of
from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.prose import counted, heading, marked
from balance_reports.page.report import Report, Row, Section
from balance_reports.sections import lead
from balance_reports.sections.timeline import BY_ROUND, shares_by_round, timing_section
from balance_reports.stats.estimates import Sample, share_of


def claim_rounds(sums: Sums) -> dict[str, Counter[int]]:
    """For each objective, the count of games by the round of its claim. Round 0 means never claimed."""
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
    often_claimed = sum(row["claimed"].value >= 0.5 for row in table)
    verb = "is claimed in most of its" if often_claimed == 1 else "are claimed in most of their"
    title = f"{often_claimed} of the {counted(len(table), 'objective')} {verb} games"
    chart = charts.bars({"": {row["objective"]: row["claimed"] for row in table}}, "Claimed, when dealt (%)")
    note = (
        "A game ends with an objective still open, so the hardest one dealt often goes unclaimed. * is a "
        "stand-in."
    )
    report.sections.append(Section("objectives", title, note, table, chart))
    _add_timing(report, sums, {row["objective"]: rounds[row["id"]] for row in table})


def _add_timing(report: Report, sums: Sums, rounds: dict[str, Counter[int]]) -> None:
    claims = {
        name: (
            {n: Sample.of_equal(1, count) for n, count in games.items() if n},
            Sample.of_equal(1, games.total()),
        )
        for name, games in rounds.items()
    }
    shares = shares_by_round(claims, quantile(sums.counts("games", "rounds"), 0.98))
    halfway = [next((n for n, share in by.items() if share.value >= 0.5), 0) for by in shares.values()]
    title = "No objective is claimed in even half of its games"
    if any(halfway):
        title = f"The quickest objectives are usually gone by round {min(filter(None, halfway))}"
    note = "Out of all the games in which the objective was dealt."
    report.sections.append(timing_section("claims", title, note, shares, "objective", "Claimed"))


def add_round_by_round(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    found = sums.samples["rounds"]
    table: list[Row] = [
        {
            "round": number,
            "games": samples["money"].count,
            **{name: samples[name].mean() for name in ROUND_FIGURES},
        }
        for number, samples in found.items()
    ]
    common, remaining = BY_ROUND.common(table, table[0]["games"])
    # The titles quote the last round that most games reach, since later ones describe only the slow games.
    typical = [row for row in table if 2 * row["games"] >= table[0]["games"]][-1]
    when = f"in round {typical['round']}"

    def add(name: str, title: str, note: str, unit: str, curves: Mapping[str, str]) -> None:
        series = {label: BY_ROUND.curve(common, figure) for label, figure in curves.items()}
        columns = [{key: row[key] for key in ("round", "games", *curves.values())} for row in table]
        chart = charts.lines(series, BY_ROUND.axis("reach it"), unit, remaining=remaining)
        headings = {"round": "Round", "games": "Games"}
        headings |= {figure: label or heading(figure) for label, figure in curves.items()}
        report.sections.append(Section(name, title, note, columns, chart, headings))

    note = "An average player after the park phase. Late rounds show only the games that last that long."
    add("money", f"A player holds about ${typical['money'].value:.0f} {when}", note, "Dollars", {"": "money"})
    title = f"Excitement reaches {brief(typical['excitement'])} {when}"
    add("excitement", title, note, "Excitement", {"": "excitement"})
    title = (
        f"Security is {brief(typical['security'])} {when}, against a threat of {brief(typical['threat'])} "
        f"from dinosaurs, or {brief(typical['danger'])} with the held die"
    )
    curves = {"Security": "security", "Threat with the held die": "danger", "Threat from dinosaurs": "threat"}
    add("threat", title, f"{note} Security includes that round's bonuses.", "Level", curves)


def add_lead(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    changes = sums.counts("games", "lead_changes")
    found = Lead(
        leader_wins={number: samples["win"] for number, samples in sums.samples["leaders"].items()},
        half_time=sums.overall("half_time")["win"],
        comeback=sums.overall("ends")["comeback"],
        changes=sample_of(changes),
        change_counts=changes,
    )
    note = "The leader is whoever would win if the game were scored now, not whoever is ahead on the track."
    lead.add_lead(report, found, info, note)
