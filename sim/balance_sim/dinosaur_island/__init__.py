"""Dinosaur Island. `ruleset.RULESET` is the way in; `game.py` holds the verbs."""
