"""The names that a strategy of your own may use, in a module for each game."""
