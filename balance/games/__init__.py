"""The games, and what each must and may provide."""
