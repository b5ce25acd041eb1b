"""The spread between networks that were trained apart, as part of every error."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from pydantic import TypeAdapter

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.figures import differences, seat_figures, win_shares
from balance_reports.evidence.model import merge
from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sides import SIDES, side_sums
from balance_reports.evidence.sums import Sums, Tally
from balance_reports.kit.figures import losses_by, measures_of, results_by_faction, shares_of
from balance_reports.page.report import Report, more_games
from balance_reports.sections.networks import TRAIN_LONGER, add_networks
from balance_reports.sections.seats import add_seats
from balance_reports.stats.estimates import NO_GAMES, Estimate, Habits, Sample, paired_change, unpaired_change
from balance_reports.stats.tiers import Tier, against_decks, in_doubt, tiers
from balance_reports.stats.verdicts import Verdict, seat_verdict
from tests.rows import rows_of

SEEDS, MARGIN = 1000, 0.02
HABITS = [(0.32, 0.30, 0.38), (0.36, 0.33, 0.31), (0.33, 0.29, 0.38), (0.30, 0.31, 0.39)]
INFO = ScenarioInfo("Game", {}, ["learned"] * 3, False, {}, {}, {}, networks=4)


def joined(parts):
    return sum(parts, NO_GAMES).split_into(parts)


def wins(rng, chances, games):
    return joined([Sample.of_events(int(rng.binomial(games, max(0, chance))), games) for chance in chances])


def amounts(rng, means, counts=(250,) * 4):
    pairs = zip(means, counts, strict=True)
    return joined([Sample.of_values(rng.normal(mean, 1, count)) for mean, count in pairs])


def seats(rng, by_network, games):
    each = games // len(by_network)
    won = np.array([rng.multinomial(each, shares) for shares in by_network])
    return [joined([Sample.of_events(int(count), each) for count in seat]) for seat in won.T]


def a_share(rng, spread):
    return wins(rng, rng.normal(0.3, spread * 0.46, 4), 250).share().shifted(-0.3, "share_change")


def a_mean(rng, spread):
    return paired_change(amounts(rng, rng.normal(0, spread, 4)))


def a_mean_of_uneven_parts(rng, spread):
    return amounts(rng, rng.normal(0, spread, 4), (100, 200, 300, 400)).mean()


def an_unpaired_change(rng, spread):
    return unpaired_change(*(amounts(rng, rng.normal(0, spread, 4)) for _ in range(2)))


def an_unpaired_share(rng, spread):
    sides = (wins(rng, rng.normal(0.3, spread * 0.46, 4), 250) for _ in range(2))
    return unpaired_change(*sides, is_share=True)


@pytest.mark.parametrize("spread", [0, 0.06, 0.12, 0.2])  # One network's own error is 0.063.
@pytest.mark.parametrize(
    "measure", [a_share, a_mean, a_mean_of_uneven_parts, an_unpaired_change, an_unpaired_share]
)
def test_intervals_cover_the_average_of_all_networks(measure, spread):
    covered = np.mean([not measure(np.random.default_rng(seed), spread).excludes(0) for seed in range(SEEDS)])
    assert 0.92 <= covered <= (0.98 if spread else 1)


def test_an_interval_is_never_narrower_than_the_plain_one():
    for seed in range(200):
        rng = np.random.default_rng(seed)
        sample = wins(rng, rng.uniform(0.4, 0.5, 4), int(rng.integers(1, 300)))
        for interval in (Sample.share, Sample.mean):
            own, plain = interval(sample), interval(sample.split_into(()))
            assert own.low <= plain.low and plain.high <= own.high and own.value == plain.value


def test_with_endless_games_it_is_students_interval_over_the_networks():
    sleep = [1.2, 2.4, 1.3, 1.3, 0, 1.0, 1.8, 0.8, 4.6, 1.4]
    found = joined([Sample.of_equal(value, 10**7) for value in sleep]).mean("change")
    assert (found.low, found.high) == pytest.approx((0.7001, 2.4599), abs=1e-4)
    assert found.p_value == pytest.approx(0.002833, abs=1e-6)
    assert found.times(2).shifted(1, "change").by_network == pytest.approx([2 * own + 1 for own in sleep])


@pytest.mark.parametrize("beyond", [1e-15, 1e-12, 1e-9, 1e-6, 1e-3])
def test_the_least_of_habits_widens_by_as_little(beyond):
    gap = (0.454936423119572 * 2 + beyond) ** 0.5  # The statistic is then just above its median.
    assert 1 <= Habits.of([1, 1], [0, gap], 1).widening < 1.02


def test_a_habit_that_both_sides_share_cancels():
    rng, habits = np.random.default_rng(1), np.array([-3, 0, 1, 2])
    change = unpaired_change(amounts(rng, habits + 1), amounts(rng, habits))
    assert 0.5 < change.low < 1 < change.high < 1.5


def test_what_only_one_network_does_is_one_draw():
    alone = amounts(np.random.default_rng(1), [3] * 4, (1000, 0, 0, 0))
    assert not alone.mean().excludes(0)


def test_habits_do_not_make_a_symmetric_game_unfair():
    rng = np.random.default_rng(0)
    found = seats(rng, HABITS, 100_000)
    assert seat_verdict([seat.split_into(()) for seat in seats(rng, HABITS, 10**7)], MARGIN).word == "unfair"
    assert (
        seat_verdict(found, MARGIN) == seat_verdict(seats(rng, HABITS, 10**7), MARGIN) == Verdict("undecided")
    )
    words = [seat_verdict(seats(rng, rng.dirichlet([40] * 3, 4), 100_000), MARGIN).word for _ in range(300)]
    assert words.count("unfair") <= 6


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("games", "least"), [(100_000, 300), (40_000, 294)])
def test_level_seats_without_habits_are_fair(players, games, least):
    rng, level = np.random.default_rng(0), [[1 / players] * players] * 4
    assert [seat_verdict(seats(rng, level, games), MARGIN).word for _ in range(300)].count("fair") >= least


def test_an_edge_that_all_the_networks_show_is_unfair():
    shares = [(0.45, 0.3, 0.25), (0.43, 0.3, 0.27), (0.46, 0.27, 0.27), (0.44, 0.31, 0.25)]
    assert seat_verdict(seats(np.random.default_rng(0), shares, 20_000), MARGIN).word == "unfair"


@pytest.mark.parametrize("edge", [0, 0.04])
def test_the_games_needed_do_decide_if_the_networks_agree(edge):
    rng, shares = np.random.default_rng(0), [(0.5 + edge, 0.5 - edge)] * 4
    needed = filter(None, (seat_verdict(seats(rng, shares, 800), MARGIN).games_needed for _ in range(100)))
    assert (
        np.mean([seat_verdict(seats(rng, shares, games), MARGIN).word != "undecided" for games in needed])
        > 0.8
    )


def test_a_card_that_one_network_loves_is_undecided_and_gets_no_more_trials():
    rng = np.random.default_rng(0)
    means = {f"plain {number}": [0] * 4 for number in range(8)}
    means |= {"loved": [4, 0, 0, 0.5], "strong": [3, 3.1, 2.9, 3.2]}
    effects = {name: amounts(rng, own) for name, own in means.items()}
    values = against_decks(effects, dict.fromkeys(means, "cards"), {})
    found = tiers(values, effects, dict.fromkeys(means, Sample.of_events(50, 100)), 0.4)
    assert (found.pop("loved"), found.pop("strong")) == (Tier.UNDECIDED, Tier.TOO_GOOD)
    assert set(found.values()) == {Tier.SOUND} and "loved" not in in_doubt(values, 0.4)


def test_the_report_gives_each_networks_figure_and_advises_training():
    report = Report("", "")
    each = [
        joined([Sample.of_events(25_000 * share, 25_000) for share in seat]) for seat in np.transpose(HABITS)
    ]
    add_seats(report, each, INFO, MARGIN, by_lot=False)
    assert (report.summary["verdict"], report.summary["games_needed"]) == ("undecided", None)
    assert report.advice == TRAIN_LONGER
    assert "disagree on the wins of seat 3: 38%, 31%, 38% and 39%." in report.findings[0]


@pytest.mark.parametrize(("are_apart", "advice"), [(False, TRAIN_LONGER.sentence), (True, "Play more.")])
def test_more_games_are_advised_only_for_what_they_can_decide(are_apart, advice):
    report, agreed = Report("", "", advice=more_games("Play more.")), Estimate(1, 0, 2)
    add_networks(
        report, {"a": agreed, "b": replace(agreed, by_network=(0.0, 2.0))}, INFO, are_apart=are_apart
    )
    assert report.advice.sentence == advice and "train" in report.advice.detail


def games_from(first, count, networks=4):
    """The first seat wins the games of network 1, and no others."""
    numbers = np.arange(first, first + count)
    won = (numbers % 4 == 1).astype(float)
    by_seat = {"game": numbers.repeat(2), "seat": [1, 2] * count, "win_share": np.c_[won, 1 - won].ravel()}
    games = pl.DataFrame({"game": numbers, "rounds": 3 + numbers % 4})
    return replace(rows_of(count, games=games, seats=pl.DataFrame(by_seat)), networks=networks)


def test_sums_follow_the_games_numbers_however_they_are_cut():
    parts, expected = (
        [games_from(1, 2), games_from(3, 7), games_from(10, 3)],
        ((3, 0), (3, 3), (3, 0), (3, 0)),
    )
    for first_seat in (
        lambda rows: win_shares(rows)[0],
        lambda rows: rows.samples("seats", ["seat"], win=pl.col("win_share"))[1]["win"],
    ):
        assert sum(map(first_seat, parts), NO_GAMES).by_network == expected
    change = differences(games_from(1, 12, networks=1), games_from(1, 12), seat_figures(2))["seat_1"]
    assert change.by_network == ((3, 0),) * 4
    first, second, third = (Sums(tallies=[Tally.of(rows, "games", "rounds")]) for rows in parts)
    sums = merge(merge(first, second), third)
    assert sums.shares("games", "rounds")[4].by_network == expected
    assert sums.sample("games", "rounds").by_network == ((3, 9), (3, 12), (3, 15), (3, 18))


def test_sides_factions_and_named_values_are_split_too():
    rows = games_from(1, 400)
    by_seat = rows.tables["seats"].with_columns(
        side=pl.col("seat") - 1, clan=pl.Series(["ant", "bee"] * 400), score=1, side_score=1, lead=0
    )
    games = rows.tables["games"].with_columns(moves=9, ending=(pl.col("game") % 4 == 1).cast(pl.Int64))
    rows = replace(rows, tables={"games": games, "seats": by_seat})
    clan = FigureInfo("clan", "Clan", by_seat=True, is_share=False, table="clans", is_dealt=True)
    ending = FigureInfo("ending", "Ending", by_seat=False, is_share=False, names={0: "Slow", 1: "Quick"})
    sums = measures_of([clan, ending], Contest(is_cooperative=True)).sums(rows, 2)
    first_side = side_sums(rows).samples[SIDES][0]["win"]
    for sample in (first_side, results_by_faction(clan, sums, "win_share")["ant"]):
        assert sample.share().by_network == (0, 1, 0, 0)
    assert shares_of(ending, sums)[1].by_network == (0, 1, 0, 0)
    assert losses_by(ending, sums)[0].value == 1


def test_only_several_networks_add_to_what_is_stored():
    def stored(value):
        adapter = TypeAdapter(type(value))
        text = adapter.dump_json(value)
        assert json.loads(adapter.dump_json(adapter.validate_json(text))) == json.loads(text)
        return set(json.loads(text))

    plain, split = (win_shares(games_from(1, 400, networks))[0] for networks in (1, 4))
    assert stored(plain) == stored(split) - {"by_network"} == {"count", "total", "squares"} != stored(split)
    assert stored(plain.mean()) == {"value", "low", "high", "kind", "df"}
    assert stored(split.mean()) - stored(plain.mean()) == {"networks_df", "by_network"}
    assert stored(INFO) - stored(replace(INFO, networks=1)) == {"networks"}
