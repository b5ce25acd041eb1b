"""Builds the command line. Each command passes the options that were given to a Python function."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import Parameter, Signature
from pkgutil import resolve_name
from typing import Annotated, Any, TextIO

import typer

from balance.base.flags import JSON, TRUST, Flag, Panel, command_line, flag_name
from balance.base.progress import on_findings
from balance.cli import printing
from balance.runs.studies import STUDIES, Study
from balance_sim.core.errors import warn

_SCENARIO = Flag("NAME", "Which of a study's scenarios. Default: its first.", Panel.GAMES, "scenario")
_WHERE = Flag(
    "CONDITION",
    "Find games by SQL: 'rounds >= 12', or of a seat: \"winner AND 'mascot' IN bought\".",
    Panel.GAMES,
    "where",
)
_HTML = Flag("FILE", "Write a page on which to watch the game.", Panel.OUTPUT, "html")
_STARTER = Flag(
    "KIND",
    "basic (a card game), coop (on a map), duel (of factions) or draft. Default: basic.",
    Panel.GAMES,
    "kind",
)
_GROUPS = {
    "pack": ("Let me edit the cards; are my edits valid?", "export my-box"),
    "game": ("Start me a game of my own; are its rules typed rightly?", "new my-game"),
}


def _argument(keyword: str, value: str, text: str, *, is_required: bool = True) -> Flag:
    return Flag(value, text, keyword=keyword, is_argument=True, is_required=is_required)


_RUN_FOLDER = _argument("run", "RUN", "The run's folder, its name, or 'last'.")


@dataclass(frozen=True)
class _Command:
    name: str
    question: str
    example: str
    parameters: Sequence[Flag | str]  # A keyword stands for the studies' option of that name.
    function_at: str  # The function is named as "module:name", and imported only when the command runs.
    # This prints the result, as JSON if its second argument is true.
    show: Callable[[Any, bool], None] = printing.show_result

    @cached_property
    def flags(self) -> list[Flag]:
        from balance.base.options import StudyOptions  # slow to import
        from balance.scenarios.registry import game_flag  # slow to import

        shared = StudyOptions.flags() | {"game": game_flag()}
        return [shared[flag] if isinstance(flag, str) else flag for flag in self.parameters]

    def __call__(self, **values: Any) -> None:
        given = {keyword: value for keyword, value in values.items() if value is not None}
        for flag in self.flags:
            if flag.keyword in given and _takes_one(flag):
                given[flag.keyword] = _as_one(flag, given[flag.keyword])
        as_json = given.pop("json", False)
        listed = [flag.keyword for flag in self.flags if flag.is_argument and flag.repeats]
        arguments = [value for keyword in listed for value in given.pop(keyword, ())]
        listening = on_findings.set(partial(_show_findings, sys.stdout, as_json))
        try:
            with redirect_stdout(sys.stderr):  # A user's code may print.
                result = resolve_name(self.function_at)(*arguments, **given)
            self.show(result, as_json)
        except KeyboardInterrupt as stop:  # Typer would swallow the interrupt, and the notes that it carries.
            raise typer.Exit(printing.complain("Stopped.", printing.INTERRUPTED, stop)) from None
        finally:
            on_findings.reset(listening)


def _show_findings(stream: TextIO, as_json: bool, title: str, summary: dict[str, Any]) -> None:
    # The report must still be written when nobody is reading the output.
    with redirect_stdout(stream), suppress(BrokenPipeError):
        if not as_json:
            printing.show_findings(title, summary)


def _takes_one(flag: Flag) -> bool:
    return bool(flag.value) and not (flag.repeats or flag.is_argument)


def _as_one(flag: Flag, values: list[Any]) -> Any:
    """Reduce the values of an option that may have been repeated to one value."""
    if flag.adds_up:
        return ",".join(values)
    if len(set(values)) > 1:
        warn(f"{flag_name(flag.keyword)} was given {len(values)} times. Only the last counts: {values[-1]}.")
    return values[-1]


def _study_command(study: Study, users_options: Sequence[Flag]) -> _Command:
    from balance.runs.request import flags_of  # slow to import

    arguments, keywords = study.options.example_record()
    example = command_line(study.name, *arguments, **keywords).removeprefix(f"balance {study.name} ")
    flags = sorted(
        [*flags_of(study, users_options).values(), JSON], key=lambda flag: list(Panel).index(flag.panel)
    )
    return _Command(study.name, study.question, example, flags, f"balance:{study.name}")


def _tools() -> list[_Command]:
    number = _argument("number", "N", "The game's number, from 1.", is_required=False)
    kind = _argument(
        "what", "KIND", "Such as games, strategies, settings, or a table of the pack.", is_required=False
    )
    return [
        _Command(
            "replay",
            "What happened in game N of a run?",
            "my-run 17",
            [_RUN_FOLDER, number, _SCENARIO, _WHERE, _HTML, TRUST, JSON],
            "balance:replay",
            printing.show_replay,
        ),
        _Command(
            "resume",
            "Finish a run that was stopped; or with --games, extend it to that total.",
            "my-run --games 1M",
            [_RUN_FOLDER, "games", "threads", "cluster", TRUST, JSON, "png", "open", "quiet"],
            "balance:resume",
        ),
        _Command(
            "report",
            "Build a run's report again, without playing.",
            "my-run --png",
            [_RUN_FOLDER, TRUST, JSON, "png", "open"],
            "balance:report",
        ),
        _Command(
            "runs",
            "What have I run, and what did it say?",
            "--open",
            [
                _argument("folder", "DIR", "Where to look. Default: here.", is_required=False),
                JSON,
                "open",
            ],
            "balance:list_runs",
            printing.show_runs,
        ),
        _Command(
            "list",
            "What can I name?",
            "strategies",
            [kind, "game", "pack", "set", JSON],
            "balance.tools.listing:listing",
            printing.show_listing,
        ),
        _Command(
            "pack export",
            "Write the tables and settings, with a guide, for editing in a spreadsheet.",
            "my-box.xlsx",
            [
                _argument("folder", "PATH", "A new or empty folder, or a new .xlsx file."),
                "game",
                "pack",
                "set",
            ],
            "balance.tools.packs:export_pack",
            printing.show_lines,
        ),
        _Command(
            "pack check",
            "List every problem in a pack, or else what it changes.",
            "my-box",
            [_argument("folder", "PATH", "The pack's folder, workbook or zip."), "game"],
            "balance.tools.packs:check_pack",
            printing.show_lines,
        ),
        _Command(
            "game new",
            "Write a small game, to edit into your own.",
            "my-game",
            [_argument("name", "NAME", "Of the game, and of a new or empty folder for it."), _STARTER],
            "balance.tools.game:new_game",
            printing.show_lines,
        ),
        _Command(
            "game guide",
            "Print the page that says all that a game's file can hold.",
            "> guide.md",
            [],
            "balance.tools.game:guide",
            printing.show_lines,
        ),
        _Command(
            "game check",
            "Run a game's worked examples, and look for lost cards, leaked secrets and rules that never ran.",
            "my-game/my-game.py",
            [_argument("game", "FILE", "The game's .py file."), "pack", "set", "plain_python"],
            "balance.tools.game_check:check_game",
            printing.show_lines,
        ),
    ]


def build_app(asked: str | None = None, users_options: Sequence[Flag] = ()) -> typer.Typer:
    """The command line. With `asked`, only that command has its options, so that no other is imported."""
    app = typer.Typer(
        pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(epilog="Example: balance simulate --players 3")(_root)
    groups = {
        name: typer.Typer(help=question, epilog=f"Example: balance {name} {example}")
        for name, (question, example) in _GROUPS.items()
    }
    for name, group_app in groups.items():
        app.add_typer(group_app, name=name)
    for study in STUDIES.values():
        if asked in (None, study.name):
            _add(app, study.name, _study_command(study, users_options))
        elif asked not in STUDIES:
            app.command(study.name, help=study.question)(lambda: None)
    for tool in _tools():
        group, _, name = tool.name.rpartition(" ")
        if asked in (None, group or name):
            _add(groups.get(group, app), name, tool)
        else:
            groups.get(group, app).command(name, help=tool.question)(lambda: None)
    return app


def _add(app: typer.Typer, name: str, command: _Command) -> None:
    def call(**values: Any) -> None:
        command(**values)

    # Typer reads a command's parameters from its function's signature.
    parameters = list(map(_parameter, command.flags))
    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(name, help=command.question, epilog=f"Example: balance {command.name} {command.example}")(
        call
    )


def _parameter(flag: Flag) -> Parameter:
    kind: Any = flag.kind if flag.value else bool
    # Typer would silently drop all but the last value of a repeated option.
    if flag.repeats or _takes_one(flag):
        kind = list[kind]
    if flag.is_argument:
        declared = typer.Argument(metavar=flag.value, help=flag.help, show_default=False)
    else:
        declared = typer.Option(
            flag_name(flag.keyword),
            metavar=flag.value or None,
            help=flag.help,
            rich_help_panel=flag.panel.value,
            show_default=False,
            autocompletion=(lambda: list(flag.choices)) if flag.choices else None,
        )
    default = Parameter.empty if flag.is_required else None
    return Parameter(
        flag.keyword, Parameter.KEYWORD_ONLY, annotation=Annotated[kind | None, declared], default=default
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
