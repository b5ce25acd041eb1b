"""Makes a ruleset of a game that a user wrote in one file.

The engine is compiled once for all such games. It holds a position as bytes, and calls the game's own
functions by address, whether they are compiled or not.
"""
