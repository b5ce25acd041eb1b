"""The evidence and the report of `factions`."""
