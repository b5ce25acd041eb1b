import math
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest

import balance
from balance_reports.page.numbers import shown
from balance_reports.stats.estimates import Estimate, Sample, trial_effect
from balance_reports.stats.slopes import break_even
from balance_reports.studies.components.evidence import standouts

pytestmark = pytest.mark.slow

# The costly card does nothing, but only a player who is ahead has the money to be offered it.
PLANTED = [
    "specialists.mascot.each_round=money 40",
    "specialists.intern.ongoing=",
    "specialists.intern.cost=14",
    "specialists.intern.copies=4",
]
RHINO = {"game": "rhino-hero", "games": 20_000, "seed": 1}
BRAGGART = """from balance.kit.dinosaur_island import Deck, Move, final_score


def choose(game, pack, moves):
    mine = final_score(game, pack, game.players[game.seat])
    ahead = game.round_number > 2
    for seat in range(pack.players):
        ahead = ahead and (seat == game.seat or mine > final_score(game, pack, game.players[seat]) + 10)
    for move in moves:
        if ahead and move.kind == Move.BUY and move.deck == Deck.SPECIALISTS and move.price >= 14:
            return move
"""


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("components")
    (folder / "braggart.py").write_text(BRAGGART)
    options = {"strategy": str(folder / "braggart.py"), "set": PLANTED, "price": "intern", "games": 9000}
    return balance.components(seed=1, out=folder / "run", quiet=True, **options)


def test_learned_gives_a_second_opinion_on_the_pieces_seldom_taken(planted):
    summary = planted.summary
    seldom = {each["id"] for each in summary["components"] if (each["taken"]["value"] or 0) < 0.05}
    opinions = {each["id"]: each["opinion"] for each in summary["second_opinion"]}
    assert opinions.keys() <= seldom - {"mascot"}
    assert "learned uses it" in opinions.values()
    assert summary["checks"]["expert"]["effect"]["value"] > 0


def test_an_absurdly_strong_card_comes_first(planted):
    best = planted.summary["components"][0]
    assert (best["id"], best["kind"], best["tier"]) == ("mascot", "specialist", "too good")
    assert best["fresh_lead_effect"]["low"] > 5


def test_a_costly_card_that_does_nothing_hurts_though_its_owners_tend_to_win(planted):
    (card,) = (row for row in planted.summary["components"] if row["id"] == "intern")
    assert card["owner_win_share"]["low"] > 1 / 3
    assert card["win_share_effect"]["high"] < 0
    assert (card["tier"], card["break_even"]["value"]) == ("weak", None)  # no price that was tried mends it


def test_a_card_that_does_nothing_breaks_even_at_no_price_near_its_own(planted):
    (price,) = planted.summary["prices"]
    assert (price["now"], price["break_even"]["value"]) == (14, None)


def test_the_report_is_sound_and_lists_every_piece(planted, read_report):
    assert len(planted.summary["components"]) == 74
    read_report(planted.folder)


def test_page_filters_the_pieces_by_deck_and_by_their_text(planted, open_report):
    section = open_report(planted.folder).locator("#components")
    shown = section.locator("tbody tr:visible")
    section.get_by_label("Deck").select_option("Specialist")
    assert shown.count() == sum(each["kind"] == "specialist" for each in planted.summary["components"])
    section.get_by_label("Search the table").fill("$40")
    assert [name.rstrip("*") for name in shown.locator("td:first-child").all_inner_texts()] == ["Mascot"]


def test_page_has_a_row_for_every_piece(planted, open_report):
    rows = open_report(planted.folder).locator("#components tbody tr")
    assert rows.count() == len(planted.summary["components"])


def test_break_even_is_where_the_effect_crosses_zero():
    effects = {price: Estimate(3 - price, 2.5 - price, 3.5 - price) for price in (0, 2, 5)}
    assert break_even(effects) == Estimate(3, 2.5, 3.5)
    assert break_even({0: Estimate(4, 3, 5), 2: Estimate(3, 2, 4)}).value == math.inf


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    return balance.components(keep_rows=True, out=tmp_path_factory.mktemp("trials"), **RHINO)


def test_trials_follow_the_games_as_simulate_plays_them(tried, read_report, tmp_path):
    seats = balance.simulate(out=tmp_path / "plain", **RHINO).rows("seats").collect()
    chosen = tried.rows("trials").filter("chosen").collect().join(seats, on=["game", "seat"])
    assert chosen.height > 1000
    assert (chosen["win_share_taken"] == chosen["win_share"]).all()
    assert (chosen["score_taken"] == -chosen["roofs_left"]).all()
    assert tried.rows("trials").select(pl.struct("game", "piece").is_unique().all()).collect().item()
    assert tried.summary["components"][0]["id"].startswith("double")
    read_report(tried.folder)


def test_games_asks_for_trials_and_a_large_survey_has_several_in_a_game(tried):
    trials = tried.rows("trials").collect()
    assert trials["game"].max() == RHINO["games"] / 4
    assert 0.95 * RHINO["games"] < trials.height <= RHINO["games"]


def test_a_survey_that_stopped_at_a_precision_is_never_extended_to_fewer_trials(tmp_path, undrawn):
    run = balance.components(precision=0.1, keep_rows=True, out=tmp_path, quiet=True, **RHINO)
    trials = run.rows("trials").collect().height
    with pytest.raises(balance.InputError, match="new total"):
        balance.resume(run.folder, games=trials - 1)


def test_page_of_rhino_heros_pieces_is_sound(tried, open_report):
    open_report(tried.folder)


@pytest.mark.parametrize(("piece", "hint"), [("plain_22", "'plain_2'"), ("plain_2", "costs no money")])
def test_only_a_piece_with_a_price_can_be_priced(cli, piece, hint):
    done = cli("components", "--game", "rhino-hero", "--price", piece)
    assert done.code == 2
    assert hint in done.err


def test_more_pieces_than_a_trial_can_hold_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("balance.runs.engine.trials.MAX_PIECES", 5)
    with pytest.raises(balance.InputError, match="5 different pieces at most"):
        balance.components(game="rhino-hero", games=10, out=tmp_path, quiet=True)


def test_standouts_include_the_surest_and_a_few_equal_trials_prove_nothing():
    trials = {
        "lucky": [30, -10, 40],
        "same": [0, 0, 0],
        **{str(n): [n - 1, n + 1] * 50 for n in range(-3, 4)},
    }
    pieces = {
        name: SimpleNamespace(margin=Sample.of_values(np.array(trial, float)))
        for name, trial in trials.items()
    }
    assert standouts(pieces) == ["lucky", "3", "2", "1", "-3", "-2", "-1"]
    assert "too few" in shown(trial_effect(pieces["same"].margin))


def test_a_piece_is_priced_by_its_name_too():
    assert balance.components(price="PR Guy", dry_run=True).summary["plan"]["scenarios"] > 5


def test_a_longer_survey_whose_trials_share_games_in_another_way_is_the_longer_run(cli, undrawn):
    options = {"game": "rhino-hero", "seed": 1, "quiet": True}
    with patch("balance.studies.shared.appraisal.MAX_GROUPS", 1):
        balance.components(**options, games=4000, out="run")
    extended = balance.resume("run", games=6000, quiet=True)
    assert extended.summary["components"] == balance.components(**options, games=6000).summary["components"]
