"""The figures and report text for a game that a user wrote."""
