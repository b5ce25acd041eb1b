"""The evidence of `twists`, and the choice of the combinations to play again."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl
from pydantic import Field

from balance_reports.measure.dinosaur_island.figures import FIGURES
from balance_reports.measure.dinosaur_island.twist_advice import NO_TWIST, Advice, Combination
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import contrasts, differences, samples_of, seat_figures, style_figures
from balance_reports.measure.rows import Rows
from balance_reports.measure.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.measure.seats import win_shares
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
        if len(each) > 1:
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


def usual_figures(played: Played) -> dict[str, Sample]:
    """The figures with no twist."""
    return samples_of(played[NO_TWIST], SHOWN)


def usual_seats(played: Played) -> list[Sample]:
    """Each seat's wins with no twist."""
    return win_shares(played[NO_TWIST])


def screen(played: Played, info: ScenarioInfo) -> list[Screened]:
    pairs = [each for each in played if len(each) == 2]
    cards = {row["id"]: row for row in info.pieces["twists"]}
    screened = []
    for effects in _effects(played, pairs if len(pairs) > 1 else []):
        use = _use(cards[effects.ids[0]], info) if len(effects.ids) == 1 else None
        used = None if use is None else _share_of_seats(played[effects.ids], use)
        screened.append(Screened(**dict(effects), used=used))
    return screened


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
        lambda part: part.scan("seats").group_by("game").agg(used=used.mean()), used=pl.col("used")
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


def look_closer(fresh: Played, mixed: Played, styles: Sequence[str], players: int) -> list[Closer]:
    return [
        Closer(
            **dict(effects),
            seats=win_shares(fresh[effects.ids]),
            seat_changes=list(
                differences(fresh[effects.ids], fresh[NO_TWIST], seat_figures(players)).values()
            ),
            styles=differences(mixed[effects.ids], mixed[NO_TWIST], style_figures(styles)),
        )
        for effects in _effects(fresh, [])
    ]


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


def change_in(played: Played, combination: Combination, figure: str) -> Estimate:
    by_game = differences(played[combination], played[NO_TWIST], {figure: SHOWN[figure]})
    return SHOWN[figure].change(by_game[figure])
