"""What is to be played: set-ups, changes to them, and batches of their games."""
