"""A small run of every study, for what must hold of them all."""

from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

import balance
from balance.runs.store.checksummed import ChecksummedFiles

EXAMPLES = Path(__file__).parent.parent / "examples"
RHINO = {"game": "rhino-hero"}
SHORT = {"players": 2, "objectives": "short"}
SMALL = {
    "simulate": ("simulate", [], {**RHINO, "games": "60k"}),
    "no-rows": ("simulate", [], {**RHINO, "games": "160k", "no_rows": True}),
    "precision": ("simulate", [], {**RHINO, "precision": 0.7}),
    "doubt": ("simulate", [], {**RHINO, "games": 2000, "doubt": 3}),
    "collapse": ("collapse", [], {"players": 3, "games": 300}),
    "calibrate": ("calibrate", [EXAMPLES / "rhino-hero/simulated-games.csv"], {}),
    "tournament": ("tournament", ["greedy", EXAMPLES / "rhino-hero/hoarder.toml"], {**RHINO, "games": 600}),
    "tune": ("tune", [], {**RHINO, "strategy": EXAMPLES / "rhino-hero/hoarder.toml", "games": 3000}),
    "train": ("train", [], {**RHINO, "games": 3000}),
    "fairness": ("fairness", [], {**RHINO, "games": 1000}),
    "length": ("length", [], {"players": 2, "games": 20}),
    "twists": ("twists", [], {**SHORT, "twists": "paid_dice,free_bonus", "games": 40}),
    "compare": ("compare", [], {**RHINO, "with_": "hand=4", "retune": True, "tune_games": 900, "games": 300}),
    "rebalance": ("rebalance", [], {**RHINO, "goal": "collapse=low", "vary": "walls", "games": 300}),
    "components": ("components", [], {**SHORT, "games": 200}),
}


def small_run(name, out, **options):
    study, arguments, usual = SMALL[name]
    return getattr(balance, study)(*arguments, **{**usual, "seed": 3, "quiet": True, "out": out, **options})


def outcome(result):
    """All that a run found, without what differs from one time to the next."""
    summary = {key: value for key, value in result.summary.items() if key != "timing"}
    tables = {path.name: path.read_text("utf-8") for path in result.folder.glob("tables/*")}
    return repr([summary, sorted(tables.items())]).replace(result.folder.as_posix(), "RUN")


@contextmanager
def writes(stop_after=None):
    """Lists the pieces of work that are stored, and presses Ctrl-C after some."""
    made, write = [], ChecksummedFiles.write

    def counted(*arguments):
        if len(made) == stop_after:
            raise KeyboardInterrupt
        write(*arguments)
        made.append(arguments)

    with patch.object(ChecksummedFiles, "write", counted):
        yield made


# The first release had these wrong: tiers from a few trials, too few games to decide, and a biased round.
CORRECTED = {"tier", "games_needed", "half_claimed_by", "plays_like"}


def assert_holds(now, then, place="summary"):
    """Keys may be added, sentences reworded, a missing interval given, and what was too sure made less so."""
    if place.endswith(".finding") and now == "cannot tell":
        return
    if isinstance(then, dict) and then.keys() == {"value", "low", "high"}:
        assert_holds(now["value"], then["value"], place)
        if then["low"] is None:
            return
        slack = 1e-4 * (1 + abs(then["value"] or 0))
        assert now["low"] is None or now["low"] <= then["low"] + slack or now["low"] == 0, place
        assert now["high"] is None or then["high"] is None or now["high"] >= then["high"] - slack, place
    elif isinstance(then, dict):
        for key in then.keys() - {"findings", "answer", "advice", "trust", "key_figures"} - CORRECTED:
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        if place.endswith("objectives"):  # their order follows a figure that was corrected
            now, then = (sorted(each, key=lambda row: row["id"]) for each in (now, then))
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert now == (pytest.approx(then, rel=1e-4, abs=1e-7) if isinstance(then, float) else then), place
