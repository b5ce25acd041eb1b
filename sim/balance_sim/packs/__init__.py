"""Packs: a game's pieces as CSV tables, and its numbers as one TOML file."""
