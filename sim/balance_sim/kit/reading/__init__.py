"""From the text of a game's file to a `Definition`, with every mistake that shows without playing."""
