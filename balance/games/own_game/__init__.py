"""Ties together the rules, strategies and reports of a game that a user wrote."""
