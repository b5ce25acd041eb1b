"""Calls a study: sorts its keywords into the shared options and its own, and builds its public function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from importlib import import_module
from inspect import Parameter, Signature, signature
from os import PathLike
from typing import Any

from balance.base.flags import FLAGS, Flag
from balance.base.inputs import Inputs, with_files_renamed
from balance.base.keywords import checked
from balance.base.options import change_list
from balance.runs.publish import Present
from balance.runs.request import Request, RunOptions
from balance.runs.result import Result
from balance.runs.store.folder import RunFolder
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import DEFAULT_GAME, is_registered
from balance.studies.catalogue import STUDIES, Study
from balance_sim.core.errors import collected, require, shortened, unknown
from balance_sim.packs.tables.values import normalize

_RUN_KEYWORDS = tuple(field.name for field in fields(RunOptions))
_SHARED_KEYWORDS = tuple(field.name for field in fields(ScenarioOptions))


def study_of(folder: RunFolder) -> Study:
    name = folder.manifest.study
    require(name in STUDIES, f"{folder.path} is a run of '{name}', which this version does not have.")
    return STUDIES[name]


def present_of(study: Study) -> Present:
    present: Present = import_module(study.module).present
    return present


def _function_of(study: Study) -> Callable[..., Result]:
    function: Callable[..., Result] = getattr(import_module(study.module), study.name)
    return function


def _own_parameters(study: Study) -> list[Parameter]:
    """The parameters of the study's function, after the request."""
    return list(signature(_function_of(study)).parameters.values())[1:]


def call_study(
    study: Study, arguments: Sequence[Any], keywords: Mapping[str, Any], resumed: RunFolder | None = None
) -> Result:
    with collected() as notices:
        notices += resumed.manifest.request.notices if resumed else []
        return _call(study, arguments, keywords, replace(_inputs(resumed), notices=notices), resumed)


def _call(
    study: Study,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    inputs: Inputs,
    resumed: RunFolder | None,
) -> Result:
    own = [each.name for each in _own_parameters(study) if each.kind != Parameter.VAR_POSITIONAL]
    setup_flags = study.setup_flags(_own_options(study, keywords, inputs))
    setup = [flag.keyword for flag in setup_flags]
    for name in keywords:
        if name not in (*own, *setup, *_RUN_KEYWORDS):
            raise unknown(f"option of {study.name}", name, [*setup, *own, *_RUN_KEYWORDS])

    flags = FLAGS | {flag.keyword: flag for flag in (*setup_flags, *study.own)}

    def given(names: Iterable[str]) -> dict[str, Any]:
        """None stands for the default."""
        values = {name: keywords[name] for name in names if keywords.get(name) is not None}
        values = {
            name: checked(flags[name], each) if name in flags else each for name, each in values.items()
        }
        return {name: _with_short_names(name, value, inputs) for name, value in values.items()}

    for argument in arguments:
        require(
            isinstance(argument, str | PathLike | Iterable),
            f"{study.name} takes names or paths as its arguments, not {shortened(repr(argument))}.",
        )
    parameters = _own_parameters(study)
    if arguments and parameters:
        arguments = _with_short_names(parameters[0].name, arguments, inputs)
    request = Request(
        study.name,
        _scenario_options(study, given(setup), inputs),
        RunOptions(**given(_RUN_KEYWORDS)),
        resumed,
    )
    return _function_of(study)(request, *arguments, **given(own))


def _with_short_names(keyword: str, value: Any, inputs: Inputs) -> Any:
    return with_files_renamed(keyword, change_list(value) if keyword == "with_" else value, inputs.short_name)


def _inputs(resumed: RunFolder | None) -> Inputs:
    if not resumed:
        return Inputs()
    manifest, network = resumed.manifest, resumed.first_network()
    return Inputs(
        resumed.path, manifest.request.inputs, styles=manifest.styles, network=network, game=manifest.source
    )


def _own_options(study: Study, keywords: Mapping[str, Any], inputs: Inputs) -> tuple[Flag, ...]:
    game = checked(FLAGS["game"], DEFAULT_GAME if keywords.get("game") is None else keywords["game"])
    if study.game or is_registered(game):
        return ()
    inputs.short_name(str(game))  # Notices about the tables beside it then lose their folder too.
    return (
        ScenarioOptions(game, plain_python=bool(keywords.get("plain_python")), inputs=inputs).spec().options
    )


def _scenario_options(study: Study, given: Mapping[str, Any], inputs: Inputs) -> ScenarioOptions:
    shared = {name: value for name, value in given.items() if name in _SHARED_KEYWORDS}
    game_options = {name: value for name, value in given.items() if name not in shared}
    if study.game:
        asked = shared.get("game", study.game)
        require(
            normalize(str(asked)) == normalize(study.game),
            f"{study.name} is a study of {study.game} only, not of '{asked}'.",
        )
        shared["game"] = study.game
    return ScenarioOptions(**shared, game_options=game_options, inputs=inputs)


def public_function(name: str) -> Callable[..., Result]:
    """`balance.NAME`. Its signature lists the options of the games that are registered now."""
    return _public_function(name, tuple(flag.keyword for flag in STUDIES[name].setup_flags()))


@cache
def _public_function(name: str, setup: tuple[str, ...]) -> Callable[..., Result]:
    study = STUDIES[name]

    def function(*arguments: Any, **keywords: Any) -> Result:
        return call_study(study, arguments, keywords)

    defaults = vars(ScenarioOptions(study.game or DEFAULT_GAME)) | vars(RunOptions())
    shared = [
        Parameter(each, Parameter.KEYWORD_ONLY, default=defaults.get(each))
        for each in (*setup, *_RUN_KEYWORDS)
    ]
    parameters = sorted(
        [*shared[: len(setup)], *_own_parameters(study), *shared[len(setup) :]], key=lambda each: each.kind
    )
    function.__signature__ = Signature(parameters, return_annotation=Result)  # type: ignore[attr-defined]
    function.__module__, function.__name__, function.__qualname__ = "balance", name, name
    function.__doc__ = _function_of(study).__doc__
    return function
