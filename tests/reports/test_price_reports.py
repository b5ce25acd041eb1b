"""The reports of `rebalance` and `components`, from evidence whose truth is known."""

import math

import numpy as np
import polars as pl
import pytest

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.disruption import disruption_in, game_lengths
from balance_reports.evidence.figures import seat_gaps
from balance_reports.evidence.goals import Confirmed, Goal, Reading, gain
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.trials import PieceTrials
from balance_reports.page.game import GameReport
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample
from balance_reports.studies.components.evidence import ComponentsEvidence, Price, PriceSweep
from balance_reports.studies.components.report import components_report
from balance_reports.studies.rebalance.evidence import Edit, RebalanceEvidence, harm_of
from balance_reports.studies.rebalance.report import rebalance_report
from balance_reports.studies.rebalance.solver import Target, fewest_edits
from tests.rows import rows_of

IDS = "abcdefg"
GAME = GameReport(column_forms={"cost": "${}"})
ROWS = [{"id": name, "label": name.upper(), "source": "published", "text": ""} for name in IDS]
INFO = ScenarioInfo("Cards", {}, ["balanced"] * 2, False, {}, {}, {"cards": ROWS}, priced=list(IDS))
CARDS = Goal(text="cards", name="cards", direction=-1)
SEATS = Goal(text="seats", name="seats", is_share=True, high=0.02, direction=-1)


def sample(average, count=10_000, deviation=5):
    return Sample(count, count * average, count * (average**2 + deviation**2))


def cards(**worth):
    """A piece is worth 0 unless it is named. One that is worth None was never offered."""
    offered = {name: worth.get(name, 0) is not None for name in IDS}
    return Appraisal(
        effects={name: sample(worth.get(name, 0)) if offered[name] else NO_GAMES for name in IDS},
        taken={name: Sample.of_events(500, 1000) if offered[name] else NO_GAMES for name in IDS},
        decks=dict.fromkeys(IDS, "card"),
        twins={},
        tolerance=1,
        games=1000,
        changes_wins=True,
    )


def shunned():
    """Every piece is sound and on offer, but nobody takes A."""
    sound = cards()
    return sound.model_copy(update={"taken": sound.taken | {"a": Sample.of_events(0, 1000)}})


def reading(pieces=None, first_seat=0.5, rounds=10, games=10_000):
    wins = [Sample.of_events(share * games, games) for share in (first_seat, 1 - first_seat)]
    return Reading(gaps=seat_gaps(wins), figures={"rounds": sample(rounds, games, 1)}, cards=pieces)


def rebalanced(after, before, goal=CARDS, has_one_network=False, **more):
    edit = Edit(key="cards.a.cost", before=0, after=12, table="cards", id="a", column="cost")
    varied = list(IDS) if goal == CARDS else []
    evidence = RebalanceEvidence(
        goals=[goal],
        is_default=True,
        varied=varied,
        edits=[edit],
        own=Confirmed(found=after, usual=before),
        **more,
    )
    return rebalance_report(evidence, GAME, INFO, "pack", has_one_network=has_one_network)


def test_edits_that_fresh_games_confirm_are_ready_to_print():
    report = rebalanced(reading(cards()), reading(cards(a=2.2)))
    assert report.summary["ready_to_print"]
    assert report.advice.sentence == "Print this: “A: cost $12 (was $0).”"
    assert report.files["errata.txt"] == "Cards: errata\n\n- A: cost $12 (was $0).\n"


@pytest.mark.parametrize(
    ("after", "more", "why"),
    [
        (reading(cards(a=-4.8)), {}, "A came out no nearer to the middle of its deck"),
        (reading(cards(a=None)), {}, "hardly anyone could take A any more"),
        (reading(cards(a=1.5)), {}, "1 piece is out of line"),
        (reading(cards(b=1, c=-1)), {}, "the game is not shown to have cards in line with their decks"),
        (reading(cards(), rounds=40), {}, "games ran far longer"),
        (reading(cards(), first_seat=0.7), {}, "the seats win 70% and 30%, against 50% and 50% before"),
        (reading(cards(), games=2), {}, "the games are too few to judge by"),
        (reading(cards()), {"has_one_network": True}, "these players are one trained network"),
        (reading(cards()), {"stops_adapted": True}, "for players who adapt to the edited game, some games"),
        (
            reading(cards()),
            {"adapted": Confirmed(found=reading(cards(a=-3)), usual=reading(cards()))},
            "the game got worse for players who adapt",
        ),
    ],
)
def test_edits_that_are_not_confirmed_are_advised_nowhere(after, more, why):
    report = rebalanced(after, reading(cards(a=2.2)), **more)
    assert report.answer.sentence.startswith(f"This edit is not ready: {why}")
    assert (report.summary["ready_to_print"], report.advice.sentence) == (
        False,
        "Do not print this edit yet.",
    )
    assert report.files["errata.txt"].startswith(f"Cards: a draft, not ready to print\n\nWhy not: {why}")
    assert "Make it" not in report.sections[0].headings.values()


def test_an_edit_that_the_game_does_not_need_is_not_advised():
    report = rebalanced(reading(cards()), reading(cards(a=0.3)))
    assert report.summary["not_ready_because"] == ["fresh games find the goal met with no edit at all"]


def test_an_edit_for_the_seats_is_harmful_if_it_leaves_them_less_level():
    harms = [
        harm_of([], [SEATS], Confirmed(found=reading(first_seat=share), usual=reading(first_seat=0.6)))
        for share in (0.3, 0.55, 0.5)
    ]
    assert harms == ["no help", None, None]


@pytest.mark.parametrize("games", [2, 40])
def test_no_figure_is_quoted_for_adapted_players_whose_games_cannot_carry_it(games):
    adapted = Confirmed(found=reading(games=games), usual=reading(first_seat=0.5 + 1 / games, games=games))
    report = rebalanced(reading(), reading(first_seat=0.6), SEATS, adapted=adapted, adapted_by="search")
    assert report.trust.sentence.startswith("The games cannot tell")
    assert "%" not in str(report.trust)
    assert math.isnan(report.summary["goals"][0]["adapted"]["after"].value) == (games == 2)


def test_one_trained_network_confirms_nothing():
    sides = Confirmed(found=reading(cards()), usual=reading(cards(a=3)))
    report = rebalanced(sides.found, sides.usual, adapted=sides, adapted_by="training", training_games=1000)
    assert report.trust.sentence.endswith("but another network might disagree.")
    # A user's game trains no further network here, since its own several adapt to each side.
    report = rebalanced(sides.found, sides.usual, adapted=sides, adapted_by="training")
    assert report.trust.sentence == "The game gets better for players who adapt to the edited game."


def test_to_price_the_worst_card_out_is_no_gain():
    assert not gain([CARDS], reading(cards(a=None)), reading(cards(a=5))).excludes(0)
    assert gain([CARDS], reading(cards()), reading(cards(a=5))).low > 0


def repriced(after, whole_games=True, prices=(), has_one_network=False, before=None):
    before = before or cards(a=-4)
    trials = {
        name: PieceTrials(
            **dict.fromkeys(PieceTrials.model_fields, before.taken[name]) | {"margin": before.effects[name]}
        )
        for name in IDS
    }
    evidence = ComponentsEvidence(
        pieces=trials,
        kinds=before.decks,
        early=1,
        fresh={},
        pooled={},
        second_opinion={},
        headline="b",
        checks={"own": Estimate(0, -1, 1, "change")},
        prices=list(prices),
        appraisal=before,
        suggestions={"a": Price(column="cost", now=9, break_even=Estimate(-1, -2, 0), suggested=0)},
        repriced=after.cards,
        whole_games=Confirmed(found=after.model_copy(update={"cards": None}), usual=reading())
        if whole_games
        else None,
    )
    report = components_report(evidence, GAME, INFO, has_one_network=has_one_network)
    return report, next(row for row in report.summary["components"] if row["id"] == "a")


@pytest.mark.parametrize(
    ("after", "more", "why"),
    [
        (reading(cards(a=None)), {}, "hardly anyone could take it any more"),
        (reading(cards(a=5)), {}, "it came out no nearer to the middle of its deck"),
        (reading(cards(a=2)), {}, "it was too good at that price"),
        (reading(cards(a=1)), {}, "the games cannot tell whether it is in line at that price"),
        (reading(shunned()), {}, "these players hardly ever chose it at that price"),
        (reading(cards(), rounds=3), {}, "with the new prices, games ended far sooner"),
        (reading(cards()), {"whole_games": False}, "this run did not look at what the price does"),
        (reading(cards()), {"has_one_network": True}, "these players are one trained network"),
    ],
)
def test_a_price_that_is_not_confirmed_is_advised_nowhere(after, more, why):
    report, row = repriced(after, **more)
    assert report.advice.sentence == "No new price is confirmed."
    assert (row["suggested_price"], row["at_suggested_price"], row["tried_price"]) == (9, None, 0)
    assert row["not_advised_because"].startswith(why)


def test_a_sweep_agrees_with_a_price_that_lies_beyond_it():
    effects = {price: sample(-0.3 - 0.4 * price) for price in (1, 4, 9, 18)}
    sweep = PriceSweep(id="a", column="cost", now=9, effects=effects)
    report, row = repriced(reading(cards(a=0.1)), prices=[sweep])
    section = next(section for section in report.sections if section.name == "price_a")
    assert report.advice.sentence == "Change the price of A from $9 to $0."
    assert section.title == "A is weak at $9, and in line with its deck at $0"
    assert [line["price"] for line in section.rows] == [0, 1, 4, 9, 18]
    assert row["break_even"] == report.summary["prices"][0]["break_even"]
    assert round(row["break_even"].value) == row["suggested_price"] == 0


@pytest.mark.parametrize(
    ("worth", "title"), [(-3, "C looks weak at $9, though"), (-1, "These games cannot tell")]
)
def test_the_title_of_an_undecided_pieces_sweep_agrees_with_its_table(worth, title):
    sweep = PriceSweep(id="c", column="cost", now=9, effects={4: sample(1), 9: sample(worth)})
    report, _ = repriced(reading(cards()), prices=[sweep], before=cards(a=-4, c=-1))
    assert next(section.title for section in report.sections if section.name == "price_c").startswith(title)


def games_of(rounds, moves=1):
    games = pl.DataFrame({"game": range(len(rounds)), "rounds": rounds}).with_columns(moves=moves)
    return game_lengths(rows_of(len(rounds), games=games))


@pytest.mark.parametrize(
    ("after", "before", "goals", "found"),
    [
        (games_of([11, 13] * 100), games_of([9, 11] * 100), [], None),
        (games_of([9, 11] * 95 + [80] * 10), games_of([9, 11] * 100), [], "longer"),
        (games_of([30, 32] * 100), games_of([9, 11] * 100), ["rounds"], None),
        (games_of([1] * 200, moves=90), games_of([1] * 200, moves=20), [], "longer"),
    ],
)
def test_what_counts_as_breaking_a_game(after, before, goals, found):
    assert disruption_in(after, before, goals) == found


def test_sums_by_group_repeat_to_the_last_bit():
    rng, games = np.random.default_rng(0), np.arange(1, 8001)
    trials = pl.DataFrame({"game": games, "piece": games % 7, "lead": rng.normal(size=8000)})
    rows = rows_of(8000, trials=pl.concat(trials.iter_slices(1000)))
    assert len({repr(rows.samples("trials", ["piece"], lead=pl.col("lead"))) for _ in range(20)}) == 1


def test_the_solver_prints_nothing(capfd):
    """This is one of the few problems on which HiGHS writes to the descriptor."""
    rng = np.random.default_rng(148)
    gaps = rng.normal(0, 0.08, 4)
    slopes = (4 * np.eye(4) - 1) / 3 * 0.02 + rng.normal(0, 0.002, (4, 4))
    targets = [
        Target(gap, -0.01, 0.01, dict(enumerate(row)), 2500)
        for gap, row in zip(gaps - gaps.mean(), slopes, strict=True)
    ]
    assert fewest_edits(targets, {}, dict.fromkeys(range(4), (-6, 6)))
    print("after")
    assert capfd.readouterr() == ("after\n", "")
