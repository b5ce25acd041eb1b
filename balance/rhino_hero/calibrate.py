"""What do my own games of Rhino Hero say about the collapse model?"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np

from balance.base.flags import Files, Flag, Panel
from balance.base.options import (
    Integer,
    NameOrPath,
    StudyOptions,
)
from balance.runs.commands import next_command
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import Batch
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.reduction import Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance_reports.page.report import Report
from balance_reports.rhino_hero.calibrate.evidence import (
    CalibrateEvidence,
    Fit,
    LoggedSetup,
    SteadyTurns,
    calibration_evidence,
    fit_games,
    fit_turns,
    steady_turns,
)
from balance_reports.rhino_hero.calibrate.report import calibrate_report
from balance_reports.rhino_hero.model import TowerEnd
from balance_sim.packs.loading import load_pack
from balance_sim.packs.model import Pack, Setting
from balance_sim.packs.settings import with_settings
from balance_sim.packs.writing import changed_files
from balance_sim.rhino_hero.logs import Log, LoggedGame, read_log
from balance_sim.rhino_hero.pack.schema import official_hand
from balance_sim.rhino_hero.rules.state import MIN_PLAYERS, Collapse
from balance_sim.rhino_hero.ruleset import RULESET

_SEQUENCES = 3000  # This many games are simulated for each set-up in the log.
_DECIMALS = 3


class Options(StudyOptions):
    example: ClassVar = {"log": "our-games.csv"}
    without: ClassVar = ("players", "hand", "plain_python", "games", "precision", "doubt", "keep_rows")

    log: Annotated[
        NameOrPath,
        Flag(
            "LOG",
            "A table with the columns players, hand, storeys, ending; or a table with one row per turn.",
            is_argument=True,
            is_required=True,
            files=Files.PATH,
        ),
    ]
    seed: Annotated[Integer, Flag("N", "Default: 0, so that one log gives one fit.", Panel.GAMES)] = 0


def calibrate(request: Request[Options]) -> Result:
    """Fit the model to a log, and write the result as a pack in the run's folder."""
    setup, options = request.setup, request.options
    start = _starting_pack(setup.user_pack())
    logged = setup.inputs.log(options.log, lambda path: read_log(path, start))
    baseline = _baseline_scenario(logged, start, setup)
    run = Run(request, baseline.game)
    reference = Batch(
        "reference", baseline.replace(changes=["towers_fall=false"]), run.seed, _SEQUENCES, ("turns",)
    )
    batches = _sequence_batches(logged, baseline, run.seed)
    plan = run.plan(
        f"Rhino Hero: fitting the model to {len(logged.ends()):,} logged games",
        [reference, *batches.values(), *batches.values()],
        "The log's size sets the precision",
    )
    if options.dry_run:
        return plan
    with run.recording(baseline.game.name) as folder:
        baseline_turns, turns = Reduction(steady_turns, reference), for_each(steady_turns, batches)
        played = run.play([baseline_turns, *turns.values()])
        if logged.turns:
            fit = fit_turns([turn.model_dump() for turn in logged.turns], baseline.info())
        else:
            level = _fit_games(logged, baseline, played.of(turns)).settings[0]
            # Players time their rhinos by the danger, so sequences from a wrong level would bias the fit.
            refitted = baseline.replace(changes=[f"collapse.level={level:.{_DECIMALS}f}"])
            again = for_each(steady_turns, _sequence_batches(logged, refitted, run.seed, "-refit"))
            fit = _fit_games(logged, baseline, run.play(again.values()).of(again))
        evidence = calibration_evidence(fit, logged.ends(), baseline.info(), played[baseline_turns])
        for name, text in changed_files(_fitted_pack(start, evidence), load_pack(RULESET.schema)).items():
            folder.write(f"pack/{name}", text)
        return run.finish(evidence)


def _starting_pack(pack: Pack) -> Pack:
    """The fit's prior: the user's own settings, but no earlier fit, which may rest on the same games."""
    shipped = load_pack(RULESET.schema).entries
    entries = {"collapse.covariance": shipped["collapse.covariance"]}
    for key in (f"collapse.{term}" for term in Collapse.model_fields):
        own, default = pack.entries[key], shipped[key]
        if own.low is None or own.high is None or own.low == own.high:
            # A setting with no range of its own gets one as wide as the shipped value's.
            value = getattr(pack.settings.collapse, key.removeprefix("collapse."))
            low, high = (end + value - default.value for end in (default.low, default.high))
            entries[key] = Setting(value=value, low=round(low, _DECIMALS), high=round(high, _DECIMALS))
        else:
            entries[key] = default if pack.settings.collapse.covariance else own
    typed = with_settings(RULESET.schema, pack, entries, "The collapse model").settings
    return Pack({**pack.entries, **entries}, typed, pack.tables)


def _baseline_scenario(log: Log, pack: Pack, given: ScenarioOptions) -> Scenario:
    """The commonest set-up in the log, for which the report gives the odds."""
    if log.games:
        setups = Counter((game.players, game.hand, game.foundation, game.clumsiness) for game in log.games)
        players, hand, foundation, clumsiness = setups.most_common(1)[0][0]
    else:
        # A short game may not come round to everyone, so the game with most players is the surest guide.
        seated = Counter(game for game, _ in {(turn.game, turn.player) for turn in log.turns})
        foundation, clumsiness = pack.settings.foundation, pack.settings.clumsiness
        players = len(clumsiness) if len(clumsiness) > 1 else max(MIN_PLAYERS, *seated.values())
        hand = (max(1, min(official_hand(pack, players), len(pack.deck("roofs")) // players)),)
    shipped = replace(given, players=players, pack=None, set=()).scenario()
    return replace(shipped, setup=replace(shipped.setup, pack=pack)).replace(
        hand=hand, changes=[f"foundation={foundation}", f"clumsiness={list(clumsiness)}"]
    )


def _setup_name(game: LoggedGame) -> str:
    clumsiness = f"-clumsiness{','.join(map(str, game.clumsiness))}" if any(game.clumsiness) else ""
    return f"{game.players}p-hand{'-'.join(map(str, game.hand))}-{game.foundation}{clumsiness}"


def _sequence_batches(log: Log, baseline: Scenario, seed: int, suffix: str = "") -> dict[str, Batch]:
    """For each set-up in a log of games, games in which the tower cannot fall."""
    batches = {}
    for name, game in {_setup_name(game): game for game in log.games}.items():
        changes = [
            "towers_fall=false",
            f"foundation={game.foundation}",
            f"clumsiness={list(game.clumsiness)}",
        ]
        steady = baseline.replace(players=game.players, hand=game.hand, changes=changes)
        batches[name] = Batch(name + suffix, steady, seed, _SEQUENCES, ("turns",))
    return batches


def _fit_games(log: Log, baseline: Scenario, steady: Mapping[str, SteadyTurns]) -> Fit:
    """Fit the model to a log of games. `steady` has the turns played by `_sequence_batches`."""
    ends, setups = [], {}
    for game, count in sorted(Counter(log.games).items(), key=repr):
        name = _setup_name(game)
        setups[name] = LoggedSetup(game.players, game.clumsiness, steady[name])
        end = TowerEnd(storeys=game.storeys, fell=game.ending == "collapse", games=count)
        ends.append((name, end))
    return fit_games(ends, setups, baseline.info())


def _fitted_pack(pack: Pack, evidence: CalibrateEvidence) -> Pack:
    entries = dict(pack.entries)
    for parameter in evidence.parameters:
        if parameter.fitted:
            ends = (parameter.estimate.value, parameter.estimate.low, parameter.estimate.high)
            value, low, high = (round(float(end), _DECIMALS) for end in ends)
            entries[f"collapse.{parameter.setting}"] = Setting(value=value, low=low, high=high)
    covariance = np.array(evidence.covariance)
    entries["collapse.covariance"] = Setting(
        value=((covariance + covariance.T) / 2).round(7).ravel().tolist()
    )
    return replace(pack, entries=entries)


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(CalibrateEvidence)
    report = calibrate_report(evidence, folder.info, Path(folder.manifest.request.arguments[0]).name)
    if report.summary["confirmed"]:
        # The fitted pack holds the user's own pack and changes too.
        report.commands["Use the fit"] = next_command(
            folder, "collapse", pack=folder.shown_path / "pack", set=[]
        )
    return report
