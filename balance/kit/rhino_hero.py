"""For writing a Rhino Hero strategy. `docs/own-strategies.md` lists the fields that it may read.

Example:
    from balance.kit.rhino_hero import Symbol

    def choose(game, pack, moves):
        for move in moves:
            if move.symbol == Symbol.SKIP:
                move.worth += 0.1
"""

from balance_sim.rhino_hero.rules.state import Symbol, roof_kind, symbol_of, walls_of

__all__ = ["Symbol", "roof_kind", "symbol_of", "walls_of"]
