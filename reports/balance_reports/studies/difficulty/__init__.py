"""The evidence and the report of `difficulty`."""
