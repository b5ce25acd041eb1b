"""Solo play, driven through the engine's verbs."""

import numpy as np
import pytest

from balance_sim.core.moves import Moves, encode, kind_of, target_of
from balance_sim.core.records import new_record
from balance_sim.dinosaur_island.rules import game as verbs
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import DISCARDED, Chance, Phase, Place, Question, Result, State
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Deck, Effect
from balance_sim.dinosaur_island.ruleset import RULESET
from tests.playing import scenario
from tests.sim.dinosaur_island.table import stream

IDLE = (Move.PASS_SCIENTIST, Move.PASS_MARKET, Move.STOP, Move.STOP_SCORING, Move.DROP_OBJECTIVE)


def every_card(family, threshold):
    return [
        f"solo_cards.{row.id}.{change}"
        for row in scenario(1).pack.deck("solo_cards")
        for change in (f"family={family}", f"threshold={threshold}")
    ]


# Met from the first round on by a player who does nothing.
EASY = every_card("dinosaurs", 1)


class Solo:
    def __init__(self, changes=(), seed=1, **options):
        self.setup = scenario(1, changes=changes, **options).setup
        self.pack, self.cards = RULESET.pack_record(self.setup), self.setup.pack.deck("solo_cards")
        self.state, self.chance = new_record(State), new_record(Chance)
        self.game, self.me = self.state.game, self.state.game.players[0]
        verbs.new_game(self.state, self.pack, self.chance, stream(seed))

    def moves(self, *kinds):
        moves = new_record(Moves)
        verbs.legal_moves(self.game, self.pack, moves)
        return [move for move in moves.codes[: moves.count].tolist() if not kinds or kind_of(move) in kinds]

    def play(self, *kinds):
        verbs.apply(self.state, self.pack, self.chance, self.moves(*kinds)[0])

    def idle_until(self, phase, number):
        while (self.game.phase, self.game.round_number) != (phase, number):
            self.play(*IDLE)
        return self

    def score_each_round(self, counts):
        for number, count in enumerate(counts, 1):
            while self.game.round_number <= number and not verbs.is_over(self.game):
                wanted = self.game.scored_this_round < count and self.moves(Move.SCORE_OBJECTIVE)
                self.play(*[Move.SCORE_OBJECTIVE] if wanted else IDLE)
        row = new_record(Result)
        RULESET.verbs.result(self.state, self.pack, row)
        return row


def test_the_set_up_has_five_dice_a_small_bag_the_two_player_tiles_and_no_twists():
    solo = Solo().idle_until(Phase.RESEARCH, 1)
    game = solo.game
    assert (game.die_count, game.bag_patrons, game.bag_hooligans, game.twist_count) == (5, 22, 3, 0)
    assert np.count_nonzero(game.decks[Deck.ATTRACTIONS].place != Place.BOX) == 18


def test_twists_are_dealt_when_asked_for():
    assert scenario(1, twists="random").setup.options["twists"] == "random"


def test_ten_cards_are_drawn_and_the_player_keeps_any_seven():
    solo = Solo()
    drawn = solo.game.goals["card"].tolist()
    for left in (10, 9, 8):
        assert len(solo.moves()) == len(solo.moves(Move.DROP_OBJECTIVE)) == left
        verbs.apply(solo.state, solo.pack, solo.chance, encode(Move.DROP_OBJECTIVE, left - 8, 0, 0))
    assert set(solo.game.goals["card"][: solo.game.goal_count]) == set(drawn[3:])


def test_the_automaton_plays_a_different_card_each_round_and_never_a_kept_one():
    solo = Solo()
    played = [int(solo.idle_until(Phase.RESEARCH, number).game.automaton_card) for number in range(1, 8)]
    assert len(set(played) - set(solo.game.goals["card"][:7])) == 7


def test_the_automatons_deck_is_shuffled():
    solo = Solo()
    played = [int(solo.idle_until(Phase.RESEARCH, number).game.automaton_card) for number in range(1, 8)]
    assert played != sorted(played)


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_automaton_removes_what_its_card_shows(seed):
    solo = Solo(seed=seed).idle_until(Phase.RESEARCH, 1)
    game, card = solo.game, solo.cards[solo.game.automaton_card]
    assert {target_of(move) + 1 for move in solo.moves(Move.CLAIM_DIE)} == {1, 2, 3, 4, 5} - set(card.dice)
    for deck, rows in enumerate((card.attraction_rows, card.lab_upgrade_rows, card.specialist_rows)):
        assert [row + 1 for row in range(4) if game.decks[deck].showing[row] == NONE] == sorted(rows)
    gone = [deck.name.lower() for deck in list(Deck)[3:] if game.decks[deck].showing[0] == NONE]
    assert gone == [f"{card.recipe}s"] * bool(card.recipe)
    assert solo.idle_until(Phase.MARKET, 1).game.held_die + 1 not in card.dice


def test_ruling_what_the_automaton_removes_goes_to_the_discards():
    cards = scenario(1).pack.deck("solo_cards")
    game = Solo([f"solo_cards.{row.id}.recipe=herbivore" for row in cards]).idle_until(Phase.RESEARCH, 1).game
    discards = [np.count_nonzero(game.decks[deck].place == Place.DISCARDS) for deck in Deck]
    assert (sum(discards[: Deck.HERBIVORES]), discards[Deck.HERBIVORES]) == (2, 1)


def test_an_eaten_patron_leaves_for_good_and_an_eaten_hooligan_does_not():
    solo = Solo().idle_until(Phase.WORKERS, 1)
    solo.me.excitement, solo.me.threat = 25, 99
    solo.idle_until(Phase.RESEARCH, 2)
    assert (solo.game.bag_patrons, solo.game.bag_hooligans) == (0, 3)


def test_patrons_eaten_in_different_rounds_all_stay_out_of_the_bag():
    solo = Solo(["solo_hooligans=0"])
    for number in (1, 2, 3):
        solo.idle_until(Phase.WORKERS, number)
        solo.me.excitement, solo.me.threat = 2, 99
    assert solo.idle_until(Phase.RESEARCH, 4).game.bag_patrons == 22 - 3 * 2


@pytest.mark.parametrize(("security", "met"), [(9, True), (0, False)])
def test_no_patron_eaten_is_judged_by_this_rounds_park(security, met):
    safe = [change.replace("=dinosaurs", "=safe_round") for change in EASY]
    solo = Solo([*safe, "solo_hooligans=0"]).idle_until(Phase.WORKERS, 1)
    solo.me.security = security
    assert bool(solo.idle_until(Phase.CLEAN_UP, 1).moves(Move.SCORE_OBJECTIVE)) == met


def test_no_patron_eaten_is_met_when_only_a_hooligan_is():
    solo = Solo(every_card("safe_round", 1)).idle_until(Phase.WORKERS, 1)
    solo.game.bag_patrons, solo.me.threat = 0, 99
    assert solo.idle_until(Phase.CLEAN_UP, 1).me.eaten == 1
    assert solo.moves(Move.SCORE_OBJECTIVE)


@pytest.mark.parametrize("family", ["gate_money", "patron_points"])
def test_ruling_an_objective_that_counts_one_round_is_met_in_that_round_only(family):
    solo, met = Solo([*every_card(family, 2), "solo_hooligans=0", "start_security=9"]), []
    for number, excitement in enumerate((1, 2, 1), 1):
        solo.idle_until(Phase.WORKERS, number).me.excitement = excitement
        met.append(bool(solo.idle_until(Phase.CLEAN_UP, number).moves(Move.SCORE_OBJECTIVE)))
    assert met == [False, True, False]


@pytest.mark.parametrize(("family", "count"), [("specialists", "specialist_count"), ("security", "security")])
@pytest.mark.parametrize(("held", "met"), [(2, False), (3, True)])
def test_specialists_and_security_count_what_the_player_holds(family, count, held, met):
    solo = Solo(every_card(family, 3)).idle_until(Phase.WORKERS, 1)
    solo.me[count] = held
    assert bool(solo.idle_until(Phase.CLEAN_UP, 1).moves(Move.SCORE_OBJECTIVE)) == met


def test_objectives_are_checked_after_the_twists_that_end_a_round():
    solo = Solo(every_card("security", 2), twists="free_bonus").idle_until(Phase.CLEAN_UP, 1)
    verbs.apply(solo.state, solo.pack, solo.chance, encode(Move.TAKE_BONUS, Effect.SECURITY, 0, 0))
    assert solo.moves(Move.SCORE_OBJECTIVE)


def test_one_card_a_round_earns_10_10_7_5_3_2_1_and_the_bonus():
    row = Solo(EASY).score_each_round([1] * 7)
    assert (row.rounds, row.solo_bonus, row.reached_limit) == (7, True, False)
    assert row.seats[0].objective_points == 10 + 10 + 7 + 5 + 3 + 2 + 1 + 10


def test_the_points_go_on_the_track_at_once_and_the_card_leaves():
    solo = Solo(EASY).idle_until(Phase.CLEAN_UP, 1)
    before = solo.me.points
    solo.play(Move.SCORE_OBJECTIVE)
    assert solo.me.points == before + 10
    assert (len(solo.moves(Move.SCORE_OBJECTIVE)), len(solo.moves(Move.DROP_OBJECTIVE))) == (6, 0)


def test_a_player_who_scores_none_discards_one_and_loses_the_bonus():
    solo = Solo(EASY).idle_until(Phase.CLEAN_UP, 1)
    assert solo.game.question == Question.OBJECTIVE
    assert not solo.moves(Move.STOP_SCORING)
    row = solo.score_each_round([0, 1, 1, 1, 1, 1, 1])
    assert solo.game.goals["claimed_round"][:7].tolist().count(DISCARDED) == 1
    assert row.seats[0].objective_points == 10 + 7 + 5 + 3 + 2 + 1


def test_only_a_card_still_in_play_can_be_discarded():
    solo = Solo(EASY).idle_until(Phase.CLEAN_UP, 1)
    solo.play(Move.SCORE_OBJECTIVE)
    assert len(solo.idle_until(Phase.CLEAN_UP, 3).moves(Move.DROP_OBJECTIVE)) == 7 - 2


def test_running_out_of_cards_early_forfeits_the_bonus():
    row = Solo(EASY).score_each_round([2, 1, 1, 1, 1, 1, 1])
    assert (row.solo_bonus, row.seats[0].objective_points) == (False, 10 + 10 + 10 + 7 + 5 + 3 + 2)


def test_the_final_score_is_the_sum_of_its_sources():
    seat = Solo(EASY).score_each_round([1] * 7).seats[0]
    assert seat.score == sum(seat[name] for name in seat.dtype.names if name.endswith("_points"))
    assert seat.visitor_points <= 7  # one visitor a round at most
