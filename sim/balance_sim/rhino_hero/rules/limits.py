"""The sizes of the engine's arrays. Compiled code checks no bounds, so a pack is checked against these."""

MIN_PLAYERS, MAX_PLAYERS = 2, 5
MAX_ROOFS = 125
MAX_WALLS = 100  # and so storeys
