"""Plays a user's game by a network file of format 1, whose inputs and way of choosing cannot change."""
