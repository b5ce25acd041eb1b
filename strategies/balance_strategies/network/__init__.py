"""The value network, and the players that choose by it, for any game."""
