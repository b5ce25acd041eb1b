"""The evidence and the report of `fairness`."""
