"""Which cards and tiles are worth more or less than they cost?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from balance.base.flags import Flag, Panel
from balance.base.options import (
    NameList,
    StudyOptions,
)
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.game_spec import Part
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import Steps, Variable, changes_for, price_variables
from balance.studies.shared.appraisal import (
    Runner,
    appraisal_in,
    look_closer,
    planned_trials,
    play_what_ends,
    slopes_of,
    trial_batch,
    trials_in,
    trials_of,
)
from balance.studies.shared.readings import Readings
from balance.studies.shared.restrictions import Bans
from balance.studies.shared.robustness import OWN, check_batches, has_one_network
from balance.studies.shared.screening import Screen
from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.goals import Confirmed
from balance_reports.page.report import Report
from balance_reports.studies.components.evidence import (
    Ban,
    ComponentsEvidence,
    Price,
    PriceSweep,
    break_even,
    headline_figures,
    median_width,
    most_taken,
    ranked_pieces,
    seldom_taken,
    standouts,
)
from balance_reports.studies.components.report import components_report
from balance_reports.studies.rebalance.evidence import Harm
from balance_sim.core.errors import GameStoppedError, InputError, require, unknown
from balance_sim.packs.tables.values import normalize
from balance_strategies.roster import DEFAULT, LEARNED

_REPRICING_SHARE, _WHOLE_GAMES = 0.3, 0.03  # Both are parts of the study's size.
_MIN_WHOLE_GAMES = 30

_TRIALS = 160_000  # The first survey of all the pieces has this many trials.
# The later stages have these multiples of the survey's trials.
_CLOSER, _SLOPES, _CHECK, _SWEEP, _SECOND_OPINION = 2.5, 0.4, 0.05, 0.06, 0.1
# The bans have this many games for each of those trials, and may train for as long as the survey takes.
_BANS = 0.5
_MAX_PRICED = 3  # An advised command plays a range of prices for this many pieces at most.
_PRICE_STEPS = (-8, -5, -3, -1, 0, 2, 5, 9, 14)  # A sweep plays these steps from the present price.


@dataclass(frozen=True)
class Repriced:
    """The dropped prices, and the evidence of games with all the other new prices at once."""

    dropped: dict[Variable, Harm]
    cards: Appraisal | None = None
    whole_games: Confirmed | None = None


@dataclass(frozen=True)
class Repricing:
    scenario: Scenario
    size: int

    @property
    def planned(self) -> list[Batch]:
        once = [
            planned_trials(self.scenario, self.size * _REPRICING_SHARE),
            self._whole_games("", self.scenario, 0),
        ]
        return [*once, *once, *Screen(self.scenario, self.size).planned(1)]

    def _whole_games(self, name: str, scenario: Scenario, seed: int) -> Batch:
        games = max(_MIN_WHOLE_GAMES, int(self.size * _WHOLE_GAMES))
        return Batch(name, scenario, seed, games, GAMES_AND_SEATS)

    def run(self, run: Runner, steps: Steps, before: Appraisal) -> Repriced:
        """Play the new prices, and drop those that do harm.

        After a drop, the rest are played again on fresh seeds.
        """
        screen, dropped = Screen(self.scenario, self.size), dict[Variable, "Harm"]()
        while True:
            left = {price: step for price, step in steps.items() if step and price not in dropped}
            kept, disrupting = screen.split(run, left)
            dropped.update(disrupting)
            if not kept:
                return Repriced(dropped)
            name = f"repriced-{len(dropped)}" if dropped else "repriced"
            try:
                cards, whole_games = self._play(run, name, kept, before.tolerance)
            except GameStoppedError:
                return Repriced(dropped | dict.fromkeys(kept, "stopped"))
            harms = {price: harm for price in kept if (harm := cards.harm_to(price.pieces[0], before))}
            if not harms:
                return Repriced(dropped, cards, whole_games)
            dropped.update(harms)

    def _play(self, run: Runner, name: str, steps: Steps, tolerance: float) -> tuple[Appraisal, Confirmed]:
        """Play the edited pack. Half the trials are of the pieces that changed."""
        edited, trials = self.scenario.replace(changes=changes_for(steps)), self.size * _REPRICING_SHARE
        changed = [piece for price in steps for piece in price.pieces]
        every = trial_batch(name, edited, run.fresh_seed(name), trials)
        own = trial_batch(f"{name}-only", edited, run.fresh_seed(f"{name} only"), trials, changed)
        seed = run.fresh_seed(f"{name} whole games")
        sides = {"found": (f"after@{name}", edited), "usual": (f"before@{name}", self.scenario)}
        whole = Readings({side: self._whole_games(*named, seed) for side, named in sides.items()}, ())
        played = run.play([trials_of(every), trials_of(own), *whole.reductions])
        cards = appraisal_in(played, every, tolerance).with_trials(trials_in(played, own))
        return cards, Confirmed(**whole.of(played))


@dataclass(frozen=True)
class _Design:
    """The batches of the study. Which pieces the later ones try is settled by the survey."""

    survey: Batch
    size: int  # The later stages play multiples of this many trials.
    checks: Mapping[str, Batch]  # The checks are keyed by lineup.
    second_opinion: Sequence[Batch]  # This has one batch, or none if there is no other player to ask.
    sweeps: Mapping[str, Mapping[int, Batch]]  # The sweeps are keyed by id, and then by price.
    prices: Sequence[Variable]
    bans: Bans

    @property
    def swept(self) -> list[Batch]:
        return [batch for sweep in self.sweeps.values() for batch in sweep.values()]

    @property
    def planned(self) -> list[Batch]:
        parts = [_CLOSER, *([_SLOPES] if self.prices else [])]
        later = [planned_trials(self.survey.scenario, self.size * part) for part in parts]
        later += Repricing(self.survey.scenario, self.size).planned if self.prices else []
        return [
            self.survey,
            *later,
            *self.checks.values(),
            *self.second_opinion,
            *self.swept,
            *self.bans.batches,
        ]


class Options(StudyOptions):
    example: ClassVar = {"price": "mascot"}

    price: Annotated[
        NameList,
        Flag("ID", "Find the break-even price of this piece. May be repeated.", Panel.GAMES, repeats=True),
    ] = []


def components(request: Request[Options]) -> Result:
    """Measure each piece by trials of random offers.

    Each piece in `price` is also played at a range of prices.
    """
    scenario, options = request.setup.scenario(), request.options
    scenario.game.require(Part.PIECES, "components")
    rows = scenario.pieces.rows
    require(bool(rows), "The pack has nothing to buy.")
    run = Run(request, scenario.game)
    default_games = scenario.default_games(_TRIALS)
    count = run.games(default_games)
    size = min(count, default_games) if options.precision else count
    survey = _survey(run, scenario, count)
    ids = {normalize(row.label): name for name, row in rows.items()} | {name: name for name in rows}
    priced = [ids.get(normalize(name), name) for name in options.price]
    checks = check_batches(
        {"best": scenario}, run.fresh_seed("checks"), max(2, int(size * _CHECK)), survey.on_trial
    )
    design = _Design(
        survey,
        size,
        checks={lineup: check["best"] for lineup, check in checks.items()},
        second_opinion=_second_opinion(scenario, run.fresh_seed("second opinion"), size),
        sweeps={name: _sweep(scenario, name, run.fresh_seed("prices"), size * _SWEEP) for name in priced},
        prices=price_variables(scenario),
        bans=Bans(scenario, run.fresh_seed("bans"), int(size * _BANS), survey.seconds * size / count),
    )
    plan = run.plan(
        f"{scenario.headline()}: {len(rows)} pieces, with {count:,} trials in the first survey",
        design.planned,
        f"That is about {count // len(rows):,} trials of an average piece, and more for those in doubt",
        design.bans.trainings,
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, price=priced, games=count):
        return run.finish(*_play(run, design))


def _survey(run: Run, scenario: Scenario, trials: int) -> Batch:
    survey, resumed = trial_batch("trials", scenario, run.seed, trials), run.request.resumed
    stored = resumed.stored() if resumed and resumed.manifest.scenarios else None
    if stored and stored.trials_a_game != survey.trials_a_game:
        run.progress.say("That many trials share their games in another way, so all are played again.")
    return replace(survey, games=trials // survey.trials_a_game)


def _second_opinion(scenario: Scenario, seed: int, size: int) -> list[Batch]:
    # A game whose file has its own default is not trained just for this.
    has_networks = scenario.game.roster.has(LEARNED) or scenario.strategy(DEFAULT).awaits_network
    if not has_networks or all(seat.network or seat.awaits_network for seat in scenario.seats):
        return []
    return [trial_batch(f"seldom-taken@{LEARNED}", scenario.played_by(LEARNED), seed, size * _SECOND_OPINION)]


def _sweep(scenario: Scenario, name: str, seed: int, games: float) -> dict[int, Batch]:
    if name not in scenario.pieces.rows:
        raise unknown("piece to price", name, scenario.pieces.rows)
    table, row = scenario.pieces.tables[name], scenario.pieces.rows[name]
    require(
        bool(row.price_column),
        f"{name} costs no money, so it has no price to vary. Try compare --with {table}.{name}.…",
    )
    now, batches = getattr(row, row.price_column), {}
    for cost in dict.fromkeys(max(now + step, min(now, row.min_price)) for step in _PRICE_STEPS):
        try:
            changed = scenario.replace(changes=[f"{table}.{name}.{row.price_column}={cost}"])
            changed.game.costs_at(changed.setup)
        except InputError:  # The column does not allow that price, or no game can be played at it.
            continue
        batches[cost] = trial_batch(f"{name}-at-{cost}", changed, seed, games, [name])
    return batches


def _only(batch: Batch, pieces: Sequence[str]) -> Batch:
    return trial_batch(batch.name, batch.scenario, batch.seed, batch.trials, pieces)


def _play(run: Run, design: _Design) -> tuple[ComponentsEvidence, HeadlineProbe]:
    survey, pieces = design.survey, design.survey.scenario.pieces
    played = run.play([trials_of(survey)], lambda played: median_width(trials_in(played, survey)))
    early = played[trials_of(survey)].last_early_round
    found, first = trials_in(played, survey, early), appraisal_in(played, survey)
    also = dict.fromkeys([*standouts(found), *design.sweeps])
    fresh = look_closer(run, survey, first, max(2, int(design.size * _CLOSER)), also=also, early=early)
    appraisal, best = first.with_trials(fresh), ranked_pieces(fresh)[0]
    checks = {lineup: _only(batch, [best]) for lineup, batch in design.checks.items()}
    seldom = seldom_taken(found)
    second = [_only(batch, seldom) for batch in design.second_opinion if seldom]
    played = run.play(map(trials_of, [*checks.values(), *second]))
    play_what_ends(run, [[trials_of(batch)] for batch in design.swept])
    sweeps = {}
    for name, sweep in design.sweeps.items():
        row = pieces.rows[name]
        effects = {
            cost: trials_in(played, batch)[name].margin
            for cost, batch in sweep.items()
            if trials_of(batch) in played
        }
        sweeps[name] = PriceSweep(
            id=name, column=row.price_column, now=getattr(row, row.price_column), effects=effects
        )
    suggestions = _suggestions(run, design, appraisal, sweeps)
    steps = {price: suggestions[price.pieces[0]].suggested - price.value for price in design.prices}
    repricing = Repricing(survey.scenario, design.size).run(run, steps, appraisal)
    for price, harm in repricing.dropped.items():
        suggestions |= {name: suggestions[name].model_copy(update={"harm": harm}) for name in price.pieces}
    label = pieces.rows[best].label
    probe = HeadlineProbe(
        [trials_of(checks[OWN])],
        lambda played: headline_figures(label, trials_in(played, checks[OWN])[best]),
    )
    evidence = ComponentsEvidence(
        pieces=found,
        kinds=pieces.decks,
        early=early,
        fresh=fresh,
        pooled={name: found[name].with_trials_of(again) for name, again in fresh.items()},
        headline=best,
        checks={lineup: trials_in(played, batch)[best].effect for lineup, batch in checks.items()},
        prices=list(sweeps.values()),
        second_opinion=trials_in(played, second[0], early) if second else {},
        appraisal=appraisal,
        suggestions=suggestions,
        repriced=repricing.cards,
        whole_games=repricing.whole_games,
        bans={name: Ban.of(play) for name, play in design.bans.play(run, most_taken(found)).items()},
    )
    return evidence, probe


def _suggestions(
    run: Run, design: _Design, appraisal: Appraisal, sweeps: Mapping[str, PriceSweep]
) -> dict[str, Price]:
    slopes = slopes_of(run, design.survey.scenario, design.prices, int(design.size * _SLOPES))
    found: dict[str, Price] = {}
    for variable in design.prices:
        sweep = next((sweeps[name] for name in variable.pieces if name in sweeps), None)
        even = break_even(appraisal, variable.pieces[0], variable.value, slopes.get(variable), sweep)
        needs_fix = variable.pieces[0] in appraisal.out_of_line and math.isfinite(even.value)
        price = Price(
            column=variable.column.partition(".")[2],
            now=variable.value,
            break_even=even,
            suggested=variable.value + (variable.within(even.value - variable.value) if needs_fix else 0),
        )
        found |= dict.fromkeys(variable.pieces, price)
    return found


def present(folder: RunFolder, options: Options) -> Report:
    evidence, info = folder.evidence(ComponentsEvidence), folder.info
    seats = folder.manifest.record_of(folder.stored()).strategies
    game = game_report(folder)
    report = components_report(evidence, game, info, has_one_network=has_one_network(seats, info))
    appraisal = evidence.appraisal
    mispriced = [piece for piece in appraisal.out_of_line if piece in info.priced]
    if mispriced:
        report.commands["Settle the prices, as a pack"] = next_command(folder, "rebalance")
    if unswept := [piece for piece in mispriced if all(sweep.id != piece for sweep in evidence.prices)]:
        command = next_command(folder, "components", price=unswept[:_MAX_PRICED])
        report.commands["Play a range of prices"] = command
    return report
