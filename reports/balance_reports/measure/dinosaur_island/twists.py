"""The evidence of `twists`, and the choice of the combinations to play again."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl
from pydantic import Field

from balance_reports.measure.dinosaur_island.figures import FIGURES, MEASURES
from balance_reports.measure.dinosaur_island.twist_advice import NO_TWIST, Advice, Combination, win_products
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import contrasts, differences, seat_figures, style_figures
from balance_reports.measure.goals import Totals, totals
from balance_reports.measure.rows import Rows
from balance_reports.measure.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.stats.estimates import Estimate, Sample

Played = Mapping[Combination, Rows]

SHOWN = {name: FIGURES[name] for name in ("rounds", "score", "points_a_round", "margin", "comeback", "eaten")}


class Effects(Evidence):
    """What one combination does to each figure, game by game."""

    ids: Combination
    change: dict[str, Sample]  # against no twist
    against_average: dict[str, Sample] = Field(default_factory=dict)  # of the pairs, where there are several
    interaction: dict[str, Sample] = Field(default_factory=dict)  # beyond the sum of its cards, if several


class Screened(Effects):
    used: Sample | None  # the share of seats that took it up, for a twist that players may ignore


class Closer(Effects):
    """A combination that was played again, on fresh seeds."""

    seats: list[Sample]
    seat_changes: list[Sample]
    styles: dict[str, Sample]  # the change in each one's win share


class TwistsEvidence(Evidence):
    no_twist: dict[str, Sample]
    usual_seats: list[Sample]  # with no twist, on the fresh seeds
    screened: list[Screened]
    closer: list[Closer]
    headline_ids: Combination
    headline_figure: str
    checks: dict[str, Estimate]  # by lineup
    advice: Advice | None = None


class Screening(Evidence):
    """The sums of the first games. Like a `Look`, it has the combinations in the order of play."""

    screened: list[Screened]
    totals: list[Totals]
    win_products: list[list[float]]

    @property
    def usual(self) -> dict[str, Sample]:
        """The figures with no twist."""
        return {name: self.totals[0].figures[name] for name in SHOWN}


class Look(Evidence):
    """The sums of some combinations that one lineup played again."""

    closer: list[Closer]
    totals: list[Totals]

    def change(self, combination: Combination, figure: str) -> Estimate:
        return SHOWN[figure].change(
            next(each for each in self.closer if each.ids == combination).change[figure]
        )


def widest(played: Played) -> float:
    """The largest half-width of any change in rounds."""
    rounds = {"rounds": FIGURES["rounds"]}
    found = contrasts(played, rounds, {each: {each: 1, NO_TWIST: -1} for each in played if each})
    return max(each["rounds"].mean().half_width for each in found.values())


def _effects(played: Played, average_of: Sequence[Combination]) -> list[Effects]:
    """Each combination against no twist, against the average pair, and against the sum of its cards."""
    wanted: dict[tuple[Combination, str], dict[Combination, float]] = {}
    for each in filter(None, played):
        wanted[each, "change"] = {each: 1, NO_TWIST: -1}
        if len(each) > 1 and all((card,) in played for card in each):
            wanted[each, "interaction"] = {each: 1, **{(card,): -1 for card in each}, NO_TWIST: len(each) - 1}
        if average_of:
            weights = dict.fromkeys(average_of, -1 / len(average_of))
            wanted[each, "against_average"] = weights | {each: weights.get(each, 0) + 1}
    found = contrasts(played, SHOWN, wanted)
    return [
        Effects(
            ids=each,
            change=found[each, "change"],
            against_average=found.get((each, "against_average"), {}),
            interaction=found.get((each, "interaction"), {}),
        )
        for each in filter(None, played)
    ]


def screen(played: Played, info: ScenarioInfo) -> Screening:
    pairs = [each for each in played if len(each) == 2]
    cards = {row["id"]: row for row in info.pieces["twists"]}
    screened = []
    for effects in _effects(played, pairs if len(pairs) > 1 else []):
        use = _use(cards[effects.ids[0]], info) if len(effects.ids) == 1 else None
        used = None if use is None else _share_of_seats(played[effects.ids], use)
        screened.append(Screened(**dict(effects), used=used))
    return Screening(
        screened=screened,
        totals=[totals(rows, MEASURES, info.players) for rows in played.values()],
        win_products=win_products(played, info.players),
    )


def _use(card: PieceInfo, info: ScenarioInfo) -> pl.Expr | None:
    """Whether a seat took up a twist that players may ignore; None for one that acts by itself."""
    optional = {
        "die_money": pl.col("dice_claimed") > 0,
        "storage_excitement": pl.col("cold_storages") > 0,
        "specialist_limit": pl.col("specialists") > info.setting("specialist_limit"),
    }
    word, _, amount = card["ongoing"].partition(" ")
    alone = not card["once"] and not card["each_round"] and amount.isdigit()
    return optional.get(word) if alone else None


def _share_of_seats(rows: Rows, used: pl.Expr) -> Sample:
    return rows.overall(
        lambda part: part.scan("seats").group_by("game", maintain_order=True).agg(used=used.mean()),
        used=pl.col("used"),
    )["used"]


def size_of(change: float, usual: Sample) -> float:
    """The size of a change, in standard deviations of a game with no twist."""
    return float(abs(change) / (usual.variance**0.5 or 1))


def standouts(screened: Sequence[Screened], usual: Mapping[str, Sample], count: int) -> list[Combination]:
    """The ends of the range in rounds and score, the two least like their cards, then other extremes."""
    pairs = [each for each in screened if len(each.ids) == 2]
    if not pairs:
        return []
    ends = [
        pick(pairs, key=lambda each: each.change[name].average)
        for name in ("rounds", "score")
        for pick in (min, max)
    ]
    odd = sorted(
        pairs, key=lambda each: -max(size_of(each.interaction[name].average, usual[name]) for name in SHOWN)
    )
    others = [max(pairs, key=lambda each: abs(each.change[name].average)) for name in SHOWN]
    return list(dict.fromkeys(each.ids for each in [*ends, *odd[:2], *others]))[:count]


def look(played: Played, styles: Sequence[str], players: int) -> Look:
    """`styles` are those of a mixed lineup, or none."""
    found = {ids: totals(rows, MEASURES, players) for ids, rows in played.items()}
    wanted = {ids: {ids: 1, NO_TWIST: -1} for ids in played if ids}
    seats = contrasts(played, seat_figures(players), wanted)
    by_style = contrasts(played, style_figures(styles), wanted) if styles else {}
    closer = [
        Closer(
            **dict(effects),
            seats=found[effects.ids].wins,
            seat_changes=list(seats[effects.ids].values()),
            styles=by_style.get(effects.ids, {}),
        )
        for effects in _effects(played, [])
    ]
    return Look(closer=closer, totals=list(found.values()))


def headline(
    screened: Sequence[Screened], usual: Mapping[str, Sample], among: Collection[Combination]
) -> tuple[Combination, str]:
    """The combination, of those given, and the figure that have the largest effect in the screening."""
    places = [(each, name) for each in screened if each.ids in among for name in ("rounds", "score")]
    effects, name = max(places, key=lambda place: size_of(place[0].change[place[1]].average, usual[place[1]]))
    return effects.ids, name


def headline_figures(played: Played, first: str) -> dict[str, Estimate]:
    """What one combination changes, by label, with the figure `first` first."""
    combination = next(filter(None, played))
    changes = differences(played[combination], played[NO_TWIST], SHOWN)
    return {
        f"The change in {SHOWN[name].label.lower()} with {','.join(combination)}": SHOWN[name].change(
            changes[name]
        )
        for name in dict.fromkeys([first, *SHOWN])
    }
