"""The commands. Each passes the options that were given to a Python function."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, Signature
from pkgutil import resolve_name
from typing import Annotated, Any, TextIO

import typer

from balance.base.flags import Argument, Flag, flag_name, flags
from balance.base.progress import on_findings
from balance.cli import printing
from balance.scenarios.registry import game_flag
from balance.studies.catalogue import STUDIES
from balance_sim.core.errors import warn

_RUN_FOLDER = Argument("run", "RUN", "The run's folder, its name, or 'last'.")
_GROUPS = {
    "pack": ("Let me edit the cards; are my edits valid?", "export my-box"),
    "game": ("Start me a game of my own; is it sound?", "new my-game"),
}


@dataclass(frozen=True)
class _Command:
    name: str
    question: str
    example: str
    parameters: Sequence[Argument | Flag]
    function_at: str  # as "module:name"; it is imported only when the command runs
    show: Callable[[Any, bool], None] = printing.show_result  # takes the result, and whether as JSON

    def __call__(self, **values: Any) -> None:
        given = {keyword: value for keyword, value in values.items() if value is not None}
        for flag in self.parameters:
            if isinstance(flag, Flag) and flag.keyword in given and _takes_one(flag):
                given[flag.keyword] = _as_one(flag, given[flag.keyword])
        as_json = given.pop("json", False)
        many = [
            parameter.keyword
            for parameter in self.parameters
            if isinstance(parameter, Argument) and parameter.many
        ]
        arguments = [value for keyword in many for value in given.pop(keyword, ())]
        listening = on_findings.set(partial(_show_findings, sys.stdout, as_json))
        try:
            with redirect_stdout(sys.stderr):  # a user's code may print
                result = resolve_name(self.function_at)(*arguments, **given)
            self.show(result, as_json)
        except KeyboardInterrupt as stop:  # which Typer would swallow, with what it has to say
            raise typer.Exit(printing.complain("Stopped.", printing.INTERRUPTED, stop)) from None
        finally:
            on_findings.reset(listening)


def _show_findings(stream: TextIO, as_json: bool, title: str, summary: dict[str, Any]) -> None:
    # With nobody reading, the report is still written.
    with redirect_stdout(stream), suppress(BrokenPipeError):
        if not as_json:
            printing.show_findings(title, summary)


def _takes_one(flag: Flag) -> bool:
    return bool(flag.value) and flag.kind != list[str]


def _as_one(flag: Flag, values: list[Any]) -> Any:
    """What an option comes to, however often it was given."""
    if flag.adds_up:
        return ",".join(values)
    if len(set(values)) > 1:
        warn(f"{flag_name(flag.keyword)} was given {len(values)} times. Only the last counts: {values[-1]}.")
    return values[-1]


def _studies(own_game: Sequence[Flag]) -> list[_Command]:
    return [
        _Command(
            study.name,
            study.question,
            study.example,
            [*filter(None, [study.argument]), *study.command_flags(own_game)],
            f"balance:{study.name}",
        )
        for study in STUDIES.values()
    ]


def _tools() -> list[_Command]:
    number = Argument("number", "N", "The game's number, from 1.", optional=True)
    kind = Argument(
        "what", "KIND", "Such as games, strategies, settings, or a table of the pack.", optional=True
    )
    return [
        _Command(
            "replay",
            "What happened in game N of a run?",
            "my-run 17",
            [_RUN_FOLDER, number, *flags("scenario", "where", "html", "trust", "json")],
            "balance:replay",
            printing.show_replay,
        ),
        _Command(
            "resume",
            "Finish a run that was stopped; or with --games, extend it to that total.",
            "my-run --games 1M",
            [_RUN_FOLDER, *flags("games", "threads", "cluster", "trust", "json", "png", "open", "quiet")],
            "balance:resume",
        ),
        _Command(
            "report",
            "Build a run's report again, without playing.",
            "my-run --png",
            [_RUN_FOLDER, *flags("trust", "json", "png", "open")],
            "balance:report",
        ),
        _Command(
            "runs",
            "What have I run, and what did it say?",
            "--open",
            [
                Argument("folder", "DIR", "Where to look. Default: here.", optional=True),
                *flags("json", "open"),
            ],
            "balance:list_runs",
            printing.show_runs,
        ),
        _Command(
            "list",
            "What can I name?",
            "strategies",
            [kind, game_flag(), *flags("pack", "set", "json")],
            "balance.tools.listing:listing",
            printing.show_listing,
        ),
        _Command(
            "pack export",
            "Write the tables and settings, with a guide, for editing in a spreadsheet.",
            "my-box.xlsx",
            [
                Argument("folder", "PATH", "A new or empty folder, or a new .xlsx file."),
                game_flag(),
                *flags("pack", "set"),
            ],
            "balance.tools.packs:export_pack",
            printing.show_lines,
        ),
        _Command(
            "pack check",
            "List every problem in a pack, or else what it changes.",
            "my-box",
            [Argument("folder", "PATH", "The pack's folder, workbook or zip."), game_flag()],
            "balance.tools.packs:check_pack",
            printing.show_lines,
        ),
        _Command(
            "game new",
            "Write a small card game, to edit into your own.",
            "my-game",
            [Argument("name", "NAME", "Of the game, and of a new or empty folder for it.")],
            "balance.tools.game:new_game",
            printing.show_lines,
        ),
        _Command(
            "game check",
            "Test that a game ends, repeats, compiles to the same games, and shows no hidden card.",
            "my-game/my-game.py",
            [Argument("game", "FILE", "The game's .py file."), *flags("pack", "set", "plain_python")],
            "balance.tools.game:check_game",
            printing.show_lines,
        ),
    ]


def build_app(own_game: Sequence[Flag] = (), asked: str = "") -> typer.Typer:
    """The command line, with the flags of the games that are registered now, and of a user's.

    If `asked` names a command, it has only that one, which is quicker to build.
    """
    app = typer.Typer(
        pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(epilog=f"Example: balance simulate {STUDIES['simulate'].example}")(_root)
    groups = {
        name: typer.Typer(help=question, epilog=f"Example: balance {name} {example}")
        for name, (question, example) in _GROUPS.items()
    }
    for name, each in groups.items():
        app.add_typer(each, name=name)
    commands = [*_studies(own_game), *_tools()]
    for command in [each for each in commands if each.name == asked] or commands:
        group, _, name = command.name.rpartition(" ")
        epilog = f"Example: balance {command.name} {command.example}"
        groups.get(group, app).command(name, help=command.question, epilog=epilog)(_declared(command))
    return app


def _declared(command: _Command) -> Callable[..., None]:
    """The command as a function, from whose signature Typer reads the parameters."""

    def call(**values: Any) -> None:
        command(**values)

    parameters = [
        _argument(parameter) if isinstance(parameter, Argument) else _option(parameter)
        for parameter in command.parameters
    ]
    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call


def _argument(argument: Argument) -> Parameter:
    kind: Any = list[str] if argument.many else str
    hint: Any = Annotated[
        kind, typer.Argument(metavar=argument.value, help=argument.help, show_default=False)
    ]
    default = None if argument.optional or argument.many else Parameter.empty
    return Parameter(argument.keyword, Parameter.KEYWORD_ONLY, annotation=hint, default=default)


def _option(flag: Flag) -> Parameter:
    option = typer.Option(
        flag_name(flag.keyword),
        metavar=flag.value or None,
        help=flag.help,
        rich_help_panel=flag.panel.value,
        show_default=False,
        autocompletion=(lambda: list(flag.usual)) if flag.usual else None,
    )
    kind: Any = flag.kind if flag.value else bool
    if _takes_one(flag):
        kind = list[kind]  # or Typer would drop all but the last
    return Parameter(
        flag.keyword, Parameter.KEYWORD_ONLY, annotation=Annotated[kind | None, option], default=None
    )


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # slow to import

        print(f"balance {version('boardgame-balance')}")
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Play a board game many thousands of times, and report on its balance."""
