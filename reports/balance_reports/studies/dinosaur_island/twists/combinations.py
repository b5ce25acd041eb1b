"""What the parts of the report share: each combination's effects, and which of them are clear."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from balance_reports.document.prose import marked
from balance_reports.document.report import Row
from balance_reports.measure.dinosaur_island.twist_advice import Combination
from balance_reports.measure.dinosaur_island.twists import SHOWN, Effects, TwistsEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.stats.estimates import MIN_GAMES, Estimate, Sample
from balance_reports.stats.verdicts import clear_changes


@dataclass(frozen=True)
class Contrast:
    """One kind of effect of one combination, on each figure."""

    of: Mapping[str, Estimate]  # empty if the combination has no such effect
    clear: Collection[str]  # the figures, after correcting for all the combinations


@dataclass(frozen=True)
class Measured:
    """A combination's effects, on one set of seeds."""

    ids: Combination
    name: str
    change: Contrast
    against_average: Contrast
    interaction: Contrast
    used: Estimate | None

    def columns(self, *kinds: str) -> Row:
        """The effects of these kinds, which are the names of the fields, as cells of a table."""
        found = {f"{name}_{kind}": each for kind in kinds for name, each in getattr(self, kind).of.items()}
        return found | {"used": self.used}


class Combinations:
    def __init__(self, evidence: TwistsEvidence, info: ScenarioInfo) -> None:
        self.cards = {row["id"]: row for row in info.pieces["twists"]}
        self.usual = evidence.no_twist  # in the first games
        # A run from before the study gave advice did not keep the fresh games' own figures.
        fresh_usual = evidence.advice and evidence.advice.fresh_usual
        self.fresh_usual = {name: fresh_usual.figures[name] for name in SHOWN} if fresh_usual else {}
        self.first_games, self.fresh_games = self.usual["rounds"].count, evidence.usual_seats[0].count
        self.first_note = f"From the first games, {self.first_games:,} with each."
        used = {each.ids: each.used.share() for each in evidence.screened if each.used}
        self.screened = self._measured(evidence.screened, used)
        self.fresh = {each.ids: each for each in self._measured(evidence.closer, {})}  # those played again
        self.singles = [each for each in self.screened if len(each.ids) == 1]
        self.pairs = [each for each in self.screened if len(each.ids) > 1]

    def name(self, ids: Combination) -> str:
        return " + ".join(marked(self.cards[each], self.cards[each]["label"]) for each in ids)

    def before_and_after(self, ids: Combination, figure: str) -> tuple[Estimate, Estimate]:
        """The figure with no twist and with these, in the fresh games. The second's interval is rough."""
        usual = SHOWN[figure].estimate((self.fresh_usual or self.usual)[figure])
        return usual, usual.shifted(self.fresh[ids].change.of[figure].value, usual.kind)

    def _measured(self, effects: Sequence[Effects], used: Mapping[Combination, Estimate]) -> list[Measured]:
        contrasts = zip(
            _contrasts([each.change for each in effects]),
            _contrasts([each.against_average for each in effects]),
            _contrasts([each.interaction for each in effects]),
            strict=True,
        )
        return [
            Measured(each.ids, self.name(each.ids), *own, used.get(each.ids))
            for each, own in zip(effects, contrasts, strict=True)
        ]


def _contrasts(samples: Sequence[Mapping[str, Sample]]) -> list[Contrast]:
    estimates = [{name: SHOWN[name].change(each) for name, each in own.items()} for own in samples]
    found = {(place, name): each for place, own in enumerate(estimates) for name, each in own.items()}
    clear = [(place, name) for place, name in clear_changes(found) if samples[place][name].count >= MIN_GAMES]
    return [Contrast(own, [name for at, name in clear if at == place]) for place, own in enumerate(estimates)]


def wrapped(name: str) -> str:
    return name.replace(" + ", " +\n")
