"""The game's own functions, behind the one address that the engine calls."""
