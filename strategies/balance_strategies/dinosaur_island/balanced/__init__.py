"""`balanced`, the heuristic player that the styles reweigh. `player.py` is the way in."""
