"""Sensitivity analysis, for `--doubt`: a study's headline figures again, on plausible packs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.runs.playing import Reductions, batches_of
from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.checks import Headline, SensitivityEvidence
from balance_sim.packs.differences import changed_pieces
from balance_sim.packs.redrawing import Redraw

# Each pack is keyed by group and number, and maps a probe's batches to their redrawn forms.
Packs = dict[tuple[str, int], dict[Batch, Batch]]

EVERY_GROUP = ""
_GAMES_IN_ALL = 500_000  # The packs share this many games, unless that leaves each too few.
_MIN_GAMES = 1000
_GROUP_DIVISOR = 2  # Each group by itself gets the number of packs divided by this.


@dataclass(frozen=True)
class HeadlineProbe:
    """How to measure a study's headline figures. The first of them carries the verdict."""

    reductions: Reductions  # The study has played these reductions.
    measure: Callable[[Played], Headline]
    # The verdict changes as the first figure crosses one of these. With none, there is only a range.
    thresholds: Sequence[float] = (0.0,)

    @property
    def batches(self) -> list[Batch]:
        return batches_of(self.reductions)

    def on(self, pack: Mapping[Batch, Batch]) -> dict[Reduction[Any], Reduction[Any]]:
        """Map each of the probe's reductions to the same one on a plausible pack's batches."""
        return {
            reduction: Reduction(reduction.function, *reduction.arguments_with(pack))
            for reduction in self.reductions
        }


def _pack_count(scenario: Scenario, packs: int) -> dict[str, int]:
    """How many packs redraw every group, and how many redraw each group alone."""
    return {EVERY_GROUP: packs} | dict.fromkeys(scenario.game.rules.ranges, max(3, packs // _GROUP_DIVISOR))


def games_in_all(scenario: Scenario, packs: int, most: int) -> int:
    """The games of all the packs. No pack gets more than `most`, which the study itself plays."""
    count = sum(_pack_count(scenario, packs).values())
    default_games = scenario.default_games(
        max(_GAMES_IN_ALL * scenario.costs.games_factor, count * _MIN_GAMES)
    )
    return min(default_games, count * most)


def plausible_packs(
    probe: HeadlineProbe, played: Mapping[Batch, int], packs: int, fresh_seed: Callable[[str], int]
) -> Packs:
    scenario = probe.batches[0].scenario
    counts = _pack_count(scenario, packs)
    in_all = games_in_all(scenario, packs, sum(played[batch] for batch in probe.batches))
    games = max(2, in_all // (sum(counts.values()) * len(probe.batches)))
    return {
        (group, number): redrawn(probe, group, number, fresh_seed(f"doubt {group} {number}"), games)
        for group, count in counts.items()
        for number in range(count)
    }


def sensitivity_evidence(probe: HeadlineProbe, played: Played, packs: Packs) -> SensitivityEvidence:
    """The figures as the study found them, and on each of the packs."""
    groups: dict[str, list[Headline]] = {}
    for (group, _), pack in packs.items():
        figures = probe.measure(Played(played.of(probe.on(pack))))
        groups.setdefault(group, []).append(figures)
    whole = groups.pop(EVERY_GROUP)
    return SensitivityEvidence(
        found=probe.measure(played), packs=whole, groups=groups, thresholds=list(probe.thresholds)
    )


def redrawn(probe: HeadlineProbe, group: str, number: int, seed: int, games: int) -> dict[Batch, Batch]:
    """The probe's batches on one plausible pack. Values that differ between them are the user's, and stay."""
    first = probe.batches[0].scenario.pack
    spared = {piece for batch in probe.batches for piece in changed_pieces(first, batch.scenario.pack)}
    spared |= {
        ("settings", key)
        for batch in probe.batches
        for key, entry in batch.scenario.pack.entries.items()
        if entry.value != first.entries[key].value
    }
    found, setups = {}, {}
    for index, batch in enumerate(probe.batches):
        scenario = batch.scenario
        if id(scenario.setup) not in setups:
            pack = scenario.pack
            for name, redraw in scenario.game.rules.ranges.items():
                if group in (name, EVERY_GROUP):
                    pack = redraw(pack, Redraw(f"{seed} {name}", spared))
            setups[id(scenario.setup)] = scenario.replace(pack=pack).setup
        name = f"doubt-{group.replace(' ', '_') or 'all'}-{number}-{index}"
        changed = replace(scenario, setup=setups[id(scenario.setup)])
        found[batch] = replace(batch, name=name, scenario=changed, seed=seed, games=games, sampled_games=0)
    return found
