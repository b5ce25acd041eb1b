"""Runs a game's own functions, compiled or not, behind the one address that the engine calls."""
