"""The evidence and the report of `twists`."""
