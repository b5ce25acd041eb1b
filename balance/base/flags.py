"""The options that several commands share, each declared once. Their defaults are the Python functions'."""

import os
import shlex
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any


class Panel(StrEnum):
    """The headings of `--help`."""

    SETUP = "The set-up"
    GAMES = "The games"
    OUTPUT = "Output"


@dataclass(frozen=True)
class Flag:
    """One option: a flag of a command, and a keyword of its Python function."""

    keyword: str
    value: str  # what the help shows after the flag; empty for a switch
    help: str
    kind: Any = str  # of the value; `list[str]` if the flag may be repeated
    panel: Panel = Panel.SETUP
    usual: tuple[str, ...] = ()  # values for the shell to offer
    adds_up: bool = False  # whether it holds a list with commas, to which a repeat adds


@dataclass(frozen=True)
class Argument:
    """What a command takes with no flag before it."""

    keyword: str
    value: str  # what the help shows
    help: str
    optional: bool = False
    many: bool = False


def flag_name(keyword: str) -> str:
    return "--" + keyword.rstrip("_").replace("_", "-")


def _games(keyword: str, value: str, text: str, kind: Any = str) -> Flag:
    return Flag(keyword, value, text, kind, Panel.GAMES)


def _output(keyword: str, value: str, text: str) -> Flag:
    return Flag(keyword, value, text, panel=Panel.OUTPUT)


_FLAGS = (
    Flag("game", "NAME", ""),  # the registry has its help
    Flag("players", "N", "How many play. Default: 3, or the nearest that the game allows.", int),
    Flag(
        "strategy",
        "NAMES",
        "A built-in name, or a .toml, .py or .npz file; or one a seat with commas. Default: balanced.",
        adds_up=True,
    ),
    Flag(
        "pack",
        "PATH",
        "A folder, workbook or zip of your own tables and settings, laid over the shipped ones.",
    ),
    Flag(
        "set",
        "KEY=VALUE",
        "Change a setting or TABLE.ID.COLUMN; ID may be * or a kind, and += or -= takes a step. "
        "May be repeated.",
        list[str],
    ),
    Flag("plain_python", "", "Run your .py game or strategy uncompiled."),
    Flag("all", "", "Cover every player count, and every usual value of the game's options."),
    Flag(
        "with_",
        "CHANGE",
        "What --set takes, 'a=1;b+=2', or a sweep: a=0..4, a+=-1..1, 'a=[5..9,5,5]'. "
        "Name it as 'NAME: a=1'. Repeat it for rivals.",
        list[str],
    ),
    Flag(
        "goal",
        "GOAL",
        "seats, cards, styles, or a figure with a range or a direction: rounds=5..6, comeback=high. "
        "May be repeated.",
        list[str],
    ),
    Flag(
        "lever",
        "NAMES",
        "What may change, with commas, such as money,order. Default: every lever.",
        list[str],
    ),
    Flag(
        "vary",
        "KEYS",
        "What may change, as --set names it: 'attractions.*.cost'. May be repeated. Default: the prices.",
        list[str],
    ),
    Flag("retune", "", "Also tune the players and train the network for each side, and compare again."),
    Flag("ladder", "", "Play each strategy against the next only. Default: random up to search."),
    Flag("against", "NAME", "The rival to tune against. Default: balanced."),
    Flag("keep", "WEIGHTS", "Weights to leave as they are, with commas.", adds_up=True),
    _games("games", "N", "Games for each scenario: 100000, 100k, 1e6 or 1,000,000."),
    _games("tune_games", "N", "Games that --retune spends on each side."),
    _games("precision", "P", "Play until the headline figure is within ±P; --games caps it.", float),
    _games("margin", "P", "The gap in win share that counts as unfair. Default: 2 points.", float),
    _games("price", "ID", "Find the break-even price of this piece. May be repeated.", list[str]),
    _games("doubt", "N", "Repeat the headline finding on N plausible packs.", int),
    _games("seed", "N", "The same seed plays the same games. Default: a fresh one.", int),
    _games("threads", "N", "Default: every core.", int),
    _games("cluster", "ADDRESS", "Play on the Dask cluster with this scheduler."),
    _games("scenario", "NAME", "Which of a study's scenarios. Default: its first."),
    _games(
        "where",
        "CONDITION",
        "Find games by SQL: 'rounds >= 12', or of a seat: \"winner AND 'mascot' IN bought\".",
    ),
    _output("html", "FILE", "Write a page on which to watch the game."),
    _output("trust", "", "Run the Python that is stored in a run without asking."),
    _output("name", "TEXT", "For the run's folder and its report, and to call it by."),
    _output("note", "TEXT", "For its report's heading, and for 'balance runs'."),
    _output("out", "DIR", "A new or empty folder. Default: a new one under balance-runs/."),
    _output("dry_run", "", "Only print the plan."),
    _output("keep_rows", "", "Keep the raw rows as Parquet. simulate does by itself."),
    _output("no_rows", "", "Keep only sums, which take almost no disk and suit a large cluster."),
    _output("json", "", "Print JSON and nothing else."),
    _output("png", "", "Write each chart as PNG too."),
    _output("open", "", "Open the report in the browser."),
    _output("quiet", "", "Show no plan or progress."),
)
FLAGS = {flag.keyword: flag for flag in _FLAGS}


def flags(*keywords: str) -> tuple[Flag, ...]:
    return tuple(FLAGS[keyword] for keyword in keywords)


def command_line(command: str, *arguments: Any, **options: Any) -> str:
    """The command that gives these options. A list repeats its option; None and False leave it out."""
    words = ["balance", command, *map(str, arguments)]
    for keyword, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            if each is True:
                words.append(flag_name(keyword))
            elif each is not None and each is not False:
                words += [flag_name(keyword), each.as_posix() if isinstance(each, Path) else str(each)]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """Windows' prompt knows only double quotes."""
    quoted = shlex.quote(word)
    return f'"{word}"' if os.name == "nt" and quoted != word else quoted
