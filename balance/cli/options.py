"""Each option, declared once for every command that takes it. The defaults are the Python functions'."""

from typing import Annotated, Any

from typer import Option

_TABLE, _SIZE, _OUTPUT = "The table", "The games", "Output"
# What the shell offers. Written out, since the games take too long to load between two keys.
_USUAL_VALUES = {"--game": ["dinosaur-island", "rhino-hero"], "--objectives": ["short", "medium", "long"]}


def _option(kind: Any, flag: str, value: str, panel: str, text: str) -> Any:
    usual = (lambda: _USUAL_VALUES[flag]) if flag in _USUAL_VALUES else None
    shown: dict[str, Any] = {"metavar": value, "help": text, "rich_help_panel": panel, "show_default": False}
    return Annotated[kind | None, Option(flag, autocompletion=usual, **shown)]


def _switch(flag: str, text: str, panel: str = _OUTPUT) -> Any:
    return Annotated[bool | None, Option(flag, help=text, rich_help_panel=panel, show_default=False)]


OPTIONS: dict[str, Any] = {
    "game": _option(str, "--game", "NAME", _TABLE, "dinosaur-island (default) or rhino-hero."),
    "players": _option(int, "--players", "N", _TABLE, "How many play. Default: 3."),
    "objectives": _option(
        str, "--objectives", "LENGTH", _TABLE, "short, medium (default) or long; or ids with commas."
    ),
    "twists": _option(str, "--twists", "IDS", _TABLE, "random (default), none, or ids with commas."),
    "hand": _option(str, "--hand", "N", _TABLE, "Rhino Hero's starting hand, or one a seat with commas."),
    "strategy": _option(
        str,
        "--strategy",
        "NAMES",
        _TABLE,
        "A built-in name, a .toml or a .py file; or one a seat with commas. Default: balanced.",
    ),
    "pack": _option(
        str, "--pack", "DIR", _TABLE, "A folder of your own tables and settings, laid over the shipped ones."
    ),
    "set": _option(list[str], "--set", "KEY=VALUE", _TABLE, "Change one value of the pack. May be repeated."),
    "games": _option(str, "--games", "N", _SIZE, "Games for each scenario: 100000, 100k, 1e6 or 1,000,000."),
    "plain_python": _switch("--plain-python", "Run your .py strategy uncompiled.", _TABLE),
    "ladder": _switch(
        "--ladder", "Play each strategy against the next only. Default: random up to search.", _TABLE
    ),
    "all": _switch("--all", "Cover every player count and length.", _TABLE),
    "published_only": _switch("--published-only", "Leave the stand-in twists out.", _TABLE),
    "combinations": _option(
        list[str], "--twists", "IDS", _TABLE, "A combination to study in depth, with commas. May be repeated."
    ),
    "with_": _option(
        list[str],
        "--with",
        "CHANGE",
        _TABLE,
        "KEY=VALUE, 'a=1;b=2', or a sweep such as a=0..4. Repeat it for rivals.",
    ),
    "retune": _switch("--retune", "Also tune the players for each side, and compare again.", _TABLE),
    "tune_games": _option(str, "--tune-games", "N", _SIZE, "Games that --retune spends on each side."),
    "playtests": _option(
        str,
        "--playtests",
        "LOG.csv",
        _TABLE,
        "Your real games: players, objectives, rounds, and perhaps winning_score and minutes.",
    ),
    "pace": _option(
        float,
        "--pace",
        "MINUTES",
        _TABLE,
        "Minutes a player takes for a round. Default: your playtests', or else 6.",
    ),
    "against": _option(str, "--against", "NAME", _TABLE, "The rival to tune against. Default: balanced."),
    "keep": _option(str, "--keep", "WEIGHTS", _TABLE, "Weights to leave as they are, with commas."),
    "precision": _option(
        float, "--precision", "P", _SIZE, "Play until the headline figure is within ±P; --games caps it."
    ),
    "margin": _option(
        float, "--margin", "P", _SIZE, "The gap in win share that counts as unfair. Default: 2 points."
    ),
    "target": _option(str, "--target", "P%", _SIZE, "The collapse rate to find a hand for. Default: 50%."),
    "price": _option(
        list[str], "--price", "ID", _SIZE, "Find the break-even price of this piece. May be repeated."
    ),
    "doubt": _option(int, "--doubt", "N", _SIZE, "Repeat the headline finding on N plausible packs."),
    "seed": _option(int, "--seed", "N", _SIZE, "The same seed plays the same games. Default: a fresh one."),
    "threads": _option(int, "--threads", "N", _SIZE, "Default: every core."),
    "cluster": _option(str, "--cluster", "ADDRESS", _SIZE, "Play on the Dask cluster with this scheduler."),
    "scenario": _option(
        str, "--scenario", "NAME", _SIZE, "Which of a study's scenarios. Default: its first."
    ),
    "where": _option(str, "--where", "CONDITION", _SIZE, "Find games by an SQL condition: 'rounds >= 12'."),
    "out": _option(
        str, "--out", "DIR", _OUTPUT, "A new or empty folder. Default: a new one under balance-runs/."
    ),
    "dry_run": _switch("--dry-run", "Only print the plan."),
    "keep_rows": _switch("--keep-rows", "Keep the raw rows as Parquet. simulate always does."),
    "json": _switch("--json", "Print JSON and nothing else."),
    "png": _switch("--png", "Write each chart as PNG too."),
    "open": _switch("--open", "Open the report in the browser."),
    "quiet": _switch("--quiet", "Show no plan or progress."),
}

TABLE = ("game", "players", "objectives", "twists", "hand", "strategy", "pack", "set", "plain_python")
RUN = ("doubt", "seed", "threads", "cluster", "out", "dry_run", "json", "png", "open", "quiet")
