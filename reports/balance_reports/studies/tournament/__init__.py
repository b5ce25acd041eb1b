"""The reports of `tournament`."""
