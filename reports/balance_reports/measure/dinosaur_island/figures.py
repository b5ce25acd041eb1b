"""The figures by which set-ups of Dinosaur Island are compared."""

from functools import partial

import polars as pl

from balance_reports.measure.dinosaur_island.simulate import island_sums
from balance_reports.measure.figures import Figure
from balance_reports.measure.game import GameMeasures
from balance_reports.measure.scenario_info import ScenarioInfo

FIGURES = {
    "rounds": Figure("Rounds", pl.col("rounds")),
    "score": Figure("Average score", pl.col("mean_score"), unit="VP"),
    "winning_score": Figure("Winning score", pl.col("winning_score"), unit="VP"),
    "points_a_round": Figure("Points a round", pl.col("mean_score") / pl.col("rounds")),
    "margin": Figure("Winning margin", pl.col("margin"), unit="VP"),
    "comeback": Figure("Comebacks", pl.col("comeback"), is_share=True),
    "sudden_end": Figure("Sudden ends", pl.col("sudden_end"), is_share=True),
    "eaten": Figure("Visitors eaten", pl.col("eaten")),
    "round_limit": Figure("Games at the round limit", pl.col("ending") == "round_limit", is_share=True),
}
SOLO_FIGURES = {
    "score": Figure("The score", pl.col("winning_score"), unit="VP"),
    "bonus": Figure("The bonus", pl.col("bonus"), is_share=True),
    "eaten": Figure("Visitors eaten", pl.col("eaten")),
}


def openings(info: ScenarioInfo) -> dict[str, pl.Expr]:
    """Whether a seat took each kind of thing in round 1."""
    kinds = {
        f"A {kind.replace('_', ' ')} recipe": [
            row["id"] for row in info.pieces["recipes"] if row["kind"] == kind
        ]
        for kind in ("large_carnivore", "small_carnivore", "herbivore")
    }
    kinds = {"A recipe": [row["id"] for row in info.pieces["recipes"]], **kinds}
    for label, tables in (
        ("A specialist", ["specialists"]),
        ("An attraction", ["attractions"]),
        ("A lab upgrade", ["lab_upgrades", "lab_board"]),
    ):
        kinds[label] = [row["id"] for table in tables for row in info.pieces[table]]
    first = pl.col("bought").list.head(pl.col("bought_in_round_1"))
    return {
        label: first.list.eval(pl.element().is_in(pl.Series(ids, dtype=pl.String).implode())).list.any()
        for label, ids in kinds.items()
    }


MEASURES = GameMeasures(
    figures=FIGURES,
    solo_figures=SOLO_FIGURES,
    profile={
        "dinosaurs": pl.col("exhibit_points"),
        "patrons": pl.col("visitor_points"),
        "objectives": pl.col("objective_points"),
        "attractions": pl.col("attraction_points"),
        "money": pl.col("money_points"),
        "visitors_eaten": pl.col("eaten_points"),
        "empty_exhibits": pl.col("empty_exhibit_points"),
        "abilities": pl.col("ability_points"),
        "handicap": pl.col("final_points"),
    },
    openings=openings,
    tolerance=1.0,
    sums=partial(island_sums, SOLO_FIGURES),
    stalled=FIGURES["round_limit"].value,
)
