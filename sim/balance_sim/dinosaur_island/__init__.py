"""Dinosaur Island. `ruleset.RULESET` is the entry point, and `rules/game.py` holds the verbs."""
