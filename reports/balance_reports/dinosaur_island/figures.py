"""The figures by which set-ups of Dinosaur Island are compared.

`island_sums` also reduces the games' rows to the counts and totals from which `simulate` makes its report.
"""

from functools import partial

import polars as pl

from balance_reports.evidence.figures import Figure, Figures, GameMeasures, samples_of
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Samples, Sums, Tally, ungrouped

ROUND_FIGURES = ("money", "excitement", "threat", "danger", "security", "eaten")

FIGURES = {
    "rounds": Figure("Rounds", pl.col("rounds")),
    "score": Figure("Average score", pl.col("mean_score"), unit="VP"),
    "winning_score": Figure("Winning score", pl.col("winning_score"), unit="VP"),
    "points_a_round": Figure("VP a round", pl.col("mean_score") / pl.col("rounds")),
    "margin": Figure("Winning margin", pl.col("margin"), unit="VP"),
    "comeback": Figure("Comebacks", pl.col("comeback"), is_share=True),
    # A game ends suddenly if two or more objectives are claimed in its last round.
    "sudden_end": Figure("Sudden ends", pl.col("sudden_end"), is_share=True),
    "eaten": Figure("Visitors eaten", pl.col("eaten")),
    "round_limit": Figure("Games at the round limit", pl.col("ending") == "round_limit", is_share=True),
}
SOLO_FIGURES = {
    "score": Figure("The score", pl.col("winning_score"), unit="VP"),
    # A solo player earns the bonus by never discarding an objective.
    "bonus": Figure("The bonus", pl.col("bonus"), is_share=True),
    "eaten": Figure("Visitors eaten", pl.col("eaten")),
}


def island_sums(solo_figures: Figures, rows: Rows, players: int) -> Sums:
    totals = {name: pl.col(f"total_{name}") / players for name in ROUND_FIGURES}
    tallies = [
        Tally.of(rows, "games", "ending", "rounds", "winning_score"),
        Tally.of(rows, "claims", "objective", "claimed_round"),
    ]
    samples = {"rounds": rows.samples("rounds", ["round"], **totals)}
    if players == 1:
        points = {source: pl.col(source) for source in _point_sources(rows)}
        samples["points"] = ungrouped(rows.overall("seats", **points))
        samples["solo"] = ungrouped(samples_of(rows, solo_figures))
        return Sums(tallies=tallies, samples=samples)

    tallies += [Tally.of(rows, "games", name) for name in ("lowest_score", "margin", "eaten", "lead_changes")]
    tallies.append(Tally.of(rows, "parks", "dinosaurs", query=_parks(rows)))
    leader = pl.col("leader_win_share")
    samples |= {
        "points": ungrouped(_points_of_winners_and_others(rows, players)),
        "ends": ungrouped(rows.overall("games", sudden=pl.col("sudden_end"), comeback=pl.col("comeback"))),
        "parks": ungrouped(rows.overall(_parks(rows), empty=pl.col("empty"))),
        "half_time": ungrouped(rows.overall(_half_time(rows), win=leader)),
        "leaders": rows.samples(_before_the_last_round(rows), ["round"], win=leader),
    }
    return Sums(tallies=tallies, samples=samples)


def _point_sources(rows: Rows) -> list[str]:
    return [name for name in rows.scan("seats").collect_schema() if name.endswith("_points")]


def _points_of_winners_and_others(rows: Rows, players: int) -> Samples:
    """The VP from each source for the winners, for the other seats, and for the gap between them.

    A game gives one average per group, since its seats are not independent.
    """
    won = pl.col("win_share")
    weights = {"winners": won, "others": (1 - won) / (players - 1), "gap": won - (1 - won) / (players - 1)}
    sources = _point_sources(rows)
    columns = {
        f"{group} {source}": (weight * pl.col(source)).sum()
        for group, weight in weights.items()
        for source in sources
    }
    return rows.overall(
        rows.scan("seats").group_by("game", maintain_order=True).agg(**columns),
        **{name: pl.col(name) for name in columns},
    )


def _parks(rows: Rows) -> pl.LazyFrame:
    empty = (pl.col("empty_exhibits") > 0).mean()
    return (
        rows.scan("seats").group_by("game", maintain_order=True).agg(pl.col("dinosaurs").sum(), empty=empty)
    )


def _half_time(rows: Rows) -> pl.LazyFrame:
    return rows.scan("rounds").filter(pl.col("round") == (pl.col("rounds") // 2).clip(1))


def _before_the_last_round(rows: Rows) -> pl.LazyFrame:
    """The rows of all rounds but the last, after which the leader has won by definition."""
    return rows.scan("rounds").filter(pl.col("round") < pl.col("rounds"))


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
        # Visitors are patrons or hooligans. Only patrons score, but either may be eaten.
        "patrons": pl.col("visitor_points"),
        "objectives": pl.col("objective_points"),
        "attractions": pl.col("attraction_points"),
        "money": pl.col("money_points"),
        "visitors_eaten": pl.col("eaten_points"),
        "empty_exhibits": pl.col("empty_exhibit_points"),
        "abilities": pl.col("ability_points"),
        "handicap": pl.col("final_points"),  # This is a seat's bonus at final scoring, not its score.
    },
    openings=openings,
    tolerance=1.0,  # A piece is sound if its effect on the lead is within 1 VP of its deck's median.
    sums=partial(island_sums, SOLO_FIGURES),
    stalled=FIGURES["round_limit"].value,
)
