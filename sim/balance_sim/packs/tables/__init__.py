"""Reads tables as people really save them, for packs and play logs alike."""
