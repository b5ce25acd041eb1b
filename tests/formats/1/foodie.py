"""A Dinosaur Island player who loves food attractions, and leaves everything else to balanced."""

from balance.kit.dinosaur_island import AttractionKind, Deck, Move


def builds_food(pack, move):
    if move.kind != Move.BUY or move.deck != Deck.ATTRACTIONS:
        return False
    return pack.attractions[move.card].kind == AttractionKind.FOOD


def choose(game, pack, moves):
    me = game.players[game.seat]
    for move in moves:
        if builds_food(pack, move) and move.price <= me.money - 3:
            move.worth += 6  # points
