"""What is measured and said of a game that a user wrote."""
