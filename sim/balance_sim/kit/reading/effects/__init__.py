"""Finds the words of a game's effects in its syntax tree, and adds the code that runs them."""
