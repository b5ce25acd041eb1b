"""The statistics under the studies' advice, against truths that are known."""

from itertools import combinations

import numpy as np
import pytest

from balance_reports.dinosaur_island.length.evidence import ObjectiveEvidence, half_claimed
from balance_reports.dinosaur_island.twists.pooling import pooled_shares
from balance_reports.evidence.figures import widest_gap
from balance_reports.page.numbers import shown
from balance_reports.stats import tiers
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample, paired_change, unpaired_change
from balance_reports.stats.verdicts import seat_verdict, survives
from balance_reports.studies.rebalance.solver import Target, fewest_edits

CARDS = "abcdefgh"
COMBINATIONS = [(), *((card,) for card in CARDS), *combinations(CARDS, 2)]


def seats_of(rng, shares, games):
    return [Sample.of_events(int(wins), games) for wins in rng.multinomial(games, shares)]


@pytest.mark.parametrize("players", [3, 4, 5])
def test_the_widest_gap_of_level_seats_covers_zero(players):
    rng = np.random.default_rng(players)
    covered = [widest_gap(seats_of(rng, [1 / players] * players, 2000)).low == 0 for _ in range(1000)]
    assert 0.93 < np.mean(covered) < 0.98


@pytest.mark.parametrize("edge", [0.012, 0.028])
def test_the_games_that_would_decide_it_mostly_do(edge):
    rng, shares, decided = np.random.default_rng(1), 1 / 3 + edge * np.array([1, -0.5, -0.5]), []
    while len(decided) < 150:
        if needed := seat_verdict(seats_of(rng, shares, 5000), 0.02).games_needed:
            decided.append(seat_verdict(seats_of(rng, shares, needed), 0.02).word != "undecided")
    assert np.mean(decided) >= 0.8


@pytest.mark.parametrize("interaction", [0, 0.03])
def test_pooled_seats_cover_the_truth_and_gain_where_cards_add_up(interaction):
    rng, games, covered, widths = np.random.default_rng(2), 2000, [], []
    for _ in range(20):
        alone = dict(zip(CARDS, rng.normal(0, 0.02, len(CARDS)), strict=True))
        truth = [
            0.5
            + sum(alone[card] for card in combination)
            + (len(combination) > 1) * rng.normal(0, interaction)
            for combination in COMBINATIONS
        ]
        seen = rng.binomial(games, truth) / games
        found = pooled_shares(COMBINATIONS, np.stack([seen, 1 - seen], 1), np.eye(len(seen)) / 4, games)
        covered += [not each.shares[0].excludes(share) for each, share in zip(found, truth, strict=True)]
        widths += [each.shares[0].half_width for each in found[1 + len(CARDS) :]]
    assert 0.92 < np.mean(covered) < 0.985
    assert (np.mean(widths) < 0.7 * 0.98 / games**0.5) == (not interaction)


@pytest.mark.parametrize("trials", [5, 50, 500])
def test_two_seeds_never_give_opposite_tiers(trials):
    worth = dict(zip(CARDS, [-3, -1.2, -0.8, 0, 0, 0.8, 1.2, 3], strict=True))
    taken, decks = dict.fromkeys(CARDS, Sample.of_events(50, 100)), dict.fromkeys(CARDS, "deck")
    seen = {card: set() for card in CARDS}
    for seed in range(10):
        rng = np.random.default_rng(seed)
        effects = {card: Sample.of_values(rng.normal(worth[card] - 2, 8, trials)) for card in CARDS}
        for card, tier in tiers.tiers(tiers.against_decks(effects, decks, {}), effects, taken, 1).items():
            seen[card] |= {tier} - {tiers.Tier.UNDECIDED}
    assert all(len(each) <= 1 for each in seen.values())
    assert trials < 500 or (seen["a"], seen["h"]) == ({"weak"}, {"too good"})


def test_no_difference_seen_is_not_no_difference():
    assert paired_change(Sample(200, 0, 0), is_share=True).half_width > 0.01
    change = unpaired_change(Sample.of_events(0, 10), Sample.of_events(0, 20), is_share=True)
    assert (change.low, change.high) == pytest.approx((-0.1611, 0.2775), abs=1e-4)


def test_a_clear_change_is_never_printed_as_reaching_zero():
    assert shown(Estimate(4.0, 0.03, 8.2, "change")) == "+4 (0.03 to 8.2)"


def test_a_finding_of_nothing_does_not_hold_against_packs_that_show_something():
    assert survives(Estimate.normal(0, 0.3), [Estimate.normal(5, 0.3)] * 3, [0])[0] == "does not hold"


def test_an_objective_that_is_seldom_claimed_has_no_round_by_which_half_claim_it():
    rest = {"shared": NO_GAMES, "lengthens": Estimate(0, 0, 0)}
    assert half_claimed(ObjectiveEvidence(claimed={7: 220}, unclaimed={5: 780}, **rest)).value == np.inf
    assert half_claimed(ObjectiveEvidence(claimed={3: 400, 4: 200}, unclaimed={2: 400}, **rest)).value == 3.5


def test_one_edit_is_preferred_to_two_and_a_small_one_to_a_large():
    bounds = dict.fromkeys(["one", "other", "both", "feeble"], (-9, 9))
    targets = [Target(4, -0.5, 0.5, {name: 1, "both": 2, "feeble": 0.5}, 5) for name in ("one", "other")]
    assert fewest_edits(targets, {}, bounds) == {"both": -2}
    assert fewest_edits([Target(0.2, -0.5, 0.5, {"one": 1}, 5)], {}, bounds) == {}
