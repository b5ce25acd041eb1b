"""The public names for users' games and strategies. Its private modules load a user's game."""
