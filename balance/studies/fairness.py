"""`fairness`: are the seats level, and what would level them?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from balance.base.inputs import resumable
from balance.base.options import DEFAULT_GAME, Changes, Count, Names, margin_share, share_reach
from balance.experiments.robustness import check_batches, flat
from balance.experiments.sensitivity import Probe
from balance.games.handicap import Amounts
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario, Table
from balance.store.folder import RunFolder
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document.report import Report, Row
    from balance_reports.measure.rows import Rows
    from balance_reports.stats.estimates import Sample

_GAMES = 100_000
_REFINEMENTS = 4
_TABLES = ("games", "seats")


@dataclass(frozen=True)
class _Effort:
    """The games of each stage, as parts of the verdict's."""

    trial: float
    refinement: float
    worth: float
    confirmation: float
    check: float = 0.2


_ONE_SETUP, _EVERY_SETUP = _Effort(0.1, 0.25, 0.5, 1.0), _Effort(0.015, 0.03, 0.05, 1.0)


@dataclass
class _Setup:
    scenario: Scenario
    name: str
    tried: dict[Amounts, list["Sample"]] = field(default_factory=dict)  # each seat's wins, by handicap

    @property
    def amounts(self) -> Amounts:
        return tuple(self.scenario.game.lever.amounts(self.scenario.setup))

    @property
    def handicap(self) -> Amounts:
        return tuple(each - self.amounts[0] for each in self.amounts)

    def with_handicap(self, handicap: Amounts) -> Amounts:
        return tuple(self.amounts[0] + each for each in handicap)

    def batch(self, handicap: Amounts, seed: int, games: float, purpose: str) -> Batch:
        amounts = self.with_handicap(handicap)
        scenario = self.scenario
        if amounts != self.amounts:
            scenario = scenario.but(**scenario.game.lever.change(amounts))
        name = (
            f"{self.name.replace(' players', 'p').replace(', ', '-')}-{purpose}-{'-'.join(map(str, amounts))}"
        )
        return Batch(name, scenario, seed, max(2, int(games)), _TABLES)


@resumable
def fairness(
    *,
    all: bool = False,
    game: str = DEFAULT_GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: Names | None = None,
    hand: int | None = None,
    strategy: str | Path = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    margin: float = 2,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """`games` is for each verdict; the search plays parts of that. `all` covers every table."""
    table = Table(
        game,
        players,
        strategy,
        pack,
        set,
        {"objectives": objectives, "twists": twists, "hand": hand},
        plain_python,
    )
    scenario, limit = table.scenario(), margin_share(margin)
    scenario.require_rivals("fairness")
    require(
        len({*scenario.seat_names}) == 1,
        "Seats can be judged only among equal players. Give one --strategy, or use tournament.",
    )
    run = Run("fairness", scenario.game.rules.name, options, keep_rows=keep_rows, precision=precision)
    setups = _setups(scenario, all)
    focus = next(each for each in setups if each.scenario.setup == scenario.setup)
    usual = scenario.usual_games(_GAMES)
    count = run.games(games, usual)
    effort = _EVERY_SETUP if len(setups) > scenario.game.cheapness else _ONE_SETUP
    verdicts = {each.name: each.batch(each.handicap, run.seed, count, "now") for each in [focus, *setups]}
    size = min(count, usual) if precision else count
    stages = [
        *(effort.trial for _ in scenario.game.lever.first_tries(scenario.setup)),
        *[effort.refinement] * _REFINEMENTS,
        effort.worth,
        effort.worth,
        effort.confirmation,
    ]
    later = [Batch("", each.scenario, 0, int(size * part)) for each in setups for part in stages]
    plan = run.plan(
        f"{scenario.game.rules.title}: the seats with "
        + (f"each of {len(setups)} set-ups" if all else scenario.describe()),
        [*verdicts.values(), *later, *flat(check_batches(run, {"": scenario}, int(size * effort.check)))],
        f"That gives a seat's win share to about {share_reach(1 / scenario.players, count)}",
    )
    if run.dry_run:
        return plan
    with run.recording(
        scenario.slug(), {"all": all, **table.flags(), "games": count, "margin": margin}, margin=limit
    ):
        from balance_reports.measure.fairness import sources
        from balance_reports.studies.sections.seats import widest_seat, win_shares
        from balance_reports.studies.simulate import headline_figures

        played = run.play(list(verdicts.values()), lambda played: max(map(widest_seat, played.values())))
        rows = {name: played[batch] for name, batch in verdicts.items()}
        size = rows[focus.name].games
        found = [_measure(run, each, rows[each.name], size * effort.worth) for each in setups]
        for count_of_players in dict.fromkeys(each.scenario.players for each in setups):
            group = [
                (each, row)
                for each, row in zip(setups, found, strict=True)
                if each.scenario.players == count_of_players
            ]
            _recommend(run, group, size, effort, limit)
        checks = check_batches(run, {"check": scenario}, max(2, int(size * effort.check)))
        checked = run.play(flat(checks))
        now, game_report = verdicts[focus.name], scenario.game.reports
        run.doubt(
            Probe([now], lambda rows: headline_figures(game_report, rows[now], scenario.players), [limit]),
            played,
        )
        gaps = [abs(seat.average - 1 / scenario.players) for seat in focus.tried[focus.handicap]]
        lever = scenario.game.lever
        return run.finish(
            {
                "setups": found,
                "focus": setups.index(focus),
                "lever": {name: getattr(lever, name) for name in ("key", "noun", "form", "searched", "gift")},
                "sources": sources(rows[focus.name], scenario.game.reports, scenario.facts()),
                "checked_seat": gaps.index(max(gaps)) + 1,
                "checks": {name: win_shares(checked[each["check"]]) for name, each in checks.items()},
            }
        )


def _setups(scenario: Scenario, every: bool) -> list[_Setup]:
    rules, varied = scenario.game.rules, scenario.game.variants
    given = [scenario.setup.options[name] for name in varied]
    usual = all(value in values for value, values in zip(given, varied.values(), strict=True))
    require(usual or not every, f"--all covers every length, so leave --{', --'.join(varied)} out.")
    if not every:
        words = [value if isinstance(value, str) else "chosen" for value in given]
        return [_Setup(scenario, ", ".join([f"{scenario.players} players", *words]))]
    return [
        _Setup(
            scenario.but(players=players, **dict[str, Any](zip(varied, values, strict=True))),
            ", ".join([f"{players} players", *values]),
        )
        for players in rules.players
        if players > 1
        for values in product(*varied.values())
    ]


def _measure(run: Run, setup: _Setup, rows: "Rows", games: float) -> "Row":
    """The set-up as it stands; and where the lever can be priced, with equal amounts and with a gift."""
    from balance_reports.measure.fairness import gift, scores
    from balance_reports.studies.sections.seats import win_shares

    scenario, handicap = setup.scenario, setup.handicap
    setup.tried[handicap] = win_shares(rows)
    found = {
        "name": setup.name,
        "players": scenario.players,
        "options": {name: scenario.setup.options[name] for name in scenario.game.variants},
        "amounts": setup.amounts,
        "seats": setup.tried[handicap],
        "scores": scores(rows),
        "gift": {},
    }
    if scenario.game.lever.gift:
        equal, richer = (0,) * scenario.players, (*handicap[:-1], handicap[-1] + scenario.game.lever.gift)
        played = run.play(
            [setup.batch(equal, run.seed, games, "equal"), setup.batch(richer, run.seed, games, "gift")]
        )
        for key, each in zip((equal, richer), played.values(), strict=True):
            setup.tried.setdefault(key, win_shares(each))
        found |= {"equal": setup.tried[equal], "gift": gift(list(played.values())[1], rows, scenario.players)}
    return found


def _try(run: Run, setups: Sequence[_Setup], handicaps: Sequence[Amounts], games: float) -> None:
    from balance_reports.studies.sections.seats import win_shares

    new = [(each, one) for each in setups for one in dict.fromkeys(handicaps) if one not in each.tried]
    if new:
        played = run.play([each.batch(one, run.seed, games, "try") for each, one in new])
        for (each, one), rows in zip(new, played.values(), strict=True):
            each.tried[one] = win_shares(rows)


def _recommend(
    run: Run, group: Sequence[tuple[_Setup, "Row"]], games: int, effort: _Effort, margin: float
) -> None:
    """One rule for all the set-ups of one player count, measured again on fresh seeds."""
    from balance_reports.stats.levelling import propose
    from balance_reports.stats.verdicts import seat_verdicts
    from balance_reports.studies.sections.seats import win_shares

    setups = [setup for setup, _ in group]
    first, lever = setups[0], setups[0].scenario.game.lever
    rule = first.handicap
    if any(each.word != "fair" for each in seat_verdicts([row["seats"] for _, row in group], margin)):
        candidates = lever.candidates(first.scenario.setup)
        _try(run, setups, lever.first_tries(first.scenario.setup), games * effort.trial)
        for _ in range(_REFINEMENTS):
            _try(
                run,
                setups,
                [propose([each.tried for each in setups], candidates, margin)],
                games * effort.refinement,
            )
        rule = propose([each.tried for each in setups], candidates, margin)
    fresh = [each.batch(rule, run.fresh_seed("rule"), games * effort.confirmation, "rule") for each in setups]
    for (setup, row), rows in zip(group, run.play(fresh).values(), strict=True):
        tried = [
            [setup.with_handicap(one), seats]
            for one, seats in sorted(setup.tried.items(), key=lambda item: sum(item[0]))
        ]
        row |= {"rule": setup.with_handicap(rule), "rule_seats": win_shares(rows), "tried": tried}


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.fairness.report import fairness_report

    scenario = run.scenario()
    return fairness_report(
        run.evidence(), scenario.game.reports, scenario.facts(), run.record["options"]["margin"]
    )
