"""What the general reports say about Rhino Hero.

That is how its games end, how each person fares when the start player is drawn by lot, and the model,
stand-ins and rulings that a result rests on.
"""

import polars as pl

from balance_reports.evidence.rows import quantile, sample_of
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.prose import counted, listed, plural, span, stand_ins
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section
from balance_reports.rhino_hero.figures import MEASURES
from balance_reports.rhino_hero.model import TERMS, is_calibrated
from balance_reports.stats.estimates import MIN_GAMES, NO_GAMES, share_of
from balance_reports.stats.verdicts import is_largest

_CASES = {"when_starting": "When they start", "when_not_starting": "When another starts"}

ENDINGS = {
    "collapse": "The tower falls",
    "last_roof": "A last roof is laid",
    "walls_used": "The walls run out",
}
_ACTIONS = {
    "rhino": "Moving the rhino",
    "walls": "Standing the walls",
    "roof": "Laying a roof",
    "second_roof": "Laying a second roof",
}


def starts_by_lot(info: ScenarioInfo) -> bool:
    return bool(info.setting("start_player") == "lot")


def add_people(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    split = sums.samples["by_lot"]
    starter = sum((wins["when_starting"] for wins in split.values()), NO_GAMES).share()
    seats = [
        {**row, **{case: wins.share() for case, wins in split[row["seat"]].items()}}
        for row in report.summary["seats"]
    ]
    report.summary |= {"seats": seats, "starter_win_share": starter}
    title = f"Whoever starts wins {brief(starter)} of games"
    report.findings.append(f"{title}.")
    table = [{**_person(info, row["seat"]), **row} for row in seats]
    series = {label: {_label(row): row[case] for row in table} for case, label in _CASES.items()}
    chart = charts.bars(series, "Share of wins (%)", level=(100 / info.players, "Equal share"))
    note = "Each person keeps their hand size, clumsiness, strategy and neighbours, whoever starts."
    report.sections.append(Section("people", title, note, table, chart))


def _person(info: ScenarioInfo, seat: int) -> Row:
    """The traits of the person in a seat.

    The official hand is the same for all, so only a custom one is shown.
    """
    traits = {"hand": info.options["hand"], "clumsiness": info.setting("clumsiness")}
    return {"seat": seat} | {name: trait[(seat - 1) % len(trait)] for name, trait in traits.items() if trait}


def _label(row: Row) -> str:
    traits = ", ".join(f"{name} {row[name]:g}" for name in ("hand", "clumsiness") if name in row)
    return f"Seat {row['seat']}\n{traits}"


def add_endings(report: Report, sums: Sums) -> None:
    counts = sums.counts("games", "ending")
    shares = {ending: share_of(counts[ending], counts.total()) for ending in ENDINGS}
    report.summary |= {
        "endings": {name: share.value for name, share in shares.items()},
        "collapse": shares["collapse"],
    }
    report.key_figures.append(KeyFigure(brief(shares["collapse"]), "of towers fall"))
    report.findings.append(
        f"The tower falls in {brief(shares['collapse'])} of games. That rests on a model, and the collapse "
        "study shows how wide the doubt over it is."
    )
    if counts["walls_used"]:
        report.findings.append(f"In {brief(shares['walls_used'])} of games the walls run out.")
    table = [{"ending": ending, "games": counts[ending], "share": share} for ending, share in shares.items()]
    chart = charts.bars({"": {ENDINGS[name]: share for name, share in shares.items()}}, "Share of games (%)")
    title = f"The tower falls in {brief(shares['collapse'])} of games"
    note = "When the walls run out, everyone shares the win."
    report.sections.append(Section("endings", title, note, table, chart))


def add_height(report: Report, sums: Sums) -> None:
    heights = sums.counts("games", "storeys")
    mean, games = sample_of(heights).mean(), heights.total()
    report.summary["storeys"] = mean
    typical_range = counted(span(quantile(heights, 0.1), quantile(heights, 0.9)), "storey")
    report.key_figures.append(KeyFigure(brief(mean), f"{plural('storey', brief(mean))} in an average tower"))
    report.findings.append(f"At least four towers in five reach {typical_range}.")
    ends = sums.counts("games", "storeys", "ending")
    table: list[Row] = [
        {
            "storeys": n,
            "fell": share_of(ends[n, "collapse"], games),
            "stood": share_of(heights[n] - ends[n, "collapse"], games),
        }
        for n in heights
    ]
    series = {
        label: {row["storeys"]: row[column] for row in table}
        for column, label in (("stood", "Still standing at the end"), ("fell", "Fell on the next storey"))
    }
    chart = charts.histogram(series, "Storeys completed", "Share of games (%)", side_by_side=True)
    note = "A tower that still stands when the game ends might have gone higher."
    report.sections.append(Section("storeys", f"Most towers reach {typical_range}", note, table, chart))
    report.games |= {
        "A typical game": GameLink(sums.first_game((pl.col("storeys") - quantile(heights, 0.5)).abs())),
        "The lowest tower": GameLink(sums.first_game(pl.col("storeys"))),
        "The highest": GameLink(sums.first_game(-pl.col("storeys"))),
    }


def add_collapses(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    by_seat, by_action = sums.counts("games", "toppled_by"), sums.counts("games", "failed")
    falls = by_seat.total() - by_seat[0]
    seats = {seat: share_of(by_seat[seat], falls) for seat in range(1, info.players + 1)}
    actions = {action: share_of(by_action[action], falls) for action in _ACTIONS}
    report.summary["seats"] = [
        {**row, "collapse_share": seats[row["seat"]]} for row in report.summary["seats"]
    ]
    report.summary["failed_actions"] = actions
    if not falls:
        return
    seat, action = max(seats, key=lambda n: seats[n].value), max(actions, key=lambda n: actions[n].value)
    clumsiest, cause = "No one seat clearly causes the most collapses", "No one action is the clear cause"
    if falls >= MIN_GAMES and is_largest(seats, seat):
        clumsiest = f"Seat {seat} causes the most collapses, {hedged(seats[seat])} of them"
    if falls >= MIN_GAMES and is_largest(actions, action):
        cause = (
            f"The most common cause of a collapse is {_ACTIONS[action].lower()}, at {hedged(actions[action])}"
        )
    report.findings += [f"{clumsiest}.", f"{cause}."]
    note, axis = f"Out of the {counted(falls, 'game')} in which the tower fell.", "Share of collapses (%)"
    level = (100 / info.players, "Equal share")
    report.sections += [
        Section(
            "collapses_by_seat",
            clumsiest,
            note,
            [{"seat": number, "collapse_share": share} for number, share in seats.items()],
            charts.bars(
                {"": {f"Seat {number}": share for number, share in seats.items()}}, axis, level=level
            ),
        ),
        Section(
            "collapses_by_action",
            f"{_ACTIONS[action]} caused {hedged(actions[action])} of the collapses",
            f"{note} The model makes walls and roofs equally risky, and the walls come first.",
            [{"action": name, "collapse_share": share} for name, share in actions.items()],
            charts.bars({"": {_ACTIONS[name]: share for name, share in actions.items()}}, axis),
        ),
    ]


def _fitted(info: ScenarioInfo) -> str:
    """Describe the fitted model.

    A fit gives every setting a range, so one without a range was set afterwards.
    """
    own = [term for term in TERMS if info.settings[f"collapse.{term}"].low is None]
    return "fitted to your logged games" + (f" but for your own {listed(own)}" if own else "")


def caveat(info: ScenarioInfo) -> str:
    guessed, roofs = stand_ins(info.pieces["roofs"])
    deck = f", and {guessed} of the {roofs} roofs are our guesses (stand-ins)" if guessed else ""
    model = f"comes from a model {_fitted(info)}" if is_calibrated(info) else "comes from an assumed model"
    return f"The chance that the tower falls {model}{deck}."


def basis(info: ScenarioInfo) -> dict[str, str]:
    guessed, roofs = stand_ins(info.pieces["roofs"])
    values = listed(f"{term} {info.setting(f'collapse.{term}'):g}" for term in TERMS)
    origin = _fitted(info) if is_calibrated(info) else "an assumption"
    deck = f"No count of the real deck was found, so {guessed} of the {roofs} roofs are estimates."
    return {
        "The collapse model": "No rulebook can say when a tower falls. Each action fails with a chance that "
        "grows with the height, the one-wall storeys, the rhino and the builder's clumsiness. This is "
        f"{origin}, with {values}. The calibrate study fits it to a log of your own games.",
        "Stand-ins": deck if guessed else "The deck is your own.",
        "Rulings": "Where the rulebook is silent we ruled. The rulings that matter most: after a double, the "
        "second roof gives the symbol and the walls; a neighbour who gives away their last roof wins; and "
        "the storey that falls does not count towards the height.",
    }


def _simulate(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    if starts_by_lot(info):
        add_people(report, sums, info)
    add_endings(report, sums)
    add_height(report, sums)
    add_collapses(report, sums, info)


REPORT = GameReport(
    MEASURES,
    simulate=_simulate,
    basis=basis,
    caveat=caveat,
    starts_by_lot=starts_by_lot,
    board="rhino_hero",
    margin_unit="roofs",
    profile_unit="games in a hundred",
    profile_note="In a hundred games, for an average seat. Other wins follow a rival's collapse.",
)
