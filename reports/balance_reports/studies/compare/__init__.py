"""The evidence and the report of `compare`."""
