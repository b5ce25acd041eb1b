"""Reduces the games of the collapse study to what its report needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from balance_reports.document.report import Row, ScenarioInfo
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import Figure, differences, measure
from balance_reports.measure.rhino_hero.model import (
    Floats,
    Sequences,
    band,
    plausible_settings,
    with_clumsiness,
)
from balance_reports.measure.rows import Rows, quantile
from balance_reports.stats.estimates import wilson
from balance_reports.studies.sections.seats import win_shares

COLLAPSE = Figure("Collapses", pl.col("ending") == "collapse", is_share=True)


@dataclass(frozen=True)
class Cell:
    players: int
    hand: int
    rows: Rows
    steady: Rows  # the turns of games in which the tower cannot fall
    other_side: Rows | None = None  # on the other side of the foundation; for the marked hands only


def widest(rows: Rows) -> float:
    """The half-width of the collapse rate, in points."""
    return 100 * measure(rows, {"collapse": COLLAPSE})["collapse"].share().half_width


def gather(cells: Sequence[Cell], focus: Cell, facts: ScenarioInfo, target: float) -> Evidence:
    settings = plausible_settings(facts)
    odds = [_doubted_odds(cell, facts, settings) for cell in cells]
    table = [
        {
            "players": cell.players,
            "hand": cell.hand,
            "marked": cell.other_side is not None,
            "collapse": measure(cell.rows, {"collapse": COLLAPSE})["collapse"],
            "band": band(draws),
            "seats": win_shares(cell.rows),
        }
        for cell, draws in zip(cells, odds, strict=True)
    ]
    counts = sorted({cell.players for cell in cells})
    ends = focus.rows.counts("games", "storeys", COLLAPSE.value.alias("fell"))
    return {
        "cells": table,
        "targets": [_target(table, odds, players, target) for players in counts],
        "foundations": [_foundations(cell, cell.other_side, facts) for cell in cells if cell.other_side],
        "ends": [[storeys, fell, count] for (storeys, fell), count in ends.items()],
        "turns": _turns([cell for cell in cells if cell.players == focus.players], focus),
        "highest": focus.rows.first_game(-pl.col("storeys")),
        "lowest": focus.rows.first_game(pl.col("storeys")),
        "typical": focus.rows.first_game((pl.col("storeys") - _middle_storey(focus)).abs()),
    }


def _doubted_odds(cell: Cell, facts: ScenarioInfo, settings: Floats) -> Floats:
    turns = with_clumsiness(cell.steady.scan("turns").collect(), facts.setting("clumsiness"))
    return Sequences.of(turns).collapse_odds(settings) * bool(facts.setting("towers_fall"))


def _target(table: list[Row], odds: list[Floats], players: int, target: float) -> Row:
    """The hand nearest the target under the model as it stands, and under each plausible one."""
    chosen = [index for index, row in enumerate(table) if row["players"] == players]
    hands = np.array([table[index]["hand"] for index in chosen])
    draws = np.array([odds[index] for index in chosen])
    best = table[min(chosen, key=lambda index: abs(table[index]["collapse"].average - target))]
    nearest = Counter(hands[np.abs(draws - target).argmin(axis=0)].tolist())
    return {
        "players": players,
        "hand": best["hand"],
        "collapse": best["collapse"],
        "low": min(best["hand"], quantile(nearest, 0.025)),
        "high": max(best["hand"], quantile(nearest, 0.975)),
        "out_of_reach": float(((draws.max(axis=0) < target) | (draws.min(axis=0) > target)).mean()),
    }


def _foundations(cell: Cell, other_side: Rows, facts: ScenarioInfo) -> Row:
    easy, expert = (
        (cell.rows, other_side) if facts.setting("foundation") == "easy" else (other_side, cell.rows)
    )
    figures = {"collapse": COLLAPSE}
    return {
        "players": cell.players,
        "hand": cell.hand,
        "easy": measure(easy, figures)["collapse"],
        "expert": measure(expert, figures)["collapse"],
        "change": differences(expert, easy, figures)["collapse"],
    }


def _middle_storey(focus: Cell) -> int:
    return max(1, quantile(focus.rows.counts("games", "storeys"), 0.5))


def _turns(cells: Sequence[Cell], focus: Cell) -> Evidence:
    """Collapses by the builder's hand: over the focus's turns, and on one storey over all starting hands."""
    storey, fell = _middle_storey(focus), pl.col("failed") != ""
    pooled = replace(focus.rows, files={str(cell.hand): cell.rows.files["turns"] for cell in cells})

    def on_storey(*keys: str) -> Counter[tuple[int, ...]]:
        def by_game(part: Rows) -> pl.LazyFrame:
            turns = pl.concat([part.scan(name).filter(storey=storey) for name in part.files])
            return turns.group_by("game", *keys).agg(turns=pl.len(), falls=fell.sum())

        return pooled.counts(by_game, *keys, "turns", "falls")

    # Within one game each turn is a fresh trial given the turns so far, so it counts on its own.
    every = focus.rows.counts("turns", "hand", pl.lit(1).alias("turns"), fell.alias("falls"))
    return {
        "storey": storey,
        "every": _risks(every, "hand"),
        "on_storey": _risks(on_storey("rhino_moved"), "rhino"),
        "on_storey_by_hand": _risks(on_storey("rhino_moved", "hand"), "rhino", "hand"),
    }


def _risks(counts: Counter[tuple[int, ...]], *keys: str) -> list[Row]:
    groups: dict[tuple[int, ...], Counter[tuple[int, int]]] = {}
    for (*key, turns, falls), count in counts.items():
        groups.setdefault(tuple(key), Counter())[turns, falls] = count
    return [dict(zip(keys, key, strict=True)) | risk_a_turn(group) for key, group in groups.items()]


def risk_a_turn(games: Counter[tuple[int, int]]) -> Row:
    """From how many games had each number of turns and of falls.

    One game number meets the same luck at every starting hand, so its turns together are the unit.
    """
    turns, falls, count = np.array([(*key, count) for key, count in games.items()], float).T
    total = turns @ count
    risk = falls @ count / total
    scatter = (falls - risk * turns) ** 2 @ count
    trials = min(total, risk * (1 - risk) * total**2 / scatter) if scatter else count.sum()
    return {"turns": int(total), "topples": wilson(float(risk), float(trials))}
