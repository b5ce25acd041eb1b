"""A small run of every study, for what must hold of them all."""

from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest

import balance
from balance.runs.store.checksummed import ChecksummedFiles
from balance_reports.page import drawing

EXAMPLES = Path(__file__).parent.parent / "examples"
CLANS = Path(__file__).parent / "kit/clans/clans.py"
DYKE = Path(__file__).parent / "kit/dyke.py"
GARDEN = Path(__file__).parent / "kit/garden/garden.py"
RHINO = {"game": "rhino-hero"}
SHORT = {"players": 2, "objectives": "short"}
SMALL = {
    "simulate": ("simulate", [], {**RHINO, "games": "60k"}),
    "no-rows": ("simulate", [], {**RHINO, "games": "160k", "no_rows": True}),
    "precision": ("simulate", [], {**RHINO, "precision": 0.7}),
    "doubt": ("simulate", [], {**RHINO, "games": 2000, "doubt": 3}),
    "collapse": ("collapse", [], {"players": 3, "games": 300}),
    "calibrate": ("calibrate", [EXAMPLES / "rhino-hero/simulated-games.csv"], {}),
    "tournament": ("tournament", ["greedy", EXAMPLES / "rhino-hero/hoarder.toml"], {**RHINO, "games": 7000}),
    "tune": ("tune", [], {**RHINO, "strategy": EXAMPLES / "rhino-hero/hoarder.toml", "games": 3000}),
    "train": ("train", [], {**RHINO, "games": 3000}),
    "fairness": ("fairness", [], {**RHINO, "games": 1000}),
    "length": ("length", [], {"players": 2, "games": 20}),
    "twists": ("twists", [], {**SHORT, "twists": "paid_dice,free_bonus", "games": 40}),
    "compare": ("compare", [], {**RHINO, "with_": "hand=4", "retune": True, "tune_games": 900, "games": 300}),
    "rebalance": ("rebalance", [], {**RHINO, "goal": "collapse=low", "vary": "walls", "games": 300}),
    "checkup": (
        "checkup",
        [],
        {**RHINO, "players": 2, "strategy": "balanced", "games": 100, "since": "none"},
    ),
    "factions": ("factions", [], {"game": CLANS, "strategy": "eager", "set": "bite=8", "games": 3000}),
    "difficulty": (
        "difficulty",
        [],
        {"game": DYKE, "strategy": "keen", "goal": "wins=55%..65%", "games": 600},
    ),
    "plans": ("plans", [], {"game": GARDEN, "players": 2, "train_seconds": 1, "games": 60}),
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


def unpacked(archive, name, folder):
    """One of an archive's runs, with any file of its name that lies beside it."""
    with ZipFile(archive) as files:
        files.extractall(
            folder, [file for file in files.namelist() if file.startswith((f"{name}/", f"{name}."))]
        )
    return folder / name


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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


def without_charts():
    """For tests that make many reports and look at none, since the charts take most of the time."""
    return patch.object(drawing, "draw", lambda *_: drawing.Drawing(b'<svg viewBox="0 0 1 1"></svg>'))


def stopped(name, out, after=1, **options):
    with writes(after), pytest.raises(KeyboardInterrupt):
        small_run(name, out, **options)
    return out


_SENTENCES = {"findings", "answer", "advice", "trust", "key_figures", "timing"}
# A figure's name is the path of keys to it, from its study. Each of these was corrected on purpose.
# These claimed too much from few games, and may now have the given value instead.
WITHDRAWN = {
    "*.checks.*.finding": "cannot tell",
    "*.skill.barely_better": None,
    "*.components.tier": "undecided",
}
CORRECTED = (
    "*.games_needed",  # They asked for too few games to decide.
    "length.objectives.half_claimed_by",  # The round was biased.
    "length.objectives.plays_like",  # It follows from that round.
    "simulate.percentiles.1",  # So few games cannot bound the outermost percentiles.
    "simulate.percentiles.99",
)
RELABELLED = {
    "Points a round": "VP a round",
    "points a round": "VP a round",
    "Starting points": "Starting VP",
}
# Each end of these intervals may move out by so much, as a share of the value, or of 1 if that is more.
# These had no width where a few games all came out alike. One that had a width must keep it.
OPENED = {
    "compare.changes.*_change": 0.07,
    "compare.checks.*effect": 0.25,
    "components.components.first_round": 1.85,
    "simulate.figures.*": 0.04,
    "simulate.objectives.round_if_claimed": 1.85,
    "simulate.points.*": 0.19,
    "simulate.rounds": 0.09,
    "simulate.solo_cards.points": 0.14,
    "simulate.solo_cards.round_if_scored": 0.85,
    "train.gain": 0.13,
    "train.*.change": 0.07,
}
# These changes of a share, each from a handful of games, left no room for the games that luck had hidden.
WIDENED = {
    "compare.cards.*.win_share_effect": 0.19,
    "compare.cards.styles.*": 0.93,
    "components.components.win_share_effect": 0.46,
    "length.styles.long_less_short": 1.0,
    "twists.standouts.styles.*": 1.0,
}


def assert_holds(now, then, name=None):
    """Keys may be added and sentences reworded. Every figure stays, unless it is named above."""
    name = name or then.get("study", "")
    if any(fnmatch(name, pattern) for pattern in CORRECTED):
        return
    if any(fnmatch(name, pattern) and now == value for pattern, value in WITHDRAWN.items()):
        return
    if isinstance(then, dict) and then.keys() == {"value", "low", "high"}:
        _assert_same_interval(now, then, name)
    elif isinstance(then, dict):
        for key in then.keys() - _SENTENCES:
            assert_holds(now[key], then[key], f"{name}.{key}")
    elif isinstance(then, list):
        if name.endswith("objectives"):  # Their order follows a figure that was corrected.
            now, then = (sorted(rows, key=lambda row: row["id"]) for rows in (now, then))
        for pair in zip(now, then, strict=True):
            assert_holds(*pair, name)
    elif isinstance(then, str):
        assert now in (then, *(then.replace(old, new) for old, new in RELABELLED.items())), name
    else:
        assert now == (pytest.approx(then, rel=1e-4, abs=1e-7) if isinstance(then, float) else then), name


def _assert_same_interval(now, then, name):
    assert_holds(now["value"], then["value"], name)
    rooms = WIDENED | (OPENED if then["low"] == then["high"] else {})
    room = next((room for pattern, room in rooms.items() if fnmatch(name, pattern)), 0)
    scale = max(1, abs(then["value"] or 0))
    for end, outwards in (("low", -1), ("high", 1)):
        if room and then[end] is None:  # A share's change has since been given its natural limits.
            assert now[end] is None or abs(now[end]) <= 1, name
        elif name == "simulate.doubt.figures.as_it_stands" and then[end] < 0:  # No gap is below 0.
            assert now[end] in (0, pytest.approx(then[end])), name
        elif room:
            assert -1e-4 <= (now[end] - then[end]) * outwards / scale <= room + 1e-4, name
        else:
            assert now[end] == pytest.approx(then[end], abs=1e-4 * scale), name
