"""`calibrate`: what do my own games of Rhino Hero say about the collapse model?"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from balance.batch import Batch
from balance.options import Changes, only_game
from balance.result import Result
from balance.run import Run, RunOptions
from balance.scenario import Scenario, Table
from balance.store import RunFolder
from balance_sim.packs.loading import load_pack
from balance_sim.packs.model import Pack, Setting
from balance_sim.packs.writing import changed_files
from balance_sim.rhino_hero.logs import Log, LoggedGame, read_log

if TYPE_CHECKING:
    import polars as pl

    from balance_reports.document import Report
    from balance_reports.evidence import Evidence
    from balance_reports.rhino_hero.fitting import Fit, Prior

GAME = "rhino-hero"
_SEQUENCES = 3000  # for each set-up in the log
_REFERENCE = "reference"
_DECIMALS = 3
_SEED = 0  # unless told: one log should give one fit


def calibrate(
    log: str | Path,
    *,
    game: str = GAME,
    strategy: str = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    **options: Unpack[RunOptions],
) -> Result:
    """Fit the model to a log, and write the result as a pack in the run's folder."""
    table = Table(only_game(game, GAME, "calibrate"), 3, strategy, pack, set, {})
    scenario = _with_shipped_doubt(table.scenario())
    logged = read_log(Path(log).expanduser(), scenario.pack)
    run = Run(
        "calibrate", GAME, {**options, "seed": _SEED if options.get("seed") is None else options["seed"]}
    )
    steady = scenario.but(changes=["towers_fall=false", "clumsiness=0"])
    setups = {_REFERENCE: steady} | {
        _setup_name(each): steady.but(
            players=each.players, hand=each.hand, changes=[f"foundation={each.foundation}"]
        )
        for each in {_setup_name(each): each for each in logged.games}.values()
    }
    batches = [Batch(name, each, run.seed, _SEQUENCES, ("turns",)) for name, each in setups.items()]
    count = len(logged.games) or len({turn.game for turn in logged.turns})
    plan = run.plan(
        f"Rhino Hero: fitting the model to {count:,} logged games",
        batches,
        "The log's size sets the precision",
    )
    if run.dry_run:
        return plan
    flags = {**table.flags(), "game": None, "players": None}
    with run.recording(GAME, flags, Path(log).as_posix(), log_name=Path(log).name) as folder:
        turns = {
            batch.name: rows.scan("turns").collect()
            for batch, rows in zip(batches, run.play(batches), strict=True)
        }
        evidence = _evidence(logged, scenario, turns)
        shipped = load_pack(scenario.game.rules.schema)
        for name, text in changed_files(_fitted_pack(scenario.pack, evidence), shipped).items():
            folder.write(f"pack/{name}", text)
        return run.finish(evidence)


def _with_shipped_doubt(scenario: Scenario) -> Scenario:
    """A fit starts from the shipped model, so that calibrating over an earlier fit counts no game twice."""
    shipped = load_pack(scenario.game.rules.schema)
    entries = {
        key: (shipped if key.startswith("collapse.") else scenario.pack).entries[key]
        for key in shipped.entries
    }
    settings = scenario.pack.settings.model_copy(update={"collapse": shipped.settings.collapse})
    return replace(
        scenario, setup=replace(scenario.setup, pack=Pack(entries, settings, scenario.pack.tables))
    )


def _setup_name(game: LoggedGame) -> str:
    return f"{game.players}p-hand{'-'.join(map(str, game.hand))}-{game.foundation}"


def _evidence(log: Log, scenario: Scenario, turns: Mapping[str, "pl.DataFrame"]) -> "Evidence":
    from balance_reports.rhino_hero.calibration import gather
    from balance_reports.rhino_hero.fitting import Prior
    from balance_reports.rhino_hero.model import Sequences, ranges_of, settings_of, with_clumsiness

    facts = scenario.facts()
    prior = Prior.of(settings_of(facts), *ranges_of(facts))
    fit, ends = _fit_turns(log, prior) if log.turns else _fit_games(log, prior, scenario.pack, turns)
    return gather(fit, ends, facts, Sequences.of(with_clumsiness(turns[_REFERENCE], [0.0])))


def _fit_turns(log: Log, prior: "Prior") -> tuple["Fit", list[tuple[int, bool]]]:
    import polars as pl

    from balance_reports.rhino_hero.fitting import TurnFit

    turns = pl.DataFrame([turn.model_dump() for turn in log.turns])
    turns = turns.with_columns(storey=pl.int_range(1, pl.len() + 1).over("game"))
    ends = turns.group_by("game").agg(pl.len(), (pl.col("failed") != "").any())
    return TurnFit(turns, prior), [(count - fell, fell) for _, count, fell in ends.iter_rows()]


def _fit_games(
    log: Log, prior: "Prior", pack: Pack, turns: Mapping[str, "pl.DataFrame"]
) -> tuple["Fit", list[tuple[int, bool]]]:
    from balance_reports.rhino_hero.fitting import GameFit, LoggedEnd
    from balance_reports.rhino_hero.model import Sequences, unending_turns, with_clumsiness

    deck = [(roof.symbol == "rhino", roof.walls) for roof in pack.deck("roofs")]
    sequences: dict[Any, list[Sequences]] = {}
    ends = []
    for game, count in sorted(Counter(log.games).items(), key=repr):
        key = (_setup_name(game), game.clumsiness)
        if key not in sequences:
            sources = turns[key[0]], unending_turns(deck, game.players)
            sequences[key] = [Sequences.of(with_clumsiness(each, list(game.clumsiness))) for each in sources]
        ends.append(LoggedEnd(sequences[key], game.storeys, game.ending == "collapse", count))
    return GameFit(ends, prior), [(game.storeys, game.ending == "collapse") for game in log.games]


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
    from balance.options import command_line
    from balance_reports.rhino_hero.calibration import calibration_report

    report = calibration_report(run.evidence(), run.scenario().facts(), **run.record["options"])
    report.findings.append("The fitted model is in the run's 'pack' folder: give that to --pack.")
    report.commands["Use the fit"] = command_line("collapse", pack=run.path / "pack")
    return report
