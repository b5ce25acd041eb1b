"""The language of abilities. `parsing.py` is the way in."""
