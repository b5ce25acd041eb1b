"""What `game check`, a replay and a report say of a game with hidden roles."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import balance
from balance_sim.core.chance import game_stream
from balance_sim.kit import redealing
from balance_sim.kit.memory.viewing import SeatView
from balance_sim.kit.probe import PlainStepper
from tests.kit.games import QUICK_SEARCH, WITH_CARDS, scripted, table

CREW = """
PLAYERS = 5
Action = IntEnum("Action", "ROW INSPECT")
class Role:
    traitor: bool
class Settings:
    cards: Table[Card]
    roles: Table[Role]
class Player:
    role: Secret[Dealt[Role]]
    oars: Secret[int, 0, 3]
class Game(Position):
    players: Players[Player]
    total: int
class Move(NamedTuple):
    action: Action
    who: Seat = NONE
    oars: int = 0
def side(game, pack, seat):
    return int(pack.roles[game.players[seat].role].traitor)
def set_up(game, pack):
    for seat in range(5):
        for other in game.others(seat):
            if side(game, pack, seat) and side(game, pack, other):
                game.show(game.players[seat].role, other)
def play_game(game, pack):
    rowed = game.ask_all(Action.ROW, oars=lambda seat: range(2 if seat < 2 else 0))
    game.players[0].oars, game.players[1].oars = rowed[0], rowed[1]
    game.total = rowed[0] + rowed[1]
    who = game.ask(2, Action.INSPECT, who=game.others(2))
    game.show(game.players[who].role, 2)
    game.show(game.players[1].oars)
def is_possible(game, pack):
    if sum(player.oars for player in game.players) != game.total:
        return False
    return True
def score(game, pack, seat):
    return 0
def has_won(game, pack, seat):
    return side(game, pack, seat) == 1
"""
ROLES = "id,name,copies_5,traitor\nsailor,Sailor,2,no\nlookout,Lookout,1,no\nwrecker,Wrecker,2,yes\n"
SEATED = "wrecker,sailor,lookout,wrecker,sailor"


@pytest.fixture
def crew(game_file, tmp_path):
    (tmp_path / "roles.csv").write_text(ROLES)
    return lambda code=CREW: scripted(game_file(code))


def narrated(path, moves, **options):
    scenario = table(path, plain=True, **options)
    narrator = scenario.game.rules.narrator(scenario.setup, True)
    narrator.start(game_stream(np.uint64(1), 1))
    for index in moves:
        narrator.apply(narrator.legal_moves()[index])
    return narrator, [event["text"] for passage in narrator.passages for event in passage.events]


def test_a_replay_tells_who_is_shown_what_and_keeps_a_chosen_zero(crew):
    narrator, texts = narrated(crew(), [0, 1, 0], factions=SEATED)
    assert texts[6:10] == [
        "Seat 4 sees seat 1's role: Wrecker. Seat 1 sees seat 4's role: Wrecker.",
        "Seat 1, in secret: row oars 0.",
        "Seat 2, in secret: row oars 1. All have chosen (total 0 → 1; seat 2's secret oars 0 → 1).",
        "Seat 3: inspect seat 4. Seat 3 sees seat 4's role: Wrecker. All see seat 2's oars: 1.",
    ]
    assert narrator.passages[-1].positions[-1]["text"].endswith("[Sailor]\n[Lookout]\n[Wrecker: traitor yes]")


def test_a_replay_tells_the_cards_that_are_shown(game_file):
    code = """
def set_up(game, pack):
    for card in (0, 1, 1):
        game.players[0].hand.add(card)
        game.deck.add(card)
    game.show(game.players[0].hand, 1)
    game.show(game.players[0].hand, card=0)
    game.show(game.deck, 0, top=2)
"""
    assert narrated(game_file(WITH_CARDS + code), [])[1][1] == (
        "Seat 2 sees Ant, Bee ×2 in seat 1's hand. All see Ant in seat 1's hand. "
        "Seat 1 sees Bee ×2 in the deck."
    )


def test_a_replay_lists_the_copies_that_are_in_play(crew):
    tables = narrated(crew(), [])[0].spectator.reference()["tables"]
    assert [row[1] for row in tables["roles"]] == ["copies", "2", "1", "2"]


def test_a_check_tries_few_deals_however_narrow_is_possible_is(crew, monkeypatch):
    scenario = table(crew(), plain=True)
    real, other = (PlainStepper(scenario.game.definition, scenario.setup) for _ in range(2))
    real.pack.remembers = other.pack.remembers = True
    real.start(np.uint64(1))
    for index in (1, 0):
        real.apply(real.legal_moves()[index])
    tries, found, imagine = [], Counter(), redealing.imagine
    monkeypatch.setattr(redealing, "imagine", lambda *given: tries.append(imagine(*given)))
    for seed in range(40):
        redealing.deal_again(other, real, 2, np.uint64(seed))
        assert SeatView(real.game, other, 2).whole() == SeatView(real.game, real, 2).whole()
        assert sum(player.oars for player in other.position.players) == 1
        found[tuple(player.role for player in other.position.players)] += 1
    assert len(tries) <= 40 * 5 and len(found) > 3


@pytest.mark.slow
def test_game_check_asks_for_nothing_that_such_a_game_cannot_use(cli, crew):
    done = cli("game", "check", crew())
    assert done.code == 0, done.err
    assert "every line of the rules ran" in done.out and "cannot run yet" not in done.out


@pytest.mark.slow
def test_the_report_blames_neither_one_loyal_role_nor_the_rules_for_weak_play(cli, crew):
    options = ("--strategy", QUICK_SEARCH, "--games", "200", "--seed", "1", "--out", "run")
    out = cli("simulate", "--game", crew(), *options).out
    assert "as Lookout or Sailor" in out or "as Sailor or Lookout" in out
    assert "Advice: Try better players" in out
    balance.replay("run", 1, html="game.html", quiet=True)
    text = Path("game.html").read_text("utf-8")
    assert 'data-by="round"' in text and 'data-by="phase"' not in text
