"""The pieces of one scenario, each against its own deck."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal

from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.trials import PieceTrials, TrialSums
from balance_reports.stats import tiers
from balance_reports.stats.estimates import FEW_GAMES, NO_GAMES, Estimate, Sample
from balance_reports.stats.tiers import OUT_OF_LINE, SELDOM, Tier

_TOLERATED = 0.2  # In a game that names no tolerance, it is this many standard deviations of a seat's lead.
_OPEN_GAME = 50  # A game that is won half the time varies by this many percentage points.
_VANISHED = 0.1  # A piece has vanished from the game if its use falls below this part of what it was.

PieceHarm = Literal["priced out", "unmeasured", "no nearer"]


class Appraisal(Evidence):
    """The worth of every piece against its deck. Every mapping is keyed by a piece's id."""

    effects: dict[str, Sample]  # This is the effect on the lead of taking the piece.
    taken: dict[str, Sample]  # This is how often the piece was taken, in the games that offered it.
    decks: dict[str, str]
    twins: dict[str, str]
    tolerance: float  # A piece may be this far from its deck, and still be sound.
    games: int  # `taken` was counted in this many games.
    changes_wins: bool
    is_by_wins: bool = False  # The rules name the winners, so an effect is in percentage points of wins.
    is_foregone: bool = False  # It is by wins, and each seat always had the same result.

    @cached_property
    def values(self) -> dict[str, Estimate]:
        """Each piece's effect minus the median of its deck."""
        return tiers.against_decks(self.effects, self.decks, self.twins)

    @cached_property
    def pooled(self) -> dict[str, Sample]:
        return tiers.pooled(self.effects, self.twins)

    @cached_property
    def tiers(self) -> dict[str, Tier]:
        found = tiers.tiers(self.values, self.pooled, self.taken, self.tolerance)
        if self.is_scoreless:
            return {name: Tier.UNDECIDED if tier == Tier.SOUND else tier for name, tier in found.items()}
        return found

    @property
    def never_changes_lead(self) -> bool:
        trials = sum(self.effects.values(), NO_GAMES)
        return trials.count >= FEW_GAMES and not trials.squares

    @property
    def is_scoreless(self) -> bool:
        """Whether the effects cannot show the pieces' worth, as when they only break ties."""
        return self.is_foregone or (self.changes_wins and self.never_changes_lead)

    @property
    def out_of_line(self) -> list[str]:
        """The pieces that are out of line, with the furthest first."""
        found = (name for name, tier in self.tiers.items() if tier in OUT_OF_LINE)
        return sorted(found, key=lambda name: -abs(self.values[name].value))

    @property
    def undecided(self) -> dict[str, Estimate]:
        return {name: self.values[name] for name, tier in self.tiers.items() if tier == Tier.UNDECIDED}

    def median_for(self, piece: str) -> float:
        """The median of a piece's deck, which may be known even if nobody could take the piece itself."""
        peers = (name for name, deck in self.decks.items() if deck == self.decks[piece])
        medians = (self.pooled[name].average - self.values[name].value for name in peers)
        return next(filter(math.isfinite, medians), math.nan)

    def with_trials(self, more: Mapping[str, PieceTrials]) -> "Appraisal":
        added = {name: self.effects[name] + trials.margin for name, trials in more.items()}
        return Appraisal(
            effects=self.effects | added,
            taken=self.taken,
            decks=self.decks,
            twins=self.twins,
            tolerance=self.tolerance,
            games=self.games,
            changes_wins=self.changes_wins,
            is_by_wins=self.is_by_wins,
            is_foregone=self.is_foregone and not any(trials.margin.squares for trials in more.values()),
        )

    def count_out_of_line(self) -> Estimate:
        """How many pieces are out of line, from those that surely are to all that may be."""
        sure = len(self.out_of_line)
        return Estimate(sure, sure, sum(tier != Tier.SOUND for tier in self.tiers.values()))

    def is_measured(self, piece: str) -> bool:
        return math.isfinite(self.values[piece].error)

    def approach(self, piece: str, before: "Appraisal") -> Estimate:
        """How much nearer the piece is to the middle of its deck than it was."""
        new, old = self.values[piece], before.values[piece]
        return Estimate.normal(abs(old.value) - abs(new.value), math.hypot(new.error, old.error))

    def priced_out(self, before: "Appraisal") -> list[str]:
        """The pieces that had a part in the game, and that hardly anyone can now take."""
        return self._vanished(before, lambda taken: taken.count)

    def abandoned(self, before: "Appraisal") -> list[str]:
        """The pieces that players used to take, and now hardly ever do, though they can."""
        priced_out = self.priced_out(before)
        return [name for name in self._vanished(before, lambda taken: taken.total) if name not in priced_out]

    def _vanished(self, before: "Appraisal", games_with: Callable[[Sample], float]) -> list[str]:
        def has_vanished(now: float, earlier: float) -> bool:
            expected = earlier * self.games / before.games
            is_known = min(expected, earlier) >= FEW_GAMES
            return is_known and now < min(_VANISHED * expected, SELDOM * self.games)

        return [
            name
            for name, taken in self.taken.items()
            if name in before.taken and has_vanished(games_with(taken), games_with(before.taken[name]))
        ]

    def harm_to(self, piece: str, before: "Appraisal") -> PieceHarm | None:
        """What speaks against an edit that was made to bring the piece into line."""
        if piece in self.priced_out(before):
            return "priced out"
        if before.is_measured(piece) and not self.is_measured(piece):
            return "unmeasured"
        is_further = self.tiers[piece] != Tier.SOUND and self.approach(piece, before).value <= 0
        return "no nearer" if is_further else None

    def pushed_out(self, before: "Appraisal") -> list[str]:
        """The pieces that are out of line, and surely further from their decks than they were."""
        return [name for name in self.out_of_line if self.approach(name, before).high < 0]

    def spread(self, before: "Appraisal | None" = None) -> Estimate:
        """The root mean square of the values, with the sampling error taken out.

        A piece that has been priced out counts as it did `before`, since losing it fixes nothing.
        """
        lost = {name: before.values[name] for name in self.priced_out(before)} if before else {}
        known = [value for value in (self.values | lost).values() if math.isfinite(value.error)]
        if not known:
            return Estimate(math.nan, 0.0, math.inf)
        square = sum(estimate.value**2 - estimate.error**2 for estimate in known) / len(known)
        variance = sum(
            4 * (estimate.value * estimate.error) ** 2 + 2 * estimate.error**4 for estimate in known
        )
        found = Estimate.normal(square, math.sqrt(variance) / len(known))
        value, low, high = (math.sqrt(max(0.0, end)) for end in (found.value, found.low, found.high))
        return Estimate(value, low, high)


def usual_tolerance(game: GameMeasures) -> float:
    """The tolerance where no trials say how much a lead varies."""
    return game.tolerance or (_TOLERATED * _OPEN_GAME if game.contest.names_winners else 1)


def tolerance_in(trials: TrialSums, game: GameMeasures) -> float:
    return game.tolerance or float(f"{_TOLERATED * trials.lead_deviation:.2g}") or 1.0
