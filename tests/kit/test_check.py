"""`game new` and `game check`."""

import operator
import re
from pathlib import Path

import pytest

from balance.kit import game as kit
from balance.tools.game import STARTERS
from balance_sim.kit.reading import checks
from tests.kit.games import WITH_CARDS
from tests.studies import EXAMPLES

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "game", [*sorted(EXAMPLES.glob("games/**/*.py")), "rhino-hero"], ids=lambda game: Path(game).stem
)
def test_our_own_games_pass(cli, game):
    done = cli("game", "check", game)
    assert (done.code, done.err) == (0, "")
    assert "Every game ended" in done.out and "sound" not in done.out
    assert "every seat can see" not in done.out


@pytest.mark.parametrize("kind", sorted(path.parent.name for path in STARTERS.glob("*/game.py")))
def test_each_kind_of_new_game_passes_under_its_own_name(cli, kind):
    assert cli("game", "new", "my-game", "--kind", kind).code == 0
    done = cli("game", "check", "my-game/my-game.py")
    assert (done.code, done.err) == (0, "")
    assert done.out.startswith("Checked My Game")
    assert "no worked example" not in done.out
    assert "'fairness' cannot run yet" not in done.out
    assert "never ran" not in done.out


def test_an_unknown_kind_is_refused_with_the_kinds(cli):
    done = cli("game", "new", "my-game", "--kind", "../starters/basic")
    assert (done.code, "basic" in done.err, Path("my-game").exists()) == (2, True, False)


def test_the_guide_is_printed_whole(cli):
    assert cli("game", "guide").out == (STARTERS.parents[1] / "kit/guide.md").read_text("utf-8")


def test_a_new_game_is_never_written_over(cli):
    assert cli("game", "new", "my-game").code == 0
    path = Path("my-game/my-game.py")
    path.write_text("mine")
    assert (cli("game", "new", "my-game").code, path.read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def list_moves(game, pack):\n    yield game.roll(2) - 1", "list_moves changes the position"),
        (
            "def score(game, pack, seat):\n    return 1 // (game.round_number - 1)",
            "must work in any position",
        ),
        (
            WITH_CARDS
            + "def list_moves(game, pack):\n    yield int(game.players[1 - game.seat].hand[0] == 0)",
            "cannot see",
        ),
        (
            "import itertools\nseen = itertools.count()\n"
            "def set_up(game, pack):\n    game.points[0] = next(seen) % 7",
            "one seed gave two different games",
        ),
    ],
)
def test_a_faulty_game_fails(cli, game_file, code, cause):
    done = cli("game", "check", game_file(code + "\n"), "--plain-python")
    assert (done.code, cause in done.err) == (2, True), done.err


def test_secrecy_is_checked_in_many_games_of_a_short_one(cli):
    done = cli("game", "check", EXAMPLES / "games/kuhn_poker/kuhn_poker.py")
    positions, games = re.search(r"cannot see: ([\d,]+) positions of ([\d,]+) games", done.out).groups()
    assert int(positions.replace(",", "")) >= 3000 and int(games.replace(",", "")) >= 1000


@pytest.mark.parametrize("when", ["game.round_number == 150", "game.shown == 100"], ids=["late", "rare"])
def test_moves_that_seldom_depend_on_a_hidden_card_fail(cli, game_file, when):
    code = f"""
def list_moves(game, pack):
    yield Move.STEP
    if {when} and game.players[1 - game.seat].hand[0] == 0:
        yield Move.JUMP
def make_move(game, pack, move):
    game.players[game.seat].points += game.roll(6)
    game.shown = game.roll(100)
    game.next_seat()
def is_over(game, pack):
    return game.round_number > {150 if "round" in when else 3}
"""
    done = cli("game", "check", game_file(WITH_CARDS + code))
    assert (done.code, "cannot see" in done.err) == (2, True), done.err


def test_a_game_that_compiles_to_another_fails(cli, game_file, monkeypatch):
    """No file is known to do so, and so the uncompiled rules are given a wrong operator."""
    monkeypatch.setitem(checks.IN_PLAY, "shift__", operator.rshift)
    code = "def score(game, pack, seat):\n    return game.points[seat] << 1\n"
    assert "go otherwise uncompiled" in cli("game", "check", game_file(code)).err


def test_a_game_that_cannot_be_studied_yet_fails(cli, game_file):
    code = "def score(game, pack, seat):\n    return sum(game.points)\n"
    done = cli("game", "check", game_file(code), "--plain-python")
    assert (done.code, "Add the line 'COOPERATIVE = True'" in done.err) == (2, True), done.err


def test_it_notes_a_field_that_tells_of_hidden_cards_and_a_function_that_nothing_calls(cli, game_file):
    code = """
def make_move(game, pack, move):
    game.shown = sum(game.players[game.seat].hand)
    game.next_seat()
def bonus(game):
    return 1
"""
    notes = cli("game", "check", game_file(WITH_CARDS + code), "--plain-python").out
    for words in ("shown depends on hidden cards", "nothing uses bonus", "'fairness' cannot run yet"):
        assert words in notes


@pytest.mark.slow
def test_the_game_in_the_guide_passes_its_check(cli):
    guide = cli("game", "guide").out
    for name, language in (("cards.csv", "csv"), ("guided.py", "python")):
        Path(name).write_text(guide.split(f"```{language}\n")[1].split("```")[0])
    done = cli("game", "check", "guided.py")
    assert (done.code, "The worked example holds" in done.out) == (0, True), done.err


def test_the_guide_names_all_of_the_kit(cli):
    guide = cli("game", "guide").out
    assert [name for name in kit.__all__ if not re.search(rf"\b{name}\b", guide)] == []
