"""For writing a Rhino Hero strategy. `docs/own-strategies.md` lists the fields that it may read."""

from balance_sim.rhino_hero.rules.state import Symbol, roof_kind, symbol_of, walls_of

__all__ = ["Symbol", "roof_kind", "symbol_of", "walls_of"]
