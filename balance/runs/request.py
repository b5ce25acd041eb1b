"""One call of a study: its options, the set-up that they describe, and the run that it resumes, if any."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cache
from inspect import Parameter, Signature, getdoc
from textwrap import fill
from typing import Any, Generic, TypeVar

from balance.base.flags import Flag
from balance.base.inputs import Inputs, with_files_renamed
from balance.base.options import StudyOptions
from balance.runs.result import Result
from balance.runs.store.folder import RunFolder
from balance.runs.store.players import Players
from balance.runs.studies import Study
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import game_flag, game_options, is_registered
from balance_sim.core.errors import collected, require, unknown
from balance_sim.packs.tables.values import normalize

Options = TypeVar("Options", bound=StudyOptions, covariant=True)


@dataclass(frozen=True)
class Request(Generic[Options]):
    study: Study
    options: Options
    setup: ScenarioOptions
    resumed: RunFolder | None = None
    # A study that starts again with a stronger player brings the players that it had trained.
    trained: Mapping[str, Players] = field(default_factory=dict)


class StrongerPlayerError(Exception):
    """Raised when another strategy has beaten a study's default players, before any of its games is played.

    The study starts again with that one, since how many games it plays depends on who plays them.
    """

    def __init__(self, strategy: str, seed: int, trained: Mapping[str, Players]) -> None:
        self.keywords, self.trained = {"strategy": strategy, "seed": seed}, trained


def flags_of(study: Study, users_options: Sequence[Flag] = ()) -> dict[str, Flag]:
    """All the options that a study takes: its model's, and those of the shipped games and of a user's game.

    Where a game's option has the name of one of the study's, `--set` still reaches the game's.
    """
    own = study.options.flags() | {"game": game_flag(study.game)}
    if study.game:  # A shipped game comes with its network.
        own = {name: flag for name, flag in own.items() if name not in ("train_seconds", "networks_of")}
    of_games = {
        flag.keyword: flag
        for flag in (*game_options(study.game), *users_options)
        if flag.keyword not in (*own, *study.options.without)
    }
    return {name: own[name] for name in ("game", "players") if name in own} | of_games | own


def call_study(
    study: Study, arguments: Sequence[Any], keywords: Mapping[str, Any], resumed: RunFolder | None = None
) -> Result:
    keywords = {
        name: list(value) if isinstance(value, Iterator) else value for name, value in keywords.items()
    }
    try:
        return _call(study, arguments, keywords, resumed, {})
    except StrongerPlayerError as stronger:
        keywords, trained = keywords | stronger.keywords, stronger.trained
    return _call(study, arguments, keywords, resumed, trained)


def _call(
    study: Study,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    resumed: RunFolder | None,
    trained: Mapping[str, Players],
) -> Result:
    with collected() as notices:
        notices += resumed.manifest.request.notices if resumed else []
        inputs = replace(_inputs_of(resumed), notices=notices)
        options = study.options.read(arguments, keywords)
        flags = flags_of(study, _users_options(study, options, inputs))
        for name, value in keywords.items():
            if name not in flags and not (name in study.options.without and value is None):
                raise unknown(f"option of {study.name}", name, flags)
            if isinstance(value, Set):
                require(
                    not flags[name].is_ordered, f"The order of {name} matters, so give a list, not a set."
                )
        if study.game and "game" in options.model_fields_set:
            require(
                normalize(options.game) == normalize(study.game),
                f"{study.name} is a study of {study.game} only, not of '{options.game}'.",
            )
        options = with_files_renamed(options, inputs.short_name)
        setup = ScenarioOptions.of(options.replace(game=study.game or options.game), inputs)
        result: Result = getattr(study.module, study.name)(Request(study, options, setup, resumed, trained))
        return result


def _inputs_of(resumed: RunFolder | None) -> Inputs:
    if not resumed:
        return Inputs()
    return Inputs(resumed.path, resumed.manifest.request.inputs, game=resumed.manifest.source)


def _users_options(study: Study, options: StudyOptions, inputs: Inputs) -> tuple[Flag, ...]:
    if study.game or is_registered(options.game):
        return ()
    inputs.short_name(options.game)  # Notices about the tables beside it then lose their folder too.
    return ScenarioOptions(options.game, plain_python=options.plain_python, inputs=inputs).spec().options


def public_function(study: Study) -> Callable[..., Result]:
    """The function `balance.NAME`.

    Its signature and docstring list the options of the games now registered.
    """
    return _public_function(study, tuple(flags_of(study).values()))


@cache
def _public_function(study: Study, flags: tuple[Flag, ...]) -> Callable[..., Result]:
    def function(*arguments: Any, **keywords: Any) -> Result:
        return call_study(study, arguments, keywords)

    defaults = {name: option.default for name, option in study.options.model_fields.items()}
    defaults["game"] = study.game or defaults["game"]
    parameters = [_parameter(flag, defaults.get(flag.keyword)) for flag in flags]
    signature = Signature(sorted(parameters, key=lambda parameter: parameter.kind), return_annotation=Result)
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__module__, function.__name__, function.__qualname__ = "balance", study.name, study.name
    function.__doc__ = _docstring(study, flags)
    return function


def _parameter(flag: Flag, default: Any) -> Parameter:
    if flag.is_argument:
        return Parameter(
            flag.keyword, Parameter.VAR_POSITIONAL if flag.repeats else Parameter.POSITIONAL_OR_KEYWORD
        )
    return Parameter(flag.keyword, Parameter.KEYWORD_ONLY, default=default)


def _docstring(study: Study, flags: Sequence[Flag]) -> str:
    arguments, keywords = study.options.example_record()
    example = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in keywords.items())]
    lines = [
        fill(f"{flag.keyword}: {flag.help}", 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for flag in flags
    ]
    return "\n\n".join(
        [
            study.question,
            getdoc(getattr(study.module, study.name)) or "",
            "\n".join(["Args:", *lines]),
            f"Example:\n    balance.{study.name}({', '.join(example)}).findings",
        ]
    )
