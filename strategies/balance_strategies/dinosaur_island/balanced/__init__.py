"""`balanced`, the heuristic player whose weights the styles change. `player.py` is the entry point."""
