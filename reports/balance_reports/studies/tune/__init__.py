"""The evidence and the report of `tune`."""
