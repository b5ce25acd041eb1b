"""Reads the cells of `Effects` columns in the game's own words, and lays them out for play."""
