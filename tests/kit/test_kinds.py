"""A card is judged among those that do its job."""

import pytest

import balance
from tests.kit.games import table

# A round offers the cards of one kind, so only those compete with each other.
SHOP = """
    Kind = IntEnum("Kind", "COIN LAND ODD", start=0)
    class Card:
        {column}: Kind
        points: int
    class Settings:
        cards: Table[Card]
    class Game(Position):
        points: Players[int]
    class Move(NamedTuple):
        card: Card = NONE
    def list_moves(game, pack):
        yield Move()
        for card in range(len(pack.cards)):
            if pack.cards[card].{column} == game.round_number % 2:
                yield Move(card)
    def make_move(game, pack, move):
        game.points[game.seat] += game.roll(2) + (0 if move.card == NONE else pack.cards[move.card].points)
        game.next_seat()
    def is_over(game, pack):
        return game.round_number > 2
    @takes(Card)
    def taken(game, pack, move):
        return move.card
    @strategy
    def balanced(game, pack, move):
        return move.card == NONE
"""
CARDS = {"penny": 1, "cent": 1, "mite": 1, "ducat": 9, "field": 20, "wood": 20, "hill": 20}


@pytest.fixture
def shop(game_file):
    def write(kinds, column="kind"):
        path = game_file(SHOP.format(column=column))
        rows = (f"{name},{kind},{points}" for (name, points), kind in zip(CARDS.items(), kinds, strict=True))
        path.with_name("cards.csv").write_text("\n".join([f"id,{column},points", *rows]))
        return path

    return write


@pytest.mark.usefixtures("undrawn")
def test_the_best_coin_is_too_good_and_lands_are_not_for_being_lands(shop, tmp_path):
    game = shop(["coin"] * 4 + ["land"] * 3)
    found = balance.components(
        game=game, games=3000, seed=1, threads=1, out=tmp_path / "run", quiet=True
    ).summary
    rows = {row["id"]: row for row in found["components"]}
    assert [name for name, row in rows.items() if row["tier"] != "sound"] == ["ducat"]
    assert rows["ducat"]["against_deck"]["value"] == pytest.approx(8)
    assert (rows["ducat"]["kind"], rows["ducat"]["deck"]) == ("card", "coin card")


@pytest.mark.parametrize(
    ("kinds", "column", "decks"),
    [
        ("coin coin coin odd land land land", "type", {"coin card", "odd card", "land card"}),
        ("coin coin odd odd land land land", "kind", {"card"}),
        ("coin coin coin coin land land land", "colour", {"card"}),
    ],
)
def test_a_table_is_split_only_by_a_kind_that_most_cards_share_with_others(shop, kinds, column, decks):
    assert set(table(shop(kinds.split(), column)).pieces.peers.values()) == decks
