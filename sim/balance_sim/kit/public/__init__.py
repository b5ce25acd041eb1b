"""What a game's file imports."""
