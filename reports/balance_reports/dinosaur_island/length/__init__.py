"""The evidence and the report of `length`."""
