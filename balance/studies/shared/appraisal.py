"""Trials of pieces: a survey of all, a closer look at those in doubt, and the worth of a column's unit."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, Protocol

from balance.runs.playing import batches_of
from balance.scenarios.batch import WEIGHTS, Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import Variable, changes_for
from balance_reports.evidence.appraisal import Appraisal, tolerance_in
from balance_reports.evidence.model import Found
from balance_reports.evidence.trials import PieceTrials, TrialSums, effect_change, trial_sums
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.slopes import pooled_slopes
from balance_reports.stats.tiers import in_doubt, shared_out
from balance_sim.core.errors import GameStoppedError
from balance_sim.core.trials import MAX_GROUPS

_LOOKS = 3
_PIECES_PER_BATCH = 24
_PIECES_PER_GROUP = 3  # A group has at least this many pieces, so that most games offer one of them.
_MIN_SURVEY_GAMES = 2000  # With fewer games, it would be unsure how often a piece is taken.
_MIN_BATCH_GAMES = 500  # A small study has fewer batches, so that each has this many games.
# A probe moves a number by the first, or by the number divided by the second if that is more.
_PROBE_STEP, _PROBE_DIVISOR = 2, 4


class Runner(Protocol):
    """What an experiment that decides as it goes needs of a run."""

    def play(self, reductions: Iterable[Reduction[Any]]) -> Played: ...
    def reduce(self, reduction: Reduction[Found]) -> Found: ...
    def fresh_seed(self, purpose: str) -> int: ...


def play_what_ends(run: Runner, groups: Sequence[Sequence[Reduction[Any]]]) -> Played:
    """Play groups of reductions on edited packs.

    A group is left out if one of its games cannot be finished.
    """
    reductions = [reduction for group in groups for reduction in group]
    # The shipped games always end.
    if not any(batch.scenario.game.source for batch in batches_of(reductions)):
        return run.play(reductions)
    played = Played()
    for group in groups:
        with suppress(GameStoppedError):
            played = run.play(group)
    return played


def trials_of(batch: Batch) -> Reduction[TrialSums]:
    return Reduction(trial_sums, batch)


def trial_batch(name: str, scenario: Scenario, seed: int, trials: float, only: Iterable[str] = ()) -> Batch:
    """A batch of trials of every piece, or of `only` some. A piece's effect is the same either way."""
    tried_as = scenario.pieces.tried_as
    some = tuple(dict.fromkeys(tried_as.get(only_id, only_id) for only_id in only))
    pieces = some or tuple(dict.fromkeys(tried_as.values()))
    distinct = len({scenario.pieces.twins.get(piece, piece) for piece in pieces})
    min_games = _MIN_BATCH_GAMES if some else _MIN_SURVEY_GAMES
    per_game = max(1, min(MAX_GROUPS, distinct // _PIECES_PER_GROUP, int(trials) // min_games))
    tables = (WEIGHTS,) if some or per_game > 1 else ()
    return Batch(name, scenario, seed, max(2, int(trials) // per_game), tables, pieces, per_game)


def planned_trials(scenario: Scenario, trials: float) -> Batch:
    """A batch for a plan, before it is known which pieces are in doubt.

    A typical closer look is half full.
    """
    return trial_batch("", scenario, 0, trials, list(scenario.pieces.rows)[: _PIECES_PER_BATCH // 2])


def trials_in(played: Played, batch: Batch, early: int = 1) -> dict[str, PieceTrials]:
    """Each piece's trials in a batch, by id. `early` is the last round that counts as early."""
    tried_as = {name: name for name in batch.on_trial} | dict(batch.scenario.pieces.tried_as)
    sums = played[trials_of(batch)]
    return {name: sums.of_piece(tried, early) for name, tried in tried_as.items() if tried in batch.on_trial}


def appraisal_in(played: Played, survey: Batch, tolerance: float | None = None) -> Appraisal:
    found, pieces = trials_in(played, survey), survey.scenario.pieces
    sums, is_by_wins = played[trials_of(survey)], survey.scenario.contest.names_winners
    changes_wins = any(trials.win_share.squares for trials in found.values())
    return Appraisal(
        effects={name: piece.margin for name, piece in found.items()},
        taken={name: piece.taken for name, piece in found.items()},
        decks=pieces.peers,
        twins=pieces.twins,
        tolerance=tolerance or tolerance_in(sums, survey.scenario.measures),
        games=sums.games,
        changes_wins=changes_wins,
        is_by_wins=is_by_wins,
        is_foregone=is_by_wins and bool(sums.leads) and not (sums.lead_deviation or changes_wins),
    )


def look_closer(
    run: Runner, survey: Batch, first: Appraisal, games: int, *, also: Collection[str] = (), early: int = 1
) -> dict[str, PieceTrials]:
    """Play more trials on fresh seeds, of the pieces whose tier is in doubt, and at first of `also` too."""
    more: dict[str, PieceTrials] = {}
    looks = min(_LOOKS, math.ceil(games / _MIN_BATCH_GAMES))
    for look in range(1, looks + 1):
        known = first.with_trials(more)
        shares = _shares(known, games // looks, also if look == 1 else ())
        # Within a batch, a piece's trials go by how often it is offered, as they did in the survey.
        order = sorted(shares, key=lambda name: shares[name] / max(1, first.effects[name].count))
        size = max(_PIECES_PER_BATCH, math.ceil(len(order) * _MIN_BATCH_GAMES * looks / games))
        batches = []
        for start in range(0, len(order), size):
            name, some = f"{survey.name}-look-{look}-{start // size + 1}", order[start : start + size]
            trials = round(sum(shares[piece] for piece in some))
            batches.append(trial_batch(name, survey.scenario, run.fresh_seed(name), trials, some))
        played = run.play(map(trials_of, batches))
        for batch in batches:
            for name, added in trials_in(played, batch, early).items():
                more[name] = more[name].with_trials_of(added) if name in more else added
    return more


def _shares(known: Appraisal, games: int, also: Collection[str]) -> dict[str, float]:
    """The games that each piece should get."""
    doubtful = [name for name in in_doubt(known.values, known.tolerance) if known.taken[name].count]
    twins = Counter(known.twins[name] for name in doubtful)
    shares = dict.fromkeys(also, games / (len(doubtful) + len(also) or 1))
    left = games - round(sum(shares.values()))
    if twins and left > 0:
        wanted = shared_out({twin: known.pooled[twin] for twin in twins}, left)
        for name in doubtful:
            shares[name] = shares.get(name, 0) + wanted[known.twins[name]] / twins[known.twins[name]]
    return {name: share for name, share in shares.items() if share}


def appraise(run: Runner, survey: Batch, closer_games: int, tolerance: float | None = None) -> Appraisal:
    first = appraisal_in(run.play([trials_of(survey)]), survey, tolerance)
    return first.with_trials(look_closer(run, survey, first, closer_games))


def probe_step(variable: Variable) -> int:
    return max(_PROBE_STEP, abs(variable.value) // _PROBE_DIVISOR)


def slopes_of(
    run: Runner, scenario: Scenario, variables: Sequence[Variable], games: int
) -> dict[Variable, Estimate]:
    """What one more unit of each variable does to its own pieces' effect.

    Every other piece goes up and the rest go down, and then the other way round, so the deck stays as it was.
    """
    measured: dict[Variable, Estimate] = {}
    layers = _layers(
        [variable for variable in variables if variable.pieces and variable.least < variable.most]
    )
    for number, layer in enumerate(layers, start=1):
        sides = [
            {
                moved: moved.within(sign * (-1) ** place * probe_step(moved))
                for place, moved in enumerate(layer)
            }
            for sign in (1, -1)
        ]
        seed, pieces = run.fresh_seed("slopes"), [name for moved in layer for name in moved.pieces]
        batches = [
            trial_batch(
                f"slopes-{number}-{side}",
                scenario.replace(changes=changes_for(steps)),
                seed,
                games / 2 / len(layers),
                pieces,
            )
            for side, steps in zip("ab", sides, strict=True)
        ]
        played = play_what_ends(run, [list(map(trials_of, batches))])
        if trials_of(batches[0]) not in played:
            continue
        one, other = (trials_in(played, batch) for batch in batches)
        for moved in layer:
            change = effect_change(one, other, moved.pieces)
            measured[moved] = change.times(1 / (sides[0][moved] - sides[1][moved]))
    return pooled_slopes(measured, {moved: (moved.column, moved.kind) for moved in measured})


def _layers(variables: Iterable[Variable]) -> list[list[Variable]]:
    """Split the variables into layers, so that no piece has two of its columns moved at once."""
    layers: dict[int, list[Variable]] = {}
    seen: Counter[str] = Counter()
    for moved in sorted(variables, key=lambda moved: (moved.column, moved.kind)):
        layers.setdefault(max(seen[name] for name in moved.pieces), []).append(moved)
        seen.update(moved.pieces)
    return list(layers.values())
