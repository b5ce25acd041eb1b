"""`calibrate`: what do my own games of Rhino Hero say about the collapse model?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable, user_file
from balance.base.options import Changes, only_game
from balance.games.registry import game_named
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario, Table, user_pack
from balance.store.folder import RunFolder
from balance_sim.errors import require
from balance_sim.packs.loading import load_pack
from balance_sim.packs.model import Pack, Setting
from balance_sim.packs.settings import with_settings
from balance_sim.packs.writing import changed_files
from balance_sim.rhino_hero.logs import Log, LoggedGame, read_log
from balance_sim.rhino_hero.pack.validation import official_hand
from balance_sim.rhino_hero.rules.limits import MIN_PLAYERS
from balance_sim.rhino_hero.rules.settings import Collapse
from balance_sim.rhino_hero.ruleset import RULESET

if TYPE_CHECKING:
    import polars as pl

    from balance_reports.document.report import Report
    from balance_reports.measure.evidence import Evidence
    from balance_reports.measure.rhino_hero.fitting import Fit, Prior

GAME = "rhino-hero"
_SEQUENCES = 3000  # for each set-up in the log
_REFERENCE, _REFIT = "reference", "-refit"
_DECIMALS = 3
_SEED = 0  # unless told: one log should give one fit


@resumable
def calibrate(
    log: str | Path,
    *,
    game: str = GAME,
    strategy: str | Path = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    **options: Unpack[RunOptions],
) -> Result:
    """Fit the model to a log, and write the result as a pack in the run's folder."""
    start = _starting_pack(user_pack(game_named(only_game(game, GAME, "calibrate")), pack, set))
    logged = read_log(user_file(log), start)
    run = Run(
        "calibrate", GAME, {**options, "seed": _SEED if options.get("seed") is None else options["seed"]}
    )
    require(
        not run.packs, "--doubt does not apply to calibrate: fit the model, then give --doubt to collapse."
    )
    usual = _usual_table(logged, start, strategy)
    reference = Batch(_REFERENCE, usual.but(changes=["towers_fall=false"]), run.seed, _SEQUENCES, ("turns",))
    batches = _sequence_batches(logged, usual, run.seed)
    plan = run.plan(
        f"Rhino Hero: fitting the model to {len(logged.ends()):,} logged games",
        [reference, *batches, *batches],
        "The log's size sets the precision",
    )
    if run.dry_run:
        return plan
    flags = {**Table(GAME, usual.players, strategy, pack, set, {}).flags(), "game": None, "players": None}
    with run.recording(GAME, flags, Path(log).as_posix(), log_name=Path(log).name) as folder:
        turns = _play(run, [reference, *batches])
        fit = _fit(logged, usual, turns)
        if logged.games:
            # Players time their rhinos by the danger, so sequences from a wrong level would bias the fit.
            refitted = usual.but(changes=[f"collapse.level={fit.settings[0]:.{_DECIMALS}f}"])
            again = _play(run, _sequence_batches(logged, refitted, run.seed, _REFIT))
            fit = _fit(logged, usual, {name.removesuffix(_REFIT): rows for name, rows in again.items()})
        evidence = _evidence(logged, fit, usual, turns[_REFERENCE])
        for name, text in changed_files(_fitted_pack(start, evidence), load_pack(RULESET.schema)).items():
            folder.write(f"pack/{name}", text)
        return run.finish(evidence)


def _starting_pack(pack: Pack) -> Pack:
    """The fit's prior: the user's own settings, but never an earlier fit's, which may hold the same games."""
    shipped = load_pack(RULESET.schema).entries
    entries = {"collapse.covariance": shipped["collapse.covariance"]}
    for key in (f"collapse.{term}" for term in Collapse.model_fields):
        own, usual = pack.entries[key], shipped[key]
        if own.low is None or own.high is None or own.low == own.high:
            # With no range of its own, it is as doubtful as the shipped value.
            value = getattr(pack.settings.collapse, key.removeprefix("collapse."))
            low, high = (end + value - usual.value for end in (usual.low, usual.high))
            entries[key] = Setting(value=value, low=round(low, _DECIMALS), high=round(high, _DECIMALS))
        else:
            entries[key] = usual if pack.settings.collapse.covariance else own
    typed = with_settings(RULESET.schema, pack, entries, "The collapse model").settings
    return Pack({**pack.entries, **entries}, typed, pack.tables)


def _usual_table(log: Log, pack: Pack, strategy: str | Path) -> Scenario:
    """The set-up that the log has most of, for which the report gives the odds."""
    if log.games:
        setups = Counter((game.players, game.hand, game.foundation, game.clumsiness) for game in log.games)
        players, hand, foundation, clumsiness = setups.most_common(1)[0][0]
    else:
        # A short game may not come round to everyone, so the fullest table is the surest.
        seated = Counter(game for game, _ in {(turn.game, turn.player) for turn in log.turns})
        foundation, clumsiness = pack.settings.foundation, pack.settings.clumsiness
        players = len(clumsiness) if len(clumsiness) > 1 else max(MIN_PLAYERS, *seated.values())
        hand = (max(1, min(official_hand(pack, players), len(pack.deck("roofs")) // players)),)
    table = Table(GAME, players, strategy, None, (), {}).scenario()
    return replace(table, setup=replace(table.setup, pack=pack)).but(
        hand=hand, changes=[f"foundation={foundation}", f"clumsiness={list(clumsiness)}"]
    )


def _setup_name(game: LoggedGame) -> str:
    clumsiness = f"-clumsiness{','.join(map(str, game.clumsiness))}" * any(game.clumsiness)
    return f"{game.players}p-hand{'-'.join(map(str, game.hand))}-{game.foundation}{clumsiness}"


def _sequence_batches(log: Log, usual: Scenario, seed: int, suffix: str = "") -> list[Batch]:
    """For each set-up in a log of games, games in which the tower cannot fall."""
    batches = []
    for name, game in {_setup_name(game): game for game in log.games}.items():
        changes = [
            "towers_fall=false",
            f"foundation={game.foundation}",
            f"clumsiness={list(game.clumsiness)}",
        ]
        steady = usual.but(players=game.players, hand=game.hand, changes=changes)
        batches.append(Batch(name + suffix, steady, seed, _SEQUENCES, ("turns",)))
    return batches


def _play(run: Run, batches: Sequence[Batch]) -> dict[str, "pl.DataFrame"]:
    played = run.play(batches).items()
    return {batch.name: rows.scan("turns").collect() for batch, rows in played}


def _fit(log: Log, usual: Scenario, turns: Mapping[str, "pl.DataFrame"]) -> "Fit":
    from balance_reports.measure.rhino_hero.fitting import Prior
    from balance_reports.measure.rhino_hero.model import ranges_of, settings_of

    facts = usual.facts()
    prior = Prior.of(settings_of(facts), *ranges_of(facts))
    return _fit_turns(log, prior) if log.turns else _fit_games(log, prior, usual.pack, turns)


def _fit_turns(log: Log, prior: "Prior") -> "Fit":
    import polars as pl

    from balance_reports.measure.rhino_hero.fitting import TurnFit

    turns = pl.DataFrame([turn.model_dump() for turn in log.turns])
    return TurnFit(turns.with_columns(storey=pl.int_range(1, pl.len() + 1).over("game")), prior)


def _fit_games(log: Log, prior: "Prior", pack: Pack, turns: Mapping[str, "pl.DataFrame"]) -> "Fit":
    from balance_reports.measure.rhino_hero.fitting import GameFit, LoggedEnd
    from balance_reports.measure.rhino_hero.model import Sequences, unending_turns, with_clumsiness

    deck = [(roof.symbol == "rhino", roof.walls) for roof in pack.deck("roofs")]
    sequences: dict[str, list[Sequences]] = {}
    ends = []
    for game, count in sorted(Counter(log.games).items(), key=repr):
        name = _setup_name(game)
        if name not in sequences:
            sources = turns[name], unending_turns(deck, game.players)
            sequences[name] = [Sequences.of(with_clumsiness(each, list(game.clumsiness))) for each in sources]
        ends.append(LoggedEnd(sequences[name], game.storeys, game.ending == "collapse", count))
    return GameFit(ends, prior)


def _evidence(log: Log, fit: "Fit", usual: Scenario, turns: "pl.DataFrame") -> "Evidence":
    from balance_reports.measure.rhino_hero.model import Sequences, with_clumsiness
    from balance_reports.studies.rhino_hero.calibrate import gather

    reference = Sequences.of(with_clumsiness(turns, list(usual.pack.settings.clumsiness)))
    return gather(fit, log.ends(), usual.facts(), reference)


def _fitted_pack(pack: Pack, evidence: "Evidence") -> Pack:
    entries = dict(pack.entries)
    for row in (row for row in evidence["parameters"] if row["fitted"]):
        ends = {
            end: round(float(getattr(row["estimate"], end)), _DECIMALS) for end in ("value", "low", "high")
        }
        entries[f"collapse.{row['setting']}"] = Setting.model_validate(ends)
    entries["collapse.covariance"] = Setting(
        value=((evidence["covariance"] + evidence["covariance"].T) / 2).round(7).ravel().tolist()
    )
    return replace(pack, entries=entries)


def present(run: RunFolder) -> "Report":
    from balance.base.options import command_line
    from balance_reports.studies.rhino_hero.calibrate import calibration_report

    report = calibration_report(run.evidence(), run.scenario().facts(), **run.record["options"])
    report.findings.append("The fitted model is in the run's 'pack' folder: give that to --pack.")
    report.commands["Use the fit"] = command_line("collapse", pack=run.path / "pack")
    return report
