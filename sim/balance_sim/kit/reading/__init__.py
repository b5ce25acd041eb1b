"""Reads a game's file into a `Definition`, and reports every mistake that shows without playing."""
