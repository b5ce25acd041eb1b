"""Teaches a network by self-play, for any game. It is plain NumPy, and nothing here runs during a game."""
