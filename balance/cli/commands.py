"""The commands. Each passes the options that were given to the Python function of the same name."""

from collections.abc import Callable, Sequence
from importlib import import_module
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from balance.cli import printing
from balance.cli.options import OPTIONS, RUN, TABLE

app = typer.Typer(pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]})


_PACK = typer.Typer(
    help="Let me edit the cards; are my edits valid?", epilog="Example: balance pack export my-box"
)
app.add_typer(_PACK, name="pack")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"balance {version('boardgame-balance')}")
        raise typer.Exit


@app.callback(epilog="Example: balance simulate --players 3 --objectives long")
def _root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Play a board game many thousands of times, and report on its balance."""


def _argument(name: str, shown: str, text: str, kind: Any = str, *, optional: bool = False) -> Parameter:
    hint: Any = Annotated[kind, typer.Argument(metavar=shown, help=text, show_default=False)]
    return Parameter(
        name, Parameter.KEYWORD_ONLY, annotation=hint, default=None if optional else Parameter.empty
    )


def _command(
    name: str,
    question: str,
    example: str,
    parameters: Sequence[str | Parameter],
    show: Callable[[Any, bool], None] = printing.show_result,
    home: str = "",
) -> None:
    def call(**values: Any) -> None:
        given = {key: value for key, value in values.items() if value is not None}
        if "combinations" in given:
            given["twists"] = given.pop("combinations")
        as_json = given.pop("json", False)
        module, _, function = (home or f"balance:{name}").partition(":")
        try:
            show(getattr(import_module(module), function)(*given.pop("listed", ()), **given), as_json)
        except KeyboardInterrupt as stop:  # which Typer would swallow, with what it has to say
            raise typer.Exit(printing.complain("Stopped.", printing.INTERRUPTED, stop)) from None

    declared = [
        Parameter(each, Parameter.KEYWORD_ONLY, annotation=OPTIONS[each], default=None)
        if isinstance(each, str)
        else each
        for each in parameters
    ]
    call.__signature__ = Signature(declared)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in declared}
    group, _, last = name.rpartition(" ")
    (_PACK if group else app).command(last, help=question, epilog=f"Example: balance {name} {example}")(call)


def _but(*left_out: str) -> list[str]:
    return [name for name in TABLE if name not in left_out]


_RUN_FOLDER = _argument("run", "RUN", "The run's folder.")

_command(
    "simulate",
    "What happens in this set-up?",
    "--players 3 --objectives long",
    [*TABLE, "games", "precision", "margin", "keep_rows", *RUN],
)
_SIZE = ("games", "precision", "keep_rows")
_command(
    "fairness",
    "Does the start money even out the seats, and what would?",
    "--players 4 --objectives short",
    ["all", *TABLE, *_SIZE, "margin", *RUN],
)
_command(
    "length",
    "How long do short, medium and long games run, and which objectives make them so?",
    "--playtests our-games.csv",
    [*_but("objectives", "hand"), "playtests", "pace", *_SIZE, *RUN],
)
_command(
    "twists",
    "What does each plot twist, and each pair, do to the game?",
    "--twists paid_dice,free_bonus",
    [*_but("twists", "hand"), "combinations", "published_only", *_SIZE, "margin", *RUN],
)
_command(
    "compare",
    "What does my change do?",
    "--with start_money_step=0..4",
    [
        _argument("listed", "RUN", "Or two finished runs to compare.", list[str], optional=True),
        "with_",
        "retune",
        "tune_games",
        *TABLE,
        *_SIZE,
        *RUN,
    ],
)
_command(
    "components",
    "Which cards and tiles are worth more or less than they cost?",
    "--price mascot",
    [*TABLE, "price", *_SIZE, *RUN],
)
_command(
    "collapse",
    "How likely is Rhino Hero's tower to fall, by hand size and player count?",
    "--target 40%",
    [*_but("objectives", "twists"), *_SIZE, "target", "margin", *RUN],
)
_command(
    "calibrate",
    "What do my own games of Rhino Hero say about the collapse model?",
    "our-games.csv",
    [
        _argument("log", "LOG.csv", "Columns: players, hand, storeys, ending. Or a row a turn."),
        "game",
        "strategy",
        "pack",
        "set",
        *(name for name in RUN if name != "doubt"),
    ],
)
_command(
    "tournament",
    "Which strategy wins?",
    "balanced reckless mine.py --objectives long",
    [
        _argument(
            "listed",
            "STRATEGY",
            "Built-in names, .toml or .py files. Default: the game's styles.",
            list[str],
            optional=True,
        ),
        "ladder",
        *_but("strategy"),
        "games",
        "precision",
        "margin",
        "keep_rows",
        *RUN,
    ],
)
_command(
    "tune",
    "What is the strongest play for this pack?",
    "--pack my-box --games 500k",
    [*TABLE, "against", "keep", "games", "keep_rows", *RUN],
)
_command(
    "replay",
    "What happened in game N of a run?",
    "my-run 17",
    [
        _RUN_FOLDER,
        _argument("number", "N", "The game's number, from 1.", optional=True),
        "scenario",
        "where",
        "json",
    ],
    printing.show_replay,
)
_command(
    "resume",
    "Finish a run that was stopped; or with --games, extend it to that total.",
    "my-run --games 1M",
    [_RUN_FOLDER, "games", "threads", "cluster", "json", "png", "open", "quiet"],
)
_command(
    "report",
    "Build a run's report again, without playing.",
    "my-run --png",
    [_RUN_FOLDER, "json", "png", "open"],
)
_command(
    "list",
    "What can I name?",
    "twists",
    [
        _argument("what", "KIND", "Such as strategies, settings or twists.", optional=True),
        "game",
        "pack",
        "set",
        "json",
    ],
    printing.show_listing,
    "balance.tools.listing:listing",
)
_command(
    "pack export",
    "Write the tables and settings, with a guide, for editing in a spreadsheet.",
    "my-box",
    [_argument("folder", "DIR", "A new or empty folder."), "game", "pack", "set"],
    printing.show_lines,
    "balance.tools.packs:export_pack",
)
_command(
    "pack check",
    "List every problem in a pack, or else what it changes.",
    "my-box",
    [_argument("folder", "DIR", "The pack's folder."), "game"],
    printing.show_lines,
    "balance.tools.packs:check_pack",
)
