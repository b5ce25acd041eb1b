"""Reduces the games of the twists study."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl

from balance_reports.document.report import Row, ScenarioInfo
from balance_reports.measure.dinosaur_island.figures import FIGURES
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import contrasts, differences, measure, seat_figures, style_figures
from balance_reports.measure.rows import Rows
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.studies.sections.seats import win_shares

Combination = tuple[str, ...]
Played = Mapping[Combination, Rows]

SHOWN = {name: FIGURES[name] for name in ("rounds", "score", "points_a_round", "margin", "comeback", "eaten")}
NONE: Combination = ()


def widest(played: Played) -> float:
    """Of any change in rounds."""
    rounds = {"rounds": FIGURES["rounds"]}
    found = contrasts(played, rounds, {each: {each: 1, NONE: -1} for each in played if each})
    return max(each["rounds"].mean().half_width for each in found.values())


def _effects(played: Played, average_of: Sequence[Combination]) -> list[Row]:
    """Each combination against no twist, against the average pair, and against the sum of its cards."""
    wanted: dict[tuple[Combination, str], dict[Combination, float]] = {}
    for each in filter(None, played):
        wanted[each, "change"] = {each: 1, NONE: -1}
        if len(each) > 1:
            wanted[each, "interaction"] = {each: 1, **{(card,): -1 for card in each}, NONE: len(each) - 1}
        if average_of:
            weights = wanted[each, "against_average"] = defaultdict(
                float, dict.fromkeys(average_of, -1 / len(average_of))
            )
            weights[each] += 1
    rows: dict[Combination, Row] = {each: {"ids": each} for each in filter(None, played)}
    for (each, kind), samples in contrasts(played, SHOWN, wanted).items():
        rows[each][kind] = samples
    return list(rows.values())


def screen(played: Played, facts: ScenarioInfo) -> Evidence:
    pairs = [each for each in played if len(each) == 2]
    effects = _effects(played, pairs if len(pairs) > 1 else [])
    cards = {row["id"]: row for row in facts.pieces["twists"]}
    for row in effects:
        use = _use(cards[row["ids"][0]], facts) if len(row["ids"]) == 1 else None
        row["used"] = None if use is None else _share_of_seats(played[row["ids"]], use)
    return {"none": measure(played[NONE], SHOWN), "screened": effects}


def _use(card: Row, facts: ScenarioInfo) -> pl.Expr | None:
    """Whether a seat took up a twist that players may ignore; None for one that acts by itself."""
    optional = {
        "die_money": pl.col("dice_claimed") > 0,
        "storage_excitement": pl.col("cold_storages") > 0,
        "specialist_limit": pl.col("specialists") > facts.setting("specialist_limit"),
    }
    word, _, amount = card["ongoing"].partition(" ")
    alone = not card["once"] and not card["each_round"] and amount.isdigit()
    return optional.get(word) if alone else None


def _share_of_seats(rows: Rows, used: pl.Expr) -> Sample:
    return rows.overall(
        lambda part: part.scan("seats").group_by("game").agg(used=used.mean()), used=pl.col("used")
    )["used"]


def _size(change: Sample, usual: Sample) -> float:
    """In standard deviations of a game with no twist."""
    return float(abs(change.average) / (usual.variance**0.5 or 1))


def standouts(evidence: Evidence, count: int) -> list[Combination]:
    """The ends of the range in rounds and score, the two least like their cards, then other extremes."""
    pairs, usual = [row for row in evidence["screened"] if len(row["ids"]) == 2], evidence["none"]
    if not pairs:
        return []
    ends = [
        pick(pairs, key=lambda row: row["change"][name].average)
        for name in ("rounds", "score")
        for pick in (min, max)
    ]
    odd = sorted(pairs, key=lambda row: -max(_size(row["interaction"][name], usual[name]) for name in SHOWN))
    others = [max(pairs, key=lambda row: abs(row["change"][name].average)) for name in SHOWN]
    picks = [*ends, *odd[:2], *others]
    return list(dict.fromkeys(row["ids"] for row in picks))[:count]


def look_closer(fresh: Played, mixed: Played, styles: Sequence[str]) -> Evidence:
    effects, usual = _effects(fresh, []), win_shares(fresh[NONE])
    for row in effects:
        row["seats"] = win_shares(fresh[row["ids"]])
        row["seat_changes"] = list(
            differences(fresh[row["ids"]], fresh[NONE], seat_figures(len(usual))).values()
        )
        row["styles"] = differences(mixed[row["ids"]], mixed[NONE], style_figures(styles))
    return {"closer": effects, "usual_seats": usual}


def headline(evidence: Evidence) -> tuple[Combination, str]:
    """The largest effect in the screening, of those that were looked at again."""
    again = {row["ids"] for row in evidence["closer"]}
    places = [
        (row, name) for row in evidence["screened"] if row["ids"] in again for name in ("rounds", "score")
    ]
    row, name = max(places, key=lambda place: _size(place[0]["change"][place[1]], evidence["none"][place[1]]))
    return row["ids"], name


def headline_figures(played: Played, first: str) -> dict[str, Estimate]:
    """What one combination changes, with the figure `first` first."""
    combination = next(filter(None, played))
    changes = differences(played[combination], played[NONE], SHOWN)
    return {
        f"The change in {SHOWN[name].label.lower()} with {','.join(combination)}": SHOWN[name].change(
            changes[name]
        )
        for name in dict.fromkeys([first, *SHOWN])
    }


def check(tables: Mapping[str, Played], combination: Combination, figure: str) -> Evidence:
    one = {figure: SHOWN[figure]}
    found = {
        name: SHOWN[figure].change(differences(rows[combination], rows[NONE], one)[figure])
        for name, rows in tables.items()
    }
    return {"headline": [combination, figure], "checks": found}
