"""The evidence and the report of `components`."""
