"""The evidence and the report of `simulate`."""
