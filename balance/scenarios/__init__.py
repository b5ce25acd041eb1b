"""Describes games and their set-ups, without playing them."""
