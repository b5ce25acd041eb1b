"""Games as large as real ones get, and what is said of those that are larger."""

import numpy as np
import pytest

import balance
from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance_sim.core.errors import InputError
from balance_sim.packs.loading import load_pack
from balance_strategies.kit.inputs import layout_of
from tests.kit.games import table
from tests.kit.training import share_among, trained, untrained

KINDS = 2000
MANY_CARDS = """
    class Game(Position):
        points: Players[int]
        deck: Deck[Card]
        market: Pile[Card]
        sold: Supply[Card]
    class Move(NamedTuple):
        card: Card
    def set_up(game, pack):
        game.deck.fill(pack.cards)
        game.market.add(pack.cards.card_1999)
    def list_moves(game, pack):
        for card in game.market:
            yield Move(card)
    def make_move(game, pack, move):
        game.points[game.seat] += pack.cards[move.card].cost
        game.sold.add(move.card)
        game.market.clear()
        game.deck.deal(game.market, 4)
        game.next_seat()
    def is_over(game, pack):
        return game.round_number > 10
    @takes(Card)
    def bought(game, pack, move):
        return move.card
    @figure
    def last_kind_sold(game, pack):
        return max(game.sold)
    @strategy
    def balanced(game, pack, move):
        return pack.cards[move.card].cost
"""
# Whoever has more stones in the middle of the board wins.
BOARD = """
    PLAYERS = 4
    class Game(Position):
        board: Array[Seat, 19, 19]
        points: Players[int]
    class Move(NamedTuple):
        x: int
        y: int
    def list_moves(game, pack):
        for x in range(19):
            for y in range(19):
                if game.board[x][y] == NONE:
                    yield Move(x, y)
    def make_move(game, pack, move):
        game.board[move.x][move.y] = game.seat
        game.points[game.seat] += (5 < move.x < 13) + (5 < move.y < 13) + game.roll(2)
        game.next_seat()
    def is_over(game, pack):
        return game.round_number > 4
"""
TWELVE_PLACES = """
    PLAYERS = 1, 4
    COOPERATIVE = True
    class Place:
        danger: int
    class Settings:
        goal: int = 6
        cards: Table[Card]
        places: Table[Place]
    class Player:
        place: Place
        hand: Hand[Card]
    class Game(Position):
        points: Players[int]
        players: Players[Player]
        water: Array[int, Place]
        stock: Array[int, Place, Card]
        floods: Deck[Place]
    def has_won(game, pack):
        return game.round_number < 4
"""


@pytest.fixture
def many_cards(game_file):
    path = game_file(MANY_CARDS)
    rows = "".join(f"Card {number},{number % 7}\n" for number in range(KINDS))
    path.with_name("cards.csv").write_text(f"name,cost\n{rows}")
    return path


def test_a_game_has_2000_kinds_of_card(many_cards):
    state = balance.start(game=str(many_cards), plain_python=True, seed=1)
    assert state.view(1)["table"]["market"] == ["card_1999"]
    assert state.view(1)["table"]["deck"] == KINDS
    schema = table(many_cards).game.rules.schema
    assert load_pack(schema, changes=["cards.*.cost+=1"]).tables["cards"][-1].cost == 1999 % 7 + 1


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_2000_kinds_of_card_go_on_trial(many_cards, tmp_path):
    result = balance.components(game=many_cards, games=20_000, seed=1, out=tmp_path / "run", quiet=True)
    assert len(result.summary["components"]) == KINDS


def test_a_pack_may_have_more_rows_and_copies_than_the_game(game_file, tmp_path):
    path = game_file("""
        class Game(Position):
            points: Players[int]
            deck: Deck[Card]
            seen: Array[int, Card]
        def set_up(game, pack):
            game.deck.fill(pack.cards)
        def score(game, pack, seat):
            return len(game.seen) if seat else len(game.deck)
        """)
    (tmp_path / "box").mkdir()
    (tmp_path / "box" / "cards.csv").write_text("name,copies,cost\n" + "Ant,2,1\n" * 300)
    options = {"game": str(path), "plain_python": True, "seed": 1}
    for given, cards, kinds in [
        ({}, 15, 3),
        ({"set": ["cards.ant.copies=400"]}, 410, 3),
        ({"pack": tmp_path / "box"}, 600, 300),
    ]:
        seen = balance.start(**options, **given).view(1)["table"]
        assert (seen["deck"], len(seen["seen"])) == (cards, kinds)


def layout_for(scenario):
    return layout_of(scenario.game.definition, scenario.setup)


def test_a_board_of_19_by_19_for_four_has_an_input_for_each_cell_and_seat(game_file):
    names = layout_for(table(game_file(BOARD))).position.names
    assert sum(name.startswith("board[") for name in names) == 19 * 19 * 4


def test_a_co_op_of_12_places_has_inputs_for_each_place_and_each_piece_there(game_file):
    path = game_file(TWELVE_PLACES)
    path.with_name("places.csv").write_text("name,danger\n" + "".join(f"P{n},{n % 5}\n" for n in range(12)))
    names = set(layout_for(table(path, players=4)).position.names)
    for place in range(12):
        assert {f"water[p{place}]: 7 to 8", f"players.place of +3 is p{place}"} <= names
        assert {f"unseen places has p{place} 1", f"stock[p{place}][cat]: 2 to 3"} <= names


@pytest.mark.slow
def test_a_network_learns_on_a_board_of_19_by_19(game_file):
    scenario = table(game_file(BOARD))
    assert share_among(scenario, trained(scenario, 60_000), scenario.seats[0], 50) > 0.5


@pytest.mark.slow
def test_a_network_learns_among_2000_kinds_of_card_by_their_columns(many_cards):
    scenario = table(many_cards)
    assert len(layout_for(scenario).moves.names) < KINDS
    assert share_among(scenario, trained(scenario, 20_000), scenario.seats[0], 100) > 0.9


def test_a_network_reads_a_larger_pack_by_the_ids_of_its_rows(game_file, tmp_path):
    scenario = table(game_file("class Game(Position):\n seen: Array[int, Card]\n points: Players[int]"))
    (tmp_path / "box").mkdir()
    (tmp_path / "box" / "cards.csv").write_text("id,cost\ncat,1\ndog,1\neel,1\nant,1\n")
    larger = layout_for(ScenarioOptions(tmp_path / "mine.py", 2, "random", tmp_path / "box").scenario())
    network = untrained(scenario)
    weights, rows, _ = larger.fitted(network)
    kept = [name for name in network.inputs if not name.startswith("seen[bee]")]
    assert [larger.position.names[row] for row in rows] == kept != list(network.inputs)
    assert np.array_equal(weights.first[:-1], network.weights.first[[*map(network.inputs.index, kept)]])


def test_a_position_too_large_for_a_network_names_its_largest_field(game_file):
    scenario = table(game_file("class Game(Position):\n points: Players[int]\n sea: Array[int, 130, 130]"))
    with pytest.raises(
        InputError, match=r"takes 16,384 inputs, .* needs 17,\d+, of which 16,900 are for sea"
    ):
        layout_for(scenario)


OFFERS = """
Act = IntEnum("Act", "WAIT BID")
class Move(NamedTuple):
    act: Act
    amount: int
def list_moves(game, pack):
"""


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        (
            OFFERS + " yield Move(Act.WAIT, 0)\n yield from (Move(Act.BID, n) for n in range(1500))",
            "1,501 moves, of which 1,500 are BID, and the most is 1,024",
        ),
        (OFFERS + " yield Move(Act.BID, 5000)", "amount=5000"),
        ("".join(f"@strategy\ndef s{n}(game, pack, move):\n return 0\n" for n in range(16)), "16 strategies"),
        (
            "".join(f"@figure\ndef f{n}(game, pack, seat):\n return 0\n" for n in range(50)),
            "100 figures.*50 are by seat",
        ),
    ],
)
def test_a_refusal_gives_the_count_and_the_culprit(game_file, code, problem):
    with pytest.raises(InputError, match=problem):
        Engine(table(game_file(code), plain=True)).play(1, 1, 1)
