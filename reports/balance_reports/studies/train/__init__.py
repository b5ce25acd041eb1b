"""The evidence and the report of `train`."""
