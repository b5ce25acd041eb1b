"""At each step of a replay, the board and the chances agree with the sentence."""

import re

import pytest

from balance_reports.page.replay import worth
from tests.playing import scenario
from tests.watching import boards, watch, win_shares


@pytest.fixture(scope="module")
def islands():
    return watch(scenario(3), 4) + watch(scenario(4, "random", ["start_money=60", "round_limit=3"]), 2)


@pytest.fixture(scope="module")
def towers():
    return watch(scenario(3, game="rhino-hero"), 20)


def steps_that_say(games, pattern):
    found = [
        (match, before, after)
        for _, watched in games
        for step, before, after in boards(watched)
        if (match := re.match(pattern, step.text))
    ]
    assert found
    return found


def seats_changed(before, after):
    return {slot[-1] for slot in after if slot[-1].isdigit() and before[slot] != after[slot]}


def test_the_fall_of_the_tower_is_where_its_builder_loses(towers):
    falls = 0
    for game, watched in towers:
        if not watched.steps[watched.end].text.endswith("the tower falls."):
            continue
        falls += 1
        toppler = game.result["builder"]
        before, at_the_fall = (step.chances for step in watched.steps[watched.end - 1 : watched.end + 1])
        assert at_the_fall == pytest.approx(win_shares(game))
        assert at_the_fall[toppler] == 0
        if before[toppler] >= 0.1:
            last = watched.turning_points[-1]
            assert last.step == watched.end
            assert re.fullmatch(rf"Seat {toppler + 1}'s chance falls from \d+% to 0%\.", last.text)
    assert falls >= 10


def test_a_seat_that_survives_a_risk_gains_by_that_risk(towers):
    """Its chance before is its chance after, times the chance that the tower stands."""
    errors = []
    for _, watched in towers:
        for before, step in zip(watched.steps, watched.steps[1:], strict=False):
            if found := re.fullmatch(r"Seat (\d) moves the rhino .*\(risk ([\d.]+)%\)\.", step.text):
                seat, risk = int(found[1]) - 1, float(found[2]) / 100
                errors.append(abs(before.chances[seat] - step.chances[seat] * (1 - risk)))
    assert len(errors) >= 10
    assert max(errors) < 0.06


def test_chances_are_exact_once_the_game_is_over_and_never_sure_before(islands, towers):
    for game, watched in islands + towers:
        seats = range(game.scenario.players)
        assert all(step.chances == pytest.approx(win_shares(game)) for step in watched.steps[watched.end :])
        assert all(sum(step.chances) == pytest.approx(1) for step in watched.steps)
        assert not {watched.chance(step, seat) for step in range(watched.end) for seat in seats} & {
            "0%",
            "100%",
        }


def test_a_turning_point_is_luck_or_a_choice_that_had_a_better_one(islands):
    kinds = set()
    for _, watched in islands:
        for point in watched.turning_points:
            step = watched.steps[point.step]
            if re.search(r"admits visitors|Rolled:|Turned up:", step.text):
                kinds.add("luck")
                continue
            kinds.add("choice")
            assert step.options, step.text
            assert step.swings[step.seats[0] - 1] < 0, step.text
    assert kinds == {"luck", "choice"}


def test_the_last_step_has_the_standings_and_marks_no_seat(islands):
    for game, watched in islands:
        scores = game.result["scores"][: game.scenario.players].tolist()
        assert [placing.score for placing in watched.placings] == [f"{s:g} VP" for s in sorted(scores)[::-1]]
        assert all(placing.score == f"{scores[placing.seat - 1]:g} VP" for placing in watched.placings)
        *_, (last, _, board) = boards(watched)
        assert not last.seats
        assert [board[f"figures {seat + 1}"]["score"] for seat in range(len(scores))] == scores


def test_the_last_step_says_what_broke_a_tie(towers):
    broken = 0
    for game, watched in towers:
        winners = [seat for seat, share in enumerate(win_shares(game), 1) if share]
        assert [placing.seat for placing in watched.placings if placing.place == 1] == winners
        level = [placing for placing in watched.placings if placing.score == watched.placings[0].score]
        is_broken = len(level) > len(winners)
        broken += is_broken
        assert ("symbols break the tie" in watched.steps[-1].text) == is_broken
        for placing in level * is_broken:
            symbols = game.result["seats"]["symbols_left"][placing.seat - 1]
            assert f"seat {placing.seat} has {symbols} with a symbol" in watched.steps[-1].text
    assert broken


def test_money_is_shown_to_break_a_tie_on_the_island():
    ((game, watched),) = watch(scenario(3, "random", ["round_limit=1"]), 1, first=29)
    first, second = watched.placings[:2]
    money = [game.result["seats"]["money"][placing.seat - 1] for placing in (first, second)]
    assert (first.score == second.score, money[0] > money[1]) == (True, True)
    assert [first.tie_break, second.tie_break] == [f"${left} left" for left in money]
    assert f"money breaks the tie: seat {first.seat} has ${money[0]} left" in watched.steps[-1].text


def test_a_round_shows_no_dice_until_they_are_rolled(islands):
    for _, watched in islands:
        rolled_in = None
        for step, _, board in boards(watched):
            rolled_in = step.round if "Rolled:" in step.text else rolled_in
            assert bool(board["dice"]) == (rolled_in == step.round), step.text
            assert all(die["amount"] > 0 for die in board["dice"])


def test_an_escape_changes_its_own_park_alone(islands):
    for match, before, after in steps_that_say(islands, r"Dinosaurs escape from seat (\d).* and eat (\d+)"):
        seat, eaten = match[1], int(match[2])
        assert seats_changed(before, after) == {seat}
        assert (before[f"visitors {seat}"]["eaten"], after[f"visitors {seat}"]["eaten"]) == (0, eaten)


def test_a_claim_is_ticked_at_its_own_step(islands):
    for match, before, after in steps_that_say(islands, r"Seat (\d) claims the objective: (.*?)\.( |$)"):
        was, now = (
            next(goal for goal in board["objectives"] if goal["text"] == match[2])
            for board in (before, after)
        )
        assert (was["claimed"][int(match[1]) - 1], now["claimed"][int(match[1]) - 1]) == (False, True)
        assert seats_changed(before, after) == {match[1]}


def test_a_hire_shows_the_specialist_at_once(islands):
    for match, before, after in steps_that_say(islands, r"Seat (\d) hires (.*?) from the \$"):
        was, now = ([card["name"] for card in board[f"specialists {match[1]}"]] for board in (before, after))
        assert now == [*was, match[2]]
        assert seats_changed(before, after) == {match[1]}


def test_a_move_changes_no_other_seat(islands):
    for match, before, after in steps_that_say(islands, r"Seat (\d) "):
        assert seats_changed(before, after) <= {match[1]}, match.string


def test_a_solo_objective_is_shown_as_scored_or_as_discarded():
    games = watch(scenario(1), 4)
    for verb, status in (("discards", "discarded"), (r"scores \d+ for", "scored")):
        for match, before, after in steps_that_say(games, rf"Seat 1 {verb} the objective: (.*?)\.( |$)"):
            was, now = (
                next(goal for goal in board["objectives"] if goal["text"] == match[1])
                for board in (before, after)
            )
            assert (was["status"], now["status"]) == ("", status)
            assert now["claimed"] == [status == "scored"]


def test_the_move_that_was_made_is_named_among_the_alternatives(islands):
    steps = [step for _, watched in islands for step in watched.steps if step.options]
    assert any(len(step.options) == 4 for step in steps)
    for step in steps:
        (made,) = (option for option in step.options if option.is_made)
        assert made.text in step.text or re.search(r"(DNA|limits): | times\.", step.text)
        assert step.options[0].worth == "best"


@pytest.mark.parametrize(
    ("loss", "in_points", "text"),
    [
        (0.04, True, "about as good"),
        (1.26, True, "1.3 VP worse"),
        (0.004, False, "about as good"),
        (0.012, False, "1 win in 100 fewer"),
        (0.2, False, "20 wins in 100 fewer"),
    ],
)
def test_what_a_move_loses_reads_plainly(loss, in_points, text):
    assert worth(loss, in_points=in_points) == text
