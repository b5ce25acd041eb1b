"""A Rhino Hero player who gives the rhino to whoever is ahead, and leaves everything else to balanced."""

from balance.kit.rhino_hero import Symbol


def choose(game, pack, moves):
    for move in moves:
        ahead = game.hand_sizes[move.next_seat] < game.hand_sizes[game.seat]
        if move.symbol == Symbol.RHINO and ahead:
            return move
    return None
