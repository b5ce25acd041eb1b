"""For `compare`: trials of the cards that a change touches, before and after."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from balance.runs.run import Played
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario
from balance_sim.packs.differences import changed_pieces
from balance_strategies.roster import MIXED

if TYPE_CHECKING:
    from balance_reports.document.report import Row

_TRIAL_PART, _STYLE_PART = 6, 4  # of a comparison's games


class EditedCards:
    def __init__(self, baseline: Scenario, changed: Mapping[str, Scenario], seed: int, games: int) -> None:
        self._baseline = baseline
        self._cards = {name: cards for name, each in changed.items() if (cards := _touched(baseline, each))}
        self._trials: dict[str, Batch] = {}
        self._mixed: dict[str, Batch] = {}
        every = {card: label for cards in self._cards.values() for card, label in cards.items()}
        for name, cards in ({"": every, **self._cards} if every else {}).items():
            scenario, prefix = changed.get(name, baseline), name or "baseline"
            self._trials[name] = Batch(
                f"{prefix}@cards", scenario, seed, max(2, games // _TRIAL_PART), on_trial=tuple(cards)
            )
            if scenario.players > 1:
                mixed = scenario.played_by(MIXED)
                self._mixed[name] = Batch(
                    f"{prefix}@styles", mixed, seed, max(2, games // _STYLE_PART), ("games", "seats")
                )

    @property
    def batches(self) -> list[Batch]:
        return [*self._trials.values(), *self._mixed.values()]

    def evidence(self, played: Played) -> list["Row"]:
        from balance_reports.measure.figures import differences, style_figures
        from balance_reports.measure.trials import reduce_trials

        found = {
            name: reduce_trials(played[batch], batch.on_trial, 1) for name, batch in self._trials.items()
        }
        figures = style_figures(self._baseline.game.roster.ways_of_playing)
        return [
            {
                "with": name,
                "id": card,
                "name": label,
                "before": found[""][card],
                "after": found[name][card],
                "styles": styles,
            }
            for name, cards in self._cards.items()
            for styles in [
                differences(played[self._mixed[name]], played[self._mixed[""]], figures)
                if self._mixed
                else {}
            ]
            for card, label in cards.items()
        ]


def _touched(before: Scenario, after: Scenario) -> dict[str, str]:
    """The name of each changed piece that a player can take, by id."""
    pieces = before.game.rules.pieces
    known = {(table, row.id): row.label for each in (before, after) for table, row in pieces(each.pack)}
    return {key[1]: known[key] for key in changed_pieces(before.pack, after.pack) if key in known}
