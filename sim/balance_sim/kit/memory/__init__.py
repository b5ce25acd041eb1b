"""What each seat knows of the hidden cards and the secrets, and the positions that it imagines."""
