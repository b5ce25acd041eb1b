"""Turns the results of games into statistics, charts and HTML reports. Nothing here plays a game."""
