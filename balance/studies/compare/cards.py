"""Trials of the cards that a change of `compare` edits, before and after it."""

from collections.abc import Mapping

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import Runner, trial_batch, trials_in, trials_of
from balance_reports.evidence.figures import style_changes
from balance_reports.studies.compare.evidence import EditedCard
from balance_sim.packs.differences import changed_pieces
from balance_strategies.roster import MIXED

_TRIAL_DIVISOR, _STYLE_DIVISOR = (
    6,
    4,
)  # The trials and the styles play the comparison's games divided by these.
_BASELINE = ""  # This key stands for the baseline, in place of a change's name.


class EditedCards:
    def __init__(self, baseline: Scenario, changed: Mapping[str, Scenario], seed: int, games: int) -> None:
        self._styles = baseline.game.roster.styles
        self._cards = {name: cards for name, side in changed.items() if (cards := _touched(baseline, side))}
        self._trials: dict[str, Batch] = {}
        self._mixed: dict[str, Batch] = {}
        every = {card: label for cards in self._cards.values() for card, label in cards.items()}
        for name, cards in ({_BASELINE: every, **self._cards} if every else {}).items():
            scenario, prefix = changed.get(name, baseline), name or "baseline"
            self._trials[name] = trial_batch(
                f"{prefix}@cards", scenario, seed, games // _TRIAL_DIVISOR, cards
            )
            if scenario.contest.has_rivals(scenario.players) and self._styles:
                mixed = scenario.played_by(MIXED)
                self._mixed[name] = Batch(
                    f"{prefix}@styles", mixed, seed, max(2, games // _STYLE_DIVISOR), GAMES_AND_SEATS
                )

    @property
    def batches(self) -> list[Batch]:
        return [*self._trials.values(), *self._mixed.values()]

    def play(self, run: Runner) -> list[EditedCard]:
        style_reductions = {
            name: Reduction(style_changes, batch, self._mixed[_BASELINE], list(self._styles))
            for name, batch in self._mixed.items()
            if name != _BASELINE and _BASELINE in self._mixed
        }
        played = run.play([*map(trials_of, self._trials.values()), *style_reductions.values()])
        trials = {name: trials_in(played, batch) for name, batch in self._trials.items()}
        found, styles = [], played.of(style_reductions)
        for name, cards in self._cards.items():
            found += [
                EditedCard(
                    change=name,
                    id=card,
                    name=label,
                    before=trials[_BASELINE][card],
                    after=trials[name][card],
                    styles=styles.get(name, {}),
                )
                for card, label in cards.items()
            ]
        return found


def _touched(before: Scenario, after: Scenario) -> dict[str, str]:
    """The name of each changed piece that a player can take, by id."""
    known = {
        (side.pieces.tables[name], name): row.label
        for side in (before, after)
        for name, row in side.pieces.rows.items()
    }
    return {key[1]: known[key] for key in changed_pieces(before.pack, after.pack) if key in known}
