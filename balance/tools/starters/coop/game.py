"""Snow Post, a co-op: deliver every parcel in the valley before winter comes. All win, or all lose.

On your turn, walk and dig. You load up at the depot, and deliver as you arrive. Then snow falls. Deep snow
closes a place, and too much brings down an avalanche.
"""

from enum import IntEnum
from typing import NamedTuple

from balance.kit.game import (
    NONE,
    Array,
    Dealt,
    Deck,
    Links,
    Pile,
    Players,
    Position,
    Table,
    example,
    figure,
    strategy,
)

TITLE = "Snow Post"
PLAYERS = 1, 4
COOPERATIVE = True

Action = IntEnum("Action", "REST WALK DIG", start=0)
Difficulty = IntEnum("Difficulty", "EASY NORMAL HARD", start=0)
Ending = IntEnum("Ending", "PLAYING DELIVERED BURIED TOO_LATE", start=0)


class Place:  # Its copies are its cards in the weather deck.
    links: Links  # the places beside it; the slope >depot leads only one way


class Parcel:
    address: Place


class Role:
    actions: int
    bag: int
    shovel: int
    wades: bool
    text: str


class Settings:
    turns: int = 16  # of all the carriers together, before winter comes
    snowfall: int = 3  # weather cards after each turn
    deep: int = 2  # snow that closes a place
    too_deep: int = 4  # snow that brings down an avalanche
    avalanches: Array[int, Difficulty] = (3, 2, 1)  # that bury the valley, from easy to hard
    places: Table[Place]
    parcels: Table[Parcel]
    roles: Table[Role]


class Options:
    difficulty: Difficulty = Difficulty.NORMAL


class Carrier:
    role: Dealt[Role]
    place: Place
    bag: Pile[Parcel]


class Game(Position):
    players: Players[Carrier]
    snow: Array[int, Place]
    weather: Deck[Place]
    post: Deck[Parcel]
    delivered: Pile[Parcel]
    turns: int
    avalanches: int
    ending: Ending


class Move(NamedTuple):
    action: Action
    place: Place = NONE


def set_up(game, pack):
    game.weather.fill(pack.places)
    game.post.fill(pack.parcels)
    for carrier in game.players:
        arrive(game, pack, carrier, pack.places.depot)


def play_game(game, pack):
    while game.ending == Ending.PLAYING:
        me = game.players[game.seat]
        for _ in range(pack.roles[me.role].actions):
            move = game.ask(game.seat, choices(game, pack, me))
            if move.action == Action.REST:
                break
            if move.action == Action.DIG:
                game.snow[move.place] = max(0, game.snow[move.place] - pack.roles[me.role].shovel)
            else:
                arrive(game, pack, me, move.place)
            if game.ending == Ending.DELIVERED:
                return
        let_snow_fall(game, pack)
        game.next_seat()


def choices(game, pack, me):
    near = [place for place in pack.places.all if pack.places.distance(me.place, place) <= 1]
    moves = [Move(Action.REST)] + [Move(Action.DIG, place) for place in near if game.snow[place]]
    shut = closed_to(game, pack, me)
    return moves + [Move(Action.WALK, place) for place in pack.places[me.place].links if not shut[place]]


def closed_to(game, pack, carrier):
    return [snow >= pack.deep and not pack.roles[carrier.role].wades for snow in game.snow]


def arrive(game, pack, carrier, place):
    carrier.place = place
    if place == pack.places.depot:
        game.post.deal(carrier.bag, pack.roles[carrier.role].bag - len(carrier.bag))
    for parcel in [parcel for parcel in carrier.bag if pack.parcels[parcel].address == place]:
        game.say(f"{place} gets its {parcel}")
        carrier.bag.move_to(game.delivered, parcel)
    if len(game.post) == 0 and all(len(other.bag) == 0 for other in game.players):
        game.ending = Ending.DELIVERED


def let_snow_fall(game, pack):
    for _ in range(pack.snowfall):
        place = game.weather.draw()
        game.weather.discard(place)
        game.snow[place] += 1
        game.say(f"The snow at the {place} is now {game.snow[place]} deep")
        if game.snow[place] >= pack.too_deep:
            game.say(f"An avalanche comes down at the {place}")
            game.snow[place], game.avalanches = pack.deep, game.avalanches + 1
    game.turns += 1
    if game.avalanches >= pack.avalanches[pack.difficulty]:
        game.ending = Ending.BURIED
    elif game.turns >= pack.turns:
        game.ending = Ending.TOO_LATE


def has_won(game, pack):
    return game.ending == Ending.DELIVERED


def progress(game, pack):
    return len(game.delivered)


@figure
def ending(game, pack) -> Ending:
    """How the game ends"""
    return game.ending


def steps(pack, start, goals, closed):
    """Count the steps to the nearest goal: round the deep snow, or through it with two more for digging."""
    places = pack.places
    return min(min(places.distance(start, to, closed), places.distance(start, to) + 2) for to in goals)


@strategy
def balanced(game, pack, move):
    """Heads for the nearest address, and digs where that opens the way or holds off an avalanche."""
    me, closed = game.players[game.seat], closed_to(game, pack, game.players[game.seat])
    errand = pack.places.depot if game.post else max(pack.places.all, key=lambda place: game.snow[place])
    goals = [pack.parcels[parcel].address for parcel in me.bag] if me.bag else [errand]
    before = steps(pack, me.place, goals, closed)
    if move.action == Action.DIG:
        closed[move.place] = False
        return before - steps(pack, me.place, goals, closed) + game.snow[move.place] ** 2 / 6
    return before - steps(pack, move.place, goals, closed) if move.action == Action.WALK else 0


@example(factions=["muleteer"])
def the_last_deliveries(game, pack, test):
    """Deep snow closes the chapel until some is dug away. All win as the last parcel arrives."""
    test.put(game.post)
    test.put(game.players[0].bag, "nets", "candles")
    game.snow[pack.places.chapel] = 2
    assert not test.can_play("walk chapel")
    test.play("dig chapel", "walk chapel", "walk lake")
    assert game.ending == Ending.DELIVERED


@example(players=2)
def a_second_avalanche(game, pack, test):
    """A fourth snow on the ridge brings down the second avalanche, and all lose."""
    game.snow[pack.places.ridge], game.avalanches = 3, 1
    test.stack(game.weather, "ridge")
    test.play("rest")
    assert game.ending == Ending.BURIED
