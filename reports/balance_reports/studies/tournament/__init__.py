"""The evidence and the report of `tournament`."""
