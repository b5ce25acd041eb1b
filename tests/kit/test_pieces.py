"""Cards by id, columns that name rows, maps, supplies, arrays by row, passing hands and turn order."""

import textwrap

import numpy as np
import pytest

import balance
from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance.tools.packs import export_pack
from balance_sim.core.errors import InputError
from balance_sim.kit.probe import PlainStepper
from balance_sim.packs.loading import load_pack
from balance_strategies.kit.inputs import layout_of
from tests.kit.games import marked_line, table

PLACES = """\
id,name,links,ferries,gift,tolls
port,Old Port,"Sun, tower",,Gold,1 2
sun,Sun,mill,,,
tower,Tower,Sun Tower,,none,3
sun_tower,Sun Tower,>cave,,shuffle,
mill,Mill,,,,
cave,Cave,,port,,
isle,Isle,,,,
"""
CARDS = """\
name,copies,needs,upgrade
Copper,3,,Gold
Gold,2,"2 wood, Red Clay",
Shuffle,0,wood x3,
Wall,1,-,wall
"""
GAME = """
from enum import IntEnum
from typing import NamedTuple
from balance.kit.game import *
PLAYERS = 2, 4
Good = IntEnum("Good", "WOOD RED_CLAY", start=0)
class Place:
    links: Links
    ferries: Links
    gift: Card = NONE
    tolls: list[int]
class Card:
    needs: list[Good]
    upgrade: Card = NONE
class Settings:
    places: Table[Place]
    cards: Table[Card]
    home: Place = "Old Port"
    starting: list[Card] = ["copper"] * 2 + ["Gold"]
class Player:
    place: Place
    hand: Hand[Card]
    goods: Array[int, Good]
class Game(Position):
    players: Players[Player]
    tokens: Players[int]
    supply: Supply[Card]
    visits: Array[int, Place] = 1
    closed: Array[bool, Place]
    grid: Array[int, 3, 4]
    total: int
    ship: Place = "cave"
class Move(NamedTuple):
    place: Place
    card: Card = NONE
def set_up(game, pack):
    game.supply.fill(pack.cards)
    for seat in game.seats_from(0):
        game.players[seat].place, game.tokens[seat] = pack.home, seat
        for card in pack.starting:
            game.players[seat].hand.add(card)
def list_moves(game, pack):
    me = game.players[game.seat]
    yield Move(me.place)
    for place in pack.places[me.place].links:
        for card in game.supply:
            yield Move(place, card)
def make_move(game, pack, move):
    me, places = game.players[game.seat], pack.places
    me.place = move.place
    game.visits[move.place] += 1
    game.closed[move.place] = game.roll(3) == 1
    if move.card != NONE:
        game.supply.remove(move.card)
        me.hand.add(move.card)
        for good in pack.cards[move.card].needs:
            me.goods[good] += 1
    if places[move.place].gift == pack.cards.shuffle or places.mill == move.place:
        game.supply.add(pack.cards.gold, 2)
    note(game, sum(places[move.place].tolls) + len(game.supply) + (pack.cards.wall in game.supply))
    for place in pack.places.all:
        note(game, places.distance(move.place, place) + 9 * places.distance(move.place, place, game.closed))
    for seat in game.others(game.right_of(game.seat)):
        note(game, seat + game.left_of(seat) * len(game.players[seat].hand) + game.tokens[seat])
    for x, y in game.grid.neighbours(game.seat % 3, game.roll(4) - 1, diagonal=game.seat == 1):
        note(game, 4 * x + y)
    game.players.pass_left("hand")
    game.tokens.pass_right()
    game.next_seat()
def note(game, number):
    game.total = (game.total * 31 + number) % 1000003
def is_over(game, pack):
    return game.round_number > 3
def score(game, pack, seat):
    return game.total % (97 + seat) + game.supply.count(pack.cards.gold)
"""


@pytest.fixture
def game(tmp_path):
    def write(more="", places=PLACES, cards=CARDS):
        (tmp_path / "places.csv").write_text(places)
        (tmp_path / "cards.csv").write_text(cards)
        (tmp_path / "isles.py").write_text(GAME + textwrap.dedent(more))
        return tmp_path / "isles.py"

    return write


def started(path, **options):
    scenario = table(path, plain=True, **options)
    stepper = PlainStepper(scenario.game.definition, scenario.setup)
    stepper.start(np.uint64(1))
    return stepper


def links(path, **options):
    stepper = started(path, **options)
    rows = stepper.setup.pack.tables["places"]
    return {
        rows[n].id: [rows[to].id for to in place.links] for n, place in enumerate(stepper.own_pack.places)
    }


def test_a_link_works_both_ways_unless_it_has_an_arrow(game):
    assert links(game()) == {
        "port": ["sun", "tower"],
        "sun": ["port", "mill"],
        "tower": ["port", "sun_tower"],
        "sun_tower": ["tower", "cave"],
        "mill": ["sun"],
        "cave": [],
        "isle": [],
    }


def test_distances_go_over_every_column_of_links_and_round_blocked_places(game):
    stepper = started(game())
    places = stepper.own_pack.places
    assert [places.distance(3, goal) for goal in range(7)] == [2, 3, 1, 0, 4, 1, 7]
    assert places.distance(5, 3) == 3
    blocked = [place in (2, 3) for place in range(7)]
    assert [places.distance(3, goal, blocked) for goal in range(7)] == [2, 3, 7, 0, 4, 1, 7]
    with pytest.raises(IndexError, match="NONE"):
        places.distance(-1, 2)


def test_cells_and_settings_name_rows_and_members(game):
    stepper = started(game())
    pack = stepper.own_pack
    assert [place.gift for place in pack.places] == [1, -1, -1, 2, -1, -1, -1]
    assert [list(place.tolls) for place in pack.places][:3] == [[1, 2], [], [3]]
    assert [list(card.needs) for card in pack.cards] == [[], [0, 0, 1], [0, 0, 0], []]
    assert [card.upgrade for card in pack.cards] == [1, -1, -1, 3]
    assert (pack.home, list(pack.starting)) == (0, [0, 0, 1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sun tower", ["sun_tower"]),
        ("sun, tower", ["sun", "tower"]),
        ("MILL; old port / Sun-Tower", ["port", "sun_tower", "mill"]),
        ("mill Old Port cave", ["port", "mill", "cave"]),
        ("[mill, cave]", ["mill", "cave"]),
        ("-> mill, → cave,", ["mill", "cave"]),
        ("Sun, Mill, and Cave", ["sun", "mill", "cave"]),
        ("mill\uff0ccave", ["mill", "cave"]),
        ("none", []),
    ],
)
def test_a_list_may_be_typed_in_many_ways(game, text, expected):
    assert links(game(), changes=[f"places.isle.links={text}"])["isle"] == expected


@pytest.mark.parametrize(
    ("text", "leads_back"), [("<-> mill", True), ("<>mill", True), ("↔ mill", True), ("\uff1emill", False)]
)
def test_only_an_arrow_with_one_head_makes_a_link_one_way(game, text, leads_back):
    found = links(game(), changes=[f"places.isle.links={text}"])
    assert (found["isle"], "isle" in found["mill"]) == (["mill"], leads_back)


@pytest.mark.parametrize("text", ["2 x Copper, wall", "Copper × 2, wall", "copper X 2 & wall"])
def test_a_count_may_have_spaces_round_its_sign(game, text):
    assert list(started(game(), changes=[f"starting={text}"]).own_pack.starting) == [0, 0, 3]


def test_a_list_may_outgrow_the_room_that_the_game_was_read_with(game):
    stepper = started(game(), changes=["starting=30 Copper, wall x2"])
    assert list(stepper.own_pack.starting) == [0] * 30 + [3] * 2


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("places.sun.links=mil", "row 'Sun', column links: 'mil' is not in places. Did you mean 'mill'"),
        ("places.sun.gift=copper, gold", "'copper, gold' is not in cards"),
        ("places.sun.links=<- mill", "in the row where it starts"),
        ("starting=>gold", "marks a one-way link"),
        ("home=atlantis", "The setting home: 'atlantis' is not in places"),
        ("cards.gold.needs=wod", "'wod' is not a Good. Did you mean 'wood'"),
        ("starting=9999 gold", "the most is 2,048"),
    ],
)
def test_a_name_that_is_no_row_is_refused(game, change, problem):
    with pytest.raises(InputError, match=problem):
        table(game(), changes=[change])


def test_a_number_that_is_no_row_is_no_count_where_rows_go_by_numbers(game):
    path = game(places="id,links,ferries,tolls\n1,mill,,\n2,12 1,,\nmill,,,\nold_port,,,\n")
    with pytest.raises(InputError, match="'12 1' is not in places"):
        table(path)


def test_a_pack_must_have_the_cards_that_the_rules_name(game, tmp_path):
    (tmp_path / "box").mkdir()
    (tmp_path / "box" / "cards.csv").write_text(CARDS.replace("Wall,1,-,wall", "Walls,1,,"))
    with pytest.raises(InputError, match=r"isles.py, line \d+: the rules need a row whose id is 'wall'"):
        load_pack(table(game()).game.rules.schema, tmp_path / "box")


@pytest.mark.parametrize("target", ["box", "box.xlsx"])
def test_an_export_reads_back_as_the_same_pack(game, tmp_path, target):
    path, changes = game(), ["places.isle.links=Sun, Tower, >Mill", "starting=none", "home=Sun Tower"]
    export_pack(tmp_path / target, game=str(path), set=changes)
    scenario = table(path, changes=changes)
    assert scenario.pack.tables["places"][-1].links == "sun, tower, >mill"
    assert load_pack(scenario.game.rules.schema, tmp_path / target).to_json() == scenario.pack.to_json()


def test_a_supply_goes_by_the_piles_that_are_left(game):
    supply = started(game()).position.supply
    assert (list(supply), [supply.count(card) for card in (0, 1, 2, -1)]) == ([0, 1, 3], [3, 2, 0, 0])
    supply.remove(1, 2)
    supply.add(2)
    assert (list(supply), 1 in supply, len(supply)) == ([0, 2, 3], False, 3)
    with pytest.raises(ValueError, match="below 0"):
        supply.remove(1)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_seats_and_passing(game, players):
    stepper = started(game(), players=players)
    position, seats = stepper.position, list(range(players))
    assert [position.left_of(seat) for seat in seats] == [*seats[1:], 0]
    assert [position.right_of(seat) for seat in seats] == [seats[-1], *seats[:-1]]
    assert (list(position.seats_from(1)), list(position.others(1))) == ([*seats[1:], 0], [*seats[2:], 0])
    for seat in seats:
        for _ in range(seat):
            position.players[seat].hand.add(3)
    stepper.apply(stepper.legal_moves()[0])
    assert [player.hand.count(3) for player in position.players] == [seats[-1], *seats[:-1]]
    assert list(position.tokens) == [*seats[1:], 0]


def test_a_grid_knows_its_neighbours(game):
    grid = started(game()).position.grid
    assert grid.neighbours(0, 3) == [(0, 2), (1, 3)]
    assert len(grid.neighbours(1, 1, diagonal=True)) == 8


def test_the_view_and_the_inputs_go_by_name(game):
    view = balance.start(game=str(game()), plain_python=True).view(1)
    assert view["table"]["visits"] == dict.fromkeys(links(game()), 1)
    assert view["table"]["ship"] == "cave"
    assert view["table"]["supply"] == ["copper"] * 3 + ["gold"] * 2 + ["wall"]
    assert view["seats"][0]["goods"] == {"wood": 0, "red_clay": 0}
    scenario = table(game())
    layout = layout_of(scenario.game.definition, scenario.setup)
    assert {"visits[mill]: 0 to 1", "supply: gold: 0 to 1", "players.place of +1 is cave"} <= {
        *layout.position.names
    }
    assert "move's place is sun" in layout.moves.names


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("def score(game, pack, seat):\n return game.supply[0]  # here", r"Write game.supply.count\(0\)"),
        ("def score(game, pack, seat):\n return pack.cards.gols  # here", "Did you mean 'gold'"),
        ("def set_up(game, pack):\n game.players.pass_left(game.seat)  # here", "name the field"),
        ("def set_up(game, pack):\n game.total = len(pack.cards.all())  # here", "without brackets"),
        ("Odd = IntEnum('Odd', 'A B')\nclass Game(Position):\n a: Array[int, Odd]  # here", "start=0"),
        ("class Game(Position):\n a: Array[int, Card] = [1, 2]  # here", "give one starting value"),
        ("class Game(Position):\n a: Place = 'mil'  # here", "Did you mean 'mill'"),
        ("class Game(Position):\n a: Links  # here", "Links is for a column"),
        ("class Game(Position):\n a: list[Card]  # here", "a field cannot have that type"),
    ],
)
def test_a_mistake_is_refused_with_its_line(game, code, problem):
    path = game(code)
    with pytest.raises(InputError, match=f"line {marked_line(path)}: .*{problem}"):
        table(path)


def test_a_file_keeps_the_new_names_as_its_own(game_file):
    path = game_file("""
        HEADINGS = [0, 1]
        class Crew:
            size: int
            def pass_left(self):
                self.size += len(HEADINGS)
        class Game(Position):
            points: Players[int]
            others: int = 2
            crew: Crew
            def left_of(self, seat):
                return 5
        def make_move(game, pack, move):
            game.crew.pass_left()
            game.points[0] = game.others + game.left_of(0) + game.crew.size
        """)
    assert list(Engine(table(path, plain=True)).play(1, 1, 1)["moves"]) == [1]


@pytest.mark.slow
def test_compiled_and_plain_play_alike_with_any_pack(game, tmp_path):
    (tmp_path / "box").mkdir()
    more = "".join(f"rock{number},,isle mill,,,\n" for number in range(30))
    (tmp_path / "box" / "places.csv").write_text(PLACES.replace("\n", f"\n{more}", 1))
    for pack in (None, tmp_path / "box"):
        compiled, plain = (
            Engine(ScenarioOptions(game(), 3, "random", pack, (), {}, plain).scenario()).play(1, 1, 20)
            for plain in (False, True)
        )
        assert len(set(plain["scores"].ravel())) > 20
        assert (compiled["scores"] == plain["scores"]).all()
