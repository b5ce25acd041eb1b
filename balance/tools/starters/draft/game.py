"""Everyone picks a seed packet at once, and passes the rest on. Plant it for water, or trade it for more.

The hands go left in spring and right in summer. Plants, full beds and bees score. The most points win.
"""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import (
    NONE,
    Deck,
    Hand,
    PerSeat,
    Pile,
    Players,
    Position,
    Table,
    example,
    score_part,
    takes,
)

TITLE = "Allotments"
PLAYERS = 2, 5
HANDICAP = "start_water"  # what 'balance fairness' may change


class Crop(IntEnum):
    ROOT = 0
    FRUIT = 1
    FLOWER = 2


class Plant:  # the columns of plants.csv
    crop: Crop
    cost: int  # in water
    points: int
    bees: int
    text: str


class Settings:
    seasons: int = 2
    hand_size: int = 6
    start_water: PerSeat = 4
    trade: int = 3  # water for a packet that is not planted
    rain: int = 2  # water for everyone, as each season begins
    bed_points: int = 3  # for each set of a root, a fruit and a flower
    hive_points: int = 6  # for the most bees; tied seats split it, rounding down
    plants: Table[Plant]


class Player:
    water: int
    hand: Hand[Plant]
    garden: Pile[Plant]


class Game(Position):
    players: Players[Player]
    deck: Deck[Plant]


class Action(IntEnum):
    PICK = 0
    PLANT = 1
    TRADE = 2


class Move(NamedTuple):
    action: Action
    plant: Plant = NONE


def set_up(game, pack):
    game.deck.fill(pack.plants)
    for seat, player in enumerate(game.players):
        player.water = pack.start_water[seat]
        game.deck.deal(player.hand, pack.hand_size)


def play_game(game, pack):  # the whole game, from after set_up to its end
    for season in range(1, pack.seasons + 1):
        game.round_number = season
        game.say("Season {season} begins, and rain gives everyone {pack.rain} water")
        for player in game.players:
            player.water += pack.rain
            if season > 1:
                game.deck.deal(player.hand, pack.hand_size)
        while any(len(player.hand) > 0 for player in game.players):
            draft(game, pack)


def draft(game, pack):
    # No seat sees another's pick until all have picked.
    picks = game.ask_all(Action.PICK, plant=lambda seat: game.players[seat].hand)
    pickers = [picker for picker, pick in enumerate(picks) if pick != NONE]  # A hand may have run short.
    for seat in pickers:
        game.players[seat].hand.remove(picks[seat])
        game.say("{seat} shows the {picks[seat]}")
    for seat in pickers:
        use(game, pack, seat, picks[seat])
    if game.round_number % 2 == 1:
        game.players.pass_left("hand")
    else:
        game.players.pass_right("hand")


def use(game, pack, seat, plant):
    player, cost = game.players[seat], pack.plants[plant].cost
    planting = Move(Action.PLANT, plant)
    if cost <= player.water and game.ask(seat, [planting, Move(Action.TRADE, plant)]) == planting:
        player.water -= cost
        player.garden.add(plant)
        game.say("{seat} plants the {plant} for {cost} water, and has {player.water} left")
    else:
        player.water += pack.trade
        game.deck.discard(plant)
        game.say("{seat} trades the {plant} for {pack.trade} water, and has {player.water}")


def bees(game, pack, seat):
    return sum(pack.plants[plant].bees for plant in game.players[seat].garden)


# A seat's score is the sum of its parts, and the reports show each. The docstring is a part's label.
@score_part
def from_plants(game, pack, seat):
    """Plants"""
    return sum(pack.plants[plant].points for plant in game.players[seat].garden)


@score_part
def from_beds(game, pack, seat):
    """Full beds"""
    garden = game.players[seat].garden
    return pack.bed_points * min(sum(pack.plants[plant].crop == crop for plant in garden) for crop in Crop)


@score_part
def from_hive(game, pack, seat):
    """The hive"""
    most = max(bees(game, pack, other) for other in range(pack.players))
    if most == 0 or bees(game, pack, seat) < most:
        return 0
    return pack.hive_points // sum(bees(game, pack, other) == most for other in range(pack.players))


def tie_break(game, pack, seat):
    return game.players[seat].water


@takes(Plant)  # so that 'balance components' can measure what each plant is worth
def picked(game, pack, move):
    return move.plant if move.action == Action.PICK else NONE


# 'balance game check' runs these. Seats count from 0 here.
@example(players=3)
def hands_go_left_in_spring(game, pack, test):
    """After the picks, each hand goes to the next seat."""
    test.put(game.players[0].hand, "radish", "pear", "leek")
    test.put(game.players[1].hand, "beet", "clover", "clover")
    test.put(game.players[2].hand, "poppy", "pumpkin", "beet")
    test.play("pick radish", "pick beet", "pick poppy")
    test.play("plant radish", "plant beet", "trade poppy")
    assert test.cards(game.players[1].hand) == ["pear", "leek"]
    assert test.cards(game.players[0].hand) == ["pumpkin", "beet"]
    assert [player.water for player in game.players] == [6, 4, 9]


@example(settings={"rain": 0})
def a_plant_needs_its_water(game, pack, test):
    """A packet that its seat cannot water is traded."""
    game.players[0].water = 3
    test.put(game.players[0].hand, "pumpkin", "radish")
    test.put(game.players[1].hand, "beet", "clover")
    test.play("pick pumpkin", "pick beet")
    assert (game.players[0].water, test.cards(game.deck.discards)) == (6, ["pumpkin"])
    assert test.moves == ["plant Beet", "trade Beet"]


@example(settings={"seasons": 1})
def the_final_scoring(game, pack, test):
    """A full bed scores 3, and a tie for bees splits the hive."""
    test.put(game.players[0].garden, "radish", "currant")
    test.put(game.players[1].garden, "leek", "clover")
    test.put(game.players[0].hand, "poppy")
    test.put(game.players[1].hand, "beet")
    test.play("plant poppy", "plant beet")
    assert test.scores == [4 + 3 + 3, 8 + 0 + 3]
    assert test.winners == [1]
