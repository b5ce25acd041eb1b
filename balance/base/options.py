"""The model of a study's options, from which come its command, its function and its record in `run.json`.

Each study subclasses `StudyOptions`, and declares an option of its own as a field with a type and a `Flag`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from numbers import Number, Real
from os import PathLike, fspath
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo

from balance.base.flags import DEFAULT_GAME, Files, Flag, Panel, flag_name
from balance.base.values import change_list, game_count, margin_share, names, parse_int, positive
from balance_sim.core.errors import InputError, require, shortened

_MIN_PACKS, _MAX_PACKS = 3, 500
_SINGLE = (str, PathLike, Number)


def checked(
    needed: str, accepts: Callable[[Any], object], read: Callable[[Any, str], Any]
) -> BeforeValidator:
    """A validator that refuses any value for which `accepts` is false, saying that the option needs `needed`.

    `read` converts an accepted value. It is also given the option's flag, for its own errors.
    """

    def validate(value: Any, info: ValidationInfo) -> Any:
        flag = flag_name(info.field_name or "")
        require(bool(accepts(value)), f"{flag} needs {needed}, not {shortened(repr(value))}.")
        return read(value, flag)

    return BeforeValidator(validate)


def is_single(value: Any) -> bool:
    return isinstance(value, _SINGLE)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (*_SINGLE, bytes, Mapping))


def is_listed(value: Any, kinds: Any = str | PathLike) -> bool:
    """Whether the value is of one of `kinds`, or is a list, possibly nested, of such values."""
    if not _is_collection(value):
        return isinstance(value, kinds)
    return all(is_listed(item, kinds) for item in value)


def _is_integer(value: Any) -> object:
    return re.fullmatch(r"-?\d{1,30}", str(value))


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_changes(value: Any) -> bool:
    return isinstance(value, str | Mapping) or (
        isinstance(value, list) and all(isinstance(change, str) for change in value)
    )


def _text_of(value: Any) -> str:
    if isinstance(value, PurePath):
        return value.as_posix()
    return fspath(value) if isinstance(value, PathLike) else str(value)


def _flat_names(value: Any) -> list[str]:
    return [name for item in names(value) for name in names(item)]


def _margin(value: Any, flag: str) -> float:
    margin_share(float(value))
    return float(value)


Switch = Annotated[
    bool,
    checked("True or False", lambda value: not isinstance(value, Iterable), lambda value, _: bool(value)),
]
Integer = Annotated[int | None, checked("a whole number", _is_integer, lambda value, _: int(value))]
Positive = Annotated[
    float | None, checked("a number", _is_number, lambda value, flag: positive(float(value), flag))
]
GameCount = Annotated[int | None, checked("a single value", is_single, game_count)]
Text = Annotated[str, checked("text", lambda value: isinstance(value, str), lambda value, _: value)]
NameOrPath = Annotated[
    str,
    checked(
        "a name or a path", lambda value: is_single(value) and value != "", lambda value, _: _text_of(value)
    ),
]
NameList = Annotated[
    list[str], checked("a name, or a list of names", is_listed, lambda value, _: _flat_names(value))
]
ChangeList = Annotated[
    list[str],
    checked("'KEY=VALUE', a list of those, or a dict", _is_changes, lambda value, _: change_list(value)),
]

# The following options belong to several studies, but not to all.
Margin = Annotated[
    float,
    checked("a number", _is_number, _margin),
    Flag("P", "The gap in win share that counts as unfair. Default: 2 points.", Panel.GAMES),
]
Goals = Annotated[
    NameList,
    Flag(
        "GOAL",
        "seats, factions, cards, styles, or a figure with a range or a direction: rounds=5..6, "
        "comeback=high, or for a co-op, wins=55%..65%. May be repeated.",
        repeats=True,
    ),
]
EveryPlayerCount = Annotated[Integer, Flag("N", "Study only this player count. Default: all of them.")]

_games_flag = partial(Flag, panel=Panel.GAMES)
_output_flag = partial(Flag, panel=Panel.OUTPUT, is_stored=False)


class StudyOptions(BaseModel):
    """The options that studies share.

    Those of one game, such as a starting hand, are the model's extra fields.
    """

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    example: ClassVar[dict[str, Any]] = {}  # The help shows a command with these options.
    # The study does not take the shared or game options that are named here.
    without: ClassVar[tuple[str, ...]] = ()

    game: Annotated[NameOrPath, Flag("NAME", "A shipped game's name, or your own game's .py file.")] = (
        DEFAULT_GAME
    )
    players: Annotated[
        Integer, Flag("N", "The number of players. Default: 3, or the nearest that the game allows.")
    ] = None
    strategy: Annotated[
        list[str],
        checked("a name, or a list of names", is_listed, lambda value, _: names(value)),
        Flag(
            "NAMES",
            "A built-in name, or a .toml, .py or .npz file. Give one for all seats, or one per seat, "
            "separated by commas. Default: balanced.",
            adds_up=True,
            is_ordered=True,
            files=Files.STRATEGIES,
        ),
    ] = ["balanced"]
    pack: Annotated[
        NameOrPath,
        Flag(
            "PATH",
            "A folder, workbook or zip of your own tables and settings, laid over the shipped ones.",
            files=Files.PATH,
        ),
    ] = ""
    set: Annotated[
        ChangeList,
        Flag(
            "KEY=VALUE",
            "Change a setting or TABLE.ID.COLUMN; ID may be * or a kind, and += or -= adds or subtracts. "
            "May be repeated.",
            repeats=True,
            is_ordered=True,
        ),
    ] = []
    plain_python: Annotated[Switch, Flag("", "Run your .py game or strategy uncompiled.")] = False
    train_seconds: Annotated[
        Positive, Flag("N", "Seconds of one core that train the players of your own game. Default: 90.")
    ] = None
    networks_of: Annotated[
        NameOrPath, Flag("RUN", "Play your own game by the networks that this run trained.", is_stored=False)
    ] = ""

    games: Annotated[
        GameCount, _games_flag("N", "Games for each scenario: 100000, 100k, 1e6 or 1,000,000.")
    ] = None
    precision: Annotated[
        Positive, _games_flag("P", "Play until the headline figure is within ±P; --games caps it.")
    ] = None
    doubt: Annotated[
        int | None,
        checked("a whole number", _is_integer, partial(parse_int, low=_MIN_PACKS, high=_MAX_PACKS)),
        _games_flag("N", "Repeat the headline finding on N plausible packs."),
    ] = None
    seed: Annotated[
        Integer, _games_flag("N", "The same seed plays the same games. Default: a fresh one.")
    ] = None
    threads: Annotated[Integer, _games_flag("N", "Default: every core.", is_stored=False)] = None
    cluster: Annotated[
        NameOrPath, _games_flag("ADDRESS", "Play on the Dask cluster with this scheduler.", is_stored=False)
    ] = ""

    keep_rows: Annotated[
        Switch, Flag("", "Keep the raw rows as Parquet. simulate does so by default.", Panel.OUTPUT)
    ] = False
    png: Annotated[Switch, Flag("", "Write each chart as PNG too.", Panel.OUTPUT)] = False
    name: Annotated[Text, _output_flag("TEXT", "For the run's folder and its report, and to call it by.")] = (
        ""
    )
    note: Annotated[Text, _output_flag("TEXT", "For its report's heading, and for 'balance runs'.")] = ""
    out: Annotated[
        NameOrPath, _output_flag("DIR", "A new or empty folder. Default: a new one under balance-runs/.")
    ] = ""
    dry_run: Annotated[Switch, _output_flag("", "Only print the plan.")] = False
    open: Annotated[Switch, _output_flag("", "Open the report in the browser.")] = False
    quiet: Annotated[Switch, _output_flag("", "Show no plan or progress.")] = False

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        """The options and the argument that the study takes, by keyword."""
        return {
            name: replace(
                flag, keyword=name, kind=float if field.annotation in (float, float | None) else str
            )
            for name, field in cls.model_fields.items()
            for flag in field.metadata
            if isinstance(flag, Flag) and name not in cls.without
        }

    @classmethod
    def argument(cls) -> Flag | None:
        return next((flag for flag in cls.flags().values() if flag.is_argument), None)

    @classmethod
    def read(cls, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Self:
        """Validate the options as they were passed, or as a run recorded them.

        None stands for the default.
        """
        flags, given = cls.flags(), {name: value for name, value in keywords.items() if value is not None}
        for value in arguments:
            require(
                is_listed(value), f"It takes names or paths as its arguments, not {shortened(repr(value))}."
            )
        if arguments:
            flag = cls.argument()
            if not flag or (len(arguments) > 1 and not flag.repeats):
                raise InputError(
                    f"{shortened(repr(arguments[-1]))} is one argument too many. Give options by name."
                )
            given[flag.keyword] = list(arguments) if flag.repeats else arguments[0]
        for name, value in given.items():
            given[name] = _as_list(value)
            require(
                name in flags or is_listed(given[name], _SINGLE),
                f"{flag_name(name)} needs a value, or a list of values, not {shortened(repr(value))}.",
            )
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem.get("ctx", {}).get("error", f"Its '{problem['loc'][0]}' is missing.")
            raise InputError(str(cause)) from None

    @classmethod
    def example_record(cls) -> tuple[list[str], dict[str, Any]]:
        """The example's arguments and keywords, which the help and the function's docstring both show."""
        return cls.read((), cls.example).record()

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @property
    def game_options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})

    def record(self) -> tuple[list[str], dict[str, Any]]:
        """The arguments and keywords that play the study again. Those at their defaults are left out."""
        arguments: list[str] = []
        keywords: dict[str, Any] = {}
        for name, flag in self.flags().items():
            value = getattr(self, name)
            if flag.is_argument:
                arguments = value if flag.repeats else [value]
            elif flag.is_stored and value != type(self).model_fields[name].default:
                keywords[name] = ",".join(value) if flag.adds_up else value
            if name == "players":
                keywords |= {name: _as_typed(value) for name, value in self.game_options.items()}
        return arguments, keywords


def _as_list(value: Any) -> Any:
    """Convert any collection to a list, since an iterator can be read only once.

    A set has no order, so it is sorted.
    """
    if not _is_collection(value):
        return value
    items = [_as_list(item) for item in value]
    return sorted(items, key=str) if isinstance(value, Set) else items


def _as_typed(value: Any) -> Any:
    """Convert the value of a game's option to a form that JSON and the command line can hold."""
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    return value if type(value) in (bool, int, float) else _text_of(value)
