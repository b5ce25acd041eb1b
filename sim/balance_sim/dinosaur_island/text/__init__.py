"""Pieces, moves and whole games in plain English."""
