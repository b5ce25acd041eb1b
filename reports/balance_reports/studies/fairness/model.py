"""Predicts how level a fix leaves the seats at each table, from the fixes played so far.

It is a ridge regression of the log win shares. Each effect has a part that all tables share and a smaller
one for each, so that the many games of quick players help to judge the few of slow ones. It only proposes.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from balance_reports.evidence.contest import Side, lone_seats
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import equal_share

Extras = tuple[int, ...]  # Each seat gets this much more than seat 1's present amount.
Floats = NDArray[np.float64]

# Each kind of effect has two prior standard deviations: of the shared part, and of one table's own.
_SPREADS = {
    "seat": (1.0, 0.25),
    "rule": (0.4, 0.1),
    "amount": (0.4, 0.12),
    "diminishing": (0.2, 0.06),
    "amount by seat": (0.04, 0.02),
    "combination": (0.03, 0.02),
}
# The model is off by about the first at level seats, and by the second for each unit of log share from level.
_MISFIT, _MISFIT_FAR = 0.01, 0.1
_GUESS_GAMES = 2000  # A prediction counts for this many games beside a fix's own.
_SAFETY = 0.5  # A proposal may use this part of the margin, which leaves the rest for luck.
_SLIVER = 0.1  # This part of the margin is not worth a less simple rule.
_PER_WORD = 1e6  # One more thing to say outweighs any size of the amounts.


def complexity(handicaps: NDArray[np.int64]) -> Floats:
    """Score how much a rulebook would have to say: nothing, one step, one amount, or more.

    Size breaks ties.
    """
    ordered = np.sort(handicaps, axis=1)
    amounts = (np.diff(ordered, axis=1) != 0).sum(axis=1)
    stepped = (np.diff(handicaps, n=2, axis=1) == 0).all(axis=1)
    words = np.where(stepped, np.minimum(amounts, 1), amounts + 0.5)
    return np.asarray(words * _PER_WORD + np.abs(handicaps).sum(axis=1))


@dataclass(frozen=True)
class Fix:
    rule: int | None  # This is the index of a house rule.
    extras: tuple[Extras, ...]  # Each handicap has its extras here.

    def with_extras(self, handicap: int, extras: Extras) -> "Fix":
        return replace(self, extras=(*self.extras[:handicap], extras, *self.extras[handicap + 1 :]))

    def changed_from(self, present: "Fix") -> tuple[int, ...]:
        """The indices of the handicaps that the fix changes."""
        return tuple(place for place, extra in enumerate(self.extras) if extra != present.extras[place])

    def words(self, present: "Fix") -> float:
        """How much a rulebook would have to say: 1 for each plain rule, and more for uneven amounts."""
        amounts = (
            complexity(np.array([self.extras[place]]))[0] / _PER_WORD for place in self.changed_from(present)
        )
        return round(float((self.rule is not None) + sum(max(1, words) for words in amounts)), 1)


WinsByFix = Mapping[tuple[Fix, str], Sequence[Sample]]  # This has each seat's wins, by fix and table.


class FixModel:
    def __init__(
        self, played: WinsByFix, present: Fix, steps: Sequence[int], sides: Sequence[Side] = ()
    ) -> None:
        """Fit the model. `steps` has each handicap's typical amount, which is the unit of its terms.

        With `sides`, the wins are theirs, and each stands for a seat that has all of its seats' extras.
        """
        self._played, self._present, self._steps = played, present, steps
        self._players = len(next(iter(played.values())))
        self._seats = [[seat - 1 for seat in side.seats] for side in sides or lone_seats(self._players)]
        # The model's shares add up to 1, and those of seats that win together to this.
        self._total = equal_share(next(iter(played.values()))) / (1 / self._players) or 1.0
        terms = [
            [self._terms(fix, fix.changed_from(present), table, seat) for seat in range(self._players)]
            for fix, table in played
        ]
        keys = list(dict.fromkeys(key for term in terms for own in term for key in own))
        design = np.array([[[own.get(key, 0.0) for key in keys] for own in term] for term in terms])
        games = np.array([[seats[0].count] for seats in played.values()])
        shares = (np.array([[seat.total for seat in seats] for seats in played.values()]) + 0.5) / (games + 1)
        logs = np.log(shares) - np.log(shares).mean(axis=1, keepdims=True)
        misfit = _MISFIT + _MISFIT_FAR * np.abs(logs).max(axis=1, keepdims=True)
        scale = (1 / (games * shares) + misfit**2) ** -0.5
        rows = ((design - design.mean(axis=1, keepdims=True)) * scale[..., None]).reshape(-1, len(keys))
        fit = np.linalg.solve(rows.T @ rows + np.eye(len(keys)), rows.T @ (logs * scale).ravel())
        self._weights = dict(zip(keys, fit, strict=True))

    def _terms(self, fix: Fix, changed: tuple[int, ...], table: str, seat: int) -> dict[Hashable, float]:
        """The regression's terms for one seat.

        Each is scaled by its prior spread, so that one ridge suits all.
        """
        found: dict[tuple[str, Hashable], float] = {
            ("seat", seat): 1,
            ("combination", (fix.rule, changed, seat)): 1,
        }
        if fix.rule is not None:
            found["rule", (fix.rule, seat)] = 1
        for handicap, (extras, step) in enumerate(zip(fix.extras, self._steps, strict=True)):
            amount = sum(extras[own] for own in self._seats[seat]) / step
            found["amount", handicap] = found["amount by seat", (handicap, seat)] = amount
            found["diminishing", handicap] = math.asinh(amount)
        return {
            (key, at): value * spread
            for key, value in found.items()
            for at, spread in zip((None, table), _SPREADS[key[0]], strict=True)
        }

    def _edge(self, fix: Fix, changed: tuple[int, ...], table: str, seat: int) -> float:
        terms = self._terms(fix, changed, table, seat)
        return float(sum(value * self._weights.get(key, 0.0) for key, value in terms.items()))

    def gap(self, fix: Fix, tables: Sequence[str]) -> float:
        """The predicted widest gap from an equal share, at any of the tables."""
        changed, gaps = fix.changed_from(self._present), []
        for table in tables:
            shares = softmax([self._edge(fix, changed, table, seat) for seat in range(self._players)])
            if seats := self._played.get((fix, table)):
                wins = np.array([seat.total for seat in seats]) / self._total
                shares = (_GUESS_GAMES * shares + wins) / (_GUESS_GAMES + seats[0].count)
            gaps.append(self._total * np.abs(shares - shares.mean()).max())
        return float(max(gaps))

    def best(
        self,
        base: Fix,
        handicap: int,
        candidates: NDArray[np.int64],
        tables: Sequence[str],
        margin: float,
        safety: float = _SAFETY,
    ) -> Fix:
        """`base` with the simplest of the candidates that is level enough, or else the most level."""
        gaps = np.max([self._gaps(base, handicap, candidates, table) for table in tables], axis=0)
        for fix in {
            fix for fix, _ in self._played if base.with_extras(handicap, fix.extras[handicap]) == fix
        }:
            gaps[(candidates == fix.extras[handicap]).all(axis=1)] = self.gap(fix, tables)
        good = gaps <= max(safety * margin, gaps.min() + _SLIVER * margin)
        simplest = candidates[good][np.argmin(complexity(candidates[good]) + gaps[good])]
        return base.with_extras(handicap, tuple(simplest.tolist()))

    def _gaps(self, base: Fix, handicap: int, candidates: NDArray[np.int64], table: str) -> Floats:
        changed, seats = tuple(sorted({*base.changed_from(self._present), handicap})), range(self._players)
        totals = np.array([candidates[:, own].sum(axis=1) for own in self._seats])
        amounts, firsts = range(totals.min(), totals.max() + 1), [own[0] for own in self._seats]
        fixes = [
            base.with_extras(
                handicap, tuple(amount * (seat in firsts) for seat in range(candidates.shape[1]))
            )
            for amount in amounts
        ]
        strengths = np.exp([[self._edge(fix, changed, table, seat) for seat in seats] for fix in fixes])
        # There is a row for each seat, since NumPy is slow to reduce many short rows.
        own = np.array([strengths[totals[seat] - amounts[0], seat] for seat in seats])
        return np.asarray(self._total * np.abs(own / own.sum(axis=0) - 1 / self._players).max(axis=0))

    def ranked(self, fixes: Sequence[Fix], tables: Sequence[str], margin: float) -> list[Fix]:
        """Order the fixes with the most level first, but among those that are level enough, the simplest."""
        gaps = {fix: self.gap(fix, tables) for fix in fixes}
        return sorted(
            gaps,
            key=lambda fix: (max(gaps[fix], (1 + _SAFETY) / 2 * margin), fix.words(self._present), gaps[fix]),
        )
