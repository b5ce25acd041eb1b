"""Reduces the games of the length study."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import polars as pl

from balance_reports.document.report import Row
from balance_reports.measure.dinosaur_island.figures import FIGURES
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import (
    Figure,
    differences,
    measure,
    paired_change,
    style_figures,
    unpaired_change,
)
from balance_reports.measure.rows import Rows, quantile, sample_of
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.studies.dinosaur_island.game import REPORT

Cell = tuple[int, str]  # players and length

LENGTHS = ("short", "medium", "long")
_ROUNDS = {"rounds": FIGURES["rounds"]}
_SOURCES = {name: Figure(name, each.mean(), table="seats") for name, each in REPORT.profile.items()}


def widest(rows: Rows) -> float:
    return measure(rows, _ROUNDS)["rounds"].mean().half_width


def headline_figures(lengths: Mapping[str, Rows]) -> dict[str, Estimate]:
    """The verdict is that each length runs longer than the one before."""
    steps = [
        differences(longer, shorter, _ROUNDS)["rounds"] for shorter, longer in pairwise(lengths.values())
    ]
    return {
        "The smallest step in rounds between lengths": min(steps, key=lambda each: each.average).mean(
            "change"
        ),
        **{
            f"Rounds with {name} objectives": measure(rows, _ROUNDS)["rounds"].mean()
            for name, rows in lengths.items()
        },
    }


def gather(
    main: Mapping[Cell, Rows],
    others: Mapping[tuple[str, Cell], Rows],
    fresh: Mapping[str, Rows],
    players: int,
    styles: Sequence[str],
) -> Evidence:
    short, long = (players, "short"), (players, "long")
    cells = [
        {
            "players": cell[0],
            "objectives": cell[1],
            "rounds": list(rows.counts("games", "rounds").items()),
            "figures": measure(rows, FIGURES),
            "sources": measure(rows, _SOURCES) if cell[0] == players else {},
            "tables": {
                name: measure(each, _ROUNDS)["rounds"]
                for (name, where), each in others.items()
                if where == cell
            },
        }
        for cell, rows in sorted(main.items(), key=lambda item: (item[0][0], LENGTHS.index(item[0][1])))
    ]
    tables = {"own": (fresh["long"], fresh["short"])} | {
        name: (others[name, long], others[name, short]) for name in ("novice", "mixed")
    }
    typical = quantile(main[long].counts("games", "rounds"), 0.5)
    return {
        "cells": cells,
        "styles": {
            length: measure(others["mixed", (players, length)], style_figures(styles)) for length in LENGTHS
        },
        "style_gains": differences(*tables["mixed"], style_figures(styles)),
        "objectives": {length: _objectives(main[players, length]) for length in LENGTHS},
        "fresh_objectives": {length: _objectives(rows) for length, rows in fresh.items()},
        "checks": {
            name: paired_change(differences(*pair, _ROUNDS)["rounds"]) for name, pair in tables.items()
        },
        "replays": {
            "A typical long game": [
                f"{players}p-long",
                main[long].first_game((pl.col("rounds") - typical).abs()),
            ],
            "The longest": [f"{players}p-long", main[long].first_game(-pl.col("rounds"))],
            "The shortest": [f"{players}p-short", main[short].first_game(pl.col("rounds"))],
        },
    }


def _objectives(rows: Rows) -> dict[str, Row]:
    """Objectives are dealt at random, so games with one against games without it is a fair trial."""

    def with_rounds(part: Rows) -> pl.LazyFrame:
        return part.scan("claims").join(part.scan("games").select("game", "rounds"), on="game")

    every = sample_of(rows.counts("games", "rounds"))
    claimed = pl.col("claimed_round") > 0
    found = rows.samples(
        with_rounds,
        ["objective"],
        rounds=pl.col("rounds"),
        shared=pl.when(claimed).then(pl.col("claimers") > 1),
    )
    ends = rows.counts(
        with_rounds,
        "objective",
        claimed.alias("claimed"),
        pl.when(claimed).then("claimed_round").otherwise("rounds").alias("at"),
    )
    objectives = {}
    for name, each in found.items():
        dealt = each["rounds"]
        absent = Sample(every.count - dealt.count, every.total - dealt.total, every.squares - dealt.squares)
        objectives[name] = {
            "claimed": [
                [at, count] for (objective, yes, at), count in ends.items() if objective == name and yes
            ],
            "unclaimed": [
                [at, count] for (objective, yes, at), count in ends.items() if objective == name and not yes
            ],
            "shared": each["shared"],
            "lengthens": unpaired_change(dealt, absent, FIGURES["rounds"]),
        }
    return objectives
