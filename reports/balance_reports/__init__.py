"""Tables in, findings out: statistics, charts and HTML. Nothing here plays a game."""
